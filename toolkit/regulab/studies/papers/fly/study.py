"""The whole study: train, scan, and judge every method by the same outside evidence."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from regulab import datasets
from regulab.data import Expression
from regulab.data.patterns import NO_TFS
from regulab.datasets.download import needs
from regulab.evaluation import Comparison, Enrichment, compare, enrichment, roc
from regulab.evaluation.top_ranked import Match
from regulab.runtime import InputError, Progress, silent, stage
from regulab.runtime.streams import stream
from regulab.simulation import simulate
from regulab.studies.papers.fly import rivals
from regulab.studies.papers.fly.recipe import Recipe, expressed_early, with_pattern_prior
from regulab.targets import Fit, Scan, scan, train

PAPER_GENE = "FBgn0036752"
"""The joint target of BAP and MEF2 in the paper's Figure 1."""

CUT_OFFS = (20, 100, 200, 400, 800, 1600, 3200)
TOP, TOP_OF_A_TF = 200, 100
FEWEST_GENES = 100

QUESTIONS: dict[str, tuple[str, Match]] = {
    "links": ("links", "links"),
    "pairs": ("pairs", "links"),
    "exact": ("best_patterns", "exact"),
    "positives": ("best_patterns", "positives"),
}
"""The paper's Figures 8a, 8b, 9a and 9b: which table is ranked, and what confirms a row of it."""

_CUT_DRAWS = 250
_SIMULATED_COVERAGE = 0.3


@dataclass(frozen=True, eq=False, repr=False)
class FlyStudy:
    """A fit, its scan, and what is needed to judge them.

    Attributes:
        expression: as it was fitted.
        known: the training genes' links, from ChIP.
        truth: the outside evidence, for the genes that every method scored.
        found: the paper's analysis, by the `Recipe`. Its ranking is called "ours".
        rankings: each method's scores for those genes.
        notice: if simulated data stand in for the real ones, why.
        default: the judged genes under the default model. None in a study saved by 0.2.0.

    Example:
        >>> study = rl.studies.fly_study(genes=300)
        >>> ours = study.aucs.loc["ours"]
    """

    expression: Expression
    known: pd.DataFrame
    truth: pd.DataFrame
    found: Scan
    rankings: dict[str, rivals.Ranking]
    notice: str = ""
    default: Scan | None = None

    def __repr__(self) -> str:
        size = f"{len(self.found.log_evidence)} genes scanned, {len(self.truth)} judged"
        return f"{self.notice} <Study: {size}.> {self.fit!r}".strip()

    @property
    def fit(self) -> Fit:
        return self.found.fit

    @cached_property
    def aucs(self) -> pd.DataFrame:
        """A row per method: each TF's AUC, their mean, and the AUC of all links in one ranking."""
        rocs = {name: roc(ranking, self.truth) for name, ranking in self.rankings.items()}
        table = pd.DataFrame({name: curve.auc_by_tf for name, curve in rocs.items()}).T
        pooled = [curve.auc for curve in rocs.values()]
        return table.assign(mean=table.mean(axis=1), pooled=pooled).rename_axis("method")

    @cached_property
    def precisions(self) -> pd.DataFrame:
        """A row per method, and chance: the confirmed share of each TF's top 100, and their mean.

        `pooled` is the confirmed share of the top 200 of all links, and `shuffled` what is expected
        of the same mix of TFs on random genes.
        """

        def share(links: pd.DataFrame, top: int) -> float:
            return enrichment(links, self.truth, top).table["share"].iloc[0]

        rates, rows = self.truth.mean(), {}
        for name, ranking in self.rankings.items():
            links = ranking.links
            rows[name] = {
                tf: share(links[links["tf"] == tf], TOP_OF_A_TF) if rate else 0.0
                for tf, rate in rates.items()
            }
            shuffled = links.nlargest(TOP, "score", keep="all")["tf"].map(rates).mean()
            rows[name] |= {"pooled": share(links, TOP), "shuffled": shuffled}
        rows["chance"] = {**rates, "pooled": rates.mean(), "shuffled": rates.mean()}
        table = pd.DataFrame(rows).T.rename_axis("method")
        table.insert(len(rates), "mean", table[rates.index].mean(axis=1))
        return table

    def enrichments(
        self, question: str = "links", methods: Collection[str] | None = None
    ) -> dict[str, Enrichment]:
        """For each method, the confirmed share at the cut-offs that it reaches.

        Args:
            question: what is ranked and confirmed, as in the paper's Figures 8a, 8b, 9a and 9b. It
                is "links", "pairs", "exact" or "positives".
            methods: the names of some `rankings`. By default, all.
        """
        tables, match = self._tables(question)
        tables = {name: tables[name] for name in methods or tables if name in tables}
        return {
            name: enrichment(table, self.truth, _reached(table, match), match=match)
            for name, table in tables.items()
        }

    def bootstrap(
        self, question: str = "links", top: int = TOP, resamples: int = 100_000
    ) -> Comparison:
        """How often each method is ahead of each other one, as in the paper's Tables 4 and 5.

        Args:
            question: as for `enrichments`.
            top: how many of the best predictions count.
            resamples: how many times to draw the genes.
        """
        tables, match = self._tables(question)
        return compare(tables, self.truth, top=top, match=match, resamples=resamples)

    def _tables(self, question: str) -> tuple[dict[str, pd.DataFrame], Match]:
        if question not in QUESTIONS:
            raise InputError(f"There is no question {question!r}; try {', '.join(QUESTIONS)}.")
        part, match = QUESTIONS[question]
        tables = {name: getattr(ranking, part) for name, ranking in self.rankings.items()}
        return {name: table for name, table in tables.items() if table is not None}, match


