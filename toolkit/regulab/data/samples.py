"""Condition, time and replicate from the columns of a sample sheet or a long table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regulab.data.expression import FloatArray
from regulab.data.numbers import MISSING
from regulab.data.phrases import some
from regulab.data.sample_names import common_times, file_stem, parse_name
from regulab.data.table import Labels, Table
from regulab.runtime import InputError

DESIGN_ROLES = ("time", "condition", "replicate")


def _times(table: Table) -> FloatArray:
    column, *others = table.columns("time")
    if named := [at for at in (column, *others) if table.header[at].casefold() == "time"]:
        column, others = named[0], named[1:]
    if others:
        headings = some(table.header[at] for at in (column, *others))
        raise InputError(f"{table.source}: {headings} could each be the time. Call one 'time'.")
    codes, labels = pd.factorize(table.text(column))
    parsed = []
    for code, label in enumerate(labels):
        name = parse_name(label)
        if name is None or name.condition or name.replicate:
            raise InputError(
                f"{table.place(int(np.argmax(codes == code)), column)}: {label!r} is not a time. "
                "Write the time since the start, such as 4 or 30 min."
            )
        parsed.append(name)
    return np.array(common_times(parsed, table.source)[0])[codes]


def _joined(table: Table, role: str) -> Labels:
    """The columns of one role as one label: genotype wt and treatment heat make wt_heat."""
    joined = np.full(len(table.cells), "", object)
    for count, column in enumerate(table.columns(role)):
        labels = table.text(column)
        blank = labels == ""
        if role == "condition" and blank.any() and not blank.all():
            place = table.place(int(blank.argmax()), column)
            raise InputError(f"{place} is empty. Give every row its condition.")
        joined = joined + "_" + labels if count else labels
    return joined


def design_columns(table: Table) -> pd.DataFrame:
    """Each row's condition, replicate and time."""
    columns = {role: _joined(table, role) for role in ("condition", "replicate")}
    return pd.DataFrame(columns, dtype=object).assign(time=_times(table))


def read_sample_sheet(table: Table, names: Sequence[str]) -> pd.DataFrame:
    """The design of those `names` that the sheet lists, indexed by their position in `names`."""
    if not table.columns("time"):
        raise InputError(f"{table.source} needs a column 'time'; it has {some(table.header, 8)}.")
    table = table.rows(
        table.cells.map(lambda cell: str(cell).strip() not in MISSING).any(axis=1).to_numpy()
    )

    def key(name: str) -> str:
        return file_stem(name).casefold()

    wanted = [key(name) for name in names]
    candidates = [[key(name) for name in table.text(at)] for at in range(len(table.header))]
    column = max(range(len(candidates)), key=lambda at: len(set(candidates[at]) & set(wanted)))
    listed = pd.Index(candidates[column])
    if absent := list(table.text(column)[~listed.isin(wanted)]):
        raise InputError(
            f"{table.source} lists {some(absent)}, but the data's samples are {some(names)}. "
            "Make the names agree, or remove those rows."
        )
    if listed.has_duplicates:
        place = table.place(int(listed.duplicated().argmax()), column)
        raise InputError(f"{place}: this sample is listed twice. Keep one row.")
    rows = listed.get_indexer(wanted)
    return design_columns(table).iloc[rows[rows >= 0]].set_axis(np.flatnonzero(rows >= 0))


def settle_conditions(labels: pd.Series) -> pd.Series:
    """One spelling for conditions that differ only in letter case; "c1" for an unnamed one."""
    spellings: dict[str, str] = {}
    names = {name: spellings.setdefault(name.casefold(), name) for name in labels.unique()}
    unnamed = "unnamed" if len(spellings) > 1 else "c1"
    return labels.map({label: name or unnamed for label, name in names.items()})


def settle_samples(samples: pd.DataFrame) -> pd.DataFrame:
    """Name every condition, number the replicates, and sort. The index keeps the old positions."""
    samples = samples.reset_index(drop=True)
    samples["condition"] = settle_conditions(samples["condition"]).astype(str)
    labels = samples["replicate"].astype(str)
    if labels.str.fullmatch(r"\d{1,9}(\.0)?").all():
        samples["replicate"] = labels.astype(float).astype(int)
    else:
        samples["replicate"] = pd.factorize(labels.str.casefold(), sort=True)[0] + 1
    if samples.duplicated().any():
        samples["replicate"] = samples.groupby(["condition", "time"]).cumcount() + 1
    order = np.lexsort(
        [samples["time"], samples["replicate"], pd.factorize(samples["condition"])[0]]
    )
    return samples.iloc[order].astype({"replicate": str})
