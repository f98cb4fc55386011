"""Time everything that a user waits for, and print a Markdown table.

Each case runs in a process of its own, on one core where the system can pin it.
"""

import argparse
import importlib
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import page
import psutil
from harness import CHECK, Case, use_cores


def describe_cases() -> None:
    """Print each case's label and target, by name."""
    cases = {}
    for path in sorted(Path(__file__).with_name("cases").glob("[!_]*.py")):
        members = vars(importlib.import_module(f"cases.{path.stem}")).items()
        cases |= {f"{path.stem}.{name}": each for name, each in members if isinstance(each, Case)}
    print(json.dumps({name: [each.label, each.target] for name, each in cases.items()}))


def in_child(*arguments: str) -> subprocess.CompletedProcess:
    """The runner imports no case, because a child's peak memory starts from its parent's."""
    # Users have bytecode, and without it every import takes three times as long.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, __file__, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def measure(name: str) -> None:
    use_cores(slice(-1, None))
    module, function = name.split(".", 1)
    case = getattr(importlib.import_module(f"cases.{module}"), function)
    work, seconds, remarks = case.prepare(), [], []
    for _ in range(case.repeats):
        start = time.perf_counter()
        result = work()
        took = time.perf_counter() - start
        parts = result if type(result) is tuple else (result,)
        seconds.append(next((part for part in parts if isinstance(part, float)), took))
        remarks.append(next((part for part in parts if isinstance(part, str)), ""))
    middle = seconds.index(statistics.median_high(seconds))
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(who).ru_maxrss for who in whose)
    alive = [each.memory_info().rss for each in psutil.Process().children(recursive=True)]
    megabytes = max([peak * (1 if sys.platform == "darwin" else 2**10), *alive]) / 2**20
    print("\n" + json.dumps([seconds[middle], megabytes, remarks[middle]]))


class NotMeasured(Exception):
    pass


def row(name: str, label: str, target: float | None) -> str:
    child = in_child("--measure", name)
    verdict = "" if target is None else f"{target:g}"
    if child.returncode:
        raise NotMeasured((child.stderr.strip() or f"exit {child.returncode}").splitlines()[-1])
    seconds, megabytes, remark = json.loads(child.stdout.splitlines()[-1])
    if target is not None and seconds > target:
        verdict += " **missed**"
    return f"| {label} | {seconds:.3g} | {verdict} | {megabytes:.0f} | {remark} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run cases whose name matches")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    parser.add_argument("--write", action="store_true", help=f"put the times into {page.PAGE.name}")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    parser.add_argument("--describe", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        return measure(options.measure)
    if options.describe:
        return describe_cases()
    described = in_child("--describe")
    if described.returncode:
        sys.exit(described.stderr)
    cases = json.loads(described.stdout)
    names = [name for name in cases if re.search(options.pattern, name)]
    if options.list:
        return print(*(f"{name}: {cases[name][0]}" for name in names), sep="\n")
    timed = {name: label for name, (label, _) in cases.items() if not label.startswith(CHECK)}
    print(page.HEADER)
    for name in names:
        try:
            print(line := row(name, *cases[name]), flush=True)
        except NotMeasured as reason:
            print(f"{name} was not measured: {reason}", file=sys.stderr)
            continue
        if options.write:
            page.write_row(line, timed)


if __name__ == "__main__":
    main()
