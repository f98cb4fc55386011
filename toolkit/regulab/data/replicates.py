"""One value for each condition and time, in place of its replicates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regulab.data.expression import Expression, FloatArray


def average_replicates(expression: Expression) -> Expression:
    """The mean of the replicates that are present, with its standard error if theirs are known.

    Where a model cannot follow a gene, every replicate misses in the same direction. A fit to the
    means counts that miss once, and not once for each replicate.
    """
    groups = expression.samples.groupby(["condition", "time"], sort=False).indices
    present = np.isfinite(expression.values)

    def total(values: FloatArray) -> FloatArray:
        values = np.where(present, values, 0.0)
        return np.column_stack([values[:, columns].sum(axis=1) for columns in groups.values()])

    count = total(np.ones(present.shape))
    count[count == 0] = np.nan
    samples = pd.DataFrame(list(groups), columns=["condition", "time"]).assign(replicate="mean")
    return replace(
        expression,
        samples=samples[["condition", "replicate", "time"]],
        values=total(expression.values) / count,
        sd=None if expression.sd is None else np.sqrt(total(expression.sd**2)) / count,
        notes=(*expression.notes, "Replicates were averaged."),
    )
