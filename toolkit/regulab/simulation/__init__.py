"""Simulated experiments, in which the true network is known."""

from regulab.simulation.generator import Simulation, simulate
from regulab.simulation.profiles import overlap_correlations, true_profiles
from regulab.simulation.scenario import Factor, Scenario
from regulab.simulation.scenario_files import load_scenario, scenario_names

__all__ = [
    "Factor",
    "Scenario",
    "Simulation",
    "load_scenario",
    "overlap_correlations",
    "scenario_names",
    "simulate",
    "true_profiles",
]
