"""The look that all plots share. It is set on each axes, so matplotlib's settings stay yours."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, NotRequired, TypedDict

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.legend import Legend
from matplotlib.typing import LineStyleType
from numpy.typing import ArrayLike

from regulab.runtime import InputError

INK = "#1f2933"
MUTED = "#5f6b76"
FAINT = "#c5ccd3"
# Okabe and Ito's colour-blind-safe set, without the yellow that a projector loses.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES: Final = ("-", (0, (4, 1.5)), (0, (5, 1.3, 1, 1.3)), (0, (2, 1)), (0, (5, 1, 1, 1, 1, 1)))
OTHER_COLORS = ("#6a3d9a", "#b8860b", "#cc79a7", "#56b4e9", "#8c564b", MUTED)
COMPACT_LEGEND: dict[str, Any] = {
    "frameon": False,
    "fontsize": 9.5,
    "labelspacing": 0.25,
    "handlelength": 2.2,
    "handletextpad": 0.5,
    "borderaxespad": 0.2,
}


class LineStyle(TypedDict):
    """Keywords for matplotlib's `plot`."""

    color: str
    linestyle: LineStyleType
    marker: NotRequired[str]


def _line(colors: Sequence[str], index: int) -> LineStyle:
    return {"color": colors[index % len(colors)], "linestyle": DASHES[index % len(DASHES)]}


_FIXED_STYLES = {
    **{tf: _line(COLORS, index) for index, tf in enumerate(("ANT", "BEE", "CAR"))},
    "UNK": LineStyle(color=MUTED, linestyle=":"),
    "pooled": LineStyle(color=INK, linestyle="-"),
}


def tf_style(tf: str, tfs: Iterable[str] = ()) -> LineStyle:
    """`color` and `linestyle` of one TF among `tfs`, the same in whatever order they come."""
    if tf in _FIXED_STYLES:
        return _FIXED_STYLES[tf].copy()
    names = {tf, *tfs}
    taken = 3 if names & {"ANT", "BEE", "CAR"} else 0
    return _line(COLORS, taken + sorted(names - set(_FIXED_STYLES)).index(tf))


def tf_color(tf: str, tfs: Iterable[str] = ()) -> str:
    """The colour alone, for bars, points and bands."""
    return tf_style(tf, tfs)["color"]


def series_style(index: int) -> LineStyle:
    """`color` and `linestyle` for what is not a TF: methods, runs, chains or genes."""
    return _line(OTHER_COLORS, index)


def plain(text: object) -> str:
    """A user's text, as matplotlib must get it to draw it unchanged.

    It reads `$x$` as mathematics, and leaves a label that starts with `_` out of legends.
    """
    escaped = str(text).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + escaped if escaped.startswith("_") else escaped


def unescaped(text: str) -> str:
    """The text that `plain` was given, on one line."""
    return " ".join(text.replace(r"\$", "$").removeprefix("\N{ZERO WIDTH SPACE}").split())


def dress(ax: Axes) -> Axes:
    """Give axes the shared look."""
    if ax.spines["top"].get_visible():
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(MUTED)
        ax.tick_params(color=MUTED, labelcolor=INK, length=3, pad=2)
    return ax


def panels(
    ax: Axes | Iterable[Axes] | None,
    count: int,
    size: tuple[float, float] = (4.2, 3.0),
    **subplots: Any,
) -> list[Axes]:
    """The caller's `count` axes, or a new figure with that many panels of `size` inches."""
    if ax is None:
        from matplotlib import pyplot  # Apps bring their own axes, and never load pyplot.

        columns = min(count, 4)
        rows = -(-count // columns)
        inches = (size[0] * columns, size[1] * rows)
        _, grid = pyplot.subplots(
            rows, columns, figsize=inches, layout="constrained", squeeze=False, **subplots
        )
        for spare in grid.flat[count:]:
            spare.remove()
        ax = grid.flat[:count]
    given = [ax] if isinstance(ax, Axes) else list(np.ravel(list(ax)))
    if len(given) != count:
        raise InputError(f"This plot has {count} panel(s), but `ax` holds {len(given)} axes.")
    return [dress(one) for one in given]


def axes(ax: Axes | None, size: tuple[float, float] = (5.5, 3.6)) -> Axes:
    """The caller's axes, or a new figure of `size` inches, in the shared look."""
    return panels(ax, 1, size)[0]


def title(ax: Axes, text: str) -> None:
    """A heading at the left, which leaves the right to `mark_simulated`."""
    ax.set_title(plain(text), loc="left", fontsize=10.5, fontweight="bold", color=INK, y=1, pad=5)


def mark_simulated(ax: Axes, simulated: bool = True) -> None:
    """Say above the top right corner that a model made the data."""
    if simulated:
        ax.set_title("simulated", loc="right", fontsize=9, style="italic", color=MUTED, y=1, pad=5)


def band(ax: Axes, x: ArrayLike, lower: ArrayLike, upper: ArrayLike, color: str) -> None:
    """Shade an interval around a curve, in a fifth of the time that `fill_between` takes."""
    outline = np.column_stack([np.append(x, np.flip(x)), np.append(lower, np.flip(upper))])
    shade = PolyCollection([outline], facecolor=color, alpha=0.22, linewidth=0)
    ax.add_collection(shade, autolim=False)
    ax.update_datalim(outline)


class NamedPoints(Artist):
    """Draws nothing. Add it to axes, and in an app these points give their labels to a hover."""

    def __init__(self, name: str, x: ArrayLike, y: ArrayLike, labels: Iterable[str]) -> None:
        super().__init__()
        self.name, self.x, self.y, self.labels = name, x, y, list(labels)
        self.set_in_layout(False)


def legend(ax: Axes, loc: str = "upper right", **options: Any) -> Legend:
    """A compact legend without a frame."""
    return ax.legend(**(COMPACT_LEGEND | options | {"loc": loc}))
