"""Every way in prepares the same inputs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import regulab as rl
from regulab.cli import main
from regulab.data import prepare


@pytest.fixture(scope="module")
def sim():
    return rl.simulate(rl.Scenario(test_genes=12), seed=3)


def wide(expression):
    names = [f"{s.condition}_{s.time:g}h_rep{s.replicate}" for s in expression.samples.itertuples()]
    return pd.DataFrame(expression.values, pd.Index(expression.genes, name="gene"), names)


def listed(links):
    pairs = links.rename_axis(columns="tf").stack()
    return pairs[pairs > 0].reset_index()[["tf", "gene"]]


def renamed(expression, **names):
    return replace(expression, genes=tuple(names.get(gene, gene) for gene in expression.genes))


@pytest.mark.slow
def test_every_entry_point_gives_the_same_links(sim, tmp_path):
    """Counts with a weak TF, a list in another case, one of its TFs, and binding by aliases."""
    counts = (300 * wide(sim.expression)).round()
    counts.loc["BEE"] = (counts.loc["BEE"] / 40).round()
    counts.insert(0, "symbol", "s" + counts.index)
    known = listed(sim.known).assign(gene=lambda table: table["gene"].str.upper())
    binding = listed(sim.truth).assign(gene=lambda table: "s" + table["gene"])
    table, links, chip = (tmp_path / f"{name}.csv" for name in ("counts", "known", "chip"))
    counts.to_csv(table)
    known.to_csv(links, index=False)
    binding.to_csv(chip, index=False)

    def in_python(expression, known):
        fit = rl.train(expression, known, tfs=["bee"], method="quick")
        assert set(fit.training_genes) == set(sim.known.index[sim.known["BEE"] == 1])
        assert any(note.startswith("Raw counts") for note in fit.notes)
        return rl.scan(fit, expression)

    found = in_python(table, links)
    typed = rl.read_expression(table, keep=["BEE"]), rl.read_links(links)
    for other in (in_python(counts, known), in_python(*typed)):
        pd.testing.assert_frame_equal(other.links, found.links)

    app = rl.apps.OwnData(table, links, tfs="bee")
    app.fit()
    app.wait()
    pd.testing.assert_frame_equal(app.analysis.found.links, found.links)
    app.close()

    options = "--tfs bee --method quick --no-check --baseline correlation"
    files = [table, "--known", links, "--binding", chip, "--out", tmp_path / "out"]
    assert main(["targets", *map(str, files), *options.split()]) == 0
    written = pd.read_csv(tmp_path / "out" / "links.csv").set_index("gene")["score"]
    with_binding = found.with_prior(binding=chip).links.set_index("gene")["score"]
    np.testing.assert_allclose(written[with_binding.index], with_binding, rtol=1e-5)
    assert with_binding.ne(found.links["score"].to_numpy()).all()

    for tfs in ("BEE", ["BEE"], links):
        assert "BEE" in set(rl.baselines.correlation(table, tfs).links["tf"])


def test_preparing_again_changes_nothing(sim):
    links = pd.concat([listed(sim.known), pd.DataFrame({"tf": ["ANT"], "gene": ["absent"]})])
    once = prepare(wide(sim.expression), links, "ant, BEE")
    twice = prepare(once.expression, once.links, once.tfs)
    assert once.links.equals(twice.links)
    assert (twice.tfs, twice.notes) == (("ANT", "BEE"), once.notes)


def test_one_column_is_the_targets_of_the_one_tf(sim):
    targets = list(sim.known.index[sim.known["ANT"] == 1])
    fit = rl.train(sim.expression, pd.DataFrame({"gene": targets}), tfs=["ANT"], method="quick")
    assert list(fit.training_genes) == targets


def test_a_tf_may_be_chosen_by_its_alias_or_have_no_links(sim):
    expression = replace(sim.expression, aliases={"antennae": "ANT"})
    inputs = prepare(expression, sim.known[["ANT", "BEE"]], ["antennae", "CAR"])
    assert inputs.links.sum().to_dict() == {"ANT": sim.known["ANT"].sum(), "CAR": 0}
    with pytest.raises(rl.InputError, match="no TF 'ATN', only ANT, BEE, CAR"):
        prepare(expression, sim.known, "BEE,ATN")


def test_tfs_that_differ_only_in_case_stay_apart_or_are_asked_about(sim):
    links = listed(sim.known.set_axis(["h", "H", "CAR"], axis=1))
    inputs = prepare(renamed(sim.expression, ANT="h", BEE="H"), links)
    assert inputs.links[["h", "H"]].sum().tolist() == sim.known[["ANT", "BEE"]].sum().tolist()
    with pytest.raises(rl.InputError, match="has h but no H"):
        prepare(renamed(sim.expression, ANT="h"), links)


def test_the_binding_of_a_training_gene_does_not_go_to_its_namesake(sim):
    trained, scanned = sim.known.index[0], sim.truth.index[0]
    expression = renamed(sim.expression, **{trained: "dl", scanned: "Dl"})
    fit = rl.train(expression, sim.known.rename({trained: "dl"}), method="quick")
    found = rl.scan(fit, expression, genes=["Dl"])
    with_binding = found.with_prior(0.1, binding=pd.DataFrame({"tf": ["ANT"], "gene": ["dl"]}))
    np.testing.assert_allclose(with_binding.log_prior[0], found.with_prior(0.1).log_prior)


def test_separate_replicates_are_plotted_with_their_measurements_as_levels(sim):
    logs, gene = rl.data.as_log(sim.expression), sim.truth.index[0]
    fit = rl.train(logs, sim.known, method="quick", model=rl.Model(separate_replicates=True))
    curves = rl.gene_curves(rl.scan(fit, logs, genes=[gene]), logs, gene)
    ax = rl.plots.best_fit(curves, logs, gene, ax=Figure().subplots())
    drawn = np.concatenate([line.get_ydata() for line in ax.lines if line.get_marker() == "o"])
    np.testing.assert_allclose(np.sort(drawn), np.sort(2 ** logs.values[logs.row(gene)]))
    panels = rl.plots.profiles(fit, sim.profiles, ax=Figure().subplots(1, len(fit.conditions)))
    assert {len(panel.lines) for panel in panels} == {len(fit.tfs) + sim.profiles["tf"].nunique()}


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("targets three.csv --known known.csv", "4 to 500 different time points"),
        ("targets all.csv --tfs ANT,DOG", "--untranslated"),
        ("targets all.csv --known known.csv --no-learn-noise", "--learn-noise"),
        ("targets all.csv --known known.csv --chains 0", "--chains"),
        ("targets all.csv --known known.csv --seed -1", "seed"),
        ("targets all.csv --known known.csv --truth known.csv", "only training genes"),
        ("targets all.csv --known known.csv --truth p.csv", "--truth-p-below"),
        ("targets all.csv --known known.csv --link-rate 2", "--link-rate"),
        ("targets gap.csv --known known.csv --baseline regression", "not measured in condition"),
        ("activities all.csv --binding known.csv --gamma 2", "gamma"),
        ("activities all.csv --binding known.csv --seed -1", "seed"),
    ],
)
def test_a_dry_run_gives_the_real_run_s_verdict(
    sim, tmp_path, monkeypatch, capsys, command, verdict
):
    monkeypatch.chdir(tmp_path)
    table, samples = wide(sim.expression), sim.expression.samples
    table.to_csv("all.csv")
    table.loc[:, samples["time"].isin([0, 5, 18]).to_numpy()].to_csv("three.csv")
    table.loc["ANT", (samples["condition"] == sim.expression.conditions[0]).to_numpy()] = np.nan
    table.to_csv("gap.csv")
    sim.known.to_csv("known.csv")
    listed(sim.truth).assign(p=0.01).to_csv("p.csv", index=False)
    said = []
    for extra in ([], ["--dry-run"]):
        assert main([*command.split(), "--out", "out", *extra]) == 1
        said.append(capsys.readouterr().err)
    assert said[0] == said[1]
    assert verdict in said[0]
