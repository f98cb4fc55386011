import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.data import match_links

LINKS = {("a", "X"), ("b", "X"), ("c", "X"), ("c", "Y"), ("d", "Y")}
ROWS = "X,a\nX,b\nX,c\nY,c\nY,d\n"
P_VALUES = "gene,X,Y\na,1e-5,0.5\nb,0.0009,NA\nc,0,1e-4\nd,0.001,2e-4\n"


def pairs(links):
    assert links.index.name == "gene"
    assert set(links.dtypes) == {np.dtype("int8")}
    return {pair for pair, linked in links.stack().items() if linked}


@pytest.mark.parametrize(
    "text",
    [
        "gene,X,Y\na,1,0\nb,1,0\nc,1,1\nd,0,1\n",
        "X,Y,gene\n1,0,a\n1,0,b\n1,1,c\n0,1,d\n",
        "X Y\na 1 0\nb 1 0\nc 1 1\nd 0 1\n",
        "Known links\n\n;X;Y\na;x;\nb;x;\nc;x;x\nd;;x\n",
        "gene,X,Y\na,TRUE,FALSE\nb,yes,no\nc,1.0,-1\nd,NA,True\n",
        "gene,X,Y\na,1,0\nb,1,0\nc,1,0\nc,0,1\nd,0,1\n",
        "gene,X,Y\na,2.5,0\nb,1.1,0\nc,1.7,0.9\nd,0,3\n",
        "TF,a,b,c,d\nX,1,1,1,0\nY,0,0,1,1\n",
        "tf,gene\n" + ROWS,
        "source,target\n" + ROWS + "X,a\n",
        "Transcription factor,Target gene\n" + ROWS,
        ROWS,
        ROWS.replace("\n", ",1\n") + "Y,a,0\n",
        ROWS.replace("\n", ",Activation,22909821\n"),
        ROWS.replace(",", "\tpd\t"),
        "gene,tf,source\na,X,ChIP\nb,X,ChIP\nc,X,paper\nc,Y,ChIP\nd,Y,ChIP\n",
        "TF,target,confirmed\n" + ROWS.replace("\n", ",1\n") + "Y,a,0\n",
        "source,target,mor\n" + ROWS.replace("\n", ",-1\n"),
        "source,target,sign\n" + ROWS.replace("\n", ",+\n").replace("a,+", "a,-"),
        "gene,tf\na,X\nb,X\nc,X;Y\nd,Y\n",
        "X,Y\na,c\nb,d\nc,\n",
        ROWS.replace(",", ";"),
        "tf,gene\n" + ROWS.replace("X,a", "X.,a"),
        "gene,X,Y\na,1,inf\nb,1,0\nc,1,1\nd,0,1\n",
        "tf,gene,PMID,strand\n" + ROWS.replace("\n", ",229,-\n").replace("a,229,-", "a,17,+"),
    ],
)
def test_forms_of_links(saved, text):
    assert pairs(rl.read_links(saved(text))) == LINKS


SIGNS = {("a", "X"): 1, ("b", "X"): -1, ("c", "X"): 0, ("c", "Y"): -1, ("d", "Y"): 1}


def signed_rows(row, up, down, neither):
    words = {1: up, -1: down, 0: neither}
    return "".join(row.format(tf, gene, words[sign]) + "\n" for (gene, tf), sign in SIGNS.items())


DATABASES = {
    "omnipath.tsv": "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\t"
    "is_stimulation\tis_inhibition\tconsensus_direction\n"
    + signed_rows("P{0}1\tQ{1}2\t{0}\t{1}\tTrue\t{2}", *map("\t".join, ["101", "010", "110"])),
    "collectri.csv": "source,target,weight,PMID\n"
    + signed_rows("{},{},{},10022128;229", 1.0, -0.5, 1.0)
    + "X,c,-1.0,17\n",
    "dorothea.csv": "tf,confidence,target,mor\n" + signed_rows("{},A,{},{}", 1, -1, 0),
    "trrust.tsv": signed_rows("{}\t{}\t{}\t229;17", "Activation", "Repression", "Unknown"),
    "yeastract.csv": "Transcription Factor;Target ORF/Genes;Association Type\n"
    + signed_rows("{};{};{}", "Positive", "Negative", "N/A"),
    "regulondb.tsv": "# Columns:\n# (1) regulatorId\n"
    "1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t5)regulatedName\t"
    "6)function\t7)confidenceLevel\n"
    + signed_rows("R{0}\t{0}\tgene{0}\tG{1}\t{1}\t{2}\tS", "+", "-", "-+"),
    "network_tf_gene.txt": "# Columns\n" + signed_rows("{}\t{}\t{}\t[GEA]\tWeak", "+", "-", "?"),
    "network.sif": "X activates a\nX inhibits b\nX pd c\nY inhibits c\nY pp a b\nY induces d\nZ\n",
}


