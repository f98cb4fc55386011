"""Link probabilities travel inside the notebook, so that a student hands in one file."""

import time
from collections.abc import Iterable

import pandas as pd
from IPython.display import publish_display_data

from regulab.evaluation.labels import Predictions
from regulab.runtime import InputError

ANSWER_MIME = "application/vnd.regulab.probabilities+json"
_COLUMNS = ["gene", "tf", "probability"]


def hand_in(links: Predictions) -> None:
    """Record link probabilities in this cell's output.

    Args:
        links: a scan, or a table of gene, tf and probability.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> found = rl.scan(fit, sim.expression)
        >>> rl.classroom.hand_in(found)
        120 probabilities for 40 genes are recorded here. ...
    """
    table = _checked(getattr(links, "links", links))
    text = (
        f"{len(table)} probabilities for {table['gene'].nunique()} genes are recorded here. "
        "Save the notebook, and leave this output in place."
    )
    rows = table.round(5).to_numpy().tolist()
    record = {"format": 1, "time": time.time(), "links": rows}
    publish_display_data({"text/plain": text, ANSWER_MIME: record})


def handed_in(cells: Iterable[dict]) -> pd.DataFrame | None:
    """The probabilities most recently recorded in these cells, if any can be read."""
    outputs = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
    records = [data[ANSWER_MIME] for data in outputs if ANSWER_MIME in data]
    try:
        latest = max(records, key=lambda record: record["time"])
        return _checked(pd.DataFrame(latest["links"], columns=_COLUMNS))
    except (ValueError, TypeError, KeyError):
        return None


def _checked(links: object) -> pd.DataFrame:
    if not isinstance(links, pd.DataFrame) or not set(_COLUMNS) <= set(links) or links.empty:
        raise InputError("Hand in a scan, or a table with the columns gene, tf and probability.")
    table = links[_COLUMNS].astype({"gene": str, "tf": str})
    table["probability"] = pd.to_numeric(table["probability"].fillna(0.5), errors="coerce")
    if not table["probability"].between(0, 1 + 1e-6).all():
        raise InputError("Each probability must be a number from 0 to 1.")
    if table.duplicated(["gene", "tf"]).any():
        raise InputError("The table has more than one row for some gene and TF.")
    return table
