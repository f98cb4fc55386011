"""The arrays that the scan's kernels pass around.

Draws are made sixteen at a time, in single precision. A batch is a few such groups, all for one
gene and one pattern.
"""

from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.lanes import LANES, aligned_zeros
from regulab.targets.grid import IntArray
from regulab.targets.priors import NOISE, WEIGHT

GROUPS = 4
BATCH = GROUPS * LANES

# A draw has the rows in `priors`. The proposal adapts in noise, decay, bias and the pattern's
# weights; least squares proposes the rest.
ALWAYS_ADAPTED = WEIGHT - NOISE


class Setting(NamedTuple):
    """What all genes share."""

    log_protein: FloatArray  # (groups, regulators, grid points, LANES): draws from training
    tfs: int  # the regulators that are not hidden
    steps: FloatArray
    points: IntArray  # each sample's grid point, in rising order
    conditions: IntArray  # each sample's condition
    mix: FloatArray  # the shares of noise_profile
    positive: FloatArray  # (regulators,): whose weights may not be negative
    prior: FloatArray
    ridge: FloatArray  # see `levels.ridge_table`
    log_pattern_prior: FloatArray
    pools: FloatArray


class Budget(NamedTuple):
    """How hard to work on each gene."""

    first: int  # batches for every pattern
    most: int  # batches in all
    tolerance: float  # the Monte Carlo error of a link's probability that will do
    simple: int = 0  # batches for patterns of one TF or none, on which Posterior-2 rests
    doubt: float = 30.0  # batches before a proposal's own error estimate is believed


class Batch(NamedTuple):
    """Room for one batch. Each thread needs its own."""

    draws: FloatArray  # (GROUPS, rows, LANES)
    free: FloatArray  # (GROUPS, dimensions, LANES): the draws as the proposal sees them
    weights: FloatArray  # (2, GROUPS, LANES): their logs, and themselves over the largest
    curves: FloatArray  # (samples, 2, LANES): see `dynamics`
    spare: FloatArray
    data: FloatArray  # (4, samples): the gene's value, known variance, presence and rough weight
    rows: IntArray  # the row of each adapted dimension, for the pattern at hand
    profiles: IntArray  # (GROUPS,): the group of training draws that each group met
    random: IntArray  # the state of the generator that picks from the pools

    @classmethod
    def fitting(cls, setting: Setting) -> "Batch":
        rows, samples = setting.prior.shape[1], len(setting.points)
        shapes = (
            (GROUPS, rows),
            (GROUPS, rows),
            (2, GROUPS),
            (samples, 2),
            (max(4 * rows, setting.log_protein.shape[2]),),
        )
        lanes = [aligned_zeros((*shape, LANES), np.float32) for shape in shapes]
        integers = [np.zeros(size, np.int64) for size in (rows, GROUPS, 1)]
        return cls(*lanes, np.zeros((4, samples), np.float32), *integers)  # type: ignore[call-arg]
