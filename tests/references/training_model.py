"""Between the engine's arrays and the plain model in `regulab.targets.reference.model`."""

import numpy as np
from scipy.special import log_expit

from regulab.targets.engine.training import problem as layout
from regulab.targets.engine.training.problem import from_blocks
from regulab.targets.priors import BIAS, DECAY, NOISE, WEIGHT
from regulab.targets.reference import model as plain


def plain_training(problem, grid, model, genes):
    """The data and the design of the engine's problem, with the plain model's own priors."""
    tfs = problem.regulators
    data = problem.tf_data[..., :tfs], from_blocks(problem.data.swapaxes(0, 1), genes)
    kept, added = np.ones((tfs, *grid.sampled.shape)), np.zeros((tfs, *grid.sampled.shape))
    kept[:, grid.perturbed] = np.moveaxis(problem.kept[..., :tfs], -1, 0)
    added[:, grid.perturbed] = np.moveaxis(problem.added[..., :tfs], -1, 0)
    return plain.Training(
        grid=grid,
        points=problem.points,
        data=plain.Measured(*np.concatenate(data, axis=-1).swapaxes(1, 2)),
        translated=problem.translated[0, :tfs],
        kept=kept,
        added=added,
        link_chance=from_blocks(problem.link_chance, genes).T,
        link_sign=from_blocks(problem.link_sign, genes).T,
        priors=plain.PAPER if model.paper_priors else plain.Priors(),
        noise_kinds=model.learn_noise * np.array([1, model.level_noise, model.level_noise]),
    )


def named_unknowns(problem, given, position):
    """A position of the engine as the plain model's unknowns, and the log Jacobian of that change.

    The Jacobian includes the standard normal priors of numbers that the engine leaves unused.
    """
    (genes, tfs), grid, conditions = given.link_chance.shape, given.grid, problem.conditions
    rows, numbers, blocks = problem.split(np.asarray(position, float))
    table, starts = from_blocks(blocks, genes), layout.START + conditions
    values = {
        "protein_decay": rows[layout.PROTEIN_DECAY, :, None],
        "tf_noise": rows[layout.TF_NOISE],
        "length": rows[layout.LENGTH, :, None, None],
        "baseline": rows[layout.BASELINE, :, None, None],
        "correlation": rows[layout.CORRELATION, :, None, None],
        "protein_start": rows[layout.START : starts].T,
        "strength": rows[starts : problem.first_coefficient].T,
        "typical_noise": numbers[layout.TYPICAL_NOISE],
        "mix": numbers[layout.BACKGROUND :],
        "noise": table[NOISE],
        "decay": table[DECAY],
        "bias": table[BIAS],
        "start": table[WEIGHT + tfs :].T,
    }

    length, correlation = plain.process_scales(plain.Unknowns(values), grid, tfs, given.priors)
    variance = plain.spectral_density(length, problem.knots.frequencies, given.priors.smoothness)
    sd = np.sqrt(1 + np.pad(variance, ((0, 0), (0, 0), (0, len(problem.knots.bulging)))))
    shared, own = np.sqrt(1 + (conditions - 1) * correlation), np.sqrt(1 - correlation)
    z = rows[problem.first_coefficient :].T.reshape(tfs, conditions, -1) / sd
    mean = z.mean(axis=1, keepdims=True)
    z = mean / shared + (z - mean) / own
    values["modes"], values["bulges"] = np.split(z, [variance.shape[-1]], axis=-1)
    of_process = -np.log(sd**conditions * shared * own ** (conditions - 1))

    free, used, signs = table[WEIGHT : WEIGHT + tfs].T, given.link_chance > 0, given.link_sign
    values["weights"] = used * np.where(signs, -signs * log_expit(-3 * free) / 3, free)
    of_weights = np.where(used, log_expit(3 * free) * (signs != 0), -0.5 * free**2)

    unknowns = plain.Unknowns(values)
    natural = plain.tf_curves(unknowns, grid, given.translated, given.priors)[1]
    protein = plain.perturbed(unknowns, grid, natural, given.kept, given.added)
    switch = plain.response(grid, protein, values["weights"], values["bias"])
    typical = switch.reshape(genes, -1)[:, given.points].mean(axis=1)
    values["floor"] = table[layout.LEVEL] + log_expit(-table[layout.SHARE])
    values["gain"] = values["floor"] + table[layout.SHARE] - np.log(typical)
    return values, of_process.sum() + of_weights.sum()


def scattered_positions(problem, genes, centre, count, random):
    """Positions for comparing densities: the columns beyond the last gene add a constant."""
    positions = centre + random.normal(0, 0.1, (count, len(centre)))
    _, numbers, blocks = problem.split(positions)
    if genes % blocks.shape[-1]:
        padding = blocks[:, -1, :, genes % blocks.shape[-1] :]
        padding[:] = 0
        padding[:, NOISE] = numbers[:, [layout.TYPICAL_NOISE]]
    return positions
