"""The public data sets by name, for `regulab data`."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from regulab.data import Expression
from regulab.datasets.bacillus import SporulationData, sporulation
from regulab.datasets.barenco import P53Data, p53
from regulab.datasets.fly import FlyData, fly_mesoderm
from regulab.datasets.yeast import YeastData, yeast_cell_cycle, yeast_metabolic_cycle


@dataclass(frozen=True)
class DataSet:
    """An entry of `CATALOGUE`.

    Attributes:
        description: what was measured.
        credit: whose data it is.
        load: returns the data, which it downloads if need be.

    Example:
        >>> rl.datasets.CATALOGUE["yeast-cell-cycle"].credit
        'Spellman et al. 1998; Lee et al. 2002'
    """

    description: str
    credit: str
    load: Callable[[], YeastData | FlyData | SporulationData | P53Data]

    def tables(self) -> dict[str, Expression | pd.DataFrame]:
        """The expression and link matrices, each under the stem of the file it belongs in."""
        return dict(vars(self.load()))


CATALOGUE = {
    "yeast-cell-cycle": DataSet(
        "Yeast cell cycle (cdc15 series) with ChIP binding",
        "Spellman et al. 1998; Lee et al. 2002",
        yeast_cell_cycle,
    ),
    "yeast-metabolic-cycle": DataSet(
        "Yeast metabolic cycle with standard errors and ChIP binding",
        "Tu et al. 2005; Harbison et al. 2004",
        yeast_metabolic_cycle,
    ),
    "fly-mesoderm": DataSet(
        "Fly embryo RNA-seq, with ChIP training genes for five TFs and DroID links",
        "Becker et al. 2018; Zinzen et al. 2009; Murali et al. 2011",
        fly_mesoderm,
    ),
    "sporulation": DataSet(
        "Bacillus subtilis sporulation, with curated targets of Spo0A and five sigma factors",
        "Nicolas et al. 2012; Arrieta-Ortiz et al. 2015",
        sporulation,
    ),
    "p53": DataSet(
        "Targets of p53 in irradiated human cells, with standard errors",
        "Barenco et al. 2006",
        p53,
    ),
}
"""The public data sets, under the names that `regulab data` takes."""
