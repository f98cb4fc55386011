"""From an assignment's source to its release, and to each student's handout."""

import hashlib
from pathlib import Path

import nbformat
import pandas as pd
from nbgrader.converters import GenerateAssignment
from traitlets.config import Config

from regulab.classroom.assignments import notebooks
from regulab.classroom.assignments.mystery import draw_fault, draw_mystery
from regulab.classroom.course.folder import Course
from regulab.output import replace_file, write_csv
from regulab.output.folders import zipped
from regulab.runtime import InputError, Progress


def hand_out(course: Course, progress: Progress) -> None:
    release_changed(course)
    everyone = course.students
    for done, student in enumerate(everyone):
        progress(done / len(everyone), f"Handout for {student}")
        _write_handout(course, student)
    if notebooks.MYSTERY in course.assignments:
        faults = [
            draw_fault(course.secret, student, course.mystery_edition).description
            for student in everyone
        ]
        write_csv(pd.DataFrame({"id": everyone, "fault": faults}), course.root / "mystery-key.csv")
    (course.root / "submitted").mkdir(exist_ok=True)


def release_changed(course: Course) -> None:
    """Release each assignment whose source is new or edited, and renew its untouched handouts."""
    digests = course.recall("sources")
    for name in course.assignments:
        digest = _folder_digest(course.notebook_path("source", name).parent)
        release = course.notebook_path("release", name)
        if digests.get(name) == digest and release.exists():
            continue
        earlier = release.read_bytes() if release.exists() else None
        untouched = [s for s in course.students if earlier and _is_untouched(course, name, s)]
        # Forgotten first: a release that fails halfway has already changed the gradebook.
        course.remember("sources", digests | {name: None})
        only_this = Config(assignment_id=name, notebook_id=name)
        if problem := course.convert(GenerateAssignment, Config(CourseDirectory=only_this)):
            if earlier:  # nbgrader has deleted it, and only it shows which handouts are untouched
                replace_file(release, earlier)
            raise InputError(f"nbgrader cannot release source/{name}/{name}.ipynb. {problem}")
        for student in untouched:
            path = course.notebook_path("handouts", name, student)
            replace_file(path, _handout_notebook(course, name, student))
        digests[name] = digest
        course.remember("sources", digests)


def _is_untouched(course: Course, assignment: str, student: str) -> bool:
    path = course.notebook_path("handouts", assignment, student)
    return path.exists() and path.read_bytes() == _handout_notebook(course, assignment, student)


def _visible_files(folder: Path) -> list[Path]:
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if not any(part[0] == "." for part in path.parts))


def _folder_digest(folder: Path) -> str:
    contents = (folder.joinpath(path).read_bytes() for path in _visible_files(folder))
    return hashlib.sha256(b"".join(contents)).hexdigest()


def _handout_notebook(course: Course, assignment: str, student: str) -> bytes:
    return nbformat.writes(notebooks.addressed_to(student, course.released(assignment))).encode()


def input_files(course: Course, assignment: str, student: str) -> dict[Path, bytes]:
    """The files that a notebook finds beside it: the instructor's, and the student's own data."""
    release = course.notebook_path("release", assignment).parent
    paths = [path for path in _visible_files(release) if path.suffix != ".ipynb"]
    files = {path: (release / path).read_bytes() for path in paths}
    if assignment == notebooks.MYSTERY:
        files |= draw_mystery(course.secret, student, course.mystery_edition).files()
    return files


def _write_handout(course: Course, student: str) -> None:
    """Write the files that the student's folder lacks, and the same as one zip."""
    packed = {}
    for name in course.assignments:
        notebook = course.notebook_path("handouts", name, student)
        files = input_files(course, name, student)
        files[Path(notebook.name)] = _handout_notebook(course, name, student)
        for path, content in files.items():
            if not (written := notebook.parent / path).exists():
                replace_file(written, content)
            # Data stay as first handed out; a notebook there may have been worked in.
            content = content if written == notebook else written.read_bytes()
            packed[f"{name}/{path.as_posix()}"] = content
    replace_file(course.root / "handouts" / f"{student}.zip", zipped(packed))
