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
    series = expression.series(gene)
    for at, (condition, curve) in enumerate(
        curves[curves["pattern"] == pattern].groupby("condition", sort=False)
    ):
        line = style.series_style(at)
        ax.fill_between(
            curve["time"], curve["lower"], curve["upper"], color=line["color"], alpha=0.2, linewidth=0
        )
        ax.plot(curve["time"], curve["mean"], label=style.plain(condition), **line)
        points = series[series["condition"] == condition]
        ax.plot(points["time"], points["value"], "o", markersize=3, color=line["color"])
    ax.set(xlabel="time", ylabel="mRNA")
    style.title(ax, f"{gene}\n{pattern} ({probability:.2f})")
    style.mark_simulated(ax, expression.simulated)
    return ax
