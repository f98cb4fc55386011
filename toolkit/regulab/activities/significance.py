"""q-values, from a mixture in which a bound gene either follows the model or is only noise.

The fitted model cannot be its own null: it gives every gene a signal and all the same noise, so a
noisy gene looks regulated. Here each gene has a noise variance of its own, log-normal across genes.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from regulab.activities.kalman import Likelihood, likelihood
from regulab.activities.series import Series
from regulab.data import FloatArray
from regulab.runtime import Progress, silent

LEAST_GAMMA = 0.3
"""A signal rougher than this cannot be told from a gene that is merely noisier than the rest."""
IMAGINED_IDLE_GENES = 10
"""The prior on the share of idle genes, which keeps it high until the data say otherwise."""
_MOST_GENES_FITTED = 3000
_FEWEST_GENES_FOR_SHIFTS = 200


class Mixture:
    """The mixture's negative log likelihood.

    Its vector holds the log odds that a gene follows the model, log gamma, the log of a factor on
    the signal variances, and the mean and sd of the log noise variance. That variance is integrated
    out over `nodes`, in standard deviations, with `weights`.
    """

    def __init__(
        self,
        series: Series,
        variances: FloatArray,
        gamma: float | None,
        nodes: FloatArray,
        weights: FloatArray,
    ) -> None:
        self.series, self.variances, self.fixed_gamma = series, variances, gamma
        self.nodes, self.log_weights = nodes, np.log(weights / weights.sum())

    def _cases(self, vector: FloatArray) -> tuple[float, FloatArray, Likelihood]:
        """The log likelihood, and the probability and derivatives of each (kind, node, gene)."""
        log_odds, log_gamma, log_factor, centre, spread = vector
        gamma = np.exp(log_gamma) if self.fixed_gamma is None else self.fixed_gamma
        zero = np.zeros_like(self.variances)
        filtered = [
            [
                likelihood(self.series, zero, variances, noise, gamma, free=self.fixed_gamma != 1)
                for noise in np.exp(centre + spread * self.nodes)
            ]
            for variances in (zero, self.variances * np.exp(log_factor))
        ]
        cases = Likelihood(*np.moveaxis(np.array(filtered), 2, 0))
        log_prior = log_expit([[-log_odds], [log_odds]]) + self.log_weights
        joint = cases.log + log_prior[:, :, None]
        peak = joint.max(axis=(0, 1))
        probability = np.exp(joint - peak)
        total = probability.sum(axis=(0, 1))
        return float(np.sum(peak + np.log(total))), probability / total, cases

    def idle_probability(self, vector: FloatArray) -> FloatArray:
        """For each gene, the posterior probability that it is only noise."""
        return self._cases(vector)[1][0].sum(axis=0)

    def __call__(self, vector: FloatArray) -> tuple[float, FloatArray]:
        """The value and its gradient, per gene."""
        log_odds, _, log_factor, centre, spread = vector
        value, probability, cases = self._cases(vector)
        genes, follows = len(self.variances), probability[1]
        by_node = (probability * cases.by_noise).sum(axis=(0, 2))
        by_node *= np.exp(centre + spread * self.nodes)
        gradient = [
            follows.sum() - (genes + IMAGINED_IDLE_GENES) * expit(log_odds),
            np.sum(follows * cases.by_log_gamma[1]) if self.fixed_gamma is None else 0.0,
            np.sum(follows * cases.by_variance[1] * self.variances) * np.exp(log_factor),
            by_node.sum(),
            by_node @ self.nodes,
        ]
        value += IMAGINED_IDLE_GENES * log_expit(-log_odds)
        return -value / genes, -np.array(gradient) / genes


def idle_probabilities(
    series: Series, bound_tfs: FloatArray, fixed_gamma: float | None, progress: Progress = silent
) -> FloatArray:
    """Fit the mixture to data of about unit variance, and say how likely each gene is to be idle.

    A signal's variance grows with the gene's number of TFs. The fitted Sigma would be sharper, but
    it has already adapted to each gene's noise, and using it lets in too many false calls.
    """
    variances = bound_tfs / bound_tfs.mean()
    # Five numbers need no more genes than this. Picking by rank keeps the genes' order irrelevant.
    stride = -(-len(variances) // _MOST_GENES_FITTED)
    some = np.argsort(np.nanvar(series.values, axis=1))[stride // 2 :: stride]
    nine_points = np.polynomial.hermite_e.hermegauss(9)
    coarse = Mixture(series.of_genes(some), variances[some], fixed_gamma, *nine_points)
    calls = 0

    def objective(vector: FloatArray) -> tuple[float, FloatArray]:
        nonlocal calls
        calls += 1
        progress(calls / (calls + 15), "Telling signal from noise")
        return coarse(vector)

    found = minimize(
        objective,
        [0.0, np.log(0.8), 0.0, -1.0, 0.7],
        jac=True,
        method="L-BFGS-B",
        bounds=[(-10, 10), (np.log(LEAST_GAMMA), -1e-3), (-3, 6), (-12, 3), (0.05, 3)],
        options={"maxiter": 60, "ftol": 1e-7, "gtol": 2e-3},
    )
    # Between widely spaced nodes, a signal would stand in for the noise that no node offers.
    nodes = np.linspace(-5, 5, 41)
    fine = Mixture(series, variances, fixed_gamma, nodes, np.exp(-(nodes**2) / 2))
    return fine.idle_probability(found.x)


def sample_shifts(centred: FloatArray) -> FloatArray:
    """What each sample adds to every gene alike, or zeros if there is no sign of such a shift.

    The median gene may also move because many genes are regulated. The quietest genes tell the two
    apart: taking the median away calms them only if they were shifted too.
    """
    shifts = np.zeros(centred.shape[1])
    if len(centred) < _FEWEST_GENES_FOR_SHIFTS:
        return shifts
    measured = np.isfinite(centred).any(axis=0)
    shifts[measured] = np.nanmedian(centred[:, measured], axis=0)
    before, after = (np.quantile(np.nanvar(centred - s, axis=1), 0.05) for s in (0, shifts))
    return shifts if after < 0.9 * before else np.zeros_like(shifts)


def q_values(idle_probability: FloatArray) -> FloatArray:
    """For each item, the expected share of idle ones among all that are at least as convincing."""
    ranked = np.sort(idle_probability)
    running_mean = np.cumsum(ranked) / np.arange(1, len(ranked) + 1)
    return np.minimum(running_mean[np.searchsorted(ranked, idle_probability, side="right") - 1], 1)
