"""Write upload/: for each assignment, its marks and feedback as Moodle and Canvas import them."""

from collections.abc import Iterator

import nbformat
import pandas as pd
from nbformat import v4

from regulab.classroom.course.collecting import Collection
from regulab.classroom.course.feedback import feedback_path
from regulab.classroom.course.folder import Course
from regulab.classroom.course.outcomes import Outcome
from regulab.classroom.course.senders import ANONYMOUS, CANVAS, MOODLE, Sender
from regulab.classroom.course.students import Students
from regulab.classroom.course.tables import plain
from regulab.output import csv_bytes, replace_file
from regulab.output.folders import zipped

_MOODLE_IDS = {"id_number": "ID number", "username": "Username", "email": "Email address"}
_ENDINGS = ("moodle.csv", "canvas.csv", "moodle-anonymous.csv", "feedback.zip")


def write_uploads(course: Course, outcomes: list[Outcome], found: Collection) -> None:
    """An assignment that nobody has handed in gets no files, lest it go up as a column of 0."""
    students = Students(course)
    for assignment in course.assignments:
        theirs = [outcome for outcome in outcomes if outcome.assignment == assignment]
        is_set = any(outcome.status != "missing" for outcome in theirs)
        files = dict(_Upload(course, students, theirs, found).files()) if is_set else {}
        for ending in _ENDINGS:
            path = course.root / "upload" / f"{assignment}-{ending}"
            if ending in files:
                replace_file(path, files[ending])
            else:
                path.unlink(missing_ok=True)


class _Upload:
    def __init__(
        self, course: Course, students: Students, outcomes: list[Outcome], found: Collection
    ) -> None:
        self.course, self.students, self.outcomes = course, students, outcomes
        self.assignment = assignment = outcomes[0].assignment
        self.senders = {s: r.sender for (s, name), r in found.sent.items() if name == assignment}
        unclaimed = assignment in found.unclaimed  # then a missing notebook may yet turn up
        self.marks = {
            o.student: None if o.pending or (unclaimed and o.status == "missing") else o.score
            for o in outcomes
        }

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield "moodle.csv", csv_bytes(self._moodle())
        yield "canvas.csv", csv_bytes(self._canvas())
        if len(worksheet := self._worksheet()):
            yield "moodle-anonymous.csv", csv_bytes(worksheet)
        if self.senders:
            yield "feedback.zip", self._feedback()

    def _moodle(self) -> pd.DataFrame:
        """For Grades > Import. Moodle may give a row with a blank id to the student above it, so
        only the ids that everybody has are written."""
        details = [self.students.details[student] for student in self.marks]
        complete = [name for name in _MOODLE_IDS if all(name in each for each in details)]
        ids = {_MOODLE_IDS[name]: [each[name] for each in details] for name in complete}
        names = {"Full name": list(map(self.students.name, self.marks))}
        marks = {self.assignment: pd.Series(self.marks.values(), dtype=float)}
        return pd.DataFrame((ids or {"ID number": list(self.marks)}) | names | marks)

    def _worksheet(self) -> pd.DataFrame:
        """Under anonymous marking, Moodle takes marks only by the participants' numbers."""
        rows = [
            [f"{ANONYMOUS} {sender.number}", self.marks[student], ""]
            for student, sender in self.senders.items()
            if sender.platform == MOODLE and sender.prefix.startswith(f"{ANONYMOUS}_")
        ]
        return pd.DataFrame(rows, columns=["Identifier", "Grade", "Last modified (grade)"])

    def _canvas(self) -> pd.DataFrame:
        """Canvas needs these five columns in this order, and tries the ids from left to right."""
        most = self.outcomes[0].max_score
        columns = self.course.recall("canvas_columns").items()
        titled = [column for column in columns if plain(self.assignment) in plain(column[0])]
        title, points = titled[0] if len(titled) == 1 else (self.assignment, most)
        rows = [["    Points Possible", "", "", "", "", points]]
        for student, mark in self.marks.items():
            details, sender = self.students.details[student], self.senders.get(student, Sender())
            number = sender.number if sender.platform == CANVAS and sender.name else ""
            rows.append(
                [
                    self.students.name(student) or student,
                    details.get("canvas_id", number),
                    details.get("id_number", "" if "canvas_id" in details else student),
                    details.get("username", details.get("email", student)),
                    details.get("section", ""),
                    None if mark is None else round(mark * points / (most or 1), 2),
                ]
            )
        heads = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        return pd.DataFrame(rows, columns=heads)

    def _feedback(self) -> bytes:
        pages = {
            self.senders[outcome.student]: feedback_path(self.course, outcome).read_bytes()
            for outcome in self.outcomes
            if outcome.student in self.senders and outcome.questions
        }
        name = f"{self.assignment}-feedback.html"
        return zipped(dict(_for_sender(sender, name, page) for sender, page in pages.items()))


def _for_sender(sender: Sender, name: str, page: bytes) -> tuple[str, bytes]:
    """Canvas shows feedback under the name of the student's file, so it must be of that kind."""
    if sender.platform == MOODLE:
        return sender.prefix + name, page
    if sender.prefix.lower().endswith(".zip"):
        return sender.prefix, zipped({name: page})
    shown = v4.new_output("display_data", data={"text/html": page.decode()})
    cell = v4.new_code_cell("# Your feedback", outputs=[shown], id="feedback")
    return sender.prefix, nbformat.writes(v4.new_notebook(cells=[cell])).encode()
