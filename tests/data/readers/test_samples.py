"""A design is read as it was meant, or asked about with a sheet that can be passed back."""

import itertools
import random

import numpy as np
import pandas as pd
import pytest

import regulab as rl
from regulab.data import SampleQuestion

ANONYMOUS = "gene,S1,S2,S3,S4,S5\na,1,2,3,4,5\n"


def table_of(names):
    """One gene, whose values are the columns' positions."""
    return pd.DataFrame([np.arange(len(names)) + 100.5], pd.Index(["a"], name="gene"), names)


def by_column(expression):
    return expression.samples.set_axis((expression.values[0] - 100.5).astype(int)).sort_index()


def filled(pattern, times=(0, 2, 8), replicates=(1, 2)):
    return list(dict.fromkeys(pattern.format(t=t, r=r) for r in replicates for t in times))


@pytest.mark.parametrize(
    ("pattern", "condition"),
    [
        ("wt_{t}h_rep{r}", "wt"),
        ("WT.{t}h.{r}", "WT"),
        ("rep{r}_wt_{t}h", "wt"),
        ("wt {t} hr (rep {r})", "wt"),
        ("wt{t}hR{r}", "wt"),
        ("c1_t{t}_r{r}", "c1"),
        ("p53_10uM_{t}h_{r}", "p53_10uM"),
        ("{t}h_p53_rep{r}", "p53"),
        ("wt_{t}_{r}", "wt"),
        ("D{t}_R{r}", "c1"),
        ("day {t} rep {r}", "c1"),
        ("ZT{t}_{r}", "c1"),
        ("X{t}h_rep{r}", "c1"),
        ("T-{t}_wt_rep{r}", "wt"),
        ("R1881_{t}h_rep{r}", "R1881"),
        ("R1881_{t}h_R{r}", "R1881"),
        ("WT_{t}h_mouse{r}", "WT"),
        ("WT {t} hr #{r}", "WT"),
        ("-Dox_{t}h_rep{r}", "-Dox"),
        ("p53-/-_rep{r}_{t}h", "p53-/-"),
        ("wt - {t}h - rep{r}", "wt"),
        ("wt_{t}h_rep{r}_TPM", "wt"),
        ("GSM34{t}{r}_0{t}h_{r}.tsv.gz", "c1"),
        ("/data/run{r}/wt_{t}h_rep{r}Aligned.sortedByCoord.out.bam", "wt"),
        ("star/wt_{t}h_rep{r}/Aligned.sortedByCoord.out.bam", "wt"),
        ("star/wt/{t}h/rep{r}/accepted_hits.bam", "c1"),
        ("wt_{t}h_rep{r}_S1{t}_L001.bam", "wt"),
    ],
)
def test_names_with_one_meaning(pattern, condition):
    design = by_column(rl.read_expression(table_of(filled(pattern))))
    assert design.to_numpy().tolist() == [[condition, r, t] for r in "12" for t in (0, 2, 8)]


@pytest.mark.parametrize(
    ("names", "times", "unit"),
    [
        ("0 30min 1h 2h", [0, 0.5, 1, 2], "h"),
        ("0 0.1 0.2 1 2", [0, 0.1, 0.2, 1, 2], ""),
        ("wt_0h wt_.25h wt_0,5h wt_0p75h", [0, 0.25, 0.5, 0.75], "h"),
        ("wt_-10min wt_0min wt_10min", [-10, 0, 10], "min"),
        ("T-10 T0 T10", [-10, 0, 10], ""),
        ("day-1 day0 day7", [-1, 0, 7], "d"),
        ("0h 1h30 2h15min", [0, 1.5, 2.25], "h"),
        ("0:00 0:30 2:00", [0, 0.5, 2], "h"),
        ("embryo_0-2h embryo_2-4h embryo_4-8h", [1, 3, 6], "h"),
        ("00h 05h 10h", [0, 5, 10], "h"),
        ("0m 30m 1h", [0, 30, 60], "min"),
        ("alpha0 alpha7 alpha14", [0, 7, 14], ""),
        ("R1881_0h R1881_1h R1881_2h", [0, 1, 2], "h"),
    ],
)
def test_ways_of_writing_times(names, times, unit):
    expression = rl.read_expression(table_of(names.split()))
    assert (list(by_column(expression)["time"]), expression.time_unit) == (times, unit)


