"""A negative control: random genes pose as the TFs, and other random genes as their targets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regulab.data import Expression, ExpressionSource, Network, as_log, prepare
from regulab.runtime import InputError, Progress, silent, stage
from regulab.runtime.streams import stream
from regulab.targets import Fit, Scan, scan, train
from regulab.targets.engine.scanning.job import Job
from regulab.targets.model import TF_SETTINGS

CALLED = 0.9
"""A link with at least this probability is a call."""

_FEWEST_GENES, _MOST_GENES = 30, 2000
_LOOK_ALIKES = 0.1  # a decoy is among this share of genes whose swing is nearest to the TF's


def scan_decoys(
    fit: Fit,
    expression: ExpressionSource,
    *,
    genes: Sequence[str] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Scan:
    """Repeat an analysis by the quick method, with decoys in place of the TFs.

    Each decoy swings about as much as the TF that it stands for, since a flat gene would be no
    test, and has as many "known targets". Every confident link in the result is false.

    Args:
        fit: the real TFs' fit, whose model the decoys get too.
        expression: the data that `fit` was trained on, with all genes.
        genes: which genes to scan, as for `scan`.
        seed: decides which genes are the decoys.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        A Scan whose `tfs` are the decoys.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> decoys = rl.studies.scan_decoys(fit, sim.expression).tfs
        >>> len(decoys), set(decoys) & set(fit.tfs)
        (3, set())
    """
    data = prepare(expression, tfs=fit.tfs).expression
    decoys = _draw(fit, data, stream(seed, "decoys"))
    decoy_of = dict(zip(fit.tfs, decoys.columns, strict=True))
    named = {each: [decoy_of[tf] for tf in getattr(fit.model, each)] for each in TF_SETTINGS}
    posed = train(
        data,
        decoys if len(decoys) else None,
        tfs=list(decoys.columns),
        method="quick",
        model=fit.model.replace(**named),
        seed=seed,
        progress=stage(progress, 0, 0.3),
    )
    return scan(posed, data, genes=genes, seed=seed, progress=stage(progress, 0.3, 1))


def _draw(fit: Fit, data: Expression, rng: np.random.Generator) -> Network:
    swing = pd.Series(pd.DataFrame(as_log(data).values).std(axis=1).to_numpy(), data.genes)
    own = [data.genes[row] if row >= 0 else None for row in data.names.positions(fit.tfs)]
    pool = swing.drop([*own, *fit.training_genes], errors="ignore").sort_index()
    if len(pool := pool[pool > 0]) < _FEWEST_GENES:
        raise InputError(f"Decoys need at least {_FEWEST_GENES} genes besides the known ones.")
    decoys = []
    for tf, gene in zip(fit.tfs, own, strict=True):
        wanted = pool.quantile(0.9) if tf in fit.model.untranslated else swing[gene]
        alike = (pool - wanted).abs().nsmallest(1 + int(_LOOK_ALIKES * len(pool)))
        decoys.append(alike.index[rng.integers(len(alike))])
        pool = pool.drop(decoys[-1])
    shown = fit.known.balanced(len(pool) // 2)
    targets = pool.index[rng.choice(len(pool), len(shown), replace=False)]
    return Network.of(pd.DataFrame(shown.to_numpy(), targets, decoys), shown.signs)


def decoy_calls(
    found: Scan, data: Expression, link_rate: float | None, seed: int, progress: Progress
) -> pd.DataFrame | None:
    """tf, calls, decoy, decoy_calls, genes: each TF's calls beside its decoy's, on the same genes.

    None if there are too few genes to draw decoys from.
    """
    # In this order, the genes that the decoys' scan surveys anyway are among those that count.
    job = Job.of(found.fit, data, seed)
    some = pd.Index(data.genes)[job.by_hash(job.rows(found.log_evidence.index))[:_MOST_GENES]]
    try:
        decoys = scan_decoys(found.fit, data, genes=list(some), seed=seed, progress=progress)
    except InputError:
        return None
    decoys = decoys.with_prior(link_rate) if link_rate else decoys
    some = some.difference([*decoys.fit.training_genes, *decoys.tfs])

    def calls(each: Scan) -> list[int]:
        links = each.links[each.links["gene"].isin(some) & (each.links["probability"] >= CALLED)]
        return [int((links["tf"] == tf).sum()) for tf in each.tfs]

    columns = {"tf": found.tfs, "calls": calls(found), "decoy": decoys.tfs}
    return pd.DataFrame({**columns, "decoy_calls": calls(decoys), "genes": len(some)})
