"""How a measurement's learned variance depends on the true level."""

from typing import Any

from regulab.runtime.compiled import inlined
from regulab.runtime.lane_math import sigmoid, softplus

PEAK = 5.0
"""Inside the library every gene is scaled to peak here, so that priors need no units."""

LEAST_VARIANCE = 1e-5
_PER_TYPICAL_LEVEL = 2 / PEAK
_TAIL_LINEAR, _TAIL_CUBIC = 1.5976, 0.070566


@inlined
def noise_profile(level: Any, constant: Any, linear: Any, quadratic: Any) -> Any:
    """A mix of background, counting and proportional noise, whose three shares add up to 1.

    It is 1 at half the peak. Each gene multiplies it by a variance of its own.
    """
    relative = level * _PER_TYPICAL_LEVEL
    return constant + relative * (linear + relative * quadratic)


@inlined
def log_chance_of_zero(z: Any) -> tuple[Any, Any]:
    """The log chance that a level z standard deviations above zero reads as zero, and its slope.

    A zero says only that the signal was lost in the noise. Read as an exact value, it would drag
    low levels down. A logistic curve with a cubic term stands in for the normal tail.
    """
    log_odds = z * (_TAIL_LINEAR + _TAIL_CUBIC * z * z)
    return -softplus(log_odds), -sigmoid(log_odds) * (_TAIL_LINEAR + 3 * _TAIL_CUBIC * z * z)
