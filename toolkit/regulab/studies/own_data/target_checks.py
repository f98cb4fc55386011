"""Whether to believe a scan of one's own data, where nobody knows the true links."""

from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from regulab.baselines import METHODS
from regulab.data import Expression, Network
from regulab.runtime import InputError, Progress, stage
from regulab.runtime.streams import stream
from regulab.studies.own_data.recovery import MODEL, Recovery, judge_recovery
from regulab.targets import Fit, Model, Scan, scan, train
from regulab.targets.genome import refits
from regulab.targets.genome.resemblance import near_twins

MOST_HIDDEN_GENES = 120
DOUBTED = 0.2
_RANDOM_GENES, _FEWEST_RANDOM = 300, 15


class HeldOut(NamedTuple):
    """How known links fare once they are hidden. A part that cannot be had is None.

    Attributes:
        recovery: whether they outscore the links of random genes.
        specificity: whether they outscore the same genes' links to the other TFs.
        links: gene, tf, listed, probability, and the share of random genes `outscored`.
    """

    recovery: Recovery | None = None
    specificity: Recovery | None = None
    links: pd.DataFrame | None = None


def _matrix(links: pd.DataFrame, column: str = "score") -> pd.DataFrame:
    return links.pivot(index="gene", columns="tf", values=column)


def deal_folds(known: pd.DataFrame, rng: np.random.Generator) -> list[pd.Index]:
    """Folds of some known genes, in which each TF's targets are spread evenly."""
    drawn = known.iloc[rng.permutation(len(known))[:MOST_HIDDEN_GENES]]
    return [drawn.index[fold] for fold in refits.deal_folds(drawn)]


def hold_out(
    expression: Expression, known: Network, model: Model, seed: int, progress: Progress
) -> HeldOut:
    """Hide some known genes at a time from the quick method and from the simple rivals."""
    rng, tf_rows = stream(seed, "held-out genes"), expression.names.positions(known.columns)
    known = known[~np.isin(expression.names.positions(known.index), tf_rows)].sort_index()
    folds = deal_folds(known, rng)
    if len(known) < 2 * len(folds) or not all(known.drop(fold).any().all() for fold in folds):
        return HeldOut()
    hidden = known.loc[[gene for fold in folds for gene in fold]]
    unlisted = pd.Index(expression.genes).delete(tf_rows[tf_rows >= 0]).difference(known.index)
    others = unlisted[rng.permutation(len(unlisted))[:_RANDOM_GENES]]

    ranks: dict[str, list[pd.DataFrame]] = {}
    tables = []
    for number, fold in enumerate(folds):
        step = stage(progress, number / len(folds), (number + 1) / len(folds))
        shown, random = _without(known, fold, expression), others[number :: len(folds)]
        genes = [*fold, *random]
        fit = train(
            expression, shown, method="quick", model=model, seed=seed, progress=stage(step, 0, 0.5)
        )
        found = scan(fit, expression, genes=genes, seed=seed, progress=stage(step, 0.5, 1))
        scored = {MODEL: found.links}
        for rival in (method for method in METHODS.values() if method.simple):
            with suppress(InputError):  # some need every TF's mRNA in every condition
                scored[rival.label] = rival(expression, shown, genes=genes).links
        for name, links in scored.items():
            # Ranks within each TF, or knowing which TF has the most targets would count as skill.
            ranks.setdefault(name, []).append(_matrix(links).rank(pct=True))
        tables.append(_outscored(found.links, hidden.loc[fold], random))

    scores = {name: pd.concat(parts) for name, parts in ranks.items() if len(parts) == len(folds)}
    design = f"{len(hidden)} known genes were hidden, a third at a time (quick method)."
    among = judge_recovery(scores, hidden, f"{design} Each is compared with the others.", seed)
    recovery = None
    if len(others) >= _FEWEST_RANDOM:
        # A hidden gene that is not listed for a TF belongs to the comparison with the others.
        truth = hidden.reindex(pd.Index([*hidden.index, *others], name="gene"), fill_value=0)
        compared = (truth > 0) | truth.index.isin(others)[:, None]
        design += f" Their links are compared with those of {len(others)} random genes."
        recovery = judge_recovery(scores, truth, design, seed, compared)
    return HeldOut(recovery, among, pd.concat(tables, ignore_index=True))


def _without(known: Network, fold: pd.Index, expression: Expression) -> Network:
    """A hidden gene's near twin would give it away, so it goes too, if each TF keeps a target."""
    twins = near_twins(expression, expression.names.positions(fold))
    apart = known[~np.isin(expression.names.positions(known.index), twins)]
    return apart if apart.any().all() else known.drop(fold)


def _outscored(links: pd.DataFrame, hidden: pd.DataFrame, random: pd.Index) -> pd.DataFrame:
    scores, own = _matrix(links).loc[random], links[links["gene"].isin(hidden.index)]
    pairs = list(zip(own["gene"], own["tf"], own["score"], strict=True))
    return own[["gene", "tf"]].assign(
        listed=[bool(hidden.at[gene, tf]) for gene, tf, _ in pairs],
        probability=own["probability"],
        outscored=[(score > scores[tf]).mean() for _, tf, score in pairs],
    )


def contradicted(held_out: pd.DataFrame) -> pd.DataFrame:
    """The listed links that, once hidden, are improbable and no likelier than a random gene's."""
    doubted = (held_out["probability"] < DOUBTED) & ~(held_out["outscored"] > 0.5)
    links = held_out.loc[held_out["listed"] & doubted, ["gene", "tf", "probability"]]
    return links.sort_values("probability")


def tf_separation(fit: Fit, found: Scan) -> pd.DataFrame:
    """For each pair of TFs, whether the data tell their targets apart.

    `correlation` is between their protein profiles. `genes` surely have one of the two (above
    0.9), and `undecided` is the share of those for which neither link reaches 0.8.
    """
    protein = fit.profiles[fit.profiles["kind"] == "protein"]
    alike = protein.pivot(index=["condition", "time"], columns="tf", values="mean").corr()
    single = _matrix(found.links, "probability")
    both = _matrix(found.pairs, "probability") if len(fit.tfs) > 1 else single
    rows = []
    for first, second in combinations(fit.tfs, 2):
        either = single[first] + single[second] - both[f"{first}+{second}"] > 0.9
        unsure = (single.loc[either, [first, second]].max(axis=1) < 0.8).to_numpy()
        undecided = unsure.mean() if len(unsure) else np.nan
        rows.append((first, second, alike.at[first, second], len(unsure), undecided))
    table = pd.DataFrame(rows, columns=["first", "second", "correlation", "genes", "undecided"])
    table["separable"] = (table["correlation"].abs() < 0.85) & ~(table["undecided"] > 0.5)
    return table.sort_values(["separable", "correlation"], ascending=[True, False])
