"""Mark functions as benchmark cases for run.py.

A case prepares and warms up, then returns the callable to time. That callable may return a
string, which is printed beside the time, a float, which is taken as seconds that it measured, or
a pair of the seconds and the string.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Cases borrow the tests' independent references and their driver of JupyterLab.
_TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path += [str(_TESTS), str(_TESTS / "browser")]

Prepare = Callable[[], Callable[[], object]]
CHECK = "check: "
"""Starts the label of a case that is run for its remark. The manual does not list its time."""

_ALL_CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def use_cores(which: slice) -> None:
    """Confine this thread, and what it starts from now on, where the system can do so."""
    if _ALL_CORES[which]:
        os.sched_setaffinity(0, _ALL_CORES[which])


@dataclass(frozen=True)
class Case:
    label: str
    target: float | None
    repeats: int
    prepare: Prepare


def case(label: str, target: float | None = None, repeats: int = 3) -> Callable[[Prepare], Case]:
    return lambda prepare: Case(label, target, repeats, prepare)
