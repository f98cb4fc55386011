"""Everything that an analysis leaves behind: the report, tidy tables and the saved result."""

import os
from typing import TYPE_CHECKING

import pandas as pd

from regulab.output.folders import write_files
from regulab.output.storage import saved_bytes
from regulab.output.tables import csv_bytes
from regulab.studies.own_data.activity_analysis import ActivityAnalysis

if TYPE_CHECKING:
    from regulab.studies.own_data.target_analysis import TargetAnalysis


def result_files(analysis: "TargetAnalysis | ActivityAnalysis") -> dict[str, bytes]:
    """An analysis as the files that the command line writes.

    Args:
        analysis: what `rl.studies.analyse_targets` or `analyse_activities` returns.

    Returns:
        The content of each file, by name: report.html, tables as CSV, and saved results.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> inputs = rl.data.prepare(yeast.expression, yeast.binding)
        >>> files = rl.output.result_files(rl.studies.analyse_activities(inputs, check=False))
        >>> "report.html" in files, "fit.regulab" in files
        (True, True)
    """
    saved: dict[str, object] = {"fit": analysis.fit}
    if isinstance(analysis, ActivityAnalysis):
        from regulab.output.activities_report import activities_report, activities_tables

        report, tables = activities_report(analysis), activities_tables(analysis)
    else:
        from regulab.output.targets_report import targets_report, targets_tables

        report, tables = targets_report(analysis), targets_tables(analysis)
        saved["scan"] = analysis.found
    if left_out := analysis.inputs.expression.left_out:
        tables["left_out"] = pd.DataFrame(list(left_out.items()), columns=["gene", "reason"])
    return {
        "report.html": report.encode(),
        **{f"{name}.csv": csv_bytes(table) for name, table in tables.items()},
        **{f"{name}.regulab": saved_bytes(result) for name, result in saved.items()},
    }


def write_results(
    analysis: "TargetAnalysis | ActivityAnalysis", folder: str | os.PathLike[str]
) -> list[str]:
    """Write `result_files` in place of the folder's earlier results, and say what was done.

    Args:
        analysis: what `rl.studies.analyse_targets` or `analyse_activities` returns.
        folder: where to write. It is made if need be.

    Returns:
        Sentences on what was written, and on what was kept under another name.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> inputs = rl.data.prepare(yeast.expression, yeast.binding)
        >>> rl.output.write_results(rl.studies.analyse_activities(inputs, check=False), "out")
        ['Wrote report.html, ... to out.']
    """
    return write_files(folder, result_files(analysis), group="results")
