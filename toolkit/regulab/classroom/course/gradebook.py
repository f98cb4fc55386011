"""nbgrader's gradebook: the source of automatic marks and, for Formgrader, a copy of the record."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nbgrader.api import Gradebook, SubmittedNotebook

from regulab.classroom.course.files import notebook_at
from regulab.classroom.course.folder import Course
from regulab.classroom.course.outcomes import Outcome, read_questions
from regulab.classroom.course.record import EXTRA, MARK, Copy, Place, Record


def graded_notebooks(gradebook: Gradebook) -> dict[tuple[str, str], SubmittedNotebook]:
    """By student and assignment."""
    return {
        (submission.student_id, assignment.name): notebook
        for assignment in gradebook.assignments
        for submission in assignment.submissions
        for notebook in submission.notebooks
        if notebook.name == assignment.name
    }


def autograded(course: Course, gradebook: Gradebook) -> Iterator[Outcome]:
    """For each student and assignment, the automatic marks and the preprocessors' notes."""
    notebooks, assignments = graded_notebooks(gradebook), course.assignments
    totals = {each.name: each.max_score for each in gradebook.assignments}
    for student in course.students:
        for assignment in (name for name in assignments if name in totals):
            outcome = Outcome(student, assignment, totals[assignment], "missing")
            path = course.notebook_path("autograded", assignment, student)
            graded = notebooks.get((student, assignment))
            if graded and (noted := (notebook := notebook_at(path)).metadata.get("regulab")):
                outcome = replace(
                    outcome,
                    problem="stopped" if "stopped_at" in noted else "",
                    notes=list(noted["notes"]),
                    questions=read_questions(notebook, graded),
                    late_penalty=graded.late_submission_penalty or 0.0,
                )
            yield outcome


class _Box(NamedTuple):
    """One box that a marker can type in: a column of a row of the gradebook."""

    row: Any
    column: str

    @property
    def value(self) -> Any:
        value = getattr(self.row, self.column)
        return None if value == "" else value


class Formgrader:
    """The boxes of each question that these outcomes have."""

    def __init__(self, gradebook: Gradebook, outcomes: Iterable[Outcome]) -> None:
        self.gradebook = gradebook
        self.boxes: dict[Place, dict[str, _Box]] = {}
        notebooks = graded_notebooks(gradebook)
        for outcome in (outcome for outcome in outcomes if outcome.questions):
            notebook = notebooks[outcome.student, outcome.assignment]
            grades = {grade.name: grade for grade in notebook.grades}
            comments = {comment.name: comment for comment in notebook.comments}
            for question in outcome.questions:
                grade = grades[question.name]
                boxes = {MARK: _Box(grade, "manual_score"), EXTRA: _Box(grade, "extra_credit")}
                for field, cell in question.comment_cells.items():
                    boxes[field] = _Box(comments[cell], "manual_comment")
                self.boxes[outcome.place(question.name)] = boxes

    def take_edits(self, record: Record, reason: str = "Entered in Formgrader.") -> None:
        """An edit is for the answer that Formgrader was last given, whatever was graded since."""
        for place, boxes in self.boxes.items():
            unshown = Copy(place, record.version(place), {})
            copy = record.copies.setdefault(_name(place), unshown)
            for field, box in boxes.items():
                shown = copy.shown.get(field)
                if box.value not in (shown, copy.seen.get(field, shown)):
                    record.enter(place, copy.version, field, box.value, reason)
                    copy.shown[field] = box.value

    def show(self, record: Record, save: Callable[[], None]) -> None:
        """Put the marks in force into the gradebook, and save the record.

        It is saved before as well, with the old values, so that a crash leaves no seeming edit.
        """
        for place, boxes in self.boxes.items():
            old = {field: box.value for field, box in boxes.items()}
            new = {field: record.value(place, field) for field in boxes}
            record.copies[_name(place)] = Copy(place, record.version(place), new, old)
            for field, box in boxes.items():
                if new[field] != old[field]:
                    setattr(box.row, box.column, new[field])
            boxes[MARK].row.needs_manual_grade = record.mark(place) is None
        save()
        self.gradebook.db.commit()
        for place in self.boxes:
            record.copies[_name(place)].seen = {}
        save()


def _name(place: Place) -> str:
    return f"Formgrader/{place}"
