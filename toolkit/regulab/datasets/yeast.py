"""The yeast cell cycle and metabolic cycle, each joined to a ChIP study of TF binding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from regulab.data import Expression, Network
from regulab.datasets.download import fetch, needs
from regulab.runtime import InputError

CELL_CYCLE_SERIES = ("cdc15", "alpha", "cdc28", "elu")
"""The four ways in which the cell cycle's cultures were synchronised."""

PAPER_THRESHOLD = 0.001
_MINUTES_BETWEEN_METABOLIC_SAMPLES = 25.0


@dataclass(frozen=True, eq=False)
class YeastData:
    """A yeast time series, with its ChIP binding.

    Attributes:
        expression: log values of the genes that some TF binds.
        binding: genes x TFs, of 0 and 1.

    Example:
        >>> data = rl.datasets.yeast_cell_cycle()
        >>> data.expression.scale, data.expression.time_unit
        ('log', 'min')
    """

    expression: Expression
    binding: pd.DataFrame

    def __repr__(self) -> str:
        genes, tfs = self.binding.shape
        return (
            f"<Yeast data: {genes} genes, {len(self.expression.samples)} samples, {tfs} TFs, "
            f"{self.binding.to_numpy().sum()} bound links>"
        )


@needs("combined.txt", "annotations2.txt", "binding_by_gene.tsv.gz")
def yeast_cell_cycle(
    series: str | Sequence[str] = "cdc15", threshold: float = PAPER_THRESHOLD
) -> YeastData:
    """Expression from Spellman et al. (1998) and binding from Lee et al. (2002), in minutes.

    The defaults give the 1975 genes, 104 TFs and 3656 links of Sanguinetti et al. (2006).

    Args:
        series: "cdc15", "alpha", "cdc28", "elu", several of them, or "all". Each is a condition.
        threshold: a TF binds a gene if the ChIP p-value is below this.

    Returns:
        The `expression` and `binding` that `fit_activities` takes.

    Example:
        >>> rl.datasets.yeast_cell_cycle().binding.shape
        (1975, 104)
    """
    if isinstance(series, str):
        series = CELL_CYCLE_SERIES if series == "all" else [series]
    if not series or not set(series) <= set(CELL_CYCLE_SERIES):
        raise InputError(f"series must be 'all' or among {CELL_CYCLE_SERIES}, not {series!r}.")
    table = _read_spellman(fetch("combined.txt"))
    parts = table.columns.str.extract(rf"^({'|'.join(series)})_?(\d+)$").dropna()
    table = table.iloc[:, parts.index]
    # Counting an exact zero as a gap reproduces the paper's genes. Zeros stay in the values.
    table = table[(table.isna() | (table == 0)).sum(axis=1) <= table.shape[1] // 6]
    names = _common_names()
    expression = Expression(
        genes=tuple(names.get(orf, orf) for orf in table.index),
        samples=pd.DataFrame(
            {"condition": parts[0], "replicate": "1", "time": parts[1].astype(float)}
        ).reset_index(drop=True),
        values=table.to_numpy(float),
        scale="log",
        time_unit="min",
        aliases=names,
    )
    return _bound_only(expression, _lee_binding(expression, threshold))


def yeast_metabolic_cycle(
    threshold: float = PAPER_THRESHOLD, chip: Literal["harbison", "lee"] = "harbison"
) -> YeastData:
    """Expression with standard errors from Tu et al. (2005): 36 samples, about 25 minutes apart.

    Args:
        threshold: a TF binds a gene if the ChIP p-value is below this.
        chip: the binding of Harbison et al. (2004), as in the 2006 paper, or of Lee et al. (2002).
            The first comes already cut at 0.001, so other thresholds need the second.

    Returns:
        The `expression` and `binding` that `fit_activities` takes.

    Example:
        >>> len(rl.datasets.yeast_metabolic_cycle().expression.samples)
        36
    """
    if chip not in ("harbison", "lee"):
        raise InputError(f"chip must be 'harbison' or 'lee', not {chip!r}.")
    if chip == "harbison" and threshold != PAPER_THRESHOLD:
        raise InputError(
            f"Harbison's binding comes already cut at p < {PAPER_THRESHOLD}. "
            "For another threshold, add chip='lee'."
        )
    binding_files = ["binding_by_gene.tsv.gz"] if chip == "lee" else []
    with needs("ResultsTu_Final.RData", "annotations2.txt", *binding_files):
        arrays, names = _read_tu(fetch("ResultsTu_Final.RData")), _common_names()
    genes = tuple(
        str(name).strip() or f"unnamed_{row + 1}" for row, name in enumerate(arrays["annotation"])
    )
    times = _MINUTES_BETWEEN_METABOLIC_SAMPLES * np.arange(arrays["data"].shape[1])
    expression = Expression(
        genes=genes,
        samples=pd.DataFrame({"condition": "metabolic", "replicate": "1", "time": times}),
        values=arrays["data"],
        sd=arrays["vars"],  # standard errors, despite the name
        scale="log",
        time_unit="min",
        # The file has ORFs for some genes that have a common name as well.
        aliases=names | {names[gene]: gene for gene in genes if gene in names},
    )
    if chip == "lee":
        return _bound_only(expression, _lee_binding(expression, threshold))
    tfs = arrays["TransNames"].tolist()
    return _bound_only(expression, pd.DataFrame(arrays["X"] > 0, index=list(genes), columns=tfs))


def yeast_periodic(kind: Literal["genes", "tfs"]) -> tuple[str, ...]:
    """The genes or the TFs whose mRNA Tu et al. (2005) found periodic in the metabolic cycle.

    Args:
        kind: "genes" or "tfs".

    Returns:
        Their names.

    Example:
        >>> "ACE2" in rl.datasets.yeast_periodic("tfs")
        True
    """
    if kind not in ("genes", "tfs"):
        raise InputError(f"kind must be 'genes' or 'tfs', not {kind!r}.")
    path = fetch("PerGenes.txt" if kind == "genes" else "PerTransFact.txt")
    return tuple(path.read_text(encoding="latin-1").split())


@needs("yeast_gold_standard.tsv", "annotations2.txt")
def yeast_gold_standard() -> Network:
    """The 1403 curated, signed links of Tchourine et al. (2018), of 98 TFs and 993 genes.

    Genes and TFs are named as in `yeast_cell_cycle`. It is a very incomplete list of positives, so
    a link that it lacks may well be real.

    Returns:
        Genes x TFs, in which a gene without a row counts as unlinked.

    Example:
        >>> rl.datasets.yeast_gold_standard().shape
        (993, 98)
    """
    names = _common_names()
    table = pd.read_csv(fetch("yeast_gold_standard.tsv"), sep="\t", index_col=0)
    table = table.rename(index=names, columns=names)
    return Network.of(table, unlisted="unlinked", source="the yeast gold standard")


def _bound_only(expression: Expression, bound: pd.DataFrame) -> YeastData:
    bound = bound.loc[bound.any(axis=1), bound.any(axis=0)]
    if bound.empty:
        raise InputError("No TF binds any gene at this threshold. Raise it.")
    binding = bound.astype(np.int8).rename_axis(index="gene", columns=None)
    return YeastData(expression.select_genes(binding.index), binding)


def _lee_binding(expression: Expression, threshold: float) -> pd.DataFrame:
    if not 0 < threshold <= 1:
        raise InputError(f"threshold is a p-value above 0 and at most 1, not {threshold!r}.")
    p_values = _read_lee(fetch("binding_by_gene.tsv.gz"))
    rows = zip(p_values.index, expression.names.positions(p_values.index), strict=True)
    gene_of = {orf: expression.genes[row] for orf, row in rows if row >= 0}
    return (p_values < threshold).groupby(gene_of, sort=False).any()


def _common_names() -> dict[str, str]:
    """{ORF: common name}, for names that belong to one ORF only."""
    table = pd.read_csv(fetch("annotations2.txt"), sep="\t", names=["orf", "name"]).dropna()
    table = table.drop_duplicates("orf").drop_duplicates("name", keep=False)
    table = table[~table["name"].isin(table["orf"])]
    return dict(zip(table["orf"].tolist(), table["name"].tolist(), strict=True))


@cache
def _read_spellman(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


@cache
def _read_lee(path: Path) -> pd.DataFrame:
    """ChIP p-values by ORF and TF. The unnamed columns between them hold ratios."""
    table = pd.read_csv(path, sep="\t", encoding="latin-1", skiprows=9, index_col=0)
    return table.loc[table.index.notna(), ~table.columns.str.startswith("Unnamed")].astype(float)


@cache
def _read_tu(path: Path) -> dict[str, np.ndarray]:
    import rdata

    parsed = rdata.parser.parse_file(path)

    def converted(part: rdata.parser.RObject) -> Any:
        return rdata.conversion.convert(replace(parsed, object=part), constructor_dict={})

    # The file is a linked list of named objects. Its R functions would warn if converted.
    arrays, link = {}, parsed.object
    while link.tag is not None:
        name, (value, link) = str(converted(link.tag)), link.value
        if name in ("data", "vars", "X", "annotation", "TransNames"):
            arrays[name] = np.asarray(converted(value))
    return arrays
