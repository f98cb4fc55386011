"""Why a scan was right or wrong about one simulated gene, found by measuring that gene again.

This looks at the truth, so it is for teaching and for judging a method, never for inference.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from regulab.data import FloatArray
from regulab.runtime import Progress, silent
from regulab.runtime.resources import one_blas_thread
from regulab.runtime.streams import stream
from regulab.simulation import Simulation
from regulab.simulation.profiles import TIMES
from regulab.targets import Scan
from regulab.targets.engine.scanning.job import Job
from regulab.targets.scanner import scan_rows

REPEATS = 10
FRESH_NOISE, SAME_DATA = "", " "  # the other trials are named after a factor, which these cannot be
_ALIKE = 0.7  # the correlation from which two TFs count as look-alikes
_LITTLE_EVIDENCE = 1.0  # in log odds
_WEAK = 3.0  # standard deviations of the noise


def probability_text(log_odds: float) -> str:
    """With as many digits as tell it from 0 and 1, up to four."""
    probability = float(expit(log_odds))
    if abs(log_odds) > 9:
        return "over 0.9999" if log_odds > 0 else "under 0.0001"
    return f"{probability:.{2 if abs(log_odds) < 4.5 else 4}f}"


@dataclass(frozen=True, eq=False)
class Repeats:
    """One gene scanned again: on the same data, with fresh noise, and without each regulator.

    Attributes:
        scores: log odds, with a row for each (trial, repeat) and a column for each TF.
    """

    simulation: Simulation
    found: Scan
    gene: str
    scores: pd.DataFrame

    def explain(self, tf: str, threshold: float) -> str:
        """Sentences on the link from `tf`, when log odds of at least `threshold` are called."""
        reasons = self.found.reasons
        link = reasons[(reasons["gene"] == self.gene) & (reasons["tf"] == tf)].iloc[0]
        weights = self.simulation.weights(self.gene)
        called, true = link["score"] >= threshold, tf in weights
        outcome = [["rightly left out", "a missed target"], ["a false positive", "a true positive"]]
        truth = ", ".join(f"{name} ({weight:+.1f})" for name, weight in weights.items())
        if self.gene in self.simulation.bystanders:
            truth = "regulators that nobody measured"
        facts = (
            f"For {tf}, {self.gene} is {outcome[int(called)][int(true)]}, with a probability of "
            f"{probability_text(link['score'])}. In truth it follows {truth or 'no TF'}."
        )
        retried, same = (self._calls(trial, tf, threshold) for trial in (SAME_DATA, FRESH_NOISE))
        if not called:
            retried, same = REPEATS - retried, REPEATS - same
        again = f"in {same} of {REPEATS} fresh measurements"
        if called == true:
            return f"{facts} The scan is right {again}."
        if max(retried, same) < REPEATS / 2:
            return (
                f"{facts} The scan tries random guesses, and here they were unlucky: on the same "
                f"data it errs in {retried} of {REPEATS} further tries."
            )
        if same < REPEATS / 2:
            return f"{facts} It was bad luck with the noise: the scan errs {again}."
        cause = self._why_called(tf, threshold, link) if called else self._why_missed(tf, link)
        return f"{facts} It is not just noise: the scan errs {again}. {cause}"

    def _calls(self, trial: str, tf: str, threshold: float) -> int:
        return int((self.scores.loc[trial][tf] >= threshold).sum())

    def _why_called(self, tf: str, threshold: float, link: pd.Series) -> str:
        if self.gene in self.simulation.bystanders:
            return f"The timing of this bystander happens to suit {tf}."
        likeness = self._likeness(tf)[self.simulation.weights(self.gene).index]
        for other, correlation in likeness.sort_values(key=abs, ascending=False).items():
            left = self._calls(str(other), tf, threshold)
            cured = f" Without the link from {other}, it errs in {left}." * (left < REPEATS / 2)
            if other not in self.found.tfs and cured:
                return f"The scan never sees {other}, and credits {tf} with its effect.{cured}"
            if abs(correlation) >= _ALIKE:
                return _alike(str(other), tf, correlation) + cured
        return _undecided(link) or (
            f"No single regulator resembles {tf}, but the inferred curves fit this gene better "
            f"with {tf} than without."
        )

    def _why_missed(self, tf: str, link: pd.Series) -> str:
        simulation = self.simulation
        level, without = (_levels(simulation, self.gene, name) for name in (FRESH_NOISE, tf))
        if (np.abs(level - without) < _WEAK * np.sqrt(simulation.scenario.noise * level)).all():
            return f"The link is faint: it moves no sample by {_WEAK:g} times its noise."
        likeness = self._likeness(tf)[list(self.found.tfs)].drop(tf)
        if len(likeness) and abs(likeness[other := likeness.abs().idxmax()]) >= _ALIKE:
            return _alike(str(other), tf, likeness[other])
        return _undecided(link) or (
            f"With other rates and weights the gene fits well enough without {tf}, and the scan "
            "prefers the simpler explanation."
        )

    def _likeness(self, tf: str) -> pd.Series:
        """The correlation of each factor's true protein with this one's, over all conditions."""
        protein = self.simulation.profiles.pivot(index=["condition", "time"], columns="tf")
        return protein["protein"].corr()[tf]


def _alike(other: str, tf: str, correlation: float) -> str:
    return (
        f"{other} and {tf} move {'together' if correlation > 0 else 'as opposites'} (correlation "
        f"{correlation:.2f}), so the data can hardly say which of them acts."
    )


def _undecided(link: pd.Series) -> str:
    if abs(link["score"] - link["prior"]) > _LITTLE_EVIDENCE:
        return ""
    return (
        "Its data say little either way, so the probability stays near the "
        f"{probability_text(link['prior'])} that any link starts with."
    )


def repeat_gene(
    simulation: Simulation, found: Scan, gene: str, progress: Progress = silent
) -> Repeats:
    """Scan copies of a test gene among the simulation's genes, under the fit behind `found`."""
    regulators = [] if gene in simulation.bystanders else simulation.weights(gene).index.tolist()
    trials, data = [FRESH_NOISE, *regulators], simulation.expression
    levels = np.repeat([_levels(simulation, gene, name) for name in trials], REPEATS, axis=0)
    spread = np.sqrt(simulation.scenario.noise * levels)
    measured = np.maximum(stream(simulation.seed, f"repeats of {gene}").normal(levels, spread), 0)
    copies = pd.MultiIndex.from_product([[*trials, SAME_DATA], range(REPEATS)])
    names = [f"{gene}, copy {index}" for index in range(len(copies))]  # each draws its own guesses
    values = np.vstack([data.values, measured, data.values[[data.row(gene)] * REPEATS]])
    data = replace(data, genes=(*data.genes, *names), values=values)
    # As ordinary genes, so many of one shape would be learned as part of the background.
    job = Job.of(found.fit, data, 0, probes=len(names))
    with one_blas_thread():
        again = scan_rows(job, job.rows(names), found.fit.method, progress)
    scores = again.links.pivot(index="gene", columns="tf", values="score").reindex(names)
    return Repeats(simulation, found, gene, scores.set_axis(copies))


def _levels(simulation: Simulation, gene: str, without: str) -> FloatArray:
    """The gene's noise-free level in each sample, if it had no link from `without`."""
    genes = simulation.genes.loc[[gene]].assign(**{without: 0.0} if without else {})
    curves = replace(simulation, genes=genes).noise_free(gene)
    by_condition = dict(zip(simulation.scenario.conditions, curves, strict=True))
    samples = simulation.expression.samples[["condition", "time"]].to_numpy()
    return np.array([np.interp(time, TIMES, by_condition[name]) for name, time in samples])
