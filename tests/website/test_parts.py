import subprocess

import nbformat
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image

from website import ROOT, BuildError, caching, lessons
from website.binder import binder_address
from website.kernel import describe
from website.links import broken_links
from website.pages import with_site_links


@pytest.mark.parametrize(
    ("remote", "place"),
    [
        ("https://github.com/a-lab/course", "gh/a-lab/course"),
        ("https://me:secret@github.com/a-lab/course.git", "gh/a-lab/course"),
        ("git@github.com:a-lab/course.v2.git", "gh/a-lab/course.v2"),
        ("ssh://git@gitlab.com:22/a/b/course.git", "gl/a%2Fb%2Fcourse"),
        ("https://secret@example.org/a/b.git", "git/https%3A%2F%2Fexample.org%2Fa%2Fb"),
        ("git@example.org:a/b.git", None),
        ("/home/me/course.git", None),
        ("../course.v2/clone", None),
        (None, None),
    ],
)
def test_binder_launches_the_origin_without_its_credentials(remote, place, tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    if remote:
        subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    binder = binder_address(tmp_path)
    assert binder == (place and f"https://mybinder.org/v2/{place}/HEAD")
    assert ("HEAD?urlpath=lab/tree/a.ipynb" in lessons.launch_links("a.ipynb", binder)) == bool(
        place
    )


def test_the_link_check_finds_each_kind_of_fault(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (tmp_path / "outside.html").touch()
    links = ["gone.html", "b.html#gone", "../outside.html", "/b.html", "file:///b.html"]
    loads = ["https://example.org/a.js", "//example.org/b.js"]
    good = ["b.html#here", "#", "https://example.org"]
    tags = [f'<a href="{each}"></a>' for each in links + good]
    (site / "a.html").write_text("".join(tags + [f'<img src="{each}">' for each in loads]))
    (site / "b.html").write_text('<p id="here">')
    assert broken_links(site) == sorted(f"a.html: {each}" for each in links + loads)


def test_links_are_rewritten_but_not_in_code_and_never_to_solutions(tmp_path):
    def rewritten(text):
        return with_site_links(text, ROOT / "docs/api.md", tmp_path)

    assert rewritten("[a](../start.py) `f[0](x)`") == "[a](/start.py.md) `f[0](x)`"
    assert "def main" in (tmp_path / "start.py.md").read_text()
    with pytest.raises(BuildError, match="solutions"):
        rewritten("[a](../toolkit/regulab/classroom/assignments/sources/yeast.ipynb)")
    with pytest.raises(BuildError, match="not in the repository"):
        rewritten("[a](gone.py)")


def test_a_plot_is_described_by_its_labels_and_its_curves():
    figure = Figure()
    left, right = figure.subplots(1, 2, sharey=True)
    left.plot([0, 2, 4, 6], [0, 3, 1, 1e-9], label="ANT")
    left.plot([0, 6], [1, 1], "o", label="measured")
    left.set(title="c1", xlabel="time", ylabel="protein")
    left.legend()
    right.bar([0, 1], [2, 3])
    assert describe(figure) == (
        "2 panels. c1. Plot of protein against time. ANT goes from 0 to 0, with a peak of 3 at 2. "
        "Also shown: measured. Bar chart of protein."
    )


@pytest.mark.slow
def test_a_lesson_runs_once_and_gets_its_pictures_and_hints(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "FOLDER", tmp_path / "cache")
    code = [
        "import regulab as rl\nrl.apps.Kinetics()",
        "from matplotlib import pyplot\npyplot.title('<mine>');",
        "def euler_step(level, production, decay, step): return ...\nrl.check(euler_step)",
        "import uuid\nprint(uuid.uuid4())",
    ]

    def run():
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, code)])
        lessons.add_outputs(notebook, tmp_path)
        return [output for cell in notebook.cells for output in cell.outputs]

    *shown, printed = run()
    still, plot, check = (BeautifulSoup(each.data["text/html"], "html.parser") for each in shown)
    assert "when you run the notebook" in still.text
    picture = Image.open(tmp_path / still.img["src"].removeprefix("../"))
    assert picture.convert("HSV").getextrema()[1][1] > 200  # a curve in colour
    assert plot.img["alt"] == "<mine>." and not plot.text
    assert check.text.startswith("Hint") and len(check.select("details")) == 2
    assert run()[-1] == printed
