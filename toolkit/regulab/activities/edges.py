"""The test that makes a link an edge: is this gene more like the TF's other targets than chance?

The 2006 model gives every link an activity of its own, so it fits wrong binding as well as right.
This test compares each bound gene with the genes that the TF does not bind. If the binding were
random, the two would be exchangeable. So the unbound genes that score as high say how many false
links to expect, as decoys do in a target-decoy search (Elias and Gygi, 2007).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from regulab.activities.series import Series
from regulab.activities.significance import (
    SHIFT_IS_CLEAR,
    benjamini_hochberg,
    idle_probabilities,
    median_gene,
    variance_ratio,
)
from regulab.data import FloatArray
from regulab.runtime import Progress, silent, stage

SHARPNESS = 4.0
"""Two genes with correlation r are alike by exp(SHARPNESS r), so that close ones count most."""
MIRROR_WEIGHT = 0.3
"""What a mirror image counts for, beside a copy. It lets a TF repress some targets."""
STAND_INS = 100
"""A TF that binds nearly every gene is compared with this many genes that never change."""
_SHARPNESS_POINTS = 24  # of the series that SHARPNESS was chosen on
_MOST_UNBOUND_GENES = 3000  # time grows with the square of the genes
_FEWEST_GENES_FOR_SHIFTS = 10  # the median of fewer follows their own signals
_SHIFT_DOES_HARM = 1.05  # undoing it raises the quietest genes' variance by more than a twentieth
_FEWEST_TIMES_TO_SCREEN = 8  # centring a shorter series takes away its autocorrelation
_WHITENING_RIDGE = 0.05  # of the mean eigenvalue
_PAIRS_PER_CHUNK = 200_000  # under 1 MB, which stays in the processor's cache


class LinkTest(NamedTuple):
    """`resemblance` and `q` are by link, as in `binding.nonzero()`. `unbound` is by TF."""

    resemblance: FloatArray
    q: FloatArray
    unbound: NDArray[np.intp]


def binds_nearly_all(targets: FloatArray, unbound: FloatArray) -> NDArray[np.bool_]:
    """Whether a TF leaves too few genes unbound for the test to say anything about it."""
    return np.asarray(unbound < np.minimum(STAND_INS, targets / 3))


def link_test(
    series: Series,
    rows: NDArray[np.intp],
    binding: sparse.csr_array,
    gamma: float | None,
    progress: Progress = silent,
) -> LinkTest:
    """Test every link. A gene that does not vary takes no part, and its links get a q of 1.

    Args:
        series: every gene, bound or not.
        rows: the row of `series` for each row of `binding`.
        binding: (bound genes, TFs).
        gamma: as the user fixed it. At 1 the levels are tested, and otherwise their changes.
    """
    varies = series.varies
    others = np.setdiff1d(np.flatnonzero(varies), rows)
    used, tested = varies[rows], varies[rows][binding.nonzero()[0]]
    binding = binding[np.flatnonzero(used)]
    unbound = varies.sum() - binding.sum(axis=0).astype(np.intp)
    others = others[series.of_genes(others).spread_evenly(_MOST_UNBOUND_GENES)]
    series = series.of_genes(np.concatenate([rows[used], others]))
    bound = np.pad(binding.astype(bool).toarray(), ((0, len(others)), (0, 0)))

    series = changes(series, bound, gamma)
    changing = np.nansum(np.abs(series.values), axis=1) > 0
    if screened := changing.any() and _can_screen(series, gamma):
        changing[changing] = _has_signal(series.of_genes(changing), gamma, stage(progress, 0, 0.6))
    alike = resemblance(shapes(series), bound, stage(progress, 0.6, 1))
    only_tf = bound.sum(axis=1) == 1
    gene, tf = binding.nonzero()
    q = np.ones(len(gene))
    for column in range(bound.shape[1]):
        of_tf = alike[:, column], bound[:, column]
        q[tf == column] = _q_values(*of_tf, changing, only_tf, bool(screened))

    result = LinkTest(np.zeros(len(tested)), np.ones(len(tested)), unbound)
    result.resemblance[tested], result.q[tested] = alike[gene, tf], q
    return result


def changes(series: Series, bound: NDArray[np.bool_], gamma: float | None) -> Series:
    """What is left without each gene's level in each condition, and without shifts of depth."""
    if gamma == 1:  # the levels are the signal
        return series
    left = series.centred_in_conditions().values
    # A TF that binds most genes moves the median gene, so its targets cannot measure depth.
    neutral = bound[:, bound.mean(axis=0) > 0.5].sum(axis=1) == 0
    enough = neutral.sum() >= _FEWEST_GENES_FOR_SHIFTS
    neutral |= not enough
    shift = median_gene(left[neutral])
    # The quietest genes may be weak ones, which feel only a part of a shift. So it is taken away
    # unless even half of it makes them noisier.
    ratio = variance_ratio(left[neutral], shift / 2)
    if len(left) >= _FEWEST_GENES_FOR_SHIFTS and ratio < _SHIFT_DOES_HARM:
        squares = np.maximum(np.isfinite(left) @ shift**2, 1e-300)
        slopes: FloatArray = np.nan_to_num(left) @ shift / squares  # of each gene on the shift
        if enough:
            slopes = _usual_at_each_level(slopes, np.nanmean(series.values, axis=1), neutral)
        elif ratio > SHIFT_IS_CLEAR:  # no clear shift, so a gene's slope on it may be its signal
            slopes[:] = 1
        left = left - np.outer(slopes, shift)
    rounding = 1e-9 * np.nanmax(np.abs(series.values))
    return replace(series, values=np.where(np.abs(left) < rounding, 0.0, left))


