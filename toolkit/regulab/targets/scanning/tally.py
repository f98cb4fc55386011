"""The running estimate of one pattern's evidence, and which pattern needs more draws."""

from regulab.data import FloatArray
from regulab.runtime.compiled import part
from regulab.runtime.lane_math import exp, log, sqrt
from regulab.runtime.lanes import LANES, as_lanes
from regulab.targets.scanning.layout import BATCH, Batch, Budget
from regulab.targets.scanning.pools import random_below
from regulab.targets.scanning.proposal import relative_weights
from regulab.targets.scanning.weighing import NOTHING

# Columns of a tally. Sums of weights are kept relative to exp(_TOP).
LOG_EVIDENCE, EFFECTIVE, BATCHES, _TOP, _SUM, _SQUARES, _COUNT, _QUALITY, _HOPE = range(9)
COLUMNS = _HOPE + 1


@part
def record(batch: Batch, top: float, tally: FloatArray, kept: FloatArray) -> float:
    """Add a batch to the estimate, and return its share of all the weight so far.

    A batch counts by how good the batches before it were. Early, poor proposals then fade from
    the estimate, and no batch's own luck sets its weight.
    """
    mass, squares = relative_weights(as_lanes(batch.weights), top, 1.0)
    tally[BATCHES] += 1
    trust = tally[_QUALITY] + 0.1 * tally[BATCHES]
    tally[_QUALITY] += (mass * mass / squares - 1 - tally[_QUALITY]) * max(1 / tally[BATCHES], 0.2)
    highest = max(top, tally[_TOP]) if tally[_COUNT] else top
    old, new = exp(min(tally[_TOP] - highest, 0.0)), trust * exp(top - highest)
    tally[_TOP] = highest
    tally[_SUM] = tally[_SUM] * old + mass * new
    tally[_SQUARES] = tally[_SQUARES] * old * old + squares * new * new
    tally[_COUNT] += trust * BATCH
    tally[LOG_EVIDENCE] = highest + log(tally[_SUM] / tally[_COUNT])
    tally[EFFECTIVE] = tally[_SUM] * tally[_SUM] / tally[_SQUARES]

    # Reservoir sampling: each kept draw is, at all times, a weighted pick from all so far.
    for slot in range(len(kept)):
        left = random_below(batch.random, 2**30) / 2**30 * tally[_SUM] / new
        for k in range(BATCH if left < mass else 0):
            group, lane = k // LANES, k % LANES
            left -= batch.weights[1, group, lane]
            if left < 0 or k == BATCH - 1:
                for row in range(batch.draws.shape[1]):
                    kept[slot, row] = batch.draws[group, row, lane]
                kept[slot, -1] = batch.profiles[group] * LANES + lane
                break
    return mass * new / tally[_SUM]


@part
def neediest(log_pattern_prior: FloatArray, tallies: FloatArray, budget: Budget) -> int:
    """The pattern on which a batch is best spent, or -1 once the error is small enough."""
    highest, total = NOTHING, 0.0
    for pattern in range(len(tallies)):
        # A proposal that has not yet found its mode underestimates, so give it the benefit of
        # the doubt. Nor can a pattern be far worse than the same one with a link fewer.
        tally, bit = tallies[pattern], 1
        hope = tally[LOG_EVIDENCE] + budget.doubt / sqrt(tally[BATCHES] * tally[EFFECTIVE])
        while bit <= pattern and tally[BATCHES] < 4 * budget.first:
            if pattern & bit:
                hope = max(hope, tallies[pattern - bit, LOG_EVIDENCE] - 1.0)
            bit *= 2
        tally[_HOPE] = hope + log_pattern_prior[pattern]
        highest = max(highest, tally[_HOPE])
    for pattern in range(len(tallies)):
        tallies[pattern, _HOPE] = exp(tallies[pattern, _HOPE] - highest)
        total += tallies[pattern, _HOPE]
    chosen, best_gain, variance = -1, 0.0, 0.0
    for pattern in range(len(tallies)):
        share = tallies[pattern, _HOPE] / total
        own_variance = (share * (1.03 - share)) ** 2 / tallies[pattern, EFFECTIVE]
        variance += own_variance
        if own_variance > best_gain * tallies[pattern, BATCHES]:
            chosen, best_gain = pattern, own_variance / tallies[pattern, BATCHES]
    return chosen if variance > budget.tolerance**2 else -1
