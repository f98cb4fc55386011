"""A page of feedback for each submission.

It is built from marks, messages and the student's own answers. Neither test code nor anything
that the notebook printed goes into it, so there is nothing to strip.
"""

from functools import cache
from pathlib import Path

import jinja2

from regulab.classroom.course.folder import Course
from regulab.classroom.course.outcomes import Outcome
from regulab.output import replace_file


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["marks"] = lambda number: f"{round(number, 2):g}"
    return environment.get_template("feedback.html.jinja")


def write_feedback(course: Course, outcome: Outcome, total_by_hand: float | None) -> None:
    """Write feedback/<id>/<assignment>/<assignment>.html, where nbgrader would put it."""
    if outcome.problem != "missing" or total_by_hand is not None:
        path = course.notebook_path("feedback", outcome.assignment, outcome.student)
        page = _template().render(outcome=outcome, total_by_hand=total_by_hand)
        replace_file(path.with_suffix(".html"), page.encode())
