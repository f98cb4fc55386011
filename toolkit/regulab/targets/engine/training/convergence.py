"""R-hat and effective sample sizes, as in Vehtari et al. (2021), for many quantities at once.

Inside this module draws are (quantities, chains, draws).
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import fft
from scipy.special import ndtri

from regulab.data import FloatArray

_TAIL = 0.05


class Convergence(NamedTuple):
    """Each has a number for every quantity."""

    bulk_ess: FloatArray
    tail_ess: FloatArray
    r_hat: FloatArray


def convergence(draws: FloatArray) -> Convergence:
    """Of each quantity in (chains, draws, ...), flattened."""
    draws, half = np.moveaxis(draws.reshape(*draws.shape[:2], -1), -1, 0), draws.shape[1] // 2
    # Halving each chain shows drift, and folding at the median shows a difference in spread.
    split = np.concatenate([draws[..., :half], draws[..., -half:]], axis=1)
    low, median, high = np.quantile(split, [_TAIL, 0.5, 1 - _TAIL], axis=(1, 2), keepdims=True)
    scores, folded = _normal_scores(split), _normal_scores(np.abs(split - median))
    return Convergence(
        _ess(scores),
        np.minimum(*(_ess((split <= edge).astype(np.float32)) for edge in (low, high))),
        np.maximum(_r_hat(scores), _r_hat(folded)),
    )


def _normal_scores(draws: FloatArray) -> FloatArray:
    """The normal quantile of each draw's rank, so that heavy tails do no harm."""
    # Not SciPy's ranks, since importing its statistics costs 20 MB.
    ranks = pd.DataFrame(draws.reshape(len(draws), -1)).rank(axis=1).to_numpy()
    halves = np.arange(2 * ranks.shape[1] + 1) / 2  # tied draws share a rank, which may end in .5
    quantiles = ndtri((halves - 3 / 8) / (ranks.shape[1] + 1 / 4)).astype(np.float32)
    return quantiles[(2 * ranks).astype(int)].reshape(draws.shape)


def _variances(draws: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Within a chain, and over all. The first is kept above zero for chains that never moved."""
    within, length = draws.var(axis=2, ddof=1).mean(axis=1) + 1e-12, draws.shape[2]
    return within, within * (length - 1) / length + draws.mean(axis=2).var(axis=1, ddof=1)


def _r_hat(draws: FloatArray) -> FloatArray:
    within, overall = _variances(draws)
    return np.sqrt(overall / within)


def _ess(draws: FloatArray) -> FloatArray:
    (_, chains, length), (within, overall) = draws.shape, _variances(draws)
    size = fft.next_fast_len(2 * length, real=True)
    power = np.abs(fft.rfft(draws - draws.mean(axis=2, keepdims=True), size)) ** 2
    covariance = fft.irfft(power.mean(axis=1), size)[:, :length] / length
    correlation = 1 - (within[:, None] - covariance) / overall[:, None]
    correlation[:, 0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling until only noise is left.
    pairs = correlation[:, : length - 1 : 2] + correlation[:, 1::2]
    time = 2 * np.maximum(np.minimum.accumulate(pairs, axis=1), 0).sum(axis=1) - 1
    total = chains * length
    return total / np.maximum(time, 1 / np.log10(total))
