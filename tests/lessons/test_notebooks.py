"""Run each lesson once, as a student would with Run All, and test what its prose claims.

The claims about lessons/NAME.ipynb are the `claim_*` functions in claims/NAME.py. They run in the
lesson's own kernel, after its last cell, and get the notebook's variables by argument name.
"""

import ast
import builtins
import re
import shutil
import symtable
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from regulab.classroom import check
from regulab.runtime.shipped import shipped_folder

LESSONS = shipped_folder("lessons")
CLAIMS = Path(__file__).parent / "claims"
NAMES = sorted(path.stem for path in LESSONS.glob("*.ipynb") if "assignment" not in path.stem)
TEST_THE_CLAIMS = """
def _test_the_claims(path, notebook):
    import inspect, runpy
    from regulab.apps.shared.app import _OPEN_APPS

    for app in list(_OPEN_APPS):
        app.wait()
    claims = {{k: v for k, v in runpy.run_path(path).items() if k.startswith("claim_")}}
    assert claims
    for claim in claims.values():
        claim(*(notebook[name] for name in inspect.signature(claim).parameters))

_test_the_claims({path!r}, globals())
"""


def read(name):
    return nbformat.read(LESSONS / f"{name}.ipynb", as_version=4)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_it_runs_cleanly_and_its_claims_hold(name, tmp_path):
    notebook = read(name)
    claims = TEST_THE_CLAIMS.format(path=str(CLAIMS / f"{name}.py"))
    notebook.cells.append(nbformat.v4.new_code_cell(claims))
    shutil.copytree(LESSONS, tmp_path, dirs_exist_ok=True)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.parametrize("name", NAMES)
def test_it_has_the_parts_of_a_lesson(name):
    notebook = read(name)
    nbformat.validate(notebook)
    prose = sources(notebook, "markdown")
    assert re.search(r"\d+ minutes", prose[0])
    assert "You will be able to" in prose[0]
    assert "You need" in prose[0]
    predictions = [cell for cell in prose if "**Predict" in cell]
    assert len(predictions) >= 2
    assert all("<details>" in cell for cell in predictions)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


@pytest.mark.parametrize("name", NAMES)
def test_its_exercises_start_unfinished(name):
    checked = []
    for source in sources(read(name), "code"):
        for exercise in re.findall(r"^rl\.check\((\w+)\)", source, re.MULTILINE):
            (stub,) = (
                node for node in ast.parse(source).body if getattr(node, "name", "") == exercise
            )
            namespace = {}
            exec(f"import numpy as np\n{ast.unparse(stub)}", namespace)
            checked.append(check(namespace[exercise]).status)
    assert set(checked) <= {"unfinished"}
    assert len(checked) >= (0 if name.startswith("00") else 2)


def borrowed_names(code):
    """The names that this code uses, in its functions too, and does not define."""
    tables = [symtable.symtable(code, "cell", "exec")]
    own = {one.get_name() for one in tables[0].get_symbols() if one.is_local()}
    for table in tables:
        tables += table.get_children()
    used = {one.get_name() for table in tables for one in table.get_symbols() if one.is_global()}
    return used - own - set(dir(builtins))


@pytest.mark.parametrize("name", NAMES)
def test_a_cell_with_an_app_needs_no_other_cell(name):
    for source in sources(read(name), "code"):
        if re.search(r"rl\.apps\.[A-Z]", source):
            assert not borrowed_names(source), source


def test_the_whole_story_fills_90_minutes_with_sections_that_need_no_earlier_one():
    """After a lost connection, a student starts again at the top of their section."""
    cells, sections, so_far = read("the-whole-story").cells, [], ""
    for cell in cells:
        if cell.cell_type == "code":
            so_far += f"{cell.source}\n"
            assert not borrowed_names(so_far), cell.source
        elif heading := re.match(r"## (\d\. \w+)", cell.source):
            sections.append(heading[1])
            so_far = ""
    minutes = dict(re.findall(r"\| (\d\. \w+) \| (\d+) \|", cells[0].source))
    assert list(minutes) == sections
    assert sum(map(int, minutes.values())) == 90


@pytest.mark.parametrize("name", NAMES)
def test_its_links_lead_somewhere(name):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", "\n".join(sources(read(name), "markdown")))
    assert [target for target in targets if not (LESSONS / target).exists()] == []
