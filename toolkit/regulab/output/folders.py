"""Write files so that an interrupted or failed run leaves the earlier ones whole."""

import os
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from regulab.data.manifest import MANIFEST, fingerprint, manifest_text, read_manifest, record_of
from regulab.runtime import InputError


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A scratch folder on the same disk, from which a file can be moved in one step."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".regulab-", dir=folder) as staging:
        yield Path(staging)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a request to stop until the block ends."""
    held: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    in_main = threading.current_thread() is threading.main_thread()
    handlers = {
        stop: signal.signal(stop, lambda number, _: held.append(number))
        for stop in (stops if in_main else ())
    }
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    for number in held:
        signal.raise_signal(number)


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write one file completely or not at all."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    with _staging(path.parent) as staging:
        _write(staging / path.name, content)
        (staging / path.name).replace(path)


def _names_in_group(folder: Path, group: str) -> list[str]:
    return [name for name, record in read_manifest(folder).items() if record.get("group") == group]


def check_destination(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Before long work, refuse a folder that cannot be written or where an input would be lost."""
    existing = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
    if not existing.is_dir():
        raise InputError(f"{existing} is a file, not a folder. Choose another place to write to.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"You may not write to {existing}. Choose another folder.")
    replaceable = {"links.csv", "network.csv", "tfs.csv", *_names_in_group(folder, "results")}
    for path in inputs:
        if path.resolve().parent == folder.resolve() and path.resolve().name in replaceable:
            raise InputError(f"The results would replace the input {path}. Choose another folder.")


def _set_aside(path: Path) -> str:
    names = (path.with_name(f"{path.stem}.previous-{n}{path.suffix}") for n in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    return f"Kept your own {path.name} as {kept.name}."


def write_files(
    folder: str | os.PathLike[str],
    files: Mapping[str, bytes],
    *,
    group: str,
    facts: Mapping[str, Mapping[str, Any]] | None = None,
) -> list[str]:
    """Replace the files of one `group` ("data" or "results") together, and say what was done.

    Files that an earlier run of the group wrote and this one does not are removed, so two runs
    never mix. A file that regulab did not write, or that was edited since, is renamed and kept.
    `facts` go into the manifest, by file name.
    """
    folder = Path(folder).expanduser()
    check_destination(folder)
    earlier = read_manifest(folder)
    outdated = _names_in_group(folder, group)
    records = {name: record for name, record in earlier.items() if name not in outdated}
    with _staging(folder) as staging:
        for name, content in files.items():
            _write(staging / name, content)
            known = (facts or {}).get(name, {})
            records[name] = {"group": group, "sha256": fingerprint(staging / name), **known}
        _write(staging / MANIFEST, manifest_text(records).encode())

        ours = {name for name in (*outdated, *files) if record_of(folder / name)}
        theirs = [
            path
            for name in files
            if name not in ours and (path := folder / name).exists()
            if not path.is_file() or fingerprint(path) != records[name]["sha256"]
        ]
        if not earlier and (folder / MANIFEST).exists():
            theirs.append(folder / MANIFEST)
        with _uninterrupted():
            said = [_set_aside(path) for path in theirs]
            for name in (*files, MANIFEST):
                (staging / name).replace(folder / name)
            for name in ours - set(files):
                (folder / name).unlink()
    return [*said, f"Wrote {', '.join(files)} to {folder}."]
