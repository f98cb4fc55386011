"""The one way in for expression data, from Python, the command line and the apps."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from regulab.data.counts import MIN_COUNT, normalise_counts
from regulab.data.design import describe_design
from regulab.data.expression import Expression
from regulab.data.manifest import record_of
from regulab.data.phrases import counted
from regulab.data.readers import tidying
from regulab.data.readers.annotated import AnnData, is_annotated, open_h5ad, read_annotated
from regulab.data.readers.count_files import holds_count_files, read_count_files
from regulab.data.readers.gene_names import without_empty_rows
from regulab.data.readers.geo import is_geo, read_geo
from regulab.data.readers.identifiers import Identifiers, with_aliases, with_identifiers
from regulab.data.readers.long_layout import is_long, lengthened, read_long
from regulab.data.readers.scale_evidence import LARGEST_LOG, judge_scale
from regulab.data.readers.sources import Source, read_table
from regulab.data.readers.table import Table
from regulab.data.readers.tidying import Measurements
from regulab.data.readers.wide_layout import has_samples_in_rows, read_transposed, read_wide
from regulab.runtime import InputError

ExpressionSource: TypeAlias = Expression | Source | AnnData
"""Anything that `read_expression` reads."""

SCALES = {
    "level": "levels",
    "counts": "raw counts",
    "log": "base-2 logarithms",
    "log10": "base-10 logarithms",
    "ln": "natural logarithms",
    "log1p": "logarithms of 1 + level",
    "ct": "qPCR cycles (Ct), each a halving",
}


def read_expression(
    source: ExpressionSource,
    *,
    samples: Source | None = None,
    identifiers: Identifiers | None = None,
    scale: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    min_count: float = MIN_COUNT,
    keep: Iterable[str] = (),
) -> Expression:
    """Read a time series. `.notes` says what was understood, `.left_out` which genes were dropped.

    Args:
        source: a long or wide table (text, gzip, workbook or DataFrame), a GEO file, a folder or
            archive of count files, or an AnnData. An Expression is returned as it is.
        samples: a sample sheet with the columns sample, time, and optionally condition, replicate
            and perturbation. Without one, these are read from names such as `wt_4h_rep2`.
        identifiers: pairs of names for the same gene, so that links may use either.
        scale: "level", "counts", "log" (base 2), "log10", "ln", "log1p" or "ct". If None, the
            headings or the values have to show it.
        sheet: which sheet of a workbook.
        decimal: "." or ",", for a file that leaves it in doubt.
        min_count: for raw counts, the level that a gene has to reach at some time.
        keep: genes to keep however few their reads, such as the TFs.

    Returns:
        The data, whose `values` are (genes, samples). Counts are normalised to levels, and
        logarithms are brought to base 2.

    Raises:
        SampleQuestion: if the design could be read in two ways. Its `sheet` has the likelier one.

    Example:
        >>> import pandas as pd
        >>> rows = [["ANT", 1.5, 3.1, 0.8], ["g1", 0.2, 2.4, 1.9]]
        >>> table = pd.DataFrame(rows, columns=["gene", "wt_0h", "wt_4h", "wt_8h"])
        >>> expression = rl.read_expression(table, scale="level")
        >>> expression.genes, expression.conditions, expression.times.tolist()
        (('ANT', 'g1'), ('wt',), [0.0, 4.0, 8.0])
    """
    if isinstance(source, Expression):
        return source
    scale = "log" if scale == "log2" else scale
    if scale is not None and scale not in SCALES:
        raise InputError(f"The scale is one of {', '.join(SCALES)}, not {scale!r}.")
    found = _find_measurements(source, samples, sheet, decimal)
    recorded = record_of(Path(source).expanduser()) if isinstance(source, str | os.PathLike) else {}
    every_name = (found.genes, *found.other_names)
    pairs = [pair for names in every_name for pair in zip(names, found.genes, strict=True)]
    try:
        found = tidying.usable_rows(tidying.without_empty_samples(found))
        scale, note = _choose_scale(found, scale or recorded.get("scale"))
        found = replace(found, notes=(*found.notes, *found.design.notes, note))
        expression = tidying.without_unusable_genes(tidying.one_row_per_gene(found, scale))
        expression = with_aliases(replace(expression, aliases=recorded.get("aliases", {})), pairs)
        if identifiers is not None:
            expression = with_identifiers(expression, identifiers)
        if scale == "counts":
            expression = normalise_counts(expression, min_count=min_count, keep=keep)
    except InputError as error:
        raise InputError(f"{found.source}: {error}") from error
    unit = expression.time_unit or recorded.get("time_unit", "")
    expression = replace(expression, time_unit=unit, simulated=bool(recorded.get("simulated")))
    return replace(expression, notes=(*_summary(expression, found.source), *expression.notes))


def _interpret(table: Table, sheet: Source | None) -> Measurements:
    if is_geo(table):
        return read_geo(table, sheet)
    table = lengthened(without_empty_rows(table))
    if is_long(table):
        return read_long(table, sheet)
    return (read_transposed if has_samples_in_rows(table) else read_wide)(table, sheet)


def _find_measurements(
    source: Any, samples: Source | None, sheet: str | None, decimal: str | None
) -> Measurements:
    if is_annotated(source):
        return read_annotated(source, samples)
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if holds_count_files(path):
            return read_count_files(path, samples)
        if path.suffix.lower() == ".h5ad":
            return read_annotated(open_h5ad(path), samples, path.name)
    return read_table(
        source, lambda table: _interpret(table, samples), sheet=sheet, decimal=decimal
    )


def _choose_scale(found: Measurements, given: str | None) -> tuple[str, str]:
    scale = given or found.scale
    is_log = scale and scale not in ("level", "counts")
    if is_log and np.nanmax(np.abs(found.values)) > 3 * LARGEST_LOG:
        raise InputError("the values are too large to be logarithms. Set `scale=` to 'level'.")
    if given:
        return given, f"Values read as {SCALES[given]}."
    reason = "the file says so"
    if scale is None:
        starts = np.flatnonzero(~found.design.samples["condition"].duplicated()).tolist()
        values = found.values[np.isfinite(found.values).any(axis=1)]
        scale, reason = judge_scale(values, starts, bool(found.log1p_base))
        if scale == "counts" and found.sd is not None:
            scale, reason = "level", "they come with standard errors"
    return scale, f"Values read as {SCALES[scale]}, because {reason}. If not, set `scale=`."


def _summary(expression: Expression, source: str) -> tuple[str, str]:
    missing = int(np.isnan(expression.values).sum())
    return (
        f"Read {counted(len(expression.genes), 'gene')} and "
        f"{counted(len(expression.samples), 'sample')} from {source}."
        + (f" Missing: {counted(missing, 'value')}." if missing else ""),
        describe_design(expression),
    )
