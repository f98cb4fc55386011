"""Write files so that two runs never mix, and a failed run leaves the earlier files whole."""

import io
import os
import zipfile
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from regulab.data.manifest import MANIFEST, Records, fingerprint, manifest_text, read_manifest
from regulab.output.staging import commit, staging_folder, unless_in_use, write_to_disk
from regulab.runtime import InputError


def replace_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write one file completely or not at all.

    Args:
        path: where to write. An earlier file there is replaced.
        content: all of the new file.

    Example:
        >>> rl.output.replace_file("remarks.txt", b"ANT peaks first")
    """
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    _check_writable(path.parent)
    with staging_folder(path.parent) as staging:
        write_to_disk(staging / "new", content)
        with unless_in_use(path):
            (staging / "new").replace(path)


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    """Several files as one download."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _check_writable(folder: Path) -> None:
    existing = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
    if not existing.is_dir():
        raise InputError(f"{existing} is a file, not a folder. Choose another place to write to.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"You may not write to {existing}. Choose another folder.")


def _names_in_group(records: Records, group: str) -> list[str]:
    return [name for name, record in records.items() if record.get("group") == group]


def check_destination(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Before long work, refuse a folder that cannot take results, or where an input would be lost.

    Nothing is written.
    """
    _check_writable(folder)
    earlier = _names_in_group(read_manifest(folder), "results")
    replaceable = sorted({"links.csv", "network.csv", "tfs.csv", *earlier})
    for path in inputs:
        if path.resolve().parent == folder.resolve() and path.resolve().name in replaceable:
            raise InputError(f"The results would replace the input {path}. Choose another folder.")
    for name in replaceable:
        if (path := folder / name).is_file() and os.access(path, os.R_OK | os.W_OK):
            with unless_in_use(path):
                path.open("r+b").close()


def _hash_of(path: Path) -> str:
    with unless_in_use(path):
        return fingerprint(path) if path.is_file() else ""


def _spare_name(path: Path) -> str:
    names = (path.with_name(f"{path.stem}.previous-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name)).name


def _make_room(
    folder: Path, earlier: Records, new: Records, group: str
) -> tuple[list[str], dict[str, str]]:
    """The files to remove, and the files to keep under another name, each with whose it is."""
    own = _names_in_group(earlier, group)
    hashes = {name: _hash_of(folder / name) for name in (*own, *new) if (folder / name).exists()}
    removed, kept, changed = [], {}, False
    for name, found in hashes.items():
        as_written = found == earlier.get(name, {}).get("sha256")
        as_new = name in new and found == new[name]["sha256"]
        changed |= not as_new
        if as_new or (as_written and name in own):
            removed.append(name)
        else:
            kept[name] = "the earlier" if as_written else "your own"
    if group == "data" and changed:
        # Beside other data they would pass for its results.
        results = [name for name in _names_in_group(earlier, "results") if name not in hashes]
        kept |= {name: "the earlier" for name in results if (folder / name).exists()}
    if not earlier and (folder / MANIFEST).exists():
        kept[MANIFEST] = "your own"
    return removed, kept


def write_files(
    folder: str | os.PathLike[str],
    files: Mapping[str, bytes],
    *,
    group: str,
    facts: Mapping[str, Mapping[str, object]] | None = None,
) -> list[str]:
    """Replace the files of one `group` ("data" or "results") together, and say what was done.

    Files that an earlier run of the group wrote and this one does not are removed, so two runs
    never mix. A file that regulab did not write, or that was edited since, is renamed and kept,
    and so are results whose data is replaced.

    Args:
        folder: where to write. It is made if need be.
        files: the content of each, by name.
        group: "data" or "results".
        facts: what the folder's manifest should record, by file name.

    Returns:
        Sentences on what was written, and on what was kept under another name.

    Example:
        >>> rl.output.write_files("out", {"remarks.txt": b"ANT peaks first"}, group="results")
        ['Wrote remarks.txt to out.']
    """
    folder = Path(folder).expanduser()
    _check_writable(folder)
    with staging_folder(folder) as staging:
        new: Records = {}
        for name, content in files.items():
            write_to_disk(staging / name, content)
            known = (facts or {}).get(name, {})
            new[name] = {"group": group, "sha256": fingerprint(staging / name), **known}
        earlier = read_manifest(folder)
        removed, kept = _make_room(folder, earlier, new, group)
        gone = {*_names_in_group(earlier, group), *kept}
        records = {name: record for name, record in earlier.items() if name not in gone} | new
        write_to_disk(staging / MANIFEST, manifest_text(records).encode())
        renamed = {name: _spare_name(folder / name) for name in kept}
        commit(staging, files, removed, renamed)
    said = [f"Kept {whose} {name} as {renamed[name]}." for name, whose in kept.items()]
    return [*said, f"Wrote {', '.join(files)} to {folder}."]
