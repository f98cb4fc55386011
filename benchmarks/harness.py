"""Mark functions as benchmark cases for run.py.

A case prepares and warms up, then returns the callable to time. That callable may return a
string, which is printed beside the time, or a float, which is taken as seconds that it measured.
"""

from collections.abc import Callable
from dataclasses import dataclass

Prepare = Callable[[], Callable[[], object]]


@dataclass(frozen=True)
class Case:
    label: str
    target: float | None
    repeats: int
    prepare: Prepare


def case(label: str, target: float | None = None, repeats: int = 3) -> Callable[[Prepare], Case]:
    return lambda prepare: Case(label, target, repeats, prepare)
