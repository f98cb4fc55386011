import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import regulab as rl


@given(st.integers(0, 999), st.integers(1, 600))
def test_the_test_is_scipys_hypergeometric_tail(guesses, seed, top):
    links, truth = guesses(seed)
    true = truth.to_numpy().ravel()
    hits = true[links["score"].nlargest(top).index].sum()
    row = rl.enrichment(links, truth, top).table.iloc[0]
    assert row["confirmed"] == hits
    assert row["fold"] == pytest.approx(hits / top / true.mean())
    assert row["p_value"] / hypergeom.sf(hits - 1, 600, true.sum(), top) == pytest.approx(1)


def test_a_ranking_that_is_one_long_tie_is_at_chance(guesses):
    links, truth = guesses()
    links = links.sort_values("score", ascending=False).assign(score=1.0)
    table = rl.enrichment(links, truth, [10, 100, 10_000]).table
    assert table["top"].tolist() == [10, 100, 600]
    assert table["fold"].tolist() == pytest.approx([1, 1, 1])
    assert (table["p_value"] > 0.4).all()


def test_whole_patterns_by_hand():
    genes = pd.Index(list("abcd"), name="gene")
    truth = pd.DataFrame({"A": [1, 1, 0, 0], "B": [1, 1, 0, 1]}, genes)
    best = pd.DataFrame(
        {"gene": genes, "pattern": ["A+B", "A", "none", "A"], "probability": [0.9, 0.8, 0.7, 0.6]}
    )
    exact = rl.enrichment(best, truth, [1, 2, 3, 4], match="exact")
    assert exact.table["confirmed"].tolist() == [1, 1, 2, 2]
    assert exact.chance == 1 / 4
    positives = rl.enrichment(best, truth, [1, 2, 3, 4], match="positives")
    assert positives.table["confirmed"].tolist() == [1, 2, 2]
    assert positives.chance == pytest.approx((3 + 3 + 1) / 9)


@pytest.mark.parametrize("options", [{"top": 0}, {"top": [2.5]}, {"top": []}, {"match": "all"}])
def test_bad_settings_are_refused(guesses, options):
    with pytest.raises(rl.InputError, match=next(iter(options))):
        rl.enrichment(*guesses(), **options)
