"""Choose for each TF whether its activity follows its mRNA, and which signs its links have."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from regulab.data import FloatArray, Network
from regulab.runtime import Progress
from regulab.targets.engine.scanning.job import Job
from regulab.targets.genome.densities import Densities, misfit_share
from regulab.targets.genome.refits import FOLDS, Glance, hideable, refit, tamed, without_each_fold
from regulab.targets.model import Model

_ENOUGH_STATED = 10  # so many stated signs, all alike, settle a TF's sign
# The model as given stays unless it plainly misses more than this share of the known genes, or of
# the variance of a TF's mRNA.
_MOST_MISFIT, _MOST_MRNA_MISSED = 0.08, 0.5
# A trial needs so many of a TF's targets and random genes, and for speed uses no more than so many.
_FEWEST_TARGETS, _MOST_HIDDEN = 4, 120
_FEWEST_RANDOM, _RANDOM_GENES = 30, 90
# An option must pass a t-test at this level, and gain so much AUC, or so many nats for each gene.
_CONFIDENCE, _LEAST_AUC_GAIN, _LEAST_EVIDENCE_GAIN = 0.95, 0.03, 2.0


class Option(NamedTuple):
    follows_mrna: bool
    sign: int

    def applied(self, model: Model, tfs: list[str]) -> Model:
        def grown(setting: str, wanted: bool) -> tuple[str, ...]:
            return tuple(dict.fromkeys([*getattr(model, setting), *(tfs if wanted else [])]))

        return model.replace(
            untranslated=grown("untranslated", not self.follows_mrna),
            activators=grown("activators", self.sign > 0),
            repressors=grown("repressors", self.sign < 0),
        )

    @property
    def words(self) -> str:
        activity = "follows" if self.follows_mrna else "is read from its targets instead of"
        signs = ("activates and represses", "only activates", "only represses")[self.sign]
        return f"its activity {activity} its mRNA, and it {signs}"


_FREE = Option(False, 0)
_ONE_SIGN = Option(True, 1), Option(True, -1), Option(False, 1), Option(False, -1)


class Trial(NamedTuple):
    """How each hidden link fares under a model, as (known genes, TFs). NaN where there is none.

    Attributes:
        places: the share of random genes that it outscores.
        evidence: its gene's log evidence.
    """

    places: pd.DataFrame
    evidence: pd.DataFrame


def with_stated_signs(model: Model, known: Network) -> tuple[Model, tuple[str, ...]]:
    """A TF whose many signed links all have one sign is held to it."""
    notes = []
    for tf, given in zip(known.columns, model.signs(known.columns), strict=True):
        stated = known.signs[tf].to_numpy()
        if not given and abs(stated.sum()) == np.abs(stated).sum() >= _ENOUGH_STATED:
            sign = int(np.sign(stated.sum()))
            model = Option(True, sign).applied(model, [tf])
            notes.append(
                f"{tf} only {'activates' if sign > 0 else 'represses'}, as its known links do."
            )
    return model, tuple(notes)


def choose(job: Job, progress: Progress) -> tuple[Model, dict[str, str]]:
    """The model under which hidden known targets fare best, and a note on each TF that changed.

    `job` holds a fit of the model as given. That stays, unless it misses the known genes or a TF's
    mRNA, and another option is clearly better.
    """
    model, known, notes = job.fit.model, hideable(job), {}
    enough = [tf for tf in known if known[tf].sum() >= _FEWEST_TARGETS]
    if len(job.shuffled) < _FEWEST_RANDOM or not enough or _fits(job, known):
        return model, {}
    progress(0.0, "Choosing by hidden known links")
    usual = _trial(job, known, model)

    # One misleading mRNA spoils every TF's fit, so the likeliest cases are settled first: where
    # the fit overrules the mRNA, and where it explains the targets worst.
    missed = _mrna_missed(job).filter(enough)
    leads = _leads(job, known)
    of_targets = leads @ known.iloc[: len(leads)] / known.iloc[: len(leads)].sum()
    worst = of_targets[missed.index].nsmallest(1).index
    suspects = list(missed.index[missed > _MOST_MRNA_MISSED].union(worst))
    freed = _trial(job, known, _FREE.applied(model, suspects)) if suspects else usual
    for tf in suspects:
        place, evidence = (ours[tf] - theirs[tf] for ours, theirs in zip(freed, usual, strict=True))
        likelier = _is_clear(evidence, _LEAST_EVIDENCE_GAIN) and place.mean() > -_LEAST_AUC_GAIN
        if likelier or _is_clear(place, _LEAST_AUC_GAIN):
            model = _FREE.applied(model, [tf])
            notes[tf] = _note(tf, _FREE, freed, usual)
    if notes:
        if misfit_share(leads) > _MOST_MISFIT and _fits(refit(job, known, model), known):
            return model, notes
        usual = _trial(job, known, model)

    given, tried = model, {}
    for number, option in enumerate(_ONE_SIGN, 1):
        progress(number / (1 + len(_ONE_SIGN)), "Choosing by hidden known links")
        if tfs := [tf for tf in enough if _is_open(option, tf, given, known)]:
            tried[option] = tfs, _trial(job, known, option.applied(given, tfs))
    for tf in enough:
        gains = {
            each: trial.places[tf] - usual.places[tf]
            for each, (tfs, trial) in tried.items()
            if tf in tfs
        }
        if clear := [each for each, gain in gains.items() if _is_clear(gain, _LEAST_AUC_GAIN)]:
            best = max(clear, key=lambda each: gains[each].mean())
            model = best.applied(model, [tf])
            notes[tf] = _note(tf, best, tried[best][1], usual)
    return model, notes


def unsigned(chosen: Iterable[str], given: Model, known: Network) -> tuple[str, ...]:
    """The TFs among `chosen` for which no sign was given or stated.

    A choice is kept for how well it singles out targets. A mirrored profile may do that as well,
    or better, so the choice is no evidence of a sign.
    """
    return tuple(tf for tf in chosen if not (given.signs([tf])[0] or known.signs[tf].any()))


def _is_clear(gains: pd.Series, least: float) -> bool:
    """A one-sided paired t-test, of a gain that is also large enough to matter."""
    return bool(gains.mean() > max(least, stdtrit(gains.count() - 1, _CONFIDENCE) * gains.sem()))


def _note(tf: str, option: Option, new: Trial, old: Trial) -> str:
    gain = (new.evidence[tf] - old.evidence[tf]).mean()
    return (
        f"Chosen for {tf}: {option.words}. Its hidden known targets then have an AUC of "
        f"{new.places[tf].mean():.2f} against random genes, where they had "
        f"{old.places[tf].mean():.2f}, and their log evidence changes by {gain:+.1f} each."
    )


def _is_open(option: Option, tf: str, model: Model, known: Network) -> bool:
    """Whether an option adds something, and contradicts nothing that was given or chosen."""
    stated, (given,) = known.signs[tf], model.signs([tf])
    if given or (stated == -option.sign).any():
        return False
    if option.follows_mrna:
        return tf not in model.untranslated
    # Without its mRNA, a rising activator looks like a falling repressor, unless signs are stated.
    return option.sign > 0 or bool((stated < 0).any())


def _mrna_missed(job: Job) -> pd.Series:
    """For each translated TF, the share of its mRNA's variance that the fit leaves unexplained."""
    fit = job.fit
    fitted = fit.mrna_draws[0, 0].reshape(len(fit.tfs), -1)[:, job.points]
    missed = {
        tf: np.nanvar(measured - curve) / (np.nanvar(measured) + 1e-300)
        for tf, curve, measured in zip(
            fit.tfs, fitted, job.expression.values[job.tf_rows], strict=True
        )
        if tf not in fit.model.untranslated
    }
    return pd.Series(missed, dtype=float)


