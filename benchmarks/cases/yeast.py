"""The 2006 model, through Python, the command line and its apps."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from cases._apps import moving
from harness import case
from numpy.random import default_rng

import regulab as rl
from regulab.activities import shuffle_binding, simulate_yeast
from regulab.data import match_links


def _fit(data, **options):
    tiny = simulate_yeast(genes=20)
    rl.fit_activities(tiny.expression, tiny.binding)

    def run():
        fit = rl.fit_activities(data.expression, data.binding, **options)
        return f"{len(fit.links)} links, gamma {fit.gamma:.2f}, converged {fit.converged}"

    return run


@case("Yeast cell cycle: fit, posteriors and q-values", target=1.0)
def cell_cycle():
    return _fit(rl.datasets.yeast_cell_cycle())


@case("Yeast metabolic cycle: fit, posteriors and q-values", target=2.0)
def metabolic_cycle():
    return _fit(rl.datasets.yeast_metabolic_cycle())


@case("Yeast metabolic cycle with the paper's settings", target=2.0)
def metabolic_cycle_as_in_the_paper():
    return _fit(rl.datasets.yeast_metabolic_cycle(), model="paper")


@case("Activities of 25,000 genes, 1,000 TFs and 100,000 links", target=60.0, repeats=1)
def genome():
    return _fit(simulate_yeast(genes=25_000, tfs=1000, tfs_per_gene=4))


def _edges(data):
    """The figures of docs/yeast-model.md, "Real and shuffled binding"."""

    def counts(fits, by):
        found = [len(fit.significant(by)) for fit in fits]
        return f"{min(found)} to {max(found)}"

    def run():
        real = rl.fit_activities(data.expression, data.binding)
        bindings = [shuffle_binding(data.binding, seed) for seed in range(1, 6)]
        bindings += [data.binding.apply(default_rng(seed).permutation) for seed in range(1, 6)]
        shuffled = [rl.fit_activities(data.expression, binding) for binding in bindings]
        gold, _ = match_links(rl.datasets.yeast_gold_standard(), data.expression)
        lines = []
        for by in ("link_q", "q_value", "score"):
            ranking = real.ranking(by)
            listed = ranking[ranking["gene"].isin(gold.index)]
            lines.append(
                f"{by}: real {len(real.significant(by))}, shuffled {counts(shuffled, by)}, "
                f"AUC {rl.roc(ranking, gold).auc:.2f} ({rl.roc(listed, gold).auc:.2f} on its genes)"
            )
        return "; ".join(lines)

    return run


@case("check: the cell cycle's real binding, ten shuffles, and the gold standard", repeats=1)
def cell_cycle_edges():
    return _edges(rl.datasets.yeast_cell_cycle())


@case("check: the metabolic cycle's real binding, ten shuffles, and the gold standard", repeats=1)
def metabolic_cycle_edges():
    return _edges(rl.datasets.yeast_metabolic_cycle())


@case("regulab activities on the cell cycle, from start to report")
def command_line():
    folder = tempfile.TemporaryDirectory()

    def regulab(words):
        command = [Path(sys.executable).with_name("regulab"), *words.split()]
        subprocess.run(command, cwd=folder.name, check=True, capture_output=True)

    regulab("data yeast-cell-cycle --out data")
    runs = itertools.count()
    return lambda: regulab(
        f"activities data/expression.csv --binding data/binding.csv --out {next(runs)}"
    )


@case("Yeast explorer: choose a TF", target=0.1, repeats=15)
def choose_tf():
    app = rl.apps.YeastExplorer()
    return moving(app, "tf", app.fit.tfs["tf"][2:])


@case("Yeast explorer: choose a gene", target=0.1, repeats=15)
def choose_gene():
    app = rl.apps.YeastExplorer()
    return moving(app, "gene", app.fit.targets("ACE2")["gene"][1:])


@case("Yeast explorer: shuffle the binding")
def shuffle():
    return moving(rl.apps.YeastExplorer(), "shuffle", itertools.count(1))


@case("Two models: move a ChIP slider")
def two_models():
    return moving(rl.apps.TwoModels(), "false_binding", (0.33, 0.35, 0.4, 0.45))
