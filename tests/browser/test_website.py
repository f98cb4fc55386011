"""One test builds the site and reads it, so that parallel workers do not each build their own."""

import html
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import regulab as rl
from website import ROOT
from website.building import build


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # among Sphinx's extensions
def test_a_draft_is_whole_and_works_from_a_folder(tmp_path, browser):
    (tmp_path / "stale.html").touch()
    build(tmp_path, draft=True)  # which fails on a broken link, or a page outside the navigation
    assert not (tmp_path / "stale.html").exists()
    check_the_pages(tmp_path)
    check_that_no_solution_is_in(tmp_path)
    context = browser.new_context(viewport={"width": 390, "height": 800}, offline=True)
    with context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.goto((tmp_path / "index.html").as_uri())
        do_lesson_0(page)
        assert faults == []
        page.goto((tmp_path / "search.html").as_uri() + "?q=Metropolis")
        expect(page.locator("#search-results")).to_contain_text("3. Training", timeout=60_000)


def check_the_pages(site):
    def read(name):
        return BeautifulSoup((site / name).read_text(encoding="utf-8"), "html.parser").article

    lesson = read("lessons/01-from-tf-to-mrna.html")
    assert lesson.select("math mfrac") and "$" not in lesson.text
    assert lesson.select("details:not([open]) p")
    assert len(read("index.html").select("li details")) >= 2
    assert "def log_evidence" in read("toolkit/regulab/targets/reference/model.py.html").text
    assert rl.train.__doc__.split()[0] in read("reference/targets.html").text
    assert read("reference/plots.html").find(id="regulab.plots.roc")
    targets = read("reference/targets.html")
    assert "ndarray)" in targets.text and "ndarray[" not in targets.text
    assert "Type:" not in targets.text  # which a colon in a property's docstring would become
    assert "'cdc15'" in read("reference/datasets.html").text


def check_that_no_solution_is_in(site):
    def public(folder, *patterns):
        texts = (path.read_text("utf-8") for each in patterns for path in folder.rglob(each))
        return "".join(texts)

    solutions = [
        solution.strip()
        for path in ROOT.glob("toolkit/regulab/classroom/assignments/sources/*.ipynb")
        for cell in nbformat.read(path, as_version=4).cells
        for solution in re.findall("BEGIN SOLUTION(.*?)#* END SOLUTION", cell.source, re.DOTALL)
    ]
    assert len(solutions) > 5
    text = re.sub("<[^>]*>", "", public(site, "*.html")) + public(site, "*.ipynb", "*.txt", "*.py")
    assert [each for each in solutions if len(each) > 60 and each in html.unescape(text)] == []


def do_lesson_0(page):
    def bees_auc():
        page.wait_for_function("[...document.images].every(i => i.complete && i.naturalWidth)")
        return float(re.search(r"BEE (0\.\d+)", page.locator("#roc img").get_attribute("alt"))[1])

    def drag(picture, across, down=0):
        page.locator(f"{picture} .ring").hover()
        page.mouse.down()
        ring = page.locator(f"{picture} .ring").bounding_box()
        page.mouse.move(ring["x"] + across, ring["y"] + down)
        page.mouse.up()

    words = page.locator("#words")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    apart = bees_auc()
    page.get_by_role("button", name="Pin", exact=True).press("Enter")
    ring = page.locator("#roc .ring").bounding_box()
    pinned = page.locator("#roc polyline").bounding_box()
    assert pinned["x"] < ring["x"] + ring["width"] / 2 < pinned["x"] + pinned["width"] / 4
    drag("#profiles", -170)
    expect(page.locator("#profiles img")).to_have_attribute("alt", re.compile("correlation: 1.00"))
    together = bees_auc()
    assert together < apart - 0.05
    expect(page.locator("#pins td:nth-of-type(2)")).to_have_text(
        [f"{apart:.2f}", f"{together:.2f}"]
    )
    drag("#roc", -70, 130)
    expect(page.get_by_label("threshold")).to_have_attribute("aria-valuetext", "0.9")
    page.get_by_role("button", name="Next mistake").press("Enter")
    expect(words).to_contain_text("is a false positive")
    gene = re.search(r"g\d+", words.inner_text())[0]
    page.get_by_label("conditions", exact=True).press("ArrowRight")
    expect(page.locator("#profiles img")).to_have_attribute("alt", re.compile("c1, c2"))
    assert bees_auc() > together + 0.05
    expect(words).to_contain_text(gene)
    page.get_by_role("button", name="Back to yeast").press("Enter")
    expect(page.locator("#corner img")).to_have_attribute("alt", re.compile("yeast"))
