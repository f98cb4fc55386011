"""What training returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regulab.data import FloatArray, Network
from regulab.data.display import as_notebook_html, number
from regulab.data.phrases import counted
from regulab.targets.grid import Grid
from regulab.targets.model import Method, Model

# With an ESS of 400 a mean is known to 0.05 sd, and with 100 to 0.1 sd.
LEAST_MEDIAN_ESS, LEAST_ESS, MOST_R_HAT, MOST_DIVERGENT = 400, 100, 1.02, 0.02
PATIENCE, APART = 400, 1.2
"""After so many draws, an R-hat above this means that the chains are in separate modes."""


@dataclass(frozen=True)
class Diagnostics:
    """How far the chains can be trusted, judged on the protein profiles.

    Attributes:
        ess: the median, over TFs and times, of the bulk effective sample size.
        r_hat: the largest rank-normalised, folded, split R-hat. It is 1 when all chains agree.
        divergences: how many of the draws ended in a numerical blow-up.
        chains: how many were run.
        draws: how many each chain kept.
        least_ess: the smallest effective sample size, bulk or tail. NaN if 0.2.0 saved the fit.
        moved_chains: how many were started again, from a mode that held next to no probability.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, chains=2, max_draws=8)  # far too few
        >>> fit.diagnostics.chains, fit.diagnostics.converged
        (2, False)
    """

    ess: float
    r_hat: float
    divergences: int
    chains: int
    draws: int
    least_ess: float
    moved_chains: int = 0

    @property
    def converged(self) -> bool:
        """Whether the chains passed the checks."""
        calm = self.divergences <= MOST_DIVERGENT * self.chains * self.draws
        enough = self.ess >= LEAST_MEDIAN_ESS and not self.least_ess < LEAST_ESS
        return enough and self.r_hat <= MOST_R_HAT and calm

    @property
    def summary(self) -> str:
        """The diagnostics in words."""
        least = "" if np.isnan(self.least_ess) else f" (smallest {self.least_ess:.0f})"
        figures = (
            f"{self.chains} chains of {self.draws} draws, median ESS {self.ess:.0f}{least}, "
            f"largest R-hat {self.r_hat:.3f}, {counted(self.divergences, 'divergence')}"
        )
        if self.moved_chains:
            figures += f", after {self.moved_chains} left a mode of negligible weight"
        if self.converged:
            return f"The chains converged: {figures}."
        mend = "or allow more draws."
        if self.r_hat > APART and self.draws >= PATIENCE:
            mend = "since the chains found different stories. More draws are unlikely to help."
        return (
            f"The chains have NOT converged: {figures}. Treat bands and probabilities as rough, "
            f"{mend}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The TFs' inferred profiles.

    Attributes:
        tfs: their names, in the order of the arrays.
        grid: the conditions and times at which the profiles were computed.
        model: as given, with anything that was then chosen for a TF.
        method: "full" or "quick".
        protein_draws: (chains, draws, TFs, conditions, times). Expression cannot reveal a protein's
            units, so each draw of each TF has mean 1 over the unperturbed conditions, up to each
            one's last sample. If all are perturbed, all count. A quick fit has one "chain": its
            mode, then draws from a Gaussian approximation around that.
        mrna_draws: the same for the TFs' mRNA, in the data's units. NaN if untranslated.
        half_life_draws: (chains, draws, TFs), in the data's unit of time. NaN if untranslated.
        weights: gene, tf, listed, mean, lower, upper, for every training gene and TF.
        noise_mix: the shares of the learned noise, as `noise_profile` takes them.
        typical_noise: the usual log variance.
        known: the known links, with any dropped genes.
        dropped_genes: the training genes that did not shape the profiles.
        diagnostics: None for a quick fit, which runs no chains.
        notes: sentences on anything that you should know.
        choices: sentences on what the known links settled about each TF, if anything.
        simulated: whether a model made the data.
        unsigned: the TFs whose sign is only assumed by those choices. Their links get sign 0.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> fit.tfs, fit.conditions
        (('ANT', 'BEE', 'CAR'), ('c1', 'c2'))
        >>> fit.half_lives.columns.tolist()
        ['tf', 'median', 'lower', 'upper']
    """

    tfs: tuple[str, ...]
    grid: Grid
    model: Model
    method: Method
    protein_draws: FloatArray
    mrna_draws: FloatArray
    half_life_draws: FloatArray
    weights: pd.DataFrame
    noise_mix: FloatArray
    typical_noise: float
    known: Network
    dropped_genes: tuple[str, ...]
    diagnostics: Diagnostics | None
    notes: tuple[str, ...]
    choices: tuple[str, ...]
    simulated: bool
    unsigned: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<{' '.join(self._sentences)}>"

    def _repr_html_(self) -> str:
        protein = self.profiles[self.profiles["kind"] == "protein"]
        peaks = protein.loc[protein.groupby(["tf", "condition"], sort=False)["mean"].idxmax()]
        lives = {
            row.tf: f"{number(row.median)} ({number(row.lower)} to {number(row.upper)})"
            for row in self.half_lives.itertuples()
        }
        table = pd.DataFrame({"TF": self.tfs})
        table["half-life (95%)"] = [lives.get(tf, "not translated") for tf in self.tfs]
        for condition, rows in peaks.groupby("condition", sort=False):
            table[f"peak time in {condition}"] = rows["time"].to_numpy()
        heading, *rest = self._sentences
        return as_notebook_html(heading, table, notes=[*rest, *self.notes])

    @property
    def _sentences(self) -> list[str]:
        state = self.diagnostics.summary if self.diagnostics else "Its bands are approximate."
        data = "simulated " * self.simulated
        used = len(self.training_genes) - len(self.dropped_genes)
        genes = f"{used} {data}training genes"
        sentence = f"{self.method.title()} fit of {', '.join(self.tfs)} to {genes}."
        return [sentence, state, *self.choices]

    @property
    def training_genes(self) -> tuple[str, ...]:
        """Every gene of the known links."""
        return tuple(self.known.index)

    @property
    def conditions(self) -> tuple[str, ...]:
        """The conditions, in the order of the draws."""
        return self.grid.conditions

    @property
    def times(self) -> FloatArray:
        """The times along the draws' last axis, in the data's unit."""
        return self.grid.times

    @property
    def converged(self) -> bool:
        """False only if chains were run and failed their diagnostics."""
        return self.diagnostics is None or self.diagnostics.converged

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """tf, condition, time, kind ("protein" or "mrna"), mean, and the 95% band lower, upper.

        A condition's rows end with its last sample.
        """
        labels, tables = self.grid.table("tf", self.tfs), []
        followed = np.tile(self.grid.followed.ravel(), len(self.tfs))
        for kind, draws in (("protein", self.protein_draws), ("mrna", self.mrna_draws)):
            tables.append(labels.assign(kind=kind, **self._band(draws))[followed])
        return pd.concat(tables).dropna().reset_index(drop=True)

    @cached_property
    def half_lives(self) -> pd.DataFrame:
        """tf, median, lower, upper: ln 2 over each translated protein's decay rate."""
        draws = np.concatenate(self.half_life_draws)
        median, lower, upper = np.quantile(draws, [0.5, 0.025, 0.975], axis=0)
        table = pd.DataFrame({"tf": self.tfs, "median": median, "lower": lower, "upper": upper})
        return table.dropna().reset_index(drop=True)

    def to_arviz(self) -> Any:
        """The draws of protein, mRNA and half-life in the format of the installed ArviZ."""
        import arviz
        import xarray

        curve = "chain", "draw", "tf", "condition", "time"
        draws = {
            "protein": (curve, self.protein_draws),
            "mrna": (curve, self.mrna_draws),
            "half_life": (curve[:3], self.half_life_draws),
        }
        labels = *map(range, self.protein_draws.shape[:2]), self.tfs, self.conditions, self.times
        posterior = xarray.Dataset(draws, dict(zip(curve, map(list, labels), strict=True)))
        if arviz.__version__.startswith("0."):  # the newest for Python 3.11
            return arviz.InferenceData(posterior=posterior)
        return xarray.DataTree.from_dict({"posterior": posterior})

    def _band(self, draws: FloatArray) -> dict[str, FloatArray]:
        columns = band(np.concatenate(draws))
        if self.method == "quick":
            mode = columns["mean"] = draws[0, 0].ravel().astype(float)
            columns["lower"] = np.minimum(columns["lower"], mode)
            columns["upper"] = np.maximum(columns["upper"], mode)
        return columns


def band(draws: FloatArray) -> dict[str, FloatArray]:
    """Columns mean, lower and upper for (draws, ...), flattened."""
    draws = draws.reshape(len(draws), -1).astype(float)
    lower, upper = np.quantile(draws, [0.025, 0.975], axis=0)
    return {"mean": draws.mean(axis=0), "lower": lower, "upper": upper}
