"""Try a student's function, and say what is wrong with it. A faulty attempt never raises."""

import inspect
import pkgutil
import traceback
from copy import deepcopy
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from regulab.classroom.exercises.exercise import Exercise, Function
from regulab.classroom.exercises.feedback import Feedback, Status
from regulab.runtime import InputError


@cache
def all_exercises() -> dict[str, Exercise]:
    """Every exercise of every lesson, by name."""
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("lesson_"):
            for exercise in import_module(f"{__package__}.{module.name}").EXERCISES:
                if found.setdefault(exercise.name, exercise) is not exercise:
                    raise RuntimeError(f"Two exercises are named {exercise.name}.")
    return found


def check(attempt: Function, name: str | None = None) -> Feedback:
    """Check your function against the exercise of the same name, or the one called `name`."""
    exercise = _exercise(attempt, name)
    return Feedback(*_verdict(attempt, exercise), exercise.hint, exercise.source)


def yours_or_ours(attempt: Function, name: str | None = None) -> Function:
    """Your function if it passes its check, and otherwise ours, so that the lesson can go on."""
    exercise = _exercise(attempt, name)
    if check(attempt, name):
        print(f"Using your {exercise.name}.")
        return attempt
    print(f"Using our {exercise.name} until yours passes its check.")
    return exercise.solution


def _exercise(attempt: Function, name: str | None) -> Exercise:
    if not callable(attempt):
        raise InputError("Give the function itself, with no brackets or quotes: check(euler_step).")
    name = name or getattr(attempt, "__name__", "")
    if name not in (exercises := all_exercises()):
        raise InputError(f"There is no exercise {name!r}. They are: {', '.join(exercises)}.")
    return exercises[name]


def _verdict(attempt: Function, exercise: Exercise) -> tuple[Status, str]:
    try:
        inspect.signature(attempt).bind(*exercise.cases[0])
    except TypeError:
        return "wrong", f"The function must take these arguments: {', '.join(exercise.parameters)}."
    for case in exercise.cases:
        got, expected = _outcome(attempt, case), exercise.solution(*deepcopy(case))
        if (fault := _fault(got, expected, exercise.tolerance)) is None:
            continue
        if _has_blank(getattr(attempt, "__code__", None)) or got is Ellipsis:
            return "unfinished", "Replace each ... with your code, and run the cell again."
        if got is None:
            return "unfinished", "The function returns nothing. Does it end with a return line?"
        if isinstance(got, Exception):
            fault = _explained(got, attempt)
        given = zip(exercise.parameters, case, strict=True)
        example = f"With {', '.join(f'{name}={_short(value)}' for name, value in given)}: {fault}"
        for advice, mistake in exercise.mistakes.items():
            if _behaves_like(attempt, mistake, exercise):
                return "wrong", f"{advice}\n{example}"
        return "wrong", example
    return "passed", f"It gave the right answer in all {len(exercise.cases)} cases."


def _outcome(function: Function, case: tuple[Any, ...]) -> Any:
    """What the function returns or raises. It gets copies, so it cannot spoil the case."""
    try:
        with np.errstate(all="ignore"):
            return function(*deepcopy(case))
    except Exception as error:
        return error


def _behaves_like(attempt: Function, mistake: Function, exercise: Exercise) -> bool:
    for case in exercise.cases:
        got, typical = _outcome(attempt, case), _outcome(mistake, case)
        if isinstance(typical, Exception):
            if type(got) is not type(typical):
                return False
        elif _fault(got, typical, exercise.tolerance):
            return False
    return True


def _fault(got: Any, expected: Any, tolerance: float) -> str | None:
    """How `got` differs from `expected`, or None if it does not."""
    if isinstance(expected, tuple):
        has_parts = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim)
        if not has_parts or len(got) != len(expected):
            return f"it should return {len(expected)} things, separated by commas."
        faults = (_fault(*pair, tolerance) for pair in zip(got, expected, strict=True))
        return next((f"as result {n}, {fault}" for n, fault in enumerate(faults, 1) if fault), None)
    try:
        values = None if got is None or isinstance(got, str) else np.asarray(got, float)
    except (TypeError, ValueError):
        values = None
    if values is None:
        return f"it gave {_short(got)}, where numbers are expected."
    if values.shape != np.shape(expected):
        return f"it gave {_form(values.shape)}, where {_form(np.shape(expected))} is expected."
    close = np.isclose(values, expected, rtol=tolerance, atol=1e-12, equal_nan=True)
    if close.all():
        return None
    place = tuple(np.argwhere(~close)[0].tolist())
    where = f" at position {', '.join(map(str, place))}" if place else ""
    return f"it gave {values[place]:.7g}{where}, where {np.asarray(expected)[place]:.7g} is right."


def _explained(error: Exception, attempt: Function) -> str:
    code = getattr(attempt, "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if code and frame.filename == code.co_filename]
    where = f"the line `{lines[-1]}`" if lines and lines[-1] else "it"
    return f"{where} raised {type(error).__name__}: {error}"


def _has_blank(code: Any) -> bool:
    """Whether a ... is left in the code, alone or as in `return ..., ...`."""
    if isinstance(code, CodeType):
        return any(map(_has_blank, code.co_consts))
    if isinstance(code, tuple):
        return bool(code) and all(part is Ellipsis for part in code)
    return code is Ellipsis


def _form(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _short(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size > 8:
            return f"<{_form(value.shape)}>"
        return str((value.round(3) if value.dtype.kind == "f" else value).tolist())
    return f"<function {value.__name__}>" if inspect.isroutine(value) else f"{value!r:.60}"
