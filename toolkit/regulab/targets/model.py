"""The choices that make up a model of transcription."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from regulab.runtime import InputError

Method = Literal["quick", "full"]
MOST_TFS = 8


@dataclass(frozen=True)
class Model:
    """What training and scanning assume. `Model()` is the default, `Model.paper()` the authors'.

    Attributes:
        untranslated: TFs whose activity does not follow their mRNA, such as p53. Their protein
            has a prior of its own, and any mRNA measurements of them are ignored.
        activators_only: weights may not be negative.
        hidden_factor: a full scan allows for one more regulator, which nobody measured.
        learn_priors: a full scan learns the priors on kinetics, weights and link rates from the
            genes at hand. If False, all priors are the paper's.
        trust_known: an unlisted training link is exactly zero, not merely unlikely.
        level_noise: the learned noise may grow with the level.
        learn_noise: add learned noise to any known variances. If False, they are all there is.
        robust: train, drop the training genes that the TFs cannot explain, and train again.
        separate_replicates: give each replicate TF profiles of its own.
    """

    untranslated: tuple[str, ...] = ()
    activators_only: bool = False
    hidden_factor: bool = True
    learn_priors: bool = True
    trust_known: bool = False
    level_noise: bool = True
    learn_noise: bool = True
    robust: bool = False
    separate_replicates: bool = False

    def __post_init__(self) -> None:
        names = self.untranslated
        object.__setattr__(self, "untranslated", (names,) if isinstance(names, str) else (*names,))

    @classmethod
    def paper(cls, **changes: Any) -> "Model":
        """The model of Titsias et al. (2012), with any changes."""
        model = cls(hidden_factor=False, learn_priors=False, trust_known=True, level_noise=False)
        return model.replace(**changes)

    def replace(self, **changes: Any) -> "Model":
        return replace(self, **changes)


def as_model(model: Model | str) -> Model:
    if isinstance(model, Model):
        return model
    if model not in ("default", "paper"):
        raise InputError(f'model must be "default", "paper" or a Model, not {model!r}.')
    return Model.paper() if model == "paper" else Model()


def check_method(method: str) -> None:
    if method not in ("quick", "full"):
        raise InputError(f'method must be "quick" or "full", not {method!r}.')
