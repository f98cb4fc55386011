"""The paths of Markov chains, laid over each other."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from regulab.plots import style
from regulab.runtime import InputError


def traces(
    chains: ArrayLike, label: str = "value", *, simulated: bool = False, ax: Axes | None = None
) -> Axes:
    """One quantity, draw by draw, in a colour per chain. Chains that agree form one fuzzy band.

    Args:
        chains: (chains, draws), such as `fit.half_life_draws[:, :, 0]`.
        label: what the quantity is.
    """
    values = np.asarray(chains, float)
    if values.ndim != 2 or not np.isfinite(values).any():
        raise InputError("Give the values of one quantity, with a row for each chain.")
    ax = style.axes(ax)
    for index, chain in enumerate(values):
        color = style.series_style(index)["color"]
        ax.plot(chain, color=color, linewidth=0.9, alpha=0.85, label=f"chain {index + 1}")
    ax.set(xlabel="draw", ylabel=style.plain(label))
    ax.margins(x=0.01)
    style.mark_simulated(ax, simulated)
    return ax
