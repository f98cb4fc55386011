"""Everything that the training density needs, and the layout of its unknowns.

The unknowns are one vector: the same rows for each regulator (TF) in turn, three numbers for the
noise, and tables with a column per gene. Genes come in blocks of LANES. Columns beyond the last
gene have no data, and simply follow their prior.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regulab.data import FloatArray
from regulab.runtime.lanes import LANES, aligned
from regulab.targets.grid import Grid, IntArray, Measurements
from regulab.targets.model import Model
from regulab.targets.priors import FLOOR, GAIN, WEIGHT, GenePrior
from regulab.targets.reference.model import eigenbasis

# Rows of the regulators' table. From START on: a starting offset for each condition, a strength
# for each perturbed condition, and then the curve's coefficients, condition by condition.
PROTEIN_DECAY, TF_NOISE, LENGTH, BASELINE, CORRELATION, START = range(6)
# A gene's rows are those in `priors`, but with these two in place of its floor and gain.
LEVEL, SHARE = FLOOR, GAIN
# The three numbers between the tables.
TYPICAL_NOISE, BACKGROUND, PROPORTIONAL, NOISE_NUMBERS = 0, 1, 2, 3


class Knots(NamedTuple):
    """See the properties of `Grid`, and `eigenbasis`. Only the gaps in `bulging` have an sd."""

    gaps: FloatArray
    basis: FloatArray
    frequencies: FloatArray
    bulging: IntArray
    bulge_sds: FloatArray
    gap_of: IntArray
    along: FloatArray

    @classmethod
    def of(cls, grid: Grid) -> "Knots":
        gaps, sds = grid.knot_gaps, grid.bulge_sds
        return cls(gaps, *eigenbasis(gaps), np.flatnonzero(sds), sds[sds > 0], *grid.between_knots)

    @property
    def coefficients(self) -> int:
        """How many unknowns one TF has in one condition."""
        return len(self.frequencies) + len(self.bulging)


class Regulators(NamedTuple):
    """`kept` and `added` are (regulators, conditions, times): see `data.perturbations`."""

    mrna: Measurements
    translated: FloatArray
    kept: FloatArray
    added: FloatArray


class Genes(NamedTuple):
    """`link_chance` and `link_sign` are (regulators, genes)."""

    mrna: Measurements
    link_chance: FloatArray
    link_sign: FloatArray


class Problem(NamedTuple):
    """Arrays for the kernels. Flags are 0.0 or 1.0."""

    steps: FloatArray
    points: IntArray  # each sample's grid point
    conditions: int
    shares: FloatArray  # (grid points,): the weights of a mean over the experiment
    followed: IntArray  # the grid points up to each condition's last sample
    knots: Knots
    translated: FloatArray  # (1, LANES), for the regulators
    perturbed: IntArray  # the numbers of the perturbed conditions
    first_coefficient: int  # its row in the regulators' table
    kept: FloatArray  # (perturbed conditions, times, LANES), and so is `added`
    added: FloatArray
    link_chance: FloatArray  # (blocks, regulators, LANES): 0 fixes that weight at zero
    link_sign: FloatArray  # the same shape: +1 or -1 holds that weight to one sign
    data: FloatArray  # (blocks, 3, samples, LANES): the genes' measurements
    tf_data: FloatArray  # (3, samples, LANES)
    level_noise: float
    learn_noise: float
    prior: FloatArray
    most_correlation: float
    smoothness: float  # the Matern kernel's nu; infinite for the squared exponential

    @property
    def times(self) -> int:
        return len(self.steps) + 1

    @property
    def regulators(self) -> int:
        return int(self.link_chance.shape[1])

    @property
    def tf_shape(self) -> tuple[int, int]:
        return self.first_coefficient + self.conditions * self.knots.coefficients, self.regulators

    @property
    def gene_shape(self) -> tuple[int, int, int]:
        return len(self.link_chance), WEIGHT + self.regulators + self.conditions, LANES

    @property
    def shared_size(self) -> int:
        return math.prod(self.tf_shape) + NOISE_NUMBERS

    @property
    def size(self) -> int:
        return self.shared_size + math.prod(self.gene_shape)

    def in_single_precision(self) -> "Problem":
        """Twice as fast, and fine for sampling, but too coarse for finite differences."""
        lanes = "translated", "kept", "added", "link_chance", "link_sign", "data", "tf_data"
        single: dict[str, Any] = {name: aligned(getattr(self, name), np.float32) for name in lanes}
        return self._replace(**single)

    def split(self, position: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Views of the regulators' table, the noise numbers and the genes' tables."""
        lead, end = position.shape[:-1], self.shared_size
        return (
            position[..., : end - NOISE_NUMBERS]
            .reshape(*lead, *self.tf_shape[::-1])
            .swapaxes(-1, -2),
            position[..., end - NOISE_NUMBERS : end],
            position[..., end:].reshape(*lead, *self.gene_shape),
        )


def in_blocks(columns: FloatArray) -> FloatArray:
    """(..., genes) to (blocks, ..., LANES), filled up with zeros."""
    blocks = -(-columns.shape[-1] // LANES)
    padded = np.zeros((*columns.shape[:-1], blocks * LANES))
    padded[..., : columns.shape[-1]] = columns
    return np.moveaxis(padded.reshape(*columns.shape[:-1], blocks, LANES), -2, 0).copy()


def build_problem(
    grid: Grid, points: IntArray, model: Model, tfs: Regulators, genes: Genes
) -> Problem:
    tf_mrna = tfs.mrna._replace(present=tfs.mrna.present * tfs.translated)
    kept, added = (np.moveaxis(each[:, grid.perturbed], 0, -1) for each in (tfs.kept, tfs.added))
    return Problem(
        steps=grid.steps,
        points=points,
        conditions=len(grid.conditions),
        shares=grid.shares.ravel(),
        followed=np.flatnonzero(grid.followed),
        knots=Knots.of(grid),
        translated=in_blocks(tfs.translated),
        perturbed=np.flatnonzero(grid.perturbed),
        first_coefficient=START + len(grid.conditions) + int(np.count_nonzero(grid.perturbed)),
        kept=1 - in_blocks(1 - kept)[0],
        added=in_blocks(added)[0],
        link_chance=in_blocks(genes.link_chance),
        link_sign=in_blocks(genes.link_sign),
        data=in_blocks(np.array(genes.mrna)),
        tf_data=in_blocks(np.array(tf_mrna))[0],
        level_noise=float(model.level_noise),
        learn_noise=float(model.learn_noise),
        prior=GenePrior.first(model, len(tfs.translated), len(grid.conditions)).table(),
        most_correlation=0.0 if model.paper_priors else 0.9,
        smoothness=np.inf if model.paper_priors else 1.5,
    )


def from_blocks(tables: FloatArray, genes: int) -> FloatArray:
    """(..., blocks, rows, LANES) to (..., rows, genes)."""
    *lead, blocks, rows, _ = tables.shape
    return tables.swapaxes(-2, -3).reshape(*lead, rows, blocks * LANES)[..., :genes]
