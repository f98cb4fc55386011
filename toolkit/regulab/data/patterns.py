"""Number the patterns of links that a gene can have."""

import numpy as np

from regulab.data.expression import FloatArray


def pattern_bits(regulators: int) -> FloatArray:
    """(patterns, regulators) of 0 and 1. Bit i of a pattern's number is regulator i.

    A pattern therefore comes after all of its subsets.
    """
    return (np.arange(2**regulators)[:, None] >> np.arange(regulators) & 1).astype(float)
