"""Each command from start to exit, in a process of its own, with compiled kernels on disk."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import case

import regulab as rl

SCRATCH = tempfile.TemporaryDirectory()


def python(*arguments):
    def run():
        subprocess.run(
            [sys.executable, *arguments], cwd=SCRATCH.name, check=True, capture_output=True
        )

    run()
    return run


def command(line):
    return python("-m", "regulab", *line.split())


def simulate(genes):
    scenario = rl.load_scenario("paper").replace(test_genes=genes)
    Path(SCRATCH.name, "mine.toml").write_text(scenario.to_toml())
    return command("simulate --scenario mine.toml --seed 7 --out .")


def targets(genes, method):
    simulate(genes)
    return command(f"targets expression.csv --known known.csv --method {method} --out results")


def activities(genes):
    yeast = rl.activities.simulate_yeast(7, genes=genes, tfs=100)
    rl.output.write_dataset(SCRATCH.name, yeast.expression, {"binding": yeast.binding})
    return command("activities expression.csv --binding binding.csv --out results")


@case("import regulab", target=0.2)
def import_package():
    return python("-c", "import regulab")


@case("regulab --help", target=0.2)
def show_help():
    return command("--help")


@case("regulab simulate, 1,000 genes")
def simulate_small():
    return simulate(1000)


@case("regulab simulate, 10,000 genes")
def simulate_large():
    return simulate(10_000)


@case("regulab targets --method quick, 1,000 genes", repeats=1)
def targets_quick_small():
    return targets(1000, "quick")


@case("regulab targets --method quick, 10,000 genes", repeats=1)
def targets_quick_large():
    return targets(10_000, "quick")


@case("regulab targets, 1,000 genes", repeats=1)
def targets_full_small():
    return targets(1000, "full")


@case("regulab targets, 10,000 genes", repeats=1)
def targets_full_large():
    return targets(10_000, "full")


@case("regulab activities, 2,000 genes", repeats=1)
def activities_small():
    return activities(2000)


@case("regulab activities, 20,000 genes", repeats=1)
def activities_large():
    return activities(20_000)


@case("regulab data yeast-cell-cycle, already downloaded", repeats=1)
def data():
    return command("data yeast-cell-cycle --out yeast")
