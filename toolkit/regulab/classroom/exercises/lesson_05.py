"""Conditions, overlap and ROC: the two rates, the curve, and the area under it."""

import numpy as np

from regulab.classroom.exercises.exercise import Exercise
from regulab.data import FloatArray


def call_rates(scores: FloatArray, is_true: np.ndarray, threshold: float) -> tuple[float, float]:
    called = scores >= threshold
    false_positive_rate = np.mean(called[~is_true])
    true_positive_rate = np.mean(called[is_true])
    return false_positive_rate, true_positive_rate


def roc_points(scores: FloatArray, is_true: np.ndarray) -> tuple[FloatArray, FloatArray]:
    ranked = is_true[np.argsort(-scores)]
    across = np.cumsum(~ranked) / np.sum(~ranked)
    up = np.cumsum(ranked) / np.sum(ranked)
    return np.append(0, across), np.append(0, up)


def area_by_pairs(scores: FloatArray, is_true: np.ndarray) -> float:
    lead = scores[is_true][:, None] - scores[~is_true]
    return np.mean(lead > 0) + 0.5 * np.mean(lead == 0)


def _walk(ranked: np.ndarray, across: float, up: float) -> tuple[FloatArray, FloatArray]:
    return np.append(0, np.cumsum(~ranked) / across), np.append(0, np.cumsum(ranked) / up)


_FIVE = np.array([0.4, 0.9, 0.1, 0.7, 0.6]), np.array([False, True, False, False, True])
_SCORES, _DRAWS = np.random.default_rng(0).random((2, 50))
_MANY = _SCORES, _DRAWS < _SCORES**2

EXERCISES = (
    Exercise(
        call_rates,
        cases=[(*_FIVE, 0.5), (*_FIVE, 0.7), (*_MANY, 0.3)],
        hint="called[is_true] keeps only the true links, and the mean of booleans is the share "
        "that are True. ~is_true marks the absent links.",
        mistakes={
            "Return the false positive rate first.": lambda s, t, cut: call_rates(s, t, cut)[::-1],
            "A score equal to the threshold is called too: use >=.": (
                lambda s, t, cut: call_rates(s, t, cut + 1e-9)
            ),
            "You divide by all the links. Each rate is a share of only one kind of link.": (
                lambda s, t, cut: (np.mean((s >= cut) & ~t), np.mean((s >= cut) & t))
            ),
            "You divide by the calls, which gives precision. Divide by the links of each kind.": (
                lambda s, t, cut: (np.mean(~t[s >= cut]), np.mean(t[s >= cut]))
            ),
            "The false positive rate is the share of the absent links that are called.": [
                lambda s, t, cut: (np.mean(s[~t] < cut), np.mean(s[t] >= cut)),
                lambda s, t, cut: (np.mean(s[t] < cut), np.mean(s[t] >= cut)),
                lambda s, t, cut: (np.sum(s[~t] >= cut) / t.sum(), np.mean(s[t] >= cut)),
            ],
            "Those are counts. A rate is a share, from 0 to 1.": (
                lambda s, t, cut: (np.sum(s[~t] >= cut), np.sum(s[t] >= cut))
            ),
        },
    ),
    Exercise(
        roc_points,
        cases=[_FIVE, _MANY],
        hint="np.argsort sorts upwards, so sort -scores. np.cumsum(ranked) counts the true links "
        "met so far; divide by how many there are in all.",
        mistakes={
            "You walk from the worst score to the best. np.argsort sorts upwards.": (
                lambda s, t: roc_points(-s, t)
            ),
            "A true link is a step up, and an absent one a step across.": (
                lambda s, t: roc_points(s, ~t)
            ),
            "Divide each count by its own total, so that the walk ends at (1, 1).": (
                lambda s, t: _walk(t[np.argsort(-s)], len(t), len(t))
            ),
            "Count along `ranked`, which is in order of score, and not along is_true.": (
                lambda s, t: _walk(t, np.sum(~t), np.sum(t))
            ),
            "Divide the absent links by the number of absent ones, and the true by the true.": [
                lambda s, t: _walk(t[np.argsort(-s)], np.sum(t), np.sum(t)),
                lambda s, t: _walk(t[np.argsort(-s)], np.sum(t), np.sum(~t)),
            ],
            "Each step needs the count so far: np.cumsum, and not np.sum.": (
                lambda s, t: (np.array([0, 1]), np.array([0, 1]))
            ),
            "Those are counts. Turn them into shares.": lambda s, t: _walk(t[np.argsort(-s)], 1, 1),
        },
    ),
    Exercise(
        area_by_pairs,
        cases=[_FIVE, (_SCORES.round(1), _MANY[1])],
        hint="np.mean(lead > 0) is the share of pairs that the true link wins. "
        "Add half of the share that are level.",
        mistakes={
            "A tie is worth half a win, and you give it nothing.": (
                lambda s, t: np.mean(s[t][:, None] > s[~t])
            ),
            "A tie is worth half a win, and you give it a whole one.": (
                lambda s, t: np.mean(s[t][:, None] >= s[~t])
            ),
            "Add half the share of the pairs that tie: np.mean, as for the wins.": [
                lambda s, t: np.mean(s[t][:, None] > s[~t]) + np.sum(s[t][:, None] == s[~t]) / 2,
                lambda s, t: np.mean(s[t][:, None] > s[~t]) + 0.5,
            ],
            "That is how often the absent link wins.": lambda s, t: area_by_pairs(s, ~t),
        },
    ),
)
