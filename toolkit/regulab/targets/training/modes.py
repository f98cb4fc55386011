"""Find a mode of the training posterior."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from regulab.data import FloatArray
from regulab.targets.training.density import MIX_MEAN, TYPICAL_NOISE_MEAN, Scratch, log_density
from regulab.targets.training.problem import *
from regulab.targets.priors import *

RATE_MEAN = -0.5


class Mode(NamedTuple):
    log_density: float
    position: FloatArray


def first_guess(problem: Problem, random: np.random.Generator) -> FloatArray:
    """TF curves that pass near their mRNA, and genes that sit at their mean level."""
    position = random.normal(0, 0.1, problem.size)
    tfs, noise, genes = problem.split(position)
    genes, data = genes.transpose(1, 0, 2), problem.data.transpose(1, 2, 0, 3)
    noise[:] = MIX_MEAN
    noise[TYPICAL_NOISE] = tfs[TF_NOISE] = genes[NOISE] = TYPICAL_NOISE_MEAN + 1
    tfs[PROTEIN_DECAY] += RATE_MEAN
    genes[DECAY] += RATE_MEAN
    tfs[LENGTH] -= 1
    waves, times = problem.basis.shape
    condition, time = np.divmod(problem.points, times)
    damping = np.exp(-0.25 * (2.5 * problem.frequencies) ** 2) * 6
    damping = damping / np.sqrt(1 + problem.tune[1] * damping**2)
    for i in range(tfs.shape[1]):
        coefficients = tfs[START + problem.conditions :, i].reshape(-1, waves)
        present = data[PRESENT, :, -1, i] > 0
        if not present.any():
            coefficients += random.normal(0, 1, waves)
            continue
        latent = np.log(np.expm1(np.maximum(data[VALUE, :, -1, i], 0.05) / problem.tune[3]))
        tfs[BASELINE, i] = latent[present].mean()
        for c in range(problem.conditions):
            rows = present & (condition == c)
            design = problem.basis[:, time[rows]].T * damping
            normal_matrix = design.T @ design + 0.02 * np.eye(waves)
            coefficients[c] += np.linalg.solve(
                normal_matrix, design.T @ (latent[rows] - tfs[BASELINE, i])
            )

    values, _, present = data[:, :, :-1]
    regulators = tfs.shape[1]
    genes[LEVEL] = np.log(
        np.maximum((values * present).sum(0) / np.maximum(present.sum(0), 1), 0.1)
    )
    genes[SHARE] += 1
    genes[WEIGHT : WEIGHT + regulators] += 0.3 * (problem.link_chance > 0.4).transpose(1, 0, 2)
    for c in range(problem.conditions):
        first = np.flatnonzero(condition == c)[0]
        genes[WEIGHT + regulators + c] = np.log(np.maximum(values[first], 0.1))
    return position


def find_mode(problem: Problem, start: FloatArray, steps: int) -> Mode:
    scratch = Scratch.fitting(problem)

    def downhill(position: FloatArray) -> tuple[float, FloatArray]:
        return -log_density(problem, position, scratch), -scratch.gradient

    found = minimize(
        downhill, start, jac=True, method="L-BFGS-B", options={"maxiter": steps, "maxcor": 6}
    )
    return Mode(-found.fun, found.x)
