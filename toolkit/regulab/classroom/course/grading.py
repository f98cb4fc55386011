"""Grade a course: collect, autograde what has changed, settle the record, and show it."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from nbgrader.converters import Autograde
from traitlets.config import Config

from regulab.classroom.assignments.notebooks import question_titles
from regulab.classroom.course import sheets
from regulab.classroom.course.class_page import write_class_page
from regulab.classroom.course.collecting import Collection, Collector, Key
from regulab.classroom.course.feedback import write_feedback
from regulab.classroom.course.files import File, notebook_at
from regulab.classroom.course.folder import Course
from regulab.classroom.course.gradebook import Formgrader, autograded
from regulab.classroom.course.outcomes import Outcome, enter_answers, with_marks
from regulab.classroom.course.record import Record
from regulab.classroom.course.releasing import release_changed
from regulab.classroom.course.sheets import GRADES, WRITTEN
from regulab.classroom.course.upgrading import opened
from regulab.classroom.course.uploads import write_uploads
from regulab.output import replace_file, write_csv
from regulab.runtime import InputError, Progress, silent

_STAGING = ".staging"


@dataclass(frozen=True)
class GradingReport:
    """What one grading found.

    Attributes:
        grades: the rows of grades.csv.
        unmatched: the files that belong to no one (`file`, `problem`).
        remarks: on edits and uploads that may not be as the instructor expects.
        changed: how many marks are other than after the last grading, first marks aside.
    """

    grades: pd.DataFrame
    unmatched: pd.DataFrame
    remarks: list[str]
    changed: int


def grade_course(
    folder: str | Path,
    downloads: Iterable[str | Path] = (),
    *,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> GradingReport:
    """Grade everything new or changed in `folder`/submitted and in the `downloads` zips.

    `time_limit` is the seconds that one cell may run, at first 10. It is remembered, and a new
    one regrades the submissions that were stopped.
    """
    if time_limit is not None and not 0 < time_limit <= 3600:
        raise InputError(f"The time limit must be from 0 to 3600 seconds, not {time_limit}.")
    with opened(folder) as course:
        if time_limit is not None:
            course.remember("time_limit", time_limit)
        record = Record.read(course.record_file)
        for sheet in (WRITTEN, GRADES):
            sheets.read_sheet(course, record, sheet)  # to refuse a faulty one before the long wait
        release_changed(course)
        found = Collector(course).collect([Path(path).expanduser() for path in downloads])
        failures = _autograde_all(course, found, progress)
        before = {place: record.score(place) for place in record.places}
        outcomes, grades, remarks = _settle(course, record, found, failures)
        write_csv(record.changes(), course.root / "changes.csv")
        titles = {name: question_titles(course.released(name)) for name in course.assignments}
        for outcome in outcomes:
            write_feedback(course, outcome, titles[outcome.assignment])
        write_uploads(course, outcomes, found)
        write_class_page(course, outcomes, found, titles)
    remarks += [
        f"Missing {name} notebooks are blank in upload/, not 0, while files are unmatched."
        for name in sorted(found.unclaimed)
        if len({o.status == "missing" for o in outcomes if o.assignment == name}) == 2
    ]
    changed = sum(score not in (None, record.score(place)) for place, score in before.items())
    unmatched = pd.DataFrame(found.unmatched, columns=["file", "problem"])
    return GradingReport(grades, unmatched, remarks, changed)


def _autograde_all(course: Course, found: Collection, progress: Progress) -> dict[Key, str]:
    """Return what went wrong, for each notebook with which something did."""
    failures, seconds = {}, course.recall("time_limit") or 10
    for done, ((student, assignment), file) in enumerate(sorted(found.chosen.items())):
        progress(done / len(found.chosen), f"Grading {assignment} for {student}")
        if problem := _autograde(course, student, assignment, file, seconds):
            failures[student, assignment] = f"Grading failed, and will be tried again. {problem}"
    return failures


def _autograde(course: Course, student: str, assignment: str, file: File, seconds: float) -> str:
    """Have nbgrader grade one notebook unless it already has. Return what went wrong, if any."""
    stamp = course.notebook_path("submitted", assignment, student).with_name("timestamp.txt")
    handed_in_at = stamp.exists() and stamp.read_text()
    inputs = [file.digest, course.recall("sources")[assignment], handed_in_at]
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
    graded = course.notebook_path("autograded", assignment, student)
    noted = notebook_at(graded).metadata.get("regulab", {})
    if noted.get("digest") == digest and noted.get("stopped_at", seconds) == seconds:
        return ""
    # nbgrader wants one name in one place, and the student's files are to stay as they came.
    staged = course.notebook_path(_STAGING, assignment, student)
    notebook = {**file.notebook, "nbformat": 4, "metadata": {"regulab": {"digest": digest}}}
    replace_file(staged, json.dumps(notebook).encode())
    if stamp.exists():
        shutil.copy(stamp, staged.parent)
    settings = Config()
    settings.CourseDirectory.submitted_directory = _STAGING
    settings.CourseDirectory.assignment_id = assignment
    settings.CourseDirectory.student_id = student
    settings.RunAndMark.seconds = seconds
    try:
        return course.convert(Autograde, settings)
    finally:
        shutil.rmtree(course.root / _STAGING)


def _as_collected(
    graded: list[Outcome], found: Collection, failures: dict[Key, str]
) -> Iterator[Outcome]:
    """What nbgrader has graded counts only if nothing stands in its way."""
    in_place = {
        (o.assignment, o.version) for o in graded if (o.student, o.assignment) in found.chosen
    }
    for outcome in graded:
        key = outcome.student, outcome.assignment
        notes, gone = found.notes[key], key not in found.chosen
        sender = str(found.sent[key].sender) if key in found.sent else ""
        moved = gone and (outcome.assignment, outcome.version) in in_place  # to another student
        if key in failures:
            problem, notes = "error", [*notes, failures[key]]
        elif key in found.contested:
            problem = "disputed"
        elif moved or not outcome.questions:
            problem = found.obstacles.get(key, "missing")
        else:
            notes = [*notes, *outcome.notes]
            notes += ["These marks are for a notebook no longer in submitted/."] if gone else []
            yield replace(outcome, notes=notes, sender=sender)
            continue
        yield Outcome(*key, outcome.max_score, problem, notes, sender=sender)


def _settle(
    course: Course, record: Record, found: Collection, failures: dict[Key, str]
) -> tuple[list[Outcome], pd.DataFrame, list[str]]:
    """Enter the edits made to every copy of the record, then the new answers; renew the copies."""
    with course.gradebook() as gradebook:
        outcomes = list(_as_collected(list(autograded(course, gradebook)), found, failures))
        formgrader = Formgrader(gradebook, outcomes)
        for outcome in outcomes:
            enter_answers(record, outcome, only_new=True)
        formgrader.take_edits(record)
        saved = {sheet: sheets.read_sheet(course, record, sheet) for sheet in (WRITTEN, GRADES)}
        remarks = [line for s, rows in saved.items() for line in sheets.take_edits(record, s, rows)]
        for outcome in outcomes:
            enter_answers(record, outcome)
        outcomes = [with_marks(outcome, record) for outcome in outcomes]
        writer = sheets.Writer(record)
        rows = {WRITTEN: writer.written(outcomes), GRADES: writer.grades(outcomes)}
        formgrader.show(record, save=lambda: record.write(course.record_file))
    tables = {sheet: sheets.table(sheet, rows[sheet], saved[sheet]) for sheet in rows}
    for sheet, table in tables.items():
        write_csv(table, course.root / sheet.name)
    return outcomes, tables[GRADES], remarks
