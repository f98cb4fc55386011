"""Link probabilities by tempered sequential Monte Carlo, with no inference code from regulab.

Particles start as draws from the prior, patterns and profiles included. The likelihood is turned
up in small stages, with resampling and Metropolis-Hastings moves at each. A link's probability is
then the share of particles that have it, averaged over further moves. No evidence is computed.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from references.gene_model import (
    PEAK,
    WEIGHT,
    Gene,
    compiled,
    draw_from_prior,
    draw_weight,
    log_prior_and_likelihood,
    log_weight_prior,
)
from regulab.targets.engine.scanning.job import Job

WALK, OTHER_PROFILE, FLIP, JUMP = range(4)
_ROUND = np.array([WALK, WALK, FLIP, WALK, OTHER_PROFILE, JUMP, WALK, FLIP, JUMP])
_KEPT_SHARE = 0.7


class Particles(NamedTuple):
    states: np.ndarray
    profiles: np.ndarray
    log_priors: np.ndarray
    log_likelihoods: np.ndarray


class Gaussians(NamedTuple):
    """One for each pattern, fitted to its particles."""

    shares: np.ndarray
    free: np.ndarray
    centres: np.ndarray
    roots: np.ndarray


@compiled
def _pattern(state, regulators):
    pattern = 0
    for i in range(regulators):
        pattern += (state[WEIGHT + i] != 0) << i
    return pattern


@compiled
def _log_jump_density(fitted, pattern, state, z):
    root, squares, scale = fitted.roots[pattern], 0.0, 1.0
    for row in range(len(state)):
        rest = state[row] - fitted.centres[pattern, row]
        for column in range(row):
            rest -= root[row, column] * z[column]
        z[row] = rest / root[row, row]
        if fitted.free[pattern, row]:
            squares, scale = squares + z[row] ** 2, scale * root[row, row] * math.sqrt(2 * math.pi)
    return math.log(fitted.shares[pattern] / scale) - 0.5 * squares


@compiled
def _scatter(fitted, pattern, stride, random, state, z):
    for row in range(len(state)):
        z[row] = stride * random.standard_normal() * fitted.free[pattern, row]
        for column in range(row + 1):
            state[row] += fitted.roots[pattern, row, column] * z[column]


@compiled
def _start(gene, random, particles):
    work = np.empty(gene.profiles.shape[2])
    for n, state in enumerate(particles.states):
        particles.profiles[n] = draw_from_prior(gene, random, state, work)
        particles.log_priors[n], particles.log_likelihoods[n] = log_prior_and_likelihood(
            gene, state, particles.profiles[n], work
        )


@compiled
def _move(gene, fitted, power, moves, random, particles):
    """Returns the share of the time that each link was present."""
    regulators, work = len(gene.rates), np.empty(gene.profiles.shape[2])
    new, z, linked = np.empty(len(gene.mean)), np.empty(len(gene.mean)), np.zeros(regulators)
    bounds = np.cumsum(fitted.shares)[:-1]
    for n, state in enumerate(particles.states):
        for move in moves:
            pattern, profile, log_odds = _pattern(state, regulators), particles.profiles[n], 0.0
            for row in range(len(new)):
                new[row] = state[row]
            if move == WALK:
                _scatter(fitted, pattern, 0.15 + 0.55 * random.random(), random, new, z)
            elif move == FLIP:
                i = int(random.random() * regulators)
                new[WEIGHT + i] = 0.0 if state[WEIGHT + i] else draw_weight(gene, i, random)
                density = log_weight_prior(gene, i, state[WEIGHT + i] + new[WEIGHT + i])
                log_odds = density if state[WEIGHT + i] else -density
            elif move == JUMP:
                other = np.searchsorted(bounds, random.random())
                for row in range(len(new)):
                    new[row] = fitted.centres[other, row]
                _scatter(fitted, other, 1.0, random, new, z)
                log_odds = _log_jump_density(fitted, pattern, state, z)
                log_odds -= _log_jump_density(fitted, other, new, z)
            if move in (OTHER_PROFILE, JUMP):
                profile = int(random.random() * len(gene.profiles))
            prior, likelihood = log_prior_and_likelihood(gene, new, profile, work)
            log_odds += prior - particles.log_priors[n]
            log_odds += power * (likelihood - particles.log_likelihoods[n])
            if -random.standard_exponential() < log_odds:
                for row in range(len(new)):
                    state[row] = new[row]
                particles.profiles[n] = profile
                particles.log_priors[n], particles.log_likelihoods[n] = prior, likelihood
            for i in range(regulators):
                linked[i] += state[WEIGHT + i] != 0
    return linked / (len(moves) * len(particles.states))


def _fit_gaussians(gene, states):
    """Each leans a little on all particles, so that a rare pattern has one too."""
    regulators, rows = len(gene.rates), states.shape[1]
    patterns = (states[:, WEIGHT : WEIGHT + regulators] != 0) @ (1 << np.arange(regulators))
    free = np.ones((2**regulators, rows))
    free[:, WEIGHT : WEIGHT + regulators] = np.arange(len(free))[:, None] >> range(regulators) & 1
    mean, pooled = states.mean(axis=0), np.cov(states.T) + 1e-3 * np.eye(rows)
    centres, covariances = [], []
    for pattern, used in enumerate(free):
        own = states[patterns == pattern]
        centres.append(used * (own.sum(axis=0) + mean) / (len(own) + 1))
        covariance = ((own - centres[-1]).T @ (own - centres[-1]) + 5 * pooled) / (len(own) + 5)
        covariances.append(covariance * np.outer(used, used) + np.diag(1 - used))
    counts = np.bincount(patterns, minlength=len(free)) + 1.0
    return Gaussians(
        counts / counts.sum(), free, np.array(centres), np.linalg.cholesky(covariances)
    )


def _next_power(power, log_likelihoods):
    """As far as leaves the effective share of particles at _KEPT_SHARE."""

    def surplus(rise):
        weights = np.exp(rise * (log_likelihoods - log_likelihoods.max()))
        return weights.mean() ** 2 / (weights**2).mean() - _KEPT_SHARE

    return 1.0 if surplus(1 - power) > 0 else power + brentq(surplus, 0, 1 - power, rtol=1e-3)


def link_shares(gene, count, random):
    """The posterior probability of each regulator's link."""
    particles = Particles(
        np.empty((count, len(gene.mean))), np.empty(count, int), np.empty(count), np.empty(count)
    )
    _start(gene, random, particles)
    power = 0.0
    while power < 1:
        before, power = power, _next_power(power, particles.log_likelihoods)
        heights = particles.log_likelihoods - particles.log_likelihoods.max()
        bounds = np.cumsum(np.exp((power - before) * heights))
        chosen = np.searchsorted(bounds, (np.arange(count) + random.random()) / count * bounds[-1])
        particles = Particles(*(each[chosen] for each in particles))
        fitted = _fit_gaussians(gene, particles.states)
        _move(gene, fitted, power, np.tile(_ROUND, 2), random, particles)
    _move(gene, fitted, 1.0, np.tile(_ROUND, 4), random, particles)
    fitted = _fit_gaussians(gene, particles.states)
    return _move(gene, fitted, 1.0, np.tile(_ROUND, 24), random, particles)


