"""AUC across the settings of a sweep."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from regulab.plots import style

_MARKERS = "osD^v"


def sweep(table: pd.DataFrame, xlabel: str = "setting", *, ax: Axes | None = None) -> Axes:
    """Draw what `regulab.studies.sweep` returns: a dot per seed, and each method's mean.

    Settings are evenly spaced, in their order. Means are joined only if settings are numbers.
    """
    ax = style.axes(ax, size=(7.0, 3.6))
    place, settings = pd.factorize(table["setting"])
    numeric = pd.api.types.is_numeric_dtype(table["setting"])
    methods = table.assign(place=place).groupby("method", sort=False)
    shifts = 0.07 * (np.arange(len(methods)) - (len(methods) - 1) / 2)
    ax.axhline(0.5, color=style.FAINT, linewidth=1)
    for index, (method, runs) in enumerate(methods):
        line = style.series_style(index)
        line["marker"] = _MARKERS[index % len(_MARKERS)]
        if not numeric:
            line["linestyle"] = ""
        mean = runs.groupby("place")["auc"].mean()
        ax.plot(runs["place"] + shifts[index], runs["auc"], ".", color=line["color"], alpha=0.5)
        ax.plot(mean.index + shifts[index], mean, linewidth=2, label=style.plain(method), **line)
    ax.set_xticks(range(len(settings)), [style.plain(setting) for setting in settings])
    ax.set(xlim=(-0.4, len(settings) - 0.6), ylim=(min(0.4, table["auc"].min() - 0.02), 1))
    ax.set(xlabel=style.plain(xlabel), ylabel="pooled AUC")
    style.mark_simulated(ax)
    style.legend(ax, "upper left", bbox_to_anchor=(1, 1), title="mean; a dot per seed")
    return ax
