"""The fly study: whole, through the command line, and as lesson 9 cuts it."""

import itertools
import subprocess
import sys
import tempfile

from harness import case

import regulab as rl


def _warm_up():
    rl.studies.fly_study(100).bootstrap(resamples=64)


@case("Fly study, the whole genome: regulab fly, with figures and bootstrap", target=120, repeats=1)
def whole_study():
    _warm_up()

    def run():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "regulab", "fly", "--out", folder]
            said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return said.splitlines()[0]

    return run


@case("Fly study, lesson 9's cut of 600 genes", target=30, repeats=1)
def lesson_cut():
    _warm_up()
    seeds = itertools.count(1)
    return lambda: f"{len(rl.studies.fly_study(600, seed=next(seeds)).truth)} genes judged"


@case("Fly data: read and normalise 56 count files", target=None)
def load():
    return lambda: f"{len(rl.datasets.fly_mesoderm().expression.genes)} genes"
