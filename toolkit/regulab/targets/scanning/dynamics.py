"""Solve the transcription equation, up to the three levels that enter it linearly:

m(t) = start x remembered(t) + floor x (1 - remembered(t)) + gain x driven(t)
"""

from regulab.kinetics.step import step_shares
from regulab.runtime.compiled import part
from regulab.runtime.lane_math import exp, sigmoid
from regulab.runtime.lanes import Lanes
from regulab.data import FloatArray
from regulab.targets.grid import IntArray
from regulab.targets.priors import BIAS, DECAY, WEIGHT

REMEMBERED, DRIVEN = 0, 1


@part
def solve(
    steps: FloatArray,
    points: IntArray,
    log_protein: Lanes,
    draw: Lanes,
    linked: IntArray,
    responses: Lanes,
    curves: Lanes,
) -> None:
    """Fill `curves` at each sample. `linked` lists the rows of the pattern's weights."""
    for point in range(len(log_protein)):
        responses[point] = draw[BIAS]
    for row in linked:
        weight = draw[row]
        for point in range(len(log_protein)):
            responses[point] += weight * log_protein[point, row - WEIGHT]
    for point in range(len(log_protein)):
        responses[point] = sigmoid(responses[point])

    decay, step, sample = exp(draw[DECAY]), steps[0], 0
    kept, early, late = step_shares(decay * step)
    for first in range(0, len(log_protein), len(steps) + 1):
        remembered, driven = 1.0 + 0.0 * decay, 0.0 * decay
        for n in range(len(steps) + 1):
            if n:
                if steps[n - 1] != step:
                    step = steps[n - 1]
                    kept, early, late = step_shares(decay * step)
                driven = kept * driven + (
                    early * responses[first + n - 1] + late * responses[first + n]
                )
                remembered = kept * remembered + 1e-10  # tiny numbers are slow to compute with
            while sample < len(points) and points[sample] == first + n:
                curves[sample, REMEMBERED], curves[sample, DRIVEN] = remembered, driven
                sample += 1
