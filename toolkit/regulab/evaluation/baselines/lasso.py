"""Sparse regression of the change in a gene's mRNA, in the style of the Inferelator."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from regulab.data import FloatArray
from regulab.evaluation.baselines.problem import Series, prepare, standardised
from regulab.evaluation.baselines.result import Baseline, from_weights
from regulab.runtime import InputError, Progress, silent
from regulab.runtime.compiled import kernel

PENALTIES = np.geomspace(1, 0.01, 10)
"""On standardised data the first of these sets every weight to zero."""
FOLDS = 5
MOST_TFS = 200


def sparse_regression(
    expression: Any,
    tfs: Any,
    *,
    genes: Iterable[str] | None = None,
    lifetime: float | None = None,
    progress: Progress = silent,
) -> Baseline:
    """Fit  lifetime dm/dt + m = weights . TF mRNA + constant  with a lasso penalty.

    Each step between two times is one observation, taken at its middle. Cross-validation picks
    each gene's penalty, and a link's score is the size of its standardised weight.

    Args:
        lifetime: of target mRNA, in the data's time unit (the Inferelator's tau). By default,
            the median gap between samples.
    """
    problem = prepare(expression, tfs, genes, MOST_TFS)
    gap = problem.median_gap
    lifetime = gap if lifetime is None else lifetime
    if not 0 <= lifetime < np.inf:
        raise InputError(f"lifetime must be a number from 0 up, not {lifetime!r}.")
    late = np.flatnonzero(problem.follows)
    early = late - 1
    mrna = standardised(problem.tf_mrna[:, early] + problem.tf_mrna[:, late]).T.copy()

    def sizes(series: Series) -> FloatArray:
        before, after = series.mean[:, early], series.mean[:, late]
        slope = (after - before) / (problem.time[late] - problem.time[early])
        seen = (series.count[:, early] > 0) & (series.count[:, late] > 0)
        drive = lifetime * slope + (before + after) / 2
        return abs(_weights(mrna, np.ascontiguousarray(drive), np.ascontiguousarray(seen)))

    size = problem.for_each_target(sizes, progress)
    return from_weights("sparse regression", problem, size, True)


@kernel
def _weights(mrna: FloatArray, drive: FloatArray, seen: Any) -> FloatArray:
    weights = np.full((len(drive), mrna.shape[1]), np.nan)
    for gene in range(len(drive)):
        steps = np.flatnonzero(seen[gene])
        if len(steps) < 3:
            continue
        x, y = mrna[steps], drive[gene][steps]
        y = (y - y.mean()) / max(y.std(), 1e-9)
        error = np.zeros(len(PENALTIES))
        for fold in range(min(FOLDS, len(y))):
            path = lasso_path(x, y, fold)
            for step in range(fold, len(y), FOLDS):
                for level in range(len(PENALTIES)):
                    residual = y[step] - path[level, -1]
                    for tf in range(x.shape[1]):
                        residual -= path[level, tf] * x[step, tf]
                    error[level] += residual**2
        weights[gene] = lasso_path(x, y, -1)[error.argmin(), :-1]
    return weights


@kernel
def lasso_path(x: FloatArray, y: FloatArray, held_out: int) -> FloatArray:
    """For each penalty, the weights and then the constant, by coordinate descent.

    Minimises  mean(residual^2) / 2 + penalty sum|weights|  on the rows outside fold `held_out`.
    """
    size = x.shape[1]
    x_mean, xy, xx = np.zeros(size), np.zeros(size), np.zeros((size, size))
    y_mean, rows = 0.0, 0
    for row in range(len(y)):
        if row % FOLDS != held_out:
            rows += 1
            y_mean += y[row]
            for i in range(size):
                x_mean[i] += x[row, i]
                xy[i] += x[row, i] * y[row]
                for j in range(size):
                    xx[i, j] += x[row, i] * x[row, j]
    for i in range(size):
        xy[i] = (xy[i] - x_mean[i] * y_mean / rows) / rows
        for j in range(size):
            xx[i, j] = (xx[i, j] - x_mean[i] * x_mean[j] / rows) / rows

    path, weights = np.empty((len(PENALTIES), size + 1)), np.zeros(size)
    for level in range(len(PENALTIES)):
        for _ in range(1000):
            moved = 0.0
            for i in range(size):
                pull = xy[i] + xx[i, i] * weights[i]  # xy follows the residual
                shrunk = np.sign(pull) * max(abs(pull) - PENALTIES[level], 0.0)
                change = shrunk / max(xx[i, i], 1e-12) - weights[i]
                weights[i] += change
                for j in range(size):
                    xy[j] -= change * xx[i, j]
                moved = max(moved, abs(change))
            if moved < 1e-5:
                break
        path[level, size] = y_mean / rows
        for i in range(size):
            path[level, i] = weights[i]
            path[level, size] -= weights[i] * x_mean[i] / rows
    return path
