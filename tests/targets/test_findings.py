"""Both methods on seeds that played no part in building them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import regulab as rl

SEEDS = range(31, 36)
FIRST, SECOND, BOTH = (0.5,), (0.0,), (0.5, 0.0)


@cache
def experiment(overlaps, seed):
    sim = rl.simulate(rl.Scenario(overlaps=overlaps, test_genes=300), seed)
    fit = rl.train(sim.expression, sim.known, max_draws=200)
    return sim, fit, rl.scan(fit, sim.expression, method="full" if overlaps == BOTH else "quick")


@pytest.mark.slow
def test_the_papers_findings_and_honest_uncertainty():
    aucs, widths = {}, {}
    for overlaps in (FIRST, SECOND, BOTH):
        runs = [experiment(overlaps, seed) for seed in SEEDS]
        rocs = [rl.roc(found.links, sim.truth) for sim, _, found in runs]
        aucs[overlaps] = pd.DataFrame([roc.auc_by_tf | {"pooled": roc.auc} for roc in rocs]).mean()
        bands = pd.concat([fit.profiles.query("kind == 'protein'") for _, fit, _ in runs])
        widths[overlaps] = np.log(bands["upper"] / bands["lower"]).mean()
    first, second, both = aucs.values()
    assert first["CAR"] > max(first["ANT"], first["BEE"]) + 0.05
    assert second["pooled"] > first["pooled"] and both["pooled"] > second["pooled"] + 0.05
    assert widths[BOTH] < min(widths[FIRST], widths[SECOND])

    runs = [experiment(BOTH, seed) for seed in SEEDS]
    links = pd.concat(
        [found.links.assign(gene=f"{sim.seed}" + found.links["gene"]) for sim, _, found in runs]
    )
    truth = pd.concat([sim.truth.rename(index=f"{sim.seed}{{}}".format) for sim, _, _ in runs])
    assert rl.calibration(links, truth).expected_error <= 0.06
    runs = [experiment(overlaps, seed) for overlaps in (FIRST, SECOND, BOTH) for seed in SEEDS]
    assert np.mean([rl.studies.band_coverage(fit, sim.profiles) for sim, fit, _ in runs]) >= 0.88


def test_quick_bands_hold_the_truth():
    """At the plain curvature they hold about 0.75 of it."""
    sims = [rl.simulate(rl.Scenario(test_genes=5), seed) for seed in range(31, 43)]
    fits = [rl.train(sim.expression, sim.known, method="quick") for sim in sims]
    held = [rl.studies.band_coverage(f, sim.profiles) for f, sim in zip(fits, sims, strict=True)]
    assert 0.87 < np.mean(held) < 0.995
