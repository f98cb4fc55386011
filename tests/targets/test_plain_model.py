"""The engine against the plain model, and the plain model against its definition."""

import subprocess
import sys

import numpy as np
import pytest
from references.calibration import Design, p_values, ranks
from references.training_model import named_unknowns, plain_training, scattered_positions

import regulab as rl
from regulab.data.patterns import pattern_bits
from regulab.targets.engine.training import chains
from regulab.targets.engine.training.density import Scratch, log_density
from regulab.targets.engine.training.inputs import gather
from regulab.targets.engine.training.modes import find_mode
from regulab.targets.grid import scale_levels
from regulab.targets.reference import model as plain

SMALL = Design([[0.85, 0.85, 0.15]], 1, [0, 3, 6, 10, 14, 18])


def test_the_plain_model_and_the_kinetics_load_no_engine():
    code = "import sys, regulab.targets.reference.model; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "regulab.kinetics" in loaded
    assert "numba" not in loaded.split() and "regulab.targets.engine" not in loaded


@pytest.mark.parametrize("length", [3, 6])
def test_the_eigenbasis_gives_a_matern_covariance_on_uneven_knots(length):
    times = np.array([0, 0.5, 1, 2, 3, 5, 7, 9, 11, 14, 18, 20, 21, 24])
    basis, frequencies = plain.eigenbasis(np.diff(times))
    covariance = (basis.T * plain.spectral_density(length, frequencies, 1.5) @ basis)[5:9, 5:9]
    apart = np.sqrt(3) * np.abs(np.subtract.outer(times, times))[5:9, 5:9] / length
    np.testing.assert_allclose(covariance, 9.77 * (1 + apart) * np.exp(-apart), atol=0.6)


@pytest.mark.parametrize(
    "model",
    [
        rl.Model(),
        rl.Model.paper(),
        rl.Model(activators="ANT", repressors="CAR", untranslated="BEE"),
    ],
)
def test_trainings_density_is_the_plain_models_up_to_a_constant(model):
    experiments = [rl.Experiment("ANT knock-out", times=[9]), rl.Experiment("BEE induce at 4.3")]
    times = 0, 0.2, 1, 2, 3, 4.5, 18
    scenario = rl.Scenario(times=times, training_genes=18, test_genes=1, experiments=experiments)
    sim, random, offsets = rl.simulate(scenario, 2), np.random.default_rng(0), []
    inputs = gather(sim.expression, sim.known, None, model, 1.0)
    problem, genes = inputs.problem(), len(sim.known)
    given = plain_training(problem, inputs.grid, model, genes)
    assert (given.data.values[given.data.present > 0] == 0).any()
    for position in scattered_positions(problem, genes, find_mode(problem, random, 50), 6, random):
        values, log_jacobian = named_unknowns(problem, given, position)
        engine = log_density(problem, position, Scratch.fitting(problem))
        offsets.append(plain.training_log_density(values, given) + log_jacobian - engine)
    assert np.ptp(offsets) < 0.05  # the engine only approximates the normal tail


@pytest.mark.parametrize("priors", [plain.Priors(), plain.PAPER])
def test_the_scans_evidence_is_the_plain_models(priors):
    """So few and so noisy samples that drawing from the prior is enough."""
    scenario = rl.Scenario(overlaps=[0], times=(0, 4, 8, 12, 18), noise=0.5, test_genes=3)
    sim, random = rl.simulate(scenario, 3), np.random.default_rng(0)
    model = rl.Model.equations_only(
        hidden_factor=False, learn_priors=False, paper_priors=priors is plain.PAPER
    )
    fit = rl.train(sim.expression, sim.known, model=model, chains=1, max_draws=64)
    found = rl.scan(fit, sim.expression)
    gene, patterns = found.log_evidence.index[0], pattern_bits(3)
    data = scale_levels(sim.expression, np.array([sim.expression.row(gene)]))[0]
    shared = (
        fit.grid,
        fit.grid.points(sim.expression.samples),
        fit.protein_draws[0].repeat(500, axis=0),
        (fit.typical_noise, fit.noise_mix),
        priors,
        random,
    )
    measured = plain.Measured(*(each.T for each in data))
    evidence = np.array([plain.log_evidence(measured, bits, *shared) for bits in patterns])
    np.testing.assert_allclose(found.log_evidence.loc[gene], evidence, atol=0.4)
    links = found.links.set_index(["gene", "tf"]).loc[gene].loc[list(fit.tfs), "probability"]
    expected = plain.link_probabilities(evidence, patterns, np.full(3, 0.5))
    np.testing.assert_allclose(links, expected, atol=0.06)


@pytest.mark.slow
def test_the_truth_ranks_uniformly_among_the_draws():
    assert p_values(ranks(SMALL, worlds=80, chains=1, draws=57, seed=0)).min() > 0.0005


class Sluggish(np.random.Generator):
    """Momenta a fifth too small: a chain then keeps too close to the mode."""

    def standard_normal(self, *arguments):
        return 0.8 * super().standard_normal(*arguments)


@pytest.mark.slow
def test_the_same_check_fails_for_a_wrong_sampler(monkeypatch):
    stream = chains.stream
    monkeypatch.setattr(chains, "stream", lambda *key: Sluggish(stream(*key).bit_generator))
    assert p_values(ranks(SMALL, worlds=40, chains=1, draws=57, seed=0)).min() < 0.0005
