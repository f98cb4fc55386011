"""The one way in for links between TFs and genes: known, true or from ChIP."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regulab.data.expression import FloatArray
from regulab.data.gene_names import DATE_REASON, gene_column, turned_into_dates, without_empty_rows
from regulab.data.headings import GENE_ROLES
from regulab.data.limits import check_shape
from regulab.data.phrases import counted, some
from regulab.data.sources import Source, read_table
from regulab.data.table import Labels, Table
from regulab.runtime import InputError

_YES = {"true", "yes", "y", "x", "+", "bound", "wahr", "vrai"}
_NO = {"false", "no", "n", "unbound", "falsch", "faux"}
_MOST_TRAINED_TFS = 8


@dataclass(frozen=True)
class _Cutoff:
    """How numbers become links."""

    p_below: float | None
    score_above: float | None

    def apply(
        self, values: FloatArray, source: str, p_values: bool
    ) -> tuple[np.ndarray, list[str]]:
        if self.p_below is not None:
            if (values < 0).any() or (values > 1).any():
                raise InputError(f"{source} has values outside 0 to 1, so they are not p-values.")
            if np.isin(values[np.isfinite(values)], (0, 1)).all():
                raise InputError(f"{source} holds 0 and 1, not p-values. Leave out the threshold.")
            return values < self.p_below, [f"A link is a p-value below {self.p_below:g}."]
        if self.score_above is not None:
            return values > self.score_above, [f"A link is a score above {self.score_above:g}."]
        seen = values[np.isfinite(values)]
        if np.isin(seen, (-1, 0, 1)).all() and not p_values:
            return np.abs(values) == 1, []
        if not p_values and seen.max() > 1 and seen.min() == 0 and (seen == 0).mean() > 0.2:
            return values > 0, ["A link is a score above 0."]
        raise InputError(
            f"{source} holds numbers from {seen.min():g} to {seen.max():g}, not 0 and 1. Say what "
            "a link is: p_below (--p-below 0.001) for p-values, or score_above (--score-above)."
        )


def read_links(
    source: Source,
    *,
    tf: str | None = None,
    p_below: float | None = None,
    score_above: float | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read links as a 0/1 matrix with a row per gene and a column per TF.

    `.attrs["notes"]` says what was understood.

    Args:
        source: a matrix, a list (gene and tf, source and target, or TF and target), or one
            column of targets. A matrix that this function made is returned as it is.
        tf: whose targets a single column lists.
        p_below: the numbers are p-values, and one below this is a link.
        score_above: the numbers are scores, and one above this is a link.
        sheet: which sheet of a workbook.
        decimal: "." or ",", for a file that leaves it in doubt.
    """
    if p_below is not None and (score_above is not None or not 0 < p_below <= 1):
        raise InputError("p_below is between 0 and 1, and does not go with score_above.")
    cutoff = _Cutoff(p_below, score_above)
    if cutoff == _Cutoff(None, None) and _is_link_matrix(source):
        return source
    return read_table(source, lambda table: _links(table, tf, cutoff), sheet=sheet, decimal=decimal)


def _is_link_matrix(source: Source) -> bool:
    return (
        isinstance(source, pd.DataFrame)
        and source.index.name == "gene"
        and source.index.is_unique
        and (values := source.to_numpy()).dtype == np.int8
        and not (values & ~1).any()
    )


def _links(table: Table, tf: str | None, cutoff: _Cutoff) -> pd.DataFrame:
    table = without_empty_rows(table)
    width = len(table.header)
    worded = [at for at in range(width) if not _holds_marks(table, at)]
    tf_columns = [at for at in table.columns("tf") if at in worded]
    if tf_columns and table.columns(*GENE_ROLES):
        exact = [at for at in tf_columns if table.header[at].casefold() == "tf"]
        tfs = table.text((exact or tf_columns)[0])
        return _from_list(
            table, table.text(table.columns("target", "gene", "name")[0]), tfs, cutoff
        )
    if width == 1 or (tf and table.columns(*GENE_ROLES) and None not in table.roles):
        if tf is None:
            raise InputError(
                f"{table.source} has one column. Say whose targets it lists (tf, --tfs)."
            )
        if not any(table.roles) and table.header[0].casefold() != tf.casefold():
            table = table.headless()
        genes = table.text(gene_column(table))
        return _from_list(table, genes, np.full(len(genes), tf, object), cutoff)
    if len(worded) == width <= 3:
        return _from_unlabelled_list(table, cutoff)
    return _from_matrix(table, cutoff)


def _holds_marks(table: Table, column: int) -> bool:
    """Whether a column holds numbers or yes and no, as opposed to names."""
    top = table.rows(slice(200))
    return top.is_numeric(column) or all(
        not word or word.casefold() in _YES | _NO for word in top.text(column)
    )


def _marks(table: Table, columns: list[int]) -> FloatArray:
    words = dict.fromkeys(_YES, 1) | dict.fromkeys(_NO, 0)
    cells = table.cells.copy(deep=False)
    for at in columns:
        if cells[at].dtype.kind not in "fiub":
            cells[at] = [words.get(str(cell).strip().casefold(), cell) for cell in cells[at]]
    return replace(table, cells=cells).numbers(columns)


