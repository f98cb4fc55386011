"""Link weights in terms of numbers that a sampler may move freely."""

from typing import Any

from regulab.runtime.compiled import inlined
from regulab.runtime.lane_math import sigmoid, softplus

SHARPNESS = 3.0


@inlined
def positive_weight(free: Any) -> tuple[Any, Any]:
    """An activator's weight, and its slope in the free number."""
    return softplus(SHARPNESS * free) / SHARPNESS, sigmoid(SHARPNESS * free)
