"""The column of gene names, the rows in it that are not genes, and maps between identifiers."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from regulab.data.headings import GENE_ROLES
from regulab.data.table import Labels, Table, cell_text
from regulab.runtime import InputError

_MONTH = "(?:Jan|Feb|Mar|Mrz|Mär|Apr|May|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
_DATE = re.compile(
    rf"(?i:\d\d?[-. /]+{_MONTH}(?:[-. /]+\d{{2,4}})?)|{_MONTH}[- ]\d\d"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.](?:\d\d|\d{4})"
)
_DATE_SERIAL = re.compile(r"(?:3[6-9]|4[0-9])\d{3}")
_SUMMARY = re.compile(
    r"(?i:(?:grand |sub)?totals?:?|sum)|__\w+|no_feature|ambiguous|too_low_aQual|not_aligned"
    r"|alignment_not_unique|N_(?:unmapped|multimapping|noFeature|ambiguous)"
)
_RULE = re.compile(r"[-=_*\s]{3,}|\s*")

DATE_REASON = "a spreadsheet turned the name into a date; import the column as text"


def without_empty_rows(table: Table) -> Table:
    """Drop blank rows, ruled lines, totals, repeated headers and a counting tool's summary."""
    first = table.text(0)
    distinct = pd.Index(pd.unique(first), dtype=object)
    drop = pd.Index(first, dtype=object).isin([n for n in distinct if _SUMMARY.fullmatch(n)])
    odd = [name for name in distinct if _RULE.fullmatch(name) or name == table.header[0]]
    suspects = np.flatnonzero(pd.Index(first, dtype=object).isin(odd))
    for row, cells in zip(suspects, table.cells.iloc[suspects].to_numpy(object), strict=True):
        texts = tuple(map(cell_text, cells))
        drop[row] = texts == table.header or all(map(_RULE.fullmatch, texts))
    if drop.all():
        raise InputError(f"{table.source} has no rows beneath its headings.")
    return table.rows(~drop) if drop.any() else table


def gene_column(table: Table) -> int:
    """The column headed as genes; failing that, the first that is not a row number."""
    first_is_text = not table.is_numeric(0)
    if first_is_text and not table.header[0]:
        return 0
    if named := table.columns(*GENE_ROLES):
        return named[0]
    return 1 if len(table.header) > 1 and not first_is_text and not table.is_numeric(1) else 0


def other_names(table: Table, name_column: int) -> dict[str, str]:
    """{alias: gene} from further columns of names, such as a symbol beside an accession."""
    genes = table.text(name_column)
    others = [at for at in table.columns(*GENE_ROLES) if at != name_column]
    pairs = {pair for at in others for pair in zip(table.text(at), genes, strict=True)}
    uses = Counter(alias for alias, _ in pairs)
    return {alias: gene for alias, gene in sorted(pairs) if alias and uses[alias] == 1}


def turned_into_dates(genes: Labels) -> np.ndarray:
    """Which names a spreadsheet has rewritten, as it turns SEPT2 into 2-Sep or 45537."""
    dates = np.array([bool(_DATE.fullmatch(gene)) for gene in genes], bool)
    if sum(gene.isdigit() for gene in genes) < 0.05 * len(genes):  # else they are Entrez numbers
        dates |= [bool(_DATE_SERIAL.fullmatch(gene)) for gene in genes]
    return dates
