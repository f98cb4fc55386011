"""The 2012 model's results, and the studies that use it."""

import numpy as np

from regulab.data import Names, Network
from regulab.output.schema.kind import Fields, Kind, added, renamed


def _with_time_unit(fields: Fields) -> Fields:
    """The whole span lasted 18 units, and every point counted alike."""
    times, conditions = fields["times"], len(fields["conditions"])
    return fields | {
        "time_unit": float(np.ptp(times)) / 18,
        "sampled": np.ones((conditions, len(times)), bool),
        "perturbed": np.zeros(conditions, bool),
    }


def _with_names(fields: Fields) -> Fields:
    fit = fields["fit"]
    genes = dict.fromkeys([*fields["log_evidence"].index, *fit.training_genes, *fit.tfs])
    return {**fields, "names": Names(tuple(genes))}


def _with_known(fields: Fields) -> Fields:
    """A fit had the training genes' names, and the links of those that it did not drop."""
    listed = fields["weights"].pivot(index="gene", columns="tf", values="listed")
    table = listed.reindex(
        index=fields.pop("training_genes"), columns=fields["tfs"], fill_value=False
    )
    return {**fields, "known": Network.of(table.rename_axis(columns=None)), "choices": ()}


def _with_outscored(fields: Fields) -> Fields:
    """Hidden links were not compared with random genes."""
    held_out = fields["held_out"]
    return {
        **fields,
        "held_out": held_out if held_out is None else held_out.assign(outscored=float("nan")),
    }


KINDS = (
    Kind(
        "targets.Model",
        "regulab.targets:Model",
        "untranslated activators_only hidden_factor learn_priors trust_known level_noise "
        "learn_noise robust separate_replicates background learn_from_known activators repressors "
        "paper_priors",
        migrations=(
            added(background=False, learn_from_known=False, activators=(), repressors=()),
            lambda fields: fields | {"paper_priors": not fields["learn_priors"]},
        ),
    ),
    Kind(
        "targets.Grid",
        "regulab.targets.grid:Grid",
        "conditions times separate_replicates time_unit sampled perturbed",
        migrations=(_with_time_unit,),
    ),
    Kind(
        "targets.GenePrior",
        "regulab.targets:GenePrior",
        "mean sd slope signs rates hidden_blend",
        migrations=(renamed(positive="signs"), renamed(leaning="hidden_blend")),
    ),
    Kind(
        "targets.Diagnostics",
        "regulab.targets:Diagnostics",
        "ess r_hat divergences chains draws least_ess moved_chains",
        migrations=(added(least_ess=float("nan"), moved_chains=0),),
    ),
    Kind(
        "targets.Fit",
        "regulab.targets:Fit",
        "tfs grid model method protein_draws mrna_draws half_life_draws weights noise_mix "
        "typical_noise known dropped_genes diagnostics notes choices simulated unsigned",
        migrations=(_with_known, added(unsigned=())),
    ),
    Kind(
        "targets.Grounds",
        "regulab.targets:Grounds",
        "basis trust background_share background resemblance account",
    ),
    Kind(
        "targets.Scan",
        "regulab.targets:Scan",
        "fit log_evidence log_evidence_alone log_prior mean_weights gene_prior method notes names "
        "grounds",
        migrations=(_with_names, added(grounds=None)),
    ),
    Kind(
        "studies.Recovery",
        "regulab.studies.own_data.recovery:Recovery",
        "rocs shuffled_aucs links design",
    ),
    Kind(
        "studies.TargetAnalysis",
        "regulab.studies.own_data.target_analysis:TargetAnalysis",
        "inputs fit found settings baselines rocs recovery specificity held_out decoys separation "
        "advice",
        migrations=(added(specificity=None, decoys=None), _with_outscored, added(advice=None)),
    ),
    Kind(
        "studies.Advice",
        "regulab.studies:Advice",
        "table experiments entropy undecided doubts time_unit simulated",
    ),
    Kind(
        "studies.Recipe", "regulab.studies.papers.fly.recipe:Recipe", "hours average model unlinked"
    ),
    Kind(
        "studies.Ranking", "regulab.studies.papers.fly.rivals:Ranking", "links pairs best_patterns"
    ),
    Kind(
        "studies.FlyStudy",
        "regulab.studies:FlyStudy",
        "expression known truth found rankings notice default",
        migrations=(added(default=None),),
    ),
)