@pytest.mark.parametrize(
    ("names", "cause", "conditions", "times"),
    [
        (filled("WT{r}_{t}h") + filled("KO{r}_{t}h"), "conditions or replicates", 2, [0, 2, 8]),
        (filled("{t}h_{r}", replicates="AB"), "conditions or replicates", 1, [0, 2, 8]),
        (filled("{t}h_{r}", replicates="CH"), "conditions or replicates", 2, [0, 2, 8]),
        (filled("{t}h_{r}", replicates=(22, 37)), "conditions or replicates", 2, [0, 2, 8]),
        (filled("S{r}{t}_wt_{t}h_rep{r}"), "conditions or replicates", 1, [0, 2, 8]),
        (filled("GSM{r}{t}_{t}h"), "a replicate or another condition", 1, [0, 2, 8]),
        (filled("{t}h_{r}", replicates=["TPM", "counts"]), "kinds of value", 1, [0, 2, 8]),
        (filled("wt_{t}_{r}", (1, 2, 3), [1]), "only count", 1, [1, 2, 3]),
        (filled("wt_{t}h{r}", replicates=["", "_cv"]), "kind of statistic", 2, [0, 2, 8]),
        (["T1", "T2", "T3"], "only count", 1, [1, 2, 3]),
        (["1", "2", "3"], "only count", 1, [1, 2, 3]),
        (["JD1043", "JD1047", "JD1052"], "nothing shows", 1, [1043, 1047, 1052]),
        (["em0.2hr", "em4.6hr", "em8.10hr"], "window", 1, [1, 5, 9]),
        (["0min", "500min", "1,500min"], "1500 or 1.5", 1, [0, 500, 1500]),
        (filled("{r}_{t}h", replicates=["wt", "WT"]), "or another condition", 1, [0, 2, 8]),
        (["0h", "05h", "1h"], "5 or 0.5", 1, [0, 0.5, 1]),
        (["0w", "1m", "2m", "6w"], "minutes or months", 1, [0, 1, pytest.approx(1.38, 0.01), 2]),
        (["0", "0.1", "2", "2.1", "4", "4.1"], "separate two numbers", 1, [0, 0.1, 2, 2.1, 4, 4.1]),
        (["0h", "2h", "8h", "GC"], "no time shows in GC", 1, [0, 2, 8]),
        (["mock_0h", "hot_2h", "hot_8h", "cold_2h", "cold_8h"], "1 time point", 2, [0, 2, 8]),
    ],
)
def test_names_with_two_meanings_come_with_the_likelier(names, cause, conditions, times):
    with pytest.raises(SampleQuestion, match=cause) as asked:
        rl.read_expression(table_of(names))
    assert set(asked.value.sheet["sample"]) == set(names)
    expression = rl.read_expression(table_of(names), samples=asked.value.sheet)
    assert (len(expression.conditions), sorted(set(expression.times))) == (conditions, times)


@pytest.mark.parametrize(
    "names",
    [
        "S1 S2 S5",
        "GSM101 GSM102 GSM107",
        "patient12 patient40 patient41",
        "early mid late",
        "dose0 dose2 dose8",
    ],
)
def test_no_time_is_made_up(names):
    with pytest.raises(SampleQuestion, match="no time shows") as asked:
        rl.read_expression(table_of(names.split()))
    sheet = asked.value.sheet
    with pytest.raises(SampleQuestion, match="'time' is empty"):
        rl.read_expression(table_of(names.split()), samples=sheet)
    expression = rl.read_expression(table_of(names.split()), samples=sheet.assign(time=[0, 1, 4]))
    assert list(expression.times) == [0, 1, 4]


