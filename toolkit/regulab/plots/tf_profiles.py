"""TF profiles over time, inferred and true, with a panel per condition."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from regulab.plots import style
from regulab.runtime import InputError

if TYPE_CHECKING:
    from regulab.targets import Fit

_Y_LABELS = {"protein": "TF protein", "mrna": "TF mRNA"}


def profiles(
    fit: "Fit | None" = None,
    truth: pd.DataFrame | None = None,
    *,
    kind: str = "protein",
    conditions: Iterable[str] | None = None,
    legend: bool = True,
    ax: Axes | Iterable[Axes] | None = None,
) -> list[Axes]:
    """Draw inferred profiles with their 95% bands, true profiles, or both.

    With both, the thick lines are the truth, and the thin lines and the bands are inferred.

    Args:
        fit: what `regulab.train` returns.
        truth: a simulation's `profiles`, or what `regulab.true_profiles` returns.
        kind: "protein" or "mrna".
        conditions: which to show; all by default.
        ax: one axes per condition.
    """
    if kind not in _Y_LABELS:
        raise InputError(f"kind must be 'protein' or 'mrna', not {kind!r}.")
    inferred = None if fit is None else fit.profiles[fit.profiles["kind"] == kind]
    tables = [table for table in (inferred, truth) if table is not None]
    if not tables:
        raise InputError("Give a fit, true profiles, or both.")
    if tables[0].empty:
        raise InputError(f"This fit has no {kind} profiles.")
    available = list(tables[0]["condition"].unique())
    shown = available if conditions is None else list(conditions)
    if absent := [name for name in shown if name not in available]:
        raise InputError(f"There is no condition {absent[0]!r}; try one of {available}.")
    tfs = {tf for table in tables for tf in table["tf"].unique()}
    panels = style.panels(ax, len(shown), sharey=True)
    panel_of = dict(zip(shown, panels, strict=True))

    for panel, tf, curve in _curves(inferred, panel_of, "time", "mean", "lower", "upper"):
        time, mean, lower, upper = curve
        line = style.tf_style(tf, tfs)
        style.band(panel, time, lower, upper, line["color"])
        if truth is None:
            panel.plot(time, mean, linewidth=2, label=style.plain(tf), **line)
        else:
            panel.plot(time, mean, linewidth=0.7, color=line["color"])
    for panel, tf, (time, level) in _curves(truth, panel_of, "time", kind):
        panel.plot(time, level, linewidth=2, label=style.plain(tf), **style.tf_style(tf, tfs))

    for condition, panel in panel_of.items():
        panel.margins(x=0)
        panel.set_xlabel("time")
        style.title(panel, condition)
    panels[0].set_ylabel(_Y_LABELS[kind])
    style.mark_simulated(panels[-1], truth is not None or (fit is not None and fit.simulated))
    if legend:
        both = len(tables) == 2
        heading = "line: true\nband: inferred" if both else None
        style.legend(panels[-1], "upper left", bbox_to_anchor=(1, 1), title=heading)
    return panels


def _curves(
    table: pd.DataFrame | None, panel_of: dict[str, Axes], *columns: str
) -> Iterator[tuple[Axes, str, np.ndarray]]:
    """The panel, TF and (columns, times) values of each curve that has a panel."""
    if table is None:
        return
    values = np.array([table[column].to_numpy(float) for column in columns])
    for (condition, tf), rows in table.groupby(["condition", "tf"], sort=False).indices.items():
        if condition in panel_of:
            yield panel_of[condition], tf, values[:, rows]
