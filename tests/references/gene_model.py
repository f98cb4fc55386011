"""One scanned gene's likelihood and prior, written again from the model's definition.

Nothing here comes from regulab. A state is a vector: log level, log share, log noise, log decay,
bias, a weight per regulator (0 for no link), and a log starting level per condition, where

    level = floor + gain mean(G)    and    share = gain mean(G) / floor.

The change from log floor and log gain has Jacobian 1.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

LEVEL, SHARE, NOISE, DECAY, BIAS, WEIGHT = range(6)
PEAK, LEAST_VARIANCE = 5.0, 1e-5
compiled = njit(cache=True, error_model="numpy", fastmath={"contract", "reassoc"})


class Gene(NamedTuple):
    profiles: np.ndarray  # (draws, regulators, conditions x times): centred log activities
    steps: np.ndarray  # between the times
    points: np.ndarray  # where in a profile each measurement was taken
    values: np.ndarray
    known_variances: np.ndarray
    noise_mix: np.ndarray
    mean: np.ndarray  # of each entry's prior; the first two are log floor and log gain
    sd: np.ndarray
    slope: np.ndarray
    signs: np.ndarray
    rates: np.ndarray


@compiled
def respond(gene, state, profile, response):
    """Fill in G, and return its mean."""
    response[:] = state[BIAS]
    for i in range(len(gene.rates)):
        weight, activity = state[WEIGHT + i], gene.profiles[profile, i]
        if weight != 0:
            for point in range(len(response)):
                response[point] += weight * activity[point]
    total = 0.0
    for point in range(len(response)):
        response[point] = 1 / (1 + math.exp(-response[point]))
        total += response[point]
    return total / len(response)


@compiled
def log_weight_prior(gene, i, weight):
    mean, sd = gene.mean[WEIGHT + i], gene.sd[WEIGHT + i]
    if gene.signs[i] * weight < 0:
        return -np.inf
    mass = 0.5 * math.erfc(-gene.signs[i] * mean / sd / math.sqrt(2)) if gene.signs[i] else 1.0
    return -0.5 * ((weight - mean) / sd) ** 2 - math.log(mass * sd * math.sqrt(2 * math.pi))


@compiled
def draw_weight(gene, i, random):
    while True:
        weight = random.normal(gene.mean[WEIGHT + i], gene.sd[WEIGHT + i])
        if gene.signs[i] * weight >= 0:
            return weight


@compiled
def draw_from_prior(gene, random, state, work):
    """Fill in the state, and return its profile."""
    profile = int(random.random() * len(gene.profiles))
    for row in range(len(state)):
        state[row] = random.normal(gene.mean[row], gene.sd[row])
    for i in range(len(gene.rates)):
        state[WEIGHT + i] = draw_weight(gene, i, random) if random.random() < gene.rates[i] else 0
        state[BIAS] += gene.slope[WEIGHT + i] * state[WEIGHT + i]
    quickness = state[DECAY] - gene.mean[DECAY]
    floor = math.exp(state[0] + gene.slope[0] * quickness)
    driven = math.exp(state[1] + gene.slope[1] * quickness) * respond(gene, state, profile, work)
    state[LEVEL], state[SHARE] = math.log(floor + driven), math.log(driven / floor)
    return profile


@compiled
def _solve(gene, state, curve):
    """Turn the steady level that the mRNA is heading for, straight between times, into the mRNA."""
    decay, times, step = math.exp(state[DECAY]), len(gene.steps) + 1, 0.0
    lost = lag = 0.0
    for condition in range(len(curve) // times):
        first = condition * times
        goal, level = curve[first], math.exp(state[WEIGHT + len(gene.rates) + condition])
        curve[first] = level
        for n in range(1, times):
            if abs(gene.steps[n - 1] - step) > 1e-9:
                step = gene.steps[n - 1]
                lost = -math.expm1(-decay * step)
                lag = lost / (decay * step)
            following = curve[first + n]
            level = level * (1 - lost) + (goal * lost + (following - goal) * (1 - lag))
            curve[first + n], goal = level, following


@compiled
def log_prior_and_likelihood(gene, state, profile, work):
    """The prior includes the pattern's. Constants common to all states are left out."""
    regulators, typical = len(gene.rates), respond(gene, state, profile, work)
    log_floor = state[LEVEL] - math.log1p(math.exp(state[SHARE]))
    log_gain = log_floor + state[SHARE] - math.log(typical)

    prior, bias, chance = 0.0, state[BIAS], 1.0
    for i in range(regulators):
        weight = state[WEIGHT + i]
        if weight != 0:
            prior += log_weight_prior(gene, i, weight)
            bias -= gene.slope[WEIGHT + i] * weight
        chance *= gene.rates[i] if weight != 0 else 1 - gene.rates[i]
    quickness = state[DECAY] - gene.mean[DECAY]
    floor_alone = log_floor - gene.slope[0] * quickness
    gain_alone = log_gain - gene.slope[1] * quickness
    for row, value in enumerate((floor_alone, gain_alone, state[NOISE], state[DECAY], bias)):
        prior -= 0.5 * ((value - gene.mean[row]) / gene.sd[row]) ** 2
    for row in range(WEIGHT + regulators, len(state)):
        prior -= 0.5 * ((state[row] - gene.mean[row]) / gene.sd[row]) ** 2

    floor, gain, noise = math.exp(log_floor), math.exp(log_gain), math.exp(state[NOISE])
    for point in range(len(work)):
        work[point] = floor + gain * work[point]
    _solve(gene, state, work)
    likelihood, variances, mix = 0.0, 1.0, gene.noise_mix
    for s in range(len(gene.values)):
        level = work[gene.points[s]]
        relative = level / (PEAK / 2)
        variance = noise * (mix[0] + mix[1] * relative + mix[2] * relative**2)
        variance += gene.known_variances[s] + LEAST_VARIANCE
        if gene.values[s] > 0:
            likelihood -= 0.5 * (gene.values[s] - level) ** 2 / variance
            variances *= variance
        else:
            likelihood += math.log(0.5 * math.erfc(level / math.sqrt(2 * variance)) + 1e-300)
        if s % 16 == 15 or s == len(gene.values) - 1:  # logarithms are slow, so take few
            likelihood, variances = likelihood - 0.5 * math.log(variances), 1.0
    return prior + math.log(chance), likelihood
