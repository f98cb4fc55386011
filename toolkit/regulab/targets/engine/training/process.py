"""The latent curve behind each regulator's mRNA, and its prior.

At the knots it is a Gaussian process: a sum of eigenvectors whose coefficients are independent,
with variances from the kernel's spectral density, and correlated between conditions. Between the
knots it is a parabola, whose bulge is what the knots on both sides agree on, plus a random part.

The unknown is a coefficient over sqrt(variance / (1 + variance)): a partially non-centred
parametrisation (Papaspiliopoulos, Roberts and Skold, 2007). Coefficients that the data pin down
keep their size when the length scale moves, and the others follow it: no funnel either way.
"""

import math
from typing import Any

from regulab.runtime.compiled import inlined, part
from regulab.runtime.lane_math import exp, log, sigmoid, sqrt, square
from regulab.runtime.lanes import Lanes
from regulab.targets.engine.training.problem import BASELINE, CORRELATION, LENGTH, Knots, Problem
from regulab.targets.grid import SPAN

_HEIGHT = 3.0**2 * math.sqrt(2 * math.pi)  # for a standard deviation near 3
_SLIGHT_BULGE = 0.1  # below about this, the limiter simply takes the mean of both sides

# Layers of the working table, which has a place for each knot of each condition.
VALUE, BEND, BULGE, D_VALUE, D_BEND, D_BULGE, KNOT_LAYERS = range(7)


@inlined
def length_scale(shortest: float, free: Any) -> tuple[Any, Any]:
    """The length scale, between the shortest gap and the span, and its log's slope in `free`."""
    share, log_range = 1.0 / (1.0 + exp(-free)), log(SPAN / shortest)
    return shortest * exp(share * log_range), share * (1.0 - share) * log_range


@inlined
def spectral_density(length: Any, frequency: Any, smoothness: float) -> tuple[Any, Any]:
    """An eigenvector's prior variance, and the slope of its log in log length."""
    phase, height = (length * frequency) * (length * frequency), _HEIGHT * length
    if smoothness == math.inf:
        return height * exp(-0.5 * phase), 1.0 - phase
    power, base = smoothness + 0.5, 1.0 + phase * (0.5 / smoothness)
    return height * exp(-power * log(base)), 1.0 - 2 * power * (1.0 - 1.0 / base)


