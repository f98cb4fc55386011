"""The rankings that the study compares: our scans, the paper's, baselines and controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regulab import baselines
from regulab.baselines.result import as_links
from regulab.data import Expression
from regulab.targets import Scan

OURS, OURS_RESTRICTED, OURS_UNIFORM = "ours", "ours, restricted", "ours, uniform prior"
PUBLISHED, PUBLISHED_RESTRICTED = "published", "published, restricted"
BEST_FIT, REGRESSION, SPARSE = "maximum likelihood", "regression", "sparse regression"
CORRELATION, SIGNED, ALL_HOURS = "correlation", "signed correlation", "correlation, all hours"
LAGGED, RESEMBLANCE, VARIANCE = "lagged correlation", "resemblance", "variance"
DEFAULT, LEVEL = "default scan", "mean level"
SIMPLE = CORRELATION, SIGNED, ALL_HOURS, LAGGED, RESEMBLANCE, VARIANCE, LEVEL


@dataclass(frozen=True, eq=False)
class Ranking:
    """One method's scored tables. Not every method has all three."""

    links: pd.DataFrame
    pairs: pd.DataFrame | None = None
    best_patterns: pd.DataFrame | None = None


def whole(result: Scan | baselines.Baseline) -> Ranking:
    return Ranking(result.links, result.pairs, result.best_patterns)


def _restricted(found: Scan) -> Ranking:
    return Ranking(found.restricted_links, found.restricted_pairs)


def _under_uniform_prior(found: Scan, log_evidence: pd.DataFrame) -> Scan:
    """Only for its tables, which need nothing but the evidence and the prior."""
    genes, patterns = log_evidence.shape
    return replace(
        found,
        log_evidence=log_evidence,
        log_evidence_alone=log_evidence.to_numpy(),
        log_prior=np.full(patterns, -np.log(patterns)),
        mean_weights=np.ones((genes, len(found.tfs))),
    )


def our_rankings(found: Scan, genes: Sequence[str]) -> dict[str, Ranking]:
    """For these genes, under the scan's own prior and under the paper's."""
    uniform = _under_uniform_prior(found, found.log_evidence.loc[list(genes)])
    alone = found.log_evidence_alone[found.log_evidence.index.get_indexer(list(genes))]
    ours = replace(uniform, log_prior=found.log_prior, log_evidence_alone=alone)
    return {OURS: whole(ours), OURS_RESTRICTED: _restricted(ours), OURS_UNIFORM: whole(uniform)}


def published_rankings(found: Scan, log_posterior: pd.DataFrame) -> dict[str, Ranking]:
    """The paper's prior was uniform, so its posteriors are in proportion to its evidence."""
    theirs = _under_uniform_prior(found, log_posterior[found.log_evidence.columns])
    return {PUBLISHED: whole(theirs), PUBLISHED_RESTRICTED: _restricted(theirs)}


def model_baselines(
    expression: Expression, known: pd.DataFrame, genes: Sequence[str]
) -> dict[str, Ranking]:
    """The three methods that the paper compares with. Ours stands in for its Inferelator."""
    methods = {
        BEST_FIT: baselines.maximum_likelihood,
        REGRESSION: baselines.regression,
        SPARSE: baselines.sparse_regression,
    }
    return {name: whole(run(expression, known, genes=genes)) for name, run in methods.items()}


def controls(
    expression: Expression, all_hours: Expression, known: pd.DataFrame, genes: Sequence[str]
) -> dict[str, Ranking]:
    """The `SIMPLE` rankings, which need no model.

    Signed correlation assumes activation, as the study does. The mean level ignores the TFs and
    time: what it scores is owed to a bias of the evidence toward abundant genes.
    """
    tfs = list(known)
    levels = pd.DataFrame(expression.select_genes(genes).values.T, columns=list(genes))
    signed = {tf: levels.corrwith(pd.Series(expression.values[expression.row(tf)])) for tf in tfs}
    return {
        CORRELATION: whole(baselines.correlation(expression, tfs, genes=genes)),
        SIGNED: Ranking(as_links(pd.DataFrame(signed))),
        ALL_HOURS: whole(baselines.correlation(all_hours, tfs, genes=genes)),
        LAGGED: whole(baselines.lagged_correlation(expression, tfs, genes=genes)),
        RESEMBLANCE: whole(baselines.resemblance(expression, known, genes=genes)),
        VARIANCE: whole(baselines.variance(expression, tfs, genes=genes)),
        LEVEL: Ranking(as_links(pd.DataFrame(dict.fromkeys(tfs, levels.mean())))),
    }
