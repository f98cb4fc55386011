"""Expression tables with a row per measurement: gene, time, value and so on."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from regulab.data.phrases import counted, some
from regulab.data.readers.gene_names import gene_column, name_columns
from regulab.data.readers.headings import DESIGN_ROLES, GENE_ROLES, VALUE_ROLES, scale_named
from regulab.data.readers.limits import check_shape
from regulab.data.readers.samples import design_of_rows
from regulab.data.readers.sources import Source
from regulab.data.readers.table import Labels, Table, one_spelling
from regulab.data.readers.tidying import Measurements
from regulab.data.readers.times import is_time
from regulab.runtime import InputError

_REPLICATE = re.compile(r"(?:rep(?:licate)?|r)[ _.]?(\d+|[a-z])", re.I)


def _unfamiliar_numbers(table: Table) -> list[int]:
    named = (at for at, role in enumerate(table.roles) if role is None and table.header[at])
    return [at for at in named if table.is_numeric(at)]


def is_long(table: Table) -> bool:
    """Whether each row names both a gene and a time or sample."""
    if not (table.columns(*GENE_ROLES) and table.columns("time", "age", "sample")):
        return False
    if table.columns("gene") and table.has_words(table.columns("gene")[0]):
        return True
    return len(_unfamiliar_numbers(table)) < (10 if table.columns(*VALUE_ROLES) else 3)


def lengthened(table: Table) -> Table:
    """Make long a table that is half wide: a column per replicate, or a row per condition."""
    design = table.columns(*DESIGN_ROLES)
    if not (design and table.columns(*GENE_ROLES)) or table.columns(*VALUE_ROLES):
        return table
    columns = _unfamiliar_numbers(table)
    headings = [table.header[at] for at in columns]
    if table.columns("time"):
        kind, found = "replicate", [_REPLICATE.fullmatch(heading) for heading in headings]
        if not all(found) or table.columns("replicate"):
            return table
        headings = [match[1] for match in found if match]
    elif len(set(table.text(design[0]))) > 1 and pd.Index(table.text(gene_column(table))).is_unique:
        return table  # the column groups genes, not samples
    else:
        kind = "time" if all(map(is_time, headings)) else "sample"
    if len(columns) < 2:
        return table
    values, labels = table.numbers(columns), table.select(sorted(set(table.cells) - set(columns)))
    cells = labels.cells.iloc[np.repeat(np.arange(len(values)), len(columns))]
    cells = cells.assign(
        kind=np.tile(np.array(headings, object), len(values)), value=values.ravel()
    )
    header = (*labels.header, kind, "value")
    return replace(table, header=header, cells=cells.set_axis(range(len(header)), axis=1))


def _value_column(table: Table) -> int:
    candidates = table.columns(*VALUE_ROLES) or _unfamiliar_numbers(table)
    candidates = [at for at in candidates if table.header[at].casefold() == "value"] or candidates
    if len(candidates) != 1:
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. It needs one called "
            "'value', which holds the measurements."
        )
    return candidates[0]


def _split(samples: np.ndarray, labels: Labels | np.ndarray) -> np.ndarray:
    """The samples, numbered afresh once `labels` has divided them further."""
    return pd.factorize(samples * len(labels) + pd.factorize(labels)[0])[0]


def _gene_rows(names: Labels, samples: np.ndarray) -> tuple[np.ndarray, Labels]:
    """Two spellings are one gene, unless a sample has both, as the fly has dl and Dl."""
    usual = one_spelling(names)
    if len(respelt := pd.unique(usual[usual != names])):
        alike = pd.DataFrame({"usual": usual, "name": names, "sample": samples})
        alike = alike[alike["usual"].isin(respelt)].drop_duplicates()
        distinct = alike.loc[alike.duplicated(["usual", "sample"]), "usual"]
        usual = np.where(pd.Index(usual).isin(distinct), names, usual)
    return pd.factorize(usual)


def read_long(table: Table, sheet: Source | None) -> Measurements:
    """Spread the rows into a matrix of genes by samples."""
    names, value = name_columns(table), _value_column(table)
    measures, notes = [value, *table.columns("sd", "variance")[:1]], []
    if not (named := table.text(names[0]) != "").any():
        raise InputError(f"{table.source} has no row with a gene name.")
    if not named.all():
        notes.append(f"Left out {counted(int((~named).sum()), 'row')} without a gene name.")
        table = table.rows(named)
    numbers = table.numbers(measures)
    if table.roles[measures[-1]] == "variance":
        numbers[:, 1] = np.sign(numbers[:, 1]) * np.sqrt(np.abs(numbers[:, 1]))

    labels = table.columns(*DESIGN_ROLES, "sample", "perturbation")
    samples = np.zeros(len(numbers), int)
    for at in labels:
        texts = table.text(at)
        if table.roles[at] == "time":  # 2 and 2.0 are one time, and so are 2h and 2 h
            plain = {
                t: t.replace(" ", "") if (n := table.parse(t)) is None else str(n)
                for t in set(texts)
            }
            texts = pd.Series(texts).map(plain)
        samples = _split(samples, one_spelling(texts))
    rows, genes = _gene_rows(table.text(names[0]), samples)
    # Any other column describes samples if it makes no more of them than a gene has rows.
    for at, role in enumerate(table.roles):
        is_free = role not in ("annotation", *GENE_ROLES) and at not in (*labels, *measures)
        if table.header[at] and is_free:
            finer = _split(samples, table.cells[at].to_numpy())
            if finer.max() < max(samples.max() + 1, np.median(np.bincount(rows))):
                labels, samples = [*labels, at], finer

    cell = pd.Series(rows * len(rows) + samples)
    if (repeated := cell.duplicated().to_numpy()).any():
        copies = pd.DataFrame({"cell": cell, "value": numbers[:, 0]}).duplicated().to_numpy()
        if not (clashes := repeated & ~copies).any():
            notes.append(f"Ignored {counted(int(copies.sum()), 'row')} repeating an earlier one.")
        elif table.columns("replicate", "sample"):
            row = int(clashes.argmax())
            raise InputError(
                f"{table.place(row)}: a second, different value for {genes[rows[row]]!r} in the "
                "same sample. Remove one, or tell them apart by condition or replicate."
            )
        else:
            samples = _split(samples, cell.groupby(cell).cumcount().to_numpy())

    check_shape(len(genes), samples.max() + 1, "samples", table.source)
    described = table.rows(np.unique(samples, return_index=True)[1]).select(sorted(labels))
    design = design_of_rows(described, sheet)
    matrices = np.full((len(measures), len(genes), samples.max() + 1), np.nan)
    matrices[:, rows, samples] = numbers.T
    matrices = matrices[:, :, design.samples.index]
    first_rows = table.rows(np.unique(rows, return_index=True)[1])
    return Measurements(
        table.source,
        genes,
        design,
        matrices[0],
        matrices[1] if len(matrices) > 1 else None,
        scale_named(table.header[value]),
        [first_rows.text(at) for at in names[1:] if at not in labels],
        (*notes, *table.unused_note([*names, *measures, *labels])),
    )
