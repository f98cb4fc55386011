"""The two models from files to report, on simulated data with awkward names."""

from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.activities import simulate_yeast
from regulab.cli import main
from regulab.output import write_dataset

pytestmark = pytest.mark.slow

AWKWARD = {"ANT": "<b>", "BEE": "$x^$", "CAR": "=1+1"}


class Report(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def assert_is_inert(self):
        assert not self.tags & {"b", "i", "script", "link"}
        assert all(source.startswith(("data:image/png", "#")) for source in self.sources)


def renamed(expression, links, tfs):
    def gene(name):
        return tfs.get(name, f"<i>${name}^$")

    matrices = {key: each.rename(index=gene, columns=tfs) for key, each in links.items()}
    return replace(expression, genes=tuple(map(gene, expression.genes))), matrices


@pytest.fixture(scope="module")
def simulation():
    return rl.simulate(rl.load_scenario("paper").replace(test_genes=60), seed=2)


@pytest.fixture(scope="module")
def data(tmp_path_factory, simulation):
    folder = tmp_path_factory.mktemp("data")
    write_dataset(
        folder, simulation.expression, {"known": simulation.known, "truth": simulation.truth}
    )
    return folder


def targets(data, out, *options):
    assert (
        main(["targets", str(data / "expression.csv"), "--out", str(out), *map(str, options)]) == 0
    )
    return pd.read_csv(out / "links.csv")


def test_targets_with_awkward_names(tmp_path, simulation):
    links = {"known": simulation.known, "truth": simulation.truth}
    expression, links = renamed(simulation.expression, links, AWKWARD)
    write_dataset(tmp_path, expression, links)
    with (tmp_path / "known.csv").open("a") as known:
        known.write("absent,1,0,0\n")
    out, given = (
        tmp_path / "out",
        ["--known", tmp_path / "known.csv", "--truth", tmp_path / "truth.csv"],
    )
    options = ["--method", "quick", "--baseline", "correlation", "--advise-samples", 4]
    found = targets(tmp_path, out, *given, *options)

    assert list(found.columns[:4]) == ["gene", "tf", "score", "probability"]
    assert set(found["gene"]) == set(links["truth"].index)
    assert set(found["tf"]) == {"<b>", "$x^$", "'=1+1"}
    aucs = pd.read_csv(out / "auc.csv").query("tf == 'pooled'").set_index("method")["auc"]
    assert aucs["this model"] > max(0.7, aucs["correlation"])
    edges = rl.read_links(out / "network.csv", score_above=0)
    assert edges.to_numpy().sum() == (found["probability"] >= 0.5).sum()
    assert set(edges.columns) == set(AWKWARD.values())

    advice = pd.read_csv(out / "advice.csv")
    assert advice["gain"].is_monotonic_decreasing
    assert set(advice["kind"]) == {"repeat", "times", "knock-out", "overexpress"}
    assert set(advice["tf"].dropna()) == set(found["tf"])
    assert advice["trusted"].all()

    report = Report(out)
    report.assert_is_inert()
    for words in (
        "4 samples that should mainly show",
        "Targets of <b>, $x^$, =1+1",
        "simulated",
        "Left out 1 of the 31",
        "shuffled",
        "seed",
    ):
        assert words in report.text


def test_the_default_is_the_full_method_and_matches_python(data, tmp_path):
    found = targets(data, tmp_path, "--known", data / "known.csv", "--no-check", "--seed", 3)
    fit = rl.load(tmp_path / "fit.regulab")
    assert fit.method == "full"
    assert fit.diagnostics.summary in Report(tmp_path).text
    again = rl.scan(fit, data / "expression.csv", seed=3).links
    np.testing.assert_allclose(found["probability"], again["probability"], atol=1e-5)


def test_tfs_alone_are_labelled_as_weaker(data, tmp_path, capsys):
    found = targets(data, tmp_path, "--tfs", "ANT, car", "--method", "quick")
    assert found["gene"].nunique() == 91
    assert "weaker" in capsys.readouterr().out
    assert "weaker" in Report(tmp_path).text


def test_model_options_and_priors_reach_the_result(data, tmp_path):
    given = ["--known", data / "known.csv", "--tfs", "CAR", "--method", "quick", "--no-check"]
    given += ["--model", "paper", "--activators-only", "--level-noise"]
    rare = targets(data, tmp_path, *given, "--link-rate", 0.01)
    assert rl.load(tmp_path / "fit.regulab").model == rl.Model.paper(
        activators_only=True, level_noise=True
    )
    bound = targets(data, tmp_path, *given, "--binding", data / "truth.csv", "--unbound", 0.01)
    truth = pd.read_csv(data / "truth.csv", index_col="gene")["CAR"]
    gain = (
        (bound.set_index("gene")["score"] - rare.set_index("gene")["score"]).groupby(truth).mean()
    )
    np.testing.assert_allclose(gain, [0, np.log(0.8 / 0.2 * 0.99 / 0.01)], atol=1e-3)


def test_a_dry_run_only_reads(data, tmp_path, capsys):
    line = ["targets", data / "expression.csv", "--known", data / "known.csv", "--dry-run"]
    assert main([*map(str, line), "--out", str(tmp_path / "out")]) == 0
    assert "Read 93 genes and 20 samples" in capsys.readouterr().out
    assert not (tmp_path / "out").exists()


def test_activities_with_awkward_names(tmp_path):
    yeast = simulate_yeast(1, genes=200, tfs=3)
    tfs = dict(zip(yeast.binding, AWKWARD.values(), strict=True))
    write_dataset(tmp_path, *renamed(yeast.expression, {"binding": yeast.binding}, tfs))
    line = ["activities", tmp_path / "expression.csv", "--binding", tmp_path / "binding.csv"]
    assert main([*map(str, line), "--out", str(tmp_path)]) == 0

    links = pd.read_csv(tmp_path / "links.csv")
    expected = rl.fit_activities(yeast.expression, yeast.binding).links
    assert list(links.columns[:4]) == ["gene", "tf", "score", "q_value"]
    np.testing.assert_allclose(links["score"], expected["score"], rtol=1e-3)
    assert len(pd.read_csv(tmp_path / "network.csv")) == (links["link_q"] <= 0.05).sum()
    report = Report(tmp_path)
    report.assert_is_inert()
    for words in ("<b>", "$x^$", "simulated", "not whether this TF is the cause", "shuffled"):
        assert words in report.text
