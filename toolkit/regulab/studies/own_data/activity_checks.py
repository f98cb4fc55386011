"""Grounds for believing a fit of the 2006 model: shuffled binding, hidden binding, and overlap."""

from typing import Any

import numpy as np
import pandas as pd

from regulab.activities import ActivityFit, edges, fit_activities, shuffle_binding
from regulab.activities.series import line_up
from regulab.baselines import METHODS
from regulab.data import Expression
from regulab.data.phrases import counted
from regulab.runtime import InputError, Progress
from regulab.runtime.streams import stream
from regulab.studies.own_data.recovery import MODEL, Recovery, judge_recovery

FEWEST_TARGETS = 5
HIDDEN_SHARE = 0.2
_MOST_HIDDEN_GENES = 1000
TESTS = {
    "link_q": "edges (link_q ≤ 0.05)",
    "q_value": "the gene changes (q_value ≤ 0.05)",
    "score": "the paper's test (score > 2)",
}


def shuffled_counts(
    data: Expression, binding: pd.DataFrame, fit: ActivityFit, progress: Progress, **options: Any
) -> pd.DataFrame:
    """How many links pass each of `TESTS` with the `real` binding, and with it `shuffled`.

    The shuffle deals the rows of `binding` out among all genes that vary, bound or not.
    """
    everyone = binding.reindex(sorted(np.array(data.genes)[line_up(data).varies]), fill_value=0)
    shuffled = shuffle_binding(everyone, options["seed"])
    control = fit_activities(data, shuffled, progress=progress, **options)
    fits = {"real": fit, "shuffled": control}
    counts = {name: [len(each.significant(by)) for by in TESTS] for name, each in fits.items()}
    return pd.DataFrame(counts, index=list(TESTS))


def shared_targets(binding: pd.DataFrame) -> pd.DataFrame:
    """Pairs of TFs of which the `second` binds at least half of the targets of the `first`.

    Returns:
        first, second, `common_targets`, and their `share` of the first TF's targets.
    """
    by_size = binding[binding.sum().sort_values(kind="stable").index]
    bound = by_size.to_numpy(np.float32)
    common = (bound.T @ bound).astype(float)
    share = common / np.maximum(common.diagonal(), 1)[:, None]
    first, second = np.nonzero(np.triu(share >= 0.5, 1))
    pairs = {"first": by_size.columns[first], "second": by_size.columns[second]}
    table = pd.DataFrame(pairs).assign(
        common_targets=common[first, second].astype(int), share=share[first, second]
    )
    return table.sort_values("common_targets", ascending=False, kind="stable", ignore_index=True)


def hide_binding(
    data: Expression, binding: pd.DataFrame, progress: Progress, **options: Any
) -> Recovery | None:
    """Fit without some bound genes, and see whether their own TFs are found again.

    The simple baselines get the same task. As many unbound genes are scored too, where the data
    have them, so that one TF alone can be checked.
    """
    random = stream(options["seed"], "held-out genes")
    binding = binding[binding.any(axis=1)].sort_index()
    count = min(int(HIDDEN_SHARE * len(binding)), _MOST_HIDDEN_GENES)
    hidden = binding.index[random.permutation(len(binding))[:count]]
    unbound = pd.Index(data.genes).difference(binding.index)
    unbound = unbound[random.permutation(len(unbound))[:count]]
    rest = binding.drop(hidden)
    tfs = rest.columns[rest.sum() >= FEWEST_TARGETS]
    measured = tfs[data.names.positions(tfs) >= 0]
    has_mrna = len(measured) >= min(len(tfs), 5)
    tfs = measured if has_mrna else tfs
    if not len(tfs) or count < FEWEST_TARGETS:
        return None
    fit = fit_activities(data, rest, q_values=False, progress=progress, **options)
    genes = hidden.append(unbound)  # but no TF, whose mRNA would correlate with itself
    genes = genes[~np.isin(data.names.positions(genes), data.names.positions(tfs))]
    activities = _shapes(np.array([fit.mean_activity(tf)["mean"] for tf in tfs]), fit.points)
    series = line_up(data).of_genes(data.names.positions(genes))
    by_activity = _shapes(series.point_means(), fit.points) @ activities.T
    scores = {
        MODEL: _link_test_scores(data, rest[tfs], genes, options["gamma"]),
        "mean activity": pd.DataFrame(by_activity, genes, tfs),
    }
    beside = f", beside {len(unbound)} unbound ones," if len(unbound) else ""
    design = [
        f"{count} bound genes were hidden from a second fit, and then scored{beside} for "
        f"{counted(len(tfs), 'TF')}. “This model” is the link test's score, and “mean activity” "
        "the gene's correlation with the TF's mean activity in that fit."
    ]
    for method in (method for method in METHODS.values() if method.simple):
        if method.needs_mrna and not has_mrna:
            design.append(f"{method.label.capitalize()} needs the TFs' own mRNA, and was left out.")
            continue
        try:
            links = method(data, rest[tfs], genes=genes).links
        except InputError as error:
            design.append(f"{method.label.capitalize()} was left out: {error}")
        else:
            scores[method.label] = links.pivot(index="gene", columns="tf", values="score")
    known = binding[tfs].reindex(genes, fill_value=0)
    return judge_recovery(scores, known, " ".join(design), options["seed"])


def _link_test_scores(
    data: Expression, binding: pd.DataFrame, genes: pd.Index, gamma: float | None
) -> pd.DataFrame:
    """The resemblance that each of `genes` would have, if each TF bound it too."""
    everyone = genes.append(binding.index)
    bound = binding.reindex(everyone, fill_value=0).to_numpy(bool)
    series = line_up(data).of_genes(data.names.positions(everyone))
    varies, scores = series.varies, np.zeros(bound.shape)
    changes = edges.changes(series.of_genes(varies), bound[varies], gamma)
    scores[varies] = edges.resemblance(edges.shapes(changes), bound[varies])
    return pd.DataFrame(scores[: len(genes)], genes, binding.columns)


def _shapes(rows: np.ndarray, points: pd.DataFrame) -> np.ndarray:
    """Rows centred in each condition and of length 1, so that their products are correlations."""
    columns = pd.DataFrame(rows.T)
    means = columns.groupby(points["condition"].to_numpy()).transform("mean")
    centred = np.nan_to_num(columns - means).T
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
