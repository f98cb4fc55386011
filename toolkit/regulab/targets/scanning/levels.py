"""Draw the floor, gain, starting levels and noise, near where least squares puts them.

This is only a proposal. Its density enters each draw's weight, so its approximations cost
efficiency and never correctness.
"""

import numpy as np

from regulab.data import FloatArray
from regulab.runtime.compiled import inlined, part
from regulab.runtime.lane_math import at_least, exp, log, sigmoid, sqrt, square
from regulab.runtime.lanes import Lanes, as_lanes
from regulab.targets.noise import LEAST_VARIANCE, noise_profile
from regulab.targets.priors import FLOOR, GAIN, MEAN, NOISE, SD, WEIGHT, GenePrior
from regulab.targets.scanning.dynamics import DRIVEN, REMEMBERED
from regulab.targets.scanning.layout import Batch, Setting
from regulab.targets.scanning.pools import UNIFORM, random_lanes

_TINY = 1e-4
_SDS_PER_SCALE = 1.6


@part
def take_gene(setting: Setting, gene: FloatArray, log_noise: float, data: FloatArray) -> None:
    """Copy a gene's data, with rough weights for a pattern that needs this much noise.

    Noise depends on the true level. Under a pattern that fits, that is near each measurement;
    under one that needs far more noise than usual, it is nearer the gene's mean.
    """
    typical, mix, summed, count = setting.prior[MEAN, NOISE], setting.mix, 0.0, 1e-9
    for s in range(data.shape[1]):
        summed, count = summed + gene[0, s], count + gene[2, s]
    noise, trust = exp(typical), min(exp(0.5 * (typical + 0.5 - log_noise)), 1.0)
    for s in range(data.shape[1]):
        value, known, present = data[0, s], data[1, s], data[2, s] = (
            gene[0, s],
            gene[1, s],
            gene[2, s],
        )
        level = trust * max(value, 0.1) + (1 - trust) * max(summed / count, 0.1)
        profile = noise_profile(level, mix[0], mix[1], mix[2])
        data[3, s] = present / (known + noise * profile + LEAST_VARIANCE)


@part
def _draw_level(
    precision: Lanes, pull: Lanes, inflation: Lanes, uniform: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """From a logistic distribution cut at zero, like a Gaussian with mean pull / precision.

    Returns the level, one over the density of its log, and what it adds to the misfit.
    """
    best, sd = pull / precision, sqrt(inflation / precision)
    scale = sd / at_least(1.0 - best / sd, _SDS_PER_SCALE)
    centre = at_least(best / scale, -3.0)
    above = sigmoid(centre) * uniform
    level = scale * at_least(centre + log((1.0 - above) / above), _TINY)
    return level, scale / (uniform * (1.0 - above) * level), precision * square(level - best)


def ridge_table(prior: GenePrior) -> FloatArray:
    """Broad Gaussians in place of log-normal priors: precision, times mean, times mean again."""
    mean = np.exp(prior.mean)
    precision = 1 / (mean * np.expm1(1.3 * prior.sd)) ** 2
    return np.array([precision, precision * mean, precision * mean**2], np.float32)


@inlined
def _ridge(setting: Setting, row: int) -> tuple[float, float, float]:
    return setting.ridge[0, row], setting.ridge[1, row], setting.ridge[2, row]


@part
def draw_levels(setting: Setting, batch: Batch, draw: Lanes) -> Lanes:
    """Fill the draw's levels, not yet as logs, and its noise. Returns minus their log density.

    Names such as `fg` are weighted sums of products of the curves that multiply floor (f),
    gain (g) and start (s), and of the data (y).
    """
    curves, starts, data = as_lanes(batch.curves), as_lanes(batch.spare), batch.data
    first_start, zero = WEIGHT + len(setting.positive), 0.0 * draw[NOISE]
    (ff, fy, floor_yy), (gg, gy, gain_yy) = _ridge(setting, FLOOR), _ridge(setting, GAIN)
    ff, fy, gg, gy, fg, yy = (
        ff + zero,
        fy + zero,
        gg + zero,
        gy + zero,
        zero,
        floor_yy + gain_yy + zero,
    )
    count, s = 0.0, 0
    for row in range(first_start, len(draw)):
        start_ss, start_sy, start_yy = _ridge(setting, row)
        ss, sy, sf, sg = start_ss + zero, start_sy + zero, zero, zero
        while s < len(curves) and setting.conditions[s] == row - first_start:
            y, weight, start, g = data[0, s], data[3, s], curves[s, REMEMBERED], curves[s, DRIVEN]
            f = 1.0 - start
            ws, wf, wg = weight * start, weight * f, weight * g
            ff, fg, gg, fy, gy = ff + wf * f, fg + wf * g, gg + wg * g, fy + wf * y, gy + wg * y
            ss, sf, sg, sy = ss + ws * start, sf + ws * f, sg + ws * g, sy + ws * y
            start_yy, count, s = start_yy + weight * y * y, count + data[2, s], s + 1
        starts[4 * row], starts[4 * row + 1], starts[4 * row + 2], starts[4 * row + 3] = (
            ss,
            sf,
            sg,
            sy,
        )
        per_ss = 1.0 / ss  # eliminate this start from the equations
        ff, fg, gg = ff - sf * sf * per_ss, fg - sf * sg * per_ss, gg - sg * sg * per_ss
        fy, gy, yy = fy - sf * sy * per_ss, gy - sg * sy * per_ss, yy + start_yy - sy * sy * per_ss

    gg = at_least(gg, _TINY)
    precision, pull = at_least(ff - fg * fg / gg, _TINY), fy - fg * gy / gg
    misfit = at_least(yy - gy * gy / gg - pull * pull / precision, 0.0)
    pseudo = 2 / setting.prior[SD, NOISE] ** 2  # the noise prior, as samples that fit as expected
    inflation = (misfit + pseudo + 3.0) * (1 / (count + pseudo))
    log_weight = zero
    for row in range(len(draw)):
        if row == GAIN:
            precision, pull = gg, gy - fg * draw[FLOOR]
        elif row >= first_start:
            precision = starts[4 * row]
            pull = (
                starts[4 * row + 3]
                - starts[4 * row + 1] * draw[FLOOR]
                - starts[4 * row + 2] * draw[GAIN]
            )
        elif row != FLOOR:
            continue
        uniform = random_lanes(setting.pools, batch.random, UNIFORM)
        draw[row], weight_factor, added = _draw_level(precision, pull, inflation, uniform)
        log_weight, misfit = log_weight + log(weight_factor), misfit + added
    draw[NOISE] += setting.prior[MEAN, NOISE] + log((misfit + pseudo) * (1 / (count + pseudo)))
    return log_weight
