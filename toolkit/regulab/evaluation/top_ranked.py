"""How many of the best-ranked predictions outside evidence confirms."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import gammaln, logsumexp

from regulab.data import Source
from regulab.data.patterns import NO_TFS
from regulab.evaluation.labels import Labelled, Predictions, label, predictions
from regulab.evaluation.ranking import calls
from regulab.runtime import InputError

Match = Literal["links", "exact", "positives"]


@dataclass(frozen=True, eq=False, repr=False)
class Enrichment:
    """The top of a ranking against predictions drawn at random.

    Attributes:
        table: a row per cut-off: top, confirmed, share, fold (share over chance), p_value.
        chance: the share confirmed among all predictions that could have been made.
        unscored: how many links were left out because their score is NaN.
        notes: sentences on everything that was left out.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> rl.enrichment(links, truth, top=1).table.columns.tolist()
        ['top', 'confirmed', 'share', 'fold', 'p_value']
    """

    table: pd.DataFrame
    chance: float
    unscored: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        table = self.table.to_string(index=False, float_format="{:.3g}".format)
        return "\n".join([f"Enrichment; chance is {self.chance:.3g}", table, *self.notes])


def enrichment(
    links: Predictions,
    truth: Source,
    top: int | Iterable[int] = (20, 50, 100, 200, 500),
    *,
    match: Match = "links",
) -> Enrichment:
    """The confirmed share of the `top` predictions, with its hypergeometric tail probability.

    A cut-off inside a run of tied scores takes its proportional share of that run, and the test
    rounds the count down.

    Args:
        links: a method's result, or its `links`, `pairs` or `best_patterns` table.
        truth: the outside evidence, such as binding data.
        top: cut-offs. One beyond the end of the ranking takes the whole ranking.
        match: "links" ranks links or pairs. The other two rank genes by their best pattern, which
            is confirmed if it is "exact", or if its "positives" are all there; then genes predicted
            to have no TF are left out, since they could not be wrong.

    Returns:
        A `table` with a row per cut-off, and the share that `chance` would confirm.

    Example:
        >>> import pandas as pd
        >>> truth = pd.DataFrame({"ANT": [1, 0, 1, 0]}, index=["a", "b", "c", "d"])
        >>> links = pd.DataFrame({"gene": truth.index, "tf": "ANT", "score": [4, 3, 2, 1]})
        >>> rl.enrichment(links, truth, top=[1, 2]).table["fold"].tolist()
        [2.0, 1.0]
    """
    labelled = judged(links, truth, match)
    cuts = np.unique(np.minimum(cut_offs(top), len(labelled.score)))
    _, true, false = calls(labelled.score, labelled.correct)
    confirmed = np.interp(cuts, np.append(0, true + false), np.append(0, true))
    good, possible = _population(labelled, match)
    if not good:
        raise InputError("The truth has no link that could confirm any of these predictions.")
    p_value = [
        hypergeometric_tail(int(hits + 1e-9), int(cut), good, possible)
        for hits, cut in zip(confirmed, cuts, strict=True)
    ]
    share, chance = confirmed / cuts, good / possible
    table = pd.DataFrame(
        {"top": cuts, "confirmed": confirmed, "share": share, "fold": share / chance}
    )
    return Enrichment(table.assign(p_value=p_value), chance, labelled.unscored, labelled.notes)


def hypergeometric_tail(hits: int, drawn: int, good: int, possible: int) -> float:
    """The chance of at least `hits` among `drawn` out of `possible`, of which `good` are hits.

    SciPy's would cost a second to import.
    """

    def log_choose(n: int, k: int | np.ndarray) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    counts = np.arange(max(hits, drawn - (possible - good)), min(drawn, good) + 1)
    ways = log_choose(good, counts) + log_choose(possible - good, drawn - counts)
    return min(1.0, float(np.exp(logsumexp(ways) - log_choose(possible, drawn))))


def cut_offs(top: int | Iterable[int]) -> list[int]:
    cuts = list(top) if isinstance(top, Iterable) else [top]
    if not cuts or not all(isinstance(cut, int | np.integer) and cut >= 1 for cut in cuts):
        raise InputError(f"top must be one or more whole numbers from 1 up, not {top!r}.")
    return cuts


def judged(links: Predictions, truth: Source, match: Match) -> Labelled:
    """The predictions that `match` is about, with `correct` in its sense."""
    if match == "links":
        return label(links, truth)
    if match not in ("exact", "positives"):
        raise InputError(f"match must be 'links', 'exact' or 'positives', not {match!r}.")
    table = predictions(links, ["gene", "pattern"])
    if table["gene"].duplicated().any():
        raise InputError("Give one pattern for each gene, as in a result's best_patterns.")
    if match == "positives":
        table = table[table["pattern"] != NO_TFS]
        if table.empty:
            raise InputError("No gene is predicted to have a TF, so there are no positives.")
    labelled = label(table, truth, "score" if "score" in table else "probability", "pattern")
    return replace(labelled, correct=labelled.exact) if match == "exact" else labelled


def _population(labelled: Labelled, match: Match) -> tuple[int, int]:
    """How many predictions would be confirmed, and how many could be made, for these genes."""
    if match == "links":
        return int(labelled.correct.sum()), len(labelled.correct)
    genes, patterns = len(labelled.gene), 2 ** labelled.truth.shape[1]
    if patterns > 2**16:
        raise InputError("To judge whole patterns, cut the truth down to the TFs that were used.")
    if match == "exact":
        return genes, genes * patterns
    true_links = labelled.truth.to_numpy(int)[labelled.gene].sum(axis=1)
    return int((2**true_links - 1).sum()), genes * (patterns - 1)
