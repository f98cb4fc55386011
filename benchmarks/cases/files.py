"""Reading tables, saving results, and making reports."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import case

import regulab as rl

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


def levels(genes):
    rng = np.random.default_rng(0)
    names = [f"{c}_{t}h_rep{r}" for c in ("wt", "ko") for t in range(25) for r in (1, 2)]
    values = rng.lognormal(3, 2, (genes, 1)) * rng.lognormal(0, 0.3, (genes, 100))
    index = pd.Index([f"ENSG{row:011d}" for row in range(genes)], name="gene")
    return pd.DataFrame(values.round(4), index, names)


def reading(name, write):
    write(FOLDER / name)
    rl.read_expression(levels(50))
    return lambda: f"{len(rl.read_expression(FOLDER / name).genes):,} genes kept"


@case("Read a 6,000 x 100 CSV", target=0.3)
def read_small():
    return reading("a.csv", levels(6000).to_csv)


@case("Read a 60,000 x 100 CSV", target=3)
def read_large():
    return reading("a.csv", levels(60_000).to_csv)


@case("Read 60,000 x 100 with semicolons and decimal commas", target=3)
def read_european():
    return reading("a.csv", lambda path: levels(60_000).to_csv(path, sep=";", decimal=","))


@case("Read and normalise 60,000 x 100 raw counts", target=3)
def read_counts():
    return reading("a.csv", levels(60_000).round().astype(int).to_csv)


@case("Read a long CSV of 600,000 rows")
def read_long():
    table = rl.read_expression(levels(6000)).to_frame()
    return reading("a.csv", lambda path: table.to_csv(path, index=False))


@case("Read a 6,000 x 100 workbook")
def read_workbook():
    return reading("a.xlsx", levels(6000).to_excel)


def analysis(genes):
    simulation = rl.simulate(rl.load_scenario("paper").replace(test_genes=genes))
    inputs = rl.studies.read_inputs(simulation.expression, simulation.known)
    return rl.studies.analyse_targets(inputs, method="quick")


def saving(genes):
    found, path = analysis(genes).found, FOLDER / "scan.regulab"

    def save_and_load():
        rl.save(found, path)
        rl.load(path)
        return f"{path.stat().st_size / 1e6:.1f} MB"

    return save_and_load


@case("Save and load a scan of 1,000 genes")
def save_small():
    return saving(1000)


@case("Save and load a scan of 10,000 genes")
def save_large():
    return saving(10_000)


def reporting(done):
    rl.output.write_results(done, FOLDER)
    return lambda: rl.output.write_results(done, FOLDER) and None


@case("Write the report and tables for 1,000 scanned genes")
def report_small():
    return reporting(analysis(1000))


@case("Write the report and tables for 10,000 scanned genes")
def report_large():
    return reporting(analysis(10_000))


@case("Write the report and tables for the activities of 2,000 genes")
def report_activities():
    yeast = rl.activities.simulate_yeast(1, genes=2000, tfs=100)
    inputs = rl.studies.read_inputs(yeast.expression, yeast.binding)
    return reporting(rl.studies.analyse_activities(inputs))


@case("OwnData app: Fit to downloads, 1,000 genes, quick")
def app_fit():
    app, seeds = rl.apps.OwnData(), itertools.count()
    app.load_example()

    def fit():
        app.set(seed=next(seeds))
        app.fit()
        app.wait()

    fit()
    return fit
