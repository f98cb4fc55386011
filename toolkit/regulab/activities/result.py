"""The fitted 2006 model, and the questions that the paper asks of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from regulab.data import FloatArray, Names
from regulab.data.display import as_notebook_html
from regulab.runtime import InputError

SIGNIFICANT_Q = 0.05
"""A link with at most this q-value counts as significant."""

PAPER_SCORE = 2.0
"""The paper's rule: a link with a higher score counts as significant."""


@dataclass(frozen=True, eq=False, repr=False)
class ActivityFit:
    """Gene-specific TF activities, in base-2 log units.

    Attributes:
        links: a row per bound link, best `link_q` first. `link_q` decides what is an edge: it is
            the expected false share of this TF's links with at least this `resemblance` to its
            other targets. `score` is the paper's, and `q_tests` says what `q_value` tests. `share`
            is the part of the gene's signal that goes to this TF, `peak` the largest activity in
            size, `peak_sd` its sd, and `bound_tfs` the number of TFs on the gene.
        tfs: a row per TF: its `targets`, how many are `significant` (edges), the `mean` and `sd` of
            its activity before any data (from mu and Sigma), its `coherence` (the mean correlation
            between two targets), `coherence_q` (small if random genes seldom do as well), and how
            many measured genes it leaves `unbound`.
        points: the `condition, time` of each column of `mean`, `sd` and `regression`.
        mean: (links, points), the posterior mean of each link's activity.
        sd: (links, points), its posterior standard deviation.
        regression: (TFs, points), the one activity per TF that least squares gives.
        correlations: TF by TF, from Sigma. NaN for TFs that share no target.
        gamma: the correlation of an activity across one median gap between times.
        noise_sd: the paper's sigma, on top of any known standard errors.
        log_likelihood: of the data under the fitted model, with the activities integrated out.
        free_baseline: whether each gene had a baseline of its own. If so, activities are relative
            to their own average over the points.
        converged: whether the optimiser did.
        q_tests: what `q_value` tests, in words.
        aliases: other names that genes answer to, as {alias: gene}.
        notes: sentences on anything that you should know.
        simulated: whether a model made the data.
        time_unit: that of the expression data, such as "h", or "" if it is not known.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> fit = rl.fit_activities(yeast.expression, yeast.binding, q_values=False)
        >>> gene = fit.targets("TF01")["gene"].iloc[0]
        >>> fit.activity("TF01", gene).columns.tolist()
        ['condition', 'time', 'mean', 'sd']
    """

    links: pd.DataFrame
    tfs: pd.DataFrame
    points: pd.DataFrame
    mean: FloatArray
    sd: FloatArray
    regression: FloatArray
    correlations: pd.DataFrame
    gamma: float
    noise_sd: float
    log_likelihood: float
    free_baseline: bool
    converged: bool
    q_tests: str
    aliases: Mapping[str, str]
    notes: tuple[str, ...]
    simulated: bool
    time_unit: str

    def __repr__(self) -> str:
        return (
            f"<Activities{' in simulated data' if self.simulated else ''}: {len(self.links)} links "
            f"of {len(self.tfs)} TFs, gamma {self.gamma:.2f}, noise sd {self.noise_sd:.2f}; "
            f"{len(self.significant())} edges with {self.edge_test} <= {SIGNIFICANT_Q}>"
        )

    def _repr_html_(self) -> str:
        tfs = self.tfs.nlargest(5, "significant")
        table = pd.DataFrame(
            {
                "TFs with most edges": tfs["tf"],
                "edges": tfs["significant"],
                "bound genes": tfs["targets"],
                "best genes": [", ".join(self.targets(tf)["gene"].head(4)) for tf in tfs["tf"]],
            }
        )
        doubt = [] if self.converged else ["The fit has NOT converged."]
        return as_notebook_html(repr(self)[1:-1], table, notes=[*doubt, *self.notes])

    @property
    def activities(self) -> pd.DataFrame:
        """Every activity as a long table: gene, tf, condition, time, mean, sd."""
        table = self.links[["gene", "tf"]].merge(self.points, how="cross")
        return table.assign(mean=self.mean.ravel(), sd=self.sd.ravel())

    @property
    def edge_test(self) -> str:
        """The column that decides what is an edge: `link_q`, or `q_value` in a fit saved by 0.2."""
        return "link_q" if "link_q" in self.links else "q_value"

    @property
    def edges_mean(self) -> str:
        """What it takes to be an edge, in a sentence."""
        if self.edge_test == "q_value":
            return f"This fit has no link test, so an edge is a link with q ≤ 0.05. {self.q_tests}"
        return (
            "A link is an edge if its gene changes, and is more like the TF's other targets than "
            "unbound genes are (link_q ≤ 0.05)."
        )

    def significant(self, by: str | None = None) -> pd.DataFrame:
        """The edges: links whose gene follows the TF's other targets, with `link_q` <= 0.05.

        Args:
            by: "q_value" gives the links whose gene changes (q <= 0.05) instead, and "score" those
                that pass the paper's test (above 2). Neither depends on the binding being right.
        """
        if (by := self._column(by)) == "score":
            return self.links[self.links["score"] > PAPER_SCORE]
        return self.links[self.links[by] <= SIGNIFICANT_Q]

    def ranking(self, by: str | None = None) -> pd.DataFrame:
        """`gene, tf, score` for `rl.roc`, with a higher score for a link that comes earlier.

        Args:
            by: "q_value" or "score" ranks by that column, and not by the order of `links`.
        """
        by = self._column(by)
        scores = self.links[by] * (1 if by == "score" else -1)
        if by == "link_q":
            scores = -self.links.groupby(["link_q", "resemblance"], sort=False).ngroup()
        return self.links[["gene", "tf"]].assign(score=scores)

    def _column(self, by: str | None) -> str:
        tests = [name for name in ("link_q", "q_value", "score") if name in self.links]
        if by is not None and by not in tests:
            raise InputError(f"`by=` must be one of {tests}, not {by!r}.")
        return by or self.edge_test

    def tf_name(self, tf: str) -> str:
        """A TF's name as the tables spell it.

        Args:
            tf: a TF's name, in any letter case.
        """
        return _spelled(tf, self._tf_names, "TF")

    def gene_name(self, gene: str) -> str:
        """A gene's name as the tables spell it.

        Args:
            gene: a name or alias, in any letter case.
        """
        return _spelled(gene, self._gene_names, "bound gene")

    def targets(self, tf: str) -> pd.DataFrame:
        """One TF's links, in the order of `links`.

        Args:
            tf: a TF's name, in any letter case.
        """
        return self.links[self.links["tf"] == self.tf_name(tf)]

    def regulators(self, gene: str) -> pd.DataFrame:
        """One gene's links, largest peak activity first, as in the paper's Table 1.

        Args:
            gene: a name or alias, in any letter case.
        """
        links = self.links[self.links["gene"] == self.gene_name(gene)]
        return links.sort_values("peak", ascending=False)

    def activity(self, tf: str, gene: str) -> pd.DataFrame:
        """One link's activity: condition, time, mean, sd.

        Args:
            tf: a TF's name, in any letter case.
            gene: a name or alias, in any letter case.
        """
        row = self._row(tf, gene)
        return self.points.assign(mean=self.mean[row], sd=self.sd[row])

    def mean_activity(self, tf: str, genes: Iterable[str] | None = None) -> pd.DataFrame:
        """A TF's precision-weighted mean activity on several genes.

        Args:
            tf: a TF's name, in any letter case.
            genes: some of its targets. By default, all.
        """
        rows = self.targets(tf).index if genes is None else [self._row(tf, gene) for gene in genes]
        if not len(rows):
            raise InputError("Name at least one gene.")
        precision = self.sd[rows] ** -2
        total = precision.sum(axis=0)
        mean = (precision * self.mean[rows]).sum(axis=0) / total
        return self.points.assign(mean=mean, sd=total**-0.5)

    def regression_activity(self, tf: str) -> pd.DataFrame:
        """The one activity that plain regression gives a TF on all its targets.

        Args:
            tf: a TF's name, in any letter case.
        """
        return self.points.assign(mean=self.regression[self.tfs["tf"] == self.tf_name(tf)][0])

    def correlated_with(self, tf: str) -> pd.Series:
        """A TF's correlation with each TF that shares a target with it, largest in size first.

        Args:
            tf: a TF's name, in any letter case.
        """
        name = self.tf_name(tf)
        return self.correlations[name].drop(name).dropna().sort_values(key=abs, ascending=False)

    def tf_pairs(self, by: str | None = None) -> pd.DataFrame:
        """Pairs of TFs by their number of common significant targets: first, second, targets.

        Args:
            by: what makes a target significant, as for `significant`.
        """
        links = self.significant(by)[["gene", "tf"]]
        pairs = links.rename(columns={"tf": "first"}).merge(links.rename(columns={"tf": "second"}))
        counts = pairs[pairs["first"] < pairs["second"]].groupby(["first", "second"]).size()
        return counts.sort_values(ascending=False, kind="stable").reset_index(name="targets")

    @cached_property
    def _tf_names(self) -> Names:
        return Names(tuple(self.tfs["tf"]))

    @cached_property
    def _gene_names(self) -> Names:
        return Names(tuple(self.links["gene"].unique()), self.aliases)

    @cached_property
    def _row_of_link(self) -> dict[tuple[str, str], int]:
        names = zip(self.links["tf"].tolist(), self.links["gene"].tolist(), strict=True)
        return {link: row for row, link in enumerate(names)}

    def _row(self, tf: str, gene: str) -> int:
        if (link := (self.tf_name(tf), self.gene_name(gene))) not in self._row_of_link:
            raise InputError(f"{tf} does not bind {gene}, so it has no activity there.")
        return self._row_of_link[link]


def _spelled(name: str, names: Names, kind: str) -> str:
    if (at := names.find(name)) is None:
        raise InputError(f"There is no {kind} {name!r} in this fit.")
    return names.names[at]
