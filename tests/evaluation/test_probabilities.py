import pandas as pd
import pytest
from scipy.stats import binomtest

import regulab as rl


def test_bins_error_and_brier_score_by_hand():
    genes = pd.Index(list("abcde"), name="gene")
    links = pd.DataFrame({"gene": genes, "tf": "T", "probability": [0, 0.2, 0.6, 0.8, 1]})
    truth = pd.DataFrame({"T": [0, 1, 0, 1, 1]}, genes)
    result = rl.calibration(links, truth, bins=2)
    assert result.bins["predicted"].tolist() == pytest.approx([0.1, 0.8])
    assert result.bins["observed"].tolist() == pytest.approx([1 / 2, 2 / 3])
    assert result.expected_error == pytest.approx(0.4 * 0.4 + 0.6 * (0.8 - 2 / 3))
    assert result.brier == rl.brier_score(links, truth) == pytest.approx((0.64 + 0.36 + 0.04) / 5)
    interval = binomtest(2, 3).proportion_ci(method="wilson")
    assert result.bins.loc[1, ["lower", "upper"]].tolist() == pytest.approx(interval, abs=1e-6)


def test_overconfidence_shows_in_calibration_and_not_in_auc(guesses):
    links, truth = guesses(genes=4000)
    odds = (links["probability"] / (1 - links["probability"])) ** 4
    bold = links.assign(probability=odds / (1 + odds), score=odds)
    assert rl.calibration(links, truth).expected_error < 0.02
    assert rl.calibration(bold, truth).expected_error > 0.1
    assert rl.roc(bold, truth).auc == pytest.approx(rl.roc(links, truth).auc)


def test_scores_are_not_taken_for_probabilities(guesses):
    links, truth = guesses()
    with pytest.raises(rl.InputError, match="no column 'probability'"):
        rl.calibration(links.drop(columns="probability"), truth)
    with pytest.raises(rl.InputError, match="between 0 and 1"):
        rl.brier_score(links.assign(probability=100 * links["score"]), truth)
    with pytest.raises(rl.InputError, match="bins"):
        rl.calibration(links, truth, bins=0)
