"""The Inferelator package on regulab's expression data and known links."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from inferelator import MPControl, inferelator_verbose_level, inferelator_workflow

# By default it starts a worker on every core, whose CPU time the benchmarks would not see.
MPControl.set_multiprocess_engine("local")


def _write_inputs(expression, known, folder):
    names = [f"s{n}" for n in range(len(expression.samples))]
    samples = expression.samples.set_axis(names).assign(name=names).sort_values("time")
    series = samples.groupby(["condition", "replicate"])
    before, after = series["name"].shift(), series["name"].shift(-1)
    place = np.where(before.isna(), "f", np.where(after.isna(), "l", "m"))
    columns = {"isTs": True, "is1stLast": place, "prevCol": before, "del.t": series["time"].diff()}
    described = pd.DataFrame(columns | {"condName": samples["name"]})
    values = pd.DataFrame(expression.values, expression.genes, names)
    described.loc[names].to_csv(folder / "samples.tsv", sep="\t", index=False, na_rep="NA")
    values.to_csv(folder / "expression.tsv", sep="\t")
    known.to_csv(folder / "known.tsv", sep="\t")
    (folder / "tfs.tsv").write_text("\n".join(known.columns))


def inferelator_links(expression, known, regression, activities, tau):
    """gene, tf, score. With `activities` it estimates them from the known links, not the mRNA."""
    inferelator_verbose_level(-1)
    with tempfile.TemporaryDirectory() as folder:
        _write_inputs(expression, known, Path(folder))
        work = inferelator_workflow(regression=regression, workflow="tfa")
        work.set_file_paths(
            input_dir=folder,
            output_dir=folder,
            expression_matrix_file="expression.tsv",
            meta_data_file="samples.tsv",
            tf_names_file="tfs.tsv",
            priors_file="known.tsv",
            gold_standard_file="known.tsv",  # it insists on one, and must not see the truth
        )
        work.set_file_properties(expression_matrix_columns_are_genes=False)
        work.set_design_settings(delTmin=0, delTmax=float(np.ptp(expression.times)), tau=tau)
        work.set_tfa(tfa_driver=activities)
        work.set_run_parameters(num_bootstraps=5, random_seed=0)
        confidence = work.run().combined_confidences
    return confidence.rename_axis(index="gene", columns="tf").stack().reset_index(name="score")
