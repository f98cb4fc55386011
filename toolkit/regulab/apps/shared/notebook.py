"""What ties an app to its notebook: a still picture for exports, and closing on a rerun."""

import base64
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import DisplayHandle

from regulab.apps.shared.canvas import Canvas, snapshot
from regulab.apps.shared.look import close_all

_closers: dict[str, list[Callable[[], None]]] = defaultdict(list)


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` just before the cell that is running now runs again, if there is one."""
    shell = get_ipython()
    # ipykernel's shell has the request, with the cell's id. IPython alone has none.
    request = getattr(shell, "parent_header", {})
    if shell is not None and (cell := request.get("metadata", {}).get("cellId")):
        _closers[cell].append(close)
        shell.events.register("pre_run_cell", _before_cell)  # IPython ignores a repeat


def _before_cell(cell: Any) -> None:
    for close in _closers.pop(cell.cell_id, []):
        close()


class Still:
    """A picture of an app's plots, for where its widgets cannot run.

    It has an output of its own, because updating the app's output would interrupt a drag. That
    output also holds an empty widget, which a live notebook shows in place of the picture.
    """

    def __init__(self, canvases: Sequence[Sequence[Canvas]]) -> None:
        self._canvases = canvases
        self._empty = widgets.Box()
        self._handle: DisplayHandle | None = None
        self.final = False

    def bundle(self, widget: widgets.Widget) -> dict[str, Any]:
        """The widget, the picture and its description, by MIME type."""
        return {
            **widget._repr_mimebundle_(),
            "image/png": base64.b64encode(snapshot(self._canvases)).decode(),
            "text/plain": " ".join(canvas.alt_text for row in self._canvases for canvas in row),
        }

    def display(self, final: bool) -> None:
        """Add the output to the running cell. `final` says that no result is awaited."""
        self._handle, self.final = DisplayHandle(), final
        self._handle.display(self.bundle(self._empty), raw=True)

    def update(self) -> None:
        """Bring the output, if there is one, up to date."""
        if self._handle is not None:
            self._handle.update(self.bundle(self._empty), raw=True)
            self.final = True

    def close(self) -> None:
        """Stop updating."""
        self._handle = None
        close_all(self._empty)
