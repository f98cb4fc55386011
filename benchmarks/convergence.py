"""Print how often a default full fit converges, and what it costs.

The simulated rows use seeds that played no part in building the sampler.
"""

import argparse
import time
from functools import partial

import genome_sets
import numpy as np
from accuracy import random_tfs

import regulab as rl
from regulab.studies.papers.fly.recipe import Recipe, expressed_early


def simulated(count: int, seed: int) -> tuple:
    sim = rl.simulate(random_tfs(seed, count).replace(test_genes=300), seed)
    return sim.expression, sim.known, rl.Model()


def fly(seed: int) -> tuple:
    data, recipe = rl.datasets.fly_mesoderm(), Recipe()
    return recipe.prepare(expressed_early(data.expression, data.known)), data.known, recipe.model


def genome(name: str, seed: int) -> tuple:
    return *genome_sets.load(name, seed % 3)[:2], rl.Model()


# Name: what makes the data and model from a seed, and the number of seeds.
ROWS = {f"{count} random TFs (simulated)": (partial(simulated, count), 10) for count in range(3, 7)}
ROWS |= {
    "the fly study": (fly, 3),
    "sporulation": (partial(genome, "sporulation"), 3),
    "four B. subtilis series": (partial(genome, "bacillus"), 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, help="row numbers, from 0; by default all")
    wanted = parser.parse_args().rows
    rl.train(*simulated(3, 0)[:2], max_draws=8)
    print("| data | converged | CPU s, median (most) | largest R-hat |", "|---" * 4 + "|", sep="\n")
    for number, (name, (make, seeds)) in enumerate(ROWS.items()):
        if number in wanted or not wanted:
            checks, seconds = [], []
            for seed in range(701, 701 + seeds):
                (expression, known, model), start = make(seed), time.process_time()
                checks.append(rl.train(expression, known, model=model, seed=seed).diagnostics)
                seconds.append(time.process_time() - start)
            cells = (
                f"{sum(each.converged for each in checks)} of {seeds}",
                f"{np.median(seconds):.0f} ({max(seconds):.0f})",
                f"{max(each.r_hat for each in checks):.2f}",
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
