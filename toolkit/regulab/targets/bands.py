"""Summarise draws as a mean with a 95% band."""

import numpy as np

from regulab.data import FloatArray


def band(draws: FloatArray) -> dict[str, FloatArray]:
    """Columns mean, lower and upper for (draws, ...), flattened."""
    draws = draws.reshape(len(draws), -1).astype(float)
    lower, upper = np.quantile(draws, [0.025, 0.975], axis=0)
    return {"mean": draws.mean(axis=0), "lower": lower, "upper": upper}
