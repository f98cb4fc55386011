"""Run jobs one at a time behind the notebook, where the latest request wins."""

import threading
from collections.abc import Callable

from regulab.runtime import Cancelled

Check = Callable[[], None]
"""Raises `Cancelled` once the job that was given it is no longer wanted."""


class Runner:
    """One worker thread, which lives only while there is work."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._request = 0
        self._waiting: tuple[Callable[[Check], None], float] | None = None
        self._working = False
        self._error: Exception | None = None

    def submit(self, job: Callable[[Check], None], delay: float = 0.0) -> None:
        """Drop earlier jobs, and start this one unless another comes within `delay` seconds."""
        with self._changed:
            self.cancel()
            self._waiting = job, delay
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, name="regulab-worker", daemon=True).start()

    def cancel(self) -> None:
        """Drop the waiting job, and stop the running one at its next check."""
        with self._changed:
            self._request += 1
            self._waiting = self._error = None
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> None:
        """Return when no work is left, or raise what the latest job raised."""
        with self._changed:
            if not self._changed.wait_for(lambda: not self._working, timeout):
                raise TimeoutError(f"Still working after {timeout} s.")
            if self._error is not None:
                raise self._error

    def _work(self) -> None:
        while True:
            with self._changed:
                if self._waiting is None:
                    self._working = False
                    self._changed.notify_all()
                    return
                request, (job, delay) = self._request, self._waiting
                self._changed.wait(delay)
                if request != self._request:
                    continue
                self._waiting = None
            self._run(job, request)

    def _run(self, job: Callable[[Check], None], request: int) -> None:
        def check() -> None:
            if request != self._request:
                raise Cancelled("Cancelled.")

        try:
            job(check)
        except Exception as error:
            with self._changed:
                if request == self._request:
                    self._error = error
