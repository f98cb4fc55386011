"""What an assignment's hidden tests are written with.

nbgrader takes the cell's last value as its score. Feedback quotes each part's description and,
if it failed, its message: write both so that they give no answer away.
"""

import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

import numpy as np
from IPython.display import publish_display_data
from numpy.typing import ArrayLike

from regulab.runtime import InputError

__all__ = ["Marks", "by_hand", "enrolled_student", "expect_close", "expect_number"]

Result = TypeVar("Result")

PART_MIME = "application/vnd.regulab.part+json"
STUDENT_VARIABLE = "REGULAB_STUDENT"
NOT_ATTEMPTED = "Not attempted."
NOT_RIGHT = "Not right."


def enrolled_student() -> str:
    """The roster id of the student being marked, whatever id their notebook gives.

    Returns:
        The id, or "example" outside grading.

    Example:
        >>> rl.classroom.marking.enrolled_student()
        'example'
    """
    return os.environ.get(STUDENT_VARIABLE, "example")


class Marks:
    """The parts of one question, each of which passes or fails by itself.

    Attributes:
        total: the marks earned so far. End the test cell with it.

    Example:
        >>> marks, answer = rl.classroom.marking.Marks(), 0.6931
        >>> @marks.part(2, "The half-life")
        ... def _():
        ...     rl.classroom.marking.expect_number(answer, 0.693147, "Use the natural logarithm.")
        2/2 The half-life.
        >>> marks.total
        2.0
    """

    def __init__(self) -> None:
        self.total = 0.0

    def part(self, points: float, description: str) -> Callable[[Callable[[], object]], None]:
        """Run the decorated test at once. It earns `points` unless it raises.

        Args:
            points: what the part is worth.
            description: what it tests, as the feedback shows it.
        """

        def run(test: Callable[[], object]) -> None:
            try:
                test()
            except Exception as error:
                problem = explain(type(error).__name__, str(error))
            else:
                problem = ""
            earned = 0 if problem else points
            # Rounded, since nbgrader refuses a score above the cell's, as 1.1 + 2.2 is above 3.3.
            self.total = round(self.total + earned, 9)
            publish_display_data(part_report(description, earned, points, problem))

        return run


def part_report(description: str, earned: float, points: float, problem: str) -> dict[str, Any]:
    """One part's result as a cell's output: text for the marker, fields for the feedback page."""
    return {
        "text/plain": f"{earned:g}/{points:g} {description}. {problem}".strip(),
        PART_MIME: {
            "description": description,
            "earned": f"{earned:g}",
            "points": f"{points:g}",
            "problem": problem,
        },
    }


def explain(error_name: str, message: str) -> str:
    """An error as one short sentence for the student."""
    if error_name == "NotImplementedError":
        return NOT_ATTEMPTED
    if error_name == "NameError" and (name := re.match(r"name '(\w+)' is not defined", message)):
        return f"{name[1]} was never set: check its spelling, and that the code which sets it runs."
    if error_name == "AssertionError":
        return message[:200] or "The result is not right."
    return f"{error_name}: {message[:200]}"


def expect_close(
    given: ArrayLike | None,
    expected: ArrayLike,
    problem: str,
    rtol: float = 1e-6,
    atol: float = 1e-9,
) -> None:
    """Fail with `problem` unless the values agree. The expected values are never shown.

    Args:
        given: the student's number or array.
        expected: the right one. Axes of length 1 do not count.
        problem: what to tell the student if the values differ.
        rtol: the relative error that still passes.
        atol: the absolute error that passes on top of that.

    Example:
        >>> rl.classroom.marking.expect_close([1, 2], [1, 3], "The curve is off.")
        Traceback (most recent call last):
        AssertionError: Not right. The curve is off.
    """
    if given is None:
        raise AssertionError("There is no value here, only None.")
    given, expected = np.squeeze(np.asarray(given, float)), np.squeeze(np.asarray(expected, float))
    if given.shape != expected.shape:
        raise AssertionError(
            f"The result has shape {given.shape}, and should have {expected.shape}."
        )
    if not np.allclose(given, expected, rtol=rtol, atol=atol):
        raise AssertionError(f"{NOT_RIGHT} {problem}")


def expect_number(given: float | None, expected: float, problem: str) -> None:
    """As `expect_close`, for an answer that may be rounded to four significant digits.

    Args:
        given: the student's number.
        expected: the right one.
        problem: what to tell the student if they differ.

    Example:
        >>> rl.classroom.marking.expect_number(0.3333, 1 / 3, "Divide by all three.")
    """
    expect_close(given, expected, problem, rtol=6e-4)


def by_hand(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a student's function on copies of the arguments, and fail if it calls on regulab.

    Args:
        function: the student's.
        arguments: what to pass to it. Arrays are copied, so that it cannot change them.

    Returns:
        What the function returns.

    Example:
        >>> rl.classroom.marking.by_hand(lambda level, decay: -decay * level, 2.0, 0.5)
        -1.0
    """
    borrowed = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and str(frame.f_globals.get("__name__")).startswith("regulab."):
            borrowed.append(frame.f_code.co_name)

    copies = [item.copy() if isinstance(item, np.ndarray) else item for item in arguments]
    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*copies)
    finally:
        sys.setprofile(earlier)
    if borrowed:
        raise AssertionError(
            "This calls regulab's own code. The marks are for writing it yourself."
        )
    return result


def id_key(student: str) -> str:
    """An id without the letter case and surrounding space, which never matter."""
    if not (key := str(student).strip().casefold()):
        raise InputError('Give your student id, as in STUDENT_ID = "ab123".')
    return key
