"""The exact likelihood, its gradient and the posterior, from one scalar Kalman filter per gene.

The data see only the sum of the activities on a gene, here called its signal (z = x'b):

    value[t]  = baseline + mean + signal[t] + noise
    signal[t] = memory[t] signal[t-1] + a Gaussian step that keeps the signal's variance constant

To integrate out the baseline under a flat prior, a series of ones goes through the same filter.
The baseline is then the regression of the data's surprises on the surprises of the ones.
"""

from typing import NamedTuple

import numpy as np

from regulab.activities.series import Series
from regulab.data import FloatArray
from regulab.runtime.compiled import inlined, kernel

# What the filter records at each sample, before it sees the value there.
PREDICTED, PREDICTED_ONE, SPREAD, WEIGHT, SURPRISE, SURPRISE_ONE = range(6)


class Likelihood(NamedTuple):
    """Each gene's log likelihood, and its derivatives."""

    log: FloatArray
    by_mean: FloatArray
    by_variance: FloatArray
    by_noise: FloatArray
    by_log_gamma: FloatArray


def likelihood(
    series: Series, mean: FloatArray, variance: FloatArray, noise: float, gamma: float, free: bool
) -> Likelihood:
    """For signals of this `mean` and `variance` per gene, and noise of variance `noise`.

    `free` says whether each gene has a free baseline.
    """
    out = np.empty((len(Likelihood._fields), len(variance)))
    steps = series.memory(gamma), series.finite_gaps
    _likelihoods(series.values, series.known_variance, *steps, mean, variance, noise, free, out)
    return Likelihood(*out)


def smooth(
    series: Series, mean: FloatArray, variance: FloatArray, noise: float, gamma: float, free: bool
) -> tuple[FloatArray, FloatArray]:
    """The signals' posterior means (genes, points) and covariances (genes, points, points)."""
    genes, points = len(variance), len(series.points)
    means, covariances = np.empty((genes, points)), np.empty((genes, points, points))
    chain = series.values, series.known_variance, series.memory(gamma), series.gaps
    _smooth(*chain, mean, variance, noise, free, means, covariances)
    return means, covariances


@inlined
def _filter(
    values: FloatArray,
    known_variance: FloatArray,
    memory: FloatArray,
    mean: float,
    variance: float,
    noise: float,
    free: bool,
    record: FloatArray,
) -> tuple[float, float, float]:
    """Fill `record`. Return the log likelihood, and the baseline's posterior mean and variance."""
    signal = one = spread = squares = cross = squares_one = log_weights = 0.0
    weights, seen = 1.0, 0
    for t in range(len(values)):
        signal, one = memory[t] * signal, memory[t] * one
        spread = memory[t] ** 2 * spread + (1 - memory[t] ** 2) * variance
        weight = surprise = 0.0
        if not np.isnan(values[t]):
            weight = 1 / (spread + noise + known_variance[t])
            surprise = values[t] - mean - signal
            weights *= weight
            seen += 1
        if not 1e-100 < weights < 1e100:  # one logarithm for many samples
            log_weights, weights = log_weights + np.log(weights), 1.0
        record[t, PREDICTED], record[t, PREDICTED_ONE], record[t, SPREAD] = signal, one, spread
        record[t, WEIGHT], record[t, SURPRISE], record[t, SURPRISE_ONE] = weight, surprise, 1 - one
        squares += weight * surprise**2
        cross += weight * surprise * (1 - one)
        squares_one += weight * (1 - one) ** 2
        gain = spread * weight
        signal, one, spread = signal + gain * surprise, one + gain * (1 - one), spread * (1 - gain)
    baseline = baseline_variance = 0.0
    if free and seen:
        baseline, baseline_variance = cross / squares_one, 1 / squares_one
        weights, seen = weights * baseline_variance, seen - 1
    misfit = squares - baseline * cross + seen * np.log(2 * np.pi)
    return (log_weights + np.log(weights) - misfit) / 2, baseline, baseline_variance


