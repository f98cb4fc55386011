import numpy as np
import pytest
from matplotlib.figure import Figure

import regulab as rl

AWKWARD = r"_$\no$"


def drawn(plot, result):
    ax = plot(result, simulated=True, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel() and ax.get_ylabel()
    assert ax.get_title("right") == "simulated"
    return ax


def test_the_area_under_the_drawn_steps_is_the_average_precision(guesses):
    links, truth = guesses(digits=1)
    result = rl.precision_recall(links, truth.assign(C=0))
    for shown in (result, {AWKWARD: result}):
        recall, precision = drawn(rl.plots.precision_recall, shown).lines[-1].get_data()
        assert np.diff(recall) @ precision[1:] == pytest.approx(result.average_precision)


def test_calibration_puts_observed_against_stated(guesses):
    result = rl.calibration(*guesses())
    points = drawn(rl.plots.calibration, {AWKWARD: result}).lines[-1].get_xydata()
    assert points == pytest.approx(result.bins[["predicted", "observed"]].to_numpy())


def test_each_count_stands_beside_its_name(guesses):
    result = rl.confusion(*guesses(), 0.7)
    texts = [text.get_text() for text in drawn(rl.plots.confusion, result).texts]
    for count, name in zip(texts[::2], texts[1::2], strict=True):
        assert int(count) == getattr(result, name.replace("\n", "_"))


def test_enrichment_bars_line_up_by_cut_off_and_star_what_is_significant(guesses):
    links, truth = guesses()
    good, bad = rl.enrichment(links, truth, [20, 50]), links.assign(score=-links["score"])
    ax = drawn(rl.plots.enrichment, {AWKWARD: good, "bad": rl.enrichment(bad, truth, 50)})
    assert [bar.get_height() for bar in ax.patches[:2]] == pytest.approx(100 * good.table["share"])
    assert [round(bar.get_center()[0]) for bar in ax.patches] == [0, 1, 1]
    assert [text.get_text() for text in ax.texts] == ["***", "***", ""]


def test_a_comparison_shows_each_interval(guesses):
    links, truth = guesses()
    result = rl.compare({AWKWARD: links, "other": links}, truth, resamples=100)
    ends = drawn(rl.plots.comparison, result).lines[0].get_xdata()
    assert list(ends) == result.estimates.loc[AWKWARD, ["lower", "upper"]].tolist()
