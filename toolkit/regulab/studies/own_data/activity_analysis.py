"""The whole 2006 analysis of one data set: fit, and check against hidden and shuffled binding."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from regulab.activities import ActivityFit, fit_activities
from regulab.activities.edges import binds_nearly_all
from regulab.data import Inputs, as_log
from regulab.data.design import fault_cautions
from regulab.data.phrases import counted, some
from regulab.runtime import InputError, Progress, silent, stage
from regulab.studies.own_data.activity_checks import hide_binding, shared_targets, shuffled_counts
from regulab.studies.own_data.recovery import Recovery


@dataclass(frozen=True, eq=False)
class ActivityAnalysis:
    """Everything that a report on the analysis shows.

    Attributes:
        settings: every choice that the result depends on.
        recovery: of hidden binding. None if not asked for or not possible.
        separation: see `shared_targets`.
        shuffled: see `shuffled_counts`. None if not asked for.
    """

    inputs: Inputs
    fit: ActivityFit
    settings: dict[str, Any]
    recovery: Recovery | None
    separation: pd.DataFrame
    shuffled: pd.DataFrame | None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the fit remarked, beyond the notes on reading."""
        return tuple(note for note in self.fit.notes if note not in self.inputs.notes)

    @property
    def leading_tfs(self) -> pd.DataFrame:
        """The fit's TFs, those with the most edges first."""
        return self.fit.tfs.sort_values(["significant", "coherence_q"], ascending=[False, True])

    @property
    def cautions(self) -> list[str]:
        """What a reader has to know before looking at any result."""
        fit = self.fit
        cautions = {
            "These data are simulated.": fit.simulated,
            "The fit has not converged, so do not rely on these numbers.": not fit.converged,
        }
        if fit.edge_test == "link_q":
            crowded = fit.tfs["tf"][binds_nearly_all(fit.tfs["targets"], fit.tfs["unbound"])]
            cautions[
                f"Nearly every measured gene is bound by {some(crowded)}, so that binding can "
                "hardly be tested. An edge there may say only that the gene changes and has no "
                "other TF. To test it, add unbound genes to the expression data."
            ] = len(crowded) > 0
        if self.shuffled is not None:
            real, shuffled = self.shuffled.loc["link_q"]
            cautions[
                f"Shuffled binding gets {counted(shuffled, 'edge')} and the real binding {real:,}, "
                "so many of these edges may owe nothing to their TF."
            ] = 0 < real <= 10 * shuffled
        said = [sentence for sentence, applies in cautions.items() if applies]
        return [*said, *fault_cautions(self.inputs.expression)]

    @property
    def summary(self) -> list[str]:
        """The result in a few sentences."""
        fit = self.fit
        line = (
            f"Edges: {len(fit.significant()):,} of the {counted(len(fit.links), 'bound link')} of "
            f"{counted(len(fit.tfs), 'TF')}. {fit.edges_mean}"
        )
        if self.shuffled is not None:
            line += f" Shuffled binding gets {self.shuffled.at['link_q', 'shuffled']:,}."
        return [line, *([self.recovery.verdict] if self.recovery else [])]


def analyse_activities(
    inputs: Inputs,
    *,
    model: str = "default",
    gamma: float | None = None,
    check: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> ActivityAnalysis:
    """Fit gene-specific activities, and gather grounds for belief.

    Args:
        inputs: what `read_inputs` returns. Its links are the binding.
        model: "default" or "paper".
        gamma: as for `fit_activities`, which learns it if it is not given.
        check: fit again with the binding shuffled, and with a fifth of it hidden.
        seed: for those checks.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        The `fit`, with the results of the checks. `rl.output.write_results` makes a report of it.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> inputs = rl.data.prepare(yeast.expression, yeast.binding)
        >>> len(rl.studies.analyse_activities(inputs, check=False).fit.tfs)
        3
    """
    if inputs.links is None:
        raise InputError("The activity model needs binding data: which TFs bind which genes.")
    data, binding = as_log(inputs.expression), inputs.links
    options: dict[str, Any] = {"model": model, "gamma": gamma, "seed": seed}
    fit = fit_activities(data, binding, progress=stage(progress, 0, 0.4), **options)
    recovery = shuffled = None
    if check:
        shuffling = stage(progress, 0.4, 0.8, "Checking on shuffled binding")
        shuffled = shuffled_counts(data, binding, fit, shuffling, **options)
        hiding = stage(progress, 0.8, 1, "Checking on hidden binding")
        recovery = hide_binding(data, binding, hiding, **options)
    return ActivityAnalysis(inputs, fit, options, recovery, shared_targets(binding), shuffled)