def _usual_at_each_level(
    slopes: FloatArray, levels: FloatArray, neutral: NDArray[np.bool_]
) -> FloatArray:
    """A running median, over a twentieth of the genes and at least 21.

    After an offset, as in log(x + 1), weak genes feel less of a shift.
    """
    order = np.flatnonzero(neutral)[np.argsort(levels[neutral])]
    window = pd.Series(slopes[order]).rolling(max(21, len(order) // 20), min_periods=1, center=True)
    return np.interp(levels, levels[order], window.median())


def _can_screen(series: Series, gamma: float | None) -> bool:
    """Whether signal can be told from noise. Several short series, each centred, look rough."""
    times = series.points.groupby("condition", observed=True).size()
    smooth = gamma != 0 and (len(times) == 1 or times.max() >= _FEWEST_TIMES_TO_SCREEN)
    return smooth or gamma == 1 or series.has_replicates


def _has_signal(series: Series, gamma: float | None, progress: Progress) -> NDArray[np.bool_]:
    """The genes that more probably carry a signal than not, judged without the binding."""
    series = series.in_units_of(float(np.nanstd(series.centred().values)))
    return (
        idle_probabilities(series, np.ones(len(series.values)), gamma, progress, rough=True) < 0.5
    )


def _unit_rows(rows: FloatArray) -> FloatArray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)


def shapes(series: Series) -> NDArray[np.float32]:
    """Rows of length 1, whose products are correlations, whitened by the genome.

    Any two smooth curves correlate by chance. Damping the patterns that many genes share leaves
    more to their finer detail. The small ridge keeps a rare pattern from being blown up.
    """
    rows = _unit_rows(np.nan_to_num(series.point_means()))
    variances, patterns = np.linalg.eigh(rows.T @ rows)
    damping = (variances + _WHITENING_RIDGE * variances.mean() + 1e-12) ** -0.5
    return _unit_rows(rows @ patterns * damping).astype(np.float32)


def resemblance(
    shapes: NDArray[np.float32], bound: NDArray[np.bool_], progress: Progress = silent
) -> NDArray[np.float32]:
    """(genes, TFs): a gene's mean likeness to a TF's other targets, over that to any other gene."""
    genes, points = shapes.shape
    # Chance correlations shrink with the root of the series' length.
    sharpness = np.float32(SHARPNESS * max(1, np.sqrt(points / _SHARPNESS_POINTS)))
    targets = sparse.csr_array(bound.T).astype(np.float32)
    sizes, ratios = bound.sum(axis=0), np.empty(bound.shape, np.float32)
    chunk = max(32, _PAIRS_PER_CHUNK // genes)
    for first in range(0, genes, chunk):
        progress(first / genes, "Comparing each gene with each TF's targets")
        rows = np.arange(first, min(first + chunk, genes))
        likeness = np.exp(shapes @ (sharpness * shapes[rows].T))
        likeness += MIRROR_WEIGHT / likeness
        likeness[rows, rows - first] = 0
        to_targets = (targets @ likeness).T / np.maximum(sizes - bound[rows], 1)
        to_all = likeness.sum(axis=0) / max(genes - 1, 1)
        ratios[rows] = to_targets / np.maximum(to_all, 1e-30)[:, None]
    return ratios


def _q_values(
    alike: NDArray[np.float32],
    bound: NDArray[np.bool_],
    changing: NDArray[np.bool_],
    only_tf: NDArray[np.bool_],
    screened: bool,
) -> FloatArray:
    """For one TF's targets: the expected false share of those that are at least as alike.

    If the genes were not `screened` for a signal, pure noise is among them, and more is asked.
    """
    q, tested = np.ones(len(bound)), bound & changing
    decoys = np.sort(alike[~bound & changing])
    as_alike = len(decoys) - np.searchsorted(decoys, alike[tested])
    targets, unbound, poorest = bound.sum(), (~bound).sum(), np.float64(len(decoys) / 3)
    with np.errstate(divide="ignore"):
        weight = targets / unbound  # how many false links one decoy stands for, if all are false
        by_unlike = (1 + np.sum(as_alike > len(decoys) - poorest)) / poorest
        by_flat = (1 + np.sum(bound & ~changing)) / np.sum(~bound & ~changing)
    if screened:
        # Not all are false if few are flat, or like the poorest third of the decoys (Storey, 2002).
        # A TF may bind only active genes and yet do nothing, so flatness counts fourfold at most.
        weight = min(weight, by_unlike, max(by_flat, weight / 4))
        if binds_nearly_all(targets, unbound):
            # Nothing can test this binding. It is believed only where no other TF is on offer.
            weight = np.where(only_tf[tested], min(weight, targets / STAND_INS), weight)
    imagined = 1.0 if screened else 3.0  # decoys, so that beating all of a few proves little
    per_link = benjamini_hochberg((imagined + as_alike) / max(tested.sum(), 1))
    q[tested] = np.minimum(weight * per_link, 1)
    return q[bound]
