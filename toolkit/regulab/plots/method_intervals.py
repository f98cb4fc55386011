"""Methods side by side, with how far resampling the genes moves each."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.evaluation import Comparison


def comparison(result: "Comparison", *, simulated: bool = False, ax: Axes | None = None) -> Axes:
    """Draw each method's value and 95% interval. Whether one beats another is in `result.wins`."""
    table = result.estimates
    ax = style.axes(ax, size=(6.0, 1.0 + 0.4 * len(table)))
    for row, method in enumerate(table.itertuples()):
        colour = style.series_style(row)["color"]
        ax.plot([method.lower, method.upper], [row, row], color=colour, linewidth=2)
        ax.plot(method.value, row, "o", color=colour)
    ax.set_yticks(range(len(table)), map(style.plain, table.index))
    ax.set(ylim=(len(table) - 0.5, -0.5), ylabel="method")
    ax.set_xlabel(f"{result.measure}, with 95% interval")
    style.mark_simulated(ax, simulated)
    return ax
