"""A script and files that give every curve on the Workbench's ROC plot."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

from regulab import baselines
from regulab.apps.workbench.runs import Method, Pin, Run
from regulab.output import csv_bytes
from regulab.output.folders import zipped
from regulab.simulation import Scenario, load_scenario, scenario_names


def script(run: Run, pins: Sequence[Pin], methods: Mapping[str, Method]) -> str:
    """Python that prints the numbers on the screen."""
    present = run.pin()
    lines = [
        f"scenario = {_source(present.scenario)}",
        f"sim = rl.simulate(scenario, seed={present.scenario.seed})",
        f'fit = rl.train(sim.expression, sim.known, method="{present.method}")',
        "found = rl.scan(fit, sim.expression)",
        "result = rl.roc(found.links, sim.truth)",
        "print(result)",
    ]
    if run.rivals:
        lines.append("print(rl.studies.compare_models(sim, found).rocs(all_links=True))")
    for name in filter(run.others.__contains__, methods):
        function, own = _function_name(methods[name])
        scored = f"rl.roc({function}(sim.expression, sim.known), sim.truth)"
        lines.append(f"print({name!r}, {scored})" + "  # define your function above" * own)
    for number, pin in enumerate(pins, 1):
        lines += [
            "",
            f"other = rl.simulate({_source(pin.scenario)}, seed={pin.scenario.seed})",
            f'other_fit = rl.train(other.expression, other.known, method="{pin.method}")',
            f"pin_{number} = rl.roc(rl.scan(other_fit, other.expression), other.truth)",
            f"print({'pin: ' + pin.label(present)!r}, pin_{number})",
        ]
    needed = [name for name in ("Experiment", "Factor") if f"{name}(" in "".join(lines)]
    imports = [f"from regulab import {', '.join(needed)}"] if needed else []
    return "\n".join(["import regulab as rl", *imports, "", *lines]) + "\n"


def files(run: Run, pins: Sequence[Pin], methods: Mapping[str, Method]) -> dict[str, str | bytes]:
    """By name. The pinned runs and the other methods share one archive."""
    others: dict[str, str | bytes] = {}
    for number, pin in enumerate(pins, 1):
        others |= {f"pin-{number}/{name}": content for name, content in _files_of(pin).items()}
    for number, (name, roc) in enumerate(run.others.items(), 1):
        others[f"method-{number}/simulated-roc.csv"] = csv_bytes(roc.curves.assign(method=name))
    own = _files_of(run.pin()) | {"reproduce.py": script(run, pins, methods)}
    return own | ({"other-curves.zip": zipped(others)} if others else {})


def _files_of(pin: Pin) -> dict[str, str | bytes]:
    return {
        "scenario.toml": pin.scenario.to_toml(),
        "simulated-links.csv": csv_bytes(pin.links),
        "simulated-roc.csv": csv_bytes(pin.roc.curves),
    }


def _source(scenario: Scenario) -> str:
    name = scenario.name if scenario.name in scenario_names() else "paper"
    base = load_scenario(name)
    settings = [each.name for each in fields(scenario)]
    changed = [
        f"{setting}={dict(value) if setting == 'shifts' else value!r}"
        for setting in settings
        if setting not in ("name", "description", "seed")
        and (
            (value := getattr(scenario, setting)) != getattr(base, setting) or setting == "overlaps"
        )
    ]
    return f'rl.load_scenario("{name}").replace({", ".join(changed)})'


def _function_name(method: Method) -> tuple[str, bool]:
    """What the script calls it, and whether it is the user's own."""
    name = getattr(method, "__name__", None) or getattr(method, "name", "")
    if name in baselines.METHODS and method in (baselines.METHODS[name], getattr(baselines, name)):
        return f"rl.baselines.{name}", False
    return name if str(name).isidentifier() else "your_function", True
