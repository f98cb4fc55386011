"""From draws of the training posterior to a Fit."""

import numpy as np
import pandas as pd

from regulab.data import FloatArray, Network
from regulab.targets.engine.training.inputs import Inputs
from regulab.targets.engine.training.posterior import Posterior, at_mode
from regulab.targets.engine.training.problem import (
    BACKGROUND,
    PROPORTIONAL,
    PROTEIN_DECAY,
    TYPICAL_NOISE,
    Problem,
    from_blocks,
)
from regulab.targets.fit_result import Fit, band
from regulab.targets.priors import WEIGHT, positive_weight


def fit_at_mode(inputs: Inputs, seed: int) -> Fit:
    """A quick fit without bands, which is all that a scan needs."""
    problem = inputs.problem()
    return summarise(inputs, problem, at_mode(problem, seed), inputs.known)


def _overfit(problem: Problem) -> float:
    """How far a mode understates the log noise variance, having fitted some of the noise."""
    samples, fitted = len(problem.points), problem.gene_shape[1] - 1
    return float(np.log(samples / max(samples - fitted, samples / 3)))


def summarise(inputs: Inputs, problem: Problem, posterior: Posterior, everyone: Network) -> Fit:
    """`everyone` has all known genes, of which `inputs` may have only some."""
    known, grid, model, tfs = inputs.known, inputs.grid, inputs.model, inputs.known.shape[1]
    tf_table, noise, gene_tables = problem.split(posterior.positions)
    weights = from_blocks(gene_tables, len(known))[:, :, WEIGHT : WEIGHT + tfs].swapaxes(-1, -2)
    if (signs := inputs.link_signs).any():
        weights = np.where(signs, signs * positive_weight(weights)[0], weights)
    if model.trust_known:
        weights = weights * known.to_numpy()
    links = {
        "gene": known.index.repeat(tfs),
        "tf": np.tile(known.columns, len(known)),
        "listed": known.to_numpy(bool).ravel(),
    }

    noise = noise.mean(axis=(0, 1)) if posterior.diagnostics else noise[0, 0]
    background, proportional = np.exp(noise[[BACKGROUND, PROPORTIONAL]])
    mix = np.array([background, model.level_noise, model.level_noise * proportional])
    only_translated = np.where(inputs.translated, 1, np.nan)
    mrna_unit = (inputs.tf_measurements()[1] * only_translated).astype(np.float32)

    def by_condition(curves: FloatArray) -> FloatArray:
        return curves.reshape(*curves.shape[:3], len(grid.conditions), len(grid.times))

    half_lives = np.log(2) * grid.time_unit * np.exp(-tf_table[:, :, PROTEIN_DECAY])
    checks = posterior.diagnostics
    warning = (checks.summary,) if checks and not checks.converged else ()
    return Fit(
        tfs=tuple(known.columns),
        grid=grid,
        model=model,
        method="full" if checks else "quick",
        protein_draws=by_condition(posterior.protein),
        mrna_draws=by_condition(posterior.mrna * mrna_unit[:, None]),
        half_life_draws=half_lives * only_translated,
        weights=pd.DataFrame(links | band(np.concatenate(weights))),
        noise_mix=model.learn_noise * mix / mix.sum(),
        typical_noise=float(noise[TYPICAL_NOISE]) + (0 if checks else _overfit(problem)),
        known=everyone,
        dropped_genes=tuple(everyone.index[~everyone.index.isin(known.index)]),
        diagnostics=checks,
        notes=inputs.notes + warning,
        choices=inputs.choices,
        simulated=inputs.expression.simulated,
        unsigned=inputs.unsigned,
    )
