import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

import regulab as rl
from regulab.kinetics import relax, response, transcribe, translate

rates = st.floats(0.05, 5)


def tf_mrna(time):
    return 0.02 + np.exp(-0.5 * (time - 5) ** 2)


@given(rates, rates, rates, rates, rates, st.floats(-3, 3), st.floats(-2, 2))
def test_both_equations_agree_with_scipy(delta, initial, basal, sensitivity, decay, weight, bias):
    def slopes(time, state):
        protein, mrna = state
        switch = 1 / (1 + np.exp(-bias) * protein**-weight)
        return tf_mrna(time) - delta * protein, basal + sensitivity * switch - decay * mrna

    times = np.linspace(0, 12, 601)
    start = tf_mrna(0) / delta, initial
    expected = solve_ivp(slopes, (0, 12), start, t_eval=times, rtol=1e-8, atol=1e-10).y
    protein = translate(times, tf_mrna(times), delta)
    switch = response(np.log([protein]), [weight], bias)
    mrna = transcribe(times, switch, initial, basal, sensitivity, decay)
    np.testing.assert_allclose([protein, mrna], expected, rtol=2e-3)


@given(st.floats(1e-4, 50), st.lists(st.floats(0.01, 3), min_size=1, max_size=6))
def test_a_straight_target_is_followed_exactly_with_any_steps(decay, steps):
    times = np.append(0, np.cumsum(steps))
    expected = times + np.expm1(-decay * times) / decay + 2 * np.exp(-decay * times)
    np.testing.assert_allclose(relax(times, times, 2, decay), expected, rtol=1e-8)


@pytest.mark.parametrize(("times", "decay"), [([0, 2, 1], 1), ([0, 1, 2], 0)])
def test_impossible_input_is_refused(times, decay):
    with pytest.raises(rl.InputError):
        relax(times, np.ones(3), 1, decay)
