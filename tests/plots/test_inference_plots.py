import numpy as np
import pytest
from matplotlib.figure import Figure

import regulab as rl


def test_traces_draw_a_line_for_each_chain():
    chains = np.arange(12.0).reshape(3, 4)
    ax = rl.plots.traces(chains, ax=Figure().subplots())
    assert np.array_equal([line.get_ydata() for line in ax.lines], chains)


@pytest.mark.parametrize("chains", [np.ones(5), np.ones((2, 5, 3)), np.full((2, 5), np.nan)])
def test_traces_refuse_what_is_not_one_quantitys_chains(chains):
    with pytest.raises(rl.InputError, match="a row for each chain"):
        rl.plots.traces(chains)


def test_a_prior_draw_has_one_colour_in_both_panels():
    draws = rl.targets.prior_profiles(3)
    mrna, protein = rl.plots.prior_draws(draws, ax=Figure().subplots(1, 2))
    assert [line.get_color() for line in mrna.lines] == [line.get_color() for line in protein.lines]
    assert np.array_equal(protein.lines[2].get_ydata(), draws.query("draw == 2")["protein"])


def test_each_pattern_gets_a_panel_with_its_own_curves():
    sim = rl.simulate(rl.Scenario(test_genes=4))
    found = rl.scan(rl.train(sim.expression, sim.known, method="quick"), sim.expression)
    curves = rl.gene_curves(found, sim.expression, "g0033")
    panels = rl.plots.pattern_fits(curves, sim.expression, "g0033", ax=Figure().subplots(2, 4).flat)
    assert (
        panels[2].get_title("left") == f"BEE: {found.pattern_probabilities.at['g0033', 'BEE']:.0%}"
    )
    expected = curves.query("pattern == 'BEE' and condition == 'c1'")["mean"]
    assert np.array_equal(panels[2].lines[0].get_ydata(), expected)
