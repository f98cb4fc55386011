"""Weigh the equations against a background class: genes that follow something else."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from regulab.data import FloatArray
from regulab.targets.genome.densities import (
    Densities,
    Learned,
    class_shares,
    misfit_chances,
    misfit_share,
)
from regulab.targets.genome.known_targets import LEAST_GAIN
from regulab.targets.genome.refits import Glance, displaced
from regulab.targets.genome.survey import Survey, Weighed
from regulab.targets.grid import IntArray
from regulab.targets.priors import log_total
from regulab.targets.scan_result import Grounds

# The equations suit some genes if they plainly miss at most this share of them, and the median one
# trails the learned density by at most so many nats. On their own simulations the two are level.
_MOST_MISFIT, _WORST_LEAD = 0.25, -3.0
_FEWEST_POINTS = 10  # with fewer, even random genes posing as TFs can fit a real genome
_NO_MISFIT = 0.02  # on their own simulations, the equations plainly miss less than this
_DECOY_GENES = 60, 200  # so many are tried under each decoy, the second lot only if there is doubt
_MOST_SHARE = 0.995  # so that no gene is background for certain
# Either density can be off by a few nats. So a gene's lead is tempered, and counts for at most
# these odds in favour of the equations and of the background. Set on simulations.
_LEAD_POWER, _MOST_FOR, _MOST_AGAINST = 0.3, 100, 15


class Suitability(NamedTuple):
    """Of the equations to some genes: the share plainly missed, and the median lead in nats."""

    misfit: float
    lead: float

    def __bool__(self) -> bool:
        return self.misfit <= _MOST_MISFIT and self.lead > _WORST_LEAD


class BackgroundClass(NamedTuple):
    """Holds `share` of the genes: plain misfits, and genes that fit by accident.

    Attributes:
        misfit: the share of plain misfits. Any beyond `share` are targets that were missed.
        density: learned from the plain misfits alone. Genes that fit would teach it their own
            curves, so that a regulon would count against its members.
        offset: another gene's log odds of being background are this, less the tempered lead of the
            equations over `density`.
    """

    share: float
    misfit: float
    density: Learned
    offset: float = 0.0

    def log_odds(self, over_smooth: FloatArray, over_learned: FloatArray) -> FloatArray:
        """For genes on which the equations have these leads."""
        usual = logit(self.share)
        log_odds = logit(self._chances(over_smooth, over_learned))
        return np.clip(log_odds, usual - np.log(_MOST_FOR), usual + np.log(_MOST_AGAINST))

    def calibrated(self, over_smooth: FloatArray, over_learned: FloatArray) -> "BackgroundClass":
        """With the offset at which these genes' probabilities average `share`."""

        def excess(offset: float) -> float:
            chances = self._replace(offset=offset)._chances(over_smooth, over_learned)
            return chances.mean() - self.share

        reach = _LEAD_POWER * np.abs(over_learned).max() + 20
        if excess(-reach) >= 0:
            return self._replace(offset=-reach)
        return self._replace(offset=brentq(excess, -reach, reach, xtol=1e-4))

    def _chances(self, over_smooth: FloatArray, over_learned: FloatArray) -> FloatArray:
        plainly = min(self.share / self.misfit, 1) * misfit_chances(over_smooth, self.misfit)
        return plainly + (1 - plainly) * expit(self.offset - _LEAD_POWER * over_learned)


