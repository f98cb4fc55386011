"""Whole genomes with an answer key, each split into links that are known and links to be found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import regulab as rl
from regulab.data import match_links
from regulab.datasets import FLY_TFS, bacillus, fetch
from regulab.datasets.splits import Grouping, known_third

BACILLUS_TFS = {
    "sigB": "BSU04730",
    "sigD": "BSU16470",
    "ccpA": "BSU29740",
    "codY": "BSU16170",
    "abrB": "BSU00370",
    "fur": "BSU23520",
}
CELL_CYCLE_TFS = ["SWI4", "MBP1", "FKH1", "FKH2", "MCM1", "ACE2", "SWI5"]
# The largest regulons of the gold standard whose TFs have mRNA and over ten ChIP targets here.
METABOLIC_TFS = ["GCN4", "YAP1", "ABF1", "ACE2", "SWI4", "RPN4"]
_DREAM4_HUBS, _DREAM4_TIMES = 6, 50.0 * np.arange(21)


@dataclass(frozen=True, eq=False)
class Genome:
    """The known links are drawn from `evidence`, and `key` scores the other genes."""

    expression: rl.Expression
    evidence: pd.DataFrame
    key: pd.DataFrame
    groups: Grouping | None = None


def _bacillus(tfs: dict[str, str], *conditions: str) -> Genome:
    expression = bacillus.time_series(tfs)
    links = bacillus.curated_links(tfs, expression)
    chosen = expression.select_conditions(*conditions or expression.conditions)
    return Genome(chosen, links, links, bacillus.operons)


def _yeast(expression: rl.Expression, binding: pd.DataFrame, tfs: list[str]) -> Genome:
    gold, _ = match_links(rl.datasets.yeast_gold_standard()[tfs], expression)
    return Genome(expression, binding[tfs], gold)


def _cell_cycle() -> Genome:
    """The alpha-factor series, since cdc15 lacks FKH2's mRNA and cdc28 lacks SWI4's."""
    bound_or_not = rl.datasets.yeast_cell_cycle("alpha", threshold=1).expression
    return _yeast(bound_or_not, rl.datasets.yeast_cell_cycle("alpha").binding, CELL_CYCLE_TFS)


def _metabolic_cycle() -> Genome:
    """The file holds only genes that one of 169 TFs binds."""
    data = rl.datasets.yeast_metabolic_cycle()
    return _yeast(data.expression, data.binding, METABOLIC_TFS)


def _fly() -> Genome:
    """The genes that Titsias et al. (2012) scanned."""
    expression = rl.datasets.fly_mesoderm().expression
    scanned = {*rl.datasets.fly_posteriors().index, *FLY_TFS}
    droid = pd.read_csv(fetch("DroID_v2011_11_M.txt"), sep=r"\s+").rename(columns=str.upper)
    genes = [gene for gene in expression.genes if gene in scanned]
    return Genome(expression.select_genes(genes), droid[list(FLY_TFS)], droid[list(FLY_TFS)])


def _dream4(network: int) -> Genome:
    table = pd.read_csv(fetch(f"insilico_size100_{network}_timeseries.tsv"), sep="\t")
    series = [f"s{number + 1}" for number in range(len(table) // len(_DREAM4_TIMES))]
    samples = pd.MultiIndex.from_product(
        [series, ["1"], _DREAM4_TIMES], names=["condition", "replicate", "time"]
    ).to_frame(index=False)
    expression = rl.Expression(tuple(table), samples, table.to_numpy().T.copy(), simulated=True)
    listed = pd.read_csv(
        fetch(f"insilico_size100_{network}_goldstandard.tsv"), sep="\t", header=None
    )
    links = listed.pivot(index=1, columns=0, values=2).fillna(0)
    links = links[links.sum().nlargest(_DREAM4_HUBS).index]
    return Genome(expression, links, links)


SETS: dict[str, Callable[[], Genome]] = {
    "sporulation": lambda: _bacillus(bacillus.SPORULATION_TFS, "sporulation"),
    "bacillus": lambda: _bacillus(BACILLUS_TFS),
    "cell-cycle": _cell_cycle,
    "metabolic-cycle": _metabolic_cycle,
    "fly": _fly,
    "dream4-1": lambda: _dream4(1),
    "dream4-2": lambda: _dream4(2),
}


@cache
def _read(name: str) -> Genome:
    return SETS[name]()


def load(name: str, split: int) -> tuple[rl.Expression, pd.DataFrame, pd.DataFrame]:
    """Expression, a third of the linked genes, and the answer key for every other gene.

    The TFs are not scored as targets, since most methods cannot score them.
    """
    genome = _read(name)
    genes = pd.Index(genome.expression.genes, name="gene").drop(genome.key.columns)
    evidence, key = (
        (links != 0).reindex(genes, fill_value=False).astype("int8").rename_axis(columns=None)
        for links in (genome.evidence, genome.key)
    )
    known = known_third(evidence, split, genome.groups)
    return genome.expression, known, key.drop(known.index)
