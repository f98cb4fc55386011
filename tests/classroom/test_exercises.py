import numpy as np
import pytest

import regulab as rl
from regulab.classroom.exercises import all_exercises

EXERCISES = all_exercises()
MISTAKES = [(name, advice) for name, each in EXERCISES.items() for advice in each.mistakes]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_on_show_passes_when_pasted_into_a_notebook(name):
    notebook = {"np": np}
    exec(rl.check(lambda *_: ..., name).solution, notebook)
    assert rl.check(notebook[name]).status == "passed"
    assert len(EXERCISES[name].cases) >= 2
    assert len(EXERCISES[name].mistakes) >= 2


@pytest.mark.parametrize(("name", "advice"), MISTAKES)
def test_a_typical_wrong_answer_fails_with_its_own_advice(name, advice):
    feedback = rl.check(EXERCISES[name].mistakes[advice], name)
    assert feedback.status == "wrong"
    assert feedback.message.startswith(advice)


def half_written(level, production, decay, step):
    rate = ...
    return level + step * rate


def misspelt(level, production, decay, step):
    return level + step * (production - decay * level.size)


@pytest.mark.parametrize(
    ("attempt", "status", "words"),
    [
        (half_written, "unfinished", "Replace each ..."),
        (lambda *_: (..., ...), "unfinished", "Replace each ..."),
        (lambda *_: None, "unfinished", "return line"),
        (lambda level: level, "wrong", "level, production, decay, step"),
        (misspelt, "wrong", "level.size)` raised AttributeError"),
        (lambda *_: 3.05, "wrong", "level=0.0, production=1.5"),
        (lambda *_: np.nan, "wrong", "it gave nan, where 3.05 is right"),
        (lambda *_: [1, 2], "wrong", "shape (2,), where a single number"),
        (lambda *_: "3.05", "wrong", "where numbers are expected"),
        (lambda m, made, d, h: (1 - h * d) * m + h * made, "passed", "all 3 cases"),
    ],
)
def test_any_attempt_gets_a_sentence_and_never_an_exception(attempt, status, words):
    feedback = rl.check(attempt, "euler_step")
    assert feedback.status == status
    assert words in feedback.message


def test_an_attempt_cannot_spoil_the_cases():
    def vandal(proteins, weights, bias):
        weights[:] = 0
        return 1 / (1 + np.exp(-bias))

    assert not rl.check(vandal, "gene_response")
    assert EXERCISES["gene_response"].cases[0][1].all()


def test_hint_and_solution_are_folded_and_a_students_text_stays_text():
    page = rl.check(lambda *_: "<b>$x$", "euler_step")._repr_html_()
    assert page.count("<details>") == 2
    assert "&lt;b&gt;<span>$</span>x" in page


def test_the_lesson_goes_on_with_our_solution_until_theirs_passes(capsys):
    def euler_step(level, production, decay, step):
        return level + step * production - step * decay * level

    assert rl.yours_or_ours(euler_step) is euler_step
    assert rl.yours_or_ours(half_written, "euler_step") is EXERCISES["euler_step"].solution
    assert "Using our euler_step" in capsys.readouterr().out


def test_a_check_of_something_else_says_what_to_give():
    with pytest.raises(rl.InputError, match="euler_step"):
        rl.check(half_written)
    with pytest.raises(rl.InputError, match="function itself"):
        rl.check(3.05)
