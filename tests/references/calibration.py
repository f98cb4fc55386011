"""Simulation-based calibration of the training sampler (Talts et al., 2018).

Draw every unknown from the prior, simulate data, and sample the posterior. If the sampler is
right, the truth is just one more posterior draw, so its rank among the draws is uniform.
"""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from references.training_model import named_unknowns, plain_training
from regulab import Expression, Model
from regulab.runtime import silent
from regulab.targets.engine.training.posterior import by_chains
from regulab.targets.engine.training.problem import Genes, Regulators, build_problem
from regulab.targets.grid import Grid, Measurements
from regulab.targets.reference import model as plain

RANKS, _BINS = 20, 5
_FIRST_OF = "protein_decay", "length", "typical_noise", "decay", "weights", "bias", "floor"


class Design:
    """Problems are built directly, since scaling by the data's peak is no part of the prior."""

    def __init__(self, link_chance, conditions, times):
        self.chance = np.array(link_chance, float)
        rows = [(f"c{c}", "1", time) for c in range(conditions) for time in times]
        samples = pd.DataFrame(rows, columns=["condition", "replicate", "time"])
        self.grid = Grid.around(Expression(("g",), samples, np.ones((1, len(rows)))), False, 1.5)
        self.points = self.grid.points(samples)

    def with_data(self, values):
        """For the engine and for the plain model, from (samples, TFs and then genes)."""
        (tfs, genes), chance = self.chance.shape, self.chance
        data = np.array([values, np.zeros_like(values), np.ones_like(values)])
        whole = np.ones((tfs, *self.grid.sampled.shape))
        problem = build_problem(
            self.grid,
            self.points,
            Model(),
            Regulators(Measurements(*data[..., :tfs]), np.ones(tfs), whole, 0 * whole),
            Genes(Measurements(*data[..., tfs:]), chance, 0 * chance),
        )
        return problem, plain_training(problem, self.grid, Model(), genes)

    def simulate(self, random):
        """The true unknowns, and `with_data` of their data. Negative values read as zero."""
        unknowns = plain.Unknowns(random=random)
        _, empty = self.with_data(np.zeros((len(self.points), sum(self.chance.shape))))
        level, variance, _ = plain.training_story(unknowns, empty)
        values = np.maximum(random.normal(level, np.sqrt(variance + 1e-5)), 0)
        return unknowns.values, *self.with_data(values.T)


def _quantities(given, values):
    """The likelihood and the prior catch faults that no single unknown shows."""
    unknowns = plain.Unknowns(values)
    level, variance, protein = plain.training_story(unknowns, given)
    return {name: np.ravel(values[name])[0] for name in _FIRST_OF} | {
        "protein": protein[0, 0, protein.shape[-1] // 2] / protein[0].mean(),
        "log_likelihood": plain.log_likelihood(given.data, level, variance).sum(),
        "log_prior": unknowns.log_prior,
    }


def ranks(design, worlds, chains, draws, seed):
    """Worlds x quantities: how many of RANKS - 1 evenly thinned draws fall below the truth."""
    rows = []
    for world in range(worlds):
        truth, problem, given = design.simulate(np.random.default_rng([seed, world]))
        positions = np.concatenate(
            by_chains(problem, chains, draws, seed + world, silent).positions
        )
        thinned = positions[np.linspace(0, len(positions) - 1, RANKS - 1).astype(int)]
        drawn = [_quantities(given, named_unknowns(problem, given, each)[0]) for each in thinned]
        rows.append((pd.DataFrame(drawn) < pd.Series(_quantities(given, truth))).sum())
    return pd.DataFrame(rows)


def p_values(table):
    """For each quantity, a chi-squared test that its ranks are uniform."""
    counts = np.array(
        [np.bincount(table[name] * _BINS // RANKS, minlength=_BINS) for name in table]
    )
    expected = len(table) / _BINS
    statistic = ((counts - expected) ** 2 / expected).sum(axis=1)
    return pd.Series(chi2.sf(statistic, _BINS - 1), table.columns)
