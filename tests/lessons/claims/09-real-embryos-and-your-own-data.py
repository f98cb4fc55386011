import os

import numpy as np
from pytest import approx

from regulab.studies.papers.fly.study import PAPER_GENE
from regulab.targets import gene_curves


def real(study):
    """Without a network the lesson runs on a simulation, of which it claims nothing."""
    assert not (study.notice and os.environ.get("CI")), study.notice
    return not study.notice


def claim_only_one_made_up_gene_changes(counts, levels):
    fold = levels.max(axis=1) / levels.min(axis=1)
    assert (fold.drop("e") < 1.25).all() and fold["e"] > 30
    by_total = counts / counts.sum()
    assert (by_total["6 h"] < by_total["2 h"] / 5).drop("e").all()


def claim_twi_comes_first_and_mef2_last(study):
    if real(study):
        assert study.expression.times.tolist() == [0, 1, 2, 3, 4, 5, 6, 8, 10, 12]
        protein = study.fit.profiles.query("kind == 'protein'")
        curves = protein.pivot(index="time", columns="tf", values="mean")
        assert curves.idxmax()["TWI"] < 4 and curves.idxmax()["MEF2"] > 10
        lives = study.fit.half_lives
        assert (lives["upper"] > 10 * lives["lower"]).sum() >= 2 and study.fit.dropped_genes


def claim_all_three_curves_follow_the_gene(study):
    if real(study):
        curves = gene_curves(study.found, study.expression, PAPER_GENE)
        measured = study.expression.series(PAPER_GENE)
        for pattern in ("BAP", "MEF2", "BAP+MEF2"):
            curve = curves[curves["pattern"] == pattern]
            fitted = np.interp(measured["time"], curve["time"], curve["mean"])
            assert np.corrcoef(fitted, measured["value"])[0, 1] > 0.9


def claim_held_out_links_are_found_a_little(study, held_out):
    if real(study):
        assert 0.53 < np.mean([*held_out["scan"].auc_by_tf.values()]) < 0.75


def claim_twice_chance_and_much_of_it_in_the_fair_control(study, observed, listed, by_luck):
    if real(study):
        chance, fair = listed.mean(), by_luck["whole genes"].mean()
        assert 1.6 < observed / chance < 3.4
        assert by_luck["all scores"].mean() == approx(chance, abs=0.01)
        assert chance + 0.35 * (observed - chance) < fair < observed


def claim_the_cheat_wins_only_when_pooled(study, cheat_roc, rates):
    if real(study):
        assert [*cheat_roc.auc_by_tf.values()] == approx([0.5] * 5)
        assert cheat_roc.auc > study.aucs["pooled"].max() and rates["TWI"] > rates.sum() / 2


def claim_simple_rankings_do_as_well(study, simple):
    if real(study):
        mean = study.aucs["mean"]
        assert mean.between(0.35, 0.7).all() and study.truth.sum().min() < 10
        assert mean[simple].nlargest(2).min() > mean[["ours", "default scan"]].max() - 0.04


def claim_only_ours_is_sure(study):
    if real(study):
        ours, default = (
            (s.links["probability"] >= 0.9).sum() for s in (study.found, study.default)
        )
        assert ours > 30 and default < ours / 8 and study.default.grounds.basis == "known targets"


def claim_the_example_can_be_fitted(app):
    app.load_example()
    app.wait()
    app.fit()
    app.wait()
    assert set(app.analysis.recovery.rocs) >= {"this model", "correlation", "shuffled"}
