"""The fly study's report, figures and tables."""

import pandas as pd

from regulab.evaluation import Comparison
from regulab.output.page import (
    Block,
    bullets,
    heading,
    new_figure,
    picture,
    png_bytes,
    render,
    table,
)
from regulab.output.tables import csv_bytes
from regulab.plots.fly_figures import FIGURE_INCHES, fly_figure
from regulab.runtime import Progress, silent
from regulab.studies.papers.fly.rivals import DEFAULT, OURS, PUBLISHED, SIMPLE
from regulab.studies.papers.fly.study import QUESTIONS, TOP, TOP_OF_A_TF, FlyStudy
from regulab.targets import Scan

_CONTESTS = (("links", 1600), *((question, TOP) for question in QUESTIONS))
_CAPTIONS = {
    1: "The paper's example gene, fitted with BAP, with MEF2 and with both. Each fit may "
    "also use the hidden regulator.",
    5: "Each TF's inferred protein, and its mRNA as fitted and measured. Bands hold 95%.",
    8: "The share of the best-ranked links, and pairs of links, that DroID lists.",
    9: "The share of the most confident genes whose most probable pattern DroID confirms. Most "
    "genes have no link in DroID, so panel a rewards a method that often predicts none.",
}
_DIFFERENCES = (
    '"Ours" is the paper\'s analysis, which takes the equations on trust. The figures, half-lives '
    'and links.csv come from it. "Published" are the paper\'s own results.',
    "The expression data are not the paper's: RNA-seq stands in for its microarrays. The "
    "published posteriors come from the microarrays.",
    "The paper's validation by genome-wide ChIP is not reproduced, as we do not have those data.",
    "Most of DroID's links are TWI's. Read the figures for each TF beside the pooled ones.",
)
_CREDIT = (
    "The study follows Titsias, Honkela, Lawrence and Rattray (2012). Data: Becker et al. (2018), "
    "Zinzen et al. (2009), and DroID (Murali et al. 2011)."
)


def fly_files(
    study: FlyStudy, resamples: int = 100_000, progress: Progress = silent
) -> dict[str, bytes]:
    """The content of report.html, and of each figure and table in it, by file name."""
    files: dict[str, bytes] = {}
    figures: list[Block] = []
    for number, caption in _CAPTIONS.items():
        figure = new_figure(*FIGURE_INCHES[number][::-1])
        fly_figure(study, number, figure=figure)
        files[f"figure-{number}.png"] = png_bytes(figure)
        figures += [heading(f"Figure {number}"), caption, picture(figure, caption)]

    comparisons = {}
    for done, (question, top) in enumerate(_CONTESTS):
        progress(done / len(_CONTESTS), "Resampling genes")
        comparisons[question, top] = _contest_table(study.bootstrap(question, top, resamples))
    enrichments = {
        (question, method): result.table.assign(chance=result.chance).set_index("top")
        for question in QUESTIONS
        for method, result in study.enrichments(question).items()
    }
    tables = {
        "auc": study.aucs.reset_index(),
        "precision": study.precisions.reset_index(),
        "enrichment": pd.concat(enrichments, names=["question", "method"]).reset_index(),
        "bootstrap": pd.concat(comparisons, names=["question", "top"]).reset_index(),
        "half_lives": study.fit.half_lives,
        "links": study.found.links,
    }
    if study.default:
        tables["default_links"] = study.default.links
    sections: dict[str, list[Block]] = {
        "Against DroID": [
            f"The confirmed share of each TF's top {TOP_OF_A_TF}, and of the pooled top {TOP}. "
            "Shuffled is what that top's mix of TFs would score on random genes.",
            table(tables["precision"]),
            "The area under the ROC curve. Chance is 0.5.",
            table(tables["auc"]),
        ],
        **({"The default scan": _default_blocks(study.default)} if study.default else {}),
        "Figures": figures,
        "Bootstrap": _bootstrap_blocks(comparisons, resamples),
        "Protein half-lives": ["In hours, with 95% intervals.", table(tables["half_lives"])],
        "What was read": [bullets([*study.expression.notes, *study.fit.notes])],
    }
    cautions = [note for note in (study.notice, *study.found.notes) if note]
    report = render("Fly mesoderm", cautions, [*headline(study), *_DIFFERENCES], sections, _CREDIT)
    files |= {f"{name}.csv": csv_bytes(frame) for name, frame in tables.items()}
    return {"report.html": report.encode(), **files}


def headline(study: FlyStudy) -> list[str]:
    """The main figures, as sentences."""

    def standings(scores: pd.Series) -> str:
        """The scans and the best simple ranking, and which of all the methods wins."""
        main = [OURS, DEFAULT, PUBLISHED, scores.filter(SIMPLE).idxmax()]
        listed = ", ".join(f"{name} {score:.3f}" for name, score in scores.filter(main).items())
        best = f"{scores.idxmax()}, {scores.max():.3f}"
        return f"{listed} (the best simple ranking). Best of all: {best}"

    return [
        f"Scanned {len(study.found.log_evidence):,} genes, and judged {len(study.truth):,}.",
        f"Confirmed share of the top {TOP} links: {standings(study.precisions['pooled'])}.",
        f"Mean AUC of the TFs: {standings(study.aucs['mean'])}.",
    ]


def _default_blocks(found: Scan) -> list[Block]:
    account = found.grounds.account if found.grounds else ()
    return [
        "The same data and training genes, with nothing set by hand. default_links.csv has its "
        "links for the judged genes.",
        bullets([*account, *found.fit.choices, *found.notes]),
    ]


def _contest_table(comparison: Comparison) -> pd.DataFrame:
    return comparison.estimates.join(comparison.wins.add_prefix("beats "))


def _bootstrap_blocks(tables: dict[tuple[str, int], pd.DataFrame], resamples: int) -> list[Block]:
    blocks: list[Block] = [
        f"Each method's confirmed share, its 95% interval over {resamples:,} resamples of the "
        "genes, and how often it was ahead of ours and behind. bootstrap.csv has every contest."
    ]
    for (question, top), frame in tables.items():
        shown = frame[["value", "lower", "upper", f"beats {OURS}"]]
        behind = [frame.at[OURS, f"beats {method}"] for method in frame.index]
        shown = shown.assign(**{f"loses to {OURS}": behind})
        blocks += [heading(f"{question.capitalize()}, top {top}"), table(shown.reset_index())]
    return blocks
