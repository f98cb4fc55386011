"""Telling levels, counts and logarithms apart by their values, where the values do tell."""

from typing import NoReturn

import numpy as np

from regulab.data.counts import MIN_GENES_TO_NORMALISE, judge_selection
from regulab.data.expression import FloatArray
from regulab.runtime import InputError

LARGEST_LOG = 30.0
_CYCLES = 45  # of a qPCR run
_FEWEST_GENES = 5  # for the values to show more than their sign
_LOGARITHMS = "'log' (base 2), 'log10', 'ln', 'log1p' or 'level'"


def _ask(cause: str, scales: str) -> NoReturn:
    raise InputError(f"{cause}. Set `scale=` to {scales}.")


def _scatter_growth(values: FloatArray) -> float:
    """The power of the value by which scatter grows: up to 1 in levels, 0 or less in logarithms."""
    scatter, middle = np.abs(np.diff(values, 2)), values[:, :-2] + values[:, 1:-1] + values[:, 2:]
    usable = (scatter > 0) & (middle > 0)
    scatter, middle = scatter[usable], middle[usable]
    low, mid, high = np.quantile(middle, [0.3, 0.6, 0.8]) if len(middle) > 30 else (0, 0, 0)
    if high <= mid:
        return np.nan
    weak, strong = (low <= middle) & (middle <= mid), middle >= high
    run, rise = (np.log(np.median(x[strong]) / np.median(x[weak])) for x in (middle, scatter))
    return float(rise / run)


def _panel_spreads_like_logarithms(values: FloatArray) -> bool:
    """A few genes show no tail to judge by, and may all be ones that change. But logarithms then
    stay above half of their peak, or scatter less when high. Set on panels of the public data."""
    peaks, troughs = np.nanmax(values, axis=1), np.nanmin(values, axis=1)
    steady = np.median(troughs / peaks.clip(1e-9)) > 0.5
    squeezed = peaks.max() < 2.5 * np.nanmedian(values) and _scatter_growth(values) < 0
    return bool(peaks.max() > 4 and (steady or squeezed))


def _have_one_total(values: FloatArray) -> bool:
    totals = np.nansum(values, axis=0)
    return bool(np.ptp(totals) < 1e-3 * totals.mean())


def _refuse_relative_values(values: FloatArray, starts: list[int]) -> None:
    means, spreads = np.abs(np.nanmean(values, axis=1)), np.nanstd(values, axis=1)
    if (
        np.median(means) < 0.02
        and np.quantile(np.abs(spreads / np.median(spreads) - 1), 0.8) < 0.01
    ):
        cause = "the values are z-scores, which hide how much each gene changes"
        _ask(cause, "'level' or 'log' only if the unscaled values are not to be had")
    first = values[:, starts]
    if len(starts) > 1 and any(np.all((first == base) | np.isnan(first)) for base in (0, 1)):
        cause = "each condition is relative to its own first time, which hides how they differ then"
        _ask(cause, "'log' (base 2) or 'level' if they start alike, or else use one reference")


def judge_scale(values: FloatArray, starts: list[int], once_logged: bool) -> tuple[str, str]:
    """The scale with the reason for it, or an error that asks.

    Args:
        values: genes by samples, each gene with at least one value.
        starts: the column of each condition's first sample.
        once_logged: whether an AnnData records a log1p, which may since have been undone.
    """
    seen, few = values[np.isfinite(values)], values[:: len(values) // 5000 + 1]
    low, high, middle = seen.min(), seen.max(), np.nanmedian(few)
    whole = ((few % 1 == 0) & (few != 0)).sum() / max((np.abs(few) > 0).sum(), 1)
    span, many = f"the values, from {low:.3g} to {high:.3g},", len(values) >= MIN_GENES_TO_NORMALISE
    if once_logged and (low < 0 or high > LARGEST_LOG or whole == 1):
        _ask(f"{span} cannot come from the log1p that .uns records", "what X holds now")
    if once_logged:
        return "log1p", ".uns records it"
    if many:
        _refuse_relative_values(few, starts)
    # Estimated counts are whole wherever no read is shared between genes.
    if many and low >= 0 and high > LARGEST_LOG and whole > 0.3:
        if all(judge_selection(values)):
            cause = f"most of these {len(values):,} genes change, which hides the samples' depths"
            _ask(f"{cause}. Give the counts of all genes if you can", "'counts' or 'level' if not")
        return "counts", "all or many are whole numbers"
    if len(values) >= _FEWEST_GENES and low > 5 and middle > 17 and high <= _CYCLES:
        _ask(f"{span} could be qPCR cycles", "'ct', 'level' or 'log' (base 2)")
    if max(high, -low) > LARGEST_LOG:
        return "level", "they are too large for logarithms"
    # Noise takes a level a little below zero; a logarithm goes far below.
    if (seen < 0).mean() > 0.25 or ((seen < 0).mean() > 0.02 and -low > 0.15 * high):
        return "log", "many are negative"
    is_panel = len(values) >= _FEWEST_GENES and not many
    if is_panel and whole < 1 and _panel_spreads_like_logarithms(values):
        _ask(f"{span} spread like logarithms", _LOGARITHMS)
    if not many or high <= 1.5 or len(np.unique(few)) < 10:
        return "level", "few or none are negative"
    if low == 0 and not _have_one_total(values) and _have_one_total(np.expm1(values)):
        return "log1p", "undoing that gives every sample the same total"
    # Logarithms have no long tail, and their strongest genes change by little of their height.
    peaks, troughs = np.nanmax(few, axis=1), np.nanmin(few, axis=1)
    steady = np.median((troughs / peaks.clip(1e-9))[peaks >= np.quantile(peaks, 0.9)]) > 0.6
    if not (steady or high < 3 * middle) or _scatter_growth(few) > 0.35:
        return "level", "they spread as levels do"
    if steady and high > (16 if low == 0 else 12) and len(values) >= 100:
        return "log", f"they reach {high:.3g} and scatter no more when high than when low"
    _ask(f"{span} spread like logarithms", _LOGARITHMS)