CONDITIONS = [
    "",
    "WT KO",
    "ctrl R1881",
    "p53 H2O2",
    "22 37",
    "C H",
    "A B",
    "22C 37C",
    "T C",
    "c1 c2",
]
CONDITIONS += ["dex10nM dex100nM", "2D 3D", "sh1 sh2", "CT LPS", "SD LD", "R6 D39", "M F", "wt"]
TIMES = [(0, 2, 4, 8), (0, 0.25, 0.5, 1), (1, 2, 3, 4), (0.5, 1.5, 12, 24), (0, 15, 30, 120)]
TIME_STYLES = [
    "{:g}h",
    "{:g} hr",
    "t{:g}",
    "T-{:g}",
    "{:g}",
    "{:02g}h",
    "{:.2f}h",
    "day{:g}",
    "D{:g}",
]
TIME_STYLES += ["index", "no zero", "no point"]
REPLICATE_STYLES = ["rep{}", "R{}", "{}", "#{}", "mouse{}", "letter", "glued"]


def draw_names(pick):
    """Names for a random design in a random style, with each one's condition and time."""
    conditions, times = pick(CONDITIONS).split() or [""], pick(TIMES)
    time_style, style, separator = pick(TIME_STYLES), pick(REPLICATE_STYLES), pick("_. -")
    order, copies = pick(list(itertools.permutations(range(3)))), pick([1, 2, 3])
    # c11 may be the eleventh condition, and a lone A_0h or B_0h is a condition's name.
    if (style, conditions[0]) in (("glued", "c1"), ("letter", "")):
        style = "rep{}"
    for condition, time, copy in itertools.product(conditions, times, range(1, copies + 1)):
        when = {
            "index": f"T{times.index(time) + 1}",
            "no zero": f"{time:g}h".replace("0.", "."),
            "no point": f"{time:g}h".replace("0.", "0"),
        }.get(time_style) or time_style.format(time)
        replicate = {"letter": "ABC"[copy - 1], "glued": ""}.get(style, style.format(copy))
        glued = str(copy) if style == "glued" and copies > 1 else ""
        parts = [condition + glued, when, replicate if copies > 1 else ""]
        yield separator.join(filter(None, (parts[at] for at in order))), condition, time


@pytest.mark.slow
def test_no_naming_scheme_gives_another_design_unasked():
    pick, outcomes = random.Random(0).choice, []
    for _ in range(300):
        names, conditions, times = zip(*draw_names(pick), strict=True)
        try:
            design = by_column(rl.read_expression(table_of(names)))
        except SampleQuestion:
            outcomes.append("asked")
            continue
        assert list(design["time"]) == list(times), names
        assert list(pd.factorize(design["condition"])[0]) == list(
            pd.factorize(np.array(conditions))[0]
        ), names
        outcomes.append("read")
    assert outcomes.count("read") > 75


def test_statistics_are_named_and_left_out():
    kinds = ["log2FC", "lfcSE", "stat", "pvalue", "padj"]
    names = ["baseMean", *filled("{t}h_{r}", replicates=kinds)]
    expression = rl.read_expression(table_of(names) / 100)
    assert (expression.conditions, expression.scale) == (("c1",), "log")
    np.testing.assert_allclose([expression.values[0, 0], expression.sd[0, 0]], [1.015, 1.045])
    assert all(name in str(expression.notes) for name in ("baseMean", "8h_stat", "8h_padj"))


def test_a_column_of_times_does_not_silently_overrule_the_names():
    names = filled("lps_{t}h_rep{r}")
    table = pd.DataFrame({"sample": names, **dict.fromkeys("abc", np.arange(6) + 100.5)})
    agreeing = table.assign(**{"time (min)": [0, 120, 480] * 2})
    assert sorted(set(rl.read_expression(agreeing).times)) == [0, 120, 480]
    with pytest.raises(SampleQuestion, match="'survival time' and the samples' names"):
        rl.read_expression(table.assign(**{"survival time": [5, 6, 7, 9, 11, 14]}))


