"""Precision-recall curves: of each TF in one analysis, or of several analyses side by side."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from regulab.plots import style

if TYPE_CHECKING:
    from regulab.evaluation import PrecisionRecall


def precision_recall(
    result: "PrecisionRecall | Mapping[str, PrecisionRecall]",
    *,
    simulated: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw a curve per TF and the pooled one; for {label: result}, the pooled curve of each.

    The faint level line is the precision of guessing.
    """
    ax = style.axes(ax, size=(4.6, 4.2))
    if isinstance(result, Mapping):
        curves = [
            (label, one, "pooled", style.series_style(index))
            for index, (label, one) in enumerate(result.items())
        ]
    else:
        tfs = result.average_precision_by_tf
        curves = [(tf, result, tf, style.tf_style(tf, tfs)) for tf in [*tfs, "pooled"]]
    for chance in {one.chance for _, one, _, _ in curves}:
        ax.axhline(chance, color=style.FAINT, linewidth=1)
    for label, one, tf, line in curves:
        points = one.curves[one.curves["tf"] == tf]
        precision = points["precision"].tolist()
        area = one.average_precision_by_tf.get(tf, one.average_precision)
        recall = [0, *points["recall"]] if precision else []
        text = style.plain(f"{area:.2f}  {label}")
        ax.step(recall, precision[:1] + precision, where="pre", linewidth=2, label=text, **line)
    ax.set(xlim=(-0.01, 1.01), ylim=(0, 1.02), xlabel="recall", ylabel="precision")
    style.mark_simulated(ax, simulated)
    style.legend(ax, "lower left", title="average precision", alignment="left")
    return ax
