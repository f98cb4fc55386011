import base64
import io
import re
import zipfile

import pandas as pd
import pytest

import regulab as rl
from regulab.output import write_dataset

pytestmark = pytest.mark.slow


@pytest.fixture
def app(tmp_path):
    simulation = rl.simulate(rl.load_scenario("paper").replace(test_genes=30))
    write_dataset(tmp_path, simulation.expression, {"known": simulation.known})
    app = rl.apps.OwnData(tmp_path / "expression.csv", tmp_path / "known.csv")
    app.wait()
    yield app
    app.close()


def downloaded(app, name):
    return base64.b64decode(re.search(f'"{name}" href="[^,]*,([^"]*)', app.downloads.value)[1])


@pytest.mark.parametrize(
    ("model", "column"), [("targets", "probability"), ("activities", "q_value")]
)
def test_it_reads_first_and_fits_on_request(app, tmp_path, model, column):
    app.set(model=model)
    app.wait()
    assert "Read 63 genes and 20 samples" in app.understood.value
    assert app.analysis is None
    assert not app.downloads.value
    assert "Peaks in c1: ANT at 5, BEE at 5, CAR at 9." in app.canvas.alt_text
    assert "c2, time 18, replicate 1" in app.canvas.widget.targets["samples by likeness"]["labels"]

    app.fit()
    app.wait()
    assert re.search(r"Peaks in c2: .*BEE.* at 1[4-8]", app.canvas.alt_text) or model != "targets"
    archive = zipfile.ZipFile(io.BytesIO(downloaded(app, "results.zip")))
    assert column in pd.read_csv(archive.open("links.csv"))
    assert archive.read("report.html") == downloaded(app, "report.html")

    app.set(tfs="absent")
    with pytest.raises(rl.InputError, match="no TF 'absent'"):
        app.wait()
    assert app.understood.value == ""
    app.save(tmp_path / "kept")
    assert (tmp_path / "kept" / "links.csv").read_bytes() == archive.read("links.csv")


def test_advice_follows_a_fit_and_joins_the_downloads(app, tmp_path):
    # In the paper's scenario, so few hidden links beat chance only narrowly.
    clear = rl.simulate(rl.load_scenario("teaching").replace(test_genes=100))
    write_dataset(tmp_path, clear.expression, {"known": clear.known})
    app.refresh()
    app.wait()
    with pytest.raises(rl.InputError, match="Press Fit first"):
        app.advise()
    app.fit()
    app.wait()
    app.controls["advise_samples"].value = 3
    app.advise()
    app.wait()
    assert "3 samples that should" in app.understood.value
    assert "advice.csv" in zipfile.ZipFile(io.BytesIO(downloaded(app, "results.zip"))).namelist()


def test_a_file_that_was_mended_is_read_again(app, tmp_path):
    (tmp_path / "expression.csv").write_text("gene,0,1,2\ng0001,1,2,3\n")
    app.refresh()
    app.wait()
    assert "Read 1 gene and 3 samples" in app.understood.value


def test_the_example_is_labelled_as_simulated(app):
    app.set(sheet="left over", tfs="ANT")
    app.load_example()
    app.wait()
    assert app.result.inputs.expression.simulated
    assert app.result.inputs.tfs == ("ANT", "BEE", "CAR")


def upload(app, name, content, size=None):
    """What the button does in a browser: announce the file, then send the pieces asked for."""
    button, file = app.form.rows["expression"].children[1], {"name": name, "ticket": 1}
    file["size"] = size or len(content)
    button.receive(file | {"start": 0}, b"")
    if content:
        button.receive(file | {"start": 0}, content)


def test_the_file_before_is_never_fitted_in_place_of_an_upload(app):
    upload(app, "stalled.csv", b"gene,0,", size=50)
    app.fit()
    app.wait()
    assert "Wait for the upload" in app.status.text
    upload(app, "huge.csv", b"", size=10**9)
    app.fit()
    with pytest.raises(rl.InputError, match=r"huge\.csv was not uploaded.*500 MB"):
        app.wait()
    assert app.analysis is None


def test_a_question_is_answered_in_the_table_and_forgotten_with_the_file(app):
    for ending in "CD":
        names = [f"{time}h_{letter}" for letter in f"{ending}H" for time in (0, 2, 8)]
        upload(app, "mine.csv", f"gene,{','.join(names)}\ng0001,1,2,3,4,5,6\n".encode())
        with pytest.raises(rl.data.SampleQuestion):
            app.wait()
        assert f"{ending}, H could be conditions or replicates" in app.status.text
        app.table.rows = [
            [cell if cell != "H" else "heat" for cell in row] for row in app.table.rows
        ]
        app.answer()
        app.wait()
        assert app.result.inputs.expression.conditions == (ending, "heat")


def test_a_long_binding_list_is_pointed_to_the_other_question(app, tmp_path):
    pairs = "".join(f"TF{number},g{number:04}\n" for number in range(20))
    (tmp_path / "binding.csv").write_text("tf,gene\n" + pairs)
    app.set(links=str(tmp_path / "binding.csv"))
    app.wait()
    assert "“TF activities”" in app.status.text
    app.fit()
    with pytest.raises(rl.InputError, match=r"20 TFs.*TF activities"):
        app.wait()
