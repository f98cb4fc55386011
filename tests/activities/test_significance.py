from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import false_discovery_control

import regulab as rl
from regulab.activities import shuffle_binding, simulate_yeast
from regulab.activities.significance import benjamini_hochberg, q_values
from regulab.studies.q_value_check import SITUATIONS, false_calls

probabilities = st.lists(st.sampled_from([0, 0.01, 0.2, 1]) | st.floats(0, 1), min_size=1)


def false_share(fit, data):
    called = fit.significant("q_value")
    return np.mean([not data.truth.at[link.gene, link.tf] for link in called.itertuples()])


@given(probabilities)
def test_q_is_the_mean_over_all_that_are_as_convincing(idle):
    idle = np.array(idle, float)
    assert q_values(idle) == approx([idle[idle <= one].mean() for one in idle])


@given(probabilities)
def test_adjustment_matches_scipy(p_values):
    assert benjamini_hochberg(np.array(p_values, float)) == approx(
        false_discovery_control(p_values)
    )


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"shared": 0.0}, {"noise_spread": 0.6}])
def test_about_one_call_in_twenty_is_false_and_most_links_are_found(settings):
    table = false_calls(range(21, 25), **settings)
    assert table.at["q <= 0.05", "false"] == approx(0.05, abs=0.02)
    assert table.at["q <= 0.05", "found"] >= 0.9
    assert table.at["score > 2", "false"] > table.at["q <= 0.05", "false"]


def test_pure_noise_passes_the_score_but_not_q():
    called = false_calls(range(21, 24), idle_genes=1.0, noise_spread=0.5)["called"]
    assert called["q <= 0.05"] < 3 and called["score > 2"] > 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("situation", "false", "found"),
    [
        ("weak effects", (0.02, 0.09), (0.3, 0.65)),
        ("an unmeasured TF drives 30% of genes", (0.13, 0.25), (0.9, 1)),
        ("30% of the TFs on regulated genes are idle", (0.18, 0.3), (0.9, 1)),
    ],
)
def test_q_is_fooled_where_the_manual_says(situation, false, found):
    row = false_calls((21, 22), **SITUATIONS[situation]).loc["q <= 0.05"]
    assert false[0] < row["false"] < false[1] and found[0] < row["found"] < found[1]


def test_a_drift_of_whole_arrays_is_not_called_regulation():
    data = simulate_yeast(21)
    drifting = replace(data.expression, values=data.expression.values + np.sin(np.arange(24) / 3))
    fit = rl.fit_activities(drifting, data.binding)
    assert false_share(fit, data) < 0.08 and len(fit.significant("q_value")) > 900
    assert any("Whole samples are shifted" in note for note in fit.notes)


@pytest.mark.parametrize("idle", [0.1, 0.25])
def test_one_tf_that_moves_most_genes_is_not_taken_for_a_drift(idle):
    data = simulate_yeast(21, tfs=1, shared=1.0, idle_genes=idle)
    fit = rl.fit_activities(data.expression, data.binding)
    assert not any("shifted" in note for note in fit.notes)
    assert false_share(fit, data) < 0.15 and len(fit.significant("q_value")) > 600


def test_unordered_samples_need_replicates_for_q():
    data = simulate_yeast(21, genes=500, gamma=0.0, times=8, noise_sd=0.0)
    rng = np.random.default_rng(0)
    thrice = data.expression.select_samples(np.tile(np.arange(8), 3))
    noise = 0.25 * rng.lognormal(0, 0.3, (500, 1)) * rng.normal(size=(500, 24))
    thrice = replace(thrice, values=thrice.values + noise)
    fit = rl.fit_activities(thrice, data.binding, gamma=0)
    assert false_share(fit, data) < 0.09 and len(fit.significant("q_value")) > 400
    once = rl.fit_activities(thrice.select_samples(np.arange(8)), data.binding, gamma=0)
    assert (once.links["q_value"] == 1).all() and "Every q_value is 1" in once.q_tests


def test_shuffling_keeps_the_genes_changing_but_loses_the_tfs():
    data = simulate_yeast(21, tfs=20)
    shuffled = shuffle_binding(data.binding, seed=1)
    assert shuffled.sum().equals(data.binding.sum())
    real, random = (rl.fit_activities(data.expression, b) for b in (data.binding, shuffled))
    assert len(random.significant("q_value")) > 0.8 * len(real.significant("q_value"))
    assert (real.tfs["coherence_q"] <= 0.05).sum() >= 16
    assert (random.tfs["coherence_q"] <= 0.05).sum() <= 1
    pairs = np.corrcoef(data.expression.values[data.binding["TF01"] == 1])
    assert real.tfs["coherence"][0] == approx(pairs[np.triu_indices_from(pairs, 1)].mean())
