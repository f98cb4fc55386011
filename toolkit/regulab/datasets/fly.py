"""Mesoderm development in fly embryos: the study of Titsias et al. (2012), on RNA-seq."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import log_expit

from regulab.data import Expression, read_expression
from regulab.data.patterns import pattern_names
from regulab.datasets.download import fetch, needs

FLY_TFS = {
    "TIN": "FBgn0004110",
    "BIN": "FBgn0045759",
    "TWI": "FBgn0003900",
    "BAP": "FBgn0004862",
    "MEF2": "FBgn0011656",
}
"""The five mesoderm TFs, with their FlyBase identifiers."""


@dataclass(frozen=True, eq=False)
class FlyData:
    """Expression with standard errors, and two link matrices that share no gene.

    Attributes:
        expression: normalised counts.
        known: the training genes, with the TFs that ChIP found on their enhancers.
        truth: the DroID database, for the other genes. It is outside evidence, and incomplete.

    Example:
        >>> data = rl.datasets.fly_mesoderm()
        >>> data.known.index.intersection(data.truth.index).empty
        True
    """

    expression: Expression
    known: pd.DataFrame
    truth: pd.DataFrame


@needs("GSE121160_RAW.tar", "eileen_nature_training_set.txt", "DroID_v2011_11_M.txt")
def fly_mesoderm() -> FlyData:
    """Whole embryos at 14 times from hour 0 to hour 20, in 4 replicates (Becker et al. 2018).

    Counts are normalised, and weakly expressed genes are left out. The five TFs go by name, and
    other genes by FlyBase number. The link matrices hold only genes that have expression, and not
    the TFs themselves, whose mRNA a fit would otherwise count twice.

    Returns:
        The `expression`, the `known` links to train on, and the `truth` for the other genes.

    Example:
        >>> len(rl.datasets.fly_mesoderm().expression.samples)
        56
    """
    read = read_expression(fetch("GSE121160_RAW.tar"), keep=FLY_TFS.values())
    names = {number: tf for tf, number in FLY_TFS.items()}
    expression = replace(
        read,
        genes=tuple(names.get(gene, gene) for gene in read.genes),
        samples=read.samples.assign(condition="embryo"),
        aliases=names,
    )

    def links(file: str) -> pd.DataFrame:
        table = pd.read_csv(fetch(file), sep=r"\s+", index_col=0).rename(columns=str.upper)
        matrix = (table[list(FLY_TFS)] > 0).astype(np.int8)
        return matrix[matrix.index.isin(expression.genes)].rename_axis("gene")

    known, droid = links("eileen_nature_training_set.txt"), links("DroID_v2011_11_M.txt")
    return FlyData(expression, known, droid[~droid.index.isin(known.index)])


def fly_posteriors() -> pd.DataFrame:
    """The 2012 paper's own results: the log probability of each pattern, for its 6003 genes.

    Columns are named and ordered as in a scan's `pattern_probabilities`.

    Returns:
        Genes x patterns.

    Example:
        >>> rl.datasets.fly_posteriors().shape
        (6003, 32)
    """
    log_odds = pd.read_csv(fetch("posteriors.txt"), sep=r"\s+", skiprows=4, index_col=0)
    ordered = sorted(log_odds.columns, key=lambda bits: bits[::-1])
    genes, patterns = log_odds.index.rename("gene"), pattern_names(list(FLY_TFS))
    return pd.DataFrame(log_expit(log_odds[ordered].to_numpy()), genes, patterns)
