import os
from functools import wraps

import numpy as np
from pytest import approx

import regulab as rl


def of_real_yeast(claim):
    """Without a network the lesson runs on simulated yeast, of which it claims nothing."""

    @wraps(claim)
    def checked(*variables):
        if notice := rl.studies.yeast_fit().notice:
            assert not os.environ.get("CI"), notice
        else:
            claim(*variables)

    return checked


def best_three(fit):
    return set(fit.targets("ACE2")["gene"].head(3))


def coherent(fit):
    return set(fit.tfs.query("coherence_q <= 0.05")["tf"])


@of_real_yeast
def claim_a_handful_of_ace2s_genes_swing(swing):
    assert len(swing) == 59 and (swing > 1).sum() == 7 and np.median(swing) < 0.5


def claim_the_worked_examples(update):
    assert update(0, 3, 2, 1) == approx((1.5, 0.75))


def claim_the_belief_fades_and_widens_in_the_gap(mean, sd, hidden, measured):
    assert (np.diff(abs(mean[29:38])) < 0).all() and (np.diff(sd[29:38]) > 0).all()
    assert sd[38] < 0.7 * sd[37]
    assert (mean[38] - 0.9 * mean[37]) / (measured[38] - 0.9 * mean[37]) > 0.6
    assert np.mean((mean - hidden) ** 2) < np.nanmean((measured - hidden) ** 2)


@of_real_yeast
def claim_regression_has_the_timing_but_not_the_height(fit):
    assert {"CTS1", "SCW11"} <= best_three(fit)
    own, common = fit.activity("ACE2", "SCW11")["mean"], fit.regression_activity("ACE2")["mean"]
    assert own.corr(common) > 0.8 and common.std() < own.std() / 4


def claim_the_exercise_gives_the_models_shares_of_one_curve(fit, gene, on_gene, shares):
    assert shares == approx(fit.regulators(gene)["share"].to_numpy())
    first, second = (fit.activity(tf, gene)["mean"].to_numpy() for tf in on_gene)
    assert first / shares[0] == approx(second / shares[1])


def claim_noise_passes_the_score_but_not_q(idle_fit):
    assert len(idle_fit.significant("score")) > 100 and idle_fit.significant().empty


@of_real_yeast
def claim_a_shuffle_keeps_the_links_and_loses_the_tfs(app, fit):
    assert len(fit.significant()) == approx(1600, abs=60) and len(coherent(fit)) == 29
    assert "NDD1" in coherent(fit) and "ACE2" not in coherent(fit)
    app.shuffle()
    assert len(app.fit.significant()) == approx(1600, rel=0.1) and len(coherent(app.fit)) <= 1


@of_real_yeast
def claim_the_things_to_try(app, fit):
    app.set(shuffle=0, threshold=0.01)
    assert 2.7 < len(app.fit.links) / len(fit.links) < 3 and best_three(app.fit) == best_three(fit)
    app.set(threshold=0.001, view="the other cycle")
    app.wait()
    assert not best_three(app.result.other.fit) & best_three(fit)
    app.set(gamma=0, view="TF correlations")
    assert (app.fit.links["q_value"] == 1).all()


def claim_an_unmeasured_tf_fools_q():
    assert 0.15 < rl.studies.false_calls(seeds=[1], hidden_genes=0.3)["false"].iloc[0] < 0.21
