"""Describe genes' curves without any equation, by multivariate Student-t densities.

`smooth` asks only that a curve be smooth. `learn` fits a density to the genome's own curves, with
one centre: a mixture would give a tight regulon a cluster of its own, which no equation can beat.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, softmax

from regulab.data import FloatArray
from regulab.runtime.resources import require_memory
from regulab.targets.engine.scanning.job import Job
from regulab.targets.grid import IntArray, scale_levels
from regulab.targets.noise import PEAK, noise_profile
from regulab.targets.priors import log_total

_DEGREES_OF_FREEDOM = 15  # tails that allow one gene to be noisier than another
# The smooth class: length scales (on `Grid.clock`), variances relative to the typical gene's,
# and correlations between conditions.
_LENGTHS, _HEIGHTS, _LIKENESSES = (2, 4, 8), (0.15, 1, 2.5), (0.3, 0.9)
_LEAST_VARIANCE = 0.7  # in any direction, where the noise has variance 1
_HEAD_START = 1.0  # in nats: the smooth class knows the level of genes scaled to their peak
_EM_STEPS = 300
_NUMBERS_AT_ONCE = 2_000_000  # bounds the memory


class Curves(NamedTuple):
    """Genes' measurements on a scale where the noise has variance 1 at every level.

    Attributes:
        values: (genes, samples). A missing value is replaced by the gene's mean.
        log_jacobian: turns a density on this scale into one that compares with an evidence.
        hashes: see `Job.hashes`.
    """

    values: FloatArray
    missing: np.ndarray
    log_jacobian: FloatArray
    hashes: IntArray

    def take(self, rows: np.ndarray) -> "Curves":
        return Curves(*(each[rows] for each in self))


class Mixture(NamedTuple):
    """`scatter` is (parts, samples, samples): each part's covariance, but for the t's tails."""

    log_shares: FloatArray
    centres: FloatArray
    scatter: FloatArray

    def log_parts(self, curves: Curves) -> FloatArray:
        """(genes, parts): share x density. Missing values are integrated out exactly."""
        precision, log_volume = np.linalg.inv(self.scatter), np.linalg.slogdet(self.scatter)[1]
        gaps, samples = curves.missing.sum(axis=1), self.centres.shape[1]
        result = np.empty((len(gaps), len(self.centres)))
        for count in np.unique(gaps):
            rows, seen = np.flatnonzero(gaps == count), samples - count
            numbers = len(rows) * len(self.centres) * (samples + count**2)
            for chunk in np.array_split(rows, 1 + numbers // _NUMBERS_AT_ONCE):
                distance, extra = _mahalanobis(curves.take(chunk), self.centres, precision, count)
                result[chunk] = _log_student(distance, log_volume[:, None] + extra, seen).T
        return result + self.log_shares


def _mahalanobis(
    curves: Curves, centres: FloatArray, precision: FloatArray, gaps: int
) -> tuple[FloatArray, FloatArray | float]:
    """(parts, genes) of squared distance, and what the gaps add to the log determinant.

    The precision of the values that were seen is a Schur complement in that of all.
    """
    residual = (curves.values - centres[:, None]) * ~curves.missing
    whitened = residual @ precision
    distance = np.einsum("kgs,kgs->kg", residual, whitened)
    if not gaps:
        return distance, 0.0
    places = np.nonzero(curves.missing)[1].reshape(-1, gaps)
    block = precision[:, places[:, :, None], places[:, None]]
    at_gaps = np.take_along_axis(whitened, places[None], axis=2)[..., None]
    explained = (at_gaps * np.linalg.solve(block, at_gaps)).sum(axis=(2, 3))
    return distance - explained, np.linalg.slogdet(block)[1]


def _log_student(distance: FloatArray, log_volume: FloatArray, size: int) -> FloatArray:
    nu = _DEGREES_OF_FREEDOM
    constant = gammaln((nu + size) / 2) - gammaln(nu / 2) - size / 2 * np.log(nu * np.pi)
    return constant - log_volume / 2 - (nu + size) / 2 * np.log1p(distance / nu)


class Densities:
    """The two densities, for a job's samples and noise. `reference` are the genes to learn from."""

    def __init__(self, job: Job, reference: IntArray) -> None:
        self._job = job
        data = scale_levels(job.expression, reference)[0]
        seen = data.present > 0
        # Samples that only the TFs have would cost much, as gaps in every gene, and say nothing.
        self._samples = seen.any(axis=1)
        parts = len(_LENGTHS) * len(_HEIGHTS) * len(_LIKENESSES)
        require_memory(
            32 * parts * int(self._samples.sum()) ** 2, "This scan", "Use fewer samples."
        )
        self._levels = np.linspace(0, PEAK, 201)
        shape = noise_profile(self._levels, *job.fit.noise_mix)
        variance = np.exp(job.fit.typical_noise) * shape + np.median(data.known_variance[seen])
        self._noise_sd = np.sqrt(variance + 1e-3)
        self.reference = self.curves(reference)
        self._smooth = self._smooth_class()

    def curves(self, rows: IntArray) -> Curves:
        """The variance-stabilising transform: the integral of one over the noise's sd."""
        data = scale_levels(self._job.expression, rows)[0]
        levels, variance, present = (each[self._samples].T for each in data)
        # A value whose own error bar exceeds the gene's peak says nothing, on either side.
        vague = (present > 0) & (variance > PEAK**2)
        seen = (present > 0) & ~vague
        steps = np.diff(self._levels) * (1 / self._noise_sd[1:] + 1 / self._noise_sd[:-1]) / 2
        values = np.interp(levels, self._levels, np.append(0, np.cumsum(steps)))
        mean = (values * seen).sum(axis=1) / np.maximum(seen.sum(axis=1), 1)
        # The evidence gives a zero a probability, not a density, so a zero needs no Jacobian.
        log_sd = np.interp(levels, self._levels, np.log(self._noise_sd)) * (seen & (levels > 0))
        log_sd[vague] = np.log(2 * np.pi * variance[vague]) / 2
        filled = np.where(seen, values, mean[:, None])
        return Curves(filled, ~seen, -log_sd.sum(axis=1), self._job.hashes(rows))

    def _smooth_class(self) -> Mixture:
        """Matern 3/2 processes, plus a level, a start that soon fades, and the noise."""
        grid, values = self._job.fit.grid, self.reference.values
        condition, place = np.divmod(self._job.points[self._samples], len(grid.times))
        time, same = grid.clock[place], np.equal.outer(condition, condition)
        swing, lag = values.var(axis=1).mean(), np.abs(np.subtract.outer(time, time))
        start = swing / 2 * same * np.exp(-np.add.outer(time, time) / 2)
        always = np.eye(len(time)) + values.mean(axis=1).var() + start
        kernels = [(1 + 3**0.5 * lag / each) * np.exp(-(3**0.5) * lag / each) for each in _LENGTHS]
        scatter = [
            always + height * swing * kernel * np.where(same, 1, likeness)
            for kernel in kernels
            for height in _HEIGHTS
            for likeness in _LIKENESSES
        ]
        log_shares = np.full(len(scatter), -np.log(len(scatter)))
        return Mixture(
            log_shares, np.full((len(scatter), len(time)), values.mean()), np.array(scatter)
        )

    def smooth(self, curves: Curves) -> FloatArray:
        """Each gene's log density as some smooth curve."""
        return log_total(self._smooth.log_parts(curves)) + curves.log_jacobian

    def learn(self, weights: FloatArray) -> "Learned":
        """Fit each half of the reference genes, each gene counting for its weight."""
        halves = (self.reference.hashes % 2 == half for half in (0, 1))
        return Learned(*(self._fit(self.reference.take(own), weights[own]) for own in halves))

    def _fit(self, curves: Curves, weights: FloatArray) -> Mixture:
        """The weighted mean and covariance, with the smooth class as one more gene."""
        genes, usual = weights.sum() + 1, self._smooth
        centre = (weights @ curves.values + usual.centres[0]) / genes
        apart = curves.values - centre
        squares = (apart.T * weights) @ apart + usual.scatter.mean(axis=0)
        variances, axes = np.linalg.eigh(squares / genes)
        scatter = (axes * np.maximum(variances, _LEAST_VARIANCE)) @ axes.T
        return Mixture(np.zeros(1), centre[None], scatter[None])


