"""Coordinates in which the posterior is roughly a round Gaussian.

Genes touch each other only through the shared unknowns, so the Hessian is an arrow: a small
block for each gene, and a border. Finding and using it takes time in proportion to the genes.
"""

from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.targets.training.density import Scratch, log_density
from regulab.targets.training.problem import Problem

_NUDGE = 1e-5
_LEAST_CURVATURE = 0.3


class Whitener(NamedTuple):
    """A matrix that maps a round Gaussian onto the posterior.

    The shared part of a vector moves every unknown, through `border` (shared, all). Each gene's
    part moves only that gene, through `blocks` (blocks, rows, rows, LANES), which are symmetric.
    """

    border: FloatArray
    blocks: FloatArray

    def spread(self, round_vectors: FloatArray) -> FloatArray:
        """Moves of the position, for (draws, all) of round vectors."""
        shared, (blocks, rows, _, lanes) = len(self.border), self.blocks.shape
        moves = round_vectors[:, :shared] @ self.border
        own = round_vectors[:, shared:].reshape(len(moves), blocks, rows, lanes)
        moves[:, shared:] += np.einsum("gabj,ngbj->ngaj", self.blocks, own).reshape(len(moves), -1)
        return moves


def whitener_at(problem: Problem, positions: FloatArray) -> Whitener:
    """From the Hessian averaged over some positions, which suits them better than any one's."""
    shared, rows = problem.shared_size, problem.gene_shape[1]
    # One nudge for each shared unknown, and one for each row of all the genes at once.
    _, _, places = problem.split(np.arange(problem.size))
    nudged = [*range(shared), *(places[:, row] for row in range(rows))]
    scratch, hessian = Scratch.fitting(problem), np.zeros((len(nudged), problem.size))
    for position in positions.astype(float):
        log_density(problem, position, scratch)
        hessian += scratch.gradient
        for row, unknowns in zip(hessian, nudged, strict=True):
            moved = position.copy()
            moved[unknowns] += _NUDGE
            log_density(problem, moved, scratch)
            row -= scratch.gradient
    hessian /= _NUDGE * len(positions)

    by_gene = problem.split(hessian)[2].transpose(1, 3, 2, 0)
    roots = _inverse_root(by_gene[..., shared:])
    following = (roots @ roots @ by_gene[..., :shared]).transpose(0, 2, 1, 3).reshape(-1, shared)
    root = _inverse_root(hessian[:shared, :shared] - hessian[:shared, shared:] @ following)
    parts = np.hstack([root, -root @ following.T]), roots.transpose(0, 2, 3, 1)
    return Whitener(*(np.ascontiguousarray(each, np.float32) for each in parts))


def _inverse_root(matrices: FloatArray) -> FloatArray:
    """Away from a mode a curvature can be negative or tiny: take its size, with a floor."""
    values, vectors = np.linalg.eigh((matrices + matrices.swapaxes(-1, -2)) / 2)
    sizes = np.maximum(np.abs(values), _LEAST_CURVATURE)
    return (vectors / np.sqrt(sizes)[..., None, :]) @ vectors.swapaxes(-1, -2)
