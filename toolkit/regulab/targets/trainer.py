"""Training, from the user's tables to a Fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regulab.data import ExpressionSource, Network, Source
from regulab.data.phrases import counted
from regulab.runtime import InputError, Progress, silent, stage
from regulab.runtime.resources import one_blas_thread, require_memory
from regulab.runtime.streams import check_seed
from regulab.targets.engine.scanning.job import Job
from regulab.targets.engine.training.inputs import Inputs, gather, trainable
from regulab.targets.engine.training.posterior import (
    Posterior,
    around_mode,
    by_chains,
    usual_draws,
)
from regulab.targets.engine.training.problem import Problem, from_blocks
from regulab.targets.engine.training.summary import fit_at_mode, summarise
from regulab.targets.fit_result import Fit
from regulab.targets.genome.choices import choose, unsigned, with_stated_signs
from regulab.targets.grid import KNOWN_VARIANCE, LONGEST_STEP, PRESENT
from regulab.targets.model import Method, Model, as_model, check_method
from regulab.targets.priors import NOISE


def train(
    expression: ExpressionSource,
    known: Source | None = None,
    *,
    tfs: Sequence[str] | None = None,
    method: Method = "full",
    model: Model | str = "default",
    chains: int = 4,
    max_draws: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """Infer each TF's protein profile from its mRNA and from genes with roughly known links.

    Where the model as given misses the known genes, hiding some of them decides for each TF
    whether its activity follows its mRNA and which signs it uses. `Fit.choices` says what changed.

    Args:
        expression: an Expression, or anything that `read_expression` reads.
        known: the training genes' links. Without them the TFs' mRNA is all there is to go on.
        tfs: the TFs to model, if not every column of `known`.
        method: "full" samples the posterior. "quick" finds its mode, in a fraction of the time.
        model: "default", "paper" or a Model.
        chains: how many a full fit runs.
        max_draws: a full fit samples until its diagnostics pass, or each chain has this many draws.
            By default that is from 1,000 for a large problem to 10,000 for a small one.
        seed: the same seed gives the same result.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        A Fit, whose `profiles` has each TF's curves with 95% bands. `scan` takes it next.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> fit.profiles.columns.tolist()
        ['tf', 'condition', 'time', 'kind', 'mean', 'lower', 'upper']
    """
    check_method(method)
    check_seed(seed)
    if not (1 <= chains <= 64 and (max_draws is None or max_draws >= 8)):
        raise InputError("Training takes `chains=` of 1 to 64, and `max_draws=` of 8 or more.")
    inputs = gather(expression, known, tfs, as_model(model), LONGEST_STEP[method])
    everyone = inputs.known
    inputs = _on_enough_genes(inputs)
    budget = _budget(inputs, chains, max_draws) if method == "full" else 0
    progress(0.0, "Fitting the TF profiles")

    def fitted(inputs: Inputs, progress: Progress) -> Fit:
        def explore(inputs: Inputs, progress: Progress) -> tuple[Problem, Posterior]:
            problem = inputs.problem()
            if method == "quick":
                return problem, around_mode(problem, seed, progress)
            return problem, by_chains(problem, chains, budget, seed, progress)

        if inputs.model.robust and len(everyone):
            inputs = _without_misfits(inputs, *explore(inputs, stage(progress, 0, 0.6)))
            progress = stage(progress, 0.6, 1)
        return summarise(inputs, *explore(inputs, progress), everyone)

    with one_blas_thread():
        fit = None
        if inputs.model.learn_from_known and len(everyone):
            model, stated = with_stated_signs(inputs.model, everyone)
            inputs = replace(inputs, model=model, choices=stated)
            # The choice starts from a quick fit, which is the answer too if nothing changes.
            fit = fitted(inputs, stage(progress, 0, 0.1)) if method == "quick" else None
            job = Job(
                fit or replace(fit_at_mode(inputs, seed), known=everyone), inputs.expression, seed
            )
            model, chosen = choose(job, stage(progress, 0.1, 0.2))
            if chosen:
                inputs, fit = _after_choices(inputs, model, chosen, everyone), None
        fit = fit or fitted(inputs, stage(progress, 0.2, 1))
    progress(1.0, "Trained")
    return fit


def _after_choices(inputs: Inputs, model: Model, chosen: dict[str, str], known: Network) -> Inputs:
    choices = (*inputs.choices, *chosen.values())
    if tfs := unsigned(chosen, inputs.model, known):
        choices += (
            "These choices help to rank genes, and do not show whether a TF really activates or "
            f"represses. So the links of {', '.join(tfs)} get no sign.",
        )
    return replace(inputs, model=model, choices=choices, unsigned=tfs)


def _on_enough_genes(inputs: Inputs) -> Inputs:
    used = trainable(inputs.known, inputs.model)
    if len(used) == len(inputs.known):
        return inputs
    note = f"The profiles were fitted to {len(used)} of the {len(inputs.known):,} known genes."
    return replace(inputs, known=used, notes=(*inputs.notes, note))


def _budget(inputs: Inputs, chains: int, max_draws: int | None) -> int:
    """The most draws for a chain. Refuses what would not fit into memory."""
    problem = inputs.problem()
    budget = max_draws or usual_draws(problem)
    numbers = problem.size + 3 * problem.regulators * len(problem.shares)
    require_memory(
        8 * numbers * chains * budget + 16 * problem.size * problem.shared_size,
        "Training",
        "Use fewer training genes or conditions, or a lower `max_draws=`.",
    )
    return budget


def _without_misfits(inputs: Inputs, problem: Problem, posterior: Posterior) -> Inputs:
    """The robust fit's second stage: only genes that needed little learned noise.

    "Little" is below the mean known variance, or without one, below the median gene's. So that
    something is left to train on, the best quarter always stays.
    """
    genes = len(inputs.known)
    log_noise = from_blocks(problem.split(posterior.positions)[2], genes)[:, :, NOISE]
    learned = np.exp(log_noise.mean(axis=(0, 1)))
    present = problem.data[:, PRESENT] > 0
    known = problem.data[:, KNOWN_VARIANCE][present].mean()
    kept = learned <= max(known or np.median(learned), np.quantile(learned, 0.25))
    note = f"The robust fit kept {counted(int(kept.sum()), 'training gene')} of {genes}."
    return replace(inputs, known=inputs.known[kept], notes=(*inputs.notes, note))
