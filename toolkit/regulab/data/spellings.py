"""Labels that were typed in more than one way: wt, WT and wt. are one condition."""

import unicodedata

import numpy as np
import pandas as pd

from regulab.data.table import Labels


def one_spelling(labels: Labels | pd.Series) -> Labels:
    """Give labels that differ only in case, width or a final full stop their commonest spelling."""
    codes, distinct = pd.factorize(np.asarray(labels, object))
    keys = [unicodedata.normalize("NFKC", label).casefold().rstrip(".") for label in distinct]
    chosen: dict[str, str] = {}
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        chosen.setdefault(keys[code], distinct[code])
    return np.array([chosen[key] for key in keys], object)[codes]
