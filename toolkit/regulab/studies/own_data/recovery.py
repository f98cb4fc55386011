"""How well known links are found again after being hidden, beside simpler methods and chance."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regulab.baselines.result import as_links
from regulab.evaluation import Roc, roc
from regulab.runtime.streams import stream

MODEL, SHUFFLED = "this model", "shuffled"
SHUFFLES = 999


@dataclass(frozen=True, eq=False)
class Recovery:
    """The outcome of hiding known links.

    Attributes:
        rocs: for "this model", each simpler score, and one shuffle.
        shuffled_aucs: the model's pooled AUC each time that the genes' names were shuffled.
        links: how many known links were hidden.
        design: a sentence on what was hidden.
    """

    rocs: dict[str, Roc]
    shuffled_aucs: np.ndarray
    links: int
    design: str

    @property
    def p_value(self) -> float:
        """The chance of so high an AUC if expression had nothing to do with the known links."""
        as_good = (self.shuffled_aucs >= self.rocs[MODEL].auc - 1e-12).sum()
        return float((1 + as_good) / (1 + len(self.shuffled_aucs)))

    @property
    def beats_chance(self) -> bool:
        return self.p_value <= 0.05

    @property
    def verdict(self) -> str:
        """The result in words."""
        auc = self.rocs[MODEL].auc
        low, high = np.quantile(self.shuffled_aucs, [0.025, 0.975])
        standing = "better than" if self.beats_chance else "no better than"
        sentence = (
            f"Hidden known links are recovered {standing} chance: AUC {auc:.2f}, against "
            f"{low:.2f} to {high:.2f} with the genes shuffled (p = {self.p_value:.3f})."
        )
        rivals = {
            name: each.auc for name, each in self.rocs.items() if name not in (MODEL, SHUFFLED)
        }
        if not rivals:
            return sentence
        best = max(rivals, key=rivals.__getitem__)
        listed = ", ".join(f"{name} {area:.2f}" for name, area in rivals.items())
        wins = round(rivals[best], 2) > round(auc, 2)
        outcome = (
            f"{best.capitalize()} beats this model here." if wins else "None beats this model."
        )
        return f"{sentence} Simpler scores: {listed}. {outcome}"


def judge_recovery(
    scores: Mapping[str, pd.DataFrame],
    known: pd.DataFrame,
    design: str,
    seed: int,
    compared: pd.DataFrame | None = None,
) -> Recovery | None:
    """Score each method's matrix against `known`. None if there are not both links and non-links.

    The control gives each gene another's scores, which keeps whatever a TF gains by being common.
    `compared` is a mask of the pairs that count, if not all.
    """
    model = scores[MODEL].reindex_like(known).dropna()
    known = known.loc[model.index]
    counts = (
        np.ones(known.shape, bool) if compared is None else compared.loc[model.index].to_numpy()
    )
    linked = known.to_numpy(bool)[counts]
    if linked.all() or not linked.any():
        return None
    rng, values = stream(seed, "shuffled control"), model.to_numpy()
    orders = [rng.permutation(len(model)) for _ in range(SHUFFLES)]
    ranks = pd.Series(values.ravel()).rank().to_numpy().reshape(values.shape)
    genes, tfs = np.nonzero(known.to_numpy(bool) & counts)

    def auc(order: np.ndarray) -> float:
        """The Mann-Whitney statistic. If all pairs count, a shuffle need not rank them again."""
        own = ranks[order[genes], tfs]
        if compared is not None:
            among = np.sort(ranks[order][counts])
            own = (among.searchsorted(own) + among.searchsorted(own, "right") + 1) / 2
        return float(own.mean() - (len(own) + 1) / 2) / (len(linked) - len(own))

    aucs = np.array([auc(order) for order in orders])
    matrices = {name: matrix.reindex_like(known) for name, matrix in scores.items()}
    matrices[SHUFFLED] = model.iloc[orders[np.argsort(aucs)[SHUFFLES // 2]]].set_axis(model.index)
    rocs = {name: roc(as_links(each)[counts.ravel()], known) for name, each in matrices.items()}
    return Recovery(rocs, aucs, int(linked.sum()), design)