def test_a_column_of_units(saved):
    sheet = saved(
        "sample,time,unit,RIN\nS1,0,min,9\nS2,30,min,8\nS3,1,h,9\nS4,2,h,7\nS5,4,h,6\n", "s.csv"
    )
    expression = rl.read_expression(saved(ANONYMOUS), samples=sheet)
    assert (list(expression.times), expression.time_unit) == ([0, 0.5, 1, 2, 4], "h")
    assert "Columns of s.csv not used: RIN." in expression.notes


@pytest.mark.parametrize(("heading", "more"), [("chow", {}), ("plant", {"replicate": 1})])
def test_an_unfamiliar_column_of_a_sheet_may_be_the_condition(heading, more):
    names = list("uvwxyz")
    sheet = pd.DataFrame({"sample": names, heading: ["wt"] * 3 + ["ko"] * 3, "time": [0, 1, 2] * 2})
    with pytest.raises(SampleQuestion, match=f"column '{heading}'") as asked:
        rl.read_expression(table_of(names), samples=sheet.assign(**more))
    assert rl.read_expression(table_of(names), samples=asked.value.sheet).conditions == ("wt", "ko")


def test_a_long_table_takes_its_sheet_back(saved):
    rows = [
        f"{g},{diet},T{t},{t + len(diet)}"
        for g in "ab"
        for diet in ("fat", "lean")
        for t in (1, 2, 3)
    ]
    path = saved("\n".join(["gene,diet,time,value", *rows]))
    with pytest.raises(SampleQuestion, match="only count") as asked:
        rl.read_expression(path)
    expression = rl.read_expression(path, samples=asked.value.sheet.assign(time=[0, 5, 9] * 2))
    assert expression.series("b").iloc[-1].tolist() == ["b", "lean", "1", 9, 7]


def test_a_sample_sheet_in_any_order_may_omit_samples(saved):
    sheet = saved("Sample;Zeit;Time (h)\ns4;x;1,5\nS1;x;4\nS2;x;0\n", "sheet.csv")
    expression = rl.read_expression(saved(ANONYMOUS), samples=sheet)
    assert (list(expression.times), expression.values.tolist()) == ([0, 1.5, 4], [[2, 4, 1]])
    assert "Not in the sample sheet, so not used: S3, S5." in expression.notes


def test_one_sample_may_start_two_conditions(saved):
    rows = "S1,heat,0\nS2,heat,1\nS3,heat,2\nS1,cold,0\nS4,cold,1\nS5,cold,2\n"
    sheet = saved("sample,treatment,time\n" + rows, "sheet.csv")
    long = "gene,sample,value\n" + "".join(f"a,S{n},{n}\n" for n in range(1, 6))
    for text in (ANONYMOUS, long):
        expression = rl.read_expression(saved(text), samples=sheet)
        assert expression.values.tolist() == [[1, 2, 3, 1, 4, 5]]


def test_condition_columns_combine_unless_they_repeat_the_time(saved):
    rows = [
        f"a,{genotype},{treatment},{genotype}{time},liver,{time},{time + 1}"
        for genotype in ("wt", "ko")
        for treatment in ("dry", "wet")
        for time in range(3)
    ]
    text = "\n".join(["gene,genotype,treatment,group,tissue,time,value", *rows])
    assert rl.read_expression(saved(text)).conditions == ("wt_dry", "wt_wet", "ko_dry", "ko_wet")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("sample,when\nS1,0\n", "needs a column 'time'"),
        ("sample,time\nS1,0\nS2,1\nS9,2\n", "lists S9"),
        ("sample,time\nS1,0\nS2,1\nS2,2\n", "S2 is listed twice"),
        ("sample,time\nS1,0\nS2,soon\nS3,2\n", "line 3, column 'time': 'soon' is not a time"),
        ("sample,condition,time\nS1,wt,0\nS2,,1\nS3,wt,2\n", "line 3, column 'condition' is empty"),
    ],
)
def test_faults_in_a_sample_sheet(saved, sheet, message):
    with pytest.raises(rl.InputError, match=message):
        rl.read_expression(saved(ANONYMOUS), samples=saved(sheet, "sheet.csv"))
