"""A page of feedback for each submission.

It is built from marks, messages and the student's own answers. Neither test code nor anything
that the notebook printed goes into it, so there is nothing to strip.
"""

from dataclasses import replace
from pathlib import Path

from regulab.classroom.assignments.marking import NOT_ATTEMPTED, NOT_RIGHT
from regulab.classroom.course.folder import Course
from regulab.classroom.course.outcomes import Outcome, Question
from regulab.classroom.course.pages import render
from regulab.output import replace_file


def _said_once(question: Question) -> Question:
    """Every part of an unattempted question fails for that one reason, whatever error it meets."""
    if question.problem != NOT_ATTEMPTED:
        return question
    if question.score or any(part["problem"].startswith(NOT_RIGHT) for part in question.parts):
        return replace(question, problem="Your code stopped at raise NotImplementedError().")
    return replace(question, parts=[part | {"problem": ""} for part in question.parts])


def write_feedback(course: Course, outcome: Outcome, titles: dict[str, str]) -> None:
    """Write feedback/<id>/<assignment>/<assignment>.html, where nbgrader would put it."""
    path = feedback_path(course, outcome)
    if outcome.status == "missing":
        path.unlink(missing_ok=True)
    else:
        questions = map(_said_once, outcome.questions)
        page = render("feedback.html.jinja", outcome=outcome, questions=questions, titles=titles)
        replace_file(path, page)


def feedback_path(course: Course, outcome: Outcome) -> Path:
    notebook = course.notebook_path("feedback", outcome.assignment, outcome.student)
    return notebook.with_suffix(".html")
