"""Print how well the 2012 method ranks links, and whether its probabilities and bands hold.

The data is simulated, with seeds that played no part in building the method.
"""

import argparse

import numpy as np
import pandas as pd

import regulab as rl


def random_tfs(seed: int, count: int = 4) -> rl.Scenario:
    """Some TFs and a hidden one with peaks at random, two of them moved in a second condition."""
    random = np.random.default_rng(seed)

    def peak() -> np.ndarray:
        distance = (np.arange(8) - random.uniform(1, 6.5)) / random.uniform(0.8, 1.8)
        return -4.5 + 5 * np.exp(-0.5 * distance**2) + random.normal(0, 0.4, 8)

    factors = [
        rl.Factor(
            name,
            random.uniform(0.5, 1.3),
            [peak() for _ in range(1 + (name in "AB"))],
            hidden=name == "U",
        )
        for name in "ABCDEF"[:count] + "U"
    ]
    return rl.Scenario(factors=factors, times=np.linspace(0, 18, 13), link_rate=0.3)


QUICK, CROWDED = {"method": "quick"}, rl.Scenario(bystanders=0.75)
ONE_COURSE = rl.Scenario(overlaps=[0])
# Name: scenario, options of `train`, and number of seeds.
ROWS = {
    "paper scenario": ("paper", {}, 10),
    "the same, equations only": ("paper", {"model": rl.Model.equations_only()}, 10),
    "the same, quick method": ("paper", QUICK, 10),
    "the same, quick, equations only": ("paper", QUICK | {"model": rl.Model.equations_only()}, 10),
    "the same, the paper's model": ("paper", {"model": "paper"}, 5),
    "three bystanders to each gene": (CROWDED, {}, 10),
    "bystanders, quick method": (CROWDED, QUICK, 10),
    "bystanders, the paper's model, quick": (CROWDED, QUICK | {"model": "paper"}, 10),
    "one condition, quick": (ONE_COURSE, QUICK, 20),
    "one condition, half bystanders, quick": (ONE_COURSE.replace(bystanders=0.5), QUICK, 20),
    "first condition only": (rl.Scenario(overlaps=[0.5]), {}, 5),
    "second condition only": (ONE_COURSE, {}, 5),
    "no UNK": (rl.Scenario(unk_reach=0), {}, 5),
    "UNK on half the genes": (rl.Scenario(unk_reach=0.5), {}, 5),
    "ten times the noise": (rl.Scenario(noise=0.25), {}, 5),
    "four random TFs, 30% of links": (random_tfs, {}, 5),
}
COLUMNS = (
    "data | pooled AUC | calibration error (worst) | links at 0.9 (real) | band coverage | "
    "band width | converged"
)


def score(scenario, seed: int, options: dict) -> dict[str, float]:
    sim = rl.simulate(scenario(seed) if callable(scenario) else scenario, seed)
    fit = rl.train(sim.expression, sim.known, **options)
    links = rl.scan(fit, sim.expression).links
    called = rl.confusion(links, sim.truth, threshold=0.9)
    return {
        "auc": rl.roc(links, sim.truth).auc,
        "error": rl.calibration(links, sim.truth).expected_error,
        "calls": called.true_positives + called.false_positives,
        "real": called.true_positives,
        "coverage": rl.studies.band_coverage(fit, sim.profiles),
        "width": rl.studies.band_width(fit),
        "converged": fit.diagnostics.converged if fit.diagnostics else np.nan,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="row numbers, from 0; by default all")
    wanted = parser.parse_args().rows
    print(f"| {COLUMNS} |", "|---" * 7 + "|", sep="\n")
    for number, (name, (scenario, options, seeds)) in enumerate(ROWS.items()):
        if number in wanted or not wanted:
            table = pd.DataFrame([score(scenario, 701 + seed, options) for seed in range(seeds)])
            mean, converged = table.mean(), table["converged"].dropna()
            cells = (
                f"{mean.auc:.3f}",
                f"{mean.error:.3f} ({table['error'].max():.3f})",
                f"{mean.calls:.0f} ({mean.real / max(mean.calls, 1e-9):.0%})",
                f"{mean.coverage:.3f}",
                f"{mean.width:.3f}",
                f"{converged.sum():.0f} of {seeds}" if len(converged) else f"{seeds} seeds",
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
