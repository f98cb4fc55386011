"""Both scans against sequential Monte Carlo that shares no inference code with them."""

from dataclasses import replace

import numpy as np
import pytest
from references.brute_force import link_probabilities

import regulab as rl

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def world():
    return rl.simulate(rl.load_scenario("paper").replace(test_genes=40), seed=11)


def as_simulated(expression):
    return expression


def with_known_variances(expression):
    return replace(expression, sd=np.sqrt(0.05 * expression.values + 0.02))


def with_gaps(expression):
    missing = np.random.default_rng(0).random(expression.values.shape) < 0.3
    return replace(expression, values=np.where(missing, np.nan, expression.values))


def with_zeros(expression):
    low = np.quantile(expression.values, 0.25, axis=1, keepdims=True)
    return replace(expression, values=np.maximum(expression.values - low, 0))


VARIANTS = {
    "default": (as_simulated, rl.Model.equations_only()),
    "known variances": (with_known_variances, rl.Model.equations_only()),
    "only known variances": (with_known_variances, rl.Model.paper(learn_noise=False)),
    "missing values": (with_gaps, rl.Model.equations_only()),
    "zeros": (with_zeros, rl.Model.equations_only()),
    "one sign each": (as_simulated, rl.Model.equations_only(activators="ANT", repressors="CAR")),
    "activators only": (as_simulated, rl.Model.equations_only(activators_only=True)),
}


@pytest.mark.parametrize(("change", "model"), VARIANTS.values(), ids=VARIANTS)
def test_link_probabilities_are_those_of_brute_force(world, change, model):
    expression = change(world.expression)
    # Any draws of the profiles will do, as long as they differ: these need not have converged.
    fit = rl.train(expression, world.known, model=model, chains=1, max_draws=50)
    links = rl.scan(fit, expression, method="quick").links
    genes = list(dict.fromkeys([links["gene"][links["score"].idxmax()], *world.truth.index[-2:]]))
    found = rl.scan(fit, expression, genes=genes)
    # One run of the reference can itself be off by 0.08.
    runs = [link_probabilities(found, expression, particles=1000, seed=seed) for seed in range(3)]
    reference = np.mean(runs, axis=0).ravel()
    assert np.ptp(reference) > 0.5

    gaps = np.abs(found.links["probability"] - reference)
    assert gaps.mean() < 0.035
    # So few particles can miss a narrow mode under one profile, and be off by a tenth for a link.
    *_, second, largest = sorted(gaps)
    assert second < 0.08 and largest < 0.17

    chib = rl.chib_scan(fit, expression, genes[-1]).links["probability"]
    assert np.abs(chib - reference[-3:]).max() < 0.15
