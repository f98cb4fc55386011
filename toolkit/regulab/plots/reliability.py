"""Stated probabilities against how often they came true."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.evaluation import Calibration


def calibration(
    result: "Calibration | Mapping[str, Calibration]",
    *,
    simulated: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw one result, or {label: result}. Honest probabilities lie on the diagonal.

    A dot's area grows with its bin's share of the links, and its bar is a 95% interval.
    """
    ax = style.axes(ax, size=(4.6, 4.2))
    ax.plot([0, 1], [0, 1], color=style.FAINT, linewidth=1)
    results = result if isinstance(result, Mapping) else {"": result}
    for index, (label, one) in enumerate(results.items()):
        line, bins = style.series_style(index), one.bins
        stated, observed = bins["predicted"].to_numpy(), bins["observed"].to_numpy()
        text = style.plain(f"{one.expected_error:.3f}  {label}")
        ax.plot(stated, observed, linewidth=1.5, label=text, **line)
        ax.vlines(stated, bins["lower"], bins["upper"], color=line["color"], alpha=0.4)
        ax.scatter(stated, observed, 8 + 300 * bins["links"] / bins["links"].sum(), line["color"])
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
    ax.set(xlabel="stated probability", ylabel="share of links that are true")
    style.mark_simulated(ax, simulated)
    style.legend(ax, "upper left", title="calibration error", alignment="left")
    return ax
