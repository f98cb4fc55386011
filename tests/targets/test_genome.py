"""The background class, what known targets teach, and the checks that choose between them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, softmax
from scipy.stats import multivariate_t

import regulab as rl
from regulab.targets.genome.densities import Curves, Mixture, class_shares, misfit_share
from regulab.targets.genome.known_targets import RANKING_CEILING
from regulab.targets.genome.listing import LISTED_SHARE, fit_listing
from regulab.targets.genome.resemblance import resemblance


def analyse(expression, known, **options):
    return rl.scan(rl.train(expression, known, method="quick", **options), expression)


def calls(found, truth):
    """For each link at 0.9 or more, whether it is real."""
    sure = found.links[(found.links["probability"] >= 0.9) & found.links["gene"].isin(truth.index)]
    return np.array([truth.at[link.gene, link.tf] for link in sure.itertuples()], bool)


def test_the_mixture_is_scipys_student_t_on_the_values_that_were_seen():
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(2, 6, 6))
    mixture = Mixture(np.log([0.3, 0.7]), rng.normal(size=(2, 6)), roots @ roots.mT + np.eye(6))
    values, missing = rng.normal(size=(30, 6)), rng.random((30, 6)) < 0.25
    expected = [
        [
            share + multivariate_t(centre[seen], scatter[np.ix_(seen, seen)], 15).logpdf(gene[seen])
            for share, centre, scatter in zip(*mixture, strict=True)
        ]
        for gene, seen in zip(values, ~missing, strict=True)
    ]
    np.testing.assert_allclose(
        mixture.log_parts(Curves(values, missing, *np.zeros((2, 30)))), expected
    )


def test_the_share_of_misfits_maximises_the_likelihood():
    rng = np.random.default_rng(1)
    lead = np.where(rng.random(500) < 0.3, -9, 4) + rng.normal(0, 3, 500)
    best = minimize_scalar(lambda s: -np.log(s + (1 - s) * np.exp(lead + 1)).sum(), bounds=(0, 1))
    assert misfit_share(lead) == pytest.approx(best.x, abs=1e-4)
    assert class_shares(np.column_stack([0 * lead, lead + 1]))[0] == pytest.approx(best.x, abs=1e-4)


def test_a_partial_list_gives_calibrated_probabilities_and_a_random_one_gains_nothing():
    rng = np.random.default_rng(2)
    features = rng.normal(size=(20_000, 2, 7))
    target = rng.random((20_000, 2)) < expit(-3.5 + features[..., 0] + 0.5 * features[..., -1])
    listed = target & (rng.random(target.shape) < LISTED_SHARE)
    listing = fit_listing(features, listed, np.ones(len(listed)))
    chance = expit(listing.log_odds(features))[~listed]
    for band in (chance < 0.05, chance > 0.15):
        assert chance[band].mean() == pytest.approx(target[~listed][band].mean(), rel=0.25)
    assert listing.gain > 100
    assert fit_listing(features, rng.permutation(listed), np.ones(len(listed))).gain < 3


def test_a_known_target_does_not_vote_for_itself():
    rng = np.random.default_rng(3)
    samples = pd.DataFrame({"condition": "c", "replicate": "1", "time": np.arange(12.0)})
    noise = rl.Expression(
        tuple(map(str, range(2000))), samples, rng.normal(size=(2000, 12)), scale="log"
    )
    traits = resemblance(noise, np.arange(200), np.ones((200, 1), bool)).traits
    assert abs(traits[:200, 0, 0].mean()) < 0.3


def test_bystanders_are_counted_and_their_links_are_not_called():
    real, errors = [], []
    for seed in (31, 32, 33):
        sim = rl.simulate(rl.Scenario(bystanders=0.75), seed)
        found = analyse(sim.expression, sim.known)
        assert found.grounds.basis == "equations"
        assert 0.45 < found.grounds.background_share < 0.92
        real += [*calls(found, sim.truth)]
        errors.append(rl.calibration(found, sim.truth).expected_error)
    assert len(real) > 40 and np.mean(real) > 0.7 and np.mean(errors) < 0.07
    assert calls(analyse(sim.expression, sim.known, model="paper"), sim.truth).mean() < 0.4


@pytest.mark.parametrize("swing", [0, 2], ids=["flat", "rhythmic"])
def test_genes_that_no_profile_fits_do_not_drag_targets_into_the_background(swing):
    sim, rng = rl.simulate(rl.Scenario(test_genes=600), 36), np.random.default_rng(0)
    values, phases = sim.expression.values.copy(), rng.uniform(0, 7, (360, 1))
    values[-360:] = rng.normal(4 + swing * np.sin(1.1 * sim.expression.times + phases), 0.25)
    expression, truth = replace(sim.expression, values=values), sim.truth[:-360]
    found = analyse(expression, sim.known)
    plain = rl.scan(replace(found.fit, model=rl.Model.equations_only()), expression)
    assert found.grounds.background_share == pytest.approx(0.6, abs=0.1)
    assert rl.roc(found, truth).auc > rl.roc(plain, truth).auc - 0.06


def test_a_tight_regulon_does_not_count_against_its_members():
    sim = rl.simulate(rl.Scenario(test_genes=300, bystanders=0.5), 41)
    found = analyse(sim.expression, sim.known)
    ranked = found.links.sort_values("score", ascending=False).itertuples()
    best = next(link for link in ranked if sim.truth.at[link.gene, link.tf])
    curve = sim.expression.values[sim.expression.row(best.gene)]
    copies = curve * np.random.default_rng(0).lognormal(0, 0.05, (40, len(curve)))
    crowded = replace(
        sim.expression,
        genes=(*sim.expression.genes, *(f"copy{number}" for number in range(40))),
        values=np.vstack([sim.expression.values, copies]),
    )
    again = rl.scan(found.fit, crowded).links.set_index(["gene", "tf"])["score"]
    assert best.score > 2.5 and again[best.gene, best.tf] > best.score - 1.5


def short_course(tfs, seed, **settings):
    return rl.simulate(rl.studies.random_world(tfs, seed, test_genes=120, **settings), seed)


@pytest.mark.slow
def test_right_equations_are_believed_after_one_short_course():
    worlds = [short_course(4 + seed % 2, seed) for seed in range(50, 56)]
    bases = [analyse(sim.expression, sim.known).grounds.basis for sim in worlds]
    assert bases.count("equations") >= 5


def test_bystanders_that_fit_a_short_course_by_accident_are_counted():
    worlds = [short_course(4, seed, bystanders=0.75) for seed in (60, 61)]
    shares = [analyse(sim.expression, sim.known).grounds.background_share for sim in worlds]
    assert np.mean(shares) > 0.5


def test_three_tfs_that_fit_every_bystander_of_a_short_course_do_not_claim_them():
    """Without the decoy profiles, each of these worlds gives over a hundred false calls."""
    scenario = rl.Scenario(overlaps=[0], bystanders=0.5, test_genes=600)
    worlds = [rl.simulate(scenario, seed) for seed in (9100, 9101, 9104)]
    false = [(~calls(analyse(sim.expression, sim.known), sim.truth)).sum() for sim in worlds]
    assert np.median(false) < 40


def test_equations_that_fit_but_give_known_genes_to_the_wrong_tfs_are_not_believed():
    sim = short_course(3, 62, training_genes=60, wrong_links=1.0)
    assert analyse(sim.expression, sim.known).grounds.basis != "equations"


def test_where_the_equations_are_right_nothing_is_lost():
    sim = rl.simulate("paper", 34)
    found = analyse(sim.expression, sim.known)
    plain = analyse(sim.expression, sim.known, model=rl.Model.equations_only())
    assert found.grounds.background_share < 0.07 and not found.fit.choices and plain.grounds is None
    assert rl.roc(found, sim.truth).auc > rl.roc(plain, sim.truth).auc - 0.01


def test_a_list_of_only_the_clearest_targets_does_not_overrule_right_equations():
    sim = rl.simulate(rl.load_scenario("teaching").replace(overlaps=(0, 0, 0), link_rate=0.5), 40)
    weights, alone = sim.genes.loc[sim.truth.index], sim.truth.sum(axis=1) == 1
    known = pd.concat(sim.truth[alone & (weights[tf] > 1)].head(8) for tf in sim.truth)
    found = analyse(sim.expression, known)
    assert found.grounds.basis == "equations" and rl.brier_score(found, sim.truth) < 0.12


def test_a_fit_at_too_few_points_to_fail_is_not_believed_unchecked():
    sim = rl.simulate(rl.Scenario(overlaps=(0.5,), times=(0, 6, 12, 18), bystanders=0.9), 3)
    assert len(calls(analyse(sim.expression, sim.known.head(5)), sim.truth)) == 0


@pytest.fixture(scope="module")
def sim():
    return rl.simulate(rl.Scenario(test_genes=250), 35)


def waves(sim, rng):
    phase = rng.uniform(0, 7, (len(sim.expression.genes), 1))
    values = 3 + 2 * np.sin(sim.expression.times / 2 + phase) + rng.normal(0, 0.2, (len(phase), 20))
    return np.vstack([sim.expression.values[:3], values[3:]]).clip(0)


def noise(sim, rng):
    return rng.lognormal(2, 0.4, sim.expression.values.shape)


def shuffled_times(sim, rng):
    return sim.expression.values[:, rng.permutation(20)]


@pytest.mark.parametrize("nothing", [waves, noise, shuffled_times])
@pytest.mark.parametrize("with_known", [True, False])
def test_data_that_the_tfs_do_not_drive_get_next_to_no_calls(sim, nothing, with_known):
    expression = replace(sim.expression, values=nothing(sim, np.random.default_rng(0)))
    found = analyse(expression, sim.known if with_known else None, tfs=sim.scenario.tfs)
    assert (found.links["probability"] >= 0.9).mean() < 0.01
    if found.grounds.basis == "ranking":
        assert found.links["probability"].max() <= RANKING_CEILING
        assert found.links["score"].nunique() == len(found.links)


@pytest.fixture(scope="module")
def regulons():
    """Programmes that differ between replicates, as no equation does. Two are partly listed."""
    rng = np.random.default_rng(4)
    programme = rng.integers(12, size=900)
    way = np.where((programme == 1) & (rng.random(900) < 0.4), -1, 1)
    values = 8 + way[:, None] * rng.normal(size=(12, 12))[programme] + rng.normal(0, 0.3, (900, 12))
    genes = pd.Index([f"g{number}" for number in range(900)], name="gene")
    samples = pd.DataFrame(
        {"condition": "c", "replicate": [*"111111222222"], "time": np.arange(12.0) % 6}
    )
    values = np.vstack([rng.normal(8, 0.5, (2, 12)), values])
    truth = pd.DataFrame({"A": programme == 0, "B": programme == 1}, genes) * way[:, None]
    known = truth[truth.any(axis=1)].iloc[::4]
    expression = rl.Expression(("A", "B", *genes), samples, values, scale="log")
    return expression, known, truth.drop(known.index), analyse(expression, known)


def test_known_targets_find_their_regulon_and_keep_their_signs(regulons):
    _, _, truth, found = regulons
    assert found.grounds.basis == "known targets" and "25%" in repr(found)
    assert rl.roc(found, truth.abs()).auc > 0.95
    linked = found.links.merge(
        truth.stack().rename_axis(["gene", "tf"]).rename("true").reset_index()
    )
    linked = linked[linked["true"] != 0]
    assert (linked["true"] < 0).sum() > 10 and (linked["sign"] == linked["true"]).mean() > 0.95


def test_bayes_rule_leads_from_the_evidence_to_every_probability(regulons, sim):
    for found in (regulons[-1], analyse(sim.expression, sim.known)):
        by_hand = softmax(found.log_evidence.to_numpy() + found.log_prior, axis=1)
        first = found.links[found.links["tf"] == found.tfs[0]].set_index("gene")["probability"]
        expected = pd.Series(by_hand[:, 1::2].sum(axis=1), found.log_evidence.index)
        np.testing.assert_allclose(first, expected[first.index], atol=1e-9)
    found = regulons[-1]
    bolder = found.with_prior(link_rate=0.5).reasons
    np.testing.assert_allclose(bolder["prior"], 0, atol=1e-9)
    np.testing.assert_allclose(bolder["equations"], found.reasons["equations"], atol=1e-6)
    assert found.reasons["resemblance"].std() > 2 * found.reasons["equations"].std()


def test_a_result_on_known_targets_does_not_depend_on_which_genes_are_scanned(regulons):
    expression, _, truth, found = regulons
    few = rl.scan(found.fit, expression, genes=truth.index[[40, 7]])
    pd.testing.assert_frame_equal(few.log_evidence, found.log_evidence.loc[few.log_evidence.index])


def test_decoys_get_no_calls(regulons):
    expression, known, *_, found = regulons
    decoys = rl.studies.scan_decoys(found.fit, expression)
    assert not {*decoys.tfs} & {"A", "B", *known.index}
    assert decoys.fit.known.sum().tolist() == known.abs().sum().tolist()
    assert decoys.links["probability"].max() < 0.9


def test_sporulation_gives_a_shortlist_where_the_papers_model_floods(real_data):
    data = real_data(rl.datasets.sporulation)
    found = analyse(data.expression, data.known)
    confirmed = calls(found, data.truth)
    assert 50 <= len(confirmed) < 200 and confirmed.mean() > 0.58
    assert np.mean([*rl.roc(found, data.truth).auc_by_tf.values()]) > 0.88
    changed = found.links["tf"].isin([*found.fit.model.untranslated, *found.fit.model.activators])
    assert 0 < changed.mean() < 1 and (changed == (found.links["sign"] == 0)).all()
    paper = rl.train(data.expression, data.known, method="quick", model="paper")
    decoys = rl.studies.scan_decoys(paper, data.expression, genes=data.truth.index[:200])
    assert (decoys.links["probability"] > 0.9).sum() > 20


def test_a_tf_whose_mrna_misleads_is_read_from_its_targets():
    scenario = rl.load_scenario("teaching").replace(overlaps=(0, 0, 0), link_rate=0.25)
    sim = rl.simulate(scenario.replace(training_genes=60, test_genes=300), 39)
    values = sim.expression.values.copy()
    values[1] = 1 + sim.expression.times / 6
    found = analyse(replace(sim.expression, values=values), sim.known)
    assert found.fit.model.untranslated == ("BEE",) and "BEE" in found.fit.choices[0]
    assert found.links["sign"].eq(0).equals(found.links["tf"] == "BEE")
    assert rl.roc(found, sim.truth).auc_by_tf["BEE"] > 0.9


def test_a_signed_network_tells_a_repressor_from_an_activator_without_its_mrna():
    sim = rl.simulate(rl.load_scenario("teaching").replace(test_genes=150), 37)
    signs = np.sign(sim.genes.loc[sim.known.index, ["ANT", "BEE", "CAR"]]).astype(int)
    truth = rl.true_profiles(sim.scenario).query("tf == 'BEE'")
    for way in (1, -1):
        known = signs.assign(BEE=way * signs["BEE"])
        fit = rl.train(sim.expression, known, method="quick", model=rl.Model(untranslated="BEE"))
        protein = np.interp(fit.times, truth["time"], truth["protein"])
        assert way * np.corrcoef(np.log([protein, fit.protein_draws[0, 0, 1, 0]]))[0, 1] > 0.8
        weights = fit.weights[fit.weights["listed"]]
        stated = [known.at[link.gene, link.tf] for link in weights.itertuples()]
        assert (np.sign(weights["mean"]) == stated).all()


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_tf_can_be_anothers_target_but_never_its_own(sim, model):
    clear = (sim.truth.sum(axis=1) == 1) & (sim.genes["BEE"] > 1) & (sim.genes["UNK"] == 0)
    target = clear[clear].index[0]
    expression = replace(sim.expression, simulated=False)
    found = analyse(expression, sim.known, tfs=["ANT", "BEE", "CAR", target], model=model)
    links = found.links.set_index(["gene", "tf"])["probability"]
    assert links[target, "BEE"] > 0.8 and (target, target) not in links.index
    assert target not in found.best_patterns.set_index("gene").at[target, "pattern"]

    alone = analyse(expression.select_genes(found.tfs), None, tfs=found.tfs, model=model)
    assert len(alone.links) == 12 and alone.links["probability"].between(0, 1).all()


def test_a_list_of_any_length_is_used():
    sim = rl.simulate(rl.Scenario(test_genes=1250, training_genes=0), 38)
    known, truth = sim.truth.iloc[:1100], sim.truth.iloc[1100:]
    found = analyse(sim.expression, known)
    assert len(found.fit.dropped_genes) == 800 and "300 of the 1,100" in found.fit.notes[-1]
    assert rl.roc(found, truth).auc > 0.8
