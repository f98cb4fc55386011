"""ROC curves: of each TF in one analysis, or of several analyses side by side."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from regulab.plots import style
from regulab.runtime import InputError

if TYPE_CHECKING:
    from regulab.evaluation import Roc


def roc(
    result: "Roc | Mapping[str, Roc]",
    *,
    tf: str | None = None,
    simulated: bool = False,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw ROC curves, with their AUCs in the legend.

    Args:
        result: what `regulab.roc` returns, for a curve per TF and the pooled one; or
            {label: result}, for one curve each.
        tf: show only this TF, or "pooled". Several results are compared pooled by default.
        simulated: label the plot as made from simulated data.
    """
    ax = style.axes(ax, size=(4.6, 4.2))
    ax.plot([0, 1], [0, 1], color=style.FAINT, linewidth=1)
    if isinstance(result, Mapping):
        for index, (label, one) in enumerate(result.items()):
            roc_curve(ax, one, tf or "pooled", label, **style.series_style(index))
    else:
        for name in [tf] if tf else [*result.auc_by_tf, "pooled"]:
            roc_curve(ax, result, name, name, **style.tf_style(name, result.auc_by_tf))
    ax.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    style.mark_simulated(ax, simulated)
    if legend:
        style.legend(ax, "lower right", title="AUC", alignment="left")
    return ax


def roc_curve(ax: Axes, result: "Roc", tf: str, label: str, **line: Any) -> Line2D:
    """Add one curve, labelled with its AUC."""
    aucs = {**result.auc_by_tf, "pooled": result.auc}
    if tf not in aucs:
        raise InputError(f"There is no ROC curve for {tf!r}; try one of {', '.join(aucs)}.")
    own = np.asarray(result.curves["tf"]) == tf
    line.setdefault("linewidth", 2)
    return ax.plot(
        result.curves["false_positive_rate"].to_numpy()[own],
        result.curves["true_positive_rate"].to_numpy()[own],
        label=style.plain(f"{aucs[tf]:.2f}  {label}"),
        **line,
    )[0]
