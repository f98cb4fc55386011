import subprocess
import sys

import pytest
from nbformat import v4

from regulab.classroom.course import preprocessors
from regulab.cli import main

pytestmark = pytest.mark.slow


def test_each_submission_gets_a_stated_outcome(tiny, capsys):
    tiny.submit("ada", tiny.solved("ada"), name="my homework (1).ipynb")
    tiny.submit("ada", tiny.handout("ada"))
    tiny.submit("bo", '{"cells": [{"cell_ty')
    tiny.submit("nobody", tiny.solved("ada"))
    assert main(["course", "grade", str(tiny.root)]) == 0
    rows = tiny.sheet("grades.csv").set_index("id")[["score", "max_score", "pending", "status"]]
    assert rows.T.to_dict("list") == {
        "007": [0, 10, 0, "missing"],
        "ada": [5, 10, 5, "pending"],
        "bo": [0, 10, 10, "unreadable"],
    }
    assert "submitted/nobody: Not an id on the roster" in capsys.readouterr().out
    assert "pending / 5" in tiny.feedback("ada")


def test_editing_or_deleting_tests_earns_nothing_and_feedback_does_not_show_them(tiny):
    spy = "def double(x):\n    print(In[-1])\n    return 0  # <script>"
    notebook = tiny.solved("ada", double_answer=spy, triple_answer="def triple(x): return 0")
    notebook.cells[2].source = "2.0"
    notebook.cells[2].metadata.nbgrader.points = 99
    del notebook.cells[4]
    tiny.submit("ada", notebook)
    row = tiny.grade().loc["ada"]
    assert row.score == 0
    assert "restored: double, triple" in row.notes
    page = tiny.feedback("ada")
    assert "not right" in page
    assert "1234" not in page
    assert "<script>" not in page


def test_harmless_accidents_cost_no_marks(tiny):
    noisy = "import warnings\ndef triple(x):\n    warnings.warn('oops')\n    return helper(x)"
    notebook = tiny.solved("ada", triple_answer=noisy, why="YOUR ANSWER HERE")
    notebook.cells.insert(-1, v4.new_markdown_cell("Above."))
    notebook.cells.append(v4.new_markdown_cell("Below."))
    notebook.cells.insert(3, v4.new_code_cell("def helper(x): return 3 * x\nexit()"))
    notebook.cells[1] = v4.new_code_cell("def double(x): return x + x")
    notebook.metadata = {}
    tiny.submit("ada", notebook)
    assert tiny.grade().loc["ada", ["score", "pending"]].tolist() == [5, 5]
    assert tiny.sheet("written.csv").answer[0] == "Above. YOUR ANSWER HERE Below."


@pytest.mark.parametrize(
    "body",
    [
        "while True: print('x' * 999)",
        "import os; os._exit(1)",
        "import signal, time; signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(999)",
    ],
)
def test_code_that_never_returns_costs_only_its_own_marks(tiny, body):
    tiny.submit("ada", tiny.solved("ada", double_answer=f"def double(x):\n    {body}"))
    row = tiny.grade(time_limit=3).loc["ada"]
    assert (row.score, row.status) == (3, "stopped")
    assert tiny.course.notebook_path("autograded", "tiny", "ada").stat().st_size < 100_000


def test_a_failure_is_pending_and_only_changes_are_run_again(tiny, monkeypatch):
    runs, run_cells = [], preprocessors.run_cells

    def failing_once(cells, folder, student, seconds):
        runs.append(student)
        if len(runs) == 1:
            raise OSError("The disk is full.")
        return run_cells(cells, folder, student, seconds)

    monkeypatch.setattr(preprocessors, "run_cells", failing_once)
    for student in ("ada", "bo"):
        tiny.submit(student, tiny.solved(student))
    grades = tiny.grade()
    assert grades.loc["ada", ["status", "pending"]].tolist() == ["error", 10]
    assert grades.score["bo"] == 5
    assert tiny.grade().score["ada"] == 5
    assert runs == ["ada", "bo", "ada"]


def test_nbgraders_own_commands_work_on_the_course(tiny):
    tiny.submit("ada", tiny.solved("ada", double_answer="def double(x): return 0"))
    for command in (["autograde", "tiny"], ["generate_feedback", "tiny"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=tiny.root, check=True)
    assert "Score: 3.0 / 10.0" in tiny.feedback("ada")
    assert "1234" not in tiny.feedback("ada")


@pytest.mark.filterwarnings("error::nbformat.warnings.MissingIDFieldWarning")
def test_a_notebook_saved_in_the_format_before_cell_ids_is_graded(tiny):
    notebook = tiny.solved("ada")
    notebook.nbformat_minor = 0
    for cell in notebook.cells:
        del cell["id"]
    tiny.submit("ada", notebook)
    assert tiny.grade().score["ada"] == 5


def test_each_failure_is_given_its_own_cause(tiny, monkeypatch):
    def failing(cells, folder, student, seconds):
        raise OSError("The disk is full.") if student == "ada" else Exception("No kernel.")

    monkeypatch.setattr(preprocessors, "run_cells", failing)
    for student in ("ada", "bo"):
        tiny.submit(student, tiny.solved(student))
    notes = tiny.grade().notes
    assert "The disk is full." in notes["ada"]
    assert "No kernel." in notes["bo"]
