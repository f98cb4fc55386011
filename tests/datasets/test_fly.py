import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

import regulab as rl
from regulab.cli import main
from regulab.data.patterns import pattern_names

TFS = ["TIN", "BIN", "TWI", "BAP", "MEF2"]


@pytest.fixture(scope="module")
def fly(real_data):
    return real_data(rl.datasets.fly_mesoderm)


def test_the_expression_is_normalised_and_the_tfs_have_names(fly):
    expression = fly.expression
    assert expression.values.shape == expression.sd.shape == (10626, 56)
    assert set(TFS) <= set(expression.genes)
    assert expression.row("FBgn0003900") == expression.row("twi")
    assert 2 <= expression.series("TWI").groupby("time")["value"].mean().idxmax() <= 4
    everywhere = expression.values[(expression.values > 0).all(axis=1)]
    logs = np.log(everywhere)
    assert np.ptp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0)) < 0.05


def test_training_genes_and_validation_genes_are_apart(fly):
    assert list(fly.known) == list(fly.truth) == TFS and len(fly.known) == 81
    assert fly.known.loc["FBgn0000014"].tolist() == [1, 0, 1, 0, 1]
    assert fly.truth.loc["FBgn0000008"].tolist() == [0] * 5
    assert not fly.truth.index.isin([*fly.known.index, *TFS]).any()
    assert not fly.known.index.isin([*TFS, *rl.datasets.FLY_TFS.values()]).any()
    assert {*fly.known.index, *fly.truth.index} <= set(fly.expression.genes)


def test_published_posteriors_are_probabilities_in_the_order_of_a_scan(real_data):
    published = np.exp(real_data(rl.datasets.fly_posteriors))
    assert list(published) == pattern_names(tuple(TFS)) and len(published) == 6003
    assert published.sum(axis=1).to_numpy() == approx(1, abs=1e-5)
    # The file's first gene has these log odds under the headings 00001 and 10001.
    first = published.loc["FBgn0000008", ["MEF2", "TIN+MEF2"]]
    assert first.to_numpy() == approx(expit([0.309054, -2.534850]))


def test_the_written_tables_go_into_regulab_targets(fly, tmp_path, monkeypatch):
    genes = [*TFS, *fly.known.index, *fly.truth.index[:60]]
    few = rl.datasets.FlyData(fly.expression.select_genes(genes), fly.known, fly.truth[:60])
    entry = rl.datasets.CATALOGUE["fly-mesoderm"]
    assert entry.load is rl.datasets.fly_mesoderm
    smaller = rl.datasets.DataSet(entry.description, entry.credit, lambda: few)
    monkeypatch.setitem(rl.datasets.CATALOGUE, "fly-mesoderm", smaller)
    monkeypatch.chdir(tmp_path)
    assert main(["data", "fly-mesoderm", "--out", "."]) == 0
    command = "targets expression.csv --known known.csv --truth truth.csv --out found"
    assert main([*command.split(), "--method", "quick", "--no-check"]) == 0
    links = pd.read_csv("found/links.csv")
    assert set(links["gene"]) == {*few.truth.index, *TFS} and links["probability"].notna().all()
    assert (links["gene"] != links["tf"]).all()
