"""The confirmed share of the best-ranked predictions, by cut-off and method."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.evaluation import Enrichment

_HATCHES = ("", "//", "..", "xx", "\\\\", "--")


def enrichment(
    result: "Enrichment | Mapping[str, Enrichment]",
    *,
    simulated: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar per cut-off, for one result or for each of {label: result}.

    One, two or three stars mark a hypergeometric p-value below 0.05, 0.01 or 0.001.
    """
    ax = style.axes(ax, size=(6.4, 3.6))
    results = result if isinstance(result, Mapping) else {"confirmed": result}
    cuts = sorted({top for one in results.values() for top in one.table["top"]})
    width = 0.8 / max(len(results), 1)
    for index, (label, one) in enumerate(results.items()):
        places = np.searchsorted(cuts, one.table["top"]) - 0.4 + (index + 0.5) * width
        bars = ax.bar(
            places,
            100 * one.table["share"],
            width,
            label=style.plain(label),
            color=style.series_style(index)["color"],
            hatch=_HATCHES[index % len(_HATCHES)],
            edgecolor="white",
        )
        stars = [
            "*" * sum(p < level for level in (0.05, 0.01, 0.001)) for p in one.table["p_value"]
        ]
        ax.bar_label(bars, stars, fontsize=8)
    for index, chance in enumerate({one.chance for one in results.values()}):
        ax.axhline(100 * chance, color=style.INK, linestyle=":", label="" if index else "chance")
    ax.set_xticks(range(len(cuts)), map(str, cuts))
    ax.set(xlabel="number of best-ranked predictions", ylabel="confirmed (%)")
    ax.margins(y=0.08)
    style.mark_simulated(ax, simulated)
    style.legend(ax, "upper left", bbox_to_anchor=(1, 1))
    return ax
