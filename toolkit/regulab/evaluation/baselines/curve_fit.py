"""Least squares for one gene's transcription equation, by Levenberg-Marquardt steps.

With k = exp(-decay t), and u the response G relaxed from zero at the rate `decay`,

    m(t) = initial k + floor (1 - k) + gain u.

So floor is basal / decay, and gain is sensitivity / decay. The parameters are stored as
floor, gain, log decay, bias, a weight for each TF, and an initial level for each condition.
"""

from typing import Any, NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.kinetics.step import step_shares, step_slopes
from regulab.runtime.compiled import kernel
from regulab.runtime.lane_math import sigmoid

FLOOR, GAIN, LOG_DECAY, BIAS, WEIGHTS = range(5)


class Grid(NamedTuple):
    """Point p is reached in `steps[p]` steps of `length[p]`; it has none if it is a first point."""

    condition: Any
    steps: Any
    length: FloatArray


@kernel
def _predict(values: FloatArray, grid: Grid, inputs: FloatArray, slopes: FloatArray) -> None:
    """Fill `slopes` (parameters + 1, points) with the derivatives of m, and last m itself.

    `inputs` is (grid times, 1 + TFs): a 1 for the bias, then each log protein.
    """
    width, decay, gain = inputs.shape[1], np.exp(values[LOG_DECAY]), values[GAIN]
    at, switch, k, u, u_slope, age = -1, 0.0, 1.0, 0.0, 0.0, 0.0
    for point in range(len(grid.steps)):
        first, z = grid.steps[point] == 0, decay * grid.length[point]
        if first:
            k, u, u_slope, age = 1.0, 0.0, 0.0, 0.0
        for i in range(width):
            slopes[BIAS + i, point] = 0.0 if first else slopes[BIAS + i, point - 1]
        kept, early, late = step_shares(z)
        kept_slope, early_slope, late_slope = step_slopes(z, kept, early)
        for _ in range(max(grid.steps[point], 1)):
            at += 1
            drive = 0.0
            for i in range(width):
                drive += values[BIAS + i] * inputs[at, i]
            before, switch = switch, sigmoid(drive)
            if first:
                break
            u_slope = kept * u_slope + kept_slope * u + early_slope * before + late_slope * switch
            k, u, age = kept * k, kept * u + early * before + late * switch, age + z
            was, now = gain * early * before * (1 - before), gain * late * switch * (1 - switch)
            for i in range(width):
                pushed = was * inputs[at - 1, i] + now * inputs[at, i]
                slopes[BIAS + i, point] = kept * slopes[BIAS + i, point] + pushed
        initial = BIAS + width + grid.condition[point]
        slopes[FLOOR, point], slopes[GAIN, point], slopes[initial, point] = 1 - k, u, k
        slopes[LOG_DECAY, point] = gain * u_slope - (values[initial] - values[FLOOR]) * age * k
        slopes[-1, point] = values[initial] * k + values[FLOOR] * (1 - k) + gain * u


@kernel
def _damped_step(curvature: Any, pull: Any, free: Any, damping: float, work: Any) -> None:
    """Solve (curvature + damping) step = pull for the free parameters, into `work[-1]`.

    The other rows of `work` take the Cholesky factor.
    """
    size, step = len(pull), work[-1]
    for i in range(size):
        for j in range(i + 1):
            total = curvature[i, j] * (free[i] and free[j])
            if i == j:
                total += damping * (curvature[i, i] + 1e-3)
            for n in range(j):
                total -= work[i, n] * work[j, n]
            work[i, j] = 1 / np.sqrt(total) if i == j else total * work[j, j]
        total = pull[i] * free[i]
        for n in range(i):
            total -= work[i, n] * step[n]
        step[i] = total * work[i, i]
    for i in range(size - 1, -1, -1):
        for n in range(i + 1, size):
            step[i] -= work[n, i] * step[n]
        step[i] *= work[i, i]


@kernel
def improve(
    values: FloatArray, bounds: FloatArray, mean: Any, count: Any, grid: Grid, inputs: FloatArray
) -> FloatArray:
    """Move each gene's row of `values` downhill within `bounds`. Returns the sums of squares."""
    size, points = values.shape[1], mean.shape[1]
    slopes, curvature = np.zeros((size + 1, points)), np.zeros((size, size))
    pull, trial, work = np.zeros(size), np.zeros(size), np.zeros((size + 1, size))
    free, best = np.ones(size, np.bool_), np.full(len(values), np.inf)
    for gene in range(len(values)):
        damping = 0.1
        for i in range(size):
            trial[i] = values[gene, i]
        for _ in range(40):
            _predict(trial, grid, inputs, slopes)
            squares = 0.0
            for p in range(points):
                slopes[-1, p] = mean[gene, p] - slopes[-1, p]
                squares += count[gene, p] * slopes[-1, p] ** 2
            if squares <= best[gene]:
                settled = squares >= best[gene] * (1 - 1e-3) and damping < 0.02
                best[gene], damping = squares, max(damping / 4, 1e-7)
                for i in range(size):
                    values[gene, i] = trial[i]
                if settled:
                    break
                for i in range(size + 1):
                    for j in range(min(i + 1, size)):
                        total = 0.0
                        for p in range(points):
                            total += count[gene, p] * slopes[i, p] * slopes[j, p]
                        if i < size:
                            curvature[i, j] = total
                        else:
                            pull[j] = total
                for i in range(size):
                    free[i] = trial[i] != bounds[int(pull[i] > 0), i]
            else:
                damping *= 8
            _damped_step(curvature, pull, free, damping, work)
            for i in range(size):
                trial[i] = min(max(values[gene, i] + work[-1, i], bounds[0, i]), bounds[1, i])
    return best
