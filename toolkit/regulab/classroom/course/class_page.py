"""class.html: how the class did on each question, where it went wrong, and who needs attention."""

import ast
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import numpy as np

from regulab.classroom.assignments.marking import NOT_ATTEMPTED, NOT_RIGHT
from regulab.classroom.assignments.mystery import draw_fault
from regulab.classroom.assignments.notebooks import MYSTERY
from regulab.classroom.course.collecting import Collection
from regulab.classroom.course.folder import Course
from regulab.classroom.course.outcomes import Outcome, Question
from regulab.classroom.course.pages import render
from regulab.classroom.course.students import Students
from regulab.output import replace_file

_BINS = 10
_MOST_MISTAKES = 3
_STRUGGLING = 0.5  # of the marks decided so far
_NEEDS = {
    "unreadable": "Ask for the notebook again.",
    "disputed": "Settle whose notebook is whose.",
    "error": "Grading failed.",
    "stopped": "Some code did not end.",
}


@dataclass(frozen=True)
class Spread:
    """Marks out of `most`, counted in tenths of that. Full marks are in the last."""

    marks: list[float]
    most: float

    @property
    def counts(self) -> list[int]:
        tenths = np.floor(np.divide(self.marks, self.most or 1) * _BINS + 1e-9).clip(0, _BINS - 1)
        return np.bincount(tenths.astype(int), minlength=_BINS).tolist()

    @property
    def median(self) -> float:
        return median(self.marks)


@dataclass(frozen=True)
class Mistake:
    """A check that these students failed, and what it told them."""

    check: str
    message: str
    students: list[str]


@dataclass(frozen=True)
class QuestionSummary:
    """`shared_answer` is the wrong code that most students had in common, if several had."""

    title: str
    spread: Spread
    unmarked: int
    unattempted: int
    mistakes: list[Mistake]
    shared_answer: tuple[str, list[str]] | None


def _tried(question: Question) -> bool:
    problems = {question.problem, *(part["problem"] for part in question.parts)}
    return question.automatic != 0 or not (question.written or NOT_ATTEMPTED in problems)


def _mistakes(answers: dict[str, Question]) -> list[Mistake]:
    failing = defaultdict(list)
    for student, question in answers.items():
        failed = [
            (p["description"], p["problem"]) for p in question.parts if p["earned"] != p["points"]
        ]
        if not question.parts and question.problem:
            failed = [("The tests", question.problem)]
        for check, message in dict.fromkeys(failed):
            failing[check, message.removeprefix(NOT_RIGHT).strip()].append(student)
    mistakes = [Mistake(*key, students) for key, students in failing.items()]
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))


def _shared_answer(answers: dict[str, Question]) -> tuple[str, list[str]] | None:
    """Comments and layout aside."""
    giving = defaultdict(list)
    for student, question in answers.items():
        if not question.written and (question.automatic or 0) < question.max_score:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                giving[ast.unparse(ast.parse(question.answer))].append(student)
    shared = [(code, students) for code, students in giving.items() if code and len(students) > 1]
    return max(shared, key=lambda item: len(item[1]), default=None)


def _summary(title: str, answers: dict[str, Question], by_checks: bool) -> QuestionSummary:
    marks = [question.score for question in answers.values() if question.score is not None]
    tried = {student: question for student, question in answers.items() if _tried(question)}
    return QuestionSummary(
        title,
        Spread(marks, max(question.max_score for question in answers.values())),
        unmarked=len(answers) - len(marks),
        unattempted=len(answers) - len(tried),
        mistakes=_mistakes(tried)[:_MOST_MISTAKES] if by_checks else [],
        shared_answer=_shared_answer(tried) if by_checks else None,
    )


def _attention(outcome: Outcome) -> list[str]:
    reasons = [_NEEDS[outcome.status]] if outcome.status in _NEEDS else []
    decided = outcome.max_score - outcome.pending
    if outcome.questions and outcome.score < _STRUGGLING * decided:
        reasons.append(f"Has {outcome.score:g} of the {decided:g} marks decided.")
    return [*reasons, *outcome.notes]


def _by_fault(course: Course, outcomes: list[Outcome]) -> dict[str, Spread]:
    """The mystery's check is the same for everyone, so its marks are told by the fault instead."""
    spreads: dict[str, Spread] = {}
    secret, edition = course.secret, course.mystery_edition
    for outcome in outcomes:
        for question in (each for each in outcome.questions if each.name == "probabilities"):
            kind = draw_fault(secret, outcome.student, edition).kind
            spread = spreads.setdefault(kind, Spread([], question.max_score))
            spread.marks.append(question.score or 0)
    return dict(sorted(spreads.items()))


def _section(course: Course, outcomes: list[Outcome], titles: dict[str, str]) -> dict:
    name, graded = outcomes[0].assignment, [outcome for outcome in outcomes if outcome.questions]
    answers: dict[str, dict[str, Question]] = defaultdict(dict)
    for outcome in graded:
        for question in outcome.questions:
            answers[question.name][outcome.student] = question
    return {
        "name": name,
        "enrolled": len(outcomes),
        "totals": Spread([outcome.score for outcome in graded], outcomes[0].max_score),
        "pending": sum(outcome.status == "pending" for outcome in graded),
        "missing": [outcome.student for outcome in outcomes if outcome.status == "missing"],
        "attention": {o.student: reasons for o in outcomes if (reasons := _attention(o))},
        "questions": [
            _summary(titles.get(question, question), theirs, by_checks=name != MYSTERY)
            for question, theirs in answers.items()
        ],
        "faults": _by_fault(course, graded)
        if name == MYSTERY and course.secret_file.exists()
        else {},
    }


def write_class_page(
    course: Course, outcomes: list[Outcome], found: Collection, titles: dict[str, dict[str, str]]
) -> None:
    sections, students = [], Students(course)
    for assignment in course.assignments:
        theirs = [outcome for outcome in outcomes if outcome.assignment == assignment]
        if any(outcome.status != "missing" for outcome in theirs):
            sections.append(_section(course, theirs, titles[assignment]))
    page = render(
        "class.html.jinja",
        course=course.root.name,
        sections=sections,
        unmatched=found.unmatched,
        name=students.name,
    )
    replace_file(course.root / "class.html", page)
