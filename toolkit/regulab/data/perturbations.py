"""What an experimenter did to a TF, and what that does to its protein."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regulab.runtime import InputError

USUAL_STRENGTH = {"knock-out": 1.0, "knock-down": 0.8, "overexpress": 5.0, "induce": 5.0}
"""The kinds of perturbation, and the strength of each unless one is stated."""

LEAK = 0.01
"""What a knock-out leaves, as a share of the TF's mean level. Genes respond to a logarithm."""

_MOST_STRENGTH = 1000


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Perturbation:
    """A change that was forced on one TF.

    Attributes:
        tf: its name.
        kind: "knock-out", "knock-down", "overexpress" or "induce".
        strength: for a knock-down, the share of the protein that is removed. For overexpression and
            induction, the protein that is added, in multiples of the TF's mean level. At 0, the
            kind's usual strength is taken: 0.8, or 5.
        time: when it begins, in the samples' unit of time. Induction needs one. Without one, it has
            been in force since before the first sample.

    Example:
        >>> str(rl.Perturbation("BEE", "induce", time=4))
        'BEE induce at 4'
    """

    tf: str
    kind: str
    strength: float = 0.0
    time: float | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.tf, str) and self.tf.strip()):
            raise InputError("A perturbation needs the name of a TF.")
        if self.kind not in USUAL_STRENGTH:
            raise InputError(f"A perturbation is {', '.join(USUAL_STRENGTH)}; not {self.kind!r}.")
        most = 1 if self.removes else _MOST_STRENGTH
        if not (_is_number(self.strength) and 0 <= self.strength <= most):
            allowed = "a share, up to 100%" if self.removes else f"a multiple, up to {most}x"
            raise InputError(f"The strength of {self.kind} is {allowed}; not {self.strength!r}.")
        if self.kind == "knock-out" and self.strength not in (0, 1):
            raise InputError(f"A knock-out is complete. For less, knock {self.tf} down.")
        if not (_is_number(self.time) or (self.time is None and self.kind != "induce")):
            raise InputError(f"Say when, with a number, as in '{self.tf} {self.kind} at 4'.")
        object.__setattr__(self, "strength", float(self.strength or USUAL_STRENGTH[self.kind]))
        object.__setattr__(self, "time", None if self.time is None else float(self.time))

    def __str__(self) -> str:
        """As a sample sheet or a scenario file states it."""
        words = [self.tf, self.kind]
        if self.strength != USUAL_STRENGTH[self.kind]:
            words.append(
                f"{100 * self.strength:.12g}%" if self.removes else f"{self.strength:.12g}x"
            )
        return " ".join(words if self.time is None else [*words, f"at {self.time:.12g}"])

    @property
    def removes(self) -> bool:
        """Whether it lowers the protein."""
        return self.kind.startswith("knock")

    def in_force(self, times: ArrayLike) -> NDArray[np.bool_]:
        """Whether it has begun. A sample taken at its very time shows the state before.

        Args:
            times: in the samples' unit.
        """
        return np.asarray(times, float) > (-np.inf if self.time is None else self.time)


def in_words(perturbations: Iterable[Perturbation]) -> str:
    """One condition's perturbations as a cell of a sample sheet. Empty if there are none."""
    return "; ".join(map(str, perturbations))


def protein_shares(
    perturbations: Iterable[Perturbation], times: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(kept, added), each (times,): what these perturbations of one TF do to its protein.

        protein(t) = kept(t) natural(t) + added(t) mean(natural)

    `natural` is the protein as it would have been. Simulation, training and advice all use this.
    """
    kept, added = np.ones(np.shape(times)), np.zeros(np.shape(times))
    for each in perturbations:
        strength = each.strength * each.in_force(times)
        kept *= 1 - strength * each.removes
        added += strength * (LEAK if each.removes else 1)
    return kept, added
