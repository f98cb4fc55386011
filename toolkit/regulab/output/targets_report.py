"""The report and the tables of an analysis with the 2012 model."""

from collections.abc import Iterator, Mapping

import pandas as pd

from regulab import plots
from regulab.data import as_levels
from regulab.data.patterns import pattern_bits
from regulab.evaluation import Roc
from regulab.evaluation.labels import POOLED
from regulab.output import report_parts
from regulab.output.page import Block, bullets, heading, new_figure, picture, render, table
from regulab.plots import style
from regulab.studies.design.advice_result import Advice
from regulab.studies.own_data.target_analysis import EDGE, TargetAnalysis
from regulab.studies.own_data.target_checks import DOUBTED, contradicted
from regulab.targets import gene_curves

TARGETS_LISTED, TARGETS_DRAWN, CONDITIONS_DRAWN, CONDITIONS_A_PANEL = 8, 3, 8, 4


def _effects(links: pd.DataFrame) -> pd.Series:
    return links["sign"].map({1: "activates", -1: "represses", 0: "regulates"})


def _separation(analysis: TargetAnalysis) -> Iterator[Block]:
    yield heading("Which TFs cannot be told apart?")
    pairs = analysis.separation
    confused = [
        f"{pair.first} and {pair.second}" for pair in pairs[~pairs["separable"]].itertuples()
    ]
    if confused:
        yield (
            f"These data do not separate {'; '.join(confused)}. Read a link to one as a link to "
            "either, or add a condition in which the two behave differently."
        )
    else:
        yield "Every pair can be told apart."
    yield (
        "Correlation is between the two protein profiles. Of the genes that surely have one of the "
        "two, undecided is the share for which neither link reaches 0.8."
    )
    yield table(pairs, most=10)


def _grounds(analysis: TargetAnalysis) -> Iterator[Block]:
    grounds = analysis.found.grounds
    if grounds is None:
        yield (
            "This model takes the equations on trust: it has no background class, and learns only "
            "the profiles from the known links."
        )
    else:
        yield bullets(grounds.account)
    if analysis.fit.choices:
        yield bullets(analysis.fit.choices)
    yield (
        "By Bayes' rule, a link's log odds are the sum of three parts: its prior, its resemblance "
        "to known targets, and the equations' evidence. reasons.csv has them for every link."
    )


def _belief(analysis: TargetAnalysis) -> Iterator[Block]:
    simulated = analysis.inputs.expression.simulated
    yield heading("Do decoy TFs get links too?")
    yield analysis.decoy_verdict
    if analysis.decoys is not None:
        yield (
            "Each decoy is a random gene that swings about as much as the TF, with as many random "
            '"known targets". It goes through the same analysis, by the quick method.'
        )
        yield table(
            analysis.decoys.drop(columns="genes").rename(columns={"decoy_calls": "its calls"})
        )
    yield from report_parts.recovery_blocks(analysis.recovery or analysis.specificity, simulated)
    if analysis.recovery and analysis.specificity:
        yield heading("Do they go to the right TF?")
        yield f"{analysis.specificity.design} {analysis.specificity.verdict}"
    if len(analysis.separation):
        yield from _separation(analysis)
    if analysis.held_out is not None:
        doubted = contradicted(analysis.held_out)
        yield heading("Which known links do the data contradict?")
        yield (
            f"{len(doubted)} of the {analysis.held_out['listed'].sum()} hidden links got a "
            f"probability below {DOUBTED}, and no better a score than most random genes. They may "
            "be wrong, or idle in these conditions."
        )
        if len(doubted):
            yield table(doubted, most=12)
    if analysis.rocs:
        yield heading("Against the true links that were given")
        yield from report_parts.roc_blocks(analysis.rocs, simulated)
        yield bullets(next(iter(analysis.rocs.values())).notes)


def _profiles(analysis: TargetAnalysis) -> Iterator[Block]:
    fit = analysis.fit
    approximate = " The quick method's bands are approximate." if fit.method == "quick" else ""
    yield f"Each TF's active protein, up to a scale, with 95% bands.{approximate}"
    conditions = fit.conditions[:CONDITIONS_DRAWN]
    for start in range(0, len(conditions), CONDITIONS_A_PANEL):
        shown = conditions[start : start + CONDITIONS_A_PANEL]
        figure = new_figure(2.9, min(9.6, 1.6 + 4 * len(shown)))
        plots.profiles(fit, conditions=shown, ax=figure.subplots(1, len(shown), sharey=True))
        yield picture(figure, f"Inferred protein of {', '.join(fit.tfs)} in {', '.join(shown)}.")
    if len(conditions) < len(fit.conditions):
        yield "profiles.csv has the other conditions."
    if len(fit.half_lives):
        unit = analysis.inputs.expression.time_unit or "the data's unit of time"
        yield f"Protein half-lives, in {unit}, with 95% intervals:"
        yield table(fit.half_lives)


