"""The data as every baseline wants it: replicates averaged, in order of condition and time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regulab.data import ExpressionSource, FloatArray, Source, as_levels, preparation
from regulab.runtime import InputError, Progress
from regulab.runtime.resources import in_threads

TfSource: TypeAlias = Iterable[str] | Source  # the TFs' names, or their known links

MOST_TFS = 8
FEWEST_POINTS = 4


@dataclass(frozen=True, eq=False)
class Series:
    """Some genes, as (genes, points). A point is one time in one condition.

    Attributes:
        mean: the average over replicates, with each gene's peak scaled to 1; 0 where missing.
        count: how many measurements went into each average.
        scatter: each gene's sum of squares of replicates around their averages.
    """

    genes: tuple[str, ...]
    mean: FloatArray
    count: FloatArray
    scatter: FloatArray

    def __getitem__(self, rows: slice | list[int] | np.ndarray) -> "Series":
        genes = tuple(np.array(self.genes, object)[rows])
        return Series(genes, self.mean[rows], self.count[rows], self.scatter[rows])

    @property
    def variance(self) -> FloatArray:
        """Of each gene's averages, weighted by their counts."""
        share = self.count / np.maximum(self.count.sum(axis=1, keepdims=True), 1)
        centre = (share * self.mean).sum(axis=1, keepdims=True)
        return (share * (self.mean - centre) ** 2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Problem:
    """What a baseline works on.

    Attributes:
        tf_mrna: (TFs, points), interpolated over gaps. It has no rows for a method that needs none.
        genome, targets, training: all genes, those to score, and those with a row in `known`.
    """

    tfs: tuple[str, ...]
    tf_mrna: FloatArray
    condition: NDArray[np.intp]
    time: FloatArray
    genome: Series
    targets: Series
    training: Series
    known: NDArray[np.bool_]
    notes: tuple[str, ...]

    @property
    def follows(self) -> NDArray[np.bool_]:
        """Which points have an earlier one in their condition."""
        return np.diff(self.condition, prepend=-1) == 0

    @property
    def median_gap(self) -> float:
        if not self.follows.any():
            raise InputError("This method needs a condition with at least two times.")
        return float(np.median(np.diff(self.time, prepend=0)[self.follows]))

    def for_each_target(
        self, work: Callable[[Series], FloatArray], progress: Progress, at_once: int = 512
    ) -> FloatArray:
        """`work(series)` on a few genes at a time. Genes with too little data get NaN."""
        starts = range(0, len(self.targets.genes), at_once)
        parts = []
        progress(0.0, "Scoring genes")
        for part in in_threads(work, [self.targets[at : at + at_once] for at in starts]):
            parts.append(part)
            progress(len(parts) / len(starts), "Scoring genes")
        result = np.concatenate(parts)
        result[(self.targets.count > 0).sum(axis=1) < FEWEST_POINTS] = np.nan
        return result


def prepare(
    expression: ExpressionSource,
    tfs: Any,
    genes: Iterable[str] | None,
    most_tfs: float = MOST_TFS,
    needs_mrna: bool = True,
) -> Problem:
    links, tfs = (tfs, None) if _is_links(tfs) else (None, tfs)
    inputs = preparation.prepare(expression, links, tfs)
    data, names = as_levels(inputs.expression), inputs.tfs
    known = pd.DataFrame(columns=names) if inputs.links is None else inputs.links
    notes = dict.fromkeys([*inputs.notes, *data.notes])
    tf_rows = [data.row(tf) for tf in names if needs_mrna or data.find(tf) is not None]
    if not names or len(set(tf_rows)) < len(tf_rows):
        raise InputError("Name at least one TF, and each TF only once.")
    if len(names) > most_tfs:
        raise InputError(f"This method takes at most {most_tfs} TFs, not {len(names)}.")
    training_rows = [data.row(gene) for gene in known.index]
    if genes is None:
        rows = np.setdiff1d(np.arange(len(data.genes)), tf_rows + training_rows).tolist()
    else:
        genes = [genes] if isinstance(genes, str) else genes
        rows = list(dict.fromkeys(map(data.row, genes)))
    if not rows:
        raise InputError("There is no gene to score besides the TFs and the training genes.")

    labels = np.column_stack([pd.factorize(data.samples["condition"])[0], data.times])
    points, point = np.unique(labels, axis=0, return_inverse=True)
    if len(points) < FEWEST_POINTS:
        raise InputError(f"A baseline needs {FEWEST_POINTS} times or more, over all conditions.")
    condition, time = points[:, 0].astype(np.intp), points[:, 1]
    genome = _averaged(data.genes, data.values, point.ravel())
    tf_mrna = _without_gaps(genome[tf_rows if needs_mrna else []], condition, time, data.conditions)
    series = genome, genome[rows], genome[training_rows]
    return Problem(names, tf_mrna, condition, time, *series, known.to_numpy(bool), tuple(notes))


def _is_links(tfs: TfSource) -> bool:
    """Whether this is a table of links or its path, as opposed to the TFs' names."""
    if isinstance(tfs, str):
        return Path(tfs).suffix[1:].isalpha() or Path(tfs).expanduser().is_file()
    return isinstance(tfs, pd.DataFrame | PathLike)


def standardised(rows: FloatArray) -> FloatArray:
    """Each row with mean 0 and variance 1, or all zeros if it is constant."""
    spread = rows.std(axis=1, keepdims=True)
    return (rows - rows.mean(axis=1, keepdims=True)) / np.where(spread > 1e-12, spread, np.inf)


def _averaged(genes: tuple[str, ...], values: FloatArray, point: NDArray[np.intp]) -> Series:
    seen = ~np.isnan(values)
    values = np.where(seen, values, 0.0).astype(float)
    peak = np.abs(values).max(axis=1, keepdims=True)
    values /= np.where(peak > 0, peak, 1)
    member = np.eye(point.max() + 1)[point]
    count = seen @ member
    mean = values @ member / np.maximum(count, 1)
    return Series(genes, mean, count, (seen * (values - mean[:, point]) ** 2).sum(axis=1))


def _without_gaps(
    tfs: Series, condition: NDArray[np.intp], time: FloatArray, names: tuple[str, ...]
) -> FloatArray:
    filled = np.empty_like(tfs.mean)
    for row, tf in enumerate(tfs.genes):
        for index, name in enumerate(names):
            here = condition == index
            if not (seen := here & (tfs.count[row] > 0)).any():
                raise InputError(f"The mRNA of {tf} was not measured in condition {name!r}.")
            filled[row, here] = np.interp(time[here], time[seen], tfs.mean[row, seen])
    return filled
