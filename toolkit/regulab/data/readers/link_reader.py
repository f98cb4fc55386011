"""The one way in for links between TFs and genes: known, true or from ChIP."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from regulab.data.names import case_twins
from regulab.data.network import Network, Unlisted, holds_links
from regulab.data.phrases import counted, some
from regulab.data.readers.gene_names import (
    DATE_REASON,
    gene_column,
    turned_into_dates,
    without_empty_rows,
)
from regulab.data.readers.headings import GENE_ROLES
from regulab.data.readers.limits import check_shape
from regulab.data.readers.link_columns import LinkTable, effects
from regulab.data.readers.sources import Source, decoded, frame_table, read_bytes, read_table
from regulab.data.readers.table import Labels, Table
from regulab.runtime import InputError

_FEW_TFS = 8
_SETS = re.compile(r"\.(gmt|sif)(\.|$)", re.I)


def read_links(
    source: Source,
    *,
    tf: str | None = None,
    p_below: float | None = None,
    score_above: float | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Network:
    """Read links, with their signs. The Network's `.notes` say what was understood.

    Args:
        source: a matrix, a list of pairs, a column of targets for each TF, or a .gmt or .sif file.
            A Network is returned as it is.
        tf: whose targets a single column lists.
        p_below: the numbers are p-values, and one below this is a link.
        score_above: the numbers are scores, and one above this is a link.
        sheet: which sheet of a workbook.
        decimal: "." or ",", for a file that leaves it in doubt.

    Returns:
        A table of 0 and 1, with a row per gene and a column per TF.

    Example:
        >>> import pandas as pd
        >>> pairs = pd.DataFrame({"tf": ["ANT", "ANT", "BEE"], "target": ["g1", "g2", "g2"]})
        >>> rl.read_links(pairs).loc["g1"].to_dict()
        {'ANT': 1, 'BEE': 0}
    """
    if p_below is not None and (score_above is not None or not 0 < p_below <= 1):
        raise InputError("`p_below=` is between 0 and 1, and does not go with `score_above=`.")
    if p_below is None and score_above is None and isinstance(source, pd.DataFrame):
        if isinstance(source, Network) and holds_links(source):
            return source.astype(np.int8) if (source.dtypes != np.int8).any() else source
        if source.empty or ((source.dtypes == np.int8).all() and holds_links(source, (-1, 0, 1))):
            return Network.of(source)
    if isinstance(source, str | PathLike) and _SETS.search(Path(source).name):
        return _from_sets(Path(source).expanduser(), p_below, score_above)

    def interpret(table: Table) -> Network:
        return _links(LinkTable(without_empty_rows(table), p_below, score_above), tf)

    return read_table(source, interpret, sheet=sheet, decimal=decimal, all_text=True)


def _links(links: LinkTable, tf: str | None) -> Network:
    table, every = links.table, range(len(links.table.header))
    tfs, genes = links.name_columns("tf"), links.name_columns("target", "gene", "name")
    if tfs and genes:
        return _from_list(links, genes[0], tfs[0])
    fewer, more = sorted(table.cells.shape)  # either side may be the TFs
    check_shape(more, fewer - 1, "TFs", table.source)
    if len(every) == 1 or (tf and table.columns(*GENE_ROLES) and not _is_matrix(links, tf)):
        if tf is None:
            raise InputError(f"{table.source} has one column. Say whose targets it lists (`tf=`).")
        if not any(table.roles) and table.header[0].casefold() != tf.casefold():
            links = links.headless()
        return _from_list(links, gene_column(links.table), tf)
    if links.worded[:2] != [0, 1] or table.columns("tf", *GENE_ROLES):
        return _from_matrix(links)
    filled = [names[names != ""] for names in map(table.text, links.worded)]
    # In a list of pairs the TFs repeat. A few pairs need not, but none has an empty cell.
    varied = all(2 * len(set(names)) > len(names) for names in filled)
    if varied and len(filled) == len(every) and len(table.cells) > min(_FEW_TFS, *map(len, filled)):
        pairs = pd.DataFrame({"tf": table.header, "gene": filled}).explode("gene")
        layout = "Read each column as the targets of the TF that heads it."
        return _from_list(replace(links, table=frame_table(pairs, table.source)), 1, 0, layout)
    numeric = np.array([table.header[at] for at in every if at not in links.worded], object)
    if any(table.parse(heading) is None for heading in numeric[np.isnan(effects(numeric))]):
        return _from_matrix(links)
    return _from_pairs(links.headless())


def _is_matrix(links: LinkTable, tf: str) -> bool:
    """Whether the columns are TFs, as opposed to remarks on one TF's targets."""
    header, roles = links.table.header, links.table.roles
    unfamiliar = [at for at in links.of_kind(None) if at and not (roles[at] or at in links.worded)]
    binary = [np.isin(np.nan_to_num(links.numbers(at)), (-1, 0, 1)).all() for at in unfamiliar]
    return tf.casefold() in map(str.casefold, header[1:]) or (bool(binary) and all(binary))


