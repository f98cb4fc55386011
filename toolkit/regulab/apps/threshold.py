"""Lesson 5: one threshold, its confusion table, and its place on the ROC curve."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from regulab import plots
from regulab.apps.shared import App, Canvas, Settings, choice, slider
from regulab.evaluation import Roc, confusion, roc
from regulab.evaluation.labels import POOLED, label, predictions
from regulab.plots import style
from regulab.runtime import InputError, Progress
from regulab.simulation import Scenario, simulate
from regulab.studies.sweeps import quick_scan

_EDGES = np.linspace(0, 1, 21)


class Threshold(App):
    """Call the links of a scan at a probability of your choice. `confusion` is what is on show.

    Without arguments, it scans a simulation of the paper's scenario.
    """

    instant = ("threshold", "tf")

    def __init__(self, found: Any = None, truth: Any = None, simulated: bool = False) -> None:
        if (found is None) != (truth is None):
            raise InputError("Give both a scan and the true links, or neither.")
        self._found, self._truth = found, truth
        self._simulated = simulated or found is None
        tip = "Links with at least this probability are called"
        controls = {
            "threshold": slider("threshold", tip, 0.5, 0.0, 1.0, 0.01),
            "tf": choice("TF", "Whose links to judge", POOLED, [POOLED]),
        }
        super().__init__(controls, [[Canvas(840, 310)]])

    def compute(self, settings: Settings, progress: Progress) -> tuple[dict[str, Any], Roc]:
        if self._found is None:
            simulation = simulate(Scenario(test_genes=500))
            self._truth = simulation.truth
            self._found = quick_scan(simulation.expression, simulation.known, progress=progress)
        links = predictions(self._found, ["gene", "tf", "probability"])
        tables = {POOLED: links} | dict(list(links.groupby("tf", sort=False)))
        return tables, roc(links.assign(score=links["probability"]), self._truth)

    def draw(self, settings: Settings, result: tuple[dict[str, Any], Roc]) -> str:
        tables, curves = result
        if len(self.controls["tf"].options) == 1:
            self.controls["tf"].options = [POOLED, *curves.auc_by_tf]
        tf, threshold = settings["tf"], round(settings["threshold"], 10)
        self.confusion = counts = confusion(tables[tf], self._truth, threshold)
        spread, table, curve = self.canvas.panels(1, 3)
        self._draw_spread(tables[tf], threshold, spread)
        plots.confusion(counts, ax=table)
        plots.roc(curves, tf=tf, simulated=self._simulated, ax=curve)
        point = counts.false_positive_rate, counts.true_positive_rate
        curve.plot(*point, "o", markersize=10, color=style.OTHER_COLORS[0], clip_on=False)

        calls = counts.true_positives + counts.false_positives
        sentence = (
            f"{calls} calls, {counts.precision:.0%} of them right. True positive rate "
            f"{point[1]:.2f}, false positive rate {point[0]:.2f}."
            if calls
            else "No link is called."
        )
        self.canvas.show(f"Probabilities, confusion table and ROC curve. {sentence}")
        return sentence

    def _draw_spread(self, links: Any, threshold: float, ax: Axes) -> None:
        labelled = label(links, self._truth, "probability")
        absent, true = (
            np.histogram(labelled.score[which].clip(0, 1), _EDGES)[0]
            for which in (~labelled.correct, labelled.correct)
        )
        ax.stairs(absent, _EDGES, label="no link", fill=True, color=style.FAINT)
        ax.stairs(true, _EDGES, label="true link", linewidth=2, color=style.INK)
        tallest = max(absent.max(), true.max())
        ax.axvspan(threshold, 1.02, color=style.OTHER_COLORS[0], alpha=0.12, label="called")
        ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.05 * tallest), xlabel="probability", ylabel="links")
        style.legend(ax, "upper center")