def _leads(job: Job, known: Network) -> FloatArray:
    """How much better the equations explain the first known genes than any smooth curve does."""
    rows = job.rows(known.index[:_MOST_HIDDEN])
    densities = Densities(job, rows)
    return Glance.at(job, rows).overall - densities.smooth(densities.reference)


def _fits(job: Job, known: Network) -> bool:
    overruled = (_mrna_missed(job) > _MOST_MRNA_MISSED).any()
    return not overruled and misfit_share(_leads(job, known)) <= _MOST_MISFIT


def _trial(job: Job, known: Network, model: Model) -> Trial:
    places, evidence = np.full((2, *known.shape), np.nan)
    for fold, (hidden, refitted) in enumerate(without_each_fold(job, known, model)):
        hidden = hidden[hidden < _MOST_HIDDEN]
        random = job.shuffled[fold:_RANDOM_GENES:FOLDS]
        glance = Glance.at(refitted, np.append(job.rows(known.index[hidden]), random))
        own, others = np.split(tamed(glance.log_evidence), [len(hidden)])
        places[hidden] = (own[:, None] > others).mean(axis=1)
        evidence[hidden] = glance.overall[: len(hidden), None]
    return Trial(
        *(
            pd.DataFrame(np.where(known, each, np.nan), columns=known.columns)
            for each in (places, evidence)
        )
    )
