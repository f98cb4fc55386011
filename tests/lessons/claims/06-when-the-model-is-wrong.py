import numpy as np
from pytest import approx


def with_fault(stress, **fault):
    stress.reset()
    stress.set(**fault)
    stress.wait()
    return stress.result["yours"]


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
    assert excess(confounded) > excess(clean) + 0.05
    assert confounded.bins["observed"].iloc[-1] < clean.bins["observed"].iloc[-1] - 0.1
    assert misled_roc.auc > clean_roc.auc - 0.04
    assert misled.expected_error < confounded.expected_error - 0.04


def claim_conditions_help_against_a_confounder_and_replicates_do_not(mistakes):
    fooled = {name: rates["genes with UNK"] for name, rates in mistakes.items()}
    assert fooled["four replicates"] > fooled["as it is"] > fooled["four conditions"]
    assert fooled["default model"] < fooled["as it is"]
    assert fooled["four conditions"] < 0.6 * fooled["four replicates"]
    assert all(rates["genes with UNK"] > rates["genes without UNK"] for rates in mistakes.values())


def claim_the_right_prior_mends_rare_links(priors):
    flat, by_link, by_pattern = priors.values()
    assert max(by_link.expected_error, by_pattern.expected_error) < flat.expected_error / 2


def claim_conditions_at_the_right_times_win(results):
    replicates, conditions, early = results.mean()
    assert conditions > max(replicates, early) + 0.08
