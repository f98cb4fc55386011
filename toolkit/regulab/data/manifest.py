"""The record that regulab keeps, in `regulab.json`, of the files that it wrote to a folder.

It lets plain CSV files keep facts that they have no column for, such as being simulated.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

MANIFEST = "regulab.json"
FORMAT_VERSION = 1

Records = dict[str, dict[str, Any]]


def fingerprint(path: Path) -> str:
    """A hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> Records:
    """The record of each file by name. Empty if there is no manifest that this version knows."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        records = manifest["files"] if manifest["format_version"] == FORMAT_VERSION else {}
        return {name: dict(record) for name, record in records.items() if Path(name).name == name}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def manifest_text(records: Records) -> str:
    """The content of a manifest."""
    return json.dumps({"format_version": FORMAT_VERSION, "files": records}, indent=1) + "\n"


def record_of(path: Path) -> dict[str, Any]:
    """What was recorded about a file, provided that nobody has changed it since."""
    record = read_manifest(path.parent).get(path.name, {})
    return record if record and path.is_file() and record.get("sha256") == fingerprint(path) else {}
