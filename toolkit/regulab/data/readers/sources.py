"""Open a file, a workbook or a DataFrame as a table."""

import io
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from xopen import xopen

from regulab.data.phrases import some
from regulab.data.readers.delimited import HEAD_ROWS, find_header, sample_decimal_mark, split_text
from regulab.data.readers.headings import role
from regulab.data.readers.limits import MAX_BYTES, MAX_VALUES, refuse_above
from regulab.data.readers.table import Table, cell_text, heading_text
from regulab.runtime import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
"""A file's path, or a table."""

Value = TypeVar("Value")

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class SampleQuestion(InputError):
    """The samples' times, conditions or replicates could be read in more than one way.

    Attributes:
        cause: what is in doubt.
        sheet: the likeliest reading, as a sample sheet to correct and pass as `samples`.

    Example:
        >>> import pandas as pd
        >>> rows = [["ANT", 1.5, 3.1, 0.8], ["g1", 0.2, 2.4, 1.9]]
        >>> table = pd.DataFrame(rows, columns=["gene", "early", "middle", "late"])
        >>> try:
        ...     rl.read_expression(table, scale="level")
        ... except rl.data.SampleQuestion as question:
        ...     sheet = question.sheet.assign(condition="wt", time=[0, 4, 8])
        >>> rl.read_expression(table, samples=sheet, scale="level").times.tolist()
        [0.0, 4.0, 8.0]
    """

    def __init__(self, cause: str, sheet: pd.DataFrame) -> None:
        mend = "Give a sample sheet as `samples=`: correct the one in this error's .sheet."
        super().__init__(f"{cause}. {mend}")
        self.cause, self.sheet = cause, sheet


def unpack(data: bytes, source: str) -> bytes:
    """The content of a gzip, bzip2 or xz file; any other file as it is."""
    try:
        with xopen(io.BytesIO(data), "rb", threads=0) as file:
            data = file.read(MAX_BYTES + 1)
    except Exception as error:  # each compression library has errors of its own
        raise InputError(f"{source} is damaged or cut short. Fetch it again.") from error
    refuse_above(MAX_BYTES, len(data), "bytes", source)
    return data


def read_bytes(path: Path) -> bytes:
    """A file's unpacked content, within the size limit."""
    try:
        refuse_above(MAX_BYTES, path.stat().st_size, "bytes", path.name)
        with path.open("rb") as file:
            return unpack(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decoded(data: bytes, source: str) -> str:
    """The text in a file's bytes."""
    from bs4 import UnicodeDammit

    if not data:
        raise InputError(f"{source} is empty.")
    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{source} is not a text table. Save it as CSV (UTF-8) or as .xlsx.")
    return text


def text_table(
    data: bytes, source: str, decimal: str | None = None, all_text: bool = False
) -> Table:
    """The table in the bytes of a text file."""
    return split_text(decoded(data, source), source, decimal, all_text).without_margin()


def frame_table(
    frame: pd.DataFrame, source: str = "the table", decimal: str | None = None
) -> Table:
    """A DataFrame, with its index as a first column unless that only numbers the rows."""
    index = frame.index
    numbered = index.names == [None] and index.dtype.kind in "iu"
    if numbered and not isinstance(index, pd.RangeIndex):  # with no other labels, these are they
        numbered = any(dtype.kind not in "fiub" for dtype in frame.dtypes) or any(
            role(cell_text(heading)) for heading in frame.columns[:10]
        )
    labels = (
        pd.DataFrame(index=index)
        if numbered
        else index.to_frame(name=range(index.nlevels) if index.nlevels > 1 else 0)
    )
    levels = [
        (*[""] * labels.shape[1], *map(heading_text, frame.columns.get_level_values(level)))
        for level in range(frame.columns.nlevels)
    ]
    if len(levels) > 1:  # the levels' names head their rows, as in a saved file
        named = zip(frame.columns.names, levels, strict=True)
        levels = [(cell_text(name), *level[1:]) if not numbered else level for name, level in named]
    elif not numbered:
        levels = [(*map(cell_text, index.names), *levels[0][index.nlevels :])]
    cells = pd.concat([part.reset_index(drop=True) for part in (labels, frame)], axis=1)
    cells = cells.set_axis(range(cells.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    if cells.empty:
        raise InputError(f"There is nothing in {source}.")
    top = cells.iloc[:HEAD_ROWS, :60].to_numpy(object)
    decimal, two_ways = (decimal, None) if decimal else sample_decimal_mark(top)
    return Table(source, levels[-1], cells, tuple(levels[:-1]), decimal, two_ways, "row")


def _sheet_table(rows: list[list[Any]], source: str, decimal: str | None) -> Table:
    start, header = find_header([list(map(cell_text, row)) for row in rows[:HEAD_ROWS]], source)
    preamble = tuple(tuple(map(cell_text, row)) for row in rows[:start])
    body = rows[start + 1 :]
    cells = pd.DataFrame(body, range(start + 2, len(rows) + 1), range(len(rows[0])))
    decimal, two_ways = (decimal, None) if decimal else sample_decimal_mark(body)
    table = Table(source, header, cells.iloc[:, : len(header)], preamble, decimal, two_ways, "row")
    return table.without_margin()


def _read_workbook(
    data: bytes,
    source: str,
    interpret: Callable[[Table], Value],
    sheet: str | None,
    decimal: str | None,
) -> Value:
    """Interpret the named sheet, or else the only sheet that can be interpreted."""
    from python_calamine import CalamineError, CalamineWorkbook

    results, errors, series = {}, [], []
    try:
        if data.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            refuse_above(MAX_BYTES, sum(part.file_size for part in parts), "bytes", source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"{source} has no sheet {sheet!r}, only {some(book.sheet_names, 9)}.")
        for name in book.sheet_names if sheet is None else [sheet]:
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = cells.end or (0, 0)
            refuse_above(MAX_VALUES, last_row * last_column, "cells", source)
            rows = cells.to_python(skip_empty_area=False)
            try:
                results[name] = interpret(_sheet_table(rows, f"{source}, sheet {name}", decimal))
            except InputError as error:
                errors.append((len(rows), error))
                if isinstance(error, SampleQuestion) and error.sheet["time"].nunique() > 2:
                    series.append(name)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source} does not open as a workbook. If it is an archive, unpack it first."
        ) from error
    if len(meant := [*results, *series]) > 1:
        raise InputError(
            f"{source} has several sheets that could be meant: {some(meant, 9)}. "
            "Name one with `sheet=`."
        )
    if not results:
        raise max(errors, key=lambda failure: failure[0])[1]
    return next(iter(results.values()))


def read_table(
    source: Source,
    interpret: Callable[[Table], Value],
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    all_text: bool = False,
) -> Value:
    """Open `source` and pass its table to `interpret`, which raises InputError if it is unfit."""
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    if isinstance(source, pd.DataFrame):
        return interpret(frame_table(source, decimal=decimal))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Expected a file's path or a DataFrame, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    data = read_bytes(path)
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(data, path.name, interpret, sheet, decimal)
    return interpret(text_table(data, path.name, decimal, all_text))
