import base64
import io
import re
import threading
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import regulab as rl
from regulab.apps.workbench import yeast_panel
from regulab.studies.papers.yeast_fits import SIMULATED, YeastFit, yeast_fit

pytestmark = pytest.mark.slow

SMALL = rl.load_scenario("teaching").replace(test_genes=100, training_genes=10)
PROFILES, HEAT, ROC, YEAST, GENE = range(5)


@pytest.fixture
def app():
    with closing(rl.apps.Workbench(SMALL)) as bench:
        bench.wait()
        yield bench


@pytest.fixture
def gate(monkeypatch):
    """While it is cleared, training waits for it."""
    event, train = threading.Event(), rl.train
    event.set()
    monkeypatch.setattr(rl, "train", lambda *args, **kw: event.wait() and train(*args, **kw))
    yield event
    event.set()


def canvas(app, index):
    return [each for row in app.canvases for each in row][index]


def roc_texts(app):
    return " ".join(" ".join(t.get_text() for t in canvas(app, ROC).figure.axes[0].texts).split())


def downloads(app):
    app._drawers.download_button.value = True
    app._drawers.wait(None)
    links = re.findall(r'download="(.*?)" href=".*?,(.*?)"', app._drawers.downloads.value)
    return {name: base64.b64decode(content) for name, content in links}


def variables_of(code, **variables):
    exec(code, variables)
    return variables


def test_the_script_gives_the_numbers_on_show(app):
    app.toggle_sample(2.5)
    app.set(conditions=2, overlap_2=0.35, noise=0.05, bystanders=0.3, seed=7, model_2006=True)
    app.set(perturbation="induce", perturbed_tf="CAR", induced_at=4, shifts=(("ANT", (0, 2)),))
    app.wait()
    variables = variables_of(app.code())
    assert len(variables["sim"].bystanders) == 30
    assert variables["sim"].expression.conditions == ("c1", "c2", "CAR induce at 4")
    assert variables["result"].auc_by_tf == app.run.roc.auc_by_tf
    assert f"{app.auc:.2f} pooled" in roc_texts(app)
    assert "2006" in roc_texts(app)


def test_the_script_holds_a_scenario_of_ones_own():
    own = rl.Scenario(name="mine", factors=SMALL.factors[:1], test_genes=50, link_rate=0.4, seed=4)
    with closing(rl.apps.Workbench(own)) as bench:
        bench.wait()
        assert bench.run.simulation.seed == 4
        assert variables_of(bench.code())["result"].auc == bench.auc
        assert bench.controls["overlap_1"].disabled and bench.controls["unk_reach"].disabled


def test_each_condition_has_its_own_panel_and_the_fit_meets_the_truth(app):
    app.set(perturbation="knock-out", perturbed_tf="ANT")
    app.wait()
    for panel, top in zip(canvas(app, PROFILES).figure.axes, (3.9, 0), strict=True):
        ant = [line for line in panel.lines if line.get_color() == rl.plots.style.tf_color("ANT")]
        assert [line.get_ydata().max() for line in ant] == pytest.approx([top, top], abs=0.8)


def test_the_heat_map_and_the_counts_follow_the_ranking(app):
    app.controls["threshold"].value = 1.0
    links = app.run.found.links.query("tf == 'BEE'")
    expected = rl.evaluation.confusion(links, app.run.simulation.truth, 1.0, column="score")
    assert app.confusion == replace(expected, notes=())
    assert f"{expected.true_positives} true, {expected.false_positives} false" in app._counts.value
    data = app.run.simulation.expression
    levels = data.values[[data.row(gene) for gene in links.nlargest(5, "score")["gene"]]]
    paleness = canvas(app, HEAT).figure.axes[0].images[0].get_array()[:5, :, 2]
    assert (paleness[range(5), levels.argmax(axis=1)] == 0).all()


def test_a_gene_stays_open_while_the_experiment_changes(app):
    app.set(overlap_1=1)
    app.wait()
    app.next_mistake()
    (gene,) = re.findall(r"For BEE, (\w+) is a false positive", app.explanation)
    assert app.run.simulation.truth.at[gene, "BEE"] == 0
    before = app.explanation
    app.set(conditions=2)
    assert gene in app.explanation != before
    app.controls["ranked"].value = "CAR"
    assert app.explanation.startswith("For CAR")
    app.inspect(None)
    assert app.explanation == "" and canvas(app, YEAST).widget.layout.display is None
    with pytest.raises(rl.InputError, match="no test gene"):
        app.inspect("ANT")


