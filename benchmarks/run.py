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

from harness import Case


def find_cases() -> dict[str, Case]:
    cases = {}
    for path in sorted(Path(__file__).with_name("cases").glob("[!_]*.py")):
        members = vars(importlib.import_module(f"cases.{path.stem}")).items()
        cases |= {f"{path.stem}.{name}": each for name, each in members if isinstance(each, Case)}
    return cases


def measure(name: str) -> None:
    os.environ["BENCHMARK_CORES"] = str(sorted(allowed_cores()))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(allowed_cores())[-1:])
    module, function = name.split(".", 1)
    case = getattr(importlib.import_module(f"cases.{module}"), function)
    work, seconds, remarks = case.prepare(), [], []
    for _ in range(case.repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(result if isinstance(result, float) else time.perf_counter() - start)
        remarks.append(result if isinstance(result, str) else "")
    middle = seconds.index(statistics.median_high(seconds))
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(who).ru_maxrss for who in whose)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print("\n" + json.dumps([seconds[middle], megabytes, remarks[middle]]))


def allowed_cores() -> set[int]:
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def row(name: str, case: Case) -> str:
    command = [sys.executable, __file__, "--measure", name]
    child = subprocess.run(command, capture_output=True, text=True)
    target = "" if case.target is None else f"{case.target:g}"
    if child.returncode:
        reason = (child.stderr.strip() or f"exit code {child.returncode}").splitlines()[-1]
        return f"| {case.label} | | {target} | | not measured: {reason} |"
    seconds, megabytes, remark = json.loads(child.stdout.splitlines()[-1])
    if case.target is not None and seconds > case.target:
        target += " **missed**"
    return f"| {case.label} | {seconds:.3g} | {target} | {megabytes:.0f} | {remark} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run cases whose name matches")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure(options.measure)
        return
    cases = {name: case for name, case in find_cases().items() if re.search(options.pattern, name)}
    if options.list:
        print("\n".join(f"{name}: {case.label}" for name, case in cases.items()))
        return
    print("| what | seconds | target | peak MB | from the same run |\n|---|---|---|---|---|")
    for name, case in cases.items():
        print(row(name, case), flush=True)


if __name__ == "__main__":
    main()
