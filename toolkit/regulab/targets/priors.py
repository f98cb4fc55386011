"""The prior on one scanned gene's parameters and pattern, and how it is learned from many."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_ndtr

from regulab.data import FloatArray
from regulab.targets.model import Model

# A gene's parameters, as rows. After the last regulator's weight comes a starting level for each
# condition. The mRNA relaxes toward floor + gain x response, so floor = b / d and gain = s / d.
# All but the bias and the weights are logs.
FLOOR, GAIN, NOISE, DECAY, BIAS, WEIGHT = range(6)
# Rows of `GenePrior.table`.
MEAN, SD, SLOPE, LOG_SCALE = range(4)

_PSEUDO_GENES = 8.0


def pattern_bits(regulators: int) -> FloatArray:
    """(patterns, regulators) of 0 and 1. Bit i of a pattern's number is regulator i."""
    return (np.arange(2**regulators)[:, None] >> np.arange(regulators) & 1).astype(float)


@dataclass(frozen=True, eq=False)
class GenePrior:
    """Gaussians on the library's scales, with an entry for each row of a draw (see `layout`).

    Attributes:
        slope: how far the means of log floor and log gain move with log decay, and for a weight,
            how far the bias's mean moves with it.
        patterns: the probability of each pattern of regulators, any hidden factor included.
    """

    mean: FloatArray
    sd: FloatArray
    slope: FloatArray
    patterns: FloatArray

    @classmethod
    def paper(cls, regulators: int, conditions: int, noise: float) -> "GenePrior":
        """log a, b, s and d are Normal(-0.5, 2), weights Normal(0, 2), the bias Normal(0, 1.5)."""
        mean, variance, slope = np.zeros((3, WEIGHT + regulators + conditions))
        variance += 2
        mean[DECAY] = mean[WEIGHT + regulators :] = -0.5
        slope[[FLOOR, GAIN]] = -1
        mean[NOISE], variance[NOISE], variance[BIAS] = noise, 1, 1.5
        return cls(mean, np.sqrt(variance), slope, np.full(2**regulators, 0.5**regulators))

    @classmethod
    def first(cls, model: Model, regulators: int, conditions: int, noise: float) -> "GenePrior":
        """The prior before anything is learned from the scanned genes."""
        prior = cls.paper(regulators, conditions, noise)
        if model.learn_priors:
            prior.sd[BIAS] = 2
            prior.mean[WEIGHT : WEIGHT + regulators] = 0.4
            prior.slope[WEIGHT : WEIGHT + regulators] = -1
        return prior

    def table(self, positive: FloatArray) -> FloatArray:
        """For the kernels. The last row normalises each density, cut at zero where `positive`."""
        log_scale = np.log(self.sd * np.sqrt(2 * np.pi))
        weights = slice(WEIGHT, WEIGHT + len(positive))
        log_scale[weights] += positive * log_ndtr(self.mean[weights] / self.sd[weights])
        return np.array([self.mean, self.sd, self.slope, log_scale])

    def refit(
        self, draws: FloatArray, probabilities: FloatArray, positive: FloatArray
    ) -> "GenePrior":
        """The prior that best explains posterior draws (genes, patterns, kept, rows).

        This is the M step of expectation maximisation. The present prior counts as a few genes.
        """
        regulators = len(positive)
        bits = pattern_bits(regulators)
        counts = np.broadcast_to(probabilities[..., None] / draws.shape[2], draws.shape[:3]).ravel()
        linked = np.broadcast_to(bits[:, None], (*draws.shape[:3], regulators)).reshape(
            -1, regulators
        )
        draws = draws.reshape(len(counts), -1)[:, : len(self.mean)].astype(float)
        mean, sd, slope = self.mean.copy(), self.sd.copy(), self.slope.copy()
        weights, starts = np.split(np.arange(WEIGHT, len(mean)), [regulators])

        def regress(row, values, counts, inputs=None, slopes=[]):
            design = np.column_stack([np.ones(len(values))] + ([] if inputs is None else [inputs]))
            old = np.append(self.mean[row], self.slope[slopes])
            weighted = design.T * counts
            new = np.linalg.solve(
                weighted @ design + _PSEUDO_GENES * np.eye(len(old)),
                weighted @ values + _PSEUDO_GENES * old,
            )
            squares = counts @ (values - design @ new) ** 2 + _PSEUDO_GENES * self.sd[row] ** 2
            mean[row], slope[slopes] = new[0], new[1:]
            sd[row] = np.sqrt(squares / (counts.sum() + _PSEUDO_GENES))

        for row in (NOISE, DECAY, *starts):
            regress(row, draws[:, row], counts)
        for row in (FLOOR, GAIN):
            regress(row, draws[:, row], counts, draws[:, DECAY] - mean[DECAY], [row])
        regress(BIAS, draws[:, BIAS], counts, draws[:, weights], weights)
        for i, row in enumerate(weights):
            regress(row, draws[:, row], counts * linked[:, i])
        rates = (probabilities.sum(0) @ bits + 1) / (len(probabilities) + 2)
        patterns = np.prod(np.where(bits, rates, 1 - rates), axis=1)
        return GenePrior(mean, sd, slope, patterns)
