"""Pictures of the 2006 model: activities on genes, a gene's regulators, and TF correlations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from regulab.plots import style
from regulab.runtime import InputError

if TYPE_CHECKING:
    from regulab.activities import ActivityFit

ACTIVITY_LABEL = "activity (log2 units)"


def activities(
    result: "ActivityFit",
    tf: str,
    genes: int | str | Sequence[str] = 3,
    *,
    regression: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """A TF's activity on some of its targets, with error bars of one sd.

    Args:
        genes: their names, or how many of the best-scoring targets to show.
        regression: add the one activity that regression gives the TF on all its targets.
    """
    tf = result.tf_name(tf)
    if isinstance(genes, int):
        genes = result.targets(tf)["gene"].head(genes).tolist()
    names = [result.gene_name(gene) for gene in ([genes] if isinstance(genes, str) else genes)]
    curves = [result.activity(tf, name) for name in names]
    ax = style.axes(ax)
    for index, (name, curve) in enumerate(zip(names, curves, strict=True)):
        draw_activity(ax, curve, label=style.plain(name), **style.series_style(index))
    if regression:
        one_for_all = result.regression_activity(tf)
        draw_activity(ax, one_for_all, label="regression", color=style.INK, linewidth=2.6)
    label_activity(ax, result, f"{tf} on {names[0] if len(names) == 1 else 'its targets'}")
    if entries := len(names) + regression:
        columns = entries if entries <= 3 else 2 if entries == 4 else 3
        low, high = ax.get_ylim()
        ax.set_ylim(low, high + 0.13 * -(-entries // columns) * (high - low))
        style.legend(ax, "upper center", ncols=columns, columnspacing=1.0)
    return ax


def draw_activity(ax: Axes, curve: pd.DataFrame, **line: Any) -> None:
    """A table of condition, time, mean and perhaps sd. Conditions follow one another."""
    position = _positions(curve)
    breaks = np.flatnonzero(np.diff(pd.factorize(curve["condition"])[0])) + 1
    mean = curve["mean"].to_numpy()
    lone_points = len(breaks) + 1 == len(curve)
    line = {"linewidth": 1.7, "marker": "o" if lone_points else "", **line}
    ax.plot(np.insert(position, breaks, np.nan), np.insert(mean, breaks, np.nan), **line)
    if "sd" in curve:
        ends = mean[:, None] + np.outer(curve["sd"], [-1, 1, np.nan])
        ax.plot(np.repeat(position, 3), ends.ravel(), color=line["color"], linewidth=0.9, alpha=0.6)


def label_activity(ax: Axes, result: "ActivityFit", title: str) -> None:
    """The title, zero line and axis labels that go with `draw_activity`."""
    ax.axhline(0, color=style.FAINT, linewidth=0.8, zorder=0)
    ax.set(xlabel="time", ylabel=ACTIVITY_LABEL)
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if result.points["condition"].nunique() > 1:
        position = pd.Series(_positions(result.points))
        middles = position.groupby(result.points["condition"], sort=False).mean()
        ax.set_xticks(middles, [style.plain(name) for name in middles.index])
        ax.set_xlabel("time within each condition")
    style.title(ax, title)
    style.mark_simulated(ax, result.simulated)


def _positions(points: pd.DataFrame) -> np.ndarray:
    times, chain = points["time"].to_numpy(float), pd.factorize(points["condition"])[0]
    if not chain.any():
        return times
    steps = np.diff(times, prepend=times[0])
    steps[np.diff(chain, prepend=0) > 0] = np.ptp(times) / 8 or 1.0
    return np.cumsum(steps)


def regulators(result: "ActivityFit", gene: str, most: int = 8, *, ax: Axes | None = None) -> Axes:
    """The TFs on one gene, ranked by their peak activity, with error bars of one sd."""
    links = result.regulators(gene)
    shown = links.head(most)
    ax = style.axes(ax, (4.5, 2.8))
    rows = np.arange(len(shown))
    ax.barh(rows, shown["peak"], xerr=shown["peak_sd"], height=0.6, color=style.COLORS[5])
    labels = [f"{style.plain(link.tf)} ({link.score:.1f})" for link in shown.itertuples()]
    ax.set_yticks(rows, labels)
    ax.set_ylim(max(len(shown), 3) - 0.5, -0.5)
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set(xlabel=f"peak {ACTIVITY_LABEL}", ylabel="TF (score)")
    part = f" ({most} of {len(links)})" if len(links) > most else ""
    style.title(ax, f"TFs on {result.gene_name(gene)}{part}")
    style.mark_simulated(ax, result.simulated)
    return ax


def tf_correlations(
    result: "ActivityFit", tfs: str | Sequence[str], most: int = 12, *, ax: Axes | None = None
) -> Axes:
    """Correlations from Sigma, among `tfs` or among one TF and those most correlated with it.

    Hatched squares are pairs with no common target, about which the data say nothing.
    """
    if isinstance(tfs, str):
        tfs = [tfs, *result.correlated_with(tfs).head(most - 1).sort_values(ascending=False).index]
    if not (names := [result.tf_name(tf) for tf in tfs]):
        raise InputError("Name at least one TF.")
    ax = style.axes(ax, (5.2, 4.2))
    ax.patch.set(hatch="xxxx", edgecolor=style.FAINT)
    image = ax.imshow(result.correlations.loc[names, names], cmap="RdBu_r", vmin=-1, vmax=1)
    labels = [style.plain(name) for name in names]
    ax.set_xticks(range(len(names)), labels, rotation=90, fontsize=9)
    ax.set_yticks(range(len(names)), labels, fontsize=9)
    ax.set(xlabel="TF (hatched: no common target)", ylabel="TF")
    ax.figure.colorbar(image, ax=ax, label="correlation", ticks=[-1, 0, 1], shrink=0.8)
    style.title(ax, "TF correlations")
    style.mark_simulated(ax, result.simulated)
    return ax
