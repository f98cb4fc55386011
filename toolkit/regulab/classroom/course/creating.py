"""Create a course, or bring one up to date, and change who is in it."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from regulab.classroom.assignments import notebooks
from regulab.classroom.assignments.mystery import FAULTS
from regulab.classroom.course.folder import Course
from regulab.classroom.course.record import Record
from regulab.classroom.course.releasing import hand_out
from regulab.classroom.course.roster import read_roster
from regulab.classroom.course.students import Students, enrol, remove
from regulab.classroom.course.upgrading import opened
from regulab.output import replace_file
from regulab.runtime import InputError, Progress, RegulabError, silent

NBGRADER_CONFIG = """\
from regulab.classroom.course.preprocessors import configure

c = get_config()  # noqa: F821
configure(c)  # so that nbgrader's own autograde gives the marks that regulab's does
"""


def new_course(folder: str | Path, roster: str | Path, progress: Progress = silent) -> list[str]:
    """Make a course with a handout for each student, and return the ids newly enrolled.

    Run on an existing course, it adds students and handouts and removes nothing.
    """
    listed = read_roster(roster)
    course = Course(Path(folder).expanduser().resolve())
    if not course.state_file.exists():
        _found(course)
    with opened(folder) as course:
        enrolled = enrol(course, listed)
        hand_out(course, progress)
    return enrolled


def unlisted_students(folder: str | Path, roster: str | Path) -> list[str]:
    """The students of a course whom a roster does not list."""
    students = Students(Course.open(folder))
    return sorted(set(students.details).difference(students.match(read_roster(roster)).values()))


def remove_students(folder: str | Path, ids: Iterable[str]) -> list[str]:
    """Leave students out of all grading and uploads. Enrolling them again restores their marks."""
    with opened(folder) as course:
        return remove(course, ids)


def _found(course: Course) -> None:
    """Lay out a new course folder."""
    sources = notebooks.assignment_sources()
    for path in sources.values():
        if notebooks.read_notebook(path).metadata.get("regulab", {}).get("solutions_hidden"):
            raise RegulabError(
                "This is a students' installation, without solutions or hidden tests. "
                "Install regulab on your own computer to set up a course."
            )
    if course.root.is_file():
        raise InputError(f"{course.root} is a file. Name a folder for the course.")
    for name in ("nbgrader_config.py", "gradebook.db", "source", "handouts"):
        if (course.root / name).exists():
            raise InputError(
                f"{course.root} holds {name} but no course.json. Choose another folder."
            )
    course.root.mkdir(parents=True, exist_ok=True)
    if not course.secret_file.exists():
        course.secret_file.touch(mode=0o600)
        course.secret_file.write_text(secrets.token_hex(32) + "\n")
    (course.root / "nbgrader_config.py").write_text(NBGRADER_CONFIG)
    for name, path in sources.items():
        replace_file(course.notebook_path("source", name), path.read_bytes())
    Record().write(course.record_file)
    course.remember("mystery_edition", max(FAULTS))
