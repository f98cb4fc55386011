from functools import cache

import numpy as np
from pytest import approx


def show(stress, model="paper", **fault):
    stress.reset()
    stress.set(model=model, **fault)
    return stress.awaited()["yours"]


with_fault = cache(show)


def excess(calibration):
    bins = calibration.bins
    return np.average(bins["predicted"] - bins["observed"], weights=bins["links"])


def claim_only_calibration_catches_the_bold_forecaster(rl, forecasts, answers, marks, checks):
    honest, bold = (rl.roc(links, answers).auc for links in forecasts.values())
    assert honest == approx(bold)
    error = marks["calibration error"]
    assert error["bold"] == approx(checks["bold"].expected_error)
    assert error["bold"] > 0.1 > 0.03 > max(error["honest"], error["lazy"])
    assert marks["Brier score"].idxmin() == "honest"


def claim_noise_makes_it_unsure_and_unk_makes_it_wrong(stress):
    clean_roc, clean = with_fault(stress)
    noisy_roc, noisy = with_fault(stress, noise=stress.controls["noise"].max)
    _, confounded = with_fault(stress, unk_reach=1.0)
    misled_roc, misled = with_fault(stress, wrong_links=0.15)
    assert noisy_roc.auc < clean_roc.auc - 0.08
    assert noisy.expected_error < clean.expected_error + 0.03
    assert noisy.bins["links"].iloc[-1] < 0.7 * clean.bins["links"].iloc[-1]
    assert excess(confounded) > excess(clean) + 0.03
    assert confounded.bins["observed"].iloc[-1] < clean.bins["observed"].iloc[-1] - 0.1
    assert misled_roc.auc > clean_roc.auc - 0.04
    assert misled.expected_error < confounded.expected_error - 0.04


def claim_the_default_lifts_the_surest_links_at_full_reach(stress):
    show(stress, unk_reach=1.0)
    stress.set(model="default")
    stress.wait()
    *_, default, paper = (line.get_xydata() for line in stress.canvas.figure.axes[1].lines)
    (default_gap, paper_gap) = (stated - observed for stated, observed in (default[-1], paper[-1]))
    assert paper_gap > 0.2 and default_gap < paper_gap / 2
    assert np.mean(default[5:8, 0] - default[5:8, 1]) > 0.03


def claim_conditions_help_against_a_confounder_and_replicates_do_not(mistakes):
    fooled = {name: rates["genes with UNK"] for name, rates in mistakes.items()}
    assert fooled["four replicates"] > fooled["as it is"] > fooled["four conditions"]
    assert fooled["default model"] < fooled["as it is"]
    assert fooled["four conditions"] < 0.6 * fooled["four replicates"]
    assert all(rates["genes with UNK"] > rates["genes without UNK"] for rates in mistakes.values())


def claim_the_right_prior_mends_rare_links(priors):
    flat, by_link, by_pattern = priors.values()
    assert max(by_link.expected_error, by_pattern.expected_error) < flat.expected_error / 2


def claim_bystanders_flood_the_papers_model_and_not_the_default(stress, shortlists):
    _, confounded = with_fault(stress, unk_reach=1.0)
    _, sparse = with_fault(stress, link_rate=0.1)
    paper_roc, paper = show(stress, bystanders=0.75)
    sentence = stress.status.text
    default_roc, default = with_fault(stress, bystanders=0.75, model="default")
    assert paper.expected_error > max(confounded.expected_error, sparse.expected_error) + 0.05
    assert default.expected_error < paper.expected_error / 5
    assert default_roc.auc > paper_roc.auc + 0.05

    flood, shortlist = paper.bins.iloc[-1], default.bins.iloc[-1]
    assert flood["observed"] == approx(0.25, abs=0.06)
    assert f"{flood['links']:.0f} links at 0.9 or more, {flood['observed']:.0%}" in sentence
    assert shortlist["predicted"] > 0.9 and shortlist["observed"] > 0.6
    real = shortlists.iloc[0]
    assert 10 <= real["default model"] < real["paper's model"] / 2
    assert real["default model"] == approx(shortlist["links"] * shortlist["observed"])


def claim_no_prior_mends_the_flood(world, shortlists, wary):
    assert world.truth.to_numpy().mean() == approx(1 / 8, abs=0.02)
    as_it_is, with_prior, _ = shortlists.iloc[1]
    assert with_prior > as_it_is / 2
    assert "decoy" in str(wary.grounds)
    assert wary.grounds.background_share == approx(0.75, abs=0.25)


def claim_conditions_at_the_right_times_win(designer, everything, results):
    replicates, conditions, early = results.mean()
    assert conditions > max(replicates, early) + 0.06
    designer.set(times="0 4 8 12 16", **dict.fromkeys(everything, True))
    designer.refresh()
    assert designer.awaited().yours.mean() > max(replicates, early) + 0.06
