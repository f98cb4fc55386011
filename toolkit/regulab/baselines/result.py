"""What every baseline returns."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logsumexp

from regulab.baselines.problem import MOST_TFS, Problem
from regulab.data import FloatArray
from regulab.data.display import as_notebook_html, best_genes
from regulab.data.patterns import pattern_bits, pattern_names


@dataclass(frozen=True, eq=False, repr=False)
class Baseline:
    """What a rival method found. Scores rank, higher first, and are not probabilities.

    Attributes:
        method: its name, such as "sparse regression".
        links: gene, tf, score.
        pairs: the same for two TFs at once, such as "ANT+BEE". Empty beyond 8 TFs.
        best_patterns: gene, pattern, score; None if the method chooses no pattern.
        pattern_scores: genes x patterns, if the method tries them all.
        failed: genes with too few measurements. Their scores are NaN.
        notes: sentences on anything that you should know.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rival = rl.baselines.correlation(sim.expression, sim.known)
        >>> rival.method, rival.links.columns.tolist()
        ('correlation', ['gene', 'tf', 'score'])
    """

    method: str
    links: pd.DataFrame
    pairs: pd.DataFrame
    best_patterns: pd.DataFrame | None
    pattern_scores: pd.DataFrame | None
    failed: tuple[str, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join([f"<{self.method}: {len(self.links)} links scored>", *self.notes])

    def _repr_html_(self) -> str:
        heading = f"{self.method}: {len(self.links):,} links scored"
        return as_notebook_html(heading, best_genes(self.links, "score"), notes=self.notes)


def from_weights(method: str, problem: Problem, size: FloatArray, chooses: bool) -> Baseline:
    """From (genes, TFs) of link scores. A pair is as strong as its weaker link."""
    first, second = _pairs(problem)
    best = _best(problem, size > 0, size.sum(axis=1)) if chooses else None
    return _result(method, problem, size, np.minimum(size[:, first], size[:, second]), best, None)


def from_patterns(
    method: str, problem: Problem, log_fit: FloatArray, confidence: FloatArray
) -> Baseline:
    """From (genes, patterns) of log fit: a score is the log odds of the patterns that have it."""
    patterns = pattern_bits(len(problem.tfs)) > 0

    def log_odds(has: NDArray[np.bool_]) -> FloatArray:
        score = np.empty((len(log_fit), has.shape[1]))
        for column, mask in enumerate(has.T):
            score[:, column] = logsumexp(log_fit[:, mask], 1) - logsumexp(log_fit[:, ~mask], 1)
        return score

    first, second = _pairs(problem)
    links, pairs = log_odds(patterns), log_odds(patterns[:, first] & patterns[:, second])
    best = _best(problem, patterns[log_fit.argmax(axis=1)], confidence)
    genes = pd.Index(problem.targets.genes, name="gene")
    table = pd.DataFrame(log_fit, genes, pattern_names(problem.tfs, patterns))
    return _result(method, problem, links, pairs, best, table)


def as_links(scores: pd.DataFrame) -> pd.DataFrame:
    """A matrix of scores, genes by TFs, as a table of gene, tf, score."""
    genes, tfs = scores.index.to_numpy(object), scores.columns.to_numpy(object)
    columns = {"gene": np.repeat(genes, len(tfs)), "tf": np.tile(tfs, len(genes))}
    return pd.DataFrame({**columns, "score": scores.to_numpy().ravel()})


def _pairs(problem: Problem) -> NDArray[np.intp]:
    tfs = len(problem.tfs) if len(problem.tfs) <= MOST_TFS else 0
    return np.array(list(combinations(range(tfs), 2)), np.intp).reshape(-1, 2).T


def _best(problem: Problem, patterns: NDArray[np.bool_], score: FloatArray) -> pd.DataFrame:
    names = pattern_names(problem.tfs, patterns)
    table = pd.DataFrame({"gene": problem.targets.genes, "pattern": names, "score": score})
    return table.dropna(ignore_index=True)


def _result(
    method: str,
    problem: Problem,
    links: FloatArray,
    pairs: FloatArray,
    best: pd.DataFrame | None,
    pattern_scores: pd.DataFrame | None,
) -> Baseline:
    genes, tfs = np.array(problem.targets.genes, object), np.array(problem.tfs, object)

    first, second = _pairs(problem)
    failed = tuple(genes[np.isnan(links).any(axis=1)])
    notes = problem.notes
    if failed:
        notes += (f"{len(failed)} of {len(genes)} genes have too few measurements to be scored.",)
    link_table = as_links(pd.DataFrame(links, genes, tfs))
    pair_table = as_links(pd.DataFrame(pairs, genes, tfs[first] + "+" + tfs[second]))
    return Baseline(method, link_table, pair_table, best, pattern_scores, failed, notes)
