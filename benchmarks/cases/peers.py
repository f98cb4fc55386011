"""Other programs on the same data. They need the extra `peers`: pip install -e '.[peers]'."""

import importlib.util
import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from harness import case

import regulab as rl

# Whether TF activities are estimated from the known links, and tau, the mRNA's lifetime.
_INFERELATOR_SETTINGS = (False, 1.0), (False, 2.5), (False, 6.0), (True, 2.5)


def _require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise SystemExit(f"{package} is not installed")


@case("NumPyro's NUTS on the same training model, three data sets", repeats=1)
def numpyro_training() -> Callable[[], object]:
    _require("numpyro")

    def compare() -> str:
        ratios, reports = zip(*map(_against_numpyro, (801, 802, 803)), strict=True)
        return f"median {np.median(ratios):.0f} times (target 50). {'. '.join(reports)}"

    return compare


def _against_numpyro(seed: int) -> tuple[float, str]:
    from peers.numpyro_peer import numpyro_log_density, sample_proteins
    from references.training_model import named_unknowns, plain_training, scattered_positions

    from regulab.targets.engine.training import posterior
    from regulab.targets.engine.training.convergence import convergence
    from regulab.targets.engine.training.density import Scratch, log_density
    from regulab.targets.engine.training.inputs import gather
    from regulab.targets.engine.training.modes import find_mode

    world, random, model = rl.simulate("paper", seed), np.random.default_rng(0), rl.Model()
    rl.train(world.expression, world.known, max_draws=8)
    inputs, genes = gather(world.expression, world.known, None, model, 0.5), len(world.known)
    problem, offsets = inputs.problem(), []
    given = plain_training(problem, inputs.grid, model, genes)
    for position in scattered_positions(problem, genes, find_mode(problem, random, 100), 5, random):
        values, log_jacobian = named_unknowns(problem, given, position)
        engine = log_density(problem, position, Scratch.fitting(problem))
        offsets.append(numpyro_log_density(given, values) + log_jacobian - engine)
    if np.ptp(offsets) > 0.1:
        raise SystemExit("NumPyro's log density is not the engine's plus a constant")

    # NumPyro starts near a mode, as our chains do.
    protein, seconds, divergences = sample_proteins(given, values, chains=4, warm_up=500, draws=500)
    ess, _, r_hat = convergence(protein)
    theirs = np.median(ess) / seconds
    # Both pay for one warm-up, so the ratio is fair only at the same effective sample size.
    with patch.object(posterior, "_WANTED_ESS", np.median(ess)):
        start = time.process_time()
        fit = rl.train(world.expression, world.known)
        ours = fit.diagnostics.ess / (time.process_time() - start)
    gap = np.abs(protein.mean(axis=(0, 1)) - fit.protein_draws.mean(axis=(0, 1)))
    caveat = "NOT converged, so the ratio flatters us: " if r_hat.max() > 1.1 else ""
    return ours / theirs, caveat + (
        f"{seconds:.0f} CPU s without compiling, median ESS {np.median(ess):.0f}, largest R-hat "
        f"{r_hat.max():.3f}, {divergences} divergences; ESS a second {theirs:.2f}, ours {ours:.0f} "
        f"(of {fit.diagnostics.ess:.0f}); mean profiles differ by "
        f"{np.mean(gap / protein.std(axis=(0, 1))):.2f} sd on average"
    )


@case("check: the Inferelator on 1000 genes, at four settings", repeats=1)
def inferelator() -> Callable[[], object]:
    _require("inferelator")
    from peers.inferelator_peer import inferelator_links

    world = rl.simulate("paper", seed=1)
    found = rl.scan(rl.train(world.expression, world.known), world.expression)

    def try_settings() -> str:
        reports = []
        for activities, tau in _INFERELATOR_SETTINGS:
            start = time.process_time()
            links = inferelator_links(world.expression, world.known, "bbsr", activities, tau)
            seconds, source = time.process_time() - start, "activities" if activities else "mRNA"
            auc = rl.roc(links, world.truth).auc
            reports.append(f"{auc:.3f} ({source}, tau {tau:g}, {seconds:.0f} CPU s)")
        return f"pooled AUC {', '.join(reports)}; ours {rl.roc(found.links, world.truth).auc:.3f}"

    return try_settings
