from dataclasses import replace

import numpy as np
import pytest

import regulab as rl

pytestmark = pytest.mark.slow

BRIEF = {"chains": 8, "steps": 240}


@pytest.fixture(scope="module")
def world():
    return rl.simulate(rl.load_scenario("paper").replace(test_genes=20), seed=2)


@pytest.fixture(scope="module")
def fit(world):
    return rl.train(world.expression, world.known, model="paper", chains=1, max_draws=50)


@pytest.fixture(scope="module")
def genes(world):
    return list(world.truth.index[-3:])


def test_it_finds_the_evidence_of_the_fast_scan(world, fit, genes):
    slow = rl.chib_scan(fit, world.expression, genes)
    fast = rl.scan(fit, world.expression, genes=genes)
    assert slow.method == "chib"
    assert list(slow.log_evidence.index) == genes
    plausible = fast.pattern_probabilities.to_numpy() > 0.02
    gaps = (slow.log_evidence - fast.log_evidence).to_numpy()[plausible]
    assert abs(gaps.mean()) < 0.2
    assert np.abs(gaps).mean() < 0.35
    assert np.abs(slow.links["probability"] - fast.links["probability"]).mean() < 0.05
    sure = fast.links["probability"] > 0.9
    assert sure.any()
    assert slow.links["sign"][sure].equals(fast.links["sign"][sure])


@pytest.mark.parametrize("conditions", [1, 3])
def test_the_evidence_agrees_for_other_numbers_of_conditions(conditions):
    world = rl.simulate(rl.Scenario(overlaps=[0.2] * conditions, test_genes=2), seed=3)
    fit = rl.train(world.expression, world.known, model="paper", method="quick")
    slow = rl.chib_scan(fit, world.expression, world.truth.index[:1])
    fast = rl.scan(fit, world.expression, genes=world.truth.index[:1], method="full")
    plausible = fast.pattern_probabilities.to_numpy() > 0.02
    assert abs((slow.log_evidence - fast.log_evidence).to_numpy()[plausible].mean()) < 0.4


def test_a_genes_result_depends_on_the_seed_and_not_on_its_company(world, fit, genes):
    def last_row(names, seed):
        return rl.chib_scan(fit, world.expression, names, seed=seed, **BRIEF).log_evidence.iloc[-1]

    assert last_row(genes[-1], 0).equals(last_row(genes[-2:], 0))
    assert not last_row(genes[-1], 0).equals(last_row(genes[-1], 1))


def test_a_gene_without_data_is_flagged(world, fit, genes):
    values = world.expression.values.copy()
    values[world.expression.row(genes[0])] = np.nan
    found = rl.chib_scan(fit, replace(world.expression, values=values), genes[:2], **BRIEF)
    assert found.failed == (genes[0],)


def test_it_reports_rising_progress_and_can_be_cancelled(world, fit, genes, cancelled_past):
    seen = cancelled_past(0.7, rl.chib_scan, fit, world.expression, genes[:2], **BRIEF)
    assert len(seen) > 10
    assert seen == sorted(seen)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"genes": []}, "one gene"), ({"genes": ["nobody"]}, "nobody"), ({"steps": 10}, "steps")],
)
def test_bad_input_is_named(world, fit, genes, change, message):
    with pytest.raises(rl.InputError, match=message):
        rl.chib_scan(fit, world.expression, **({"genes": genes} | change))