@kernel
def _likelihoods(
    values: FloatArray,
    known_variance: FloatArray,
    memory: FloatArray,
    gaps: FloatArray,
    means: FloatArray,
    variances: FloatArray,
    noise: float,
    free: bool,
    out: FloatArray,
) -> None:
    """Filter forwards, then carry the derivatives backwards (the disturbance smoother)."""
    record = np.empty((len(memory), 6))
    for n in range(len(values)):
        out[0, n], baseline, doubt = _filter(
            values[n], known_variance[n], memory, means[n], variances[n], noise, free, record
        )
        # How later samples pull on the predicted signal, and how firmly.
        pull = pull_one = firmness = by_mean = by_variance = by_noise = by_log_gamma = 0.0
        for t in range(len(memory) - 1, -1, -1):
            weight, spread = record[t, WEIGHT], record[t, SPREAD]
            gain = spread * weight
            error = (
                weight * (record[t, SURPRISE] - baseline * record[t, SURPRISE_ONE]) - gain * pull
            )
            error_one = weight * record[t, SURPRISE_ONE] - gain * pull_one
            by_mean += error
            by_noise += (error**2 + doubt * error_one**2 - weight - gain**2 * firmness) / 2
            pull, pull_one = pull + error, pull_one + error_one
            firmness = weight + (1 - gain) ** 2 * firmness
            by_spread = (pull**2 + doubt * pull_one**2 - firmness) / 2
            by_variance += by_spread * (1 - memory[t] ** 2)
            by_log_gamma += gaps[t] * (
                pull * record[t, PREDICTED]
                + (doubt * pull_one - baseline * pull) * record[t, PREDICTED_ONE]
                + 2 * by_spread * (spread - variances[n])
            )
            pull, pull_one = memory[t] * pull, memory[t] * pull_one
            firmness *= memory[t] ** 2
        out[1, n], out[2, n], out[3, n], out[4, n] = by_mean, by_variance, by_noise, by_log_gamma


@kernel
def _smooth(
    values: FloatArray,
    known_variance: FloatArray,
    memory: FloatArray,
    gaps: FloatArray,
    means: FloatArray,
    variances: FloatArray,
    noise: float,
    free: bool,
    mean_out: FloatArray,
    covariance_out: FloatArray,
) -> None:
    """Filter forwards, then let each sample correct the one before (Rauch, Tung and Striebel)."""
    last, points = len(memory) - 1, mean_out.shape[1]
    record, ones, with_later = np.empty((last + 1, 6)), np.empty(points), np.empty(points)
    for n in range(len(values)):
        _, baseline, doubt = _filter(
            values[n], known_variance[n], memory, means[n], variances[n], noise, free, record
        )
        point, signal, one, spread = points, 0.0, 0.0, 0.0
        for t in range(last, -1, -1):
            gain = record[t, SPREAD] * record[t, WEIGHT]
            filtered = record[t, SPREAD] * (1 - gain)
            back = 0.0
            if t < last:
                back = filtered * memory[t + 1] / record[t + 1, SPREAD]
                signal -= record[t + 1, PREDICTED]
                one -= record[t + 1, PREDICTED_ONE]
                spread -= record[t + 1, SPREAD]
            signal = record[t, PREDICTED] + gain * record[t, SURPRISE] + back * signal
            one = record[t, PREDICTED_ONE] + gain * record[t, SURPRISE_ONE] + back * one
            spread = filtered + back**2 * spread
            for later in range(point, points):
                with_later[later] *= back
            if gaps[t] > 0:
                point -= 1
                mean_out[n, point], ones[point] = signal - baseline * one, one
                with_later[point] = spread
                for later in range(point, points):
                    covariance = with_later[later] + doubt * one * ones[later]
                    covariance_out[n, point, later] = covariance_out[n, later, point] = covariance
