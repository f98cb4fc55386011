import base64
import io
import re
import zipfile

import pandas as pd
import pytest

import regulab as rl
from regulab.output import write_dataset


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

    app.fit()
    app.wait()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(app, "results.zip")))
    assert column in pd.read_csv(archive.open("links.csv"))
    assert archive.read("report.html") == downloaded(app, "report.html")

    app.set(tfs="absent")
    with pytest.raises(rl.InputError, match="no TF 'absent'"):
        app.wait()
    assert app.understood.value == ""
    app.save(tmp_path / "kept")
    assert (tmp_path / "kept" / "links.csv").read_bytes() == archive.read("links.csv")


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
