import re

import numpy as np
from pytest import approx
from scipy.stats import lognorm, norm

import regulab as rl
from regulab.apps.narrowing_bands import _scenario
from regulab.studies import band_coverage


def claim_two_guesses_are_hopeless_and_two_believable(likelihood, likelihoods):
    assert max(likelihood(0.15), likelihood(1.5)) < 1e-4 * likelihoods.max()
    assert min(likelihood(0.4), likelihood(0.55)) > 0.1 * likelihoods.max()


def claim_constant_factors_cancel_and_poor_data_leave_the_prior(grid, posterior, times, measured):
    def exact(sd):
        product = lognorm.pdf(grid, 1) * norm.pdf(
            measured, 4 * np.exp(-np.outer(grid, times)), sd
        ).prod(axis=1)
        return product / product.sum()

    assert posterior == approx(exact(0.4))
    prior = exact(1e6)
    assert abs(exact(2.0) - prior).sum() < 0.4 * abs(posterior - prior).sum()


def claim_the_walker_agrees_with_the_grid(chain, low, high, true_decay):
    assert np.quantile(chain[200:], [0.025, 0.975]) == approx([low, high], abs=0.03)
    assert low < true_decay < high


def claim_the_middle_stride_is_best(groups, disagreement):
    accepted = [np.mean(np.diff(chains) != 0) for chains in groups.values()]
    assert accepted[0] > 0.9 > accepted[1] > 0.05 > accepted[2]
    short, middle, long = (disagreement(chains) for chains in groups.values())
    assert middle < 1.02 < long < short


def claim_the_stated_checks_are_regulabs():
    Diagnostics = rl.targets.Diagnostics
    assert Diagnostics(400, 1.02, 0, 4, 100, least_ess=100).converged
    for ess, r_hat, least in [(399, 1.02, 100), (400, 1.021, 100), (400, 1.02, 99)]:
        assert not Diagnostics(ess, r_hat, 0, 4, 100, least).converged


def claim_what_the_length_scale_and_the_model_do(prior_app):
    def drawn(**settings):
        """The times, and the (curves, times) of each panel."""
        prior_app.set(draws=30, **settings)
        prior_app.wait()
        panels = [[one for one in ax.lines if one.get_gid()] for ax in prior_app.canvas.figure.axes]
        curves = (np.array([line.get_ydata() for line in lines]) for lines in panels)
        return panels[0][0].get_xdata(), *curves

    def missed_between_samples(**settings):
        times, mrna, _ = drawn(**settings)
        every_third_hour = np.isclose(times % 3, 0)
        joined = [np.interp(times, times[every_third_hour], one[every_third_hour]) for one in mrna]
        return np.median(np.abs(mrna - joined).max(axis=1) / mrna.max(axis=1))

    assert missed_between_samples(length=1.0) > 0.6 > 0.1 > missed_between_samples(length=18.0)
    times, mrna, protein = drawn(length=3.0)
    assert np.median(times[protein.argmax(axis=1)] - times[mrna.argmax(axis=1)]) > 0
    assert missed_between_samples() > missed_between_samples(model="paper")


def claim_patience_converges_and_recovers_the_curves(hasty, fit, truth):
    assert fit.converged and hasty.diagnostics.ess < 200
    assert band_coverage(fit, truth) > 0.9
    lives = fit.half_lives
    assert (lives["upper"] > 1.8 * lives["lower"]).all()


def bands(app, **settings):
    """The width and the coverage that the line under the plots gives."""
    app.set(**settings)
    app.wait()
    width, coverage = re.search(r"([\d.]+) wide.* (\d+)%", app.status.text).groups()
    return float(width), int(coverage) / 100


def claim_genes_and_conditions_narrow_the_bands(bands_app):
    steps = [{}, {"genes": 10}, {"genes": 30}, {"conditions": 2}]
    widths = np.array([bands(bands_app, **step)[0] for step in steps])
    assert (widths[1:] < 0.95 * widths[:-1]).all()


def claim_quick_bands_are_wide_with_much_data_and_too_sure_with_little(bands_app):
    full = bands(bands_app, genes=30, conditions=2, method="full")[0]
    assert bands(bands_app, method="quick")[0] > 1.1 * full
    # With so little, a quick fit's bands depend much on its random start.
    sim = rl.simulate(_scenario({"genes": 3, "conditions": 1}))
    fits = (rl.train(sim.expression, sim.known[:3], method="quick", seed=n) for n in range(12))
    assert np.mean([band_coverage(fit, sim.profiles) for fit in fits]) < 0.92


def p53_curves(app, sign):
    """The targets' fitted curves, and the times and levels of p53, as drawn."""
    app.set(sign=sign)
    app.wait()
    targets, p53 = app.canvas.figure.axes
    fitted = np.array([line.get_ydata() for line in targets.lines if line.get_gid()])
    return fitted, *p53.lines[0].get_xydata().T


def claim_p53_peaks_before_its_targets(p53, p53_app, p53_fit):
    targets, times, activity = p53_curves(p53_app, "activates")
    slack = 2 if p53.notice else 0.75
    assert times[targets.mean(axis=0).argmax()] == approx(6, abs=slack)
    assert times[activity.argmax()] == approx(4, abs=slack + 0.25)
    assert 3 < p53_fit.profiles.nlargest(1, "mean")["time"].item() < 6 + bool(p53.notice)


def claim_a_repressor_explains_the_targets_as_well_and_the_prior_chooses(p53_app):
    targets, _, activator = p53_curves(p53_app, "activates")
    assert "have converged" in p53_app.status.text
    same_targets, _, repressor = p53_curves(p53_app, "represses")
    assert "have converged" in p53_app.status.text
    assert np.abs(same_targets - targets).mean() < 0.03
    assert repressor[0] > 5 * repressor[activator.argmax()]
    assert np.corrcoef(np.log(activator), np.log(repressor))[0, 1] < -0.85
    assert np.corrcoef(activator, p53_curves(p53_app, "may do either")[2])[0, 1] > 0.7


def claim_training_overrules_the_list_rightly_or_for_unk(fit, sim):
    found = fit.weights.query("not listed and (lower > 0 or upper < 0)")
    real = np.array([sim.genes.at[link.gene, link.tf] != 0 for link in found.itertuples()])
    assert real.any()
    assert (sim.genes.loc[found["gene"][~real], "UNK"] != 0).mean() > 0.5