class Learned(NamedTuple):
    """Densities fitted to the genes with even and with odd hashes."""

    even: Mixture
    odd: Mixture

    def log_density(self, curves: Curves) -> FloatArray:
        """Cross-fitted: each gene is judged by the density that has not seen it."""
        result = np.empty(len(curves.hashes))
        for half, mixture in enumerate((self.odd, self.even)):
            own = curves.hashes % 2 == half
            result[own] = log_total(mixture.log_parts(curves.take(own)))
        return result + curves.log_jacobian


def class_shares(log_densities: FloatArray) -> FloatArray:
    """The likeliest shares of the genes, for (genes, classes), by expectation maximisation."""
    densities, classes = softmax(log_densities, axis=1), log_densities.shape[1]
    shares = np.full(classes, 1 / classes)
    for _ in range(_EM_STEPS):
        shares *= 1 / (densities @ shares) @ densities / len(densities)
    return shares


def misfit_share(lead: FloatArray) -> float:
    """The share of genes that the equations plainly miss, by maximum likelihood.

    `lead` is each gene's log evidence under the equations, less its smooth log density.
    """
    ratio = _likelihood_ratio(lead)

    def slope(share: float) -> float:
        return float(((1 - ratio) / (share + (1 - share) * ratio)).sum())

    low, high = 1e-4, 1 - 1e-4
    return low if slope(low) <= 0 else high if slope(high) >= 0 else brentq(slope, low, high)


def misfit_chances(lead: FloatArray, share: float) -> FloatArray:
    """Each gene's probability of being among a `share` of misfits."""
    return share / (share + (1 - share) * _likelihood_ratio(lead))


def _likelihood_ratio(lead: FloatArray) -> FloatArray:
    return np.exp(np.clip(lead + _HEAD_START, -50, 50))