def _top_targets(analysis: TargetAnalysis) -> Iterator[Block]:
    levels = as_levels(analysis.inputs.expression)
    links = analysis.found.reasons.assign(sign=analysis.found.links["sign"])
    links = links.dropna(subset="probability").sort_values("score", ascending=False)
    links = links.merge(analysis.found.best_patterns[["gene", "pattern"]], on="gene")
    yield (
        "Points are measurements, and curves are the gene's likeliest pattern with that TF, whose "
        "probability is in brackets. A good fit shows that the TF could explain the gene; a "
        "regulator with the same profile would explain it as well."
    )
    tfs, shown = analysis.fit.tfs, analysis.fit.conditions[:CONDITIONS_A_PANEL]
    if len(shown) < len(analysis.fit.conditions):
        yield f"The fits use all {len(analysis.fit.conditions)} conditions; {len(shown)} are drawn."
    for tf, has_tf in zip(tfs, pattern_bits(len(tfs)).T > 0, strict=True):
        with_tf = analysis.found.log_evidence.columns[has_tf]
        top = links[links["tf"] == tf].head(TARGETS_LISTED)
        yield heading(tf)
        if top.empty:
            continue
        drawn = list(top["gene"].head(TARGETS_DRAWN))
        figure = new_figure(2.5, 3.2 * len(drawn))
        for gene, ax in zip(drawn, figure.subplots(1, len(drawn), squeeze=False).flat, strict=True):
            curves = gene_curves(analysis.found, levels, gene)
            curves = curves[curves["pattern"].isin(with_tf) & curves["condition"].isin(shown)]
            plots.best_fit(curves, levels, gene, ax=ax)
        if len(analysis.fit.conditions) > 1:
            style.legend(ax, "upper left", bbox_to_anchor=(1, 1))
        yield picture(figure, f"Measurements and fitted curves of {', '.join(drawn)}.")
        top = top.assign(effect=_effects(top)).rename(columns={"score": "log odds"})
        terms = ["log odds", "prior", "resemblance", "equations"]
        yield table(top[["gene", "probability", *terms, "effect", "pattern"]])


def _advice(advice: Advice) -> Iterator[Block]:
    yield advice.sentence
    if not advice.trusted:
        yield "advice.csv still has the calculation, marked as not trusted."
        return
    yield (
        "The gain is the expected fall in the doubt about the links, in bits: a link at 0.5 holds "
        "one. Its error is that of the Monte Carlo calculation. Settled is how many links between "
        "0.1 and 0.9 should leave that range. Each perturbation is taken to change only its own TF."
    )
    shown = ["kind", "tf", "condition", "times", "replicates", "gain", "error", "settled"]
    yield table(advice.table[[*shown, "resolves"]], most=12)


def _convergence(analysis: TargetAnalysis) -> Iterator[Block]:
    if diagnostics := analysis.fit.diagnostics:
        yield diagnostics.summary
    else:
        yield "The quick method finds the posterior's peak. It runs no chains, so has no R-hat."
    yield bullets(analysis.notes)
    yield report_parts.settings_table(analysis.settings)


def targets_report(analysis: TargetAnalysis) -> str:
    sections = {
        "What was read": report_parts.what_was_read(analysis.inputs),
        "What the probabilities rest on": _grounds(analysis),
        "Whether to believe it": _belief(analysis),
        "TF profiles": _profiles(analysis),
        "Top targets": _top_targets(analysis),
        **({"Which experiment next?": _advice(analysis.advice)} if analysis.advice else {}),
        "Convergence and settings": _convergence(analysis),
    }
    title = f"Targets of {', '.join(analysis.fit.tfs)}"
    credit = "The model follows Titsias, Honkela, Lawrence and Rattray (2012)."
    return render(title, analysis.cautions, analysis.summary, sections, credit)


def _network(links: pd.DataFrame) -> pd.DataFrame:
    edges = links[links["probability"] >= EDGE].sort_values("score", ascending=False)
    columns = {"source": edges["tf"], "target": edges["gene"], "interaction": _effects(edges)}
    return pd.DataFrame({**columns, "probability": edges["probability"]})


def _auc_table(rocs: Mapping[str, Roc]) -> pd.DataFrame:
    """A row per method and TF, with the pooled AUC first."""
    rows = [
        (method, tf, auc)
        for method, curve in rocs.items()
        for tf, auc in [(POOLED, curve.auc), *curve.auc_by_tf.items()]
    ]
    return pd.DataFrame(rows, columns=["method", "tf", "auc"])


def targets_tables(analysis: TargetAnalysis) -> dict[str, pd.DataFrame]:
    fit, found, advice = analysis.fit, analysis.found, analysis.advice
    tables = {
        "links": found.links,
        "network": _network(found.links),
        "patterns": found.best_patterns,
        "pairs": found.pairs,
        "profiles": fit.profiles,
        "half_lives": fit.half_lives,
        "training_weights": fit.weights,
        "reasons": found.reasons,
        "held_out": analysis.held_out,
        "decoys": analysis.decoys,
        "advice": advice.table.assign(trusted=advice.trusted) if advice else None,
        "auc": _auc_table(analysis.rocs),
        **{f"baseline_{name}": links for name, links in analysis.baselines.items()},
    }
    always = ("links", "network")
    return {
        name: rows
        for name, rows in tables.items()
        if rows is not None and (name in always or len(rows))
    }
