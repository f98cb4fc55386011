import shutil
import zipfile

import pytest
from nbclient import NotebookClient

from regulab import InputError, RegulabError
from regulab.classroom import hide_solutions, start, unpack
from regulab.classroom.assignments import notebooks
from regulab.classroom.course import new_course
from regulab.runtime.shipped import shipped_folder


def make_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    make_zip(tmp_path / "handout.zip", {"a.ipynb": "{}"})
    assert unpack("~/handout.zip", "~/work") == [tmp_path / "work" / "a.ipynb"]
    assert start("kinetics", "ada", "~/work").is_relative_to(tmp_path / "work")
    (tmp_path / "roster.csv").write_text("id\nada\n")
    with pytest.raises(InputError, match="is a file"):
        new_course("~/roster.csv", "~/roster.csv")


def test_start_gives_an_addressed_blank_and_keeps_work(tmp_path):
    path = start("kinetics", " o'neil ", tmp_path)
    assert notebooks.named_student(notebooks.read_notebook(path)) == "o'neil"
    assert "SOLUTION" not in path.read_text()
    path.write_text(path.read_text().replace("YOUR ANSWER HERE", "My work"))
    assert "My work" in start("kinetics", "O'Neil", tmp_path).read_text()


@pytest.mark.parametrize(
    ("assignment", "student", "message"),
    [
        ("mystery", "ada", "in a zip"),
        ("kinetic", "ada", "Choose from evidence, kinetics, yeast"),
        ("yeast", " ", "Give your student id"),
        ("kinetics", "bo", "with the id 'ada'"),
    ],
)
def test_start_says_what_is_wrong(tmp_path, assignment, student, message):
    start("kinetics", "ada", tmp_path)
    with pytest.raises(InputError, match=message):
        start(assignment, student, tmp_path)


def test_questions_are_titled_as_the_student_saw_them():
    notebook = notebooks.read_notebook(notebooks.SOURCES / "kinetics.ipynb")
    titles = notebooks.question_titles(notebook)
    assert titles["euler"] == "2. Euler's method"
    assert titles["the-hidden-tf"] == "Written: the hidden TF"
    notebook.cells = [cell for cell in notebook.cells if cell.id != "kinetics-euler"]
    assert notebooks.question_titles(notebook)["euler"] == "1. The switch (euler)"
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert notebooks.question_titles(notebook)["euler"] == "euler"


def test_an_image_without_solutions_starts_assignments_but_no_course(tmp_path, monkeypatch):
    expected = start("evidence", "ada", tmp_path / "before").read_text()
    shutil.copytree(notebooks.SOURCES, tmp_path / "assignments")
    monkeypatch.setattr(notebooks, "SOURCES", tmp_path / "assignments")
    hide_solutions()
    for path in (tmp_path / "assignments").iterdir():
        assert "BEGIN" not in path.read_text()
    assert start("evidence", "ada", tmp_path / "after").read_text() == expected
    (tmp_path / "roster.csv").write_text("id\nada")
    with pytest.raises(RegulabError, match="students' installation"):
        new_course(tmp_path / "course", tmp_path / "roster.csv")


def test_the_start_notebook_unpacks_a_handout_around_earlier_work(tmp_path):
    make_zip(tmp_path / "ada.zip", {"a/a.ipynb": "blank", "a/data.csv": "1"})
    (tmp_path / "my-work" / "a").mkdir(parents=True)
    (tmp_path / "my-work" / "a" / "a.ipynb").write_text("worked")
    notebook = notebooks.read_notebook(shipped_folder("lessons") / "start-an-assignment.ipynb")
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    found = {path.name: path.read_text() for path in (tmp_path / "my-work" / "a").iterdir()}
    assert found == {"a.ipynb": "worked", "data.csv": "1"}
    assert 'href="my-work/a/a.ipynb"' in notebook.cells[1].outputs[0].data["text/html"]


def test_unpack_refuses_what_is_not_a_handout(tmp_path):
    with pytest.raises(InputError, match="outside"):
        unpack(make_zip(tmp_path / "a.zip", {"../b.txt": ""}), tmp_path / "work")
    (tmp_path / "a.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match="Upload it again"):
        unpack(tmp_path / "a.zip", tmp_path / "work")
