"""Is one method really ahead of another, or did it get lucky genes?"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regulab.data import FloatArray, Source
from regulab.evaluation.labels import Labelled, Predictions, complete_truth, predictions
from regulab.evaluation.ranking import best_first
from regulab.evaluation.top_ranked import Match, cut_offs, judged
from regulab.runtime import InputError, Progress, silent
from regulab.runtime.compiled import kernel
from regulab.runtime.resources import in_threads
from regulab.runtime.streams import check_seed

Copies = NDArray[np.uint8]
Places = NDArray[np.intp]
Mask = NDArray[np.bool_]

MOST_RESAMPLES = 10_000_000
_BLOCK = 64  # resamples that walk down a ranking side by side, in vector registers
_HALF = np.uint64(32)
_CHUNK = 32 * _BLOCK  # resamples between two progress reports


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Several methods on the same resampled genes.

    Attributes:
        measure: what was compared, in words.
        estimates: a row per method: value on the genes as they are, and the middle 95% of the
            resampled values as lower and upper.
        wins: the share of resamples in which the row's method is strictly ahead of the column's.
        resamples: how many resamples were scored.
        genes: how many genes each one draws.
        notes: sentences on everything that was left out.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rival = rl.baselines.correlation(sim.expression, sim.known)
        >>> methods = {"correlation": rival, "reversed": rival.links.eval("score = -score")}
        >>> rl.compare(methods, sim.truth, resamples=200).estimates.columns.tolist()
        ['value', 'lower', 'upper']
    """

    measure: str
    estimates: pd.DataFrame
    wins: pd.DataFrame
    resamples: int
    genes: int
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        head = f"{self.measure}, over {self.resamples} resamples of {self.genes} genes"
        table = self.estimates.join(self.wins.add_prefix("beats "))
        return "\n".join([head, table.round(3).to_string(), *self.notes])


