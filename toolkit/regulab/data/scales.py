"""Levels and their logarithms: telling which a table holds, and converting between them."""

from dataclasses import replace

import numpy as np

from regulab.data.counts import MIN_GENES_TO_NORMALISE
from regulab.data.expression import Expression, FloatArray
from regulab.runtime import InputError

LARGEST_LOG = 30.0
_GENES_TO_JUDGE_SPREAD = 100


def guess_scale(values: FloatArray) -> tuple[str, str]:
    """One of "counts", "log" or "level", with the reason. Every row needs at least one value."""
    seen = values[np.isfinite(values)]
    low, high = seen.min(), seen.max()
    whole = low >= 0 and bool((seen == np.rint(seen)).all())
    if whole and high > LARGEST_LOG and len(values) >= MIN_GENES_TO_NORMALISE:
        return "counts", "all are whole numbers"
    if max(high, -low) > LARGEST_LOG:
        return "level", "they are too large for logarithms"
    # Noise takes a level a little below zero; a logarithm goes far below.
    if (seen < 0).mean() > 0.25 or ((seen < 0).mean() > 0.02 and -low > 0.15 * high):
        return "log", "many are negative"
    peaks, troughs = np.nanmax(values, axis=1), np.nanmin(values, axis=1)
    upper = peaks >= np.median(peaks)
    steady = np.median(troughs[upper]) > 0.6 * np.median(peaks[upper])
    if len(values) >= _GENES_TO_JUDGE_SPREAD and steady and high > 5 and not whole:
        return "log", f"none is above {high:.3g} and genes vary little around their means"
    return "level", "few or none are negative"


def as_levels(expression: Expression) -> Expression:
    """Amounts of mRNA, which the kinetic model needs."""
    if expression.scale == "level":
        return expression
    levels = np.exp2(expression.values)
    return replace(
        expression,
        values=levels,
        sd=None if expression.sd is None else np.log(2) * levels * expression.sd,
        scale="level",
        notes=(*expression.notes, "Turned log values into levels as 2^value."),
    )


def as_log(expression: Expression) -> Expression:
    """Base-2 logarithms, which the activity model needs.

    An offset of 5% of the median positive level keeps zeros finite in any unit.
    """
    if expression.scale == "log":
        return expression
    positive = expression.values[expression.values > 0]
    if not positive.size:
        raise InputError("No level is above zero. If these are logarithms, set scale to 'log'.")
    offset = 0.05 * float(np.median(positive))
    shifted = np.maximum(expression.values, 0) + offset
    return replace(
        expression,
        values=np.log2(shifted),
        sd=None if expression.sd is None else expression.sd / (np.log(2) * shifted),
        scale="log",
        notes=(*expression.notes, f"Turned levels into log2(level + {offset:.3g})."),
    )
