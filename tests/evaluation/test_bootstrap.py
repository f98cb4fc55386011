import numpy as np
import pandas as pd
import pytest

import regulab as rl


@pytest.fixture(scope="module")
def rivals(guesses):
    links, truth = guesses(genes=60)
    noise = np.random.default_rng(1).normal(0, 0.15, len(links))
    return {"sharp": links, "blurred": links.assign(score=(links["score"] + noise).round(1))}, truth


def plain_measure(score, true, top):
    if top is None:
        difference = score[true][:, None] - score[~true]
        return np.mean((difference > 0) + 0.5 * (difference == 0))
    cut = np.sort(score)[-top]
    return (true[score > cut].sum() + (top - (score > cut).sum()) * true[score == cut].mean()) / top


@pytest.mark.parametrize("top", [None, 30])
def test_it_agrees_with_a_plain_loop_over_resampled_genes(rivals, top):
    methods, truth = rivals
    scores = [links["score"].to_numpy().reshape(-1, 3) for links in methods.values()]
    true = truth.to_numpy(bool)

    def measured(genes):
        return [plain_measure(score[genes].ravel(), true[genes].ravel(), top) for score in scores]

    values = np.array([measured(g) for g in np.random.default_rng(2).integers(60, size=(3000, 60))])
    result = rl.compare(methods, truth, top=top)
    assert result.resamples == 100_000
    assert result.estimates["value"].tolist() == pytest.approx(measured(np.arange(60)))
    assert result.estimates["lower"].tolist() == pytest.approx(
        np.quantile(values, 0.025, axis=0), abs=0.02
    )
    wins = np.mean(values[:, 0] > values[:, 1] + 1e-12)
    assert result.wins.loc["sharp", "blurred"] == pytest.approx(wins, abs=0.025)


def test_methods_meet_on_the_links_that_all_of_them_scored(rivals):
    methods, truth = rivals
    whole = methods["sharp"]
    result = rl.compare({"whole": whole, "part": whole.iloc[31:]}, truth, resamples=500)
    assert result.genes == 50
    assert not result.wins.to_numpy().any()
    assert "Left out 31" in repr(result)


def test_genes_without_a_predicted_tf_do_not_shrink_the_rivals_ranking():
    genes = pd.Index(list("abcd"), name="gene")
    truth = pd.DataFrame({"A": [1, 1, 0, 0]}, genes)
    bold = pd.DataFrame({"gene": genes, "pattern": "A", "score": [4, 3, 2, 1]})
    shy = bold.assign(pattern=["A", "none", "none", "none"])
    result = rl.compare({"bold": bold, "shy": shy}, truth, top=4, match="positives", resamples=200)
    assert result.estimates["value"].tolist() == [0.5, 1]
    assert result.resamples < 200


def test_the_seed_fixes_the_result_and_progress_can_cancel(rivals):
    first, again, other = (rl.compare(*rivals, resamples=5000, seed=s) for s in (1, 1, 2))
    assert first.estimates.equals(again.estimates)
    assert not first.estimates.equals(other.estimates)

    def cancel(fraction, doing):
        raise rl.Cancelled

    with pytest.raises(rl.Cancelled):
        rl.compare(*rivals, progress=cancel)


def test_bad_settings_are_refused(rivals):
    methods, truth = rivals
    with pytest.raises(rl.InputError, match="at least two"):
        rl.compare({"sharp": methods["sharp"]}, truth)
    with pytest.raises(rl.InputError, match="resamples"):
        rl.compare(methods, truth, resamples=10**9)
    with pytest.raises(rl.InputError, match="seed"):
        rl.compare(methods, truth, seed=-1)
    with pytest.raises(rl.InputError, match="top"):
        rl.compare(methods, truth, top=[10, 20])
