"""Mark a mystery's probabilities against what can be reached on that very draw."""

import numpy as np
import pandas as pd

import regulab as rl
from regulab.classroom.mystery import Mystery
from regulab.data import Expression

UNMENDED_SHARE = 0.35
NEAR_ENOUGH = 0.25
"""How far short of the mended analysis, as a share of the gap, still earns full marks."""


class Yardstick:
    """Three Brier scores on one student's data, between which marks rise in straight lines.

    Attributes:
        ignorant: from giving every link the true share of links. It earns nothing.
        unmended: from the analysis that overlooks the fault. It earns `UNMENDED_SHARE`.
        mended: from the same analysis with the fault put right. It earns everything.
    """

    def __init__(self, mystery: Mystery) -> None:
        self._mystery = mystery
        self._truth = mystery.truth.stack().rename_axis(["gene", "tf"])
        untranslated = mystery.fault.tfs if mystery.fault.kind == "untranslated" else ()
        self.ignorant = float(self._truth.var(ddof=0))
        self.unmended = self.brier(self._analyse(mystery.expression, ()))
        self.mended = self.brier(self._analyse(mystery.mended(), untranslated))

    def _analyse(self, expression: Expression, untranslated: tuple[str, ...]) -> pd.DataFrame:
        model = rl.Model(untranslated=untranslated)
        fit = rl.train(expression, self._mystery.known, method="quick", model=model)
        return rl.scan(fit, expression).links

    def _probabilities(self, links: pd.DataFrame) -> pd.Series:
        return links.set_index(["gene", "tf"])["probability"].reindex(self._truth.index)

    def brier(self, links: pd.DataFrame) -> float:
        """A link without a probability counts as a half, so leaving out hard ones gains nothing."""
        return float(np.mean((self._probabilities(links).fillna(0.5) - self._truth) ** 2))

    def mark(self, links: pd.DataFrame) -> tuple[float, str]:
        """The share of the marks that these probabilities earn, and why."""
        if (absent := self._probabilities(links).isna()).all():
            return 0.0, "These probabilities are not for the genes in your data."
        brier = self.brier(links)
        full = self.mended + NEAR_ENOUGH * (self.unmended - self.mended)
        share = np.interp(brier, [full, self.unmended, self.ignorant], [1, UNMENDED_SHARE, 0])
        verdict = (
            f"Yours is {brier:.3f}; lower is better. On your data, overlooking the fault gives "
            f"{self.unmended:.3f} and mending it {self.mended:.3f}."
        )
        if absent.any():
            verdict += f" {absent.sum()} links had no probability, and counted as 0.5."
        return float(share), verdict
