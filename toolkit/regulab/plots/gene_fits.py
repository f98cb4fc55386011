"""A gene's measurements, and the curves that the 2012 model draws through them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.data import Expression


def measurements(
    expression: "Expression", genes: Iterable[str], *, ax: Axes | Iterable[Axes] | None = None
) -> list[Axes]:
    """Some genes as measured, with a line through the replicates' means. A panel per condition."""
    genes = [genes] if isinstance(genes, str) else list(genes)
    panels = style.panels(ax, len(expression.conditions), sharey=True)
    for gene in genes:
        series, line = expression.series(gene), style.tf_style(gene, genes)
        for condition, panel in zip(expression.conditions, panels, strict=True):
            points = series[series["condition"] == condition].dropna(subset="value")
            panel.plot(points["time"], points["value"], "o", markersize=3, color=line["color"])
            panel.plot(points.groupby("time")["value"].mean(), label=style.plain(gene), **line)
    for condition, panel in zip(expression.conditions, panels, strict=True):
        style.title(panel, condition)
        panel.set_xlabel("time")
    panels[0].set_ylabel("mRNA (log2)" if expression.scale == "log" else "mRNA")
    style.legend(panels[-1], "upper left", bbox_to_anchor=(1, 1))
    style.mark_simulated(panels[-1], expression.simulated)
    return panels


def best_fit(
    curves: pd.DataFrame, expression: "Expression", gene: str, *, ax: Axes | None = None
) -> Axes:
    """One gene under its most probable pattern, with 95% bands and a colour per condition.

    Args:
        curves: what `regulab.gene_curves` returns for the gene.
        expression: the measured levels.
    """
    ax = style.axes(ax)
    pattern, probability = curves.iloc[curves["probability"].argmax()][["pattern", "probability"]]
    _curves_and_points(ax, curves[curves["pattern"] == pattern], expression.series(gene))
    ax.set(xlabel="time", ylabel="mRNA")
    style.title(ax, f"{gene}\n{pattern} ({probability:.2f})")
    style.mark_simulated(ax, expression.simulated)
    return ax


def pattern_fits(
    curves: pd.DataFrame, expression: "Expression", gene: str, *, ax: Iterable[Axes] | None = None
) -> list[Axes]:
    """One gene under every pattern in `curves`, a panel each. Arguments are as for `best_fit`."""
    by_pattern = curves.groupby("pattern", sort=False)
    panels = style.panels(ax, by_pattern.ngroups, (2.6, 2.2), sharex=True, sharey=True)
    series = expression.series(gene)
    for panel, (pattern, curve) in zip(panels, by_pattern, strict=True):
        _curves_and_points(panel, curve, series)
        style.title(panel, f"{pattern}: {curve['probability'].iloc[0]:.0%}")
        panel.set(xlabel="time", ylabel="mRNA")
        panel.label_outer()
    if ax is None:
        panels[0].figure.suptitle(style.plain(gene) + " (simulated)" * expression.simulated)
        style.legend(panels[-1], "upper left", bbox_to_anchor=(1, 1))
    return panels


def _curves_and_points(ax: Axes, curves: pd.DataFrame, series: pd.DataFrame) -> None:
    for at, (condition, curve) in enumerate(curves.groupby("condition", sort=False)):
        line = style.series_style(at)
        time, mean, lower, upper = (curve[c].to_numpy() for c in ("time", "mean", "lower", "upper"))
        style.band(ax, time, lower, upper, line["color"])
        ax.plot(time, mean, label=style.plain(condition), **line)
        here = (series["condition"] == condition).to_numpy()
        points = series["time"].to_numpy()[here], series["value"].to_numpy()[here]
        ax.plot(*points, "o", markersize=3, color=line["color"])
