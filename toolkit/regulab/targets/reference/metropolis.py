"""Metropolis chains over one gene's parameters and the draw of the TF profiles."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from regulab.data import FloatArray
from regulab.targets.grid import IntArray
from regulab.targets.reference.joint import Draws, GeneModel

_WARM_UP_ROUNDS, _HEATED_ROUNDS = 12, 6
_WANTED_ACCEPTANCE = 0.25
_KEPT_ROUNDS = 40


def joined(draws: list[Draws]) -> Draws:
    return Draws(*(np.concatenate(each, axis=1) for each in zip(*draws, strict=True)))


def spread_of(parameters: FloatArray, free: FloatArray) -> FloatArray:
    """A square root of each pattern's covariance. Rows held at zero get a harmless 1."""
    apart = parameters - parameters.mean(axis=1, keepdims=True)
    covariance = apart.mT @ apart / apart.shape[1]
    return np.linalg.cholesky(covariance + np.eye(free.shape[-1]) * (1 - free + 1e-8))


class Chains:
    """Several chains for every pattern, moved in step so that NumPy has arrays to work on."""

    def __init__(self, model: GeneModel, chains: int, random: np.random.Generator) -> None:
        self.model, self.random = model, random
        parameters = model.start(chains, random)
        profile = random.integers(len(model.profiles), size=parameters.shape[:2])
        self.now = model.judge(parameters, profile)
        self.spread = np.diag(model.prior.sd)
        self.stride = np.full((len(parameters), 1, 1), 0.4)

    def offer(self, parameters: FloatArray, profile: IntArray, power: float) -> NDArray[np.bool_]:
        """Metropolis's rule, with the likelihood to this power. Returns who took the offer."""
        now, new = self.now, self.model.judge(parameters, profile)
        gain = power * (new.log_likelihood - now.log_likelihood) + new.log_prior - now.log_prior
        taken = np.log(self.random.random(gain.shape)) < gain
        self.now = Draws._make(each.copy() for each in now)
        for kept, offered in zip(self.now, new, strict=True):
            kept[taken] = offered[taken]
        return taken

    def step(self, number: int, power: float = 1.0, tune: bool = False) -> None:
        """Offer nearby parameters or, every fourth time, any other draw of the profiles."""
        parameters, profile = self.now.parameters, self.now.profile
        if number % 4 == 3:
            other = self.random.integers(len(self.model.profiles), size=profile.shape)
            self.offer(parameters, other, power)
            return
        move = self.random.normal(size=parameters.shape) @ self.spread.mT * self.model.free
        taken = self.offer(parameters + self.stride * move, profile, power)
        if tune:
            self.stride *= np.exp(0.5 * (taken.mean(axis=1) - _WANTED_ACCEPTANCE))[:, None, None]

    def rescue_stragglers(self) -> None:
        """Restart each pattern's worst chains where its best ones are. Only for the warm-up."""
        height = self.now.log_likelihood + self.now.log_prior
        order, few = np.argsort(height, axis=1), height.shape[1] // 8
        order[:, :few] = order[:, order.shape[1] - few :]
        self.now = self.now.picked(order)


def sample(
    model: GeneModel,
    chains: int,
    steps: int,
    random: np.random.Generator,
    report: Callable[[float], None],
) -> Draws:
    """Spend half the steps on finding the posterior and its shape, and the rest on drawing."""
    walkers, length = Chains(model, chains, random), steps // 2 // _WARM_UP_ROUNDS
    for number in range(_WARM_UP_ROUNDS):
        report(0.5 * number / _WARM_UP_ROUNDS)
        # A weakened likelihood lets chains cross the valleys between poor fits and good ones.
        power, visited = 0.5 ** max(_HEATED_ROUNDS - 1 - number, 0), []
        for step in range(length):
            walkers.step(step, power, tune=True)
            visited.append(walkers.now)
        walkers.spread = spread_of(joined(visited[::2]).parameters, model.free)
        if number < _WARM_UP_ROUNDS - 2:
            walkers.rescue_stragglers()

    kept, length = [], steps // 2 // _KEPT_ROUNDS
    for number in range(_KEPT_ROUNDS):
        report(0.5 + 0.5 * number / _KEPT_ROUNDS)
        for step in range(length):
            walkers.step(number * length + step)
        kept.append(walkers.now)
    return joined(kept)