def _from_sets(path: Path, p_below: float | None, score_above: float | None) -> Network:
    """A line holds a TF, then a description (GMT) or a relation (SIF), then its targets."""
    text = decoded(read_bytes(path), path.name)
    lines = (line.split("\t" if "\t" in text else None) for line in text.splitlines())
    rows = [(*row[:2], gene) for row in lines for gene in row[2:] if gene and row[0][:1] != "#"]
    pairs = pd.DataFrame(rows, columns=["tf", "effect", "gene"])
    layout = "Read each line as a TF, a description or relation, and its targets."
    if ".gmt" in path.name.lower():
        pairs["effect"] = ""
    elif 0 < (other := np.isnan(effects(pairs["effect"].to_numpy(object)))).sum() < len(pairs):
        layout += f" Left out as not regulation: {some(pairs['effect'][other].unique())}."
        pairs = pairs[~other]
    return _from_list(LinkTable(frame_table(pairs, path.name), p_below, score_above), 2, 0, layout)


def _from_pairs(links: LinkTable) -> Network:
    """No headings. The TFs are the column with far fewer names, or the subject of an effect."""
    _, effect = links.signs(list(range(1, len(links.table.header))))
    names = [at for at in links.worded if at not in effect]
    first, second = (len(set(links.table.text(at))) for at in [*names, 0, 0][:2])
    if len(names) == 2 and 2 * second <= first and not effect:
        return _from_list(links, names[0], names[1])
    if len(names) > 1 and (2 * first <= second or (effect in ([1], [2]) and 2 * second > first)):
        return _from_list(links, names[1], names[0])
    raise InputError(f"{links.table.source}: head the TFs' column 'tf' and the targets' 'gene'.")


def _from_list(links: LinkTable, gene_at: int, tf: int | str, layout: str = "") -> Network:
    """`tf` is the TFs' column, or the only TF. `layout` explains a file that was no list."""
    table = links.table
    pairs, columns_used, notes = links.pairs(gene_at, tf)
    notes.insert(0, layout or columns_used)
    if (nameless := (pairs["gene"] == "") & (pairs["tf"] != "")).any():
        raise InputError(f"{table.place(nameless.argmax())} has no gene. Add it or remove the row.")
    if (alone := (pairs["tf"] == "") & (pairs["gene"] != "")).any():
        notes.append(f"Listed without a TF, so read as having none: {some(pairs['gene'][alone])}.")
    # A cell may list several names, but a bare comma can be part of a gene's: ARG5,6.
    for column, between in (("gene", r"\s*;\s*|,\s+"), ("tf", r"\s*[;,]\s*")):
        if re.search(between, "\0".join(pairs[column])):
            pairs = pairs.assign(**{column: pairs[column].str.split(between)}).explode(column)
    typed = pairs["tf"].str.normalize("NFKC").str.rstrip(".").to_numpy()  # "ANT." is ANT
    pairs["tf"] = pairs.groupby(typed)["tf"].transform(lambda names: names.mode()[0]).to_numpy()
    rows, genes = pd.factorize(pairs["gene"].to_numpy(object))
    columns, tfs = pd.factorize(pairs["tf"].to_numpy(object))
    check_shape(len(genes), len(tfs), "TFs", table.source)
    linked, sign = pairs["link"].to_numpy(bool), pairs["sign"].to_numpy(float)
    stated, matrix, up, down = np.zeros((4, len(genes), len(tfs)), np.int8)
    for marks, where in ((stated, ...), (matrix, linked), (up, sign > 0), (down, sign < 0)):
        marks[rows[where], columns[where]] = 1
    if repeats := int(linked.sum() - matrix.sum()):
        notes.append(f"Counted {counted(repeats, 'repeated link')} once.")
    # A list that gives a verdict on every pair, but for a TF and itself, is a matrix in long form.
    complete = stated.sum() >= stated.size - len(set(tfs) & set(genes)) and not linked.all()
    unlisted: Unlisted = "unknown" if complete and len(tfs) > 1 else "unlinked"
    return _finish(matrix, up - down, genes, tfs, unlisted, table.source, notes)


