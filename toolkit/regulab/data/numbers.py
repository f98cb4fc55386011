"""Numbers as spreadsheets write them: either decimal mark, grouped digits, words for "missing"."""

import re
import unicodedata
from collections.abc import Iterable

_MISSING_WORDS = ["NA", "N/A", "NaN", "null", "None", "ND", "n.d.", "n.a.", "missing", "<NA>"]
_SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NV"]
MISSING = frozenset(
    spelling
    for word in [*_MISSING_WORDS, *_SPREADSHEET_ERRORS, "", "-", "--", "\u2013", "\u2014", ".", "?"]
    for spelling in (word, word.lower(), word.upper())
)

_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}([{group} '\u2019])\d{{3}}(\1\d{{3}})*({re.escape(mark)}\d*)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_PLAIN = {
    mark: re.compile(rf"[+-]?((\d+[{mark}]?\d*|[{mark}]\d+)(e[+-]?\d+)?|inf|infinity)", re.I)
    for mark in ".,"
}


def parse_number(cell: str, decimal: str = ".") -> float | None:
    """The number in a cell, NaN for a missing one, or None if it holds something else."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    cell = cell.strip()
    if cell in MISSING:
        return float("nan")
    if not _PLAIN[decimal].fullmatch(cell):
        if not (grouped := _GROUPED[decimal].fullmatch(cell)):
            return None
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(decimal, "."))


def find_decimal_mark(cells: Iterable[str], separator: str) -> tuple[str, str | None]:
    """The likelier decimal mark, and a cell that reads both ways if nothing settles the matter."""
    votes = {".": 0, ",": 0}
    two_ways, whole_numbers = None, False
    for cell in cells:
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point is None or comma is None:
            votes["."] += point is not None
            votes[","] += comma is not None
        elif abs(point - comma) > 0:
            two_ways = cell
        else:
            whole_numbers |= abs(point) > 0
    if votes["."] != votes[","] or two_ways is None:
        return max(votes, key=votes.__getitem__), None
    # "1.234" is three decimals, unless it stands among whole numbers in a European file.
    if "." in two_ways and (separator == "," or not whole_numbers):
        return ".", None
    return ".", two_ways
