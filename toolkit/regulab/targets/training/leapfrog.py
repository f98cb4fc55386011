"""Follow Hamilton's equations, with the velocity in the whitener's round coordinates."""

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.compiled import kernel, part
from regulab.runtime.lanes import LANES, as_lanes
from regulab.targets.training.curvature import Whitener
from regulab.targets.training.density import Scratch, log_density
from regulab.targets.training.problem import Problem


@part
def _push(whitener: Whitener, force: FloatArray, velocity: FloatArray, move: FloatArray) -> None:
    """Add a force on the position to the velocity, and leave the position's speed in `move`."""
    border, blocks = whitener.border, as_lanes(whitener.blocks)
    (shared, size), rows = border.shape, blocks.shape[1]
    for k in range(size):
        move[k] = 0
    for a in range(shared):
        change = np.float32(0)
        for k in range(size):
            change += border[a, k] * force[k]
        speed = velocity[a] = velocity[a] + change
        for k in range(size):
            move[k] += border[a, k] * speed
    for source, sink in ((force, velocity), (velocity, move)):
        out_of, into = (
            as_lanes(source[shared:].reshape(-1, LANES)),
            as_lanes(sink[shared:].reshape(-1, LANES)),
        )
        for block in range(len(blocks)):
            for a in range(rows):
                for b in range(rows):
                    into[block * rows + a] += blocks[block, a, b] * out_of[block * rows + b]


@kernel
def leapfrog(
    problem: Problem,
    whitener: Whitener,
    position: FloatArray,
    velocity: FloatArray,
    step_size: float,
    steps: int,
    scratch: Scratch,
) -> float:
    """Move `position` and `velocity` in place, and return the log density at the end."""
    force, move = np.empty_like(velocity), np.empty_like(velocity)
    density = 0.0
    for step in range(steps + 1):
        density = log_density(problem, position, scratch)
        kick = step_size if 0 < step < steps else step_size / 2
        for k in range(len(position)):
            force[k] = kick * scratch.gradient[k]
        _push(whitener, force, velocity, move)
        if step < steps:
            for k in range(len(position)):
                position[k] += step_size * move[k]
    return density