def _from_unlabelled_list(table: Table, cutoff: _Cutoff) -> pd.DataFrame:
    """Two columns of names, or Cytoscape's three. The TFs are the column with fewer names."""
    if not any(table.roles):
        table = table.headless()
    first, last = table.text(0), table.text(len(table.header) - 1)
    tfs, genes = sorted((first, last), key=lambda names: len(set(names)))
    middle_is_kind = len(table.header) == 2 or len(set(table.text(1))) <= len(set(tfs))
    if 2 * len(set(tfs)) > len(set(genes)) or not middle_is_kind:
        raise InputError(f"{table.source}: head the TFs' column 'tf' and the targets' 'gene'.")
    return _from_list(table, genes, tfs, cutoff)


def _from_list(table: Table, genes: Labels, tfs: Labels, cutoff: _Cutoff) -> pd.DataFrame:
    linked, notes = np.ones(len(genes), bool), []
    roles = ("link", "value") if cutoff.score_above is not None else ("p", "link", "value")
    columns = [at for at in table.columns(*roles) if _holds_marks(table, at)]
    others = [
        a
        for a, r in enumerate(table.roles)
        if r is None and table.header[a] and _holds_marks(table, a)
    ]
    if cutoff != _Cutoff(None, None):
        columns = columns or others
        if not columns:
            raise InputError(f"{table.source} has no column of numbers to apply a threshold to.")
    else:  # a column of 0 and 1 says which rows are links, whatever it is called
        columns = columns or [at for at in others if set(_marks(table, [at]).flat) == {0, 1}]
    if columns:
        values, p_values = _marks(table, columns[:1])[:, 0], table.roles[columns[0]] == "p"
        if np.isfinite(values).any():
            linked, notes = cutoff.apply(values, table.source, p_values)
    if (nameless := (genes == "") & (tfs != "")).any():
        raise InputError(
            f"{table.place(int(nameless.argmax()))} has no gene. Add it or remove the row."
        )
    if (alone := (tfs == "") & (genes != "")).any():
        notes.append(f"Listed without a TF, so read as having none: {some(genes[alone])}.")
    rows, gene_names = pd.factorize(genes)
    folded = pd.Series(tfs, dtype=object).str.casefold()
    columns_of, _ = pd.factorize(folded)
    tf_names = tfs[~folded.duplicated().to_numpy()]
    check_shape(len(gene_names), len(tf_names), "TFs", table.source)
    matrix = np.zeros((len(gene_names), len(tf_names)), bool)
    matrix[rows[linked], columns_of[linked]] = True
    if repeats := int(linked.sum() - matrix.sum()):
        notes.append(f"Counted {counted(repeats, 'repeated link')} once.")
    links = _finish(matrix, gene_names, tf_names, table.source, notes)
    links.attrs["from_list"] = True
    return links


def _from_matrix(table: Table, cutoff: _Cutoff) -> pd.DataFrame:
    name_column = 0 if table.roles[0] == "tf" else gene_column(table)
    columns = [
        at
        for at, heading in enumerate(table.header)
        if at > name_column and heading and table.roles[at] not in ("annotation", *GENE_ROLES)
    ]
    names = np.array(table.header, object)
    words = [at for at in columns if not _holds_marks(table, at)]
    columns = [at for at in columns if at not in words]
    if not columns or all(name in ("0", "1") for name in names[columns]):
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. Expected a list with the "
            "columns gene and tf, or a row per gene and a column per TF, headed by its name."
        )
    check_shape(
        max(len(table.cells), len(columns)),
        min(len(table.cells), len(columns)),
        "TFs",
        table.source,
    )
    p_values = any(table.roles[at] == "p" for at in columns)
    matrix, notes = cutoff.apply(_marks(table, columns), table.source, p_values)
    if words:
        notes.append(f"Columns not used: {some(names[words])}.")
    genes, tfs = table.text(name_column), names[columns]
    if _has_tfs_in_rows(table.roles[name_column], len(genes), len(tfs)):
        matrix, genes, tfs = matrix.T, tfs, genes
        notes.append("Read with a row per TF. If rows are genes, head their column 'target'.")
    return _finish(matrix, genes, tfs, table.source, notes)


def _has_tfs_in_rows(corner: str | None, rows: int, columns: int) -> bool:
    if corner in ("tf", "target"):
        return corner == "tf"
    return columns > max(_MOST_TRAINED_TFS, rows * (3 if corner == "gene" else 1))


def _finish(
    matrix: np.ndarray, genes: Labels, tfs: Labels, source: str, notes: list[str]
) -> pd.DataFrame:
    dates = turned_into_dates(genes)
    if dates.any():
        notes.append(f"Left out {some(genes[dates])}: {DATE_REASON}.")
    links = pd.DataFrame(matrix, pd.Index(list(genes), name="gene"), list(tfs))
    links = links.loc[(genes != "") & ~dates, tfs != ""]
    if links.index.has_duplicates or links.columns.has_duplicates:
        repeated = [
            *links.index[links.index.duplicated()],
            *links.columns[links.columns.duplicated()],
        ]
        notes.append(f"Merged the links of repeated names: {some(repeated)}.")
        links = links.groupby(level=0, sort=False).any().T.groupby(level=0, sort=False).any().T
    if not links.to_numpy().any():
        raise InputError(f"{source} holds no link.")
    check_shape(*links.shape, "TFs", source)
    links = links.astype(np.int8)
    summary = (
        f"Read {counted(int(links.to_numpy().sum()), 'link')} between "
        f"{counted(len(links), 'gene')} and {counted(links.shape[1], 'TF')} "
        f"({some(links.columns, 8)}) from {source}."
    )
    links.attrs.update(notes=(summary, *notes), source=source)
    return links
