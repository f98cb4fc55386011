"""Infer how active each TF is on each gene that it binds (the 2006 model).

Writes report.html, links.csv (gene, tf, score, q_value), activities.csv and further tables.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from regulab.cli.options import add_analysis_options, read_files, write_analysis
from regulab.cli.terminal import progress_bar


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--binding", type=Path, required=True, help="which TFs bind which genes")
    parser.add_argument("--tfs", metavar="A,B,C", help="use only these TFs")
    parser.add_argument(
        "--gamma",
        type=float,
        metavar="G",
        help="carry-over between times, from 0 (unordered) to 1 (replicates); default: learned",
    )
    add_analysis_options(parser)


def run(arguments: Namespace) -> None:
    inputs = read_files(arguments, arguments.binding)
    if arguments.dry_run:
        return
    from regulab.studies import analyse_activities

    with progress_bar() as progress:
        analysis = analyse_activities(
            inputs,
            model=arguments.model,
            gamma=arguments.gamma,
            check=not arguments.no_check,
            seed=arguments.seed,
            progress=progress,
        )
    write_analysis(arguments, analysis)
