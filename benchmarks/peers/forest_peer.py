"""A random forest in the style of dynGENIE3 (Huynh-Thu and Geurts 2018). It is not that program."""

import numpy as np
import pandas as pd
import sklearn
from sklearn.tree import DecisionTreeRegressor


def forest_links(expression, tfs, trees=100, seed=0):
    """gene, tf, score: each TF's importance in predicting dm/dt + decay m from the step before.

    `expression` may have no gaps. Decay is one over the median step of each series.
    """
    samples = expression.samples.sort_values("time")
    series = samples.assign(column=samples.index).groupby(["condition", "replicate"])
    steps = samples.assign(before=series["column"].shift(), gap=series["time"].diff()).dropna()
    lifetime = steps.groupby(["condition", "replicate"])["gap"].transform("median").to_numpy()
    before, after = (
        expression.values[:, steps["before"].astype(int)],
        expression.values[:, steps.index],
    )
    # Times the lifetime, so that series on different time scales share one response.
    responses = (after - before) * lifetime / steps["gap"].to_numpy() + before
    inputs = np.asfortranarray(before[[expression.row(tf) for tf in tfs]].T, np.float32)

    random = np.random.default_rng(seed)
    bootstraps = random.multinomial(len(steps), np.full(len(steps), 1 / len(steps)), trees)
    importance = np.zeros((len(responses), len(tfs)))
    # RandomForestRegressor would spend most of its time on setting up trees this small.
    tree = DecisionTreeRegressor(max_features="sqrt", random_state=np.random.RandomState(seed))
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        for total, response in zip(importance, responses, strict=True):
            for counts in bootstraps.astype(float):
                tree.fit(inputs, response, counts, check_input=False)
                total += tree.tree_.compute_feature_importances()
    table = pd.DataFrame(importance / trees, pd.Index(expression.genes, name="gene"), list(tfs))
    return table.rename_axis(columns="tf").stack().reset_index(name="score")
