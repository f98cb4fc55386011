"""One run of the Workbench: simulate, train, scan and score, with other methods beside it."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pandas as pd

import regulab as rl
from regulab.apps.workbench.changes import changes
from regulab.data import Expression, prepare
from regulab.evaluation import Roc
from regulab.runtime import Progress, RegulabError, stage
from regulab.simulation import Scenario, Simulation, load_scenario, scenario_names
from regulab.studies.papers.two_models import CHIP_ALONE, LINK_TEST, compare_models
from regulab.targets import Fit, Grounds, Scan

Method = Callable[[Expression, pd.DataFrame], Any]
"""From the data and the known links to anything that `roc` takes."""

METHOD_NAMES = {"quick": "quick fit", "full": "full posterior"}
_NOTABLE_BACKGROUND = 0.1  # a world without bystanders can show a few percent
_ROUGH_GENES = 100


@dataclass(frozen=True, eq=False)
class Pin:
    """What stays of an earlier run."""

    scenario: Scenario
    method: str
    links: pd.DataFrame
    roc: Roc

    def repeats(self, other: "Pin") -> bool:
        """Whether both are the same analysis of the same data."""
        return self.method == other.method and not changes(self.scenario, other.scenario)

    def label(self, present: "Pin") -> str:
        """All that sets it apart from the present run, or from the other scenario that it is of."""
        name, words, reference = self.scenario.name, [], present.scenario
        if name != reference.name and name in scenario_names():
            words, reference = [name], load_scenario(name).replace(seed=reference.seed)
        words += changes(self.scenario, reference).values()
        words += [METHOD_NAMES[self.method]] * (self.method != present.method)
        return ", ".join(words) or "this run"


@dataclass(frozen=True, eq=False)
class Run:
    """A simulated experiment and its analysis.

    Attributes:
        rough: only the first few genes were scanned, to have something to show.
        rivals: the curves of the 2006 model and its ChIP, by label.
        methods: those of the user's methods, or a sentence on why there are none.
        companions: runs that were made along with it, to be pinned.
    """

    simulation: Simulation
    fit: Fit
    found: Scan
    roc: Roc
    rough: bool = False
    rivals: dict[str, Roc] = field(default_factory=dict)
    methods: dict[str, Roc | str] = field(default_factory=dict)
    companions: tuple[Pin, ...] = ()

    def is_of(self, scenario: Scenario, method: str | None) -> bool:
        """Whether this run has these settings. Any method will do for None."""
        return self.simulation.scenario == scenario and method in (None, self.fit.method)

    @property
    def others(self) -> dict[str, Roc]:
        """Every other method's curves on the same data."""
        return {k: v for k, v in self.methods.items() if isinstance(v, Roc)} | self.rivals

    def summary(self) -> str:
        """A sentence on the method, and on anything that went wrong, in everyday words."""
        sentences = [
            f"{METHOD_NAMES[self.fit.method].capitalize()}: pooled AUC {self.roc.auc:.2f}."
        ]
        if self.fit.diagnostics is None:
            sentences.append("Its bands are approximate.")
        elif self.fit.converged:
            sentences.append("The calculation passed its checks.")
        else:
            sentences.append("The calculation did NOT settle, so take its results as rough.")
        sentences += [_on_the_grounds(self.found), *self.roc.notes]
        sentences += [each for each in self.methods.values() if isinstance(each, str)]
        return " ".join(filter(None, sentences))

    def pin(self) -> Pin:
        """The part of this run that is worth keeping."""
        return Pin(self.simulation.scenario, self.fit.method, self.found.links, self.roc)


def analyse(
    scenario: Scenario, method: Literal["quick", "full"], progress: Progress
) -> Generator[Run, None, Run]:
    """The steps that the script writes out. Before a long quick scan comes a rough run."""
    progress(0, "simulating")
    simulation = rl.simulate(scenario)
    given = prepare(simulation.expression, simulation.known)  # once, for both steps
    expression, truth = given.expression, simulation.truth
    fit = rl.train(expression, given.links, method=method, progress=stage(progress, 0, 0.5))
    has_a_curve = 0 < truth.to_numpy()[:_ROUGH_GENES].mean() < 1
    if method == "quick" and len(truth) >= 5 * _ROUGH_GENES and has_a_curve:
        first = expression.select_genes([*expression.genes[: _ROUGH_GENES - len(truth)]])
        found = rl.scan(fit, first, progress=stage(progress, 0.5, 0.6))
        yield Run(simulation, fit, found, rl.roc(found.links, truth[:_ROUGH_GENES]), rough=True)
    found = rl.scan(fit, expression, progress=stage(progress, 0.6, 1))
    return Run(simulation, fit, found, rl.roc(found.links, truth))


def with_2006_model(run: Run, progress: Progress) -> Run:
    """The 2006 model needs binding data, so it gets simulated ChIP, whose own curve comes too."""
    rocs = compare_models(run.simulation, run.found, progress=progress).rocs(all_links=True)
    return replace(run, rivals={"2006 + ChIP": rocs[LINK_TEST], CHIP_ALONE: rocs[CHIP_ALONE]})


def with_methods(run: Run, methods: Mapping[str, Method], progress: Progress) -> Run:
    """Each gets copies of what the scan got. One that fails costs only its own curve."""
    simulation, outcomes = run.simulation, dict[str, Roc | str]()
    for index, (name, method) in enumerate(methods.items()):
        progress(index / len(methods), f"running {name}")
        expression = replace(
            simulation.expression,
            samples=simulation.expression.samples.copy(),
            values=simulation.expression.values.copy(),
        )
        try:
            outcomes[name] = rl.roc(method(expression, simulation.known.copy()), simulation.truth)
        except Exception as error:
            kind = "" if isinstance(error, RegulabError) else f"{type(error).__name__}: "
            outcomes[name] = f"“{name}” has no curve. {kind}{str(error).rstrip('.')}."
    return replace(run, methods=outcomes)


def _on_the_grounds(found: Scan) -> str:
    """Nothing if the equations suit nearly every gene."""
    match found.grounds:
        case Grounds(basis="ranking"):
            return "The scan's checks failed, so its probabilities are only a ranking."
        case Grounds(basis="known targets"):
            return "The equations fit poorly, so the scan leans on the known targets."
        case Grounds(background_share=share) if share >= _NOTABLE_BACKGROUND:
            return f"The scan takes {share:.0%} of the genes for bystanders."
    return ""
