"""Check what the user gave, and turn it into a training problem."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regulab.data import Expression, FloatArray, Names, Network, as_levels, prepare
from regulab.data.patterns import pattern_names
from regulab.data.phrases import some
from regulab.runtime import InputError
from regulab.targets.engine.training.problem import Genes, Problem, Regulators, build_problem
from regulab.targets.grid import Grid, Measurements, in_grid_order, scale_levels
from regulab.targets.model import MOST_TFS, TF_SETTINGS, Model

MOST_TRAINING_GENES = 1000
_ENOUGH_TRAINING_GENES = 300
_LISTED, _UNLISTED = 0.85, 0.15


@dataclass(frozen=True)
class Inputs:
    """`known` has a column per TF and its genes in sorted order, so that file order is lost."""

    expression: Expression
    known: Network
    model: Model
    grid: Grid
    notes: tuple[str, ...]
    choices: tuple[str, ...] = ()
    unsigned: tuple[str, ...] = ()

    @property
    def translated(self) -> FloatArray:
        return (~self.known.columns.isin(self.model.untranslated)).astype(float)

    @property
    def link_signs(self) -> FloatArray:
        """(genes, TFs): the TF's one sign if it has one, or else any that the network states."""
        of_tfs = np.array(self.model.signs(self.known.columns), float)
        return np.where(of_tfs, of_tfs, self.known.signs.to_numpy() * self.model.learn_from_known)

    def tf_measurements(self) -> tuple[Measurements, FloatArray]:
        """An untranslated TF may have no row. It borrows the first, which is then ignored."""
        pairs = zip(self.known.columns, self.translated, strict=True)
        return scale_levels(
            self.expression, np.array([self.expression.row(tf) if has else 0 for tf, has in pairs])
        )

    def problem(self) -> Problem:
        expression, grid = self.expression, self.grid
        rows = np.array([expression.row(gene) for gene in self.known.index], int)
        listed, points = self.known.to_numpy(float).T, grid.points(expression.samples)
        _, firsts = np.unique(points // len(grid.times), return_index=True)
        conditions = expression.samples["condition"].iloc[firsts].tolist()
        kept, added = expression.protein_shares(list(self.known.columns), conditions, grid.times)
        return build_problem(
            grid,
            points,
            self.model,
            Regulators(self.tf_measurements()[0], self.translated, kept, added),
            Genes(
                scale_levels(expression, rows)[0],
                listed if self.model.trust_known else np.where(listed, _LISTED, _UNLISTED),
                self.link_signs.T,
            ),
        )


def gather(
    expression: Any, known: Any, tfs: Sequence[str] | None, model: Model, longest_step: float
) -> Inputs:
    given = prepare(expression, known, tfs)
    _check_names(given.tfs)
    expression = as_levels(given.expression).without_perturbed_mrna()
    links = Network.of(pd.DataFrame(columns=given.tfs)) if given.links is None else given.links
    notes = (*expression.notes, *links.notes)
    if len(links) > MOST_TRAINING_GENES and not model.learn_from_known:
        raise InputError(
            f"{len(links):,} training genes is past the limit of {MOST_TRAINING_GENES:,}. "
            "Keep the best-supported ones: 30 to 100 are plenty."
        )
    if not model.learn_noise and expression.sd is None:
        raise InputError("The data has no sd, so `learn_noise=` has to be on.")
    grid = Grid.around(expression, model.separate_replicates, longest_step)
    links, model = _without_self_links(links, expression), _spelt_like(model, given.tfs)
    inputs = Inputs(in_grid_order(expression, grid), links.sort_index(), model, grid, notes)
    return replace(inputs, notes=notes + _check_tfs(inputs))


def trainable(known: Network, model: Model) -> Network:
    """Of a very long list, as many targets of each TF as its profile needs.

    The rest still count when a scan learns what targets are like.
    """
    if len(known) <= _ENOUGH_TRAINING_GENES or not model.learn_from_known:
        return known
    known = known.iloc[
        np.argsort([zlib.crc32(gene.encode()) for gene in known.index], kind="stable")
    ]
    return known.balanced(_ENOUGH_TRAINING_GENES).sort_index()


def _without_self_links(links: Network, expression: Expression) -> Network:
    """A TF's mRNA always seems to follow its own protein, so such a link would teach nothing."""
    own = np.equal.outer(*(expression.names.positions(names) for names in links.axes))
    if not (own & links.to_numpy(bool)).any():
        return links
    return Network.of(links * ~own, links.signs, links.unlisted, links.source, links.notes)


def _spelt_like(model: Model, tfs: tuple[str, ...]) -> Model:
    for setting in TF_SETTINGS:
        names = getattr(model, setting)
        places = Names(tfs).positions(names)
        if strangers := [name for name, at in zip(names, places, strict=True) if at < 0]:
            raise InputError(f"{some(strangers)} is in `{setting}=`, but is not one of the TFs.")
        model = model.replace(**{setting: [tfs[at] for at in places]})
    return model


def _check_names(tfs: Sequence[str]) -> None:
    if not tfs:
        raise InputError("Give known links, or at least the TFs' names (`tfs=`).")
    if len(tfs) > MOST_TFS:
        raise InputError(
            f"The model takes 1 to {MOST_TFS} TFs, not {len(tfs)}: each one doubles the "
            "patterns to try. Choose some with `tfs=`."
        )
    if len(set(pattern_names(list(tfs)))) < 2 ** len(tfs):
        raise InputError('Rename a TF: patterns of links have names such as "none" and "A+B".')


def _mrna_row(expression: Expression, tf: str) -> int:
    try:
        row = expression.row(tf)
        always_perturbed = all(expression.perturbations_of(tf, c) for c in expression.conditions)
        if not (always_perturbed or (expression.values[row] > 0).any()):
            raise InputError(f"{tf} has no mRNA above zero.")
    except InputError as error:
        raise InputError(
            f"{error} A TF without usable mRNA can be listed in `untranslated=`."
        ) from error
    return row


def _check_tfs(inputs: Inputs) -> tuple[str, ...]:
    """Raise for a TF about which nothing is known, and return notes on those with little."""
    notes = []
    by_row: dict[int, str] = {}
    for tf, translated in zip(inputs.known.columns, inputs.translated, strict=True):
        has_targets = inputs.known[tf].any()
        if not translated and not has_targets:
            raise InputError(
                f"{tf} is untranslated, so it needs known targets to show its activity."
            )
        if translated and (first := by_row.setdefault(_mrna_row(inputs.expression, tf), tf)) != tf:
            raise InputError(f"A TF is named twice: {first} and {tf} are the same gene.")
        if len(inputs.known) and not has_targets:
            notes.append(f"{tf} has no known target, so its profile rests mostly on its own mRNA.")
    if not len(inputs.known):
        notes.append(
            "No training links were given. Profiles rest on TF mRNA alone, so results are weaker."
        )
    return tuple(notes)
