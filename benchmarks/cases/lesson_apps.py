"""The apps of lessons 1 to 6, from a control's move to the finished picture."""

from itertools import count

from cases._apps import moving
from harness import case

import regulab as rl


@case("Kinetics: a drag frame", target=0.05, repeats=9)
def kinetics_frame():
    return moving(rl.apps.Kinetics(), "decay", count(0.7, 0.1), wait=False)


@case("Threshold: a drag frame", target=0.05, repeats=9)
def threshold_frame():
    return moving(rl.apps.Threshold(), "threshold", count(0.1, 0.05), wait=False)


@case("ScenarioBuilder: a new simulation on show", target=0.5)
def builder_update():
    return moving(rl.apps.ScenarioBuilder(), "noise", count(0.03, 0.005))


@case("PriorDraws: new curves on show", repeats=9)
def prior_update():
    return moving(rl.apps.PriorDraws(), "seed", count(1, 1))


@case("GeneBrowser: the next gene on show", target=0.5, repeats=9)
def browser_update():
    return moving(rl.apps.GeneBrowser(), "gene", count(2, 1))


@case("StressTest: a new ROC and calibration curve", target=0.5)
def stress_update():
    return moving(rl.apps.StressTest(), "unk_reach", count(0.1, 0.1))


@case("Designer: a design and the paper's, on three seeds")
def designer_score():
    app = rl.apps.Designer()
    app.set(times="0 3 6 9 12 15 18")

    def score():
        app.refresh()
        app.wait()

    score()
    return score
