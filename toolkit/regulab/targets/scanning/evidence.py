"""Each gene's evidence under each pattern, by adaptive importance sampling.

The evidence is the mean of likelihood x prior / proposal over draws of the gene's parameters and
of the TF profiles. Every pattern gets a few batches. The rest go where the remaining error moves
the pattern probabilities most.
"""

from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.compiled import kernel, part
from regulab.runtime.lane_math import exp, log, sqrt
from regulab.runtime.lanes import LANES, as_lanes
from regulab.targets.grid import IntArray
from regulab.targets.priors import NOISE, WEIGHT
from regulab.targets.scanning.layout import ALWAYS_ADAPTED, BATCH, Batch, Budget, Setting
from regulab.targets.scanning.levels import take_gene
from regulab.targets.scanning.pools import random_below
from regulab.targets.scanning.proposal import COVARIANCE, adapt, begin, propose, relative_weights
from regulab.targets.scanning.weighing import NOTHING, weigh

# Columns of a pattern's tally. Sums of weights are kept relative to exp(TOP).
LOG_EVIDENCE, EFFECTIVE, BATCHES, _TOP, _SUM, _SQUARES, _COUNT, _QUALITY, _HOPE, _COLUMNS = range(
    10
)
_OPTIMISM = 10.0


class Results(NamedTuple):
    tallies: FloatArray  # (genes, patterns, columns)
    draws: FloatArray  # (genes, patterns, kept, rows): posterior draws, each with its training draw's number
    proposals: FloatArray  # room for the gene at hand

    @classmethod
    def fitting(cls, setting: Setting, genes: int, kept: int) -> "Results":
        patterns, size = len(setting.log_pattern_prior), ALWAYS_ADAPTED + len(setting.positive)
        return cls(
            np.zeros((genes, patterns, _COLUMNS)),
            np.zeros((genes, patterns, kept, setting.prior.shape[1] + 1), np.float32),
            np.zeros((patterns, COVARIANCE + 2 * size, size), np.float32),
        )


@part
def _record(batch: Batch, top: float, tally: FloatArray, kept: FloatArray) -> None:
    """Add a batch to the estimate.

    A batch counts by how good the batches before it were. Early, poor proposals then fade from
    the estimate, and no batch's own luck sets its weight.
    """
    total, squares = relative_weights(as_lanes(batch.weights), top, 1.0)
    trust = tally[_QUALITY] + 0.1 * tally[BATCHES]
    tally[_QUALITY] += (total * total / squares - 1 - tally[_QUALITY]) * max(
        1 / tally[BATCHES], 0.2
    )
    highest = max(top, tally[_TOP]) if tally[_COUNT] else top
    old, new = exp(min(tally[_TOP] - highest, 0.0)), trust * exp(top - highest)
    tally[_TOP] = highest
    tally[_SUM] = tally[_SUM] * old + total * new
    tally[_SQUARES] = tally[_SQUARES] * old * old + squares * new * new
    tally[_COUNT] += trust * BATCH
    tally[LOG_EVIDENCE] = highest + log(tally[_SUM] / tally[_COUNT])
    tally[EFFECTIVE] = tally[_SUM] ** 2 / tally[_SQUARES]
    # Reservoir sampling: each kept draw is, at all times, a weighted pick from all so far.
    for slot in range(len(kept)):
        left = random_below(batch.random, 2**30) / 2**30 * tally[_SUM] / new
        for k in range(BATCH if left < total else 0):
            group, lane = k // LANES, k % LANES
            left -= batch.weights[1, group, lane]
            if left < 0 or k == BATCH - 1:
                for row in range(batch.draws.shape[1]):
                    kept[slot, row] = batch.draws[group, row, lane]
                kept[slot, -1] = batch.profiles[group] * LANES + lane
                break


@part
def _neediest(log_pattern_prior: FloatArray, tallies: FloatArray, tolerance: float) -> int:
    """The pattern on which a batch is best spent, or -1 once the error is small enough."""
    highest, total = NOTHING, 0.0
    for pattern in range(len(tallies)):
        tally = tallies[pattern]
        # A proposal that has not yet found its mode underestimates, so give it the benefit.
        doubt = _OPTIMISM / sqrt(tally[BATCHES] * tally[EFFECTIVE])
        tally[_HOPE] = tally[LOG_EVIDENCE] + log_pattern_prior[pattern] + doubt
        highest = max(highest, tally[_HOPE])
    for pattern in range(len(tallies)):
        tallies[pattern, _HOPE] = exp(tallies[pattern, _HOPE] - highest)
        total += tallies[pattern, _HOPE]
    chosen, best_gain, variance = -1, 0.0, 0.0
    for pattern in range(len(tallies)):
        share = tallies[pattern, _HOPE] / total
        own_variance = (share * (1.05 - share)) ** 2 / tallies[pattern, EFFECTIVE]
        variance += own_variance
        if own_variance > best_gain * tallies[pattern, BATCHES]:
            chosen, best_gain = pattern, own_variance / tallies[pattern, BATCHES]
    return chosen if variance > tolerance**2 else -1


@kernel
def integrate(
    setting: Setting,
    budget: Budget,
    data: FloatArray,
    seeds: IntArray,
    batch: Batch,
    results: Results,
) -> None:
    """`data` is (genes, 3, samples): value, known variance, and whether it is present."""
    patterns = len(setting.log_pattern_prior)
    for gene in range(len(data)):
        batch.random[0], tallies = seeds[gene], results.tallies[gene]
        take_gene(setting, data[gene], batch.data)
        for spent in range(budget.most):
            pattern = spent % patterns
            if spent >= budget.first * patterns:
                pattern = _neediest(setting.log_pattern_prior, tallies, budget.tolerance)
            if pattern < 0:
                break
            size, state, tally = 0, results.proposals[pattern], tallies[pattern]
            for row in range(NOISE, WEIGHT + len(setting.positive)):
                if row < WEIGHT or pattern >> (row - WEIGHT) & 1:
                    batch.rows[size], size = row, size + 1
            if spent < patterns:
                begin(setting.prior, batch, size, state)
            propose(setting.pools, batch, size, state)
            top = weigh(setting, batch, size)
            tally[BATCHES] += 1
            _record(batch, top, tally, results.draws[gene, pattern])
            adapt(batch, size, top, state)
