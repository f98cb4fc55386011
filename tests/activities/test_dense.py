"""The filters against the model written out as one dense Gaussian per gene."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse
from scipy.stats import multivariate_normal

import regulab as rl
from regulab.activities.kalman import likelihood
from regulab.activities.optimise import Objective, Parameters
from regulab.activities.posterior import link_posterior
from regulab.activities.series import line_up
from regulab.activities.significance import Mixture

BINDING = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 1, 0], [1, 1, 0, 1]], float)
POINTS = pd.DataFrame({"condition": list("aaaabb"), "time": [0, 2, 4, 9, 1, 2.0]})
MEDIAN_GAP = 2
POINT_OF_SAMPLE = np.array([3, 0, 1, 4, 1, 2, 5, 5, 0])  # out of order, with replicates
FLAT = 1e6  # the variance of a baseline whose prior is as good as flat

seeds, baselines = st.integers(0, 10_000), st.booleans()
gammas = st.sampled_from([0.0, 0.3, 0.9, 0.99, 1.0])


def example(seed, gamma):
    rng = np.random.default_rng(seed)
    shape = (len(BINDING), len(POINT_OF_SAMPLE))
    values = np.where(rng.random(shape) < 0.2, np.nan, rng.normal(1, 1, shape))
    values[:, :2] = rng.normal(size=(len(BINDING), 2))
    samples = POINTS.iloc[POINT_OF_SAMPLE].reset_index(drop=True).assign(replicate="1")
    data = rl.Expression(tuple("vwxyz"), samples, values, rng.uniform(0, 0.5, shape), "log")
    factor = rng.normal(size=(4, 4))
    return data, Parameters(gamma, 0.2, rng.normal(size=4), factor @ factor.T + 0.1 * np.eye(4))


def dense(data, at, gene, free):
    """Log likelihood, and posterior of all (point, TF) activities, with no recursion."""
    times, condition = POINTS["time"].to_numpy(), POINTS["condition"].to_numpy(str)
    over_time = at.gamma ** (abs(times[:, None] - times) / MEDIAN_GAP)
    prior = np.kron(over_time * (condition[:, None] == condition), at.covariance)
    prior_mean = np.tile(at.tf_means, len(times))
    seen = np.isfinite(data.values[gene])
    design = np.kron(np.eye(len(times))[POINT_OF_SAMPLE[seen]], BINDING[gene])
    spread = design @ prior @ design.T + np.diag(at.noise + data.sd[gene, seen] ** 2) + free * FLAT
    residual = data.values[gene, seen] - design @ prior_mean
    log = multivariate_normal(cov=spread).logpdf(residual) + free * np.log(2 * np.pi * FLAT) / 2
    gain = np.linalg.solve(spread, design @ prior).T
    return log, prior_mean + gain @ residual, prior - gain @ design @ prior


@given(seeds, gammas, baselines)
def test_likelihood(seed, gamma, free):
    data, at = example(seed, gamma)
    variances = np.einsum("ni,ij,nj->n", BINDING, at.covariance, BINDING)
    ours = likelihood(line_up(data), BINDING @ at.tf_means, variances, at.noise, gamma, free)
    assert ours.log == approx([dense(data, at, n, free)[0] for n in range(5)], abs=1e-4)


@given(seeds, gammas, baselines)
def test_posterior_and_score(seed, gamma, free):
    free = free and gamma < 1
    data, at = example(seed, gamma)
    if free:
        at = Parameters(gamma, at.noise, np.zeros(4), at.covariance)
    ours = link_posterior(line_up(data), sparse.csr_array(BINDING), at, free)
    report = np.eye(6) - free / 6
    for link, (gene, tf) in enumerate(zip(*BINDING.nonzero(), strict=True)):
        _, mean, covariance = dense(data, at, gene, free)
        mean, covariance = mean[tf::4], covariance[tf::4, tf::4]
        assert ours.mean[link] == approx(report @ mean, abs=1e-4)
        assert ours.sd[link] ** 2 == approx(np.diag(report @ covariance @ report), abs=1e-4)
        changes = [np.eye(6)[t] - np.eye(6)[u] for t in range(6) for u in range(t)]
        contrasts = np.eye(6) if gamma == 1 else changes
        score = max(abs(c @ mean) / np.sqrt(c @ covariance @ c) for c in contrasts)
        assert ours.score[link] == approx(score, abs=1e-3)


def central_differences(function, vector, step=1e-6):
    moves = step * np.eye(len(vector))
    return [(function(vector + h)[0] - function(vector - h)[0]) / (2 * step) for h in moves]


@given(seeds, st.sampled_from([None, 0.0, 0.7]), baselines)
def test_gradient_of_the_fit(seed, gamma, free):
    objective = Objective(line_up(example(seed, 0)[0]), sparse.csr_array(BINDING), gamma, free)
    vector = np.random.default_rng(seed).normal(0, 0.5, len(objective.start()))
    assert objective(vector)[1] == approx(central_differences(objective, vector), abs=1e-5)


@given(seeds, baselines)
def test_value_of_the_fit(seed, free):
    data = example(seed, 0)[0]
    objective = Objective(line_up(data), sparse.csr_array(BINDING), None, free)
    vector = np.random.default_rng(seed).normal(0, 0.5, len(objective.start()))
    log = sum(dense(data, objective.parameters(vector), n, free)[0] for n in range(5))
    assert objective(vector)[0] == approx(objective.penalty @ vector**2 / 2 - log, abs=1e-3)


@pytest.mark.parametrize("gamma", [None, 0.0, 1.0])
def test_gradient_of_the_mixture(gamma):
    nodes = np.polynomial.hermite_e.hermegauss(9)
    mixture = Mixture(line_up(example(1, 0)[0]), BINDING.sum(axis=1), gamma, *nodes)
    vector = np.array([-1, 0.6, 0.2, -1, -0.3, -0.1, -0.5, 1.2])
    assert mixture(vector)[1] == approx(central_differences(mixture, vector), abs=1e-6)


@pytest.mark.parametrize("size", [1e-4, 1e4])
def test_a_long_series_does_not_overflow(size):
    values = size * np.random.default_rng(0).normal(size=(1, 900))
    samples = pd.DataFrame({"condition": "a", "replicate": "1", "time": np.arange(900.0)})
    series = line_up(rl.Expression(("g",), samples, values))
    ours = likelihood(series, np.zeros(1), np.zeros(1), size**2, 0.5, False).log[0]
    assert ours == approx(multivariate_normal(cov=size**2).logpdf(values[0]).sum())