def test_a_rough_roc_comes_first_and_says_so():
    with closing(rl.apps.Workbench(SMALL.replace(test_genes=500))) as bench:
        seen = []
        canvas(bench, ROC).on_show.append(lambda: seen.append(canvas(bench, ROC).alt_text))
        bench.wait()
        assert ["first 100 genes" in text for text in seen] == [True, False]
        assert len(bench.run.found.log_evidence) == 500


def test_ones_own_methods_follow_the_experiment_and_cannot_spoil_it():
    def vandal(expression, known):
        expression.values[:], known.iloc[:] = 0, 0
        return 1 / 0

    def mine(expression, known):
        return rl.baselines.lagged_correlation(expression, known).links

    methods = {"vandal": vandal, "mine": mine, "theirs": rl.baselines.variance}
    with closing(rl.apps.Workbench(SMALL, methods=methods, yeast=False)) as bench:
        bench.set(seed=3)
        bench.wait()
        sim = rl.simulate(SMALL, seed=3)
        assert f"{rl.roc(mine(sim.expression, sim.known), sim.truth).auc:.2f} mine" in roc_texts(
            bench
        )
        assert "“vandal” has no curve. ZeroDivisionError" in bench.status.text
        assert bench._yeast.result is None
        assert "rl.baselines.variance(" in bench.code()
        assert variables_of(bench.code(), mine=mine)["result"].auc == bench.auc
    with pytest.raises(rl.InputError, match="methods"):
        rl.apps.Workbench(methods=[mine])


def test_the_sentence_tells_of_bystanders_only_when_there_are_some(app):
    assert "bystanders" not in app.status.text
    app.set(test_genes=300, bystanders=0.5)
    app.wait()
    (share,) = re.findall(r"takes (\d+)% of the genes for bystanders", app.status.text)
    assert int(share) == pytest.approx(50, abs=20)


@pytest.mark.parametrize(
    ("basis", "words"), [("ranking", "only a ranking"), ("known targets", "known targets")]
)
def test_the_sentence_tells_when_the_equations_were_not_believed(app, basis, words):
    found = app.run.found
    assert words not in app.run.summary()
    doubted = replace(found, grounds=replace(found.grounds, basis=basis))
    assert words in replace(app.run, found=doubted).summary()


def test_the_note_and_the_saved_file_stop_promising_little_noise(app):
    assert "little noise" in app._about.value and app._reset.layout.display == "none"
    app.set(noise=0.25)
    app.wait()
    assert "Changed from your scenario: noise." in app._about.value
    assert b"little noise" not in downloads(app)["scenario.toml"]
    app._reset.click()
    assert app.awaited().simulation.scenario == SMALL
    assert "little noise" in app._about.value


@pytest.mark.parametrize("name", ["teaching", "paper"])
def test_an_overlap_does_what_its_tooltip_says(app, name):
    with app.quietly():
        app.controls["scenario"].value = name
    ant, *bee = map(int, re.findall(r"at time (\d+)", app.controls["overlap_4"].tooltip))
    for overlap, peak in zip((0, 0.5, 1), (*bee, ant), strict=True):
        truth = rl.true_profiles(rl.load_scenario(name).replace(overlaps=[overlap] * 4))
        own = truth.query("condition == 'c4' and tf == 'BEE'")
        assert own.loc[own["protein"].idxmax(), "time"] == pytest.approx(peak, abs=0.6)


def test_an_overlap_slider_puts_back_only_its_own_pair(app):
    app.set(conditions=2, shifts=(("BEE", (-3, 1)), ("CAR", (2,))))
    app.controls["overlap_1"].value = 1
    assert dict(app.awaited().simulation.scenario.shifts) == {"BEE": (0, 1), "CAR": (2,)}


def test_the_last_four_samples_stay(app):
    app.set(times=dict(app.controls["times"].options)["4"])
    app.toggle_sample(6)
    assert app.awaited().simulation.scenario.times == (0, 6, 12, 18)


def test_pins_are_labelled_whole_by_what_differs(app):
    first = app.auc
    app.pin()
    app.pin()
    app.toggle_sample(7)
    app.set(seed=2, noise=0.1, replicates=2, wrong_links=0.2, perturbation="overexpress")
    app.wait()
    label = "pin: sample at 7, no perturbation, noise 0.005, replicates 1, wrong links 0, seed 1"
    assert roc_texts(app).endswith(f"(pooled) {first:.2f} {label}")
    app.controls["curves"].value = "BEE"
    assert roc_texts(app).endswith(f"{app.pins[0].roc.auc_by_tf['BEE']:.2f} {label}")
    app.unpin()
    assert roc_texts(app) == f"AUC {app.run.roc.auc_by_tf['BEE']:.2f} BEE"


