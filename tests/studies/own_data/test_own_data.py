"""The checks in a report have to tell good results from bad ones."""

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.activities import shuffle_binding
from regulab.runtime import dry_run
from regulab.studies import analyse_activities, analyse_targets, read_inputs
from regulab.studies.own_data.activity_analysis import shared_targets
from regulab.studies.own_data.recovery import MODEL, SHUFFLED, judge_recovery
from regulab.studies.own_data.target_checks import contradicted


def simulated(**changes):
    return rl.simulate(rl.load_scenario("paper").replace(test_genes=80, **changes), seed=1)


def analysed(expression, known, **options):
    return analyse_targets(read_inputs(expression, known), method="quick", **options)


def test_the_shuffled_control_holds_its_level():
    rng = np.random.default_rng(0)
    genes = pd.Index([f"g{n}" for n in range(30)], name="gene")
    known = pd.DataFrame(rng.random((30, 2)) < [0.8, 0.2], genes, ["A", "B"]).astype(np.int8)
    # Scores that know only which TF is the commoner: a high AUC, but no knowledge of genes.
    recoveries = [
        judge_recovery({MODEL: 0 * known + [1, 0] + rng.random((30, 2))}, known, "", seed)
        for seed in range(20)
    ]
    assert np.mean([each.rocs[MODEL].auc for each in recoveries]) > 0.7
    assert sum(each.p_value <= 0.05 for each in recoveries) <= 3
    assert recoveries[0].rocs[SHUFFLED].auc == pytest.approx(np.median(recoveries[0].shuffled_aucs))
    assert judge_recovery({MODEL: known + 0.0}, known, "", 0).p_value == 0.001


def test_true_links_are_recovered_and_planted_ones_contradicted():
    simulation = simulated(wrong_links=0)
    known = simulation.known.copy()
    planted = known.index[known["CAR"] == 0][:5]
    known.loc[planted, "CAR"] = 1
    analysis = analysed(simulation.expression, known)
    assert analysis.specificity.p_value < 0.01 and analysis.recovery.p_value < 0.1
    assert analysis.separation["separable"].all()
    doubted = contradicted(analysis.held_out)
    caught = (doubted["gene"].isin(planted) & (doubted["tf"] == "CAR")).sum()
    assert caught >= 2
    assert len(doubted) - caught < 0.2 * simulation.known.to_numpy().sum()


def test_a_network_of_random_links_is_no_better_than_chance():
    simulation = simulated()
    analysis = analysed(simulation.expression, shuffle_binding(simulation.known))
    assert "no better than chance" in analysis.recovery.verdict


def test_tfs_with_one_profile_are_reported_as_inseparable():
    simulation = simulated(overlaps=(1.0,))
    pairs = analysed(simulation.expression, simulation.known, check=False).separation
    confused = pairs.loc[~pairs["separable"], ["first", "second"]]
    assert confused.to_numpy().tolist() == [["ANT", "BEE"]]


def test_one_tfs_targets_are_checked_against_unlisted_genes():
    simulation = simulated(wrong_links=0)
    listed = pd.DataFrame({"gene": simulation.known.query("CAR == 1").index})
    analysis = analyse_targets(read_inputs(simulation.expression, listed, ["CAR"]), method="quick")
    assert "random genes" in analysis.recovery.design and analysis.specificity is None
    assert analysis.recovery.links == len(listed)


def test_a_tf_without_mrna_whose_targets_are_all_the_genes():
    simulation = simulated(wrong_links=0)
    known = simulation.known.query("CAR == 1")[["CAR"]]
    expression = simulation.expression.select_genes(known.index)
    analysis = analysed(expression, known, model=rl.Model(untranslated=("CAR",)))
    assert set(analysis.found.links["gene"]) == set(analysis.held_out["gene"]) == set(known.index)
    assert any("optimistic" in caution for caution in analysis.cautions)


def test_baselines_score_the_training_genes_when_there_are_no_others():
    simulation = simulated()
    known = simulation.known
    expression = simulation.expression.select_genes([*known.columns, *known.index])
    analysis = analysed(expression, known, compare=["correlation"], check=False)
    assert set(analysis.baselines["correlation"]["gene"]) == set(known.index)


def test_tripling_one_samples_depth_creates_no_links():
    simulation = simulated()
    rng, data = np.random.default_rng(0), simulation.expression
    steady = np.tile(rng.uniform(2, 9, (300, 1)), len(data.samples))
    names = [f"{row.condition}_{row.time:g}h" for row in data.samples.itertuples()]
    genes = [*data.genes, *(f"steady{n}" for n in range(300))]
    counts = pd.DataFrame(rng.poisson(100 * np.vstack([data.values, steady])), genes, names)
    counts["c1_9h"] *= 3
    links = analysed(counts, simulation.known, check=False).found.links
    assert (links.loc[links["gene"].str.startswith("steady"), "probability"] > 0.9).sum() == 0
    assert rl.roc(links, simulation.truth).auc > 0.7


def test_hidden_binding_is_recovered_unless_it_is_shuffled():
    rng = np.random.default_rng(0)
    curves = np.sin(np.linspace(0, 6, 12) + np.array([[0], [2], [4]]))
    bound, genes = np.eye(3, dtype=np.int8)[np.arange(150) % 3], [f"g{n}" for n in range(150)]
    expression = pd.DataFrame(bound @ curves + rng.normal(0, 0.3, (150, 12)), genes)
    binding = pd.DataFrame(bound, pd.Index(genes, name="gene"), list("ABC"))
    real, shuffled = (
        analyse_activities(read_inputs(expression, links)).recovery
        for links in (binding, shuffle_binding(binding))
    )
    assert real.rocs[MODEL].auc > 0.95
    assert shuffled.p_value > 0.05
    assert shared_targets(binding.assign(D=binding["A"])).to_numpy().tolist() == [["A", "D", 50, 1]]


def test_the_papers_model_is_exposed_by_decoys_and_the_default_is_not():
    simulation = rl.simulate(rl.Scenario(bystanders=0.9, test_genes=300), 5)
    paper = analysed(simulation.expression, simulation.known, model="paper")
    assert any("Do not believe" in caution for caution in paper.cautions)
    default = analysed(simulation.expression, simulation.known)
    assert default.decoys["decoy_calls"].sum() < paper.decoys["decoy_calls"].sum() / 10
    assert {"resemblance", "lagged correlation", "variance"} < set(default.recovery.rocs)


def test_a_report_on_many_conditions_is_drawn_without_warnings(recwarn):
    simulation = rl.simulate(rl.Scenario(replicates=10, test_genes=5, training_genes=8), 6)
    model = rl.Model(separate_replicates=True)
    analysis = analysed(
        simulation.expression.select_samples(simulation.expression.times < 6),
        simulation.known[["ANT"]],
        model=model,
        check=False,
    )
    assert b"all 20 conditions; 4 are drawn" in rl.output.result_files(analysis)["report.html"]
    assert not [each for each in recwarn if "layout" in str(each.message)]


@pytest.mark.parametrize("prior", [{"rate": 0.1}, {"bound": 0.9}])
def test_a_prior_that_cannot_be_applied_is_refused_before_any_work(prior):
    sim = rl.simulate(rl.Scenario(test_genes=10))
    with pytest.raises(rl.InputError, match="link_rate or binding"):
        dry_run(analyse_targets, read_inputs(sim.expression, sim.known), prior=prior)
