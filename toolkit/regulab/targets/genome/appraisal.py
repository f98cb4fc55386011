"""Decide what a scan's probabilities can rest on.

* The **equations**, if they predict hidden known targets about as well as a description learned
  from the genome does, and the known links neither contradict them nor are found far better by
  resemblance. With few points any profiles could fit, so the hidden links must then be found too.
  Each pattern is then weighed against the background class.
* Otherwise the **known targets**, if they can be told from other genes. They set how much
  resemblance counts, and how much the equations do.
* Otherwise nothing: the result is a **ranking**, and no probability is high.
"""

from functools import cached_property

import numpy as np
from scipy.special import expit

from regulab.data import FloatArray
from regulab.runtime import Progress
from regulab.targets.engine.scanning.job import Job
from regulab.targets.genome.background import Background
from regulab.targets.genome.known_targets import LEAST_GAIN, KnownTargets
from regulab.targets.genome.refits import Glance
from regulab.targets.genome.survey import Survey
from regulab.targets.model import Method
from regulab.targets.priors import link_log_odds, log_pattern_prior

# The equations are taken as right until the known targets beat them by so many nats.
_OVERRULING_GAIN, _OVERRULING_GAIN_A_LINK = 8.0, 0.4
_WRONGLY_LISTED = 0.3  # the share of listed links taken as false, so that a miss is no disaster
_SORTING_POWER = 0.5  # on the evidence, as all genes share the profiles' errors. Set on simulations
_FLOOD = 0.8  # equations that give the usual gene this probability find known links by default
_MOST_BACKGROUND_UNCHECKED = 0.5  # with no known links, the equations must explain most genes


class Appraisal:
    def __init__(self, job: Job, method: Method, progress: Progress) -> None:
        self.survey = Survey(job, method, progress)
        self.background, self.known_targets = Background(self.survey), KnownTargets(self.survey)
        self.equations_hold = self._suitable() and not (
            self.survey.has_known and (self._contradicted() or self._overruled())
        )

    def _suitable(self) -> bool:
        background = self.background
        if not self.survey.has_known:
            explained = background.can_misfit and bool(background.genome)
            return explained and background.fitted.share < _MOST_BACKGROUND_UNCHECKED
        if background.can_misfit:
            return background.all_fit or bool(background.known_targets)
        return bool(background.genome and background.known_targets) and self._gain > LEAST_GAIN

    def _contradicted(self) -> bool:
        """Whether the equations give the known genes to the wrong TFs, as under decoy TFs.

        A short course leaves them unsure, and so says little either way. That is no contradiction.
        """
        survey = self.survey
        if self.background.plainly_fit:  # then it is the list that is wrong
            return False
        # Training on a gene flatters it, so refits are needed only if that is not enough.
        if sorting_gain(survey.glance(survey.known_rows), survey.listed) > 0:
            return False
        return sorting_gain(survey.hidden[0], survey.listed) < -LEAST_GAIN

    def _overruled(self) -> bool:
        """Whether the equations miss hidden known links that resemblance finds."""
        if self.background.all_fit and not self.known_targets.stand_out:
            return False
        own, usual = self._hidden_links
        # A list may hold only the clearest targets, which resemblance then picks out better.
        clearly_found = usual.mean() < _FLOOD and own.mean() > (1 + usual.mean()) / 2
        if clearly_found and self.background.can_misfit:
            return False
        margin = max(_OVERRULING_GAIN, _OVERRULING_GAIN_A_LINK * len(own))
        return bool(self.known_targets.listing.gain > max(self._gain, 0) + margin)

    @cached_property
    def _hidden_links(self) -> tuple[FloatArray, FloatArray]:
        """Each one's probability under the equations, and its TF's mean over the genome."""
        survey, background = self.survey, self.background
        hidden = survey.hidden[0]
        follows = expit(-background.log_odds(survey.known_rows, hidden))
        own = expit(link_log_odds(hidden.log_evidence)) * follows[:, None]
        usual = expit(link_log_odds(survey.seen.log_evidence)) * background.follows[:, None]
        return own[survey.listed], usual.mean(axis=0)[survey.listed.nonzero()[1]]

    @property
    def _gain(self) -> float:
        """By how many nats the equations predict which genes are listed better than chance does."""
        own, usual = self._hidden_links
        return float(np.log((1 - _WRONGLY_LISTED) * own / (usual + 1e-12) + _WRONGLY_LISTED).sum())


def sorting_gain(found: Glance, listed: np.ndarray) -> float:
    """The log likelihood ratio of a (genes, TFs) table of known links: that it follows the
    equations' evidence, against that it has nothing to do with it.

    Each TF's chances are set against their own mean, so that an incomplete list costs nothing.
    """
    rates = (listed.sum(axis=0) + 0.5) / (len(listed) + 1)
    linked = expit(link_log_odds(_SORTING_POWER * found.log_evidence + log_pattern_prior(rates)))
    chances = (1 - _WRONGLY_LISTED) * linked + _WRONGLY_LISTED * rates
    usual = chances.mean(axis=0)
    return float(np.log(np.where(listed, chances / usual, (1 - chances) / (1 - usual))).sum())
