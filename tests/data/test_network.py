import pickle

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.data import Names

SIGNED = pd.DataFrame({"X": [1, -1, 0], "Y": [0, 1, -1]}, pd.Index(list("abc"), name="gene"))
SCORES = pd.DataFrame({"gene": list("abcde"), "tf": "X", "score": [3, 1, 2, 5, 4]})


@pytest.mark.parametrize("table", [SIGNED, SIGNED.astype(np.int8), SIGNED.reset_index()])
def test_minus_one_is_a_repressing_link(table):
    links = rl.read_links(table)
    assert links.to_numpy().tolist() == SIGNED.abs().to_numpy().tolist()
    assert links.signs.to_numpy().tolist() == SIGNED.to_numpy().tolist()
    assert not rl.read_links(table.replace(-1, 1)).signs.any(axis=None)


def test_a_selection_keeps_the_meaning_and_anything_else_is_a_plain_table(tmp_path):
    links = rl.Network.of(SIGNED, unlisted="unlinked")
    rl.save(links, tmp_path / "links.regulab")
    copies = rl.load(tmp_path / "links.regulab"), pickle.loads(pickle.dumps(links)), links.copy()
    assert all(links.equals(copy) for copy in copies)
    assert not links.equals(pd.DataFrame(links))
    for part in (links.loc[["b"], ["X"]], links.iloc[1:2, :1], links.drop(["a", "c"])[["X"]]):
        assert (part.unlisted, part.signs.to_numpy().tolist()) == ("unlinked", [[-1]])
    assert {type(table) for table in (links.T, links.corr(), 2 * links)} == {pd.DataFrame}
    assert repr(links).startswith("Network of 4 links, 2 repressing. Other genes are unlinked.")


def test_signs_follow_new_names():
    links = rl.Network.of(SIGNED)
    assigned = links.copy()
    assigned.columns = ["Y", "X"]
    renamed = links.rename(index=str.upper, columns=str.lower), links.set_axis(list("cba"))
    for network in (assigned, *renamed, links):
        assert network.signs.to_numpy().tolist() == SIGNED.to_numpy().tolist()


def test_only_the_type_says_what_an_unlisted_gene_means():
    table = SIGNED.abs().astype(np.int8)
    marked = table.copy()
    marked.attrs["from_list"] = True
    assert rl.roc(SCORES, table).auc == rl.roc(SCORES, marked).auc == 1 / 2
    assert rl.roc(SCORES, rl.Network.of(table, unlisted="unlinked")).auc == pytest.approx(1 / 6)


def test_a_gene_that_is_stated_with_both_signs_has_neither():
    twice = rl.Network.of(pd.DataFrame({"X": [1, -1, -1, 0]}, list("aabb")))
    assert (twice["X"].tolist(), twice.signs["X"].tolist()) == ([1, 1], [0, -1])


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (["ACT1", "ensg00000141510", "P53"], [0, 3, 3]),
        (["dl", "Dl", "DL"], [1, 2, -1]),
        (["Act1", "act1"], [0, -1]),
        (["ENSG00000141510.2", "ENSG00000141510.18"], [3, 3]),
        (["H", "Hairless"], [-1, -1]),
    ],
)
def test_case_is_ignored_unless_it_tells_two_names_apart(wanted, expected):
    genes = "Act1", "dl", "Dl", "ENSG00000141510.18", "h"
    names = Names(genes, {"p53": genes[3], "Hairless": "H"}, absent=("H",))
    assert names.positions(wanted).tolist() == expected


def test_the_truth_about_h_is_not_that_about_capital_h():
    scores = pd.concat([SCORES.assign(tf="h"), SCORES.assign(tf="H")])
    curve = rl.roc(scores, SIGNED.set_axis(["h", "Y"], axis=1))
    assert list(curve.auc_by_tf.keys()) == ["h"]