@inlined
def _limited(left: Lanes, right: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Van Albada's limiter, and its slopes: near both if they agree, and near 0 if either is.

    As in Harten and Osher's (1987) non-oscillatory interpolation, a pulse can then peak between
    two samples, and a step cannot overshoot.
    """
    both, product = left + right, left * right + _SLIGHT_BULGE**2
    scale = 1.0 / (left * left + right * right + 2 * _SLIGHT_BULGE**2)
    value = both * product * scale
    d_left = (product + both * right - 2.0 * left * value) * scale
    return value, d_left, (product + both * left - 2.0 * right * value) * scale


@part
def _shortest(knots: Knots) -> float:
    shortest = SPAN
    for gap in knots.gaps:
        shortest = min(shortest, gap)
    return shortest


@part
def solve_latent(problem: Problem, table: Lanes, work: Lanes, latent: Lanes) -> None:
    knots, conditions = problem.knots, problem.conditions
    (vectors, count), gaps, times = knots.basis.shape, knots.gaps, len(knots.along)
    first, each = problem.first_coefficient, vectors + len(knots.bulging)
    length, _ = length_scale(_shortest(knots), table[LENGTH])
    for k in range(conditions * count):
        work[VALUE, k], work[BEND, k] = table[BASELINE], 0.0
    for v in range(vectors):
        variance, _ = spectral_density(length, knots.frequencies[v], problem.smoothness)
        scale = sqrt(variance / (1.0 + variance))
        for c in range(conditions):
            size = scale * table[first + c * each + v]
            for k in range(count):
                work[VALUE, c * count + k] += size * knots.basis[v, k]

    for c in range(conditions):
        value, bend, bulge = work[VALUE, c * count :], work[BEND, c * count :], work[BULGE]
        for k in range(1, count - 1):
            before = (value[k] - value[k - 1]) * (1 / gaps[k - 1])
            after = (value[k + 1] - value[k]) * (1 / gaps[k])
            bend[k] = (before - after) * (2 / (gaps[k - 1] + gaps[k]))
        for k in range(count - 1):
            height = gaps[k] ** 2 / 8  # of a parabola with a bend of 1
            bulge[k] = _limited(bend[k] * height, bend[k + 1] * height)[0]
        for b in range(len(knots.bulging)):
            bulge[knots.bulging[b]] += table[first + c * each + vectors + b] * knots.bulge_sds[b]
        for n in range(times):
            k, along = knots.gap_of[n], knots.along[n]
            line = value[k] * (1 - along) + value[k + 1] * along
            latent[c * times + n] = line + bulge[k] * (4 * along * (1 - along))


@part
def _back_to_knots(problem: Problem, work: Lanes, d_latent: Lanes, gradient: Lanes) -> None:
    """Fill D_VALUE, and set the likelihood's slopes in the baseline and the random bulges."""
    knots, conditions = problem.knots, problem.conditions
    (vectors, count), gaps, times = knots.basis.shape, knots.gaps, len(knots.along)
    first, each = problem.first_coefficient, vectors + len(knots.bulging)
    for c in range(conditions):
        bend, d_value = work[BEND, c * count :], work[D_VALUE, c * count :]
        d_bend, d_bulge = work[D_BEND], work[D_BULGE]
        for k in range(count):
            d_value[k] = d_bend[k] = d_bulge[k] = 0.0
        for n in range(times):
            k, along, slope = knots.gap_of[n], knots.along[n], d_latent[c * times + n]
            d_value[k] += slope * (1 - along)
            d_value[k + 1] += slope * along
            d_bulge[k] += slope * (4 * along * (1 - along))
            gradient[BASELINE] += slope
        for b in range(len(knots.bulging)):
            row = first + c * each + vectors + b
            gradient[row] = d_bulge[knots.bulging[b]] * knots.bulge_sds[b]
        for k in range(count - 1):
            height = gaps[k] ** 2 / 8
            _, d_left, d_right = _limited(bend[k] * height, bend[k + 1] * height)
            d_bend[k] += d_bulge[k] * d_left * height
            d_bend[k + 1] += d_bulge[k] * d_right * height
        for k in range(1, count - 1):
            slope = d_bend[k] * (2 / (gaps[k - 1] + gaps[k]))
            d_before, d_after = slope * (1 / gaps[k - 1]), slope * (1 / gaps[k])
            d_value[k - 1] -= d_before
            d_value[k] += d_before + d_after
            d_value[k + 1] -= d_after


@part
def latent_terms(
    problem: Problem, table: Lanes, work: Lanes, d_latent: Lanes, gradient: Lanes
) -> Lanes:
    """The coefficients' prior. Sets their gradient, and adds to that of the hyperparameters."""
    knots, conditions = problem.knots, problem.conditions
    vectors, count = knots.basis.shape
    first, each = problem.first_coefficient, vectors + len(knots.bulging)
    _back_to_knots(problem, work, d_latent, gradient)
    length, length_slope = length_scale(_shortest(knots), table[LENGTH])
    share = sigmoid(table[CORRELATION])
    correlation = problem.most_correlation * share
    # The eigenvalues of the inverse correlation matrix: of the conditions' mean, and of contrasts.
    common, own = 1.0 / (1.0 + (conditions - 1) * correlation), 1.0 / (1.0 - correlation)
    density = 0.5 * each * (log(common) + (conditions - 1) * log(own))
    d_correlation = 0.5 * each * (conditions - 1) * (own - common)
    for v in range(each):
        row = first + v
        mean = squares = d_log_scale = variance = variance_slope = 0.0 * share
        if v < vectors:  # a random bulge is a standard normal, whatever the length scale
            frequency = knots.frequencies[v]
            variance, variance_slope = spectral_density(length, frequency, problem.smoothness)
        precision = 1.0 / (1.0 + variance)
        scale = sqrt(variance * precision)
        for c in range(conditions):
            mean += table[row + c * each] * (1 / conditions)
        for c in range(conditions):
            coefficient = table[row + c * each]
            if v < vectors:
                d_size = 0.0 * scale
                for k in range(count):
                    d_size += work[D_VALUE, c * count + k] * knots.basis[v, k]
                d_log_scale += d_size * scale * coefficient
                gradient[row + c * each] = d_size * scale
            squares += square(coefficient - mean)
            gradient[row + c * each] -= ((coefficient - mean) * own + mean * common) * precision
        apart, together = squares * own * precision, conditions * square(mean) * common * precision
        density += 0.5 * (conditions * log(precision) - apart - together)
        d_correlation += 0.5 * (together * (conditions - 1) * common - apart * own)
        d_prior = (apart + together - conditions) * (1.0 - precision)
        gradient[LENGTH] += (
            (d_log_scale * precision + d_prior) * variance_slope * (0.5 * length_slope)
        )
    gradient[CORRELATION] += d_correlation * correlation * (1.0 - share)
    return density
