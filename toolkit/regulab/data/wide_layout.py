"""Expression tables that are a matrix: a row per gene, or else a row per sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regulab.data.gene_names import gene_column, other_names
from regulab.data.headings import GENE_ROLES
from regulab.data.limits import check_shape
from regulab.data.measurements import Measurements
from regulab.data.phrases import some
from regulab.data.sample_names import parse_name
from regulab.data.samples import DESIGN_ROLES, describe_samples, sample_rows
from regulab.data.sources import Source
from regulab.data.stacked_headings import flatten_headings, pair_errors
from regulab.data.table import Table
from regulab.runtime import InputError


def _share_timed(names: Sequence[str]) -> float:
    parsed = [parse_name(name) for name in names[:50]]
    return sum(name is not None and not name.guessed for name in parsed) / max(len(parsed), 1)


def has_samples_in_rows(table: Table) -> bool:
    """Whether the table is transposed: its leading columns describe samples, not genes."""
    if len(table.header) < 2 or not table.is_numeric(len(table.header) - 1):
        return False
    if table.roles[0] == "time" and table.rows(slice(50)).is_numeric(0):
        return len(table.header) > len(table.cells) or _share_timed(table.header[1:]) <= 0.5
    if _share_timed(table.header[1:]) > 0.5:
        return False
    timed_rows = _share_timed(list(table.rows(slice(50)).text(0))) > 0.8
    if "time" in table.roles[1:4] or table.roles[0] == "sample":
        return True
    return timed_rows and (table.roles[0] == "time" or len(table.header) > len(table.cells))


def read_transposed(table: Table, sheet: Source | None) -> Measurements:
    """A row per sample and a column per gene."""
    # Only the leading columns describe samples: further right, "T" and "sd" are genes.
    lead = 1
    while lead < len(table.header):
        role = table.roles[lead]
        describes = role in (*DESIGN_ROLES, "sample") and (
            role != "time" or role not in table.roles[:lead]
        )
        if not describes and table.is_numeric(lead):
            break
        lead += 1
    labels = replace(table, header=table.header[:lead])
    columns = [at for at in range(lead, len(table.header)) if table.header[at]]
    check_shape(len(columns), len(table.cells), "samples", table.source)
    notes: tuple[str, ...] = ()
    if labels.columns("time") and sheet is None:
        samples = sample_rows(labels)
    else:
        names = list(table.text(next(iter(labels.columns("sample")), 0)))
        samples, notes = describe_samples(names, sheet, table.source)
    return Measurements(
        table.source,
        np.array(table.header, object)[columns],
        samples,
        table.numbers(columns)[samples.index].T,
        notes=("Read with a row per sample and a column per gene.", *notes),
    )


def _sample_columns(table: Table, name_column: int) -> list[int]:
    columns = []
    for at, heading in enumerate(table.header):
        if at == name_column or table.roles[at] in (*GENE_ROLES, "annotation"):
            continue
        name = parse_name(heading)
        if name and not name.guessed:
            columns.append(at)  # even if it is full of text: reading it will say where
        elif table.is_numeric(at) and table.has_content(at):
            if heading:
                columns.append(at)
            elif at > name_column:
                raise InputError(f"{table.source}: column {at + 1} has no heading. Give it one.")
    return columns


def read_wide(table: Table, sheet: Source | None) -> Measurements:
    """A row per gene and a column per sample."""
    table = flatten_headings(table)
    name_column = gene_column(table)
    check_shape(len(table.cells), len(table.header) - 1, "samples", table.source)
    columns = _sample_columns(table, name_column)
    if not columns or table.columns("condition", "replicate", "value"):
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. Expected gene, time and "
            "value, or a row per gene and a column per sample (named like wt_4h_rep2)."
        )
    names, columns, error_columns = pair_errors(table, columns)
    samples, notes = describe_samples(names, sheet, table.source)
    used = [name_column, *table.columns(*GENE_ROLES), *columns, *error_columns]
    return Measurements(
        table.source,
        table.text(name_column),
        samples,
        table.numbers([columns[at] for at in samples.index]),
        table.numbers([error_columns[at] for at in samples.index]) if error_columns else None,
        aliases=other_names(table, name_column),
        notes=(*table.unused_note(used), *notes),
    )
