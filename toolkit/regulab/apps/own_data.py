"""Run either model on your own files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from regulab import plots, studies
from regulab.apps.own_data_form import FileForm
from regulab.apps.sample_table import SampleTable
from regulab.apps.shared import (
    App,
    Canvas,
    Downloads,
    Note,
    Request,
    Settings,
    checkbox,
    choice,
    folded,
    number,
    text_box,
)
from regulab.apps.shared.alt_text import peaks
from regulab.data import Expression, Inputs, SampleQuestion, split_names
from regulab.data.design import describe_design, fault_cautions
from regulab.output.folders import zipped
from regulab.output.results import result_files, write_results
from regulab.runtime import InputError, Progress, settings_called
from regulab.studies.design.candidates import MOST_SAMPLES
from regulab.studies.own_data.activity_analysis import ActivityAnalysis
from regulab.studies.own_data.target_analysis import TargetAnalysis
from regulab.targets.model import MOST_TFS, Model

_WELCOME = "Upload an expression table or type its path, or press Example."
_TABLE_HELP = (
    "The table holds the likeliest reading. Samples with the same condition and time are "
    "replicates. To leave a sample out, write unused as its time. You can paste columns from a "
    "spreadsheet."
)
_MODELS = {"find targets (2012)": "targets", "TF activities (2006)": "activities"}
_MOST_PANELS, _MOST_GENES = 4, 5


@dataclass(frozen=True)
class Outcome:
    """What was read, and what was made of it once Fit was pressed."""

    inputs: Inputs
    analysis: Any = None


class Analyse(Request):
    """Fit the chosen model to what was read."""


@dataclass(frozen=True)
class Advise(Request):
    """Rank the experiments that could follow this analysis."""

    analysis: TargetAnalysis


class OwnData(App):
    """Shows what it understood of your files, fits when you press Fit, and offers the results.

    Args:
        expression: the path of an expression file to start with.
        links: the path of a file of known links or binding, likewise.
        settings: starting values of other controls, such as `tfs="A,B"` or `model="activities"`.

    Example:
        >>> app = rl.apps.OwnData(tfs="ANT,BEE")
        >>> app.settings["tfs"]
        'ANT,BEE'
    """

    instant = ("advise_samples", "advise_genes", "advise_tfs")

    def __init__(
        self,
        expression: str | os.PathLike[str] = "",
        links: str | os.PathLike[str] = "",
        **settings: Any,
    ) -> None:
        self.analysis: Any = None
        self.understood, self.downloads = Note(), Downloads()
        self.understood.layout = {"max_height": "130px", "overflow": "auto"}
        self.understood.tabbable = True  # so that the keyboard can scroll it
        self.form = FileForm(lambda callback: self.guarded()(callback))
        fitting = {
            "model": choice("question", "Which of the two models to fit", "targets", _MODELS),
            "method": choice(
                "method", "For targets: quick, or by MCMC", "quick", ["quick", "full"]
            ),
            "untranslated": text_box(
                "untranslated", "TFs whose activity does not follow their mRNA"
            ),
            "activators_only": checkbox("activators only", "For targets: allow no repression"),
            "seed": number("seed", "The same seed gives the same result", 0, 0, 10**6),
            "advise_samples": number(
                "next samples",
                "For advice: how many. At 0, a time course's worth",
                0,
                0,
                MOST_SAMPLES,
            ),
            "advise_genes": text_box("genes of interest", "For advice: count only their links"),
            "advise_tfs": text_box("TFs of interest", "For advice: count only their links"),
        }
        controls, rows = self.form.controls | fitting, self.form.rows | fitting
        for name, value in {"expression": expression, "links": links, **settings}.items():
            if name not in controls:
                raise InputError(f"There is no setting {name!r}; try {', '.join(controls)}.")
            controls[name].value = str(value) if isinstance(controls[name].value, str) else value
        side = [
            rows.pop(name) for name in ("expression", "links", "tfs", "scale", "model", "method")
        ]
        self.table = SampleTable()
        self._use_table = self.button(
            "Use this table", "Read the samples as the table says", self.answer, primary=True
        )
        self._edit_table = self.button(
            "Edit samples", "Change your answer", partial(self._show_table, True)
        )
        self._fit = self.button("Fit", "Fit the model to what was read", self.fit, primary=True)
        self._advise = self.button("What next?", "Rank experiments to do next", self.advise)
        canvas = Canvas(840, 290)
        self._picture = canvas.widget
        self._show_table(False)
        actions = [
            self._use_table,
            self._fit,
            self._advise,
            self._edit_table,
            self.button("Example", "Fill in simulated files", self.load_example),
            self.downloads,
        ]
        self._more, self._folded = folded("More", *rows.values()), set(rows)
        side.append(self._more)
        super().__init__(
            controls,
            [[canvas]],
            side=side,
            actions=actions,
            below=[self.understood],
            instead=[self.table],
        )

    def answer(self) -> None:
        """Read the samples as `table` has them, as the button under that table does."""
        self.set(**self.form.answer(self.table.sheet))

    def _show_table(self, shown: bool) -> None:
        def show(widget: widgets.Widget, visible: bool) -> None:
            widget.layout.display = None if visible else "none"

        for part in (self.table, self._use_table):
            show(part, shown)
        for part in (self._picture, self._fit):
            show(part, not shown)
        show(self._edit_table, not shown and self.form.is_answered)

    def fit(self) -> None:
        """Start the analysis in the background, as the Fit button does."""
        self.submit(Analyse())

    def advise(self) -> None:
        """Add advice to the fit on show, and to its report, as the "What next?" button does."""
        if (analysis := self._target_analysis) is None:
            raise InputError("Advice needs a fit that finds targets. Press Fit first.")
        self.submit(Advise(analysis))

    @property
    def _target_analysis(self) -> TargetAnalysis | None:
        analysis = self.result.analysis if self.current and self.result else None
        return analysis if isinstance(analysis, TargetAnalysis) else None

    def load_example(self) -> None:
        """Read simulated files, as the Example button does."""
        self.set(**self.form.example())

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the last fit's report and tables to a folder."""
        if self.analysis is None:
            raise InputError("There is nothing to save yet. Press Fit first.")
        print(*write_results(self.analysis, folder), sep="\n")

    def close(self) -> None:
        super().close()
        self.analysis = None
        self.form.close()

    def compute(self, settings: Settings, progress: Progress) -> Outcome | None:
        if not settings["expression"].strip() or self.form.is_uploading(settings):
            return None
        progress(0, "Reading")
        return Outcome(self.form.read(settings))

    def perform(self, request: Request, settings: Settings, progress: Progress) -> Outcome | None:
        if isinstance(request, Advise):
            names = {name.removeprefix("advise_"): name for name in self.instant}
            asked = {name: settings[control] or None for name, control in names.items()}
            with settings_called(**names):
                return Outcome(request.analysis.inputs, request.analysis.advised(progress, **asked))
        if not settings["expression"].strip():
            raise InputError("Choose an expression table first.")
        if (read := self.compute(settings, progress)) is None:
            return None
        inputs = read.inputs
        if advice := _other_question(settings, inputs):
            raise InputError(advice)
        options = {"seed": settings["seed"], "progress": progress}
        if settings["model"] == "activities":
            return Outcome(inputs, studies.analyse_activities(inputs, **options))
        model = Model(
            untranslated=split_names(settings["untranslated"]),
            activators_only=settings["activators_only"],
        )
        options |= {"method": settings["method"], "model": model}
        return Outcome(inputs, studies.analyse_targets(inputs, **options))

    def failed(self, error: Exception) -> None:
        if not self.current:
            self.understood.say()
            self.canvas.say("")
        self._show_table(isinstance(error, SampleQuestion))
        if isinstance(error, SampleQuestion):
            if not self.form.is_answered:  # else the user's own entries stay
                self.table.show(error.sheet)
            self.status.set(
                "problem", f"{error.cause}. Check the table, then press Use this table."
            )
            self.understood.say(_TABLE_HELP)
        elif isinstance(error, InputError) and error.setting in self._folded:
            self._more.children[0].value = True

    def accept(self, result: Outcome | None) -> None:
        self._show_table(False)
        if result is not None and result.analysis is not None:
            self.analysis = result.analysis
            self.downloads.offer(_downloads(result_files(self.analysis)))

    def adjust(self, settings: Settings) -> None:
        self._advise.layout.display = None if self._target_analysis else "none"

    def draw(self, settings: Settings, result: Outcome | None) -> str:
        if result is None:
            self.understood.say()
            if self.form.is_uploading(settings):
                self.canvas.say("Uploading…")
                return "Wait for the upload. If it has stopped, choose the file again."
            self.canvas.say(_WELCOME)
            return ""
        notes = [*fault_cautions(result.inputs.expression), *result.inputs.notes]
        if (analysis := result.analysis) is None:
            self.understood.say(*map(self.worded, dict.fromkeys(notes)))
            self._draw_samples(result.inputs)
            earlier = " The downloads are from the last fit." if self.analysis else ""
            advice = _other_question(settings, result.inputs)
            return (advice or "Check what was read, below. If it is right, press Fit.") + earlier
        said = dict.fromkeys([*analysis.cautions, *analysis.summary, *notes])
        if isinstance(analysis, TargetAnalysis) and analysis.advice:
            self.understood.say(*map(self.worded, {analysis.advice.sentence: None} | said))
            plots.gains(analysis.advice, most=10, ax=self._fresh_panels(1)[0])
            self.canvas.show(f"Each experiment's expected gain. {analysis.advice.sentence}")
            return "The report and advice.csv now have the details. “More” has further choices."
        self._draw_analysis(analysis)
        self.understood.say(*map(self.worded, said))
        count = len(result.inputs.expression.conditions)
        partly = count > _MOST_PANELS and not isinstance(analysis, ActivityAnalysis)
        shown = f" The picture has {_MOST_PANELS} of the {count} conditions." if partly else ""
        return f"Done. The report says how far to believe it.{shown}"

    def _fresh_panels(self, count: int, **subplots: Any) -> list[Axes]:
        """Other files need other ticks."""
        self.canvas.blank()
        return self.canvas.panels(1, count, **subplots)

    def _draw_samples(self, inputs: Inputs) -> None:
        data = inputs.expression
        genes = [tf for tf in inputs.tfs if data.find(tf) is not None] or _most_varied(data)
        *overview, curves = self._fresh_panels(3, width_ratios=[1.2, 1, 1])
        plots.samples(replace(data, simulated=False), ax=overview)
        first, genes = data.select_conditions(data.conditions[0]), genes[:_MOST_GENES]
        plots.measurements(first, genes, ax=curves)
        measured = pd.concat(first.series(gene).assign(tf=gene) for gene in genes)
        means = measured.groupby(["condition", "tf", "time"], sort=False)["value"].mean()
        self.canvas.show(
            f"When the samples were taken, which are alike, and {', '.join(genes)} over time. "
            f"{describe_design(data)} {peaks(means.reset_index(), 'value')}"
        )

    def _draw_analysis(self, analysis: Any) -> None:
        fit = analysis.fit
        if isinstance(analysis, ActivityAnalysis):
            tfs = list(analysis.leading_tfs["tf"].head(2))
            for tf, ax in zip(tfs, self._fresh_panels(len(tfs)), strict=True):
                plots.activities(fit, tf, ax=ax)
            best = {tf: fit.targets(tf)["gene"].iloc[0] for tf in tfs}
            curves = [fit.activity(*link).assign(tf=" on ".join(link)) for link in best.items()]
            self.canvas.show(
                f"Activity of {' and '.join(tfs)} on their strongest targets. "
                f"{peaks(pd.concat(curves), 'mean')}"
            )
            return
        conditions = fit.conditions[:_MOST_PANELS]
        plots.profiles(
            fit, conditions=conditions, ax=self._fresh_panels(len(conditions), sharey=True)
        )
        drawn = fit.profiles.query("kind == 'protein'")
        drawn = drawn[drawn["condition"].isin(conditions)]
        self.canvas.show(f"Inferred protein profiles, with 95% bands. {peaks(drawn, 'mean')}")


def _other_question(settings: Settings, inputs: Inputs) -> str:
    if settings["model"] != "targets" or len(inputs.tfs) <= MOST_TFS:
        return ""
    return (
        f"There are {len(inputs.tfs)} TFs, and finding targets takes up to {MOST_TFS}. For a "
        "binding list, set “question” to “TF activities”. Or else name a few under “TFs”."
    )


def _most_varied(data: Expression) -> list[str]:
    spread = np.nan_to_num(
        np.fmax.reduce(data.values, axis=1) - np.fmin.reduce(data.values, axis=1)
    )
    return [data.genes[row] for row in np.argsort(-spread)[:_MOST_GENES]]


def _downloads(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The saved fit stays out, as it can be too large for a link. `save` writes it."""
    tables = {name: content for name, content in files.items() if not name.endswith(".regulab")}
    return {"report.html": files["report.html"], "results.zip": zipped(tables)}
