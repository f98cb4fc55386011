import numpy as np
from pytest import approx

from regulab.kinetics import response


def moved(app, **settings):
    app.reset()
    app.set(**settings)
    app.wait()
    return app.curves


def claim_short_steps_follow_the_exact_curve_and_long_ones_swing(fill):
    times, levels = fill(0.1)
    assert levels == approx(4 * (1 - np.exp(-0.5 * times)), abs=0.05)
    assert fill(3.6)[1].max() > 6
    assert fill(4.5)[1].min() < 0


def claim_the_fastest_decay_rises_fastest(answers):
    assert answers[3][30] > answers[0.6][30] > answers[0.15][30]


def claim_the_mrna_peaks_where_it_crosses_the_balance(app):
    curves = moved(app)
    peak = curves.mrna.argmax()
    gap = curves.balance - curves.mrna
    assert gap[peak - 1] > 0 > gap[peak + 1]


def claim_sensitivity_stretches_and_slow_decay_raises_and_delays(app):
    start = moved(app).mrna
    assert moved(app, sensitivity=6).mrna - 0.2 / 0.6 == approx(2 * (start - 0.2 / 0.6))
    for slower in (moved(app, decay=0.2).mrna, moved(app, protein_decay=0.3).mrna):
        assert slower.max() > start.max()
        assert slower.argmax() > start.argmax()


def claim_a_repressor_makes_a_dip(app):
    mrna = moved(app, ant_weight=-1.5).mrna
    assert mrna[0] == approx(mrna[-1], rel=0.02)
    assert mrna.min() < 0.9 * mrna[0]


def claim_the_bias_turns_and_into_or(app):
    assert moved(app, bee_weight=1.5).response.max() < 0.05
    mrna = moved(app, bee_weight=1.5, bias=8).mrna
    assert ((mrna[1:-1] > mrna[:-2]) & (mrna[1:-1] > mrna[2:])).sum() == 2


def claim_euler_steps_agree_with_the_library(by_hand, target):
    assert by_hand == approx(target, abs=0.12)


def claim_the_bystander_correlates_and_the_target_does_not(tf_mrna, target, bystander):
    assert abs(np.corrcoef(tf_mrna, target)[0, 1]) < 0.2
    assert np.corrcoef(tf_mrna, bystander)[0, 1] > 0.85
    assert tf_mrna[target.argmax()] < 0.15


def claim_the_bias_absorbs_the_proteins_units(protein, switch):
    assert response([np.log(10 * protein)], [2], 1 - 2 * np.log(10)) == approx(switch)
