"""A fit and the genes to scan, laid out for the kernels."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from regulab.data import FloatArray, as_levels, read_expression
from regulab.runtime.lanes import LANES, aligned
from regulab.runtime.streams import stream
from regulab.runtime.threads import in_threads
from regulab.targets.grid import IntArray, in_grid_order, scale_levels
from regulab.targets.priors import GenePrior
from regulab.targets.scanning.evidence import Results, integrate
from regulab.targets.scanning.layout import Batch, Budget, Setting
from regulab.targets.scanning.levels import ridge_table
from regulab.targets.scanning.pools import make_pools
from regulab.targets.training.result import Fit

_MOST_PROFILES = 512
_BATCHES_A_CHUNK = 8000


def log_profiles(fit: Fit) -> FloatArray:
    """(draws, grid points, regulators): centred log activities, evenly thinned and then shuffled."""
    draws = np.concatenate(np.concatenate([np.log(fit.protein_draws), fit.hidden_draws], axis=2))
    if fit.method == "quick":
        draws = draws[:1]
    count = min(max(len(draws) // LANES, 1) * LANES, _MOST_PROFILES)
    draws = draws[stream(0, "profiles").permutation(count) * len(draws) // count]
    draws = draws.reshape(count, draws.shape[1], -1).swapaxes(1, 2)
    draws = draws - draws.mean(axis=1, keepdims=True)
    if fit.model.hidden_factor:
        # Nothing fixes a hidden factor's size or sign, so give all its draws the same ones.
        hidden = draws[..., -1]
        hidden /= hidden.std(axis=1, keepdims=True)
        hidden *= np.where(hidden @ np.linalg.svd(hidden, full_matrices=False)[2][0] < 0, -1, 1)[
            :, None
        ]
    return draws


class Job:
    def __init__(self, fit: Fit, expression: Any, seed: int) -> None:
        self.fit, self.seed = fit, seed
        self.expression = in_grid_order(
            as_levels(read_expression(expression, keep=fit.tfs)), fit.grid
        )
        self.points = fit.grid.points(self.expression.samples)
        self.positive = fit.model.positive_weights(len(fit.tfs))
        self.profiles = log_profiles(fit)
        grouped = self.profiles.reshape(-1, LANES, *self.profiles.shape[1:])
        self._log_protein = aligned(np.moveaxis(grouped, 1, -1), np.float32)
        self._pools = make_pools(seed)

    def candidates(self) -> IntArray:
        """The rows of all genes that are neither a TF nor a training gene."""
        used = {self.expression.find(name) for name in (*self.fit.tfs, *self.fit.training_genes)}
        return np.array([row for row in range(len(self.expression.genes)) if row not in used], int)

    def rows(self, genes: Sequence[str] | None) -> IntArray:
        if genes is None:
            return self.candidates()
        names = [genes] if isinstance(genes, str) else genes
        return np.array(list(dict.fromkeys(self.expression.row(gene) for gene in names)), int)

    def tickets(self, rows: IntArray) -> IntArray:
        """A number for each gene that depends on its name, and not on its place in the table."""
        return np.array([zlib.crc32(self.expression.genes[row].encode()) for row in rows], np.int64)

    def integrate(
        self, rows: IntArray, prior: GenePrior, budget: Budget, kept: int, salt: int = 0
    ) -> Iterator[Results]:
        """The results of these genes, a chunk at a time, on as many cores as there are."""
        setting = Setting(
            log_protein=self._log_protein,
            steps=self.fit.grid.steps.astype(np.float32),
            points=self.points,
            conditions=self.points // len(self.fit.times),
            mix=self.fit.noise_mix.astype(np.float32),
            positive=self.positive,
            prior=prior.table(self.positive).astype(np.float32),
            ridge=ridge_table(prior),
            log_pattern_prior=np.log(prior.patterns),
            pools=self._pools,
        )

        def work(chunk: IntArray) -> Results:
            data = (
                np.array(scale_levels(self.expression, chunk)[0], np.float32)
                .transpose(2, 0, 1)
                .copy()
            )
            results = Results.fitting(setting, len(chunk), kept)
            seeds = self.tickets(chunk) + ((self.seed + salt * 7919) % 2**30 << 32)
            integrate(setting, budget, data, seeds, Batch.fitting(setting), results)
            return results

        size = max(_BATCHES_A_CHUNK // budget.most, 1)
        return in_threads(work, [rows[start : start + size] for start in range(0, len(rows), size)])
