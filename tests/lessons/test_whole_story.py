"""After a lost connection, a student starts again at the top of the section that they were in."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from regulab.runtime.shipped import shipped_folder

STORY = nbformat.read(shipped_folder("lessons") / "the-whole-story.ipynb", as_version=4)
WAIT_FOR_THE_APPS = """
apps = [each for each in globals().values() if isinstance(each, rl.apps.App)]
assert apps
for app in apps:
    app.wait()
"""


def code_by_section():
    sections = {}
    for cell in STORY.cells:
        if cell.cell_type == "code":
            sections[next(reversed(sections))].append(cell.source)
        elif heading := re.match(r"## (\d\. \w+)", cell.source):
            sections[heading[1]] = []
    return sections


SECTIONS = code_by_section()


def test_the_timetable_lists_the_sections_and_fills_90_minutes():
    minutes = dict(re.findall(r"\| (\d\. \w+) \| (\d+) \|", STORY.cells[0].source))
    assert list(minutes) == list(SECTIONS)
    assert sum(map(int, minutes.values())) == 90


@pytest.mark.parametrize("section", SECTIONS)
def test_a_section_runs_alone_in_a_fresh_kernel(section, tmp_path):
    cells = [nbformat.v4.new_code_cell(code) for code in [*SECTIONS[section], WAIT_FOR_THE_APPS]]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=STORY.metadata)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