def test_the_papers_experiments_keep_ones_pins_and_are_all_in_the_code_and_files(app):
    app.pin()
    app.paper_experiments()
    assert app.awaited().simulation.scenario == rl.load_scenario("paper")
    assert [pin.scenario.overlaps for pin in app.pins] == [(0,), (0.5,), (0,)]
    variables = variables_of(app.code())
    archive = zipfile.ZipFile(io.BytesIO(downloads(app)["other-curves.zip"]))
    for number, pin in enumerate(app.pins, 1):
        assert variables[f"pin_{number}"].auc == pin.roc.auc
        links = pd.read_csv(archive.open(f"pin-{number}/simulated-links.csv"))
        assert links["score"].to_numpy() == pytest.approx(pin.links["score"], rel=1e-3, abs=1e-3)


def test_a_full_posterior_outlasts_the_2006_model_and_reports_in_plain_words(app, gate):
    app.set(times=dict(app.controls["times"].options)["7"], training_genes=5)
    app.wait()
    gate.clear()
    app.full_posterior()
    app.controls["model_2006"].value = True
    gate.set()
    app.wait()
    assert app.run.fit.method == "full" and app.run.rivals
    assert app.status.text.startswith("Full posterior")
    assert not re.search("ESS|R-hat|chain|diverg", app.status.text)
    assert 'method="full"' in app.code()
    unsettled = replace(app.run.fit, diagnostics=replace(app.run.fit.diagnostics, r_hat=2))
    assert "NOT" in replace(app.run, fit=unsettled).summary()
    app.set(overlap_1=0.5)
    app.wait()
    assert app.status.text.startswith("Quick fit")


def test_the_downloaded_picture_is_never_stale_or_mixed(app, gate):
    def pixels(png):
        return np.asarray(Image.open(io.BytesIO(png)))

    before = downloads(app)["workbench.png"]
    for change in (app.pin, lambda: setattr(app.controls["yeast_plot"], "value", "ROC curve")):
        change()
        now = downloads(app)["workbench.png"]
        assert now != before and np.array_equal(pixels(now), pixels(app.png()))
        before = now
    gate.clear()
    app.set(overlap_1=1)
    app.cancel()
    assert downloads(app) == {}


def test_a_saved_scenario_opens_as_the_same_experiment(app, tmp_path):
    app.toggle_sample(0.25)
    app.set(seed=1234, perturbation="knock-down", perturbed_tf="BEE", shifts=(("CAR", (1.5,)),))
    saved = app.awaited()
    files = downloads(app)
    links = pd.read_csv(io.BytesIO(files["simulated-links.csv"]))
    assert rl.roc(links, saved.simulation.truth).auc == pytest.approx(app.auc, abs=1e-3)
    (path := tmp_path / "saved.toml").write_bytes(files["scenario.toml"])
    with closing(rl.apps.Workbench("paper")) as other:
        other.open(path)
        assert other.awaited().simulation.scenario == saved.simulation.scenario
        assert other.auc == saved.roc.auc
        assert other.settings["perturbation"] == "knock-down"


def test_another_scenarios_tfs_and_experiments_open_beside_old_pins(app):
    app.pin()
    app.next_mistake()
    factors = [replace(each, name=f"${each.name}") for each in SMALL.factors]
    experiments = [rl.Experiment(f"$CAR knock-down {share}%", [9]) for share in range(40, 100, 10)]
    app.open(
        other := SMALL.replace(name="other", factors=factors, experiments=experiments, noise=1)
    )
    assert app.awaited().simulation.scenario == other
    app.controls["curves"].value = "$ANT"
    assert "none pin: teaching" in roc_texts(app)


def test_simulated_yeast_is_called_simulated(monkeypatch):
    stand_in = yeast_fit(SIMULATED)
    offline = YeastFit(stand_in.expression, stand_in.binding, stand_in.fit, "How to get the data.")
    monkeypatch.setattr(yeast_panel, "yeast_fit", lambda progress: offline)
    with closing(rl.apps.Workbench(SMALL)) as bench:
        bench.wait()
        assert "simulated yeast" in canvas(bench, YEAST).alt_text
        assert "How to get the data." in bench._yeast.note.value
        bench.controls["yeast_plot"].value = "ROC curve"
        assert canvas(bench, YEAST).alt_text.startswith("No ROC of real yeast")


def test_the_yeast_panel_shows_the_roc_of_real_yeast(app, real_data):
    real_data(rl.datasets.yeast_gold_standard)
    app.controls["yeast_plot"].value = "ROC curve"
    auc = rl.roc(yeast_fit().fit, rl.datasets.yeast_gold_standard()).auc
    assert f"paper's score {auc:.2f}" in canvas(app, YEAST).alt_text
    app.controls["yeast_plot"].value = "activities"
    assert canvas(app, YEAST).alt_text.startswith("Activity of ACE2")
