"""The whole 2006 analysis, from expression and binding to scored links."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from scipy import sparse

from regulab.activities import per_tf
from regulab.activities.edges import link_test
from regulab.activities.kalman import likelihood
from regulab.activities.optimise import Objective, optimise
from regulab.activities.posterior import link_posterior
from regulab.activities.result import ActivityFit
from regulab.activities.series import Series, line_up
from regulab.activities.significance import idle_probabilities, sample_shifts
from regulab.activities.tables import best_first, correlation_table, link_table, tf_table
from regulab.data import ExpressionSource, FloatArray, Source, as_log, prepare
from regulab.runtime import InputError, Progress, silent, stage
from regulab.runtime.resources import one_blas_thread
from regulab.runtime.streams import check_seed

MOST_TFS = 3000
MOST_POINTS = 1000
MOST_TF_PAIRS_ON_GENES = 20_000_000


@dataclass(frozen=True)
class ActivityModel:
    """The two choices on which the default model and the paper's differ.

    Attributes:
        free_baseline: give each gene a level of its own, so that only changes count as regulation.
        even_times: treat all gaps between sampling times as equal.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> model = rl.ActivityModel(free_baseline=False)
        >>> rl.fit_activities(yeast.expression, yeast.binding, model=model).free_baseline
        False
    """

    free_baseline: bool = True
    even_times: bool = False


MODELS = {"default": ActivityModel(), "paper": ActivityModel(free_baseline=False, even_times=True)}


def fit_activities(
    expression: ExpressionSource,
    binding: Source,
    *,
    gamma: float | None = None,
    model: str | ActivityModel = "default",
    q_values: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> ActivityFit:
    """Infer the activity of each TF on each gene that it binds (Sanguinetti et al., 2006).

    Args:
        expression: anything that `read_expression` takes. Levels are logged first.
        binding: anything that `read_links` takes.
        gamma: how much of an activity carries over one median gap between times. It is learned if
            not given. 0 suits samples with no order, and 1 replicates of one state.
        model: "default", "paper", or an `ActivityModel`.
        q_values: if False, `q_value` is NaN, which saves about half the time. `link_q` stays.
        seed: for the random gene sets behind `coherence_q`. Nothing else is random.
        progress: called as `progress(fraction, doing)`. Raise `Cancelled` from it to stop.

    Returns:
        An ActivityFit, with a row of `links` and an activity over time for each bound link.

    Example:
        >>> yeast = rl.simulation.simulate_yeast(genes=60, tfs=3, times=8)
        >>> fit = rl.fit_activities(yeast.expression, yeast.binding)
        >>> fit.mean.shape == (len(fit.links), 8)
        True
    """
    model = _checked_model(model, gamma)
    check_seed(seed)
    inputs = prepare(expression, binding)
    if inputs.links is None:
        raise InputError("The activity model needs binding data: which TFs bind which genes.")
    data = as_log(inputs.expression)
    bound = inputs.links.loc[inputs.links.any(axis=1), inputs.links.any(axis=0)]
    network = sparse.csr_array(bound.to_numpy()).astype(float)
    everything = line_up(data, model.even_times)
    _check_size(everything, network, gamma)
    if gamma is None and not everything.finite_gaps.any():
        gamma = 0.0  # each condition has one time, so there is no step to learn it from
    gamma = None if gamma is None else float(gamma)
    free = model.free_baseline and gamma != 1

    rows = np.array([data.row(gene) for gene in bound.index])
    varies = everything.varies
    used = np.flatnonzero(varies[rows])
    if not len(used):
        raise InputError("No bound gene has two different measurements: there is nothing to fit.")
    centred = everything.centred()
    # Fitting in units of the data's spread lets the penalties be the same for all data.
    unit = float(np.nanstd(centred.values[rows[used]]))
    series = (centred if free else everything).of_genes(rows).in_units_of(unit)

    with one_blas_thread():
        progress(0.0, "Fitting the TF covariance (the first run also compiles)")
        objective = Objective(series.of_genes(used), network[used], gamma, free)
        at, converged = optimise(objective, objective.start(), stage(progress, 0.0, 0.4))
        variances = objective.sigma.gene_variances(at.covariance)
        means = objective.binding @ at.tf_means
        fitted = likelihood(objective.series, means, variances, at.noise, at.gamma, free)
        posterior = link_posterior(series, network, at, free, stage(progress, 0.4, 0.5))

        shifts = np.zeros(len(series.gaps)) if gamma == 1 else sample_shifts(centred.values[varies])
        idle = np.full(len(rows), 1.0 if q_values else np.nan)
        testable = gamma != 0 or series.has_replicates
        if testable and q_values:
            tested = replace(objective.series, values=objective.series.values - shifts / unit)
            idle[used] = idle_probabilities(
                tested, objective.binding.sum(axis=1), gamma, stage(progress, 0.5, 0.8)
            )
        regression = per_tf.regression_activities(series.point_means(), network)
        row_in_pool = np.cumsum(varies)[rows[used]] - 1
        pool = centred.values[varies] - shifts
        edges = link_test(everything, rows, network, gamma, stage(progress, 0.8, 0.95))
        last = stage(progress, 0.95, 1.0)
        together = per_tf.coherence(pool, row_in_pool, network[used], seed, last)

    links = link_table(bound, network, posterior, idle, edges, unit)
    order = best_first(links)
    q_tests = _what_q_tests(gamma, testable) if q_values else "q-values were not computed."
    remarks = _remarks(len(rows) - len(used), gamma, shifts, converged)
    measured = np.isfinite(objective.series.values).sum() - free * len(used)
    progress(1.0, "Done")
    return ActivityFit(
        links=links.iloc[order].reset_index(drop=True),
        tfs=tf_table(bound, links, at, unit).join(together).assign(unbound=edges.unbound),
        points=series.points,
        mean=posterior.mean[order] * unit,
        sd=posterior.sd[order] * unit,
        regression=regression * unit,
        correlations=correlation_table(bound.columns, objective.binding, at.covariance),
        gamma=at.gamma,
        noise_sd=float(np.sqrt(at.noise) * unit),
        log_likelihood=float(fitted.log.sum() - measured * np.log(unit)),
        free_baseline=free,
        converged=converged,
        q_tests=q_tests,
        aliases={alias: gene for alias, gene in data.aliases.items() if gene in bound.index},
        notes=(*data.notes, *inputs.links.notes, *remarks, q_tests),
        simulated=data.simulated,
        time_unit=data.time_unit,
    )


def _checked_model(model: str | ActivityModel, gamma: float | None) -> ActivityModel:
    if gamma is not None and not (isinstance(gamma, Real) and 0 <= gamma <= 1):
        raise InputError(f"`gamma=` must be between 0 and 1, or None to learn it, not {gamma!r}.")
    if isinstance(model, ActivityModel):
        return model
    if model not in MODELS:
        raise InputError(f"`model=` must be 'default', 'paper' or an ActivityModel, not {model!r}.")
    return MODELS[model]


def _check_size(series: Series, network: sparse.csr_array, gamma: float | None) -> None:
    if not network.nnz:
        raise InputError("No TF binds any gene of the expression data.")
    if len(series.points) < 2 and gamma != 1:
        raise InputError(
            "All samples share one time and condition, so nothing can change. "
            "If they are replicates of log ratios, set `gamma=` to 1."
        )
    pairs = int(np.sum(network.sum(axis=1) ** 2))
    for count, most, what in (
        (network.shape[1], MOST_TFS, "TFs"),
        (len(series.points), MOST_POINTS, "times, over all conditions"),
        (pairs, MOST_TF_PAIRS_ON_GENES, "pairs of TFs, counted on each gene that both bind"),
    ):
        if count > most:
            raise InputError(f"The data have {count:,} {what}; the limit is {most:,}.")


def _what_q_tests(gamma: float | None, testable: bool) -> str:
    if not testable:
        return (
            "Every q_value is 1: with neither an order in time nor replicates, "
            "a regulated gene cannot be told from a noisy one."
        )
    claim = {0: "changes more than its replicates differ", 1: "has a level other than zero"}
    tested = "changes smoothly over time" if gamma not in claim else claim[int(gamma)]
    return f"q_value tests whether a bound gene {tested}, not whether this TF is the cause."


def _remarks(
    flat_genes: int, gamma: float | None, shifts: FloatArray, converged: bool
) -> list[str]:
    remarks = {
        f"{flat_genes} bound genes have no two different measurements. They took no part in the "
        "fit, and their q is 1.": flat_genes > 0,
        f"Whole samples are shifted up or down (sd {shifts.std():.2f} log2 units), as when arrays "
        "are not normalised. q-values leave these shifts out; activities and scores "
        "include them.": shifts.any(),
        "With gamma 1 an activity is constant, so genes have no baseline of their own and a "
        "score is a level over its sd.": gamma == 1,
        "The search for the best parameters stopped before it had settled.": not converged,
    }
    return [remark for remark, applies in remarks.items() if applies]
