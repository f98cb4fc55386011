"""Number and name the patterns of links that a gene can have."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from regulab.data.expression import FloatArray

NO_TFS = "none"


def pattern_bits(regulators: int) -> FloatArray:
    """(patterns, regulators) of 0 and 1. Bit i of a pattern's number is regulator i.

    A pattern therefore comes after all of its subsets.
    """
    return (np.arange(2**regulators)[:, None] >> np.arange(regulators) & 1).astype(float)


def pattern_names(tfs: Sequence[str], patterns: NDArray | None = None) -> list[str]:
    """Such as "ANT+BEE", for each row of (patterns, TFs). By default, for every pattern."""
    rows = pattern_bits(len(tfs)) if patterns is None else patterns
    return ["+".join(compress(tfs, bits)) or NO_TFS for bits in rows]
