from itertools import count

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.classroom import hand_in
from regulab.classroom.assignments import notebooks
from regulab.classroom.assignments.mystery import FAULTS, draw_fault, draw_mystery
from regulab.classroom.assignments.mystery_marks import Yardstick

EDITION = max(FAULTS)
KINDS = FAULTS[EDITION]


def mystery_with(kind, edition=EDITION):
    secrets = (f"secret {number}" for number in count())
    secret = next(s for s in secrets if draw_fault(s, "ada", edition).kind == kind)
    return draw_mystery(secret, "ada", edition)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS[:2])  # those that training could put down to TF mRNA
def test_the_defaults_earn_at_most_half(kind):
    mystery = mystery_with(kind)
    yardstick = Yardstick.measure(mystery)
    # On such data the chains do not converge, and would run to the end of any budget.
    fit = rl.train(mystery.expression, mystery.known, max_draws=200)
    default = rl.scan(fit, mystery.expression).links
    for trust in (1, 0.8, 0.5):  # hedging is no substitute for finding the fault
        hedged = default.assign(probability=0.5 + trust * (default["probability"] - 0.5))
        assert yardstick.mark(mystery, hedged)[0] <= 0.5
    assert yardstick.mended < yardstick.unmended / 2

    perfect = mystery.truth.reset_index().melt("gene", var_name="tf", value_name="probability")
    assert yardstick.mark(mystery, perfect)[0] == 1
    assert yardstick.mark(mystery, perfect.head(90))[0] < 0.5
    assert yardstick.mark(mystery, perfect.assign(probability=0.5))[0] == 0


@pytest.mark.parametrize("kind", KINDS)
def test_the_model_answer_finds_the_fault_from_the_handout_alone(kind, tmp_path, monkeypatch):
    mystery = mystery_with(kind)
    for path, content in mystery.files().items():
        (tmp_path / path).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    cells = notebooks.read_notebook(notebooks.assignment_sources()["mystery"]).cells
    code = "\n".join(c.source for c in cells if c.id in ("set-up", "find-answer", "mend-answer"))
    exec(code.partition("fit = rl.train")[0], names := {})
    names["plt"].close("all")
    both = names["mended"].merge(mystery.mended.to_frame().astype({"replicate": int}))
    assert len(both) == len(names["table"])


@pytest.mark.parametrize("unmended", [0.03, 0.06, 0.17, 0.24])
def test_marks_follow_straight_lines_between_the_three_scores(unmended):
    yardstick = Yardstick(ignorant=0.24, unmended=unmended, mended=0.04)
    full = 0.04 + max(unmended - 0.04, 0.04) / 4
    steps = [full, max(unmended, 1.2 * full), 0.24]
    for score in np.linspace(0, 0.3, 40):
        assert yardstick.share(score) == pytest.approx(np.interp(score, steps, [1, 1 / 3, 0]))


def test_the_network_depends_on_both_the_secret_and_the_id():
    pairs = [("one", "ada"), ("one", " ADA"), ("two", "ada"), ("one", "bo")]
    own, again, *others = (draw_mystery(*pair, EDITION) for pair in pairs)
    assert own.files() == again.files()
    for other in others:
        assert np.mean(own.truth.to_numpy() == other.truth.to_numpy()) < 0.6


@pytest.mark.parametrize(
    ("probabilities", "genes", "message"),
    [
        ([0.5, 1.5], "ab", "from 0 to 1"),
        ([0.5, "high"], "ab", "from 0 to 1"),
        ([0, 1], "aa", "one row"),
    ],
)
def test_a_table_that_cannot_be_marked_is_refused_at_once(probabilities, genes, message):
    with pytest.raises(rl.InputError, match=message):
        hand_in(pd.DataFrame({"gene": list(genes), "tf": "DOE", "probability": probabilities}))
