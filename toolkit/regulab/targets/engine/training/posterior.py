"""Explore the training posterior: quickly by its mode, or in full by several chains."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regulab.data import FloatArray
from regulab.runtime import Progress, stage
from regulab.runtime.streams import stream
from regulab.targets.engine.training.chains import Chains
from regulab.targets.engine.training.convergence import convergence
from regulab.targets.engine.training.curvature import laplace_moves
from regulab.targets.engine.training.density import Scratch, log_density
from regulab.targets.engine.training.hmc import Run
from regulab.targets.engine.training.modes import find_mode
from regulab.targets.engine.training.problem import Problem
from regulab.targets.engine.training.series import ACTIVE, TARGET
from regulab.targets.fit_result import APART, MOST_R_HAT, PATIENCE, Diagnostics
from regulab.targets.grid import IntArray

_QUICK_STEPS = 150  # of L-BFGS
_QUICK_DRAWS = 64  # enough for a band
# A joint mode fits some of the noise, so it lies off centre and its curvature is too sure. This
# factor on the standard deviations was set on simulations, for bands that hold the truth.
_QUICK_SPREAD = 2.0
_ROUND = 25  # draws between reports of progress, at which the user can cancel
_FIRST_CHECK, _GROWTH = 125, 1.3  # checking costs time, so it is done ever more rarely
_WANTED_ESS = 500  # a margin over what counts as converged
_HOPELESS = 3  # give up if so many times the most draws would not do
_NUMBERS_A_CHAIN, _USUAL_DRAWS = 8_000_000, (1000, 10_000)  # bound the time and the memory


class Posterior(NamedTuple):
    positions: FloatArray  # (chains, draws, unknowns)
    mrna: FloatArray  # (chains, draws, regulators, grid points)
    protein: FloatArray  # the same, each curve with mean 1
    diagnostics: Diagnostics | None


def regulator_curves(problem: Problem, positions: FloatArray) -> tuple[FloatArray, FloatArray]:
    scratch, regulators = Scratch.fitting(problem), problem.regulators
    no_genes = problem._replace(link_chance=problem.link_chance[:0])
    curves = np.empty((2, *positions.shape[:-1], regulators, len(problem.shares)), np.float32)
    for draw in np.ndindex(positions.shape[:-1]):
        log_density(no_genes, positions[draw].astype(float), scratch)
        for kind, layer in enumerate((TARGET, ACTIVE)):
            curves[kind][draw] = scratch.tf_block[layer, :, :regulators].T
    return curves[0], curves[1] / (curves[1] @ problem.shares.astype(np.float32))[..., None]


def at_mode(problem: Problem, seed: int) -> Posterior:
    """The same mode as `around_mode` finds."""
    positions = find_mode(problem, stream(seed, "quick training"), _QUICK_STEPS)[None, None]
    return Posterior(positions, *regulator_curves(problem, positions), None)


def around_mode(problem: Problem, seed: int, progress: Progress) -> Posterior:
    """The mode, and draws from Laplace's approximation there, widened."""
    random = stream(seed, "quick training")
    progress(0.0, "Fitting the TF profiles")
    mode = find_mode(problem, random, _QUICK_STEPS)
    progress(0.8, "Fitting the TF profiles")
    moves = laplace_moves(problem, mode, random.standard_normal((_QUICK_DRAWS, problem.size)))
    moves[0] = 0
    positions = (mode + _QUICK_SPREAD * moves)[None]
    return Posterior(positions, *regulator_curves(problem, positions), None)


def usual_draws(problem: Problem) -> int:
    """The most draws for a chain, if the user names none."""
    return int(np.clip(_NUMBERS_A_CHAIN // problem.size, *_USUAL_DRAWS))


def by_chains(
    problem: Problem, count: int, most_draws: int, seed: int, progress: Progress
) -> Posterior:
    """Sample until the diagnostics pass, or each chain has `most_draws`, or plainly needs more.

    Slow chains learn their mass matrix again, ever more rarely. Chains that are stuck in a mode of
    no weight are moved, once, and then all start their draws afresh.
    """
    chains = Chains(problem, count, seed, stage(progress, 0, 0.25))
    kept, moved, spent, next_adaptation = _Draws(problem), 0, 0, PATIENCE
    while True:
        wanted = min(max(int(_GROWTH * kept.count), _FIRST_CHECK), most_draws)
        while kept.count < wanted:
            progress(0.25 + 0.75 * spent / (spent + 250), f"Sampling: {kept.count} draws a chain")
            kept.add(chains.run(min(_ROUND, wanted - kept.count)))
            spent += _ROUND
        # Every other sampled point foretells the verdict on all points, in far less time.
        checks = kept.diagnose(np.unique(problem.points)[::2])
        are_apart = not moved and kept.count >= PATIENCE and checks.r_hat > APART
        if are_apart and (moved := chains.leave_minor_modes(kept.joined()[0], kept.together())):
            kept = _Draws(problem)
        elif _may_stop(checks, most_draws):
            checks = replace(kept.diagnose(problem.followed), moved_chains=moved)
            if _may_stop(checks, most_draws):
                return Posterior(*kept.joined(), checks)
        elif kept.count >= next_adaptation:
            chains.adapt_to(kept.joined()[0])
            next_adaptation *= 4


def _may_stop(checks: Diagnostics, most_draws: int) -> bool:
    if checks.draws >= most_draws or (checks.converged and checks.ess >= _WANTED_ESS):
        return True
    # R-hat's excess over 1 falls as one over the number of draws, if the chains mix at all.
    needed = checks.draws * (checks.r_hat - 1) / (MOST_R_HAT - 1)
    return checks.draws >= PATIENCE and not needed < _HOPELESS * most_draws


class _Draws:
    """What the chains have drawn so far."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.count, self.divergences = problem, 0, 0
        self._rounds: list[tuple[FloatArray, FloatArray, FloatArray]] = []

    def add(self, runs: list[Run]) -> None:
        positions = np.array([run.positions for run in runs])
        self._rounds.append((positions, *regulator_curves(self.problem, positions)))
        self.count += positions.shape[1]
        self.divergences += sum(run.divergences for run in runs)

    def joined(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Positions, mRNA and protein, as in a Posterior."""
        if len(self._rounds) > 1:
            positions, mrna, protein = map(np.hstack, zip(*self._rounds, strict=True))
            self._rounds = [(positions, mrna, protein)]
        return self._rounds[0]

    def together(self) -> FloatArray:
        """(chains, chains): 1 for two chains in the same mode."""
        protein = self.joined()[2][..., np.unique(self.problem.points)]
        same = np.eye(len(protein))
        for one, other in combinations(range(len(protein)), 2):
            r_hat = convergence(protein[[one, other]]).r_hat.max()
            same[one, other] = same[other, one] = r_hat <= APART
        return same

    def diagnose(self, points: IntArray) -> Diagnostics:
        """On the protein at these grid points, one TF at a time to save memory."""
        tfs = np.moveaxis(self.joined()[2], 2, 0)
        bulk, tail, r_hat = np.hstack([convergence(protein[..., points]) for protein in tfs])
        return Diagnostics(
            ess=float(np.median(bulk)),
            r_hat=float(r_hat.max()),
            divergences=self.divergences,
            chains=tfs.shape[1],
            draws=self.count,
            least_ess=float(min(bulk.min(), tail.min())),
        )
