"""Levels and their logarithms: telling which a table holds, and converting between them."""

from dataclasses import replace

import numpy as np

from regulab.data.counts import MIN_GENES_TO_NORMALISE
from regulab.data.expression import Expression, FloatArray
from regulab.runtime import InputError

LARGEST_LOG = 30.0
_GENES_TO_JUDGE_SPREAD = 100


def _scatter_growth(values: FloatArray) -> float:
    """The power of the value by which scatter between neighbouring samples grows.

    It is 0 to 1 for levels. In their logarithms it is 0 or less.
    """
    scatter, middle = np.abs(np.diff(values, 2)), values[:, :-2] + values[:, 1:-1] + values[:, 2:]
    usable = (scatter > 0) & (middle > 0)
    scatter, middle = scatter[usable], middle[usable]
    low, mid, high = np.quantile(middle, [0.3, 0.6, 0.8]) if len(middle) > 100 else (0, 0, 0)
    if high <= mid:
        return np.nan
    groups = ((low <= middle) & (middle <= mid), middle >= high)
    run, rise = (
        np.diff([np.log(np.median(x[group])) for group in groups]) for x in (middle, scatter)
    )
    return float(rise[0] / run[0])


def _like_logged_intensities(values: FloatArray) -> bool:
    """Most genes stay far from zero and, unlike levels, strong ones vary no more than weak."""
    peaks, troughs = np.nanmax(values, axis=1), np.nanmin(values, axis=1)
    steady = (troughs > 0.6 * peaks) & (peaks > troughs)
    if steady.mean() < 0.6:
        return False
    level, spread = np.log((peaks + troughs)[steady]), np.log((peaks - troughs)[steady])
    return bool(np.cov(level, spread)[0, 1] < 0.3 * level.var())


def _swings_like_levels(values: FloatArray) -> bool:
    """Whether strong genes usually fall below a third of their peak, as few logarithms do."""
    peaks, troughs = np.nanmax(values, axis=1), np.nanmin(values, axis=1)
    return bool((troughs < peaks / 3)[peaks >= np.median(peaks)].mean() > 0.6)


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
    # Levels that were scaled to a peak of 1 scatter less when high, as logarithms do.
    if len(values) >= _GENES_TO_JUDGE_SPREAD and not whole and high > 2:
        some_genes = values[:: len(values) // 5000 + 1]
        growth = _scatter_growth(some_genes)
        # Small levels can look a little like logarithms, but base-2 logs of real data pass 12.
        likely = high > 12 and (growth < -0.35 or _like_logged_intensities(some_genes))
        swings = _swings_like_levels(some_genes)
        if (likely or growth < -2) and not swings:
            return "log", f"none is above {high:.3g} and scatter does not grow with the value"
        if growth < -0.35 and not swings:
            raise InputError(
                f"the values, from {low:.3g} to {high:.3g}, scatter like logarithms but may be "
                "levels. Set scale (--scale) to 'log' (base 2), 'log10', 'ln' or 'level'."
            )
        if growth < -0.35:
            return "level", "few or none are negative, although they scatter like logarithms"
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
