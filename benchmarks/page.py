"""The tables at the foot of docs/performance.md."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEADER = "| what | seconds | target | peak MB | from the same run |\n|---|---|---|---|---|"
_MARK = "<!-- benchmarks/run.py --write writes the rest. -->\n"
_SECTIONS = {
    "Getting started": ["newcomer"],
    "The Workbench": ["workbench", "pointer"],
    "The 2012 model": ["targets", "fly"],
    "Other programs": ["peers"],
    "The 2006 model": ["yeast"],
    "Advice and the lab game": ["next_experiment"],
    "Lessons": ["lessons"],
    "The other apps": ["lesson_apps", "controls"],
    "Commands": ["commands"],
    "Files and evaluation": ["files", "evaluation"],
    "Grading": ["classroom"],
}


def write_row(row: str, labels: dict[str, str]) -> None:
    """Put in one row. Others stay if their case is in `labels`, and the set-up is the same."""
    prose, tables = PAGE.read_text(encoding="utf-8").split(_MARK)
    lines = [*(tables.splitlines() if _set_up() in tables else []), row]
    rows = {line.split(" | ")[0][2:]: line for line in lines if line.startswith("| ")}
    parts = [prose + _MARK, _set_up()]
    for title, modules in _SECTIONS.items():
        own = [
            rows[label]
            for module in modules
            for name, label in labels.items()
            if name.startswith(f"{module}.") and label in rows
        ]
        parts += [f"## {title}", "\n".join([HEADER, *own])] * bool(own)
    PAGE.write_text("\n\n".join(parts).replace("\n\n\n", "\n\n") + "\n", encoding="utf-8")


def _set_up() -> str:
    machine = f"{platform.system()} on {platform.machine()} with {os.cpu_count()} cores"
    return f"regulab {version('regulab')}, Python {platform.python_version()}, {machine}."
