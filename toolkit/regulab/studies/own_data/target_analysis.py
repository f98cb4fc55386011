"""The whole 2012 analysis of one data set: train, scan, compare and check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from regulab.baselines import METHODS
from regulab.data import Inputs, Source, prepare_links
from regulab.data.design import fault_cautions
from regulab.evaluation import Roc, roc
from regulab.runtime import InputError, Progress, dry_run, settings_called, silent, stage
from regulab.studies.design.advice import advise, check_request
from regulab.studies.design.advice_result import Advice
from regulab.studies.own_data.decoys import CALLED, decoy_calls
from regulab.studies.own_data.recovery import MODEL, Recovery
from regulab.studies.own_data.target_checks import HeldOut, hold_out, tf_separation
from regulab.targets import Fit, Model, Scan, scan, train
from regulab.targets.model import Method, as_model
from regulab.targets.scanner import check_scan_size, usual_rows

EDGE = 0.5
"""The least probability of a link in network.csv."""

_PRIOR_SETTINGS = {"link_rate", "binding", "bound", "unbound"}
WEAKER = (
    "No known links were given, so the TF profiles rest on the TFs' mRNA alone. This is weaker "
    "than training on known targets, and there are no links to check the result against."
)
USED_TWICE = (
    "Every gene is a training gene, so those were scanned. Their probabilities are optimistic; "
    "held_out.csv has fairer ones."
)


@dataclass(frozen=True, eq=False)
class TargetAnalysis:
    """Everything that a report on the analysis shows.

    Attributes:
        settings: every choice that the result depends on.
        baselines: each baseline's links, by name.
        rocs: the scan and the baselines against the truth, if that was given.
        recovery, specificity, held_out: see `HeldOut`.
        decoys: see `decoy_calls`. Like those three, None if not asked for or not possible.
        separation: see `tf_separation`.
        advice: which experiment to do next, if that was asked.
    """

    inputs: Inputs
    fit: Fit
    found: Scan
    settings: dict[str, Any]
    baselines: dict[str, pd.DataFrame]
    rocs: dict[str, Roc]
    recovery: Recovery | None
    specificity: Recovery | None
    held_out: pd.DataFrame | None
    decoys: pd.DataFrame | None
    separation: pd.DataFrame
    advice: Advice | None = None

    def advised(self, progress: Progress = silent, **request: Any) -> "TargetAnalysis":
        """With advice, which the checks on hidden links and decoys may discredit too.

        Args:
            request: for `advise`.
        """
        data, seed = self.inputs.expression, self.settings["seed"]
        advice = advise(self.found, data, seed=seed, progress=progress, **request)
        possible = {
            "decoy TFs get many links too": self._fooled,
            "hidden known links are found no better than by chance": self.recovery
            and not self.recovery.beats_chance,
        }
        failed = [doubt for doubt, applies in possible.items() if applies]
        return replace(self, advice=replace(advice, doubts=(*advice.doubts, *failed)))

    @property
    def _fooled(self) -> bool:
        if self.decoys is None:
            return False
        return self.decoys["decoy_calls"].sum() > max(self.decoys["calls"].sum() / 4, 5)

    @property
    def notes(self) -> tuple[str, ...]:
        """What training and scanning remarked, beyond the notes on reading."""
        said = dict.fromkeys([*self.fit.notes, *self.found.notes])
        return tuple(note for note in said if note not in self.inputs.notes)

    @property
    def _scans_training_genes(self) -> bool:
        names = self.found.names
        genes = self.found.log_evidence.index.difference(
            [names.names[row] for row in names.positions(self.fit.tfs) if row >= 0]
        )
        return bool(genes.isin(self.fit.training_genes).any())

    @property
    def cautions(self) -> list[str]:
        """What a reader has to know before looking at any result."""
        failed = len(self.found.failed)
        grounds = self.found.grounds
        possible = {
            f"{self.decoy_verdict} Do not believe these probabilities.": self._fooled,
            "The checks give no grounds for a confident link, so this is only a ranking, and "
            "network.csv is empty.": grounds
            and grounds.basis == "ranking"
            and not (self.found.links["probability"] >= EDGE).any(),
            "These data are simulated.": self.inputs.expression.simulated,
            WEAKER: self.inputs.links is None,
            USED_TWICE: self._scans_training_genes,
            "Training has not converged: do not rely on these numbers.": not self.found.converged,
            f"The calculation failed for {failed} of the genes, which are left blank.": failed,
        }
        said = [sentence for sentence, applies in possible.items() if applies]
        return [*said, *fault_cautions(self.inputs.expression)]

    @property
    def decoy_verdict(self) -> str:
        """The decoys' calls beside the real TFs', in a sentence."""
        if self.decoys is None:
            return "No decoys were run: that was switched off, or there are too few genes."
        real, false = self.decoys[["calls", "decoy_calls"]].sum()
        return (
            f"Among the same {self.decoys['genes'].iloc[0]:,} genes, the TFs get {real:,} links "
            f"at {CALLED} or more, and random genes posing as TFs get {false:,}."
        )

    @property
    def summary(self) -> list[str]:
        """The result in a few sentences."""
        links = self.found.links
        counts = [
            f"{tf} {((links['tf'] == tf) & (links['probability'] >= CALLED)).sum():,}"
            for tf in self.fit.tfs
        ]
        lines = [
            f"Scanned {links['gene'].nunique():,} genes with the {self.fit.method} method. "
            f"Targets with a probability of {CALLED} or more: {', '.join(counts)}."
        ]
        lines += self.found.grounds.account[:1] if self.found.grounds else []
        lines += [] if self.decoys is None else [self.decoy_verdict]
        if check := self.recovery or self.specificity:
            lines.append(check.verdict)
        for name, curve in self.rocs.items():
            each = ", ".join(f"{tf} {auc:.3f}" for tf, auc in curve.auc_by_tf.items())
            lines.append(f"Against the truth, {name} has a pooled AUC of {curve.auc:.3f} ({each}).")
        return lines + ([self.advice.sentence] if self.advice else [])


def analyse_targets(
    inputs: Inputs,
    *,
    method: Method = "full",
    model: Model | str = "default",
    sampling: Mapping[str, int] | None = None,
    prior: Mapping[str, Any] | None = None,
    truth: Source | None = None,
    compare: Sequence[str] = (),
    check: bool = True,
    advice: Mapping[str, Any] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> TargetAnalysis:
    """Train on the known links, scan every other gene, and gather the grounds for belief.

    Args:
        inputs: what `read_inputs` returns.
        method: "full" or "quick", for both the fit and the scan.
        model: "default", "paper" or a Model.
        sampling: `chains` and `max_draws`, as for `train`.
        prior: a prior on links, as the arguments of `Scan.with_prior`.
        truth: links to score the result against. Inference never sees them.
        compare: names of baselines to run as well.
        check: also try to find hidden known links again, and run decoy TFs.
        advice: also rank the next experiments, with these arguments of `advise` ({} for none).
        seed: the same seed gives the same result.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        The `fit` and its scan `found`, with the results of the checks, any `rocs` against the
        truth, and any `advice`. `rl.output.write_results` makes a report of it.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> inputs = rl.data.prepare(sim.expression, sim.known)
        >>> analysis = rl.studies.analyse_targets(inputs, method="quick", check=False)
        >>> len(analysis.found.links)
        120
    """
    if unknown := [name for name in compare if name not in METHODS]:
        raise InputError(f"There is no baseline {unknown[0]!r}; try {', '.join(METHODS)}.")
    data, known, model = inputs.expression, inputs.links, as_model(model)
    tfs = inputs.tfs if known is None else None
    chosen: dict[str, Any] = {"method": method, "seed": seed, **(sampling or {})}
    dry_run(train, data, known, tfs=tfs, model=model, **chosen)

    training = [] if known is None else list(known.index)
    scanned = [data.genes[row] for row in usual_rows(data, inputs.tfs, training)]
    check_scan_size(len(scanned), len(inputs.tfs))
    given = list(inputs.tfs) if known is None else known
    for name in compare:
        dry_run(METHODS[name], data, given, genes=scanned)
    if advice is not None:
        with settings_called(**{name: f"advise_{name}" for name in advice}):
            check_request(data, inputs.tfs, scanned, **advice)
    if truth is not None:
        truth = prepare_links(truth, inputs.tfs, data.names)
        inputs = replace(inputs, notes=(*inputs.notes, *truth.notes))
        if (truth := truth[truth.index.isin(scanned)]).empty:
            raise InputError("The truth covers only training genes, and those are not scanned.")
    prior = dict(prior or {})
    if prior and not ({"link_rate", "binding"} & set(prior) and set(prior) <= _PRIOR_SETTINGS):
        raise InputError("`prior=` takes a link_rate or binding, and with that bound and unbound.")
    rates = {name: rate for name, rate in prior.items() if name != "binding"}
    if wrong := [name for name, rate in rates.items() if not 0 < rate < 1]:
        raise InputError(
            f"`{wrong[0]}=` is a probability between 0 and 1, not {rates[wrong[0]]:g}."
        )
    if "binding" in prior:
        prior["binding"] = prepare_links(prior["binding"], inputs.tfs, data.names)
        inputs = replace(inputs, notes=(*inputs.notes, *prior["binding"].notes))

    fit = train(data, known, tfs=tfs, model=model, progress=stage(progress, 0, 0.3), **chosen)
    found = scan(fit, data, seed=seed, progress=stage(progress, 0.3, 0.55))
    if prior:
        found = found.with_prior(**prior)

    others = {}
    for name in compare:
        links = METHODS[name](data, given, genes=scanned, progress=stage(progress, 0.55, 0.6)).links
        itself = data.names.positions(links["gene"]) == data.names.positions(links["tf"])
        others[name] = links[~itself].reset_index(drop=True)
    scored = {} if truth is None else {MODEL: found.links, **others}
    held, decoys = HeldOut(), None
    if check and known is not None:
        hiding = stage(progress, 0.6, 0.85, "Checking on hidden links")
        held = hold_out(data, known, model, seed, hiding)
    if check:
        posing = stage(progress, 0.85, 0.97, "Running decoy TFs")
        decoys = decoy_calls(found, data, prior.get("link_rate"), seed, posing)

    settings = chosen | vars(fit.model)
    settings |= {f"prior_{name}": rate for name, rate in rates.items()}
    analysis = TargetAnalysis(
        inputs=inputs,
        fit=fit,
        found=found,
        settings=settings,
        baselines=others,
        rocs={name: roc(links, truth) for name, links in scored.items()},
        recovery=held.recovery,
        specificity=held.specificity,
        held_out=held.links,
        decoys=decoys,
        separation=tf_separation(fit, found),
    )
    return analysis if advice is None else analysis.advised(stage(progress, 0.97, 1), **advice)
