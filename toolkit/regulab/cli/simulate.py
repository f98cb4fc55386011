"""Simulate an experiment whose links are known.

Writes expression.csv, known.csv (the training genes' links, some of them wrong), truth.csv (the
other genes' true links) and scenario.toml.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from regulab.cli.terminal import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder to write to")
    parser.add_argument(
        "--scenario",
        default="paper",
        metavar="NAME_OR_FILE",
        help="a scenario's name or TOML file (default: paper)",
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="random seed (default: 1)")


def run(arguments: Namespace) -> None:
    from regulab.output import write_dataset
    from regulab.simulation import simulate

    simulation = simulate(arguments.scenario, seed=arguments.seed)
    links = {"known": simulation.known, "truth": simulation.truth}
    texts = {"scenario.toml": simulation.scenario.to_toml()}
    say(write_dataset(arguments.out, simulation.expression, links, texts))
