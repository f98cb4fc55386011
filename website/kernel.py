"""An IPython extension for the kernels that run the lessons: it puts each plot into words."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

import regulab as rl
from regulab.apps.shared.alt_text import turns
from regulab.plots.style import unescaped

_MOST_NAMES, _MOST_CURVES, _MOST_PANELS, _MOST_TURNS = 10, 4, 4, 2


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.run_line_magic("config", 'InlineBackend.figure_format = "retina"')
    assert shell.display_formatter is not None
    bundles = shell.display_formatter.mimebundle_formatter
    bundles.for_type(Figure, lambda figure: {"text/plain": describe(figure)})
    # Apps work in the background, and a still that comes after its cell has ended would be lost.
    shell.events.register("post_run_cell", lambda _: rl.apps.wait_for_all())


def describe(figure: Figure) -> str:
    """Alt text, from the figure's own titles and labels and the course of its curves."""
    panels = [ax for ax in figure.axes if ax.get_visible() and ax.get_label() != "<colorbar>"]
    parts, subject = [figure.get_suptitle(), f"{len(panels)} panels" * (len(panels) > 1)], ""
    for ax in panels:
        before, subject = subject, _subject(ax)
        parts += [_title(ax), subject * (subject != before)]
        parts += _contents(ax) if len(panels) <= _MOST_PANELS else []
    parts += [f"Legend: {_names(legend.get_texts())}" for legend in figure.legends]
    sentences = (unescaped(part).rstrip(".") for part in parts if part)
    return " ".join(text if text.endswith("?") else f"{text}." for text in sentences)


def _title(ax: Axes) -> str:
    heading, mark = ax.get_title("left") or ax.get_title(), ax.get_title("right")
    return f"{heading} ({mark})" if heading and mark else heading or mark


def _subject(ax: Axes) -> str:
    kind = "Heat map" if ax.images else "Bar chart" if _bars(ax) else "Plot"
    # Of panels that share an axis, often only one carries its label.
    y = [each.get_ylabel() for each in [ax, *ax.get_shared_y_axes().get_siblings(ax)]]
    x = [each.get_xlabel() for each in [ax, *ax.get_shared_x_axes().get_siblings(ax)]]
    labels = [label for each in (y, x) if (label := next(filter(None, each), ""))]
    return f"{kind} of {' against '.join(labels)}" if labels else ""


def _contents(ax: Axes) -> Iterator[str]:
    curves = [line for line in ax.lines if _is_a_curve(line)]
    named = [line for line in curves if not str(line.get_label()).startswith("_")]
    # Every ROC curve has the same ends, and its label gives its area.
    if len(told := named or curves) > _MOST_CURVES or ax.get_xlabel() == "false positive rate":
        told = []
    yield from (f"{line.get_label() if named else 'A curve'} {_course(line)}" for line in told)
    if (legend := ax.get_legend()) is not None:
        labels = {line.get_label() for line in told}
        if others := [text for text in legend.get_texts() if text.get_text() not in labels]:
            heading = legend.get_title().get_text() or ("Also shown" if told else "Shown")
            yield f"{heading}: {_names(others)}"
    if rows := [text for text in ax.get_yticklabels() if re.search("[a-z]{2}", text.get_text())]:
        yield f"Rows: {_names(rows)}" if ax.get_yscale() == "linear" else ""


def _bars(ax: Axes) -> bool:
    return any(isinstance(each, BarContainer) for each in ax.containers)


def _is_a_curve(line: Line2D) -> bool:
    """Two points make a guide, such as a diagonal."""
    return line.get_linestyle() != "None" and len(_points(line)) > 2


def _points(line: Line2D) -> np.ndarray:
    points = np.asarray(line.get_xydata())
    return points[np.isfinite(points).all(axis=1)]


def _course(line: Line2D) -> str:
    x, y = _points(line).T
    places, y = turns(y), _rounded(y)
    if len(places) > _MOST_TURNS:
        return f"swings between {y.min():g} and {y.max():g}"
    steps = [
        f"{'a peak' if y[at] > y[before] else 'a dip'} of {y[at]:g} at {x[at]:.3g}"
        for before, at in zip([0, *places], places, strict=False)
    ]
    course = f"stays at {y[0]:g}" if y.min() == y.max() else f"goes from {y[0]:g} to {y[-1]:g}"
    return f"{course}, with {' and '.join(steps)}" if steps else course


def _rounded(values: np.ndarray) -> np.ndarray:
    """To two or three digits of the largest, which is all that an eye reads off a plot."""
    return values.round(2 - int(np.ceil(np.log10(np.abs(values).max() / 2 or 1)))) + 0.0


def _names(texts: Iterable[Text]) -> str:
    names = [text.get_text() for text in texts]
    more = len(names) - _MOST_NAMES
    return "; ".join(names[:_MOST_NAMES]) + f" and {more} more" * (more > 0)
