"""A mystery network: simulated data with one hidden fault, drawn from the instructor's secret.

The seed is a 256-bit keyed hash of the student's id, so a handout reveals neither its own seed
nor anything about the secret or a classmate's data.
"""

import hmac
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from regulab.classroom.student_ids import id_key
from regulab.data import Expression, read_expression
from regulab.output import csv_bytes
from regulab.runtime import RegulabError
from regulab.runtime.streams import stream
from regulab.simulation import Factor, Scenario, simulate

TFS = ("DOE", "ELK", "FOX")
TIMES = (0, 2, 4, 6, 8, 10, 12, 15)
_PULSES = np.array(
    [
        [-4, 0.8, -0.5, -3, -4, -4, -4, -4],
        [-4, -4, -1, 0.8, -2.5, -4, -4, -4],
        [-4, -4, -4, -3, 0.5, 0, -3, -4],
    ]
)
_ORDERS = ((0, 1, 2), (1, 2, 0))  # which pulse each TF has in each condition


@dataclass(frozen=True)
class Fault:
    """What went wrong: with `tfs`, or with the samples at `times`, in `condition`."""

    kind: Literal["swapped samples", "untranslated", "exchanged labels"]
    condition: str
    tfs: tuple[str, ...] = ()
    times: tuple[int, ...] = ()

    @property
    def description(self) -> str:
        if self.kind == "untranslated":
            return f"{self.tfs[0]} is switched on after translation: its mRNA is not its activity."
        if self.kind == "exchanged labels":
            return f"The labels {' and '.join(self.tfs)} are exchanged in {self.condition}."
        first, second = self.times
        return f"The samples at times {first} and {second} are swapped in {self.condition}."


@dataclass(frozen=True, eq=False)
class Mystery:
    """What the student gets (`expression`, `known`), and what only the marker may see."""

    expression: Expression
    known: pd.DataFrame
    truth: pd.DataFrame
    fault: Fault

    def mended(self) -> Expression:
        """The data with any mix-up undone. An untranslated TF is mended in the model instead."""
        return _mix_up(self.expression, self.fault)

    def files(self) -> dict[Path, bytes]:
        return {
            Path("expression.csv"): csv_bytes(self.expression.to_frame()),
            Path("known.csv"): csv_bytes(self.known),
        }

    def check_same_as(self, handout: Path) -> None:
        """Refuse to mark against data other than those that the student was given."""
        if not (path := handout / "expression.csv").exists():
            return
        given, drawn = read_expression(path), self.expression
        if given.genes != drawn.genes or not np.allclose(given.values, drawn.values, atol=0.002):
            raise RegulabError(
                "The mystery drawn now is not the one in handouts/. Restore secret.txt and that "
                "handout, and use the version of regulab that made them."
            )


def _seed(secret: str, student: str) -> int:
    return int.from_bytes(hmac.digest(secret.encode(), id_key(student).encode(), "sha256"))


def draw_fault(secret: str, student: str) -> Fault:
    random = stream(_seed(secret, student), "fault")
    kind, condition = random.integers(3), f"c{random.integers(2) + 1}"
    tfs = random.permutation(TFS).tolist()
    if kind == 0:
        return Fault("untranslated", condition, tfs=(tfs[0],))
    if kind == 1:
        return Fault("exchanged labels", condition, tfs=tuple(sorted(tfs[:2])))
    times = int(random.choice([0, 2, 4])), int(random.choice([10, 12]))
    return Fault("swapped samples", condition, times=times)


def draw_mystery(secret: str, student: str) -> Mystery:
    seed, fault = _seed(secret, student), draw_fault(secret, student)
    random = stream(seed, "mystery")
    factors = []
    for name, role in zip(TFS, random.permutation(3), strict=True):
        shapes = [_PULSES[order[role]] + random.normal(0, 0.2, 8) for order in _ORDERS]
        factors.append(Factor(name, random.uniform(0.7, 1.2), tuple(map(tuple, shapes))))
    scenario = Scenario(
        name="mystery",
        times=TIMES,
        noise=0.01,
        training_genes=40,
        test_genes=300,
        wrong_links=0.03,
        factors=tuple(factors),
    )
    world = simulate(scenario, seed)
    values = world.expression.values.copy()
    if fault.kind == "untranslated":
        drift = np.exp(random.uniform(-0.04, 0.04) * world.expression.times)
        level = random.uniform(0.4, 0.7) * drift
        values[TFS.index(fault.tfs[0])] = random.normal(level, np.sqrt(scenario.noise * level))
    # Names of the student's own, so that a classmate's probabilities fit no gene.
    numbers = random.choice(900_000, len(world.genes), replace=False) + 100_000
    names = dict(zip(world.genes.index, (f"g{number}" for number in numbers), strict=True))
    expression = replace(
        world.expression, genes=(*TFS, *names.values()), values=values.clip(0).round(3)
    )
    known, truth = world.known.rename(index=names), world.truth.rename(index=names)
    return Mystery(_mix_up(expression, fault), known, truth, fault)


def _mix_up(expression: Expression, fault: Fault) -> Expression:
    """Make the fault's exchange. Making it twice undoes it."""
    values = expression.values.copy()
    inside = (expression.samples["condition"] == fault.condition).to_numpy()
    if fault.kind == "swapped samples":
        columns = np.flatnonzero(inside & np.isin(expression.times, fault.times))
        values[:, columns] = values[:, columns[::-1]]
    elif fault.kind == "exchanged labels":
        rows = [expression.row(tf) for tf in fault.tfs]
        values[np.ix_(rows, inside)] = values[np.ix_(rows[::-1], inside)]
    return replace(expression, values=values)
