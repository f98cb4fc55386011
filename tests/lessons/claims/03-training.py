import numpy as np
from pytest import approx
from scipy.stats import lognorm, norm

import regulab as rl
from regulab.kinetics import response
from regulab.studies import band_coverage, band_width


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
    assert Diagnostics(400, 1.02, 0, 4, 100).converged
    assert not Diagnostics(399, 1.02, 0, 4, 100).converged
    assert not Diagnostics(400, 1.021, 0, 4, 100).converged


def claim_what_the_length_scale_and_the_model_do(prior_app):
    def roughness(kind="mrna", **settings):
        prior_app.set(draws=30, **settings)
        prior_app.wait()
        curves = prior_app.result.pivot(index="time", columns="draw", values=kind)
        return (curves.diff().diff().abs().mean() / curves.mean()).median()

    assert roughness(length=1.0) > 10 * roughness(length=18.0)
    assert roughness(length=3.0) > max(roughness("protein"), roughness(model="paper"))


def claim_patience_converges_and_recovers_the_curves(hasty, fit, truth):
    assert fit.converged and not hasty.converged
    assert band_coverage(fit, truth) > 0.9
    lives = fit.half_lives
    assert (lives["upper"] > 1.8 * lives["lower"]).all()


def claim_genes_and_conditions_narrow_the_bands(bands_app, fit):
    # `fit` has the app's first 30 genes, in its first two conditions.
    none = band_width(bands_app.result)
    bands_app.set(genes=30)
    bands_app.wait()
    assert none > band_width(bands_app.result) > band_width(fit)


def claim_quick_bands_are_too_sure_with_little_data(bands_app):
    truth = rl.true_profiles(rl.Scenario(overlaps=[0.5]))
    bands_app.set(genes=3, method="quick")
    bands_app.wait()
    assert band_coverage(bands_app.result, truth) < 0.9


def claim_p53_peaks_before_its_targets(p53, p53_app, p53_fit):
    levels = p53.expression.select_genes(p53_app.fit.training_genes).to_frame()
    assert levels.groupby("time")["value"].mean().idxmax() == approx(6, abs=2 * bool(p53.notice))
    for fit in (p53_app.fit, p53_fit):
        assert 3 < fit.profiles.nlargest(1, "mean")["time"].item() < 6 + bool(p53.notice)


def claim_a_mirror_image_repressor_predicts_the_same(p53_fit):
    log_protein = np.log(p53_fit.protein_draws[0, 0, :, 0])
    assert response(-log_protein, [-1.5], 0.3) == approx(response(log_protein, [1.5], 0.3))


def claim_training_overrules_the_list_rightly_or_for_unk(fit, sim):
    found = fit.weights.query("not listed and (lower > 0 or upper < 0)")
    real = np.array([sim.genes.at[link.gene, link.tf] != 0 for link in found.itertuples()])
    assert real.any()
    assert (sim.genes.loc[found["gene"][~real], "UNK"] != 0).mean() > 0.5
