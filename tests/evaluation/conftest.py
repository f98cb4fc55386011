import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def guesses():
    """Makes (links, truth) with calibrated probabilities; few `digits` give many ties."""

    def make(seed=0, genes=200, tfs=("A", "B", "C"), digits=12):
        rng = np.random.default_rng(seed)
        probability = rng.beta(0.7, 0.9, (genes, len(tfs))).round(digits)
        names = pd.Index([f"g{i}" for i in range(genes)], name="gene")
        truth = pd.DataFrame(rng.random(probability.shape) < probability, names, list(tfs))
        links = pd.DataFrame(
            {"gene": np.repeat(names, len(tfs)), "tf": np.tile(tfs, genes)}
        ).assign(score=probability.ravel(), probability=probability.ravel())
        return links, truth.astype("int8")

    return make
