from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx

import regulab as rl
from regulab.baselines.result import as_links
from regulab.cli import main
from regulab.output import fly_report
from regulab.runtime import InputError
from regulab.studies.papers.fly import rivals
from regulab.studies.papers.fly import study as study_module
from regulab.studies.papers.fly.choices import held_out_aucs
from regulab.studies.papers.fly.recipe import Recipe, pattern_prior


def quick_study(patch, **options):
    patch.setattr(study_module, "train", partial(rl.train, method="quick"))
    return rl.studies.fly_study(300, **options)


@pytest.fixture(scope="module")
def fly(real_data):
    return real_data(rl.datasets.fly_mesoderm)


@pytest.fixture(scope="module")
def study(fly, real_data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rl.datasets, "fly_mesoderm", lambda: fly)
        return real_data(quick_study, patch)


@pytest.fixture
def offline(monkeypatch):
    def refuse(name):
        raise rl.datasets.DataUnavailable(f"Could not download {name}.")

    monkeypatch.setattr("regulab.datasets.fly.fetch", refuse)


def test_the_pattern_prior_follows_the_training_genes_and_rules_nothing_out():
    known = pd.DataFrame([[1, 1, 0]] * 60 + [[0, 0, 1]] * 20, columns=[*"ABC"])
    prior = np.exp(pattern_prior(known, 0.9))
    assert prior.sum() == approx(1) and prior[0] == approx(0.9) and prior.min() > 0
    assert np.argsort(-prior)[:3].tolist() == [0, 0b011, 0b100]
    with pytest.raises(InputError, match="between 0 and 1"):
        pattern_prior(known, 1)


def test_held_out_aucs_tell_finding_known_genes_from_telling_tfs_apart():
    known = pd.DataFrame({"A": [1, 0], "B": [0, 1]}, pd.Index(["a", "b"], name="gene"))
    swapped = pd.DataFrame({"A": [2.0, 3, 0, 1], "B": [3.0, 2, 0, 2.5]}, ["a", "b", "x", "y"])
    expected = {"A": 1, "B": 0.5, "mean": 0.75, "specific": 0}
    assert held_out_aucs(as_links(swapped), known) == expected


def test_every_method_is_judged_on_the_same_links(study):
    wanted = {(gene, tf) for gene in study.truth.index for tf in study.truth}
    assert len(wanted) == 300 * 5 and len(study.rankings) == 16
    for ranking in study.rankings.values():
        assert set(zip(ranking.links["gene"], ranking.links["tf"], strict=True)) == wanted
    assert study.expression.times.max() == 12 and not study.notice


def test_published_links_are_sums_of_the_published_patterns(study):
    posterior = np.exp(rl.datasets.fly_posteriors().loc[study.truth.index])
    with_twi = posterior.filter(like="TWI").sum(axis=1).to_numpy()
    links = study.rankings[rivals.PUBLISHED].links.query("tf == 'TWI'")
    assert links["probability"].to_numpy() == approx(with_twi, abs=1e-5)
    alone = study.rankings[rivals.PUBLISHED_RESTRICTED].links.query("tf == 'TWI'")["score"]
    assert alone.to_numpy() == approx(np.log(posterior["TWI"] / posterior["none"]).to_numpy())


def test_the_tables_agree_with_counting(study):
    links = study.rankings[rivals.OURS].links
    links = links.assign(
        listed=[study.truth.at[row] for row in zip(links.gene, links.tf, strict=True)]
    )
    twi = links[links["tf"] == "TWI"]
    ours = study.precisions.loc[rivals.OURS]
    assert ours["pooled"] == approx(links.nlargest(200, "score")["listed"].mean())
    assert ours["TWI"] == approx(twi.nlargest(100, "score")["listed"].mean())
    mix = links.nlargest(200, "score")["tf"].value_counts(normalize=True)
    assert ours["shuffled"] == approx((mix * study.truth.mean()).sum())
    yes, no = (twi.loc[twi["listed"] == value, "score"].to_numpy() for value in (1, 0))
    assert study.aucs.at[rivals.OURS, "TWI"] == approx((yes[:, None] > no).mean())
    assert study.bootstrap(resamples=64).estimates.at[rivals.OURS, "value"] == approx(
        ours["pooled"]
    )