@pytest.mark.parametrize("name", DATABASES)
def test_signs_as_databases_state_them(saved, name):
    links = rl.read_links(saved(DATABASES[name], name))
    assert {(gene, tf): links.signs.at[gene, tf] for gene, tf in pairs(links)} == SIGNS
    assert links.notes[0].startswith(
        "Read 5 links, 2 of them repressing, between 4 genes and 2 TFs"
    )


@pytest.mark.parametrize("name", ["sets.gmt", "SETS.GMT"])
def test_gene_sets(saved, name):
    links = rl.read_links(saved("X\tactivation\ta\tb\tc\t\r\nY\t\tc\td\r\n", name))
    assert (pairs(links), links.unlisted) == (LINKS, "unlinked")
    assert not links.signs.any(axis=None)


def test_every_column_is_accounted_for(saved):
    notes = rl.read_links(saved(DATABASES["dorothea.csv"])).notes
    assert "Columns used: tf (TFs), target (targets), mor (signs)." in notes
    assert "Columns not used: confidence." in notes


def test_a_threshold_on_weights_goes_by_their_size(saved):
    text = "tf,gene,weight\nX,a,0.1\nX,b,-0.8\nX,c,0.7\n"
    assert rl.read_links(saved(text), score_above=0.5).signs["X"].tolist() == [0, -1, 1]
    scores = rl.read_links(saved(text.replace("weight", "score")), score_above=0.5)
    assert pairs(scores) == {("c", "X")}


def test_a_list_of_every_pair_is_the_matrix_that_it_came_from(saved):
    matrix = saved("gene,X,Y\na,1,0\nb,0,0\nc,-1,1\n")
    melted = pd.read_csv(matrix).melt("gene", var_name="tf", value_name="link")
    assert rl.read_links(melted).equals(rl.read_links(matrix))


def test_a_made_matrix_is_returned_as_it_is(saved):
    links = rl.read_links(saved("tf,gene\n" + ROWS))
    assert rl.read_links(links) is links
    assert links.unlisted == "unlinked"
    assert pairs(rl.read_links(links.astype(bool))) == LINKS


def test_a_transposed_matrix_is_turned():
    links = pd.DataFrame(np.eye(2, 12, dtype=int), ["X", "Y"], [f"g{n}" for n in range(12)])
    assert pairs(rl.read_links(links)) == {("g0", "X"), ("g1", "Y")}


@pytest.mark.parametrize(
    "text", ["a\nb\n", "X\na\nb\n", "Targets\na\n\nb\n", "gene,remark,fold\na,good,2.5\nb,fair,3\n"]
)
def test_targets_of_one_tf(saved, text):
    assert pairs(rl.read_links(saved(text), tf="X")) == {("a", "X"), ("b", "X")}


