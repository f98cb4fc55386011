"""Values are read on their true scale, or the reader asks."""

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.data import as_levels

NAMES = [f"{condition}_{time}h" for condition in ("wt", "ko") for time in (0, 1, 2, 4, 8)]
RANDOM = np.random.default_rng(0)
GENES = pd.Index([f"g{row}" for row in range(300)], name="gene")
LEVELS = pd.DataFrame(
    RANDOM.lognormal(5, 1.5, (300, 1)) * RANDOM.lognormal(0, 0.2, (300, 10)), GENES, NAMES
)
LOGS = np.log2(LEVELS)


def simulated(**changes):
    data = rl.simulate(rl.load_scenario("paper").replace(test_genes=100, **changes)).expression
    return data.to_frame()


@pytest.mark.parametrize(
    ("table", "scale"),
    [
        (LEVELS, "level"),
        (LEVELS / LEVELS.max(axis=None) * 8, "level"),
        (LEVELS.div(LEVELS.mean(axis=1), axis=0), "level"),
        (simulated(), "level"),
        (simulated(times=(0, 6, 12, 18), overlaps=(0.5,)), "level"),
        (simulated().head(10 * 20), "level"),
        (LOGS, "log"),
        (LOGS.sub(LOGS["wt_0h"], axis=0), "log"),
    ],
)
def test_values_that_show_their_scale(table, scale):
    assert rl.read_expression(table).scale == scale


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.log1p(LEVELS), "like logarithms"),
        (np.log10(LEVELS + 1), "like logarithms"),
        (LOGS.head(30), "like logarithms"),
        (LOGS.head(6), "like logarithms"),
        (np.log2(1 + LEVELS.head(12) * np.geomspace(0.02, 50, 10)), "like logarithms"),
        (simulated().assign(value=lambda table: np.log1p(table["value"])), "like logarithms"),
        (34 - LOGS, "qPCR"),
        (LOGS.sub(LOGS.mean(axis=1), axis=0).div(LOGS.std(axis=1), axis=0), "z-scores"),
        (LOGS - LOGS[["wt_0h"] * 5 + ["ko_0h"] * 5].to_numpy(), "its own first time"),
    ],
)
def test_values_that_do_not(table, cause):
    with pytest.raises(rl.InputError, match=cause) as asked:
        rl.read_expression(table)
    assert asked.value.setting == "scale"
    assert rl.read_expression(table, scale="level").scale == "level"


@pytest.mark.parametrize(
    ("scale", "heading", "table"),
    [
        ("log", "log2 ratio", LOGS),
        ("log10", "Intensity (log10)", np.log10(LEVELS)),
        ("ln", "ln(TPM)", np.log(LEVELS)),
        ("log1p", "log1p", np.log1p(LEVELS)),
        ("ct", "Ct", 40 - LOGS),
    ],
)
def test_a_scale_that_is_set_or_is_in_the_heading(scale, heading, table):
    long = table.rename_axis(columns="sample").stack().rename(heading).reset_index()
    for expression in (rl.read_expression(table, scale=scale), rl.read_expression(long)):
        np.testing.assert_allclose(as_levels(expression).values, LEVELS)


def test_log1p_of_normalised_reads_is_recognised_by_its_totals():
    shares = LEVELS.mask(LEVELS < 20, 0)[lambda table: table.any(axis=1)]
    shares = 1e4 * shares / shares.sum()
    np.testing.assert_allclose(rl.read_expression(np.log1p(shares)).values, shares)


def test_levels_cannot_be_called_logarithms():
    with pytest.raises(rl.InputError, match="too large to be logarithms"):
        rl.read_expression(LEVELS, scale="log")
