"""Each student's own data for the first three assignments, drawn from their id.

Only inputs are made here. Every question asks for something computed from them, so reading this
file, or the numbers that it draws, answers none.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regulab import datasets
from regulab.classroom.assignments.marking import id_key
from regulab.data import Expression, FloatArray
from regulab.kinetics import response, transcribe
from regulab.runtime.streams import stream
from regulab.simulation import Scenario, Simulation, simulate, true_profiles

__all__ = ["evidence_data", "kinetics_data", "personal_stream", "yeast_data"]

_EVERY_HOUR = slice(None, None, 10)


def personal_stream(student: str, purpose: str) -> np.random.Generator:
    """Random numbers that depend only on the student's id and on what they are for.

    Args:
        student: their id, in any letter case.
        purpose: a name for the question. Each gets a stream of its own.

    Returns:
        A NumPy generator, at the start of that stream.

    Example:
        >>> draw = rl.classroom.personal.personal_stream
        >>> draw("ab123", "my question").random() == draw("AB123", "my question").random()
        True
    """
    return stream(int.from_bytes(hashlib.sha256(id_key(student).encode()).digest()), purpose)


@dataclass(frozen=True, eq=False)
class KineticsData:
    """Simulated data for the assignment on kinetics. Times are in hours.

    Attributes:
        times, protein: a TF's protein on a fine grid.
        gene: the initial, basal, sensitivity, decay, weight and bias of one of its targets.
        chase: time and level of another mRNA after transcription was blocked.
        measured: time and level of a gene that differs from `gene` in its decay alone.
        world: a whole simulated experiment with two replicates.
    """

    times: FloatArray
    protein: FloatArray
    gene: pd.Series
    chase: pd.DataFrame
    measured: pd.DataFrame
    world: Simulation


def kinetics_data(student: str) -> KineticsData:
    """A student's simulated data for the assignment on kinetics.

    Args:
        student: their id, in any letter case.

    Returns:
        A TF's `protein` over `times`, one target `gene`, two measured series (`chase` and
        `measured`), and a whole simulated `world`.

    Example:
        >>> rl.classroom.personal.kinetics_data("ab123").chase.columns.tolist()
        ['time', 'level']
    """
    random = personal_stream(student, "kinetics")
    times = np.linspace(0, 18, 181)
    peak, width = random.uniform([3, 1], [8, 2])
    protein = 0.05 + 2 * np.exp(-0.5 * ((times - peak) / width) ** 2)
    names = ["initial", "basal", "sensitivity", "decay", "weight", "bias"]
    gene = pd.Series(random.uniform([0.2, 0.1, 2, 0.2, 1, -1], [1, 0.5, 8, 1.5, 2.5, 1]), names)
    gene = gene.round(3)

    hours = np.array([0, 0.5, 1, 2, 3, 4, 6])
    left = 100 * np.exp(-random.uniform(0.15, 0.9) * hours + random.normal(0, 0.08, len(hours)))
    switch = response(np.log([protein]), [gene.weight], gene.bias)
    decay = np.exp(random.uniform(np.log(0.1), np.log(2)))
    level = transcribe(times, switch, gene.initial, gene.basal, gene.sensitivity, decay)
    measured = level[_EVERY_HOUR] * random.lognormal(0, 0.1, len(times[_EVERY_HOUR]))

    scenario = Scenario(replicates=2, noise=random.uniform(0.01, 0.08), test_genes=400)
    return KineticsData(
        times=times,
        protein=protein,
        gene=gene,
        chase=pd.DataFrame({"time": hours, "level": left.round(2)}),
        measured=pd.DataFrame({"time": times[_EVERY_HOUR], "level": measured.round(3)}),
        world=simulate(scenario, int(random.integers(2**31))),
    )


@dataclass(frozen=True, eq=False)
class EvidenceData:
    """Simulated data for the assignment on evidence and ROC curves.

    Attributes:
        times, values, sd: one gene's hourly measurements, and their standard error.
        log_protein: ANT's and BEE's proteins on a fine grid over the same span.
        world: a whole simulated experiment in two conditions.
    """

    times: FloatArray
    values: FloatArray
    sd: float
    log_protein: FloatArray
    world: Simulation

    def predict(self, ant: ArrayLike, bee: ArrayLike) -> FloatArray:
        """The gene's level at `times` (the last axis) for these weights, which may be arrays."""
        return _predict(self.log_protein, ant, bee)


def _predict(log_protein: FloatArray, ant: ArrayLike, bee: ArrayLike) -> FloatArray:
    switch = response(log_protein, np.stack(np.broadcast_arrays(ant, bee), axis=-1), 0.0)
    times = np.linspace(0, 18, log_protein.shape[1])
    levels = transcribe(times, switch, initial=1.0, basal=0.2, sensitivity=3.0, decay=0.6)
    return levels[..., _EVERY_HOUR]


def evidence_data(student: str) -> EvidenceData:
    """A student's simulated data for the assignment on evidence and ROC curves.

    Args:
        student: their id, in any letter case.

    Returns:
        One gene's `values` at `times` with their `sd`, a way to `predict` them from two weights,
        and a whole simulated `world`.

    Example:
        >>> rl.classroom.personal.evidence_data("ab123").predict(ant=1.0, bee=0.0).shape
        (19,)
    """
    random = personal_stream(student, "evidence")
    profiles = true_profiles(Scenario(overlaps=(random.uniform(0.25, 0.45),)))
    log_protein = np.log([profiles.loc[profiles["tf"] == tf, "protein"] for tf in ("ANT", "BEE")])
    sd = round(random.uniform(0.5, 0.9), 2)
    values = random.normal(_predict(log_protein, random.uniform(0.6, 1.5), 0.0), sd).round(2)
    world = simulate(Scenario(test_genes=400), int(random.integers(2**31)))
    return EvidenceData(np.arange(19.0), values, sd, log_protein, world)


@dataclass(frozen=True, eq=False)
class YeastSample:
    """A student's share of the real yeast cell-cycle data.

    Attributes:
        expression, binding: log expression, and the gene-by-TF 0/1 matrix in the same gene order.
        tf: the TF that this student looks into.
    """

    expression: Expression
    binding: pd.DataFrame
    tf: str


def yeast_data(student: str) -> YeastSample:
    """A student's share of the real yeast cell-cycle data, which are downloaded if need be.

    Args:
        student: their id, in any letter case.

    Returns:
        The `expression` and `binding` of up to 1,200 genes, and a `tf` to look into.

    Example:
        >>> yeast = rl.classroom.personal.yeast_data("ab123")
        >>> yeast.tf in yeast.binding.columns
        True
    """
    random = personal_stream(student, "yeast")
    yeast = datasets.yeast_cell_cycle()
    binding = yeast.binding.iloc[np.sort(random.permutation(len(yeast.binding))[:1200])]
    binding = binding.loc[:, binding.sum() >= 5]
    binding = binding[binding.any(axis=1)]
    tf = str(random.choice(["ACE2", "FKH1", "FKH2", "MBP1", "MCM1", "NDD1", "SWI4", "SWI5"]))
    return YeastSample(yeast.expression.select_genes(binding.index), binding, tf)