def test_p_values_need_a_threshold(saved):
    matrix = saved(P_VALUES)
    listed = pd.read_csv(matrix).melt("gene", var_name="TF", value_name="p-value")
    for source in (matrix, listed):
        assert pairs(rl.read_links(source, p_below=0.001)) == LINKS
        with pytest.raises(rl.InputError, match="`p_below=`"):
            rl.read_links(source)
    assert pairs(rl.read_links(matrix, score_above=0.1)) == {("a", "Y")}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("X,Y\na,c\nb,d\n", {}, "head the TFs' column"),
        ("r1,X,g1,a,+\nr1,X,g2,b,-\nr2,Y,g2,b,+\n", {}, "head the TFs' column"),
        ("tf,gene,is_direct\nX,a,1\nX,b,0\n", {}, "what does the column 'is_direct' mean"),
        ("tf,gene,label\nX,a,positive\nX,b,negative\n", {}, "what does the column 'label' mean"),
        ("tf,gene,Signifikanz\nX,a,0.2\nX,b,0.01\n", {}, "what does the column 'Signifikanz'"),
        ("tf,gene,p_val_adj\nX,a,0.2\nX,b,0.01\n", {}, "'p_val_adj'.*`p_below=`"),
        ("TF,target,importance\nX,a,20.5\nX,b,3\n", {}, "'importance'.*`score_above=`"),
        ("tf,gene,weight\nX,a,.2\nX,b,-.1\nY,a,.9\nY,b,.3\n", {}, "'weight'.*`score_above=`"),
        ("tf,gene,pvalue,padj\nX,a,0.01,0.2\n", {"p_below": 0.05}, "has pvalue, padj"),
        ("gene,X,Y\na,+,-\nb,-,+\n", {}, "is '-' no link, or repression"),
        (
            ",".join(["", *"ABCDEFGHI"]) + "".join(f"\n{g}" + ",1" * 9 for g in "abcd"),
            {},
            "genes or TFs",
        ),
        ("a\nb\n", {}, "whose targets"),
        ("gene,X\na,0\n", {}, "holds no link"),
        ("gene,X\na,1\nb,1\nc,maybe\n", {}, "line 4, column 'X'"),
        ("gene,X\na,1\nb,0\n", {"p_below": 0.001}, "not p-values"),
        ("gene,X\na,7\nb,0.1\n", {"p_below": 0.001}, "not p-values"),
        ("a,1,0\nb,0,1\n", {}, "headed by its name"),
        ("target,p_value\na,0.0001\n", {"p_below": 0.001}, "columns gene and tf"),
        ("tf,gene\nX,a\nX,\n", {}, "line 3 has no gene"),
    ],
)
def test_faults(saved, text, options, message):
    with pytest.raises(rl.InputError, match=f"table.csv.*{message}"):
        rl.read_links(saved(text), **options)


def expression_of(*genes, **options):
    values = np.arange(3.0 * len(genes)).reshape(-1, 3)
    return rl.read_expression(pd.DataFrame(values, list(genes)), **options)


def test_matching_by_case_and_version_counts_what_is_lost(saved):
    links = rl.read_links(saved("tf,gene\nX,ACT1\nX,ENSG00000141510\nY,absent\n"))
    matched, notes = match_links(links, expression_of("Act1", "ENSG00000141510.18"))
    assert pairs(matched) == {("Act1", "X"), ("ENSG00000141510.18", "X")}
    assert any("Left out 1 of the 3 genes in table.csv" in note for note in notes)
    assert "No target of Y is in the expression data." in notes


@pytest.mark.parametrize("text", ["p1,a\np2,b\np3,b\n", "symbol\tprobe\na\tp1\nb\tp2\nb\tp3\n"])
def test_an_identifier_map_in_either_direction(saved, text):
    links = rl.read_links(saved("tf,gene\nX,a\nY,b\n"))
    with pytest.raises(rl.InputError, match=r"No gene of table.csv \(a, b\).*`identifiers=`"):
        match_links(links, expression_of("p1", "p2", "p3"))
    expression = expression_of("p1", "p2", "p3", identifiers=saved(text, "map.txt"))
    assert pairs(match_links(links, expression)[0]) == {("p1", "X"), ("p3", "Y")}


def test_a_column_of_symbols_is_an_identifier_map(saved):
    expression = rl.read_expression(saved("gene_id,gene_name,0,1,2\nFBgn1,twi,1,2,3\n"))
    assert (expression.genes, expression.find("TWI")) == (("FBgn1",), 0)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("log2FoldChange", [2.5, -3, 0.01]),
        ("peaks", [3, 0, 1]),
        ("DE", ["up", "ns", "down"]),
        ("effect", ["no effect", "activation", "repression"]),
    ],
)
def test_a_column_that_may_deny_some_links_is_asked_about(heading, cells):
    table = pd.DataFrame({"tf": [*"AAB"], "target": [*"xyz"], "distance": [-900, 0, 250]})
    with pytest.raises(rl.InputError, match=f"'{heading}'.*'note'"):
        rl.read_links(table.assign(**{heading: cells}))
    assert rl.read_links(table.assign(note=cells)).to_numpy().sum() == 3
