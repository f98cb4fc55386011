"""Find the genes, samples and values in a long, wide or transposed expression table."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from regulab.data.expression import FloatArray
from regulab.data.gene_names import gene_column, without_empty_rows
from regulab.data.headings import GENE_ROLES, VALUE_ROLES
from regulab.data.limits import check_shape
from regulab.data.phrases import counted, some
from regulab.data.sample_names import parse_name, samples_from_names
from regulab.data.samples import DESIGN_ROLES, design_columns, read_sample_sheet, settle_conditions
from regulab.data.sources import Source, read_table
from regulab.data.stacked_headings import flatten_headings, pair_errors
from regulab.data.table import Labels, Table
from regulab.runtime import InputError


@dataclass(frozen=True, eq=False)
class Measurements:
    """A table's content before any tidying: genes may repeat, and the scale may be unknown."""

    source: str
    genes: Labels
    samples: pd.DataFrame
    values: FloatArray
    sd: FloatArray | None = None
    scale: str | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_layout(table: Table, sheet: Source | None) -> Measurements:
    """Read a table in whichever layout it has. `sheet` is the sample sheet, if any."""
    table = without_empty_rows(table)
    has_genes = table.columns(*GENE_ROLES)
    if has_genes and table.columns("time", "sample") and len(_unexplained(table)) < 3:
        return _long(table, sheet)
    if has_genes and table.columns(*VALUE_ROLES) and table.columns("time"):
        return _long(table, sheet)
    if _has_samples_in_rows(table):
        return _transposed(table, sheet)
    return _wide(flatten_headings(table), sheet)


def describe_samples(names: list[str], sheet: Source | None, source: str) -> pd.DataFrame:
    """The design of named samples, indexed by position. A sheet may leave some of them out."""
    if sheet is None:
        return samples_from_names(names, source)
    return read_table(sheet, lambda table: read_sample_sheet(table, names))


def unlisted_note(names: list[str], samples: pd.DataFrame) -> tuple[str, ...]:
    """Say which samples the sample sheet left out."""
    absent = [name for at, name in enumerate(names) if at not in samples.index]
    return (f"Not in the sample sheet, so not used: {some(absent)}.",) if absent else ()


def _unexplained(table: Table) -> list[int]:
    return [at for at, role in enumerate(table.roles) if role is None and table.is_numeric(at)]


def _unused_note(table: Table, used: list[int]) -> tuple[str, ...]:
    unused = [name for at, name in enumerate(table.header) if name and at not in set(used)]
    return (f"Columns not used: {some(unused, 8)}.",) if unused else ()


def _has_samples_in_rows(table: Table) -> bool:
    def share_timed(names: list[str]) -> float:
        parsed = [parse_name(name) for name in names[:50]]
        return sum(name is not None and not name.guessed for name in parsed) / max(len(parsed), 1)

    if share_timed(list(table.header[1:])) > 0.5:
        return False
    top = table.rows(slice(50))
    if table.roles[0] in (*DESIGN_ROLES, "sample"):
        return top.is_numeric(len(table.header) - 1) or bool(table.columns("time"))
    if "time" in table.roles[:4]:
        return True
    return len(table.header) > len(table.cells) and share_timed(list(top.text(0))) > 0.8


def _transposed(table: Table, sheet: Source | None) -> Measurements:
    # Only the leading columns describe samples: further right, "T" and "sd" are genes.
    described = (*DESIGN_ROLES, "sample", "name")
    lead = 1
    while lead < len(table.header) and (
        table.roles[lead] in described or not table.is_numeric(lead)
    ):
        if table.roles[lead] == "time" and "time" in table.roles[:lead]:
            break
        lead += 1
    labels = replace(table, header=table.header[:lead])
    columns = [at for at in range(lead, len(table.header)) if table.header[at]]
    check_shape(len(columns), len(table.cells), "samples", table.source)
    names = list(table.text(next(iter(labels.columns("sample")), 0)))
    if labels.columns("time") and sheet is None:
        samples = design_columns(labels)
        _refuse_hidden_condition(labels, samples.duplicated().to_numpy(), list(range(1, lead)))
    else:
        samples = describe_samples(names, sheet, table.source)
    genes = np.array(table.header, object)[columns]
    notes = ("Read with a row per sample and a column per gene.", *unlisted_note(names, samples))
    return Measurements(
        table.source, genes, samples, table.numbers(columns)[samples.index].T, notes=notes
    )


