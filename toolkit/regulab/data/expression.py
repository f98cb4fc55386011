"""Expression measurements: a row per gene, a column per sample."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from regulab.data.display import as_notebook_html
from regulab.data.names import Names
from regulab.data.perturbations import Perturbation, in_words, protein_shares
from regulab.data.phrases import counted, some
from regulab.runtime import InputError

FloatArray = NDArray[np.floating[Any]]
"""A NumPy array of floats, in any precision."""


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """A time series of many genes, in one or more conditions.

    Attributes:
        genes: unique names. A TF's mRNA is the gene with the TF's name.
        samples: a row per column of `values`, with `condition`, `replicate` and `time`.
        values: (genes, samples), NaN where missing.
        sd: known standard errors in the shape of `values`, if there are any.
        scale: "level" for amounts, "log" for base-2 logarithms or log ratios.
        aliases: other names that genes answer to, as {alias: gene}.
        notes: sentences on what was done to the data while reading it.
        simulated: whether a model made these numbers. Plots and reports then say so.
        left_out: the genes that were dropped while reading, as {gene: reason}.
        time_unit: the unit of the samples' times, such as "h", if the file stated one.
        sample_names: what the file called the samples, by their `sample_keys`.
        sample_faults: the samples that were left out or rescaled, likewise, with what was done.
        samples_checked: whether `check_samples` has looked for those.
        perturbations: what was done to TFs, as {condition: perturbations}, where anything was.

    Example:
        >>> expression = rl.simulate(rl.Scenario(test_genes=40)).expression
        >>> expression.values.shape, expression.conditions
        ((73, 20), ('c1', 'c2'))
        >>> expression.select_genes(["ANT", "BEE"]).select_conditions("c1").values.shape
        (2, 10)
    """

    genes: tuple[str, ...]
    samples: pd.DataFrame
    values: FloatArray
    sd: FloatArray | None = None
    scale: Literal["level", "log"] = "level"
    aliases: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    simulated: bool = False
    left_out: Mapping[str, str] = field(default_factory=dict)
    time_unit: str = ""
    sample_names: Mapping[str, str] = field(default_factory=dict)
    sample_faults: Mapping[str, str] = field(default_factory=dict)
    samples_checked: bool = False
    perturbations: Mapping[str, tuple[Perturbation, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shape = (len(self.genes), len(self.samples))
        for name, array in (("values", self.values), ("sd", self.sd)):
            if array is not None and array.shape != shape:
                raise InputError(f"{name} has shape {array.shape}; genes x samples is {shape}.")
        if len(set(self.genes)) < len(self.genes):
            raise InputError("Each gene may have only one row.")
        for condition, done in self.perturbations.items():
            if condition not in self.conditions:
                raise InputError(f"There is no condition {condition!r} to be perturbed.")
            if not (isinstance(done, tuple | list) and {*map(type, done)} == {Perturbation}):
                raise InputError(f"Give the perturbations of {condition!r} as Perturbation(s).")

    def __repr__(self) -> str:
        return (
            f"<{'Simulated expression' if self.simulated else 'Expression'}: "
            f"{len(self.genes)} genes, {len(self.samples)} samples, "
            f"conditions {', '.join(self.conditions)}>"
        )

    def _repr_html_(self) -> str:
        from regulab.data.design import design_table  # which imports this module

        size = f"{counted(len(self.genes), 'gene')}, {counted(len(self.samples), 'sample')}"
        heading = f"{'Simulated expression' if self.simulated else 'Expression'}: {size}"
        design = design_table(self)
        if self.time_unit:
            design = design.rename(columns={"times": f"times ({self.time_unit})"})
        first = pd.DataFrame({"first genes": self.genes[:5]})
        values = pd.DataFrame(self.values[:5], dtype=float)
        for name in ("min", "median", "max"):
            first[f"{name} ({'log2' if self.scale == 'log' else 'level'})"] = values.agg(name, 1)
        first["missing"] = values.isna().sum(axis=1)
        return as_notebook_html(heading, design, first, notes=self.notes)

    @property
    def conditions(self) -> tuple[str, ...]:
        """Condition names, in order of first appearance."""
        return tuple(self.samples["condition"].unique())

    @property
    def times(self) -> FloatArray:
        """The time of each sample."""
        return self.samples["time"].to_numpy(float)

    @property
    def perturbed(self) -> NDArray[np.bool_]:
        """Whether each sample is of a perturbed condition."""
        return self.samples["condition"].isin(self.perturbations).to_numpy()

    def perturbations_of(self, tf: str, condition: str) -> tuple[Perturbation, ...]:
        """What was done to one TF in one condition, under any of its names.

        Args:
            tf: any of its names.
            condition: one of `conditions`.
        """
        row = self.find(tf)
        return tuple(
            each
            for each in self.perturbations.get(condition, ())
            if (each.tf.casefold() == tf.casefold() if row is None else self.find(each.tf) == row)
        )

    def protein_shares(
        self, tfs: Sequence[str], conditions: Sequence[str], times: ArrayLike
    ) -> tuple[FloatArray, FloatArray]:
        """`perturbations.protein_shares` for all of these, each (TFs, conditions, times).

        Args:
            tfs: their names.
            conditions: their names.
            times: (times,), in the samples' unit.
        """
        shares = [
            [protein_shares(self.perturbations_of(tf, name), times) for name in conditions]
            for tf in tfs
        ]
        kept, added = np.moveaxis(np.array(shares), 2, 0)
        return kept, added

    def without_perturbed_mrna(self) -> "Expression":
        """With a perturbed gene's own values missing while the perturbation is in force.

        They say nothing of its regulators, nor of its protein: a mutant's mRNA is still counted.
        """
        if not self.perturbations:
            return self
        values = self.values.astype(float)
        for condition, done in self.perturbations.items():
            inside = (self.samples["condition"] == condition).to_numpy()
            for each in done:
                if (row := self.find(each.tf)) is not None:
                    values[row, inside & each.in_force(self.times)] = np.nan
        return replace(self, values=values)

    @cached_property
    def names(self) -> Names:
        """What finds the genes by name."""
        return Names(self.genes, self.aliases, tuple(self.left_out))

    def find(self, gene: str) -> int | None:
        """The row of a gene, or None.

        Args:
            gene: a name or alias, in any letter case.
        """
        return self.names.find(gene)

    def row(self, gene: str) -> int:
        """As `find`, for a gene that has to be there.

        Args:
            gene: a name or alias, in any letter case.
        """
        if (row := self.find(gene)) is None:
            if reason := self.left_out.get(self.aliases.get(gene, gene)):
                raise InputError(f"{gene!r} was left out of the expression data: {reason}.")
            raise InputError(
                f"There is no gene {gene!r} in the expression data, whose genes are named like "
                f"{some(self.genes, 3)}. Use its name there, or give a map (`identifiers=`)."
            )
        return row

    def leave_out(self, unwanted: NDArray[np.bool_], reason: str) -> "Expression":
        """Without the genes of a mask, and with a record of why.

        Args:
            unwanted: (genes,), true for each gene to drop.
            reason: what `left_out` will say of them.
        """
        names = [self.genes[row] for row in np.flatnonzero(unwanted)]
        if not names:
            return self
        if len(names) == len(self.genes):
            raise InputError(f"Every gene would be left out: {reason}.")
        return replace(
            self._take(np.flatnonzero(~unwanted).tolist()),
            notes=(
                *self.notes,
                f"Left out {counted(len(names), 'gene')} ({some(names)}): {reason}.",
            ),
            left_out={**self.left_out, **dict.fromkeys(names, reason)},
        )

    def select_genes(self, genes: Iterable[str]) -> "Expression":
        """Only these genes, in this order.

        Args:
            genes: their names or aliases.
        """
        return self._take([self.row(gene) for gene in genes])

    def _take(self, rows: list[int]) -> "Expression":
        return replace(
            self,
            genes=tuple(self.genes[row] for row in rows),
            values=self.values[rows],
            sd=None if self.sd is None else self.sd[rows],
        )

    def select_samples(self, keep: ArrayLike) -> "Expression":
        """Only these samples.

        Args:
            keep: a mask over the samples, or their positions.
        """
        columns = np.arange(len(self.samples))[np.asarray(keep)]
        left = set(self.samples["condition"].iloc[columns]) if self.perturbations else ()
        return replace(
            self,
            samples=self.samples.iloc[columns].reset_index(drop=True),
            values=self.values[:, columns],
            sd=None if self.sd is None else self.sd[:, columns],
            perturbations={name: done for name, done in self.perturbations.items() if name in left},
        )

    def select_conditions(self, *conditions: str) -> "Expression":
        """Only the samples of these conditions.

        Args:
            conditions: their names.
        """
        if absent := [name for name in conditions if name not in self.conditions]:
            raise InputError(f"There is no condition {absent[0]!r}; try one of {self.conditions}.")
        return self.select_samples(self.samples["condition"].isin(conditions))

    def to_frame(self) -> pd.DataFrame:
        """The long table: gene, condition, replicate, time, value, and any sd and perturbation."""
        columns = np.tile(np.arange(len(self.samples)), len(self.genes))
        table = self.samples[["condition", "replicate", "time"]].iloc[columns]
        table.insert(0, "gene", np.repeat(np.array(self.genes, object), len(self.samples)))
        table = table.assign(value=self.values.ravel())
        if self.sd is not None:
            table = table.assign(sd=self.sd.ravel())
        if self.perturbations:
            texts = {name: in_words(self.perturbations.get(name, ())) for name in self.conditions}
            table = table.assign(perturbation=table["condition"].map(texts))
        return table.reset_index(drop=True)

    def series(self, gene: str) -> pd.DataFrame:
        """One gene's rows of the long table.

        Args:
            gene: a name or alias, in any letter case.
        """
        return self.select_genes([gene]).to_frame()


def average_replicates(expression: Expression) -> Expression:
    """The mean of the replicates that are present, with its standard error if theirs are known.

    Where a model cannot follow a gene, every replicate misses in the same direction. A fit to the
    means counts that miss once, and not once for each replicate.

    Args:
        expression: the data, with any number of replicates.

    Returns:
        The same genes, with one sample for each condition and time.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40, replicates=3))
        >>> len(sim.expression.samples), len(rl.data.average_replicates(sim.expression).samples)
        (60, 20)
    """
    groups = expression.samples.groupby(["condition", "time"], sort=False).indices
    present = np.isfinite(expression.values)

    def total(values: FloatArray) -> FloatArray:
        values = np.where(present, values, 0.0)
        return np.column_stack([values[:, columns].sum(axis=1) for columns in groups.values()])

    count = total(np.ones(present.shape))
    count[count == 0] = np.nan
    samples = pd.DataFrame(list(groups), columns=["condition", "time"]).assign(replicate="mean")
    return replace(
        expression,
        samples=samples[["condition", "replicate", "time"]],
        values=total(expression.values) / count,
        sd=None if expression.sd is None else np.sqrt(total(expression.sd**2)) / count,
        notes=(*expression.notes, "Replicates were averaged."),
    )
