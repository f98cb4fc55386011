"""The four outcomes of calling links, as a shaded table."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.evaluation import Confusion

_NAMES = (("true\npositives", "false\npositives"), ("false\nnegatives", "true\nnegatives"))


def confusion(result: "Confusion", *, simulated: bool = False, ax: Axes | None = None) -> Axes:
    """Draw the counts, right calls in green and wrong ones in orange, darker where many."""
    ax = style.axes(ax, size=(3.6, 3.2))
    table = result.table
    counts = table.to_numpy()
    for row in (0, 1):
        for column in (0, 1):
            count = counts[row, column]
            colour = style.COLORS[2 if row == column else 1]
            shade = 0.08 + 0.6 * count / counts.sum()
            corner = (column - 0.48, row - 0.48)
            ax.add_artist(Rectangle(corner, 0.96, 0.96, facecolor=colour, alpha=shade))
            ax.text(column, row - 0.08, count, ha="center", fontsize=15, color=style.INK)
            ax.text(column, row, _NAMES[row][column], ha="center", va="top", color=style.INK)
    ax.set_xticks([0, 1], table.columns)
    ax.set_yticks([0, 1], table.index, rotation=90, va="center")
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="the truth", ylabel="the decision")
    style.mark_simulated(ax, simulated)
    return ax