def compare(
    methods: Mapping[str, Predictions],
    truth: Source,
    *,
    top: int | None = None,
    match: Match = "links",
    resamples: int = 100_000,
    seed: int = 0,
    progress: Progress = silent,
) -> Comparison:
    """Draw genes with replacement, score every method on each draw, and count who is ahead.

    A gene's links are drawn together, because they are not independent of each other.

    Args:
        methods: {name: result or table}. Only what all of them scored is used.
        truth: the true links, as anything that `read_links` reads.
        top: compare the confirmed share of this many best predictions; by default, pooled AUC.
        match: as for `enrichment`.
        resamples: how many times to draw the genes.
        seed: the same seed gives the same result.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        Each method's `estimates` with a 95% interval, and the share of `wins` over each other one.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> rival = rl.baselines.correlation(sim.expression, sim.known)
        >>> lagged = rl.baselines.lagged_correlation(sim.expression, sim.known)
        >>> rl.compare({"plain": rival, "lagged": lagged}, sim.truth, resamples=200).wins.shape
        (2, 2)
    """
    if not isinstance(methods, Mapping) or len(methods) < 2:
        raise InputError("Give at least two methods to compare, as {name: result}.")
    if not isinstance(resamples, int | np.integer) or not 1 <= resamples <= MOST_RESAMPLES:
        raise InputError(f"resamples must be a whole number from 1 to {MOST_RESAMPLES}.")
    check_seed(seed)
    if top is not None:
        (top,) = cut_offs([top])
    rankings, genes, notes = _common_rankings(methods, truth, match)

    def measure(copies: Copies) -> FloatArray:
        if top is None:
            return np.array([_auc(copies, *ranking) for ranking in rankings])
        return np.array([_top_share(copies, *ranking, top) for ranking in rankings])

    def resample(start: int) -> FloatArray:
        bits = np.random.default_rng([seed, start]).bit_generator
        blocks = range(start, min(start + _CHUNK, resamples), _BLOCK)
        draws = (bits.random_raw(genes * _BLOCK // 2).view(np.uint32) for _ in blocks)
        return np.hstack([measure(_copies(draw.reshape(_BLOCK, genes))) for draw in draws])

    value = measure(np.ones((genes, 1), np.uint8))[:, 0]
    if np.isnan(value).any():
        raise InputError("An AUC needs both true and false predictions from every method.")
    chunks = []
    for chunk in in_threads(resample, range(0, resamples, _CHUNK)):
        chunks.append(chunk)
        progress(min(1.0, len(chunks) * _CHUNK / resamples), "Resampling genes")
    values = np.hstack(chunks)[:, :resamples]
    values = values[:, ~np.isnan(values).any(axis=0)]
    if not values.size:
        raise InputError("No resample could be scored; ask for more.")
    if lost := resamples - values.shape[1]:
        notes.append(f"Left out {lost} resamples in which a method had nothing to be judged on.")

    names = pd.Index(list(methods), name="method")
    lower, upper = np.quantile(values, [0.025, 0.975], axis=1)
    wins = [[np.mean(one > other + 1e-12) for other in values] for one in values]
    return Comparison(
        measure="Pooled AUC" if top is None else f"Confirmed share of the top {top}",
        estimates=pd.DataFrame({"value": value, "lower": lower, "upper": upper}, names),
        wins=pd.DataFrame(wins, names, list(methods)),
        resamples=values.shape[1],
        genes=genes,
        notes=tuple(notes),
    )


def _common_rankings(
    methods: Mapping[str, Predictions], truth: Source, match: Match
) -> tuple[list[tuple[Places, Mask, Places]], int, list[str]]:
    """Each method's (gene, correct, ends of ties), best first; the number of genes; notes."""
    notes: list[str] = []
    for name, links in methods.items():
        truth, more = complete_truth(truth, pd.Index(predictions(links, ["gene"])["gene"].unique()))
        notes += [f"{name}: {note}" for note in more]
    labelled = {name: judged(links, truth, match) for name, links in methods.items()}
    notes += [f"{name}: {note}" for name, each in labelled.items() for note in each.notes]
    if match == "links":
        tfs = pd.Index({named.tobytes(): 0 for each in labelled.values() for named in each.members})

        def keys(each: Labelled) -> Places:
            tf = tfs.get_indexer([named.tobytes() for named in each.members])
            return each.gene * len(tfs) + tf[each.group]

        shared = reduce(np.intersect1d, map(keys, labelled.values()))
        kept = [np.isin(keys(each), shared) for each in labelled.values()]
        genes = np.unique(shared // len(tfs))
    else:
        # A gene predicted to have no TF still counts as scored, and is still drawn.
        genes = reduce(np.intersect1d, (judged(m, truth, "exact").gene for m in methods.values()))
        kept = [np.isin(each.gene, genes) for each in labelled.values()]
    rankings = []
    for (name, each), keep in zip(labelled.items(), kept, strict=True):
        if not keep.any():
            raise InputError(f"{name} has no prediction in common with all the other methods.")
        if not keep.all():
            notes.append(f"{name}: Left out {(~keep).sum()} predictions that others did not make.")
        order, ends = best_first(each.score[keep])
        gene = np.searchsorted(genes, each.gene[keep][order])
        rankings.append((gene, each.correct[keep][order], ends))
    return rankings, len(genes), notes


@kernel
def _copies(bits: NDArray[np.uint32]) -> Copies:
    """(genes, resamples): how often each gene is drawn, from 32 random bits per draw."""
    resamples, genes = bits.shape
    copies = np.zeros((resamples, genes), np.uint8)
    for resample in range(resamples):
        for draw in range(genes):
            copies[resample, (np.uint64(bits[resample, draw]) * np.uint64(genes)) >> _HALF] += 1
    return np.ascontiguousarray(copies.T)


@kernel
def _auc(copies: Copies, gene: Places, correct: Mask, ends: Places) -> FloatArray:
    """Each false call adds the true calls ranked above it, and half of those tied with it."""
    size = copies.shape[1]
    true, false, area = np.zeros(size), np.zeros(size), np.zeros(size)
    start = 0
    for end in ends:
        for sweep in range(3 if end > start else 1):
            for place in range(start, end + 1):
                row = np.uint64(gene[place])
                # In a tie, true calls count half before the false ones and half after.
                if correct[place] and sweep != 1:
                    share = 0.5 if end > start else 1.0
                    for r in range(size):
                        true[r] += share * copies[row, r]
                elif not correct[place] and (sweep == 1 or end == start):
                    for r in range(size):
                        false[r] += copies[row, r]
                        area[r] += copies[row, r] * true[r]
        start = end + 1
    return area / (true * false)


@kernel
def _top_share(copies: Copies, gene: Places, correct: Mask, ends: Places, top: int) -> FloatArray:
    share = np.empty(copies.shape[1])
    for r in range(len(share)):
        taken, hits, start = 0.0, 0.0, 0
        for end in ends:
            run, run_hits = 0.0, 0.0
            for place in range(start, end + 1):
                run += copies[gene[place], r]
                run_hits += copies[gene[place], r] * correct[place]
            start = end + 1
            if taken + run >= top:
                taken, hits = top, hits + run_hits * (top - taken) / run
                break
            taken, hits = taken + run, hits + run_hits
        share[r] = hits / taken
    return share
