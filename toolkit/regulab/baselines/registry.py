"""The one list of baselines. It loads no method until one runs, so `--help` can read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from regulab import baselines

if TYPE_CHECKING:
    from regulab.baselines.problem import TfSource
    from regulab.baselines.result import Baseline
    from regulab.data import ExpressionSource, Inputs


@dataclass(frozen=True)
class Method:
    """A baseline, to be called like the function of its name in `regulab.baselines`.

    Attributes:
        simple: it fits nothing, and so is cheap enough to run beside every analysis.
        needs_known: it cannot run on the TFs' names alone.
        needs_mrna: every TF must have a row in the expression data.
    """

    name: str
    simple: bool = False
    needs_known: bool = False
    needs_mrna: bool = True

    @property
    def label(self) -> str:
        """The name as plots and reports show it."""
        return self.name.replace("_", " ")

    def suits(self, inputs: "Inputs") -> bool:
        """Whether these inputs have the known links and the TF mRNA that it needs."""
        has_known = inputs.links is not None and bool(inputs.links.any(axis=None))
        has_mrna = all(inputs.expression.find(tf) is not None for tf in inputs.tfs)
        return (has_known or not self.needs_known) and (has_mrna or not self.needs_mrna)

    def __call__(
        self, expression: "ExpressionSource", tfs: "TfSource", **options: Any
    ) -> "Baseline":
        return getattr(baselines, self.name)(expression, tfs, **options)


METHODS = {
    method.name: method
    for method in (
        Method("maximum_likelihood"),
        Method("sparse_regression"),
        Method("regression"),
        Method("correlation", simple=True),
        Method("lagged_correlation", simple=True),
        Method("resemblance", simple=True, needs_known=True, needs_mrna=False),
        Method("variance", simple=True, needs_mrna=False),
    )
}
"""Every baseline by name, with what it needs."""
