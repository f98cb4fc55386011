"""One time step, shared by simulation, training and scanning.

Translation and transcription are the same equation: a level x relaxes toward a target u,

    dx/dt = decay (u(t) - x).

If u is a straight line over a step of length h, then exactly

    x(t + h) = kept x(t) + early u(t) + late u(t + h),

with shares that add up to 1 and depend only on z = decay h.
"""

from typing import Any

import numpy as np

from regulab.runtime.compiled import inlined
from regulab.runtime.vector_math import ONE, exp

_SHORT = np.float32(0.01)
_HALF, _THIRD, _QUARTER, _FIFTH = (ONE / np.float32(n) for n in (2, 3, 4, 5))


@inlined
def step_shares(z: Any) -> tuple[Any, Any, Any]:
    """The shares (kept, early, late). Also works on arrays, as `step_shares.py_func`."""
    kept = exp(-z)
    # 1 - kept loses its digits on a short step, where the series takes over.
    series = z * _HALF * (ONE - z * _THIRD * (ONE - z * _QUARTER * (ONE - z * _FIFTH)))
    closed = ONE - (ONE - kept) / z
    late = (z < _SHORT) * series + (z >= _SHORT) * closed
    return kept, ONE - kept - late, late


@inlined
def step_slopes(z: Any, kept: Any, early: Any) -> tuple[Any, Any, Any]:
    """Derivatives of the three shares with respect to log decay."""
    return -z * kept, z * kept - early, early
