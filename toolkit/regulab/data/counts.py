"""From raw read counts to levels that can be compared between samples."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from regulab.data.expression import Expression, FloatArray
from regulab.data.sample_checks import against_lookalikes, without_samples
from regulab.runtime import InputError

MIN_COUNT = 20.0
MIN_GENES_TO_NORMALISE = 20
_FAILED_DEPTH = 0.01
_WHOLE_GENOME = 2000


def judge_selection(counts: FloatArray) -> tuple[bool, bool]:
    """Whether the genes are few and mostly change, so that their median follows biology; and if so,
    whether the samples differ in depth all the same."""
    if len(counts) >= _WHOLE_GENOME:
        return False, False
    counts = np.nan_to_num(counts)
    logs = np.log2(counts[:, counts.sum(axis=0) > 0.05 * np.median(counts.sum(axis=0))] + 0.5)
    offsets, noise, _ = against_lookalikes(logs)
    means = logs.mean(axis=1)
    changes = (logs - means[:, None])[means >= np.median(means)]
    change = np.median((changes - np.median(changes, axis=0)).std(axis=1))
    is_selection = bool(change > max(0.3, 1.2 * np.median(noise)))
    return is_selection, is_selection and bool(np.median(np.abs(offsets[:, 0])) > 0.16)


def size_factors(counts: FloatArray) -> FloatArray:
    """Each sample's depth: the median over genes of its count over the gene's geometric mean.

    This is the median of ratios of Anders and Huber (2010). A few abundant genes cannot sway it.
    """
    logs = np.log(counts[(counts > 0).all(axis=1)])
    if len(logs) < MIN_GENES_TO_NORMALISE:
        raise InputError(
            f"Only {len(logs)} genes have reads in every sample, too few to compare depths. Remove "
            "failed samples, or set `scale=` to 'level' if the values are normalised."
        )
    depths = np.median(logs - logs.mean(axis=1, keepdims=True), axis=0)
    return np.exp(depths - depths.mean())


def replicate_dispersion(expression: Expression, depths: FloatArray) -> float:
    """The squared coefficient of variation between replicates, beyond counting noise.

    One value for all genes: the median of their moment estimates. 0 without replicates.
    """
    groups = expression.samples.groupby(["condition", "time"]).indices.values()
    excess, squares = np.zeros((2, len(expression.genes)))
    for columns in (columns for columns in groups if len(columns) > 1):
        levels, freedom = expression.values[:, columns], len(columns) - 1
        mean = levels.mean(axis=1)
        excess += freedom * (levels.var(axis=1, ddof=1) - mean * np.mean(1 / depths[columns]))
        squares += freedom * mean**2
    usable = squares > 0
    return max(float(np.median(excess[usable] / squares[usable])), 0.0) if usable.any() else 0.0


def normalise_counts(
    counts: Expression, *, min_count: float = MIN_COUNT, keep: Iterable[str] = ()
) -> Expression:
    """Divide out sequencing depth, drop weakly expressed genes, and give each value an `sd`.

    A sample with under 1% of the usual reads is left out. A selection of changing genes whose
    samples show no difference in depth is not divided, since that would only remove biology.
    A gene is weak if its mean over replicates reaches `min_count` at no time. Genes in `keep`
    (the TFs, say) stay regardless. The variance is the negative binomial's,
    level / depth + dispersion * level^2, at the mean level of the sample's replicates.

    Args:
        counts: raw read counts.
        min_count: the normalised level that a gene has to reach at some time.
        keep: genes to keep however few their reads.

    Returns:
        Levels with standard errors. The weak genes are in `left_out`.

    Example:
        >>> import pandas as pd
        >>> rows = [[f"g{n}", 50 * n, 100 * n, 50 * n] for n in range(1, 201)]
        >>> table = pd.DataFrame(rows, columns=["gene", "0h", "2h", "4h"])  # 2h is twice as deep
        >>> levels = rl.data.normalise_counts(rl.read_expression(table, scale="level"))
        >>> levels.values[0].round().tolist()
        [63.0, 63.0, 63.0]
    """
    if (counts.values < 0).any():
        raise InputError("Counts cannot be negative. Set `scale=` to 'level' or 'log'.")
    reads = np.nansum(counts.values, axis=0)
    failed = np.flatnonzero(reads <= _FAILED_DEPTH * np.median(reads))
    usual = f"reads, where {np.median(reads):,.0f} is usual"
    counts = without_samples(
        counts, {at: f"it has {reads[at]:,.0f} {usual}" for at in failed.tolist()}
    )
    depths = size_factors(counts.values)
    done = f"divided by each sample's depth ({depths.min():.2f} to {depths.max():.2f})"
    if judge_selection(counts.values) == (True, False):
        depths, done = np.ones_like(depths), "left as they are, since the samples are equally deep"
    levels = counts.values / depths
    means = np.empty_like(levels)
    for columns in counts.samples.groupby(["condition", "time"]).indices.values():
        seen = np.isfinite(levels[:, columns]).sum(axis=1, keepdims=True)
        means[:, columns] = np.nansum(levels[:, columns], axis=1, keepdims=True) / seen.clip(1)
    weak = means.max(axis=1) < min_count
    weak[[row for gene in keep if (row := counts.find(gene)) is not None]] = False

    reason = f"weakly expressed (below {min_count:g} normalised reads at every time)"
    strong = replace(counts, values=levels, sd=None).leave_out(weak, reason)
    dispersion = replicate_dispersion(strong, depths)
    # Half a read, so that a count of zero is not taken as exact.
    variance = (means[~weak] + 0.5 / depths) / depths + dispersion * means[~weak] ** 2
    note = (
        f"Raw counts: {done}, with counting noise"
        + (f" and {dispersion**0.5:.0%} variation between replicates" if dispersion else "")
        + " as the standard error."
    )
    return replace(strong, sd=np.sqrt(variance), scale="level", notes=(*strong.notes, note))