def _reached(table: pd.DataFrame, match: Match) -> list[int]:
    ranked = (table["pattern"] != NO_TFS).sum() if match == "positives" else len(table)
    return [top for top in CUT_OFFS if top <= max(ranked, CUT_OFFS[0])]


def fly_study(
    genes: int | None = None,
    *,
    or_simulated: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> FlyStudy:
    """Train on the ChIP training genes, scan the genome, and judge the result by DroID.

    Args:
        genes: for a shorter study, scan only this many random genes, after shorter chains.
        or_simulated: if the data cannot be had, use a simulation and say so in `notice`.
        seed: the same seed gives the same result.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        The study, whose `aucs` and `precisions` set the scan beside its rivals.

    Example:
        >>> aucs = rl.studies.fly_study(genes=300).aucs
    """
    if genes is not None and genes < FEWEST_GENES:
        raise InputError(f"Judging needs at least {FEWEST_GENES} genes, not {genes}.")
    progress(0.0, "Loading the fly data")
    recipe, published, notice = Recipe(), None, ""
    try:
        with needs("posteriors.txt"):
            data, published = datasets.fly_mesoderm(), datasets.fly_posteriors()
        all_hours = expressed_early(data.expression, data.known)
    except datasets.DataUnavailable as error:
        if not or_simulated:
            raise
        data, notice = _simulated_data(seed), f"These data are SIMULATED, not flies. {error}"
        all_hours = data.expression
        recipe = Recipe(
            (0, all_hours.times.max()), model=recipe.model.replace(activators_only=False)
        )
    expression, known = recipe.prepare(all_hours), data.known

    judged = data.truth.index.intersection(expression.genes)
    judged = judged if published is None else judged.intersection(published.index)
    scanned = None
    effort: dict[str, Any] = {}
    if genes is not None:
        judged = judged[stream(seed, "fly genes").permutation(len(judged))[:genes]].sort_values()
        scanned = [*judged, *([] if notice else [PAPER_GENE])]
        effort = {"max_draws": _CUT_DRAWS}

    training = stage(progress, 0.05, 0.25)
    fit = train(expression, known, model=recipe.model, seed=seed, progress=training, **effort)
    found = scan(fit, expression, genes=scanned, seed=seed, progress=stage(progress, 0.25, 0.7))
    found = with_pattern_prior(found, known, recipe.unlinked)

    plain = train(expression, known, seed=seed, progress=stage(progress, 0.7, 0.85), **effort)
    default = scan(plain, expression, genes=judged, seed=seed, progress=stage(progress, 0.85, 0.9))

    progress(0.9, "Running the baselines")
    rankings = rivals.our_rankings(found, judged) | {rivals.DEFAULT: rivals.whole(default)}
    if published is not None:
        rankings |= rivals.published_rankings(found, published.loc[judged])
    rankings |= rivals.model_baselines(expression, known, judged)
    rankings |= rivals.controls(expression, all_hours, known, judged)
    progress(1.0, "Done")
    return FlyStudy(expression, known, data.truth.loc[judged], found, rankings, notice, default)


def _simulated_data(seed: int) -> datasets.FlyData:
    """The paper's simulation, with a database that lists only some of the true links."""
    world = simulate("paper", seed=seed)
    listed = stream(seed, "database").random(world.truth.shape) < _SIMULATED_COVERAGE
    return datasets.FlyData(world.expression, world.known, world.truth * listed)
