"""Print how well regulab and its rivals find the targets of a few TFs in whole genomes.

A third of each TF's linked genes is known, and all other genes are scored. Each result is kept in
the folder given, and is reused from there: delete a method's folder, or pass --again, when it
changes. A rival that is not installed is left blank, so the Inferelator can be run from an
environment of its own, into the same folder. DREAM4 is simulated; the other sets are real.
"""

import argparse
import importlib.util
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from genome_sets import SETS, load

import regulab as rl
from regulab.data import as_log

SPLITS = (0, 1, 2)
CONFIDENT = 0.9


@dataclass(frozen=True)
class Contender:
    """`links(expression, known)` gives gene, tf, score, and perhaps probability."""

    links: Callable[[rl.Expression, pd.DataFrame], pd.DataFrame]
    package: str = "regulab"
    uses_known: bool = True
    by_default: bool = True


def _regulab(expression, known, method="quick", model="default"):
    return rl.scan(rl.train(expression, known, method=method, model=model), expression).links


def _decoys(expression, known):
    """Each decoy's links, under the name of the TF that it stands for."""
    decoys = rl.studies.scan_decoys(rl.train(expression, known, method="quick"), expression)
    return decoys.links.replace({"tf": dict(zip(decoys.tfs, known.columns, strict=True))})


def _baseline(method, expression, known):
    return method(expression, known).links


def _for_peers(expression: rl.Expression) -> rl.Expression:
    """Real data as logarithms and DREAM4 as it comes, as these programs are used, with no gaps."""
    data = expression if expression.simulated else as_log(expression)
    values = data.values.copy()
    for _, series in data.samples.sort_values("time").groupby(["condition", "replicate"]):
        curves = pd.DataFrame(values[:, series.index].T, series["time"])
        values[:, series.index] = curves.interpolate("index", limit_direction="both").T
    return replace(data, values=values)


def _inferelator(expression, known, activities):
    from peers.inferelator_peer import inferelator_links

    series = expression.samples.sort_values("time").groupby(["condition", "replicate"])
    lifetime = series["time"].diff().median()
    return inferelator_links(_for_peers(expression), known, "bbsr", activities, lifetime)


def _forest(expression, known):
    from peers.forest_peer import forest_links

    return forest_links(_for_peers(expression), known.columns)


CONTENDERS = {
    "regulab": Contender(_regulab),
    "regulab-full": Contender(partial(_regulab, method="full"), by_default=False),
    "decoys": Contender(_decoys),
    "paper-model": Contender(partial(_regulab, model="paper")),
    "inferelator-activities": Contender(partial(_inferelator, activities=True), "inferelator"),
    "inferelator-mrna": Contender(partial(_inferelator, activities=False), "inferelator"),
    "forest": Contender(_forest, "sklearn", uses_known=False),
} | {
    name: Contender(partial(_baseline, method), by_default=method.simple)
    for name, method in rl.baselines.METHODS.items()
}


def result_file(folder: Path, method: str, name: str, split: int) -> Path:
    """A method that ignores the known links has one result for all splits."""
    return folder / method / f"{name}-{split if CONTENDERS[method].uses_known else 'all'}.csv.gz"


def run(path: Path, method: str, name: str, split: int) -> None:
    expression, known, _ = load(name, split)
    start = time.process_time()
    with redirect_stdout(sys.stderr):  # the Inferelator prints its progress
        links = CONTENDERS[method].links(expression, known)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"unfinished-{path.name}")
    links.filter(["gene", "tf", "score", "probability"]).to_csv(unfinished, index=False)
    unfinished.replace(path)
    print(
        f"{method} on {name}, split {split}: {time.process_time() - start:.0f} CPU s",
        file=sys.stderr,
    )


def measure(path: Path, truth: pd.DataFrame) -> dict[str, float]:
    """A link that a method left out or left blank ranks last, so that all are judged alike."""
    links = pd.read_csv(path, index_col=["gene", "tf"], keep_default_na=False, na_values=[""])
    real = truth.rename_axis(columns="tf").stack()
    links = links.reindex(real.index)
    ranked = links.assign(score=links["score"].rank(na_option="top")).reset_index()
    measures = {"auc": np.nanmean(list(rl.roc(ranked, truth).auc_by_tf.values()))}
    if "probability" in links:
        called = links["probability"] >= CONFIDENT
        measures |= {"calls": called.sum(), "confirmed": real[called].sum()}
    return measures


def markdown(table: pd.DataFrame) -> str:
    rows = [["", *table.columns], ["---"] * (1 + table.shape[1]), *table.fillna("").itertuples()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def report(results: pd.DataFrame, methods: list[str], names: list[str]) -> str:
    """The tables, from a row of measures for each method, set and split."""
    means = results.groupby(["method", "set"]).mean()

    def table(column: str) -> pd.DataFrame:
        return means[column].unstack().reindex(index=methods, columns=names)

    auc = table("auc")
    # DREAM4's two networks count as one set, so that simulated data do not weigh double.
    by_source = auc.T.groupby(lambda name: "dream4" if "dream4" in name else name).mean()
    whole, real = auc.notna().all(axis=1), by_source.drop("dream4", errors="ignore")
    auc = auc.assign(real=real.mean().where(whole), mean=by_source.mean().where(whole))
    parts = [
        f"Mean per-TF AUC over splits {', '.join(map(str, results['split'].unique()))}.",
        markdown(auc.map("{:.3f}".format, na_action="ignore")),
    ]
    if "calls" in means:
        calls, share = table("calls"), table("confirmed") / table("calls")
        cells = calls.map("{:,.0f}".format, na_action="ignore").astype(object)
        cells += share.map(lambda part: "" if np.isnan(part) else f" ({part:.0%})").astype(object)
        parts += [
            f"Links with a probability of {CONFIDENT} or more in a split, and the share confirmed.",
            markdown(cells.dropna(how="all")),
        ]
    return "\n\n".join(parts)


def main(argv: list[str] | None = None) -> None:
    usual = [name for name, contender in CONTENDERS.items() if contender.by_default]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="where results are kept")
    add("--sets", nargs="+", choices=SETS, default=list(SETS))
    add("--methods", nargs="+", choices=CONTENDERS, default=usual)
    add("--splits", nargs="+", type=int, default=SPLITS, metavar="SEED")
    add("--again", nargs="+", choices=CONTENDERS, default=(), help="run these even if kept")
    arguments = parser.parse_args(argv)
    names, splits = list(dict.fromkeys(arguments.sets)), dict.fromkeys(arguments.splits)
    methods = list(dict.fromkeys([*arguments.methods, *arguments.again]))

    rows, fresh = [], set()
    for name, split, method in product(names, splits, methods):
        path = result_file(arguments.folder, method, name, split)
        if not path.exists() or (method in arguments.again and path not in fresh):
            if importlib.util.find_spec(package := CONTENDERS[method].package) is None:
                print(f"Skipped {method} on {name}: {package} is not installed", file=sys.stderr)
                continue
            run(path, method, name, split)
            fresh.add(path)
        measures = measure(path, load(name, split)[2])
        rows.append({"method": method, "set": name, "split": split} | measures)
    if rows:
        print(report(pd.DataFrame(rows), methods, names))


if __name__ == "__main__":
    main()