def _wide(table: Table, sheet: Source | None) -> Measurements:
    name_column = gene_column(table)
    columns = []
    for at, heading in enumerate(table.header):
        if at == name_column or table.roles[at] in (*GENE_ROLES, "annotation"):
            continue
        if not heading:
            if at > name_column and table.is_numeric(at) and np.isfinite(table.numbers([at])).any():
                raise InputError(f"{table.source}: column {at + 1} has no heading. Give it one.")
        elif table.is_numeric(at):
            if parse_name(heading) or np.isfinite(table.numbers([at])).any():
                columns.append(at)
        elif (name := parse_name(heading)) and not name.guessed:
            columns.append(at)  # a sample full of text: reading it will say where
    if not columns or table.columns("condition", "replicate"):
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. Expected gene, time and "
            "value, or a row per gene and a column per sample (named like wt_4h_rep2)."
        )
    check_shape(len(table.cells), len(columns), "samples", table.source)
    names, columns, error_columns = pair_errors(table, columns)
    samples = describe_samples(names, sheet, table.source)
    values = table.numbers([columns[at] for at in samples.index])
    sd = table.numbers([error_columns[at] for at in samples.index]) if error_columns else None
    genes = table.text(name_column)
    other_names = [at for at in table.columns(*GENE_ROLES) if at != name_column]
    aliases = pd.DataFrame(
        [pair for at in other_names for pair in zip(table.text(at), genes, strict=True)],
        columns=["alias", "gene"],
    )
    aliases = aliases.drop_duplicates().drop_duplicates("alias", keep=False)
    used = [name_column, *other_names, *columns, *error_columns]
    return Measurements(
        table.source,
        genes,
        samples,
        values,
        sd,
        aliases={alias: gene for alias, gene in aliases.to_numpy() if alias},
        notes=(*_unused_note(table, used), *unlisted_note(names, samples)),
    )


def _refuse_hidden_condition(table: Table, repeated: np.ndarray, columns: list[int]) -> None:
    """Rows that look like replicates may differ in a column whose heading we do not know."""
    for at in columns:
        if repeated.any() and table.roles[at] is None and 1 < len(set(table.text(at))) <= 50:
            raise InputError(
                f"{table.place(int(repeated.argmax()))} repeats an earlier time. If column "
                f"{table.header[at]!r} tells them apart, call it 'condition' or 'replicate'."
            )


def _long(table: Table, sheet: Source | None) -> Measurements:
    name_column = gene_column(table)
    candidates = table.columns(*VALUE_ROLES) or [a for a in _unexplained(table) if table.header[a]]
    candidates = [at for at in candidates if table.header[at].casefold() == "value"] or candidates
    if len(candidates) != 1:
        raise InputError(
            f"{table.source}: of the columns {some(table.header, 8)}, call the one that holds "
            "the measurements 'value'."
        )
    value_columns = [candidates[0], *table.columns("sd")[:1]]
    notes: tuple[str, ...] = ()
    if table.columns("time") and sheet is None:
        design = design_columns(table)
    else:
        codes, names = pd.factorize(table.text(table.columns("sample", "time")[0]))
        listed = describe_samples(list(names), sheet, table.source)
        notes += unlisted_note(list(names), listed)
        table = table.rows(np.isin(codes, listed.index))
        design = listed.loc[codes[np.isin(codes, listed.index)]].reset_index(drop=True)
    if table.columns("sample"):
        design["sample"] = table.text(table.columns("sample")[0])
    design["condition"] = settle_conditions(design["condition"])
    rows, genes = pd.factorize(table.text(name_column))
    numbers = table.numbers(value_columns)

    def sample_numbers() -> np.ndarray:
        return design.groupby(list(design.columns), sort=False).ngroup().to_numpy()

    columns = sample_numbers()
    key = pd.Series(rows * len(rows) + columns)
    if (repeated := key.duplicated().to_numpy()).any():
        copies = pd.DataFrame({"key": key, "value": numbers[:, 0]}).duplicated().to_numpy()
        if (clashes := repeated & ~copies).any():
            _refuse_hidden_condition(
                table, clashes, [a for a in range(len(table.header)) if a not in value_columns]
            )
            if table.columns("replicate", "sample"):
                row = int(clashes.argmax())
                raise InputError(
                    f"{table.place(row)}: a second, different value for {genes[rows[row]]} in the "
                    "same sample. Remove one, or give it a replicate number of its own."
                )
            design["replicate"] = key.groupby(key).cumcount() + 1
            columns = sample_numbers()
            notes += ("Rows with the same gene, condition and time were read as replicates.",)
        else:
            notes += (f"Ignored {counted(int(copies.sum()), 'row')} repeating an earlier one.",)
    check_shape(len(genes), columns.max() + 1, "samples", table.source)
    matrices = np.full((len(value_columns), len(genes), columns.max() + 1), np.nan)
    matrices[:, rows, columns] = numbers.T
    samples = design.iloc[np.unique(columns, return_index=True)[1]]
    used = [name_column, *value_columns, *table.columns(*DESIGN_ROLES, "sample")]
    return Measurements(
        table.source,
        genes,
        samples[["condition", "replicate", "time"]],
        matrices[0],
        matrices[1] if len(matrices) > 1 else None,
        scale={"log": "log", "count": "counts"}.get(table.roles[candidates[0]] or ""),
        notes=(*notes, *_unused_note(table, used)),
    )
