"""Links between TFs and genes: known, true, or seen by ChIP."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from regulab.data.expression import Expression, FloatArray
from regulab.data.names import Names, case_twins
from regulab.data.phrases import counted, some
from regulab.runtime import InputError

Unlisted = Literal["unknown", "unlinked"]


def holds_links(table: pd.DataFrame, values: tuple[int, ...] = (0, 1)) -> bool:
    """Whether a table has a row per gene, a column per TF, and nothing in it but `values`."""
    return (
        table.index.name == "gene"
        and table.index.is_unique
        and table.columns.is_unique
        and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in table.dtypes)
        and bool(np.logical_or.reduce([table.to_numpy() == value for value in values]).all())
    )


class Network(pd.DataFrame):
    """A table of 0 and 1, with a row per gene and a column per TF, and what it means.

    `read_links` and `Network.of` make one. A selection of its rows or columns is a Network with
    the same meaning. Anything else that pandas makes of it is a plain table.

    Attributes:
        unlisted: what goes for a gene without a row. "unlinked" in a list of positives, whose zeros
            are likewise only implied. "unknown" in a table that states its zeros.
        source: the file's name, for messages.
        notes: sentences on how it was read and matched.

    Example:
        >>> import pandas as pd
        >>> network = rl.Network.of(pd.DataFrame({"ANT": [1, 0, -1]}, index=["a", "b", "c"]))
        >>> network["ANT"].tolist(), network.signs["ANT"].tolist()
        ([1, 0, 1], [1, 0, -1])
    """

    _metadata = ["_signs", "unlisted", "source", "notes"]  # noqa: RUF012
    _signs: pd.DataFrame | None = None
    unlisted: Unlisted = "unknown"
    source: str = "the network"
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        signs: pd.DataFrame | None = None,
        unlisted: Unlisted = "unknown",
        source: str = "the network",
        notes: Iterable[str] = (),
    ) -> "Network":
        """A network from a table that needs no interpreting. Repeated names are merged.

        Args:
            table: genes x TFs. 0 is no link, and -1 is a repressing one.
            signs: in the shape of `table`. By default a table with any -1 gives its own signs, and
                one of 0 and 1 gives none.
            unlisted: whether a gene without a row is "unlinked" or "unknown".
            source: what messages call the network.
            notes: sentences on how it was read.
        """
        if unlisted not in ("unknown", "unlinked"):
            raise InputError(f"`unlisted=` is 'unknown' or 'unlinked', not {unlisted!r}.")
        values = table.to_numpy()
        linked, down = (values == 1) | (values == -1), values == -1
        if not (linked | (values == 0)).all():
            raise InputError("A network holds only 0, 1 and -1. For other tables, use read_links.")
        up = linked & ~down & down.any()
        if signs is not None:
            up, down = linked & (signs.to_numpy() > 0), linked & (signs.to_numpy() < 0)

        genes, tfs = table.index.astype(str).rename("gene"), table.columns.astype(str)

        def merged(marks: np.ndarray) -> pd.DataFrame:
            frame = pd.DataFrame(marks.astype(np.int8), genes, tfs)
            if frame.index.has_duplicates:
                frame = frame.groupby(level=0, sort=False).max()
            if frame.columns.has_duplicates:
                frame = frame.T.groupby(level=0, sort=False).max().T
            return frame

        network = cls(merged(linked))
        network._signs = merged(up) - merged(down) if up.any() or down.any() else None
        network.unlisted, network.source, network.notes = unlisted, source, tuple(notes)
        return network

    @property
    def _constructor(self) -> Callable[..., pd.DataFrame]:
        def construct(*arguments: Any, **options: Any) -> pd.DataFrame:
            table = pd.DataFrame(*arguments, **options)
            return Network(table) if holds_links(table) else table

        return construct

    def __setattr__(self, name: str, value: Any) -> None:
        signs = self._stated_signs() if name in ("index", "columns") else None
        super().__setattr__(name, value)
        _relabel_signs(self, signs)

    def rename(self, *arguments: Any, **options: Any) -> Any:
        """As a DataFrame's, and the signs follow the new names.

        Args:
            arguments: those of `pandas.DataFrame.rename`.
            options: its keywords.
        """
        signs = self._stated_signs()
        renamed = super().rename(*arguments, **options)
        _relabel_signs(self if renamed is None else renamed, signs)
        return renamed

    def _stated_signs(self) -> pd.DataFrame | None:
        return self.signs if self._signs is not None and holds_links(self) else None

    @property
    def signs(self) -> pd.DataFrame:
        """Genes x TFs: +1 activates, -1 represses, 0 where no sign is stated or both are."""
        if self._signs is None:
            return pd.DataFrame(np.zeros(self.shape, np.int8), self.index, self.columns)
        stated = self._signs.reindex(index=self.index, columns=self.columns, fill_value=0)
        return (stated * self.to_numpy(bool)).astype(np.int8)

    def over(self, genes: Iterable[str], tfs: Iterable[str]) -> FloatArray:
        """(genes, TFs) of 1 and 0, NaN where the network says nothing. Names must be its own.

        Args:
            genes: the rows wanted.
            tfs: the columns wanted.
        """
        rows, columns = self.index.get_indexer(list(genes)), self.columns.get_indexer(list(tfs))
        padded = np.full(np.add(self.shape, 1), np.nan)  # position -1 finds the padding
        padded[:-1, :-1] = self.to_numpy()
        if self.unlisted == "unlinked":
            padded[-1, :-1] = 0
        return padded[np.ix_(rows, columns)]

    def balanced(self, genes: int) -> "Network":
        """At most so many genes: each TF's first target, then each one's second, and so on.

        Args:
            genes: the most to keep.
        """
        turn = np.where(self, self.to_numpy().cumsum(axis=0), len(self) + 1).min(axis=1)
        return self.iloc[np.argsort(turn, kind="stable")[:genes]]

    def equals(self, other: object) -> bool:
        """Whether `other` holds the same links and means the same by them.

        Args:
            other: another table.
        """
        if not (isinstance(other, pd.DataFrame) and super().equals(other)):
            return False
        other = other if isinstance(other, Network) else Network(other)
        return self.unlisted == other.unlisted and self.signs.equals(other.signs)

    def _meaning(self) -> str:
        if not holds_links(self):  # changed in place
            return ""
        links, repressing = int(self.to_numpy().sum()), int((self.signs < 0).to_numpy().sum())
        signed = "no signs" if self._signs is None else f"{repressing:,} repressing"
        return f"Network of {counted(links, 'link')}, {signed}. Other genes are {self.unlisted}.\n"

    def __repr__(self) -> str:
        return self._meaning() + super().__repr__()

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and f"<p>{self._meaning()}</p>{table}"


def _relabel_signs(network: Network, signs: pd.DataFrame | None) -> None:
    """Signs are looked up by name, so after a renaming they get the new names too."""
    if signs is not None and network.index.is_unique and network.columns.is_unique:
        network._signs = pd.DataFrame(signs.to_numpy(), network.index, network.columns)


def match_links(links: pd.DataFrame, data: Expression | Names) -> tuple[Network, tuple[str, ...]]:
    """The links of the genes that `data` has, under its names for them, and their notes.

    TFs keep their names and their columns, even if no target is left.

    Args:
        links: a Network, or a table of 0, 1 and -1 with a row per gene and a column per TF.
        data: the expression data, or its `names`.

    Returns:
        The matched Network, and its notes.

    Example:
        >>> import pandas as pd
        >>> links = pd.DataFrame({"ACE2": [1, 1]}, index=["cts1", "scw11"])
        >>> matched, notes = rl.data.match_links(links, rl.data.Names(("CTS1", "SCW11")))
        >>> matched.index.tolist()
        ['CTS1', 'SCW11']
    """
    links = links if isinstance(links, Network) else Network.of(links)
    names = data if isinstance(data, Names) else data.names
    rows, source, notes = names.positions(links.index), links.source, list(links.notes)
    found = rows >= 0
    if len(links) and not found.any():
        raise InputError(
            f"No gene of {source} ({some(links.index, 3)}) is in the expression data "
            f"({some(names.names, 3)}). If they are different kinds of identifier, give a "
            "map between them (`identifiers=`)."
        )
    genes = pd.Index([names.names[row] for row in rows[found]], dtype=str)
    pairs = zip(links.index[found].tolist(), genes.tolist(), strict=True)
    if renamed := [f"{theirs} as {ours}" for theirs, ours in pairs if theirs != ours]:
        notes.append(
            f"Matched {counted(len(renamed), 'gene')} of {source} by another name or case: "
            f"{some(renamed, 3)}."
        )
    elif found.all():
        return links, links.notes
    if absent := links.index[~found].tolist():
        notes.append(
            f"Left out {len(absent):,} of the {counted(len(links), 'gene')} in {source}, as the "
            f"expression data has no usable row for them: {some(absent)}."
        )
        if twins := sorted(set(absent) & set(case_twins(links.index))):
            notes[-1] += (
                f" It also has {some(twins)} in another letter case, taken for another gene. "
                "If they are the same, spell them alike."
            )
        if 2 * len(absent) > len(links):
            notes[-1] += " A map between names (`identifiers=`) may match more."
    kept = links[found]
    if lost := list(links.columns[links.any() & ~kept.any()]):
        notes.append(f"No target of {some(lost)} is in the expression data.")
    return Network.of(kept.set_axis(genes), kept.signs, links.unlisted, source, notes), tuple(notes)
