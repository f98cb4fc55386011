"""The `regulab` command.

Each command is a module with `add_arguments(parser)` and `run(arguments)`, and its docstring is its
help. It imports the rest of regulab inside `run`, so that `--help` answers at once.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from regulab.cli.terminal import with_options
from regulab.runtime import RegulabError

COMMANDS = ("lab", "simulate", "targets", "activities", "data", "fly", "course")

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("regulab", version("regulab"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    parser = _Parser(
        prog="regulab", description="Infer gene regulation from expression time series."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A problem that the user can mend is one line on stderr and exit status 1."""
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if "run" not in arguments:
        parser.print_help()
        return 0
    try:
        return arguments.run(arguments) or 0
    except RegulabError as error:
        problem = with_options(str(error))
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        problem = "Out of memory. Try fewer genes or TFs."
    except KeyboardInterrupt:
        print("regulab: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    print("regulab:", " ".join(problem.split()), file=sys.stderr)
    return 1
