"""Print how well the 2012 method ranks links, and whether its probabilities and bands hold.

The data is simulated, with seeds that played no part in building the method.
"""

import argparse

import numpy as np
import pandas as pd

import regulab as rl


def random_tfs(seed: int) -> rl.Scenario:
    """Four TFs and a hidden one with peaks at random, two of them moved in a second condition."""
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
        for name in "ABCDU"
    ]
    return rl.Scenario(factors=factors, times=np.linspace(0, 18, 13), link_rate=0.3)


ROWS = {
    "paper scenario": (lambda seed: "paper", {}),
    "the same, quick method": (lambda seed: "paper", {"method": "quick"}),
    "the same, the paper's model": (lambda seed: "paper", {"model": "paper"}),
    "first condition only": (lambda seed: rl.Scenario(overlaps=[0.5]), {}),
    "second condition only": (lambda seed: rl.Scenario(overlaps=[0]), {}),
    "no UNK": (lambda seed: rl.Scenario(unk_reach=0), {}),
    "UNK on half the genes": (lambda seed: rl.Scenario(unk_reach=0.5), {}),
    "ten times the noise": (lambda seed: rl.Scenario(noise=0.25), {}),
    "four random TFs, 30% of links": (random_tfs, {}),
}


def score(scenario: rl.Scenario | str, seed: int, options: dict) -> list[float]:
    sim = rl.simulate(scenario, seed)
    fit = rl.train(sim.expression, sim.known, **options)
    links = rl.scan(fit, sim.expression).links
    return [
        rl.roc(links, sim.truth).auc,
        rl.calibration(links, sim.truth).expected_error,
        rl.studies.band_coverage(fit, sim.profiles),
        rl.studies.band_width(fit),
        fit.diagnostics.converged if fit.diagnostics else np.nan,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("rows", nargs="*", type=int, help="row numbers, from 0; by default all")
    options = parser.parse_args()
    print("| data | pooled AUC | calibration error | band coverage | band width | converged |")
    print("|---|---|---|---|---|---|")
    for number, (name, (scenario, choices)) in enumerate(ROWS.items()):
        if number in options.rows or not options.rows:
            seeds = range(701, 701 + options.seeds)
            table = pd.DataFrame([score(scenario(seed), seed, choices) for seed in seeds])
            cells = [f"{value:.3f}" for value in table.iloc[:, :4].mean()]
            converged = f"{table[4].sum():.0f} of {len(table)}" if table[4].notna().all() else ""
            print(f"| {name} | {' | '.join(cells)} | {converged} |", flush=True)


if __name__ == "__main__":
    main()
