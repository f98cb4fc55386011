"""How sure a fit is of the proteins, and whether it has a right to be."""

import pandas as pd

from regulab.runtime import InputError
from regulab.targets import Fit


def band_width(fit: Fit) -> float:
    """The average width of the proteins' 95% bands. The proteins themselves average 1."""
    protein = fit.profiles[fit.profiles["kind"] == "protein"]
    return float((protein["upper"] - protein["lower"]).mean())


def band_coverage(fit: Fit, truth: pd.DataFrame) -> float:
    """The share of TFs, conditions and times at which the 95% band holds the true protein.

    Args:
        truth: the `profiles` of the simulation that was fitted, with the same conditions.
    """
    keys, protein = ["tf", "condition", "time"], fit.profiles[fit.profiles["kind"] == "protein"]
    if set(truth["condition"]) != set(fit.conditions):
        raise InputError("The fit and the true profiles must have the same conditions.")
    both = protein.round({"time": 6}).merge(truth.round({"time": 6}), on=keys)
    return float(both["protein"].between(both["lower"], both["upper"]).mean())
