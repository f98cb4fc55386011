"""The sections that the reports of both models share."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from regulab import plots
from regulab.data import Inputs
from regulab.data.design import describe_design
from regulab.evaluation import Roc
from regulab.evaluation.labels import POOLED
from regulab.output.page import Block, bullets, heading, new_figure, picture, table
from regulab.runtime import reword
from regulab.studies.own_data.recovery import Recovery


def what_was_read(inputs: Inputs) -> Iterator[Block]:
    data = inputs.expression
    figure = new_figure(min(max(3.0, 1 + 0.17 * len(data.conditions)), 5.5))
    plots.samples(data, ax=figure.subplots(1, 2))
    yield picture(figure, f"The samples. {describe_design(data)}")
    yield (
        "Each dot is a sample. On the right, samples lie close together if their genes are alike, "
        "and a line follows each condition through time. A dot far from its replicates, or a "
        "sharp detour, may be a swapped or mislabelled sample, which nothing here mends."
    )
    notes = dict.fromkeys([describe_design(data), *inputs.notes])
    yield bullets(reword(note, lambda setting: f"the option “{setting}”") for note in notes)
    if data.left_out:
        yield "left_out.csv names every gene that was left out, with the reason."


def settings_table(settings: Mapping[str, Any]) -> Block:
    def shown(value: object) -> object:
        if isinstance(value, tuple):
            return ", ".join(value) or "none"
        return "not set" if value is None else value

    rows = [(name, shown(value)) for name, value in settings.items()]
    return table(pd.DataFrame(rows, columns=["setting", "value"]), most=len(rows))


def roc_blocks(rocs: Mapping[str, Roc], simulated: bool) -> Iterator[Block]:
    figure = new_figure(3.8, 5.2)
    plots.roc(dict(rocs), simulated=simulated, ax=figure.subplots())
    yield picture(figure, f"ROC curves of {', '.join(rocs)}. The table below gives their areas.")
    areas = {f"AUC, {name}": {POOLED: each.auc, **each.auc_by_tf} for name, each in rocs.items()}
    rows = pd.DataFrame(areas).dropna().reset_index(names="tf")
    yield table(rows if len(rows) < 10 else rows.head(1))


def recovery_blocks(recovery: Recovery | None, simulated: bool) -> Iterator[Block]:
    yield heading("Are known links found again?")
    if recovery is None:
        yield "Not checked: that was switched off, or there are too few known links to hide some."
        return
    yield f"{recovery.design} {recovery.verdict}"
    yield (
        f"An AUC of 1 puts every known link above every other pair. This rests on "
        f"{recovery.links} links, and errors among them lower it whatever the method."
    )
    yield from roc_blocks(recovery.rocs, simulated)
