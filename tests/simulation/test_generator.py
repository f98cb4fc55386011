import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp

import regulab as rl
from regulab.cli import main
from regulab.runtime.shipped import shipped_folder
from regulab.simulation import overlap_correlations

SMALL = rl.Scenario(test_genes=200)


def test_the_stored_paper_data_is_what_its_command_makes(tmp_path):
    assert not main(["simulate", "--out", str(tmp_path), "--seed", "1"])
    for name in ("expression.csv", "known.csv", "truth.csv"):
        stored = pd.read_csv(shipped_folder("synthetic") / "paper" / name)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / name), stored, atol=1e-4)


def test_noise_free_values_solve_the_equations():
    sim = rl.simulate(SMALL.replace(noise=0), seed=3)
    proteins = rl.simulation.profiles.tf_curves(SMALL.factors, SMALL.overlaps)[1][1]
    grid = sim.profiles["time"].unique()
    for name, gene in sim.genes.iloc[:4].iterrows():

        def slope(time, mrna, gene=gene):
            logs = [np.interp(time, grid, np.log(protein)) for protein in proteins]
            drive = gene["bias"] + gene[["ANT", "BEE", "CAR", "UNK"]].to_numpy() @ logs
            return gene["basal"] + gene["sensitivity"] / (1 + np.exp(-drive)) - gene["decay"] * mrna

        expected = solve_ivp(slope, (0, 18), [gene["initial"]], t_eval=SMALL.times, rtol=1e-5).y[0]
        values = sim.expression.select_conditions("c2").series(name)["value"]
        np.testing.assert_allclose(values, expected, rtol=5e-3)


def test_the_draws_follow_the_settings():
    scenario = rl.Scenario(training_genes=500, test_genes=1500)
    sim, clean = rl.simulate(scenario, 2), rl.simulate(scenario.replace(noise=0), 2)
    levels = clean.expression.values
    errors = ((sim.expression.values - levels) / np.sqrt(levels))[levels > 0.5]
    assert errors.var() == pytest.approx(0.025, rel=0.03)
    assert sim.expression.values.min() == 0
    real = sim.genes.loc[sim.known.index, list(scenario.tfs)] != 0
    assert (real != sim.known).to_numpy().mean() == pytest.approx(0.15, abs=0.03)
    assert sim.truth.to_numpy().mean() == pytest.approx(0.5, abs=0.04)
    assert (sim.genes["UNK"] != 0).mean() == pytest.approx(0.25, abs=0.04)
    assert "UNK" not in (*sim.expression.genes, *sim.truth.columns)


@pytest.mark.parametrize(
    "change",
    [
        {"overlaps": (0.5, 0.9)},
        {"overlaps": (0.5, 0, 0.3, 1)},
        {"overlaps": (0.5,)},
        {"replicates": 3},
        {"times": (0, 2, 4.5, 9, 18)},
        {"test_genes": 900},
        {"wrong_links": 0.5},
    ],
)
def test_moving_a_setting_keeps_the_other_draws(change):
    before, after = (rl.simulate(scenario, 5) for scenario in (SMALL, SMALL.replace(**change)))
    pd.testing.assert_frame_equal(before.genes, after.genes.iloc[: len(before.genes)])
    tables = (sim.expression.select_conditions("c1").to_frame() for sim in (before, after))
    shared = pd.merge(*tables, on=["gene", "replicate", "time"])
    assert len(shared) >= 4 * 233
    np.testing.assert_allclose(shared["value_x"], shared["value_y"], atol=1e-12)


def test_more_reach_only_adds_links_of_unk():
    less, more = (rl.simulate(SMALL.replace(unk_reach=reach)).genes for reach in (0.1, 0.6))
    pd.testing.assert_frame_equal(less.drop(columns="UNK"), more.drop(columns="UNK"))
    linked = less["UNK"] != 0
    assert less["UNK"][linked].equals(more["UNK"][linked])
    assert (more["UNK"] != 0).sum() > 2 * linked.sum()


def test_overlap_carries_bee_from_opposite_ant_to_a_copy_of_it():
    found = [overlap_correlations(SMALL.replace(overlaps=[x]))[0] for x in np.linspace(0, 1, 11)]
    assert np.all(np.diff(found[1:]) > 0)
    assert found[0] < -0.4 and 0.8 < found[5] < 0.9 and found[-1] > 0.99


def test_the_third_and_fourth_conditions_move_car_and_ant():
    table = rl.true_profiles(SMALL.replace(overlaps=[0.5] * 4))
    mrna = table.pivot(index=["tf", "time"], columns="condition", values="mrna")
    moved = mrna.sub(mrna["c1"], axis=0).abs().groupby("tf").max().stack()
    assert sorted(moved.index[moved > 1e-9]) == [("ANT", "c4"), ("CAR", "c3")]
