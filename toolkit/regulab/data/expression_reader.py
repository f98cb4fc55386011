"""The one way in for expression data, from Python, the command line and the apps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regulab.data.counts import MIN_COUNT, normalise_counts
from regulab.data.expression import Expression
from regulab.data.gene_names import DATE_REASON, read_identifier_pairs, turned_into_dates
from regulab.data.layouts import Measurements, read_layout
from regulab.data.limits import MIN_TIMES
from regulab.data.phrases import counted, some
from regulab.data.samples import settle_samples
from regulab.data.scales import guess_scale
from regulab.data.sources import Source, read_table
from regulab.runtime import InputError

SCALES = {
    "level": "levels",
    "counts": "raw counts",
    "log": "base-2 logarithms",
    "log10": "base-10 logarithms",
    "ln": "natural logarithms",
}
_TO_BASE_2 = {"log10": np.log2(10), "ln": np.log2(np.e)}


def read_expression(
    source: Expression | Source | Any,
    *,
    samples: Source | None = None,
    identifiers: Source | Mapping[str, str] | None = None,
    scale: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    min_count: float = MIN_COUNT,
    keep: Iterable[str] = (),
) -> Expression:
    """Read a time series. `.notes` says what was understood, `.left_out` which genes were dropped.

    Args:
        source: a long or wide table (text, gzip, workbook or DataFrame), a GEO series matrix,
            a folder or archive of count files, or an AnnData. An Expression is returned as it is.
        samples: a sample sheet with the columns sample, time, and optionally condition and
            replicate. Without one, these are read from names such as `wt_4h_rep2`.
        identifiers: pairs of names for the same gene, so that links may use either.
        scale: "level", "counts", "log" (base 2), "log10" or "ln". Judged from the values if None.
        sheet: which sheet of a workbook.
        decimal: "." or ",", for a file that leaves it in doubt.
        min_count: for raw counts, the level that a gene has to reach at some time.
        keep: genes to keep however few their reads, such as the TFs.
    """
    if isinstance(source, Expression):
        return source
    scale = "log" if scale == "log2" else scale
    if scale is not None and scale not in SCALES:
        raise InputError(f"The scale is one of {', '.join(SCALES)}, not {scale!r}.")
    found = read_table(
        source, lambda table: read_layout(table, samples), sheet=sheet, decimal=decimal
    )
    found = _usable_rows(_ordered_samples(found))
    scale, note = _choose_scale(found, scale)
    expression = _one_row_per_gene(replace(found, notes=(*found.notes, note)), scale)
    if identifiers is not None:
        expression = _with_identifiers(expression, identifiers)
    try:
        expression = _without_unusable_genes(expression)
        if scale == "counts":
            expression = normalise_counts(expression, min_count=min_count, keep=keep)
    except InputError as error:
        raise InputError(f"{found.source}: {error}") from error
    return replace(expression, notes=(_summary(expression, found.source), *expression.notes))


def _ordered_samples(found: Measurements) -> Measurements:
    measured = np.flatnonzero(np.isfinite(found.values).any(axis=0))
    if not len(measured):
        raise InputError(f"{found.source} holds no measurements.")
    samples = settle_samples(found.samples.iloc[measured])
    for condition, times in samples.groupby("condition", sort=False)["time"].unique().items():
        if len(times) < MIN_TIMES:
            raise InputError(
                f"{found.source}: condition {condition} has {counted(len(times), 'time point')} "
                f"({some(f'{time:g}' for time in times)}), and a time series needs {MIN_TIMES}. "
                "If samples were misread or should be left out, give a sample sheet (--samples)."
            )
    empty = len(found.samples) - len(measured)
    columns = measured[samples.index]
    return replace(
        found,
        samples=samples.reset_index(drop=True),
        values=found.values[:, columns],
        sd=None if found.sd is None else found.sd[:, columns],
        notes=found.notes + ((f"Left out {counted(empty, 'empty sample')}.",) if empty else ()),
    )


def _usable_rows(found: Measurements) -> Measurements:
    """Drop rows that have no name, and treat infinities (the log of zero) as missing."""
    notes, named = found.notes, found.genes != ""
    if not named.all():
        notes += (f"Left out {counted(int((~named).sum()), 'row')} without a gene name.",)
    values = found.values[named]
    if (infinite := np.isinf(values)).any():
        notes += (f"Treated {counted(int(infinite.sum()), 'infinite value')} as missing.",)
        values[infinite] = np.nan
    if not np.isfinite(values).any():
        raise InputError(f"{found.source} has no row with both a gene name and a value.")
    sd = None if found.sd is None or np.isnan(found.sd).all() else found.sd[named]
    if sd is not None:
        if (bad := (sd < 0) | np.isinf(sd)).any():
            gene = found.genes[named][bad.any(axis=1).argmax()]
            raise InputError(f"{found.source}: {gene} has a negative or infinite sd. Correct it.")
        if (absent := np.isnan(sd) & np.isfinite(values)).any():
            notes += (f"No sd for {counted(int(absent.sum()), 'value')}: used the gene's largest.",)
        sd = np.where(np.isnan(sd), np.nan_to_num(sd).max(axis=1, keepdims=True), sd)
    return replace(found, genes=found.genes[named], values=values, sd=sd, notes=notes)


def _choose_scale(found: Measurements, given: str | None) -> tuple[str, str]:
    if given:
        return given, f"Values read as {SCALES[given]}."
    scale, reason = found.scale, "the file says so"
    if scale is None:
        scale, reason = guess_scale(found.values[np.isfinite(found.values).any(axis=1)])
        if scale == "counts" and found.sd is not None:
            scale, reason = "level", "they come with standard errors"
    return scale, f"Values read as {SCALES[scale]}, because {reason}. If not, set scale (--scale)."


def _one_row_per_gene(found: Measurements, scale: str) -> Expression:
    """Merge rows that share a name: copies count once, reads add up, and probes are averaged."""
    genes, values, sd, notes = found.genes, found.values, found.sd, found.notes
    names = pd.Index(genes, dtype=object)
    if names.has_duplicates:
        repeated = names.duplicated(keep=False)
        distinct = np.ones(len(genes), bool)
        distinct[repeated] = (
            ~pd.DataFrame(values[repeated]).assign(gene=genes[repeated]).duplicated()
        )
        rows = pd.DataFrame(values[distinct]).groupby(genes[distinct], sort=False)
        merged = rows.sum(min_count=1) if scale == "counts" else rows.mean()
        if sd is not None:
            variance = pd.DataFrame(sd[distinct] ** 2).groupby(genes[distinct], sort=False).mean()
            sd = np.sqrt(variance.to_numpy() / rows.count().to_numpy().clip(1))
        genes, values = merged.index.to_numpy(object), merged.to_numpy()
        twice = names[repeated].unique()
        verb = "Added up" if scale == "counts" else "Averaged"
        notes += (f"{verb} the rows of {counted(len(twice), 'repeated gene')}: {some(twice)}.",)
    factor = _TO_BASE_2.get(scale, 1.0)
    return Expression(
        tuple(genes),
        found.samples,
        np.ascontiguousarray(values * factor),
        None if sd is None else np.ascontiguousarray(sd * factor),
        "level" if scale in ("level", "counts") else "log",
        found.aliases,
        notes,
    )


def _with_identifiers(expression: Expression, source: Source | Mapping[str, str]) -> Expression:
    pairs = (
        source.items() if isinstance(source, Mapping) else read_table(source, read_identifier_pairs)
    )
    meanings: dict[str, set[int]] = {}
    for pair in pairs:
        for alias, name in (pair, pair[::-1]):
            if (row := expression.find(name)) is not None:
                meanings.setdefault(alias, set()).add(row)
    if not meanings:
        raise InputError(
            f"The identifier map names none of the genes ({some(expression.genes)}). "
            "One of its first two columns has to."
        )
    aliases = {
        name: expression.genes[min(rows)] for name, rows in meanings.items() if len(rows) == 1
    }
    note = (
        f"The identifier map gives other names for {counted(len(set(aliases.values())), 'gene')}."
    )
    if unclear := [name for name in meanings if name not in aliases]:
        note += f" Ignored names that it gives to several genes: {some(unclear)}."
    return replace(
        expression, aliases={**expression.aliases, **aliases}, notes=(*expression.notes, note)
    )


def _without_unusable_genes(expression: Expression) -> Expression:
    dates = turned_into_dates(np.array(expression.genes, object))
    expression = expression.leave_out(dates, DATE_REASON)
    few = np.isfinite(expression.values).sum(axis=1) < MIN_TIMES
    expression = expression.leave_out(few, f"fewer than {MIN_TIMES} values")
    expression = expression.leave_out(~(np.abs(expression.values) > 0).any(axis=1), "always zero")
    constant = np.nanmin(expression.values, axis=1) == np.nanmax(expression.values, axis=1)
    return expression.leave_out(constant, "the same value in every sample")


def _summary(expression: Expression, source: str) -> str:
    designs = [
        f"{condition} at times {some((f'{t:g}' for t in sorted(set(times))), 14)}"
        for condition, times in expression.samples.groupby("condition", sort=False)["time"]
    ]
    missing = int(np.isnan(expression.values).sum())
    return (
        f"Read {counted(len(expression.genes), 'gene')} and "
        f"{counted(len(expression.samples), 'sample')} from {source}: {'; '.join(designs)}."
        + (f" Missing: {counted(missing, 'value')}." if missing else "")
    )
