"""From raw read counts to levels that can be compared between samples."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from regulab.data.expression import Expression, FloatArray
from regulab.runtime import InputError

MIN_COUNT = 20.0
MIN_GENES_TO_NORMALISE = 20


def size_factors(counts: FloatArray) -> FloatArray:
    """Each sample's depth: the median over genes of its count over the gene's geometric mean.

    This is the median of ratios of Anders and Huber (2010). A few abundant genes cannot sway it.
    """
    logs = np.log(counts[(counts > 0).all(axis=1)])
    if len(logs) < MIN_GENES_TO_NORMALISE:
        raise InputError(
            f"Only {len(logs)} genes have reads in every sample, too few to compare depths. Remove "
            "failed samples, or set scale (--scale) to 'level' if the values are normalised."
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

    A gene is weak if its mean over replicates reaches `min_count` at no time. Genes in `keep`
    (the TFs, say) stay regardless. The variance is the negative binomial's,
    level / depth + dispersion * level^2, at the mean level of the sample's replicates.
    """
    if (counts.values < 0).any():
        raise InputError("Counts cannot be negative. Set scale (--scale) to 'level' or 'log'.")
    empty = ~(counts.values > 0).any(axis=0)
    if empty.any():
        sample = counts.samples.iloc[empty.argmax()]
        name = f"Replicate {sample['replicate']} of {sample['condition']}"
        raise InputError(f"{name} at time {sample['time']:g} has no reads. Remove it.")
    depths = size_factors(counts.values)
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
        f"Raw counts: divided by each sample's depth ({depths.min():.2f} to {depths.max():.2f}, "
        "median of ratios), with counting noise"
        + (f" and {dispersion**0.5:.0%} variation between replicates" if dispersion else "")
        + " as the standard error."
    )
    return replace(strong, sd=np.sqrt(variance), scale="level", notes=(*strong.notes, note))
