"""Save a result and load it again: a zip of JSON and NumPy arrays, with no pickle in it."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regulab.data.network import Network, holds_links
from regulab.output.folders import replace_file
from regulab.output.schema import KINDS
from regulab.output.schema.kind import Fields
from regulab.runtime import InputError

FORMAT_VERSION = 2
"""Of the container. In format 1 a result has no version of its own, and counts as version 1."""
MAX_SAVED_BYTES = 4_000_000_000

_CONTENTS = "contents.json"


class _TooNew(Exception):
    """The file may well be whole, but a later release wrote it."""


class _Writer:
    """Turns a value into JSON, putting its arrays into the archive."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, list | tuple):
            return {"list" if isinstance(value, list) else "tuple": list(map(self.encode, value))}
        if isinstance(value, Mapping):
            return {"dict": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if isinstance(value, Network) and holds_links(value):
            parts = pd.DataFrame(value), value.signs, value.unlisted, value.source, value.notes
            return {"network": list(map(self.encode, parts))}
        if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
            return self._pandas(value)
        for kind in KINDS.values():
            if kind.describes(value):
                fields = {key: self.encode(item) for key, item in kind.stored_fields(value).items()}
                return {"result": [kind.name, fields, kind.version]}
        raise InputError(f"A {type(value).__name__} cannot be saved; regulab's results can.")

    def _array(self, array: np.ndarray) -> Any:
        if array.dtype == object:
            return {"objects": [array.shape, list(map(self.encode, array.flat))]}
        name = f"arrays/{len(self.archive.filelist)}.npy"
        with self.archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as file:
            np.lib.format.write_array(file, array, allow_pickle=False)
        return {"array": name}

    def _column(self, column: pd.Series | pd.Index) -> Any:
        if isinstance(column.dtype, np.dtype) and column.dtype != object:
            return self._array(column.to_numpy())
        codes, distinct = pd.factorize(column.to_numpy(object))
        stored = self._array(codes.astype(np.int32))
        return {"labels": [stored, self.encode(list(distinct)), str(column.dtype)]}

    def _pandas(self, value: pd.DataFrame | pd.Series | pd.Index) -> Any:
        if isinstance(value, pd.RangeIndex):
            return {"range": [value.start, value.stop, value.step, value.name]}
        if isinstance(value, pd.Index):
            levels = [self._column(value.get_level_values(at)) for at in range(value.nlevels)]
            return {"index": [levels, list(value.names)]}
        if isinstance(value, pd.Series):
            return {
                "series": [self._column(value), self.encode(value.index), self.encode(value.name)]
            }
        columns = [self._column(column) for _, column in value.items()]
        return {"frame": [columns, *map(self.encode, (value.index, value.columns, value.attrs))]}


def _decode_result(archive: zipfile.ZipFile, name: str, fields: Fields, version: int = 1) -> Any:
    if name not in KINDS or version > KINDS[name].version:
        raise _TooNew(f"a {name[:60]!r} of version {version}")
    return KINDS[name].restore({key: _decode(fields[key], archive) for key in fields}, version)


def _decode(node: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(node, list):
        return [_decode(item, archive) for item in node]
    if not isinstance(node, dict):
        return node
    ((kind, content),) = node.items()
    if kind == "result":
        return _decode_result(archive, *content)
    match kind, _decode(content, archive):
        case "list", items:
            return items
        case "tuple", items:
            return tuple(items)
        case "dict", pairs:
            return dict(pairs)
        case "array", name:
            with archive.open(name) as file:
                return np.lib.format.read_array(file, allow_pickle=False)
        case "objects", [shape, items]:
            return np.fromiter(items, object).reshape(shape)
        case "labels", [codes, distinct, dtype]:
            labels = np.fromiter([*distinct, None], object)[codes]
            return pd.Index(labels, dtype=dtype, tupleize_cols=False)
        case "range", [start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case "index", [[level], [name]]:
            return pd.Index(level, dtype=level.dtype, name=name)
        case "index", [levels, names]:
            return pd.MultiIndex.from_arrays(levels, names=names)
        case "series", [values, index, name]:
            return pd.Series(values, index, values.dtype, name)
        case "network", parts:
            return Network.of(*parts)
        case "frame", [columns, index, headings, attrs]:
            series = [pd.Series(column, dtype=column.dtype) for column in columns]
            frame = pd.DataFrame(dict(enumerate(series)), range(len(index)))
            frame = frame.set_axis(index).set_axis(headings, axis=1)
            if attrs.get("from_list") and holds_links(frame):  # how format 1 marked a list
                return Network.of(frame, None, "unlinked", attrs["source"], attrs["notes"])
            frame.attrs = attrs
            return frame
    raise KeyError(kind)


def saved_bytes(result: object) -> bytes:
    """The content of the file that `save` writes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        contents = {
            "format_version": FORMAT_VERSION,
            "written_by": f"regulab {version('regulab')}",
            "value": _Writer(archive).encode(result),
        }
        archive.writestr(zipfile.ZipInfo(_CONTENTS), json.dumps(contents), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def save(result: object, path: str | os.PathLike[str]) -> None:
    """Save a fit, a scan or any other result. If this fails, an earlier file stays whole.

    Args:
        result: what a function of regulab returned.
        path: where to write, by custom a name that ends in ".regulab".

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> rl.save(fit, "fit.regulab")
        >>> rl.load("fit.regulab").tfs
        ('ANT', 'BEE', 'CAR')
    """
    if isinstance(result, str | os.PathLike):
        raise InputError("Give the result first and the path second: save(result, path).")
    replace_file(path, saved_bytes(result))


def _read(archive: zipfile.ZipFile) -> Any:
    # Checksums first, since NumPy would believe a damaged header about an array's size.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(damaged)
    contents = json.loads(archive.read(_CONTENTS))
    if contents["format_version"] > FORMAT_VERSION:
        raise _TooNew(f"format version {contents['format_version']}")
    return _decode(contents["value"], archive)


def load(path: str | os.PathLike[str]) -> Any:
    """The result that `save` wrote, in this release or an earlier one.

    The file holds only data, so loading it runs no code.

    Args:
        path: the saved file.

    Returns:
        An object of the class that was saved, such as a `Fit` or a `Scan`.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rl.save(sim, "simulation.regulab")
        >>> rl.load("simulation.regulab").truth.equals(sim.truth)
        True
    """
    path = Path(path).expanduser()
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.filelist) <= MAX_SAVED_BYTES:
                return _read(archive)
    except _TooNew as what:
        raise InputError(
            f"{path} has {what}, which this regulab does not know. Upgrade regulab."
        ) from None
    except MemoryError as error:
        raise InputError(f"{path} is damaged, or too large for the free memory.") from error
    except Exception as error:  # zipfile, NumPy and pandas have no common error for bad bytes
        raise InputError(f"{path} is damaged, or is not a result that regulab saved.") from error
    raise InputError(f"{path} holds more than the limit of {MAX_SAVED_BYTES:,} bytes.")