def _from_matrix(links: LinkTable) -> Network:
    table = links.table
    name_column = 0 if table.roles[0] == "tf" else gene_column(table)
    names, corner = np.array(table.header, object), table.roles[name_column]
    # Short headings such as "mor" and "to" are genes, whatever else they can mean.
    long = {at for at, name in enumerate(names) if len(name) > 3}
    described = long.intersection(table.columns("annotation", *GENE_ROLES))
    words = {name_column, *links.worded, *described}
    columns = [at for at, name in enumerate(names) if name and at not in words]
    of_a_list = long.intersection(columns, links.of_kind("p", "link", "score", "weight"))
    if of_a_list or set(names[columns]) <= {"0", "1"}:
        raise InputError(
            f"{table.source} has the columns {some(table.header, 8)}. Expected a list with the "
            "columns gene and tf, or a row per gene and a column per TF, headed by its name."
        )
    if all(table.cells[columns].isin([mark]).any(axis=None) for mark in "+-"):
        raise InputError(f"{table.source}: is '-' no link, or repression? Write 0 or -1 for it.")
    matrix, rule = links.links(np.column_stack(list(map(links.numbers, columns))), table.source)
    genes, tfs, notes = table.text(name_column), names[columns], [rule]
    notes += table.unused_note([name_column, *columns])
    if corner == "tf" or (corner != "target" and len(tfs) > max(_FEW_TFS, 3 * len(genes))):
        matrix, genes, tfs = matrix.T, tfs, genes
        notes.append("Read with a row per TF. If rows are genes, head their column 'target'.")
    elif corner not in ("gene", "target") and len(tfs) > max(_FEW_TFS, len(genes)):
        raise InputError(f"{table.source}: are its rows genes or TFs? Head them 'gene' or 'tf'.")
    return _finish(matrix, matrix * (matrix < 0).any(), genes, tfs, "unknown", table.source, notes)


def _finish(
    matrix: np.ndarray,
    signs: np.ndarray,
    genes: Labels,
    tfs: Labels,
    unlisted: Unlisted,
    source: str,
    notes: list[str],
) -> Network:
    if (dates := turned_into_dates(genes)).any():
        notes.append(f"Left out {some(genes[dates])}: {DATE_REASON}.")
    named = (genes != "") & ~dates, tfs != ""
    table, stated = (pd.DataFrame(each, genes, tfs).loc[named] for each in (matrix, signs))
    links = Network.of(table, stated, unlisted, source)
    if not (count := int(links.to_numpy().sum())):
        raise InputError(f"{source} holds no link.")
    check_shape(len(links), links.shape[1], "TFs", source)
    repeated = [name for axis in table.axes for name in axis[axis.duplicated()]]
    remarks = {
        "Merged the links of repeated names": repeated,
        "Read as different TFs, although only letter case differs": case_twins(links.columns),
        "No gene is linked to these TFs": list(links.columns[~links.any()]),
    }
    notes += [f"{remark}: {some(names)}." for remark, names in remarks.items() if names]
    down = int((links.signs < 0).to_numpy().sum())
    repressing = f", {down:,} of them repressing," if down else ""
    summary = (
        f"Read {counted(count, 'link')}{repressing} between {counted(len(links), 'gene')} and "
        f"{counted(links.shape[1], 'TF')} ({some(links.columns, 8)}) from {source}."
    )
    links.notes = (summary, *filter(None, notes))
    return links
