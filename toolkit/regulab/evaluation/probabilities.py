"""Do the probabilities mean what they say?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regulab.data import FloatArray, Source
from regulab.data.display import as_notebook_html
from regulab.evaluation.labels import Labelled, Predictions, label
from regulab.runtime import InputError

_Z_95 = 1.959964


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """Stated probabilities beside how often they came true.

    Attributes:
        expected_error: the gap between the two, averaged over bins by their numbers of links.
        brier: the mean squared difference between probability and outcome (0 or 1).
        bins: a row per bin that holds a link: links, predicted, observed, and the 95% Wilson
            interval of observed as lower and upper.
        unscored: how many links were left out because their score is NaN.
        notes: sentences on everything that was left out.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT"})
        >>> links["probability"] = [0.9, 0.7, 0.6, 0.2]
        >>> rl.calibration(links, truth, bins=2).bins["links"].tolist()
        [1, 3]
    """

    expected_error: float
    brier: float
    bins: pd.DataFrame
    unscored: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return "\n".join([f"<{self._heading}>", *self.notes])

    def _repr_html_(self) -> str:
        return as_notebook_html(self._heading, self.bins, notes=self.notes)

    @property
    def _heading(self) -> str:
        return f"Calibration: expected error {self.expected_error:.3f}, Brier {self.brier:.3f}"


def calibration(links: Predictions, truth: Source, bins: int = 10) -> Calibration:
    """Sort links by their `probability` into equally wide bins, and see how many are true.

    Args:
        links: a table of gene, tf, probability, or a result that has one.
        truth: the true links, as anything that `read_links` reads.
        bins: how many divide the range from 0 to 1.

    Returns:
        The `bins`, with the `expected_error` and the `brier` score over all of them.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT"})
        >>> links["probability"] = [0.9, 0.7, 0.6, 0.2]
        >>> rl.calibration(links, truth, bins=2).bins["observed"].round(2).tolist()
        [0.0, 0.67]
    """
    if not isinstance(bins, int | np.integer) or not 1 <= bins <= 10_000:
        raise InputError(f"bins must be a whole number from 1 to 10000, not {bins!r}.")
    labelled = _probabilities(links, truth)
    which = np.minimum((labelled.score * bins).astype(int), bins - 1)
    _, which, count = np.unique(which, return_inverse=True, return_counts=True)
    predicted = np.bincount(which, labelled.score) / count
    observed = np.bincount(which, labelled.correct) / count
    lower, upper = _wilson_interval(observed, count)
    columns = {"links": count, "predicted": predicted, "observed": observed}
    return Calibration(
        expected_error=float(np.average(abs(predicted - observed), weights=count)),
        brier=_brier(labelled),
        bins=pd.DataFrame(columns | {"lower": lower, "upper": upper}),
        unscored=labelled.unscored,
        notes=labelled.notes,
    )


def brier_score(links: Predictions, truth: Source) -> float:
    """The mean squared error of the probabilities: 0 is perfect, 0.25 is always saying a half.

    Args:
        links: a table of gene, tf, probability, or a result that has one.
        truth: the true links, as anything that `read_links` reads.

    Returns:
        A number from 0 to 1.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT"})
        >>> links["probability"] = [0.9, 0.7, 0.6, 0.2]
        >>> round(rl.brier_score(links, truth), 3)
        0.175
    """
    return _brier(_probabilities(links, truth))


def _brier(labelled: Labelled) -> float:
    return float(np.mean((labelled.score - labelled.correct) ** 2))


def _probabilities(links: Predictions, truth: Source) -> Labelled:
    labelled = label(links, truth, "probability")
    # A sum over patterns may pass 1 by a rounding error.
    if labelled.score.min() < 0 or labelled.score.max() > 1 + 1e-6:
        raise InputError("Probabilities must lie between 0 and 1.")
    return labelled


def _wilson_interval(share: FloatArray, count: np.ndarray) -> tuple[FloatArray, FloatArray]:
    pull = _Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
