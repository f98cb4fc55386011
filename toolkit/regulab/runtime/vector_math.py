"""exp and log as plain arithmetic.

The C library's versions handle one number a call, which stops a loop from using vector
instructions and makes it several times slower. These keep the precision of their argument,
single or double, and pass NaN on.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from regulab.runtime.compiled import INLINED, inlined

# For each precision: its integer twin, mantissa bits, exponent bias, and terms of the two series.
_FORMATS = {
    types.float32: (np.float32, np.int32, 23, 127, 6, 4),
    types.float64: (np.float64, np.int64, 52, 1023, 12, 9),
}
_TWINS = {types.float32: types.int32, types.float64: types.int64}
_TWINS |= {integer: real for real, integer in _TWINS.items()}


@intrinsic
def _same_bits(typing_context: Any, value: Any) -> Any:
    """A float's bits as an integer, or the reverse."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))

    return _TWINS[value](value), generate


def exp(x: Any) -> Any:
    """In a kernel, arguments too large or small for the precision are clipped."""
    return np.exp(x)


def log(x: Any) -> Any:
    """In a kernel, only for positive arguments."""
    return np.log(x)


@overload(exp, jit_options=INLINED)
def _compiled_exp(x: Any) -> Callable[[Any], Any]:
    real, integer, mantissa, bias, terms, _ = _FORMATS[x]
    limit, per_ln2, ln2 = real(0.63 * bias), real(1 / math.log(2)), real(math.log(2))
    series = tuple(real(1 / math.factorial(power)) for power in range(terms, -1, -1))

    def compute(x: Any) -> Any:
        x = limit if x > limit else x
        x = -limit if x < -limit else x
        doublings = np.rint(x * per_ln2)
        rest = x - doublings * ln2
        total = series[0]
        for term in range(1, terms + 1):
            total = total * rest + series[term]
        return total * _same_bits(integer((np.int32(doublings) + bias) << mantissa))

    return compute


@overload(log, jit_options=INLINED)
def _compiled_log(x: Any) -> Callable[[Any], Any]:
    real, integer, mantissa, _, _, terms = _FORMATS[x]
    root_half, ln2, one = real(math.sqrt(0.5)).view(integer), real(math.log(2)), real(1)
    series = tuple(real(2 / (2 * power + 1)) for power in range(terms - 1, -1, -1))

    def compute(x: Any) -> Any:
        bits = _same_bits(x)
        doublings = np.int32(integer(bits - root_half) >> mantissa)
        rest = _same_bits(integer(bits - (integer(doublings) << mantissa)))
        ratio = (rest - one) / (rest + one)
        total = series[0]
        for term in range(1, terms):
            total = total * (ratio * ratio) + series[term]
        return total * ratio + real(doublings) * ln2 + (x - x)  # x - x keeps NaN

    return compute


ONE = np.float32(1)
"""Constants in single precision leave the precision of a result to the other operand."""


@inlined
def sigmoid(x: Any) -> Any:
    return ONE / (ONE + exp(-x))


@inlined
def softplus(x: Any) -> Any:
    return (x if x > 0 else x - x) + log(ONE + exp(-abs(x)))
