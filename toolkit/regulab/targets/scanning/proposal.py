"""A Student-t proposal that learns where one gene's posterior lies under one pattern.

Its state is a small matrix: the rows named below, the covariance, and its Cholesky factor.
A few draws come from the starting distribution instead, which bounds the weights and lets a
second mode be found late.
"""

import math

from regulab.data import FloatArray
from regulab.runtime.compiled import part
from regulab.runtime.lane_math import exp, if_less, log, softplus, sqrt, square
from regulab.runtime.lanes import Lanes, as_lanes, total
from regulab.targets.priors import MEAN, SD
from regulab.targets.scanning.layout import GROUPS, Batch
from regulab.targets.scanning.pools import (
    DEGREES_OF_FREEDOM,
    NORMAL,
    STRETCH,
    UNIFORM,
    random_lanes,
)

_CENTRE, _START_MEAN, _START_SD, _SHIFT, _NUMBERS, COVARIANCE = range(6)
# In the row of numbers: how many draws the moments rest on, and each part's log constant.
_SUPPORT, _LOG_T, _LOG_START = range(3)

import os

T = lambda k, d: float(os.environ.get(k, d))
_GUARD = T("GUARD", 0.1)
_SHRINK = T("SHRINK", 0.85)
_FEWEST_EFFECTIVE = T("FEW", 6.0)
_FORGET = T("FORGET", 0.4)
_NOISE_OFFSET_SD = 0.35


@part
def begin(prior: FloatArray, batch: Batch, size: int, state: FloatArray) -> None:
    """Start from the prior. The noise dimension is an offset from what the residuals suggest."""
    degrees = DEGREES_OF_FREEDOM
    log_start = log(_GUARD) - size / 2 * log(2 * math.pi)
    for a in range(size):
        mean, sd = (
            (prior[MEAN, batch.rows[a]], prior[SD, batch.rows[a]]) if a else (0.0, _NOISE_OFFSET_SD)
        )
        state[_CENTRE, a] = state[_START_MEAN, a] = mean
        state[_START_SD, a] = sd
        log_start -= log(sd)
        for b in range(size):
            state[COVARIANCE + a, b] = sd * sd * (a == b)
    log_t = (
        math.lgamma((degrees + size) / 2)
        - math.lgamma(degrees / 2)
        - size / 2 * log(degrees * math.pi)
    )
    state[_NUMBERS, _SUPPORT] = _FEWEST_EFFECTIVE
    state[_NUMBERS, _LOG_T], state[_NUMBERS, _LOG_START] = log(1 - _GUARD) + log_t, log_start


@part
def propose(pools: FloatArray, batch: Batch, size: int, state: FloatArray) -> None:
    """Fill `batch.free`, and start each log weight at minus the proposal's log density."""
    root, volume = state[COVARIANCE + state.shape[1] :], 1.0
    for a in range(size):
        for b in range(a + 1):
            rest = state[COVARIANCE + a, b] * _SHRINK
            for c in range(b):
                rest -= root[a, c] * root[b, c]
            root[a, b] = sqrt(max(rest, 1e-6)) if a == b else rest / root[b, b]
        volume *= root[a, a]
    log_t = state[_NUMBERS, _LOG_T] - log(volume)

    free, round_draws = as_lanes(batch.free), as_lanes(batch.spare)
    for group in range(GROUPS):
        stretch, lottery = (
            random_lanes(pools, batch.random, STRETCH),
            random_lanes(pools, batch.random, UNIFORM),
        )
        distance = start_distance = 0.0 * stretch
        for a in range(size):
            normal, centre = (
                random_lanes(pools, batch.random, NORMAL),
                state[_CENTRE, a] + 0.0 * stretch,
            )
            for b in range(a):
                centre += root[a, b] * round_draws[b]
            mean, sd = state[_START_MEAN, a], state[_START_SD, a]
            free[group, a] = if_less(
                lottery, _GUARD, mean + sd * normal, centre + root[a, a] * normal * stretch
            )
            round_draws[a] = (free[group, a] - centre) * (1 / root[a, a])
            distance += square(round_draws[a])
            start_distance += square((free[group, a] - mean) * (1 / sd))
        of_t = log_t - (DEGREES_OF_FREEDOM + size) / 2 * log(
            1.0 + distance * (1 / DEGREES_OF_FREEDOM)
        )
        of_start = state[_NUMBERS, _LOG_START] - 0.5 * start_distance
        as_lanes(batch.weights)[0, group] = -of_t - softplus(of_start - of_t)


@part
def relative_weights(weights: Lanes, top: float, power: float) -> tuple[float, float]:
    """Weights over the largest, raised to `power`. Returns their sum and their sum of squares."""
    sums = squares = 0.0 * weights[1, 0]
    for group in range(GROUPS):
        weights[1, group] = exp((weights[0, group] - top) * power) + 1e-15
        sums += weights[1, group]
        squares += square(weights[1, group])
    return float(total(sums)), float(total(squares))


@part
def adapt(batch: Batch, size: int, top: float, state: FloatArray) -> None:
    """Move toward the batch's weighted moments, flattening the weights until enough draws count."""
    weights, free, power = as_lanes(batch.weights), as_lanes(batch.free), 1.0
    while True:
        mass, squares = relative_weights(weights, top, power)
        if mass * mass >= _FEWEST_EFFECTIVE * squares or power < 1e-4:
            break
        power *= 0.6
    effective = mass * mass / squares
    support = state[_NUMBERS, _SUPPORT] * (1.0 if power == 1.0 else _FORGET) + effective
    state[_NUMBERS, _SUPPORT], news = support, effective / support
    for a in range(size):
        sums = 0.0 * weights[1, 0]
        for group in range(GROUPS):
            sums += weights[1, group] * free[group, a]
        mean = total(sums) / mass
        for group in range(GROUPS):
            free[group, a] -= mean
        shift = state[_SHIFT, a] = mean - state[_CENTRE, a]
        state[_CENTRE, a] += news * shift
        for b in range(a + 1):
            sums = 0.0 * sums
            for group in range(GROUPS):
                sums += weights[1, group] * free[group, a] * free[group, b]
            old = state[COVARIANCE + a, b] + news * shift * state[_SHIFT, b]
            state[COVARIANCE + a, b] = (1 - news) * old + news * total(sums) / mass
