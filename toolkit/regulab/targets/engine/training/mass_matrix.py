"""The sampler's mass matrix: a dense block for each TF and each gene, and a low-rank correction.

The covariance of the positions says how far the posterior reaches, and that of the gradients how
sharply it bends. For a Gaussian one is the other's inverse, but here ridges curve, and the two
differ a hundredfold. The inverse mass is their geometric mean, which minimises the Fisher
divergence from a standard normal (as in the nutpie sampler).
"""

from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.lanes import aligned
from regulab.targets.engine.training.curvature import floored, hessian_at, matrix_function
from regulab.targets.engine.training.problem import Problem

_RANK = 16  # of the widest directions, and again of the stiffest
_SUBSPACE_ITERATIONS = 3

Blocks = tuple[FloatArray, ...]
"""Square matrices for the TFs, the noise numbers and the genes, as in `_by_block`."""


class MassMatrix(NamedTuple):
    """The inverse mass is B (I + V' diag(variances - 1) V) B.

    Attributes:
        tfs, noise, genes: the blocks of B, each symmetric. The genes' have their lanes last.
        directions: V, (rank, unknowns), orthonormal.
    """

    tfs: FloatArray
    noise: FloatArray
    genes: FloatArray
    directions: FloatArray
    variances: FloatArray

    @classmethod
    def of(cls, roots: Blocks, directions: FloatArray, variances: FloatArray) -> "MassMatrix":
        tfs, noise, genes = roots
        parts = tfs, noise, genes.transpose(0, 2, 3, 1), directions, variances
        return cls(*(aligned(part, np.float32) for part in parts))

    def draw_momentum(self, random: np.random.Generator) -> FloatArray:
        """Times B, as `leapfrog` keeps it."""
        normals = random.standard_normal(self.directions.shape[1], np.float32)
        return normals + (self.variances**-0.5 - 1) * (self.directions @ normals) @ self.directions

    def kinetic_energy(self, momentum: FloatArray) -> float:
        along = self.directions @ momentum
        return 0.5 * float(momentum @ momentum + (self.variances - 1) @ (along * along))


def _by_block(problem: Problem, vectors: FloatArray) -> Blocks:
    """Views of (count, unknowns) as (..., a block's unknowns, count)."""
    tfs, noise, genes = problem.split(vectors)
    return tfs.T, noise.T, genes.transpose(1, 3, 2, 0)


def first_mass(problem: Problem, mode: FloatArray) -> tuple[MassMatrix, Blocks]:
    """From the Hessian's blocks at a mode, which are returned too."""
    border, genes = hessian_at(problem, mode)
    tfs, noise, _ = problem.split(np.arange(problem.size)[None])
    blocks = *(border[places, places.swapaxes(-1, -2)] for places in (tfs.T, noise.T)), genes
    blocks = tuple(matrix_function(each, floored) for each in blocks)
    roots = tuple(matrix_function(each, lambda values: values**-0.5) for each in blocks)
    return MassMatrix.of(roots, np.zeros((0, problem.size)), np.zeros(0)), blocks


def adapted_mass(
    problem: Problem, positions: FloatArray, gradients: FloatArray, curvatures: Blocks
) -> tuple[MassMatrix, Blocks]:
    """From (count, unknowns) of visited positions and their gradients, which are overwritten.

    `curvatures` are the last estimate of the gradients' covariance, and the new one is returned.
    """
    positions -= positions.mean(axis=0)
    roots, new, count = [], [], len(positions)
    views = _by_block(problem, positions), _by_block(problem, gradients)
    for moves, slopes, old in zip(*views, curvatures, strict=True):
        # The last estimate counts as one sample for each unknown, so that none is singular.
        size = old.shape[-1]
        new.append((_gram(slopes) + size * old) / (count + size))
        covariance = _geometric_mean(_gram(moves) / count, new[-1])
        roots.append(matrix_function(covariance, np.sqrt))
        moves[...] = np.linalg.inv(roots[-1]).astype(np.float32) @ np.ascontiguousarray(moves)
        slopes[...] = roots[-1].astype(np.float32) @ np.ascontiguousarray(slopes)

    widest, stiffest = _principal_axes(positions), _principal_axes(gradients)
    basis = np.linalg.qr(np.hstack([widest, stiffest]))[0]
    prior = len(basis.T) * np.eye(len(basis.T))
    reach, bend = (
        (_gram((each @ basis).T) + prior) / (count + len(prior)) for each in (positions, gradients)
    )
    variances, axes = np.linalg.eigh(_geometric_mean(reach, bend))
    return MassMatrix.of(tuple(roots), (basis @ axes).T, variances), tuple(new)


def rough_entropy(problem: Problem, positions: FloatArray, gradients: FloatArray) -> float:
    """Up to a constant, that of a Gaussian with the inverse mass of these draws' blocks."""

    def log_determinant(vectors: FloatArray) -> float:
        # The identity keeps it finite for a chain that has hardly moved.
        grams = map(_gram, _by_block(problem, vectors))
        return sum(np.linalg.slogdet(g + 1e-3 * np.eye(g.shape[-1]))[1].sum() for g in grams)

    return (log_determinant(positions - positions.mean(axis=0)) - log_determinant(gradients)) / 4


def _gram(columns: FloatArray) -> FloatArray:
    columns = np.ascontiguousarray(columns, float)
    return columns @ columns.swapaxes(-1, -2)


def _geometric_mean(reach: FloatArray, bend: FloatArray) -> FloatArray:
    """Of `reach` and the inverse of `bend`. Too few draws could put the first below the second."""
    root = matrix_function(bend, np.sqrt)
    excess = matrix_function(root @ reach @ root, lambda values: np.maximum(values, 1) ** 0.5)
    inverse = np.linalg.inv(root)
    return inverse @ excess @ inverse


def _principal_axes(rows: FloatArray) -> FloatArray:
    """(unknowns, _RANK) that roughly span the leading ones, by subspace iteration."""
    axes = rows[:: max(len(rows) // _RANK, 1)][:_RANK].T
    for _ in range(_SUBSPACE_ITERATIONS):
        axes = np.linalg.qr(rows.T @ (rows @ axes))[0]
    return axes
