"""Run a scenario: draw genes, solve their equations, and measure them with noise."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from regulab.data import Expression, FloatArray
from regulab.runtime import InputError
from regulab.runtime.streams import stream
from regulab.simulation.genes import Genes, draw_genes
from regulab.simulation.profiles import TIMES, tf_curves, true_profiles
from regulab.simulation.scenario import Scenario
from regulab.simulation.scenario_files import ScenarioSource, load_scenario

_GENES_AT_ONCE = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Simulated data, and the answers behind it.

    Attributes:
        expression: the TFs' mRNA, then the training genes, then the test genes.
        known: the training genes' links, some of them wrong.
        truth: the test genes' real links.
        genes: every gene's true kinetics and bias, and its weight for each TF, hidden or not.
    """

    expression: Expression
    known: pd.DataFrame
    truth: pd.DataFrame
    genes: pd.DataFrame
    scenario: Scenario
    seed: int

    def __repr__(self) -> str:
        return f"<Simulation of {self.scenario.name!r}, seed {self.seed}: {self.expression!r}>"

    @property
    def profiles(self) -> pd.DataFrame:
        """The TFs' true curves, as from `true_profiles`."""
        return true_profiles(self.scenario)


def simulate(scenario: ScenarioSource = "paper", seed: int = 1) -> Simulation:
    """Generate an experiment. With the same seed, changing a setting changes nothing else."""
    scenario = load_scenario(scenario)
    seen = [not factor.hidden for factor in scenario.factors]
    samples = _samples(scenario)
    mrna, _ = tf_curves(scenario.factors, scenario.overlaps)
    values = [_measure(_at_times(mrna[:, seen], scenario), scenario, seed, "TF")]
    tables = []
    for role, number in (("training", scenario.training_genes), ("test", scenario.test_genes)):
        genes = draw_genes(scenario.factors, number, seed, f"{role} genes")
        values.append(_measure(_gene_levels(genes, scenario), scenario, seed, role))
        tables.append(_parameters(genes, scenario))

    table = pd.concat(tables)
    table.index = pd.Index([f"g{number:04d}" for number in range(len(table))], name="gene")
    if table.columns.has_duplicates or table.index.isin(scenario.tfs).any():
        raise InputError("A factor has the name of a gene or of a gene's parameter. Rename it.")
    links = table[list(scenario.tfs)] != 0
    known, truth = links.iloc[: scenario.training_genes], links.iloc[scenario.training_genes :]
    known = known ^ (stream(seed, "wrong links").random(known.shape) < scenario.wrong_links)
    names = (*scenario.tfs, *table.index.tolist())
    expression = Expression(names, samples, np.vstack(values), simulated=True)
    return Simulation(expression, known.astype("int8"), truth.astype("int8"), table, scenario, seed)


def _samples(scenario: Scenario) -> pd.DataFrame:
    replicates = [str(number + 1) for number in range(scenario.replicates)]
    rows = list(product(scenario.conditions, replicates, scenario.times))
    return pd.DataFrame(rows, columns=["condition", "replicate", "time"])


def _parameters(genes: Genes, scenario: Scenario) -> pd.DataFrame:
    names = ["initial", "basal", "sensitivity", "decay", "bias"]
    columns = np.column_stack([*(getattr(genes, name) for name in names), genes.weights(scenario)])
    return pd.DataFrame(columns, columns=names + [factor.name for factor in scenario.factors])


def _at_times(curves: FloatArray, scenario: Scenario) -> FloatArray:
    place = np.interp(scenario.times, TIMES, np.arange(len(TIMES)))
    before = np.minimum(place.astype(int), len(TIMES) - 2)
    return curves[..., before] + (place - before) * (curves[..., before + 1] - curves[..., before])


def _gene_levels(genes: Genes, scenario: Scenario) -> FloatArray:
    starts = range(0, max(len(genes.decay), 1), _GENES_AT_ONCE)
    parts = (Genes(*(each[start : start + _GENES_AT_ONCE] for each in genes)) for start in starts)
    return np.concatenate([_at_times(part.levels(scenario), scenario) for part in parts], axis=1)


def _measure(levels: FloatArray, scenario: Scenario, seed: int, role: str) -> FloatArray:
    """(conditions, genes, times) of true levels to (genes, samples) of measurements."""
    columns = []
    for condition, replicate in product(range(len(levels)), range(scenario.replicates)):
        for level, time in zip(levels[condition].T, scenario.times, strict=True):
            random = stream(seed, f"{role} noise", condition, replicate, round(time * 1e6))
            columns.append(random.normal(level, np.sqrt(scenario.noise * level)))
    return np.maximum(np.column_stack(columns), 0)
