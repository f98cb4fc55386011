"""Progress reports, which are also the points at which long work can be cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction done and what is under way. Whatever it raises stops the work."""


def silent(fraction: float, doing: str) -> None:
    """Ignore a progress report."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Map the reports of one stage onto the part of the whole between `start` and `end`."""
    return lambda fraction, doing: progress(start + fraction * (end - start), doing)
