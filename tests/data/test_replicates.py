import numpy as np
import pandas as pd
from pytest import approx

from regulab.data import Expression, average_replicates


def test_means_and_their_errors_skip_missing_values_and_keep_conditions_apart():
    samples = pd.DataFrame(
        {"condition": [*"aaabb"], "replicate": [*"12112"], "time": [0.0, 0, 1, 0, 0]}
    )
    values = np.array([[1.0, 3, 5, 10, 20], [np.nan, 4, np.nan, 1, 1]])
    sd = np.array([[3.0, 4, 1, 6, 8], [9.0, 2, 9, 0, 0]])
    means = average_replicates(Expression(("g", "h"), samples, values, sd))
    assert list(means.samples["condition"]) == [*"aab"] and list(means.times) == [0, 1, 0]
    assert means.values == approx(np.array([[2, 5, 15], [4, np.nan, 1]]), nan_ok=True)
    assert means.sd == approx(np.array([[2.5, 1, 5], [2, np.nan, 0]]), nan_ok=True)
    assert average_replicates(Expression(("g", "h"), samples, values)).sd is None
