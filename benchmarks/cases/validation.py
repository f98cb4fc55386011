"""Is the engine right? These cases are slow, and their remarks matter more than their times."""

from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from cases.targets import five_tfs
from harness import case

import regulab as rl
from regulab.targets import scanner


def _gaps(first: np.ndarray, second: np.ndarray) -> str:
    gaps = np.abs(first - second)
    return f"mean {gaps.mean():.4f}, 99th percentile {np.quantile(gaps, 0.99):.3f}"


@case("check: the full scan of 100 genes against brute force, run twice", repeats=1)
def scan_against_brute_force() -> Callable[[], object]:
    from references.brute_force import link_probabilities

    world = rl.simulate("paper", seed=4107)
    fit = rl.train(world.expression, world.known, model=rl.Model.equations_only())
    genes = world.truth.index.difference(fit.training_genes)[:100]
    found = rl.scan(fit, world.expression, genes=genes)

    def again(seed: int) -> np.ndarray:
        """With the same gene prior, which the reference shares."""
        with patch.object(scanner, "gene_prior", return_value=found.gene_prior):
            return rl.scan(fit, world.expression, genes=genes, seed=seed).links["probability"]

    def compare() -> str:
        runs = [link_probabilities(found, world.expression, 1300, seed) for seed in (1, 2)]
        first, second = (run.to_numpy().ravel() for run in runs)
        ours, reference = np.array([again(seed) for seed in range(5)]), (first + second) / 2
        tails = np.quantile(np.abs(ours - reference), 0.99, axis=1)
        return (
            f"5 scans against reference: {_gaps(ours, reference)} (one scan's is from "
            f"{tails.min():.3f} to {tails.max():.3f}); their mean against reference: "
            f"{_gaps(ours.mean(axis=0), reference)}; "
            f"the reference's runs against each other: {_gaps(first, second)}"
        )

    return compare


def _two_seeds(
    scenario: rl.Scenario | str, model: rl.Model | str = "default"
) -> Callable[[], object]:
    world = rl.simulate(scenario, seed=4107)
    fit = rl.train(world.expression, world.known, model=model)

    def compare() -> str:
        genes, gaps = world.truth.index[:300], []
        scans = [rl.scan(fit, world.expression, genes=genes, seed=seed) for seed in (1, 2)]
        for name in ("links", "restricted_links", "restricted_pairs"):
            first, second = (getattr(each, name)["probability"].to_numpy() for each in scans)
            gaps.append(f"{name}: {_gaps(first, second)}")
        return "; ".join(gaps)

    return compare


@case("check: a scan's Monte Carlo error, from two seeds on 300 genes", repeats=1)
def two_seeds() -> Callable[[], object]:
    return _two_seeds("paper")


@case("check: the same with three bystanders to each gene", repeats=1)
def two_seeds_bystanders() -> Callable[[], object]:
    return _two_seeds(rl.Scenario(bystanders=0.75))


@case("check: the same with five TFs", repeats=1)
def two_seeds_five_tfs() -> Callable[[], object]:
    return _two_seeds(five_tfs(1000), rl.Model.equations_only())


@case("check: Chib's method on 5 genes", repeats=1)
def chib_scan() -> Callable[[], object]:
    world = rl.simulate("paper", seed=4107)
    fit = rl.train(world.expression, world.known, model=rl.Model.equations_only())
    genes = world.truth.index.difference(fit.training_genes)[:5]
    fast = rl.scan(fit, world.expression, genes=genes).links["probability"]

    def compare() -> str:
        slow = rl.chib_scan(fit, world.expression, genes).links["probability"]
        return f"against the full scan: {_gaps(slow.to_numpy(), fast.to_numpy())}"

    return compare


@case("check: simulation-based calibration of training, 120 worlds", repeats=1)
def sampler_calibration() -> Callable[[], object]:
    from references.calibration import RANKS, Design, p_values, ranks

    chance = [[0.85, 0.85, 0.85, 0.15, 0.15, 0.15], [0.15, 0.15, 0.85, 0.85, 0.85, 0.15]]
    design = Design(chance, 2, [0, 2, 4, 7, 10, 14, 18])

    def calibrate() -> str:
        table = ranks(design, worlds=120, chains=2, draws=57, seed=1)
        tests, outside = p_values(table), table.isin([0, RANKS - 1]).to_numpy().mean()
        return (
            f"smallest of {len(tests)} p-values {tests.min():.2g} ({tests.idxmin()}); "
            f"truth outside all draws {outside:.1%} (expected {2 / RANKS:.0%})"
        )

    return calibrate