def genes_of(found, expression):
    """The scanned genes. Only the profile draws and the priors' numbers come from the engine."""
    fit, prior, samples = found.fit, found.gene_prior, expression.samples
    profiles = np.array(Job.of(fit, expression, 0).profiles(prior), float)
    steps = np.diff(fit.times) / fit.grid.time_unit
    condition = np.array([fit.conditions.index(name) for name in samples["condition"]])
    time = np.abs(samples["time"].to_numpy(float)[:, None] - fit.times).argmin(axis=1)
    numbers = fit.noise_mix, prior.mean, prior.sd, prior.slope, prior.signs, prior.rates
    for name in found.log_evidence.index:
        values = expression.values[expression.row(name)]
        sd = np.zeros(len(values)) if expression.sd is None else expression.sd[expression.row(name)]
        seen, unit = np.isfinite(values), np.nanmax(values) / PEAK
        measured = values[seen] / unit, (np.nan_to_num(sd[seen]) / unit) ** 2
        points = (condition * len(fit.times) + time)[seen]
        yield Gene(profiles, steps, points, *measured, *(np.array(x, float) for x in numbers))


def link_probabilities(found, expression, particles, seed):
    """Genes x TFs: what the probabilities of the Scan `found` should be."""
    random = np.random.default_rng(seed)
    shares = [link_shares(gene, particles, random) for gene in genes_of(found, expression)]
    return pd.DataFrame(np.array(shares)[:, : len(found.tfs)], found.log_evidence.index, found.tfs)
