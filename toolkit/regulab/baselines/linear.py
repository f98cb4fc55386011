"""Baselines that compare a gene's mRNA with the TFs' mRNA, by correlation or regression."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np

from regulab.baselines.pearson import FEWEST_PAIRS, pearson
from regulab.baselines.problem import Problem, Series, TfSource, prepare, standardised
from regulab.baselines.result import Baseline, from_patterns, from_weights
from regulab.data import ExpressionSource, FloatArray
from regulab.data.patterns import pattern_bits
from regulab.runtime import InputError, Progress, silent

_TINY = 1e-12
_RIDGE = 1e-6  # keeps the normal equations solvable when two TFs have the same profile


def correlation(
    expression: ExpressionSource,
    tfs: TfSource,
    *,
    genes: Iterable[str] | None = None,
    progress: Progress = silent,
) -> Baseline:
    """Score a link by the size of Pearson's correlation between the two mRNAs.

    Args:
        expression: an Expression, or anything that `read_expression` reads.
        tfs: the TFs' names, or the training genes' links.
        genes: which to score. By default, all that are neither a TF nor a training gene.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        A Baseline, whose `links` has a score from 0 to 1 for each gene and TF.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rival = rl.baselines.correlation(sim.expression, ["ANT", "BEE"], genes=["g0030"])
        >>> rival.links["tf"].tolist()
        ['ANT', 'BEE']
    """
    return _correlations("correlation", prepare(expression, tfs, genes, np.inf), 0, progress)


def lagged_correlation(
    expression: ExpressionSource,
    tfs: TfSource,
    *,
    genes: Iterable[str] | None = None,
    lag: int = 1,
    progress: Progress = silent,
) -> Baseline:
    """Score a link by the size of the correlation between the gene and the TF's earlier mRNA.

    Args:
        expression: anything that `read_expression` reads.
        tfs: the TFs' names, or the training genes' links.
        genes: which to score. By default, all that are neither a TF nor a training gene.
        lag: by how many sampling times the TF leads, within each condition.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        A Baseline, whose `links` has a score from 0 to 1 for each gene and TF.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rl.baselines.lagged_correlation(sim.expression, sim.known, lag=2).links.shape
        (120, 3)
    """
    if not isinstance(lag, Integral) or lag < 0:
        raise InputError(f"`lag=` counts sampling times, from 0 up, and cannot be {lag!r}.")
    problem = prepare(expression, tfs, genes, np.inf)
    return _correlations("lagged correlation", problem, lag, progress)


def _correlations(method: str, problem: Problem, lag: int, progress: Progress) -> Baseline:
    late = np.arange(lag, len(problem.time))
    late = late[problem.condition[late] == problem.condition[late - lag]]
    if len(late) < FEWEST_PAIRS:
        raise InputError(f"A lag of {lag} leaves fewer than {FEWEST_PAIRS} times to correlate.")
    mrna = problem.tf_mrna[:, late - lag]

    def size(series: Series) -> FloatArray:
        return abs(pearson(np.where(series.count > 0, series.mean, np.nan)[:, late], mrna))

    return from_weights(method, problem, problem.for_each_target(size, progress), False)


def regression(
    expression: ExpressionSource,
    tfs: TfSource,
    *,
    genes: Iterable[str] | None = None,
    progress: Progress = silent,
) -> Baseline:
    """Regress each gene on every subset of the TFs, and judge each on times that it did not see.

    A pattern's score is -n/2 log(mean squared error), for n times held out one by one. Best
    patterns are ranked by the share of the gene's variance that they predict.

    Args:
        expression: an Expression, or anything that `read_expression` reads.
        tfs: the TFs' names, or the training genes' links.
        genes: which to score. By default, all that are neither a TF nor a training gene.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        A Baseline with `links`, `pairs`, `best_patterns` and `pattern_scores`.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rl.baselines.regression(sim.expression, sim.known).pattern_scores.shape
        (40, 8)
    """
    problem = prepare(expression, tfs, genes)
    mrna = standardised(problem.tf_mrna)
    patterns = pattern_bits(len(mrna)) > 0
    error = problem.for_each_target(lambda series: _held_out(series, mrna, patterns), progress)
    points = (problem.targets.count > 0).sum(axis=1, keepdims=True)
    explained = 1 - error.min(axis=1) / np.maximum(problem.targets.variance, _TINY)
    explained[problem.targets.variance < _TINY] *= 0
    return from_patterns("regression", problem, -points / 2 * np.log(error), explained)


def _held_out(series: Series, mrna: FloatArray, patterns: np.ndarray) -> FloatArray:
    """(genes, patterns) of leave-one-out error, which needs only the fit to all points.

    A point's held-out residual is its residual over 1 - leverage. Each pattern adds one TF to an
    earlier one, so one Gram-Schmidt step updates both.
    """
    root = np.sqrt(series.count)
    total = np.maximum(series.count.sum(axis=1), 1)
    errors = np.empty((len(root), len(patterns)))

    def add(column: FloatArray, rest: FloatArray, leverage: FloatArray, pattern: int) -> None:
        """`rest` holds the later TFs and then the gene, less what the pattern explains so far."""
        unit = column / np.sqrt(np.einsum("gp,gp->g", column, column) + _RIDGE**2)[:, None]
        rest = rest - np.einsum("kgp,gp->kg", rest, unit)[..., None] * unit
        leverage = leverage + unit**2
        # A point that the fit is free to pass through has not been predicted at all.
        lost = (leverage > 1 - _RIDGE).any(axis=1)
        residual = rest[-1] / np.maximum(1 - leverage, _RIDGE)
        error = np.einsum("gp,gp->g", residual, residual) / total
        errors[:, pattern] = np.where(lost, 1 / _TINY, np.maximum(error, _TINY))
        for later in range(len(rest) - 1):
            tf = len(mrna) - (len(rest) - 1) + later
            add(rest[later], rest[later + 1 :], leverage, pattern + 2**tf)

    add(root, np.concatenate([mrna[:, None] * root, [series.mean * root]]), np.zeros_like(root), 0)
    return errors
