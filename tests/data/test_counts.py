import gzip
import shutil
import zipfile

import numpy as np
import pytest

import regulab as rl
from regulab.data.counts import size_factors


def test_depths_are_recovered_although_some_genes_rise(counts):
    depths = np.array([1, 3, 0.5, 1, 2, 1, 1, 1 / 3])
    np.testing.assert_allclose(size_factors(counts.to_numpy() * depths), depths, rtol=0.02)


def test_tripling_a_sample_changes_only_the_common_unit(counts):
    deeper = counts.assign(wt_4h_rep1=3 * counts["wt_4h_rep1"])
    ratios = rl.read_expression(deeper).values / rl.read_expression(counts).values
    np.testing.assert_allclose(ratios, ratios[0, 0])


@pytest.mark.parametrize("dispersion", [1e-9, 0.04])
def test_sd_matches_the_noise(counts, dispersion):
    rng = np.random.default_rng(1)
    counts[:] = rng.poisson(rng.gamma(1 / dispersion, 200 * dispersion, counts.shape))
    expression = rl.read_expression(counts)
    assert np.median(expression.sd) == pytest.approx(np.sqrt(200 + dispersion * 200**2), rel=0.08)


def test_weak_genes_go_unless_kept(counts):
    counts.loc["weak"] = counts.loc["tf"] = [0, 1, 3, 2, 0, 0, 5, 1]
    expression = rl.read_expression(counts, keep=["TF"])
    assert list(expression.left_out) == ["weak"]
    assert (expression.sd[expression.row("tf")] > 0).all()
    assert not rl.read_expression(counts, min_count=0).left_out
    assert rl.read_expression(counts, scale="level").values[0, 0] == counts.iloc[0, 0]


def test_a_sample_without_reads_is_named(counts):
    with pytest.raises(rl.InputError, match="Replicate 2 of wt at time 4 has no reads"):
        rl.read_expression(counts.assign(wt_4h_rep2=0))


def test_featurecounts(saved, counts):
    table = counts.rename(columns="/data/run1/{}.sorted.bam".format).rename_axis("Geneid")
    for at, name in enumerate(["Chr", "Start", "End", "Strand", "Length"]):
        table.insert(at, name, ["2L;2L", "10;90", "50;120", "+;+", 72][at])
    text = '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a"\n' + table.to_csv(sep="\t")
    expression = rl.read_expression(saved(text, "counts.txt"))
    np.testing.assert_array_equal(expression.values, rl.read_expression(counts).values)
    assert expression.conditions == ("wt",)


@pytest.fixture
def folder(saved, counts):
    for at, (name, column) in enumerate(counts.items()):
        rows = (column[::-1] if at == 3 else column).to_csv(sep="\t", header=False)
        content = (rows + "__no_feature\t90000\n__ambiguous\t12\n").encode()
        path = saved(gzip.compress(content), f"htseq/{name}.counts.gz")
    saved(b"\0\0", "htseq/.DS_Store")
    return path.parent


@pytest.mark.parametrize("archive", [None, "tar", "gztar", "zip"])
def test_htseq_files(folder, counts, archive):
    source = shutil.make_archive(str(folder), archive, folder) if archive else folder
    expression = rl.read_expression(source)
    assert expression.genes == tuple(counts.index)
    np.testing.assert_allclose(expression.values, rl.read_expression(counts).values)


def test_a_sample_sheet_among_the_files(folder, saved, counts):
    rows = "".join(f"{name},{10 * at}\n" for at, name in enumerate(counts))
    sheet = saved("sample,time\n" + rows, "htseq/samples.csv")
    assert list(rl.read_expression(folder, samples=sheet).times) == list(range(0, 80, 10))


def test_a_count_file_that_was_cut_short(folder, saved, counts):
    saved(counts.iloc[:-1, 0].to_csv(sep="\t", header=False), "htseq/wt_9h_rep1.txt")
    with pytest.raises(rl.InputError, match=r"wt_9h_rep1.txt and .* same genes \(g299\)"):
        rl.read_expression(folder)


def test_a_damaged_zip_gets_a_message(saved, counts):
    path, name = saved(b"", "counts.zip"), "wt_0h.txt"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, counts.iloc[:, 0].to_csv())
    damaged = bytearray(path.read_bytes())
    damaged[damaged.index(name.encode()) + len(name)] = 0xFF  # the first compressed byte
    path.write_bytes(damaged)
    with pytest.raises(rl.InputError, match="does not open as an archive"):
        rl.read_expression(path)
