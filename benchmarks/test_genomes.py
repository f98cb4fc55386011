import genome_sets
import genomes
import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import regulab as rl


@pytest.fixture
def toy(monkeypatch):
    sim = rl.simulate(rl.Scenario(training_genes=0, test_genes=120, bystanders=0.5), seed=2)
    genome = genome_sets.Genome(sim.expression, sim.truth, sim.truth)
    monkeypatch.setitem(genome_sets.SETS, "toy", lambda: genome)


def test_the_table_holds_the_mean_auc_and_results_are_kept(toy, tmp_path, capsys):
    aucs = []
    for split in (0, 1):
        expression, known, truth = genome_sets.load("toy", split)
        links = rl.baselines.resemblance(expression, known).links
        for tf, real in (truth == 1).items():
            score = links[links["tf"] == tf].set_index("gene")["score"][real.index]
            aucs.append(mannwhitneyu(score[real], score[~real])[0] / real.sum() / (~real).sum())
    request = [str(tmp_path), "--sets", "toy", "--methods", "resemblance", "--splits", "0", "1"]
    for more, runs in [([], 2), ([], 0), (["--again", "resemblance"], 2)]:
        genomes.main(request + more)
        printed = capsys.readouterr()
        assert f"| resemblance | {np.mean(aucs):.3f} |" in printed.out
        assert printed.err.count("CPU s") == runs


def test_unscored_links_rank_last_and_only_scored_genes_count_as_calls(tmp_path):
    truth = pd.DataFrame({"T": [1, 0, 1, 0]}, pd.Index(list("abcd"), name="gene"))
    (tmp_path / "links.csv").write_text(
        "gene,tf,score,probability\na,T,3,0.95\nb,T,2,0.9\nd,T,-5,0.01\nknown,T,9,1\n"
    )
    assert genomes.measure(tmp_path / "links.csv", truth) == {
        "auc": 0.5,
        "calls": 2,
        "confirmed": 1,
    }


@pytest.mark.parametrize("name", ["bacillus", "cell-cycle", "metabolic-cycle", "dream4-2"])
def test_every_tf_has_mrna_known_targets_and_targets_to_find(real_data, name):
    expression, known, truth = real_data(genome_sets.load, name, 0)
    assert sorted([*known.index, *truth.index, *known.columns]) == sorted(expression.genes)
    assert known.any(axis=1).all() and known.any().all() and truth.any().all()
