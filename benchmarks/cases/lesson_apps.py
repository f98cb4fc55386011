"""The apps of lessons 1 to 6, from a control's move to the finished picture."""

from itertools import count

from harness import case

import regulab as rl


def _moving(app, control, first, step):
    app.wait()
    values = count(first, step)

    def move():
        app.controls[control].value = next(values)
        app.wait()

    move()
    return move


def _dragging(app, control, first, step):
    app.wait()
    values = count(first, step)
    return lambda: setattr(app.controls[control], "value", next(values))


@case("Kinetics: a drag frame", target=0.05, repeats=9)
def kinetics_frame():
    return _dragging(rl.apps.Kinetics(), "decay", 0.7, 0.1)


@case("Threshold: a drag frame", target=0.05, repeats=9)
def threshold_frame():
    return _dragging(rl.apps.Threshold(), "threshold", 0.1, 0.05)


@case("ScenarioBuilder: a new simulation on show", target=0.5)
def builder_update():
    return _moving(rl.apps.ScenarioBuilder(), "noise", 0.03, 0.005)


@case("PriorDraws: new curves on show", repeats=9)
def prior_update():
    return _moving(rl.apps.PriorDraws(), "seed", 1, 1)


@case("GeneBrowser: the next gene on show", target=0.5, repeats=9)
def browser_update():
    return _moving(rl.apps.GeneBrowser(), "gene", 2, 1)


@case("StressTest: a new ROC and calibration curve", target=0.5)
def stress_update():
    return _moving(rl.apps.StressTest(), "unk_reach", 0.1, 0.1)


@case("Designer: a design and the paper's, on three seeds")
def designer_score():
    app = rl.apps.Designer()
    app.set(times="0 3 6 9 12 15 18")

    def score():
        app.refresh()
        app.wait()

    score()
    return score