class Background:
    """How well the equations suit the genome, and which genes they are not about."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._overall = survey, survey.seen.overall
        self._densities = densities = Densities(survey.job, survey.reference)
        self._smooth = densities.smooth(densities.reference)
        self._over_smooth = self._overall - self._smooth
        self._learned = densities.learn(np.ones(len(survey.reference)))
        lead = np.median(self._overall - self._learned.log_density(densities.reference))
        self.genome = Suitability(misfit_share(self._over_smooth), float(lead))
        self._missed = misfit_chances(self._over_smooth, self.genome.misfit)

    @cached_property
    def _points_and_parameters(self) -> tuple[int, int]:
        """Of a gene's curve, whose parameters are all but its noise."""
        job = self._survey.job
        return len(np.unique(job.points)), len(job.first_prior().mean) - 1

    @property
    def can_misfit(self) -> bool:
        """Whether there are so many points that the equations cannot make just any curve."""
        points, parameters = self._points_and_parameters
        return points >= max(parameters, _FEWEST_POINTS)

    @property
    def all_fit(self) -> bool:
        """Whether the equations fit every gene, though they could have missed."""
        return self.can_misfit and bool(self.genome) and self.genome.misfit < _NO_MISFIT

    @property
    def plainly_fit(self) -> bool:
        """The same with half of the points to spare, so that few genes can fit by accident."""
        points, parameters = self._points_and_parameters
        return self.all_fit and points >= 2 * parameters

    @cached_property
    def known_targets(self) -> Suitability:
        """To the hidden ones."""
        targets = self._survey.listed.any(axis=1)
        curves = self._densities.curves(self._survey.known_rows[targets])
        overall = self._survey.hidden[0].overall[targets]
        lead = np.median(overall - self._learned.log_density(curves))
        return Suitability(misfit_share(overall - self._densities.smooth(curves)), float(lead))

    def _share_by_decoys(self) -> float:
        """Many background genes fit the equations by accident, so plain misfits are only a part.

        To such a gene the TFs' profiles are one more decoy. So its density is the mean of those
        under each decoy, under the TFs' own profiles, and as any smooth curve. Genes that no
        profile could fit, such as flat ones, are no sign of accidents, and have their own class.
        """
        survey, classes = self._survey, np.empty((0, 3))
        decoys = [survey.job.under(decoy) for decoy in displaced(survey.job.fit)]
        for genes in _DECOY_GENES:
            survey.progress(0.8, "Trying decoy profiles")
            new = slice(len(classes), genes)
            rows, own, smooth = survey.reference[new], self._overall[new], self._smooth[new]
            each = [own, smooth, *(Glance.at(job, rows, survey.method).overall for job in decoys)]
            accident = log_total(np.column_stack(each)) - np.log(len(each))
            classes = np.vstack([classes, np.column_stack([own, accident, smooth])])
            shares = class_shares(classes)
            if 1 - shares[0] < _NO_MISFIT or len(classes) == len(survey.reference):
                break
        # Errors in the profiles pass for a few accidents, so the gain over none must be clear.
        gain = (log_total(classes + np.log(shares + 1e-300)) - classes[:, 0]).sum()
        clear = _LEAD_POWER * gain > LEAST_GAIN
        return float(min(1 - shares[0], _MOST_SHARE)) if clear else self.genome.misfit

    @cached_property
    def _fitted(self) -> tuple[BackgroundClass, FloatArray]:
        """The class, and the reference genes' log odds of it."""
        missed, density = self.genome.misfit, self._densities.learn(self._missed)
        share = missed if self.plainly_fit else self._share_by_decoys()
        leads = self._overall - density.log_density(self._densities.reference)
        fitted = BackgroundClass(share, missed, density).calibrated(self._over_smooth, leads)
        return fitted, fitted.log_odds(self._over_smooth, leads)

    @property
    def fitted(self) -> BackgroundClass:
        return self._fitted[0]

    def log_odds(self, rows: IntArray, glance: Glance) -> FloatArray:
        """That each of these genes is background."""
        if not self._survey.job.fit.model.background:
            return np.full(len(rows), -np.inf)
        curves, overall = self._densities.curves(rows), glance.overall
        learned = self.fitted.density.log_density(curves)
        return self.fitted.log_odds(overall - self._densities.smooth(curves), overall - learned)

    @cached_property
    def _judged(self) -> FloatArray:
        """Every gene's log odds, or NaN until they are asked for."""
        job, reference = self._survey.job, self._survey.reference
        log_odds = np.full(len(job.expression.genes), np.nan)
        log_odds[reference] = self._fitted[1] if job.fit.model.background else -np.inf
        log_odds[job.tf_rows[job.tf_rows >= 0]] = np.nan
        return log_odds

    def _own_log_odds(self, rows: IntArray) -> FloatArray:
        """The same under the survey's own profiles, by which no TF may explain itself."""
        if len(new := rows[np.isnan(self._judged[rows])]):
            glance = self._survey.glance(new)
            glance.log_evidence[self._survey.job.explains_itself(new)] = -np.inf
            self._judged[new] = self.log_odds(new, glance)
        return self._judged[rows]

    def follow(self, rows: IntArray) -> FloatArray:
        """Each of these genes' probability of not being background."""
        return expit(-self._own_log_odds(rows))

    @property
    def follows(self) -> FloatArray:
        """The reference genes'."""
        return self.follow(self._survey.reference)

    @property
    def share(self) -> float:
        return float(1 - self.follows.mean())

    def weigh(self, rows: IntArray, found: Glance, log_prior: FloatArray, trust: float) -> Weighed:
        """The background joins the pattern "none", whose evidence becomes a weighted mean.

        The survey decides whether a gene is background, and `found` between the patterns.
        """
        share, log_odds = self.share, self._own_log_odds(rows)
        log_prior = log_prior + np.log1p(-share)
        joint = trust * found.log_evidence + log_prior
        joint[:, 0] = np.logaddexp(joint[:, 0], log_total(joint) + log_odds)
        log_prior[0] = np.log(np.exp(log_prior[0]) + share)
        grounds = Grounds(
            basis="equations",
            trust=pd.Series(trust, self._survey.job.fit.tfs),
            background_share=share,
            background=expit(log_odds),
            resemblance=np.zeros(found.mean_weights.shape),
            account=self._account(trust),
        )
        return Weighed(joint - log_prior, log_prior, np.sign(found.mean_weights), grounds)

    def _account(self, trust: float) -> tuple[str, ...]:
        power = "" if trust == 1 else f", which a quick scan raises to the power {trust:g}"
        first = (
            f"The equations suit these data, so the probabilities rest on their evidence{power}."
        )
        if not self._survey.job.fit.model.background:
            return (first,)
        if self.fitted.share < 0.01:
            return first, "Fewer than 1% of the genes seem to follow something else."
        decoys = "" if self.plainly_fit else ", and decoy profiles show that more fit by accident"
        return (
            first,
            f"They plainly miss {self.genome.misfit:.1%} of the genes{decoys}. In all, "
            f"{self.fitted.share:.0%} are taken to follow something else.",
        )
