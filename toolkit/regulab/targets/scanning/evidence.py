"""Each gene's evidence under each pattern, by adaptive importance sampling.

The evidence is the mean of likelihood x prior / proposal over draws of the gene's parameters and
of the TF profiles. Every pattern gets a few batches. The rest go where the remaining error moves
the link probabilities most.
"""

from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.compiled import kernel
from regulab.targets.grid import IntArray
from regulab.targets.priors import MEAN, NOISE, WEIGHT
from regulab.targets.scanning.layout import ALWAYS_ADAPTED, Batch, Budget, Setting
from regulab.targets.scanning.levels import take_gene
from regulab.targets.scanning.proposal import COVARIANCE, adapt, begin, inherit, propose
from regulab.targets.scanning.tally import (
    BATCHES,
    COLUMNS,
    EFFECTIVE,
    LOG_EVIDENCE,
    LOG_NOISE,
    neediest,
    record,
)
from regulab.targets.scanning.weighing import NOTHING, weigh


class Results(NamedTuple):
    tallies: FloatArray  # (genes, patterns, COLUMNS)
    draws: FloatArray  # (genes, patterns, kept, rows + 1): posterior draws, and their profile
    proposals: FloatArray  # room for the gene at hand
    links: FloatArray  # the same

    @classmethod
    def fitting(cls, setting: Setting, genes: int, kept: int) -> "Results":
        patterns, size = len(setting.log_pattern_prior), ALWAYS_ADAPTED + len(setting.positive)
        return cls(
            np.zeros((genes, patterns, COLUMNS)),
            np.zeros((genes, patterns, kept, setting.prior.shape[1] + 1), np.float32),
            np.zeros((patterns, COVARIANCE + 2 * size, size), np.float32),
            np.zeros((2, setting.tfs)),
        )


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
    # Choosing takes time in proportion to the patterns, so with many a choice holds for a while.
    stint = 1 + patterns // 16
    for gene in range(len(data)):
        batch.random[0], tallies, pattern = seeds[gene], results.tallies[gene], 0
        for spent in range(budget.most):
            if spent < budget.first * patterns:
                pattern = spent // budget.first
            elif (spent - budget.first * patterns) % stint == 0:
                pattern = neediest(setting, tallies, budget, results.links)
            if pattern < 0:
                break
            size, state, tally = 0, results.proposals[pattern], tallies[pattern]
            for row in range(NOISE, WEIGHT + len(setting.positive)):
                if row < WEIGHT or pattern >> (row - WEIGHT) & 1:
                    batch.rows[size], size = row, size + 1
            if not tally[BATCHES]:
                begin(setting.prior, batch, size, state)
                best, tally[LOG_NOISE] = NOTHING, setting.prior[MEAN, NOISE]
                for added in range(ALWAYS_ADAPTED, size):
                    parent = pattern - (1 << (batch.rows[added] - WEIGHT))
                    if tallies[parent, LOG_EVIDENCE] > best:
                        best = tallies[parent, LOG_EVIDENCE]
                        inherit(results.proposals[parent], added, size, state)
            take_gene(setting, data[gene], tally[LOG_NOISE], batch.data)
            propose(setting.pools, batch, size, state)
            top = weigh(setting, batch, size)
            share = record(batch, top, tally, results.draws[gene, pattern])
            adapt(batch, size, top, share, tally[EFFECTIVE], state)
