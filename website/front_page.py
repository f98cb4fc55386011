"""The front page: a player for the recorded Workbench, lesson 0's questions, and the navigation."""

import json
import re
from pathlib import Path

import jinja2
import nbformat

from website import ROOT, SPHINX, pages
from website.caching import cached
from website.lessons import FIRST, launch_links
from website.recording import PAPER, PAPER_IN_FULL, USUAL_THRESHOLD, Grid, record

_PREDICTION = re.compile(r"\*\*Predict\.\*\* ([^\n]*\?).*?(<details>.*?</details>)", re.DOTALL)
_COURSE = re.compile(r"^## The course\n(.*?)^## ", re.DOTALL | re.MULTILINE)


def write(sources: Path, built: Path, grid: Grid, binder: str | None) -> None:
    """Write the page into `sources`, and its pictures straight into the site."""
    recording = cached(record, grid)
    frames = [*recording.frames.values()]
    for number, frame in enumerate(frames):
        script = f"document.currentScript.frame = {json.dumps(frame)};\n"
        pages.write(built / "frames" / f"{number}.js", script)
    for name, picture in recording.files.items():
        (built / "frames" / name).write_bytes(picture)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SPHINX),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(),
    )
    templates.policies["json.dumps_kwargs"] = {}  # by default it would sort the genes and the TFs
    lesson = nbformat.read(FIRST, as_version=4)
    (course,) = _COURSE.findall((ROOT / "README.md").read_text(encoding="utf-8"))
    page = templates.get_template("index.md").render(
        grid=grid,
        recording=recording,
        player={"keys": [*recording.frames], "first": frames[0], "yeast": recording.yeast},
        papers={PAPER: "Paper's three experiments", PAPER_IN_FULL: "Paper, full posterior"},
        usual_threshold=grid.thresholds.index(USUAL_THRESHOLD),
        launch=launch_links(FIRST.name, binder),
        predictions=[found for cell in lesson.cells for found in _PREDICTION.findall(cell.source)],
        course=course,
    )
    pages.write(sources / "index.md", page)
