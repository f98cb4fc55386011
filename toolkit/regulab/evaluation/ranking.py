"""Curves traced by lowering a threshold through the scores: ROC and precision-recall."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regulab.data import FloatArray, Source
from regulab.data.display import as_notebook_html
from regulab.evaluation.labels import POOLED, Labelled, Predictions, label
from regulab.runtime import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Roc:
    """Receiver operating characteristic curves.

    Attributes:
        auc: area under the pooled curve: the chance that a true link outscores a false one.
        auc_by_tf: the same for each TF; NaN where its links are all true or all false.
        curves: tf (or "pooled"), false_positive_rate, true_positive_rate, threshold.
        unscored: how many links were left out because their score is NaN.
        notes: sentences on everything that was left out.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> rl.roc(links, truth).auc_by_tf
        {'ANT': 0.75}
    """

    auc: float
    auc_by_tf: dict[str, float]
    curves: pd.DataFrame
    unscored: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return _summary("ROC: pooled AUC", self.auc, self.auc_by_tf, self.notes)

    def _repr_html_(self) -> str:
        areas = {POOLED: self.auc, **self.auc_by_tf}
        table = pd.DataFrame({"TF": list(areas), "AUC": list(areas.values())})
        for most in (0.01, 0.1):
            within = self.curves[self.curves["false_positive_rate"] <= most]
            found = within.groupby("tf")["true_positive_rate"].max()
            table[f"true positive rate at {most:.0%} false"] = table["TF"].map(found)
        return as_notebook_html("ROC curves", table, notes=self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class PrecisionRecall:
    """Precision-recall curves.

    Attributes:
        average_precision: pooled precision, averaged over the thresholds of the true links.
        average_precision_by_tf: the same for each TF; NaN where there is no curve.
        chance: the share of links that are true, which is the precision of guessing.
        curves: tf (or "pooled"), recall, precision, threshold.
        unscored: how many links were left out because their score is NaN.
        notes: sentences on everything that was left out.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> rl.precision_recall(links, truth).chance
        0.5
    """

    average_precision: float
    average_precision_by_tf: dict[str, float]
    chance: float
    curves: pd.DataFrame
    unscored: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return _summary(
            "Average precision: pooled",
            self.average_precision,
            self.average_precision_by_tf,
            self.notes,
        )

    def _repr_html_(self) -> str:
        areas = {POOLED: self.average_precision, **self.average_precision_by_tf}
        table = pd.DataFrame({"TF": list(areas), "average precision": list(areas.values())})
        heading = f"Precision and recall. Guessing has a precision of {self.chance:.3g}"
        return as_notebook_html(heading, table, notes=self.notes)


def roc(links: Predictions, truth: Source) -> Roc:
    """How well the scores rank true links above false ones.

    Tied scores are passed in one diagonal step, so the order of rows never matters.

    Args:
        links: a table of gene, tf, score, or any method's result. Give `scan.pairs` for the pair
            ROC: "ANT+BEE" is true where both links are.
        truth: the true links, as anything that `read_links` takes.

    Returns:
        The `curves` and the area under them, pooled as `auc` and for each TF as `auc_by_tf`.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> rl.roc(links, truth).auc  # three of the four true-false pairs are in order
        0.75
    """
    labelled = label(links, truth)
    counts, notes = _counts_by_tf(labelled)
    curves, areas = {}, dict.fromkeys(labelled.groups, np.nan)
    for tf, (threshold, true, false) in counts.items():
        true_rate, false_rate = np.append(0, true / true[-1]), np.append(0, false / false[-1])
        areas[tf] = float(np.trapezoid(true_rate, false_rate))
        curves[tf] = (false_rate, true_rate, np.append(np.inf, threshold))
    table = _stacked(curves, "false_positive_rate", "true_positive_rate", "threshold")
    return Roc(areas.pop(POOLED), areas, table, labelled.unscored, notes)


def precision_recall(links: Predictions, truth: Source) -> PrecisionRecall:
    """What share of the calls is right, against what share of the true links is found.

    Unlike ROC, it shows the cost of true links being rare.

    Args:
        links: a table of gene, tf, score, or any method's result.
        truth: the true links, as anything that `read_links` reads.

    Returns:
        The `curves` and the `average_precision`, for each TF and pooled.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> round(rl.precision_recall(links, truth).average_precision, 2)
        0.83
    """
    labelled = label(links, truth)
    counts, notes = _counts_by_tf(labelled)
    curves, areas = {}, dict.fromkeys(labelled.groups, np.nan)
    for tf, (threshold, true, false) in counts.items():
        recall, precision = true / true[-1], true / (true + false)
        areas[tf] = float(np.diff(recall, prepend=0) @ precision)
        curves[tf] = (recall, precision, threshold)
    table = _stacked(curves, "recall", "precision", "threshold")
    chance = float(labelled.correct.mean())
    return PrecisionRecall(areas.pop(POOLED), areas, chance, table, labelled.unscored, notes)


def best_first(score: FloatArray) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The order of falling score, and the last place in it of each run of equal scores."""
    order = np.argsort(-score)
    ranked = score[order]
    return order, np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))


def calls(score: FloatArray, correct: NDArray[np.bool_]) -> tuple[FloatArray, ...]:
    """Each distinct score, falling, with the numbers of true and of false calls at or above it."""
    order, ends = best_first(score)
    true = np.cumsum(correct[order], dtype=float)[ends]
    return score[order[ends]], true, ends + 1 - true


def _counts_by_tf(labelled: Labelled) -> tuple[dict[str, tuple[FloatArray, ...]], tuple[str, ...]]:
    counts, notes = {}, list(labelled.notes)
    for tf, (score, correct) in labelled.by_group().items():
        lacking = "true" if not correct.any() else "false" if correct.all() else None
        if not lacking:
            counts[tf] = calls(score, correct)
        elif tf == POOLED:
            raise InputError(f"None of the scored links is {lacking}; a curve needs both kinds.")
        else:
            notes.append(f"{tf} has no curve, because none of its scored links is {lacking}.")
    linked = labelled.truth.to_numpy(bool)
    real = sum(int(linked[:, tfs].all(axis=1).sum()) for tfs in labelled.members)
    if missed := real - int(labelled.correct.sum()):
        notes.append(f"Left out {missed} of {real} true links that were given no score.")
    return counts, tuple(notes)


def _stacked(curves: Mapping[str, tuple[FloatArray, ...]], *columns: str) -> pd.DataFrame:
    tf = np.repeat(np.array(list(curves), object), [len(curve[0]) for curve in curves.values()])
    values = np.hstack([np.array(curve) for curve in curves.values()])
    return pd.DataFrame({"tf": tf, **dict(zip(columns, values, strict=True))})


def _summary(title: str, pooled: float, by_tf: dict[str, float], notes: tuple[str, ...]) -> str:
    each = ", ".join(f"{tf} {area:.3f}" for tf, area in by_tf.items())
    return "\n".join([f"<{title} {pooled:.3f}; {each}>", *notes])
