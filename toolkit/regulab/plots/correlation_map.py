"""The correlations between TFs that the 2006 model has fitted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from regulab.plots import style
from regulab.runtime import InputError

if TYPE_CHECKING:
    from regulab.activities import ActivityFit

_COLORS: dict[str, Any] = {"cmap": "RdBu_r", "vmin": -1, "vmax": 1}


def tf_correlations(
    result: "ActivityFit", tfs: str | Sequence[str], most: int = 11, *, ax: Axes | None = None
) -> Axes:
    """Correlations from Sigma, among `tfs` or among one TF and those most correlated with it.

    A dot marks a pair with no common target, about which the data say nothing.
    """
    if isinstance(tfs, str):
        tfs = [tfs, *result.correlated_with(tfs).head(most - 1).sort_values(ascending=False).index]
    if not (names := [result.tf_name(tf) for tf in tfs]):
        raise InputError("Name at least one TF.")
    ax = style.axes(ax, (4.8, 4.4))
    # Names and key are drawn inside fixed limits, so an app can redraw without a new layout.
    values = result.correlations.loc[names, names].to_numpy()
    edges = np.linspace(0, 1, len(names) + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    ax.pcolormesh(edges, edges, values, edgecolors="white", linewidth=0.5, **_COLORS)
    rows, columns = np.nonzero(np.isnan(values))
    ax.plot(middles[columns], middles[rows], ".", color=style.MUTED, markersize=3)
    for middle, name in zip(middles, map(style.plain, names), strict=True):
        ax.text(-0.02, middle, name, ha="right", va="center", fontsize=9)
        ax.text(middle, 1.02, name, ha="center", va="top", fontsize=9, rotation=90)
    key = np.linspace(1, -1, 21)[:, None]
    ax.pcolormesh([1.04, 1.09], np.linspace(0.15, 0.85, 22), key, **_COLORS)
    for height, label in ((0.15, "+1"), (0.5, "0"), (0.85, "\N{MINUS SIGN}1")):
        ax.text(1.11, height, label, va="center", fontsize=9)
    ax.set(xlim=(-0.3, 1.22), ylim=(1.28, -0.01), xticks=[], yticks=[])
    ax.set(xlabel="TF (a dot: no common target)", ylabel="TF")
    ax.spines[:].set_visible(False)
    style.title(ax, "Correlations of TFs")
    style.mark_simulated(ax, result.simulated)
    return ax
