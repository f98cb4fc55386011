"""Progress reports, which are also the points at which long work can be cancelled."""

from collections.abc import Callable
from contextlib import suppress

from regulab.runtime.errors import Cancelled

Progress = Callable[[float, str], None]
"""Called with the fraction done and what is under way. Whatever it raises stops the work."""


def silent(fraction: float, doing: str) -> None:
    """Ignore a progress report."""


def stage(progress: Progress, start: float, end: float, doing: str = "") -> Progress:
    """Map one stage's reports onto the part between `start` and `end`, as `doing` if given."""
    return lambda fraction, own: progress(start + fraction * (end - start), doing or own)


def dry_run(work: Callable[..., object], *arguments: object, **options: object) -> None:
    """Raise whatever `work` would about its input, by stopping it at its first progress report.

    All long work therefore checks its input in full before it reports, and reports before it toils.
    """

    def stop(fraction: float, doing: str) -> None:
        raise Cancelled

    with suppress(Cancelled):
        work(*arguments, **options, progress=stop)