def test_droid_has_no_say_in_the_scores(fly, study, monkeypatch):
    opposite = replace(fly, truth=1 - fly.truth)
    monkeypatch.setattr(rl.datasets, "fly_mesoderm", lambda: opposite)
    for name, ranking in quick_study(monkeypatch).rankings.items():
        pd.testing.assert_frame_equal(ranking.links, study.rankings[name].links)


def test_only_the_default_scan_doubts_the_equations(study):
    assert study.found.grounds is None and study.default.grounds.basis == "known targets"
    sure, calm = ((each.links["probability"] > 0.9).sum() for each in (study.found, study.default))
    assert sure > 5 * calm


def test_the_headline_names_a_simple_ranking_that_wins(study):
    oracle = rivals.Ranking(as_links(study.truth.astype(float)))
    rigged = replace(study, rankings=study.rankings | {rivals.VARIANCE: oracle})
    assert "Best of all: variance" in fly_report.headline(rigged)[1]


def test_the_recipe_finds_hidden_training_genes_better_than_correlation(fly, monkeypatch):
    monkeypatch.setattr(rl.datasets, "fly_mesoderm", lambda: fly)
    monkeypatch.setattr("regulab.studies.papers.fly.choices._EFFORT", {"method": "quick"})
    mean = rl.studies.fly_choices({"ours": Recipe()}, random_genes=300)["mean"]
    assert mean["ours"] > max(mean["correlation"], mean["uniform prior"]) + 0.05
    assert mean[[rivals.DEFAULT, rivals.RESEMBLANCE]].between(0.65, 0.95).all()


def test_the_command_writes_every_figure_and_table(study, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(rl.studies, "fly_study", lambda *_, **__: study)
    monkeypatch.setattr(fly_report, "fly_files", partial(fly_report.fly_files, resamples=64))
    assert main(["fly", "--out", str(tmp_path)]) == 0
    assert f"ours {study.aucs.at['ours', 'mean']:.3f}" in capsys.readouterr().out
    assert {path.stem for path in tmp_path.glob("*.png")} == {f"figure-{n}" for n in (1, 5, 8, 9)}
    assert "not the paper" in (tmp_path / "report.html").read_text()
    assert len(pd.read_csv(tmp_path / "default_links.csv")) == study.truth.size
    bootstrap = pd.read_csv(tmp_path / "bootstrap.csv")
    assert set(bootstrap["question"]) == {"links", "pairs", "exact", "positives"}
    assert pd.read_csv(tmp_path / "half_lives.csv")["tf"].tolist() == list(study.known)


def test_without_the_data_the_command_says_so_and_writes_nothing(offline, tmp_path, capsys):
    assert main(["fly", "--out", str(tmp_path / "fly")]) == 1
    assert "Could not download" in capsys.readouterr().err and not (tmp_path / "fly").exists()


def test_a_simulation_stands_in_only_if_asked_and_is_labelled(offline, monkeypatch):
    study = quick_study(monkeypatch, or_simulated=True)
    assert "SIMULATED" in study.notice and rivals.PUBLISHED not in study.rankings
    assert study.aucs.at[rivals.OURS, "mean"] > 0.6
    for number in (1, 5):
        panels = rl.plots.fly_figure(study, number, figure=Figure())
        assert panels[-1].get_title("right") == "simulated"


def test_bad_arguments_are_named(study):
    with pytest.raises(InputError, match="at least 100 genes"):
        rl.studies.fly_study(5)
    with pytest.raises(InputError, match="no question 'triples'"):
        study.enrichments("triples")
    with pytest.raises(InputError, match="1, 5, 8 and 9"):
        rl.plots.fly_figure(study, 6)
