from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regulab as rl


def auc_by_counting(score, true):
    difference = score[true][:, None] - score[~true]
    return np.mean((difference > 0) + 0.5 * (difference == 0))


@given(st.integers(0, 999), st.integers(0, 3))
def test_auc_is_the_chance_that_a_true_link_outscores_a_false_one(guesses, seed, digits):
    links, truth = guesses(seed, 40, digits=digits)
    result = rl.roc(links.sample(frac=1, random_state=seed), truth)
    score, true = links["score"].to_numpy(), truth.to_numpy(bool).ravel()
    assert result.auc == pytest.approx(auc_by_counting(score, true))
    assert result.auc_by_tf["B"] == pytest.approx(auc_by_counting(score[1::3], true[1::3]))


def test_every_point_of_the_curve_is_a_confusion_table(guesses):
    links, truth = guesses(digits=1)
    curve = rl.roc(links, truth).curves.query("tf == 'pooled'")
    assert len(curve) == links["score"].nunique() + 1
    for point in curve.itertuples():
        table = rl.confusion(links, truth, point.threshold)
        assert table.true_positive_rate == pytest.approx(point.true_positive_rate)
        assert table.false_positive_rate == pytest.approx(point.false_positive_rate)


def test_a_confusion_table_by_hand():
    links = pd.DataFrame({"gene": list("abcdef"), "tf": "T", "score": [6, 5, 4, 3, 2, 1]})
    truth = pd.DataFrame({"T": [1, 1, 0, 0, 0, 0]}, pd.Index(list("abcdef"), name="gene"))
    result = rl.confusion(links, truth, 4, column="score")
    assert result.table.to_numpy().tolist() == [[2, 1], [0, 3]]
    assert result.precision == pytest.approx(2 / 3)
    assert np.isnan(rl.confusion(links, truth, 7, column="score").precision)


def test_missing_scores_are_counted_and_left_out_but_infinite_ones_are_ranked(guesses):
    links, truth = guesses(digits=1)
    expected = rl.roc(links.iloc[7:], truth).auc
    links["score"] = links["score"].replace({1.0: np.inf, 0.0: -np.inf})
    links.loc[:6, "score"] = np.nan
    result = rl.roc(SimpleNamespace(links=links), truth)
    assert (result.auc, result.unscored) == (expected, 7)
    assert "7 of 600" in repr(result)


def test_a_list_of_only_the_best_links_is_told_what_it_leaves_out():
    truth = pd.DataFrame({"A": [1, 0, 1, 1], "B": [1, 1, 0, 0]}, index=list("abcd"))
    top = pd.DataFrame({"gene": ["a", "b"], "tf": "A", "score": [2, 1]})
    for measure in (rl.roc, rl.precision_recall):
        assert measure(top, truth).notes == (
            "Left out 2 of 3 true links that were given no score.",
        )
    assert rl.roc(top, truth[:2]).notes == ()


def test_genes_and_tfs_that_the_truth_lacks_are_reported(guesses):
    links, truth = guesses()
    result = rl.roc(links, truth.iloc[10:, :2].rename(index=str.upper))
    assert result.auc == rl.roc(links.iloc[30:].query("tf != 'C'"), truth).auc
    assert "10 of 200 genes" in result.notes[0]
    assert "C" in result.notes[1]


def test_a_gene_does_not_get_the_links_of_one_that_differs_only_in_case():
    links = pd.DataFrame({"gene": ["dl", "Dl", "twi", "sna"], "tf": "T", "score": [4, 1, 3, 2]})
    listed = pd.DataFrame({"gene": ["dl", "TWI"], "tf": "T"})
    assert rl.roc(links, listed).auc == 1
    shouted = links.replace({"sna": "SNA"})
    compared = rl.compare({"one": links, "other": shouted}, listed, resamples=100)
    assert (compared.genes, compared.estimates["value"].tolist()) == (4, [1, 1])


def test_a_pair_is_true_when_both_of_its_links_are(guesses):
    links, truth = guesses()
    score = links["score"].to_numpy().reshape(-1, 3)[:, :2].prod(axis=1)
    pairs = pd.DataFrame({"gene": truth.index, "tf": "A+B", "score": score})
    both = (truth["A"] & truth["B"]).to_numpy(bool)
    assert rl.roc(pairs, truth).auc == pytest.approx(auc_by_counting(score, both))


def test_a_tf_without_true_links_has_no_curve(guesses):
    links, truth = guesses()
    result = rl.roc(links, truth.assign(C=0))
    assert np.isnan(result.auc_by_tf["C"])
    assert set(result.curves["tf"]) == {"A", "B", "pooled"}


@given(st.integers(0, 999), st.integers(0, 3))
def test_average_precision_is_the_mean_precision_at_the_true_links(guesses, seed, digits):
    links, truth = guesses(seed, 40, digits=digits)
    score, true = links["score"].to_numpy(), truth.to_numpy(bool).ravel()
    expected = np.mean([true[score >= threshold].mean() for threshold in score[true]])
    result = rl.precision_recall(links, truth)
    assert result.average_precision == pytest.approx(expected)
    assert result.chance == true.mean()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda links: links.drop(columns="score"), "no column 'score'"),
        (lambda links: links.assign(score="high"), "must hold numbers"),
        (lambda links: links.assign(score=np.nan), "Every score is missing"),
        (lambda links: links.assign(gene="x" + links["gene"]), "No prediction can be looked up"),
        (lambda links: links.iloc[:0], "No prediction can be looked up"),
        (lambda links: links.iloc[:1], "needs both kinds"),
        (lambda links: pd.concat([links, links.iloc[:1]]), "A -> g0 is scored more than once"),
        (lambda links: links["score"].to_numpy(), "as a table"),
    ],
)
def test_unusable_predictions_are_refused(guesses, spoil, message):
    links, truth = guesses()
    with pytest.raises(rl.InputError, match=message):
        rl.roc(spoil(links), truth)


def test_a_list_of_true_links_gives_what_the_matrix_gives(guesses, tmp_path):
    links, truth = guesses()
    assert not truth.any(axis=1).all()
    links.loc[truth.to_numpy(bool).ravel(), ["gene", "tf"]].to_csv(tmp_path / "t.csv", index=False)
    assert rl.roc(links, tmp_path / "t.csv").auc == rl.roc(links, truth).auc
    methods = {"forwards": links, "backwards": links[::-1]}
    compared = rl.compare(methods, tmp_path / "t.csv", resamples=100)
    assert compared.genes == 200
    assert not compared.wins.to_numpy().any()
