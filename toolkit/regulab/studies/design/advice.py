"""Rank the experiments that could come next by what they should teach about the links."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regulab.data import Expression, ExpressionSource, FloatArray, Source, split_names
from regulab.data.patterns import pattern_bits
from regulab.data.perturbations import in_words, protein_shares
from regulab.data.phrases import some
from regulab.runtime import InputError, Progress, silent
from regulab.runtime.resources import one_blas_thread
from regulab.runtime.streams import stream
from regulab.simulation import Experiment
from regulab.studies.design.advice_result import Advice
from regulab.studies.design.candidates import MOST_TIMES, Candidate, plan_candidates, tf_place
from regulab.studies.design.forecasts import Forecaster
from regulab.studies.design.information import Discriminant, entropy, undecided
from regulab.targets import Scan
from regulab.targets.engine.scanning.job import Job
from regulab.targets.grid import condition_names

_GENES, _DRAWS, _FEW_GENES = 160, 256, 40
_RIVALRY = 0.1  # two explanations that exclude each other less than this are not called confused


def advise(
    found: Scan,
    expression: ExpressionSource,
    *,
    samples: int | None = None,
    candidates: Iterable[Experiment | str] | Source | None = None,
    genes: str | Iterable[str] | None = None,
    tfs: str | Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Advice:
    """Which experiment next? Rank candidates by their expected gain in what is known of the links.

    Only the posterior is used. The gain is the expected fall in the links' summed entropy, in bits.

    Args:
        found: what `scan` returned.
        expression: the data that it scanned.
        samples: how many samples the next experiment may take. By default, as many as the longest
            time course has times, up to 12.
        candidates: experiments of your own, as `Experiment`s or as texts such as "ANT knock-out",
            or a table with any of the columns perturbation, times, replicates and condition. Times
            are chosen for any that has none. By default: a repeat, further times, and each TF
            knocked out and overexpressed.
        genes: which to score. By default, all that are neither a TF nor a training gene.
        tfs: the TFs' names, or the training genes' links.
        seed: for the Monte Carlo draws.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        Advice, with a `table` of the candidates, the best first, and a `sentence` on that one.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> found = rl.scan(fit, sim.expression)
        >>> own = ["ANT knock-out", "CAR knock-out"]
        >>> advice = rl.advise(found, sim.expression, samples=2, candidates=own, tfs="ANT")
        >>> advice.table["tf"].tolist()
        ['ANT', 'CAR']
    """
    if not isinstance(found, Scan):
        raise InputError("Advice needs a scan: advise(scan(fit, expression), expression).")
    job = Job.of(found.fit, expression, seed)
    chances = found.pattern_probabilities.dropna() @ pattern_bits(len(found.tfs))
    plans, counted, cared = check_request(
        job.expression, found.tfs, list(chances.index), samples, candidates, genes, tfs
    )
    chances = chances.loc[counted]
    progress(0.0, "Weighing experiments")
    with one_blas_thread():
        judge = _Judge(found, job, chances, cared)
        rows = []
        for plan in plans:
            rows.append(judge.row(plan))
            progress(len(rows) / len(plans), f"Weighed {len(rows)} of {len(plans)} experiments")
    table = pd.DataFrame(rows).sort_values("gain", ascending=False, kind="stable")
    return Advice(
        table=table.drop(columns="experiment").reset_index(drop=True),
        experiments=tuple(table["experiment"]),
        entropy=float((entropy(chances) * cared).sum()),
        undecided=int((undecided(chances) * cared).sum()),
        doubts=_doubts(found),
        time_unit=job.expression.time_unit,
        simulated=found.simulated,
    )


def _doubts(found: Scan) -> tuple[str, ...]:
    possible = {
        "training has not converged": not found.converged,
        "the equations, which predict each experiment, failed the scan's checks": found.grounds
        and found.grounds.basis != "equations",
    }
    return tuple(doubt for doubt, applies in possible.items() if applies)


def check_request(
    data: Expression,
    modelled: Sequence[str],
    scanned: Sequence[str],
    samples: int | None = None,
    candidates: Iterable[Experiment | str] | Source | None = None,
    genes: str | Iterable[str] | None = None,
    tfs: str | Iterable[str] | None = None,
) -> tuple[list[Candidate], list[str], FloatArray]:
    """The candidates, the genes that count, and 1 for each TF that does. This needs no fit."""
    named = list(dict.fromkeys(data.genes[data.row(gene)] for gene in split_names(genes)))
    if absent := sorted(set(named) - set(scanned)):
        raise InputError(
            f"The scan has no probabilities for {some(absent)}. In `genes=`, name only scanned "
            "genes, which training genes are not."
        )
    if not len(scanned):
        raise InputError("The scan has no probabilities for any gene.")
    places = [tf_place(tf, modelled, data) for tf in split_names(tfs)]
    cared = np.isin(range(len(modelled)), places or range(len(modelled))).astype(float)
    return plan_candidates(data, modelled, samples, candidates), named or list(scanned), cared


def _sample_genes(doubt: FloatArray, random: np.random.Generator) -> tuple[FloatArray, FloatArray]:
    """The places of up to _GENES genes, and each one's chance of having been drawn.

    Systematic sampling with probability proportional to size: here, to the doubt about a gene.
    """
    doubt, chances = doubt + 1e-9, np.ones(len(doubt))
    if len(doubt) > _GENES:
        falling = np.sort(doubt)[::-1]
        rests = falling[::-1].cumsum()[::-1]
        scale = ((_GENES - np.arange(_GENES)) / rests[:_GENES]).max()
        chances = np.minimum(scale * doubt, 1)
    order = random.permutation(len(doubt))
    drawn = order[np.diff(np.floor(chances[order].cumsum() + random.random()), prepend=0) > 0]
    return drawn, chances[drawn]


class _Judge:
    """Weighs every candidate on the same genes, draws and noise, so that they compare fairly."""

    def __init__(self, found: Scan, job: Job, chances: pd.DataFrame, cared: FloatArray) -> None:
        self.found, self.data, random = found, job.expression, stream(job.seed, "advice")
        chances = chances.sort_index()
        drawn, self.inclusion = _sample_genes(entropy(chances.to_numpy()) @ cared, random)
        draws = _DRAWS * (2 if len(drawn) <= _FEW_GENES else 1)
        self.forecaster = Forecaster(found, job, list(chances.index[drawn]), draws)
        self.stakes = cared / self.inclusion[:, None]
        self.undecided = undecided(chances.to_numpy()[drawn])
        self.normals = random.standard_normal((len(drawn), draws, MOST_TIMES), np.float32)
        self.rivalry = self._rivalry()

    def row(self, candidate: Candidate) -> dict[str, Any]:
        """One row of `Advice.table`, with its experiment."""
        weights, replicates = self.forecaster.weights, candidate.experiment.replicates
        discriminant = Discriminant(*self._predict(candidate), self.forecaster.linked, weights)
        chosen = discriminant.best_times(candidate.wanted, replicates, self.stakes)
        outlook = discriminant.outlook(chosen, replicates, self.normals)
        gains, settled = (
            self.stakes * (each @ weights[..., None])[..., 0].clip(0) for each in outlook
        )
        experiment = replace(candidate.experiment, times=tuple(candidate.offered[chosen]))
        return {
            "kind": candidate.kind,
            "tf": "; ".join(dict.fromkeys(each.tf for each in experiment.perturbation)),
            "gain": gains.sum(),
            "error": self._error(np.einsum("gi,gid->gd", self.stakes, outlook.gain)),
            "settled": settled[self.undecided].sum(),
            "condition": experiment.condition,
            "perturbation": in_words(experiment.perturbation),
            "times": " ".join(f"{time:.6g}" for time in experiment.times),
            "replicates": replicates,
            "samples": replicates * len(chosen),
            "resolves": self._question(gains),
            "experiment": experiment,
        }

    def _predict(self, candidate: Candidate) -> tuple[FloatArray, FloatArray]:
        grid, samples = self.found.fit.grid, self.data.samples
        names = condition_names(
            samples[samples["condition"] == candidate.condition], grid.separate_replicates
        )
        onsets = [each.time for each in candidate.perturbation if each.time is not None]
        times = np.union1d(grid.times, [*candidate.offered, *onsets])
        times = times[(grid.times[0] <= times) & (times <= candidate.offered[-1])]
        shares = None
        if candidate.perturbation or grid.separate_replicates:
            own = ([p for p in candidate.perturbation if p.tf == tf] for tf in self.found.tfs)
            shares = np.array([protein_shares(each, times) for each in own]).swapaxes(0, 1)
        return self.forecaster.predict(
            grid.conditions.index(names[0]), times, shares, times.searchsorted(candidate.offered)
        )

    def _error(self, gains: FloatArray) -> float:
        """The standard error of a total gain, from (genes, draws) of its terms."""
        weights, unsampled = self.forecaster.weights, 1 - self.inclusion
        by_gene = (weights * gains).sum(axis=1)
        from_draws = ((weights * (gains - by_gene[:, None])) ** 2).sum()
        usual = unsampled @ by_gene / (unsampled.sum() + 1e-9)
        return float(np.sqrt(from_draws + unsampled @ (by_gene - usual) ** 2))  # Hajek's estimate

    def _rivalry(self) -> FloatArray:
        """(genes, TFs, TFs and background): how far each two explanations exclude each other."""
        draws = self.forecaster
        having = np.concatenate([draws.linked, draws.background[..., None]], axis=2).astype(float)
        apart = having - draws.weights[:, None] @ having
        covariance = apart.swapaxes(1, 2) @ (apart * draws.weights[..., None])
        spread = np.sqrt(np.einsum("gii->gi", covariance)) + 1e-3
        return -(covariance / spread[:, None] / spread[..., None])[:, :-1]

    def _question(self, gains: FloatArray) -> str:
        """The doubt that these (genes, TFs) of gains remove most."""
        tfs, place = self.found.tfs, int(gains.sum(axis=0).argmax())
        own = gains[:, place].clip(1e-12)
        rivalry = own @ self.rivalry[:, place] / own.sum()
        if rivalry[:-1].max() > _RIVALRY:
            return f"whether genes follow {tfs[place]} or {tfs[rivalry[:-1].argmax()]}"
        if rivalry[-1] > _RIVALRY:
            return f"whether genes follow {tfs[place]} or something unmeasured"
        return f"which genes {tfs[place]} regulates"
