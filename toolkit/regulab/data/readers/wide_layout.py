"""Expression tables that are a matrix: a row per gene, or else a row per sample."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from regulab.data.phrases import some
from regulab.data.readers.gene_names import name_columns
from regulab.data.readers.headings import (
    DESIGN_ROLES,
    ERROR,
    GENE_ROLES,
    MEASURE,
    role,
    scale_named,
)
from regulab.data.readers.limits import check_shape
from regulab.data.readers.samples import design_of_rows, find_design
from regulab.data.readers.sources import Source
from regulab.data.readers.table import Table, cell_text
from regulab.data.readers.tidying import Measurements
from regulab.data.readers.times import find_times, is_time
from regulab.runtime import InputError


def _share_timed(names: Sequence[str]) -> float:
    timed = [any(time.is_marked for time in find_times(name)) for name in names[:50]]
    return sum(timed) / max(len(timed), 1)


def _describes_samples(table: Table, at: int) -> bool:
    """Further right, short headings such as "T", "tp" and "run" are the names of genes."""
    leading = all(table.roles[:at]) and table.roles[at] not in table.roles[:at]
    return table.roles[at] in (*DESIGN_ROLES, "sample") and (leading or len(table.header[at]) > 3)


def has_samples_in_rows(table: Table) -> bool:
    """Whether the table is transposed: it has a column of times or of sample names."""
    if len(table.header) < 2:
        return False
    timed_rows = _share_timed(list(table.rows(slice(50)).text(0))) > 0.8
    if _share_timed(table.header[1:]) > 0.5:  # or else genes that are called 7157 or T1
        return table.roles[0] == "time" and timed_rows and len(table.header) > len(table.cells)
    if table.roles[0] == "time" and not timed_rows and table.roles[1] != "time":
        return table.rows(slice(50)).is_numeric(0)
    if any(_describes_samples(table, at) for at in table.columns("time", "age", "sample")):
        return True
    if not timed_rows or table.has_words(0):
        return timed_rows
    # Plain numbers are times, not Entrez genes or a first gene's values, if little else fits.
    return (not table.header[0] or bool(table.roles[0])) and len(table.header) > len(table.cells)


def read_transposed(table: Table, sheet: Source | None) -> Measurements:
    """A row per sample and a column per gene."""
    every = range(len(table.header))
    labels = [at for at in every if _describes_samples(table, at) or not table.is_numeric(at)]
    labels = labels or [0]
    columns = [at for at in every if table.header[at] and at not in labels]
    if not columns or (len(columns) < 3 and any(table.roles[at] for at in columns)):
        raise InputError(f"{table.source} has no column of gene names. Add one, headed 'gene'.")
    check_shape(len(columns), len(table.cells), "samples", table.source)
    design = design_of_rows(table.select(labels), sheet)
    genes, values = np.array(table.header, object)[columns], table.numbers(columns)
    notes = ("Read with a row per sample and a column per gene.",)
    return Measurements(table.source, genes, design, values[design.samples.index].T, notes=notes)


def _heading_rows(table: Table) -> tuple[list[Sequence[str]], int]:
    """The header with any rows of headings around it, and how many of those lie below it."""
    upper: list[Sequence[str]] = []
    for row in reversed(table.preamble):
        if not any(row[1:]) or (row[0] and role(row[0]) not in (*DESIGN_ROLES, "gene")):
            break
        if role(row[0]) in DESIGN_ROLES or sum(map(bool, row[1:])) > 1:  # else it is a caption
            upper.insert(0, row)
    lower = []
    for cells in table.cells.iloc[:3].to_numpy(object):
        below = [cell_text(cell) for cell in cells]
        words = all(table.parse(cell) is None for cell in below[1:] if cell)
        # Short words for time, such as "h" and "t", are also names of genes.
        described = role(below[0]) in DESIGN_ROLES and len(below[0]) > 3
        if not (described or (words and (not below[0] or role(below[0]) in GENE_ROLES))):
            break
        lower.append(below)
    return [row for row in (*upper, table.header, *lower) if any(row[1:])], len(lower)


def _subject(corner: str, labels: pd.Series) -> str:
    """What a row of headings tells: what its first cell says, or else what its labels look like."""
    numbers = {re.sub(r"(?i)^(rep(licate)?|r|#)[ _.]?", "", label) for label in labels}
    if role(corner) in DESIGN_ROLES:
        return corner
    if numbers == {str(number + 1) for number in range(len(numbers))}:
        return "replicate"
    if all(map(is_time, labels)):
        return "time point"
    is_name = labels.is_unique or _share_timed(list(labels)) or MEASURE.search(labels.iloc[0])
    return "" if is_name else "condition"


def _sample_columns(table: Table, names: list[int]) -> list[int]:
    columns = []
    for at, heading in enumerate(table.header):
        if at in names[:1] or table.roles[at] in (*GENE_ROLES, "annotation"):
            continue
        # A sample's column counts even if it is full of text: reading it will say where.
        if _share_timed([heading]) or (table.is_numeric(at) and table.has_content(at)):
            if not heading and at > names[0]:
                raise InputError(f"{table.source}: column {at + 1} has no heading. Give it one.")
            columns += [at] * bool(heading)
    if len(columns) < 2:
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. Expected gene, time and "
            "value, or a row per gene and a column per sample (named like wt_4h_rep2)."
        )
    # Times come in order or in repeats. Other numbers after a name are a gene's values.
    numbers = pd.Series([table.parse(table.header[at]) for at in columns], dtype=float)
    like_times = numbers.is_monotonic_increasing or numbers.value_counts().median() >= 2
    if table.header[0] and not table.roles[0] and numbers.notna().all() and not like_times:
        raise InputError(
            f"{table.source} starts with {some(table.header)}, which do not look like headings. "
            "Add a first row with 'gene' and each sample's time."
        )
    return columns


def _errors_of(header: Sequence[str], columns: list[int]) -> dict[int, int]:
    """{column: column of its standard errors}, as `4h_sd` goes with `4h` or `4h_mean`."""
    plain = {at: MEASURE.sub("", ERROR.sub("", header[at])) for at in columns}
    sample = {at: re.sub(r"[\s_()]", "", name).strip(".") for at, name in plain.items()}
    errors = {sample[at]: at for at in columns if ERROR.search(header[at])}
    pairs = {at: errors.get(sample[at], at) for at in columns}
    return {at: error for at, error in pairs.items() if error != at}


def read_wide(table: Table, sheet: Source | None) -> Measurements:
    """A row per gene and a column per sample."""
    check_shape(len(table.cells), len(table.header) - 1, "samples", table.source)
    rows, below = _heading_rows(table)
    stack = pd.DataFrame([row[: len(table.header)] for row in rows], dtype=object).fillna("").T
    if len(rows) > 1:
        # A merged cell is saved as its text followed by blanks.
        stack.iloc[1:, :-1] = stack.iloc[1:, :-1].mask(lambda cells: cells == "").ffill().fillna("")
        joined = ["", *("_".join(filter(None, parts)) for parts in stack.to_numpy()[1:])]
        kept = [found in (*GENE_ROLES, "annotation") for found in table.roles]
        header = tuple(np.where(kept, table.header, joined).tolist())
        table = replace(table.rows(slice(below, None)), header=header)
    names = name_columns(table)
    errors = _errors_of(table.header, columns := _sample_columns(table, names))
    columns = [at for at in columns if at not in errors.values()]
    titles = [table.header[at] for at in columns]
    if len(rows) > 1 or table.roles[0] == "time":
        cells = stack.iloc[columns].set_axis(np.add(columns, 1))
        subjects = tuple(_subject(stack[at][0], cells[at]) for at in stack)
        described = Table(table.source, subjects, cells, decimal=table.decimal, row_word="column")
        design = design_of_rows(described, sheet, titles)
    else:
        design = find_design(titles, table.source, sheet)

    used = [columns[at] for at in design.samples.index]
    sds = [errors[at] for at in used if at in errors]
    if 0 < len(sds) < len(used):
        lacking = some(table.header[at] for at in used if at not in errors)
        raise InputError(
            f"{table.source}: there is no sd for {lacking}. Give all samples one, or none."
        )
    words = {found[0] if (found := MEASURE.search(table.header[at])) else "" for at in used}
    names = [at for at in names if at not in columns]
    return Measurements(
        table.source,
        table.text(names[0]),
        design,
        table.numbers(used),
        table.numbers(sds) if sds else None,
        scale_named(words.pop()) if len(words) == 1 else None,
        [table.text(at) for at in names[1:]],
        table.unused_note([*names, *columns, *sds]),
    )
