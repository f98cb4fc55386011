from dataclasses import replace

import numpy as np
import pandas as pd
from pytest import approx
from scipy.stats import norm

ALL = "ANT+BEE+CAR"


def bars(browser, **settings):
    """The lengths of the bars on show: each pattern's best fit, and its whole probability."""
    browser.set(answer=True, **settings)
    browser.wait()
    fits, beliefs = browser.canvases[0][1].figure.axes
    names = [label.get_text() for label in fits.get_yticklabels()]
    return (
        pd.Series(sum(each.datavalues for each in ax.containers), names) for ax in (fits, beliefs)
    )


def curves_on_show(browser):
    """For each panel's title, its (conditions, times) and their largest miss, in panel heights."""
    shown = {}
    for ax in browser.canvas.figure.axes:
        pairs = list(zip(ax.lines[::2], ax.lines[1::2], strict=True))
        misses = [np.interp(d.get_xdata(), *c.get_xydata().T) - d.get_ydata() for c, d in pairs]
        curves = np.array([curve.get_ydata() for curve, _ in pairs])
        shown[ax.get_title("left")] = curves, np.abs(misses).max() / ax.get_ylim()[1]
    return shown


def claim_the_best_fit_takes_every_link(counts):
    shares = counts / counts.sum()
    assert shares.at[ALL, "true"] == approx(1 / 8, abs=0.04)
    assert shares.at[ALL, "best fit"] > 0.97


def claim_only_the_evidence_can_speak_against_a_link(ratios, evidence, bell):
    assert min(ratio.max() for ratio in ratios.values()) > 1
    assert evidence(bell(1.5), ratios["unlinked"]) < 0.2
    assert evidence(bell(1.5), ratios["linked"]) > 3 > 1 > evidence(bell(15), ratios["linked"])


def claim_the_grid_gives_the_average_over_the_prior(genes, curves, sd, ratios, evidence, bell):
    guesses = np.append(0, norm.ppf(np.linspace(0, 1, 4001)[1:-1], scale=1.5))
    likelihood = norm.pdf(genes["linked"], curves(guesses), sd).prod(axis=1)
    expected = likelihood[1:].mean() / likelihood[0]
    assert evidence(bell(1.5), ratios["linked"]) == approx(expected, rel=0.01)


def claim_a_ten_times_wider_prior_costs_a_factor_of_ten(ratios, evidence, bell):
    for ratio in ratios.values():
        assert evidence(bell(1.5), ratio) / evidence(bell(15), ratio) == approx(10, rel=0.1)


def claim_the_exercises_reproduce_the_scan(found, gene, table, by_hand):
    assert table["posterior"].to_numpy() == approx(found.pattern_probabilities.loc[gene].to_numpy())
    assert by_hand == approx(found.links.query("gene == @gene")["probability"].to_numpy())


def claim_the_background_is_rare_but_lifts_none(found, paper_found, gene, reasons):
    def lead_of_none(scan):
        evidence = scan.log_evidence.loc[gene]
        return evidence["none"] - evidence[["ANT", "CAR"]].max()

    assert lead_of_none(found) > 2.5 > 1 > lead_of_none(paper_found)
    assert found.grounds.basis == "equations" and found.grounds.background_share < 0.03
    assert reasons["background"].between(0, 0.05, inclusive="neither").all()
    assert (reasons["resemblance"] == 0).all() and not found.fit.choices


def claim_the_scan_is_right_more_often_and_leans_to_fewer_links(counts, right):
    assert (counts["scan"] > 0).all()
    assert 0.8 > right["scan"] > 2.5 * right["best fit"]
    assert counts.at["none", "scan"] > counts.at["none", "true"]
    assert counts.at[ALL, "scan"] < counts.at[ALL, "true"]


def claim_gene_4_fits_alike_with_bee_and_the_simplest_wins(browser):
    gain, chances = bars(browser, gene=4)
    misses = pd.Series({name: miss for name, (_, miss) in curves_on_show(browser).items()})
    bee = gain.index.str.contains("BEE")
    assert "g0033" in browser.status.text and chances.idxmax() == "BEE"
    assert misses[~bee].min() > 1.7 * misses[bee].max()
    assert np.ptp(gain[bee]) < 1 and gain[bee].min() > gain[~bee].max() + 5


def claim_a_low_prior_removes_only_weak_links(browser):
    (gain, before), curves = bars(browser, gene=2), curves_on_show(browser)
    same_gain, after = bars(browser, link_rate=0.01)
    assert before.idxmax() == "CAR" and before["none"] < 0.1 < 0.4 < after["none"]
    assert same_gain.equals(gain)
    assert np.array_equal(curves_on_show(browser)["CAR"][0], curves["CAR"][0])
    assert [*bars(browser, gene=11)][1].idxmax() == "ANT"


def claim_none_cannot_follow_gene_16s_pulse(browser):
    bars(browser, gene=16, link_rate=0.0)
    curves, miss = curves_on_show(browser)["none"]
    assert miss > 0.25 and (np.diff(curves) > 0).all()


def claim_the_checks_change_little_here(rl, fit, found, sim):
    unchecked = rl.scan(replace(fit, model=rl.Model.equations_only()), sim.expression)
    assert (found.links["probability"] - unchecked.links["probability"]).abs().mean() < 0.05


def claim_unk_is_behind_confident_mistakes_and_more_so_in_the_papers_model(mistakes, sim):
    false, by_unk = mistakes.iloc[1], mistakes.iloc[2]
    assert (sim.genes["UNK"] != 0).mean() == approx(0.25, abs=0.06)
    assert false["paper"] > false["default"] > 0
    assert by_unk.sum() > false.sum() / 2  # the default alone makes too few to count on


def claim_the_two_algorithms_agree(slow, fast):
    difference = (slow.pattern_probabilities - fast.pattern_probabilities).abs().to_numpy()
    assert slow.method == "chib" and difference.max() < 0.2


def claim_a_tf_tested_alone_takes_its_look_alikes_credit(found, true_patterns):
    genes = true_patterns.index[true_patterns == "ANT"]
    alone, together = (
        links[(links["tf"] == "BEE") & links["gene"].isin(genes)]["probability"].mean()
        for links in (found.restricted_links, found.links)
    )
    assert alone > together + 0.025
