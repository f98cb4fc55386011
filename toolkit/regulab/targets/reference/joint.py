"""One gene's likelihood x prior: the function whose integral is the evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr

from regulab.data import FloatArray
from regulab.targets.grid import IntArray, Measurements
from regulab.targets.noise import LEAST_VARIANCE, noise_profile
from regulab.targets.priors import (
    BIAS,
    DECAY,
    FLOOR,
    GAIN,
    LOG_SCALE,
    NOISE,
    WEIGHT,
    GenePrior,
    pattern_bits,
)
from regulab.targets.scanning.curves import mrna_curves


@dataclass(frozen=True)
class GeneModel:
    """Parameters are (patterns, chains, rows of `priors`): every pattern's chains at once.

    Attributes:
        profiles: (draws, regulators, grid points), the log activities that training left possible.
        points: each sample's grid point.
        data: the gene's measurements, each array (samples,).
    """

    prior: GenePrior
    profiles: FloatArray
    times: FloatArray
    points: IntArray
    noise_mix: FloatArray
    data: Measurements

    @property
    def weight_rows(self) -> slice:
        return slice(WEIGHT, WEIGHT + len(self.prior.rates))

    @cached_property
    def free(self) -> FloatArray:
        """(patterns, 1, rows): 0 for the weights that a pattern holds at zero, otherwise 1."""
        bits = pattern_bits(len(self.prior.rates))
        free = np.ones((len(bits), 1, len(self.prior.mean)))
        free[:, 0, self.weight_rows] = bits
        return free

    def start(self, chains: int, random: np.random.Generator) -> FloatArray:
        """Scattered around the prior's mean."""
        scatter = random.normal(size=(len(self.free), chains, len(self.prior.mean)))
        parameters = (self.prior.mean + 0.5 * self.prior.sd * scatter) * self.free
        weights = parameters[..., self.weight_rows]
        weights[:] = np.where(self.prior.positive, np.abs(weights), weights)
        return parameters

    def log_prior(self, parameters: FloatArray) -> FloatArray:
        prior, weights = self.prior, parameters[..., self.weight_rows]
        apart = parameters - prior.mean
        for row in (FLOOR, GAIN):
            apart[..., row] -= prior.slope[row] * apart[..., DECAY]
        apart[..., BIAS] -= weights @ prior.slope[self.weight_rows]
        terms = -0.5 * (apart / prior.sd) ** 2 - prior.table()[LOG_SCALE]
        allowed = (weights * prior.positive >= 0).all(axis=-1)
        return np.where(allowed, (terms * self.free).sum(axis=-1), -np.inf)

    def log_likelihood(self, parameters: FloatArray, profile: IntArray) -> FloatArray:
        """`profile` says which draw of the regulators' profiles each chain is using."""
        flat = parameters.reshape(profile.size, -1)
        curves = mrna_curves(flat, self.profiles[profile.ravel()], self.times)
        seen = self.data.present > 0
        level = curves.reshape(profile.size, -1)[:, self.points[seen]]
        values, known = self.data.values[seen], self.data.known_variance[seen]

        shape = noise_profile.py_func(level, *self.noise_mix)  # type: ignore[attr-defined]
        variance = known + LEAST_VARIANCE + np.exp(flat[:, [NOISE]]) * shape
        terms = -0.5 * ((values - level) ** 2 / variance + np.log(2 * np.pi * variance))
        zero = values <= 0  # says only that the noise took the signal below zero
        terms[:, zero] = log_ndtr(-level[:, zero] / np.sqrt(variance[:, zero]))
        return terms.sum(axis=1).reshape(profile.shape)
