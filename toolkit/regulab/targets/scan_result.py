"""What a scan returns, and the questions that can be put to it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp, softmax

from regulab.data import FloatArray, Names, Source, prepare_links
from regulab.data.display import as_notebook_html, best_genes
from regulab.data.patterns import pattern_bits
from regulab.runtime import InputError
from regulab.targets.fit_result import Fit
from regulab.targets.priors import GenePrior, link_log_odds, log_pattern_prior


@dataclass(frozen=True, eq=False, repr=False)
class Grounds:
    """What a scan's probabilities rest on.

    Attributes:
        basis: "equations" if they suit the data. Otherwise "known targets" if hidden ones can be
            found again, and otherwise "ranking", in which no probability is high.
        trust: for each TF, the power to which the equations' evidence was raised.
        background_share: the share of genes that follow something other than the TFs.
        background: each scanned gene's probability of that. Both are NaN unless the basis is
            "equations".
        resemblance: (genes, TFs), the log Bayes factor from resemblance to known targets.
        account: all this in sentences.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> found = rl.scan(fit, sim.expression)
        >>> found.grounds.trust.index.tolist(), found.grounds.resemblance.shape
        (['ANT', 'BEE', 'CAR'], (40, 3))
    """

    basis: Literal["equations", "known targets", "ranking"]
    trust: pd.Series
    background_share: float
    background: FloatArray
    resemblance: FloatArray
    account: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join(self.account)


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    """The evidence for every pattern of links, gene by gene.

    Attributes:
        fit: the TFs' profiles that the genes were scanned against.
        log_evidence: genes x patterns, weighed as `grounds` says. With `log_prior`, Bayes' rule
            turns it into every probability. A gene whose calculation failed has NaN here and in
            every table below. A pattern in which a TF would explain itself has minus infinity.
        log_evidence_alone: the equations' own, with no hidden factor, background or resemblance,
            for each gene's data scaled to peak at 5. The restricted posteriors use it.
        log_prior: (patterns,) or (genes, patterns).
        mean_weights: (genes, TFs): each link's expected weight, if that link exists.
        gene_prior: the prior on a gene's parameters that the evidence was integrated over.
        method: "quick", "full" or "chib".
        notes: sentences on anything that you should know.
        names: those of all the genes in the data, by which `with_prior` matches binding data.
        grounds: None if the model takes the equations on trust, as the paper's does.

    Example:
        >>> sim = rl.simulate(rl.Scenario(test_genes=40))
        >>> fit = rl.train(sim.expression, sim.known, method="quick")
        >>> found = rl.scan(fit, sim.expression)
        >>> found.pattern_probabilities.shape  # genes x patterns of three TFs
        (40, 8)
        >>> found.links.columns.tolist()
        ['gene', 'tf', 'score', 'probability', 'sign']
    """

    fit: Fit
    log_evidence: pd.DataFrame
    log_evidence_alone: FloatArray
    log_prior: FloatArray
    mean_weights: FloatArray
    gene_prior: GenePrior
    method: str
    notes: tuple[str, ...]
    names: Names
    grounds: Grounds | None

    def __repr__(self) -> str:
        return f"<{' '.join(self._sentences)}>"

    def _repr_html_(self) -> str:
        table, chances = best_genes(self.links, "probability"), self.links["probability"]
        for place, least in enumerate((0.9, 0.5), 1):
            counts = (chances >= least).groupby(self.links["tf"]).sum()
            table.insert(place, f"links at {least} or more", table["TF"].map(counts))
        heading, *rest = self._sentences
        doubt = [] if self.converged else ["The fit's chains have NOT converged."]
        return as_notebook_html(heading, table, notes=[*doubt, *rest])

    @property
    def _sentences(self) -> list[str]:
        genes = f"{len(self.log_evidence)} {'simulated ' * self.simulated}genes"
        sentence = f"{self.method.title()} scan of {genes} for {', '.join(self.tfs)}."
        account = self.grounds.account if self.grounds else ()
        return [sentence, *account, *self.notes]

    @property
    def tfs(self) -> tuple[str, ...]:
        """The fit's TFs."""
        return self.fit.tfs

    @property
    def converged(self) -> bool:
        """Whether the fit behind this scan did."""
        return self.fit.converged

    @property
    def simulated(self) -> bool:
        """Whether a model made the data."""
        return self.fit.simulated

    @property
    def failed(self) -> tuple[str, ...]:
        """The genes whose calculation failed."""
        return tuple(self.log_evidence.index[self.log_evidence.isna().any(axis=1)])

    @cached_property
    def _log_joint(self) -> FloatArray:
        return self.log_evidence.to_numpy() + self.log_prior

    @cached_property
    def pattern_probabilities(self) -> pd.DataFrame:
        """Genes x patterns of posterior probabilities. Each row adds up to 1."""
        values = softmax(self._log_joint, axis=1)
        return pd.DataFrame(values, self.log_evidence.index, self.log_evidence.columns)

    @cached_property
    def best_patterns(self) -> pd.DataFrame:
        """gene, pattern, probability: each gene's most probable pattern."""
        table = self.pattern_probabilities
        best = table.to_numpy().max(axis=1)
        names = table.columns[table.to_numpy().argmax(axis=1)].where(~np.isnan(best))
        return pd.DataFrame({"gene": table.index, "pattern": names, "probability": best})

    @cached_property
    def links(self) -> pd.DataFrame:
        """gene, tf, score (log odds), probability, sign (+1 activates, -1 represses, 0 unknown).

        Probabilities are over all patterns: the paper's Posterior-32.
        """
        signs = np.where(np.isin(self.tfs, self.fit.unsigned), 0, np.sign(self.mean_weights))
        return self._marginals(1, False, sign=signs)

    @cached_property
    def reasons(self) -> pd.DataFrame:
        """Bayes' rule for each link, in log odds: `prior` + `resemblance` + `equations` = `score`.

        `background` is the probability that the gene follows something else, where that is known.
        """
        shape, grounds = self.mean_weights.shape, self.grounds
        table = self._marginals(
            1,
            False,
            prior=np.broadcast_to(link_log_odds(self.log_prior), shape),
            resemblance=grounds.resemblance if grounds else np.zeros(shape),
            background=np.broadcast_to(grounds.background[:, None] if grounds else 0.0, shape),
        )
        table["equations"] = table["score"] - table["prior"] - table["resemblance"]
        terms = ["prior", "resemblance", "equations", "score", "probability", "background"]
        return table[["gene", "tf", *terms]]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """As `links`, for two TFs acting together, with names such as "ANT+BEE"."""
        return self._marginals(2, False)

    @cached_property
    def restricted_links(self) -> pd.DataFrame:
        """Each link against none, ignoring all other regulators: the paper's Posterior-2."""
        return self._marginals(1, True)

    @cached_property
    def restricted_pairs(self) -> pd.DataFrame:
        """Each pair against its two single links and none: the paper's Posterior-4."""
        return self._marginals(2, True)

    def _marginals(self, size: int, restricted: bool, **columns: FloatArray) -> pd.DataFrame:
        genes, patterns = self.log_evidence.index, np.arange(2 ** len(self.tfs))
        groups = [sum(1 << i for i in group) for group in combinations(range(len(self.tfs)), size)]
        joint = self.log_evidence_alone + self.log_prior if restricted else self._log_joint
        scores = np.empty((len(genes), len(groups)))
        for column, group in enumerate(groups):
            present = patterns & group == group
            rivals = ~present & (patterns | group == group if restricted else True)
            within = patterns == group if restricted else present
            scores[:, column] = logsumexp(joint[:, within], 1) - logsumexp(joint[:, rivals], 1)
        names = self.log_evidence.columns[np.tile(np.array(groups, int), len(genes))]
        score = scores.ravel()
        table = pd.DataFrame(
            {
                "gene": genes.repeat(len(groups)),
                "tf": names,
                "score": score,
                "probability": expit(score),
                **{name: values.ravel() for name, values in columns.items()},
            }
        )
        return table[~np.isneginf(score)].reset_index(drop=True)  # no TF is its own target

    def with_prior(
        self,
        link_rate: float | None = None,
        *,
        binding: Source | None = None,
        bound: float = 0.8,
        unbound: float = 0.1,
    ) -> "Scan":
        """The same evidence under another prior, in which links are independent.

        Args:
            link_rate: every link's prior probability. With `binding`, only that of TFs, and of
                genes, about which it says nothing; they default to the present prior's rate.
            binding: links seen by ChIP, as anything that `read_links` reads.
            bound: the prior probability of a link that `binding` has.
            unbound: that of a link that it lacks.

        Returns:
            A new Scan. Nothing is scanned again.
        """
        if link_rate is None and binding is None:
            raise InputError("Give a link_rate or binding.")
        if not all(
            0 < rate < 1 for rate in (bound, unbound, 0.5 if link_rate is None else link_rate)
        ):
            raise InputError("A prior probability must lie between 0 and 1, and be neither.")
        bits = pattern_bits(len(self.tfs))
        rates = (
            np.exp(self.log_prior) @ bits
            if link_rate is None
            else np.full(len(self.tfs), link_rate)
        )
        if binding is not None:
            seen = self._bound(binding)
            rates = np.where(np.isnan(seen), rates, np.where(seen > 0, bound, unbound))
        return replace(self, log_prior=log_pattern_prior(rates))

    def _bound(self, binding: Any) -> FloatArray:
        """(genes, TFs), NaN where the experiment is silent."""
        links = prepare_links(binding, self.tfs, self.names)
        return links.over(self.log_evidence.index, self.tfs)
