"""What a chart shows, read from the picture that the HTML report would hold."""

import re
from xml.etree import ElementTree as ET

import numpy as np
import pytest
import vl_convert

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.grids import confusion, shown_raters
from judgecheck_core.present.charts.histograms import distribution
from judgecheck_core.present.charts.names import short_names
from judgecheck_core.present.charts.rows import forest, label_mix
from tests.helpers.panels import report_of

LLAMAS = [f"openrouter/meta-llama/llama-3.1-{size}b-instruct" for size in (8, 70, 405)]
TRUTH = "PF" * 50


def drawn(chart):
    spec = chart if isinstance(chart, dict) else chart.to_dict()
    svg = vl_convert.vegalite_to_svg(spec | {"width": 520}, allowed_base_urls=[])
    return ET.fromstring(svg)


def words(chart):
    return [text for text in drawn(chart).itertext() if text.strip()]


def wrong_on(items):
    return "".join("FP"[n % 2] if n in items else TRUTH[n] for n in range(len(TRUTH)))


@pytest.mark.parametrize(
    "names",
    [
        LLAMAS,
        [f"{n}{'-the-same-long-ending' * 3}" for n in "abc"],
        [f"{'one-start-' * 5}{n}{'-one-ending' * 5}" for n in "abc"],
        [f"{'x' * 40}{a}{'y' * 40}{b}{'z' * 40}" for a in "12" for b in "12"],
        ["x" * n for n in range(30, 80)],
    ],
)
def test_short_names_fit_and_differ(names):
    short = short_names(names)
    assert len(set(short.values())) == len(names)
    assert max(map(len, short.values())) <= 32


def test_a_short_name_keeps_what_sets_it_apart_and_the_tooltip_has_it_whole():
    chart = forest(dict.fromkeys(LLAMAS, Interval(0.5, 0.4, 0.6, 9)), "Accuracy")
    assert re.findall(r"(\d+)b-instruct", " ".join(words(chart))) == ["8", "70", "405"]
    assert f"Name: {LLAMAS[2]}" in ET.tostring(drawn(chart), encoding="unicode")


@pytest.mark.parametrize(
    ("judges", "expected"), [(48, range(48)), (70, [*range(30), *range(40, 70)])]
)
def test_the_charts_of_raters_share_their_rows_and_keep_the_worst(judges, expected):
    # Judge n makes n mistakes, and its name does not say so by the alphabet.
    names = [f"judge-{n * 11 % judges:02}" for n in range(judges)]
    report = report_of({name: wrong_on(range(n)) for n, name in enumerate(names)}, TRUTH, draws=20)
    for chart in ("accuracy", "labels"):
        said = words(report.chart(chart))
        assert [each for each in said if each in names] == [names[n] for n in expected]
        assert any(each.startswith("60 of 70 shown") for each in said) == (judges == 70)


def test_a_row_that_the_others_are_held_against_is_never_left_out():
    rates = {f"r{n}": Interval(n / 70, None, None, 9) for n in range(70)}
    said = words(forest(rates, "Pass rate", always=["r35"]))
    assert ("r35" in said, "r36" in said) == (True, False)


def test_a_heatmap_that_leaves_raters_out_says_so_and_keeps_the_odd_one():
    names = [f"r{n:02}" for n in range(64)]
    cells = [(a, b, -0.5 if b == "r63" else 0.7, 9) for a in names for b in names if a < b]
    shown, note = shown_raters(cells, names)
    assert ("r63" in shown, len(shown), note[:21]) == (True, 60, "60 of 64 raters shown")


def test_the_pair_that_agrees_least_is_outlined():
    raters = {"a": TRUTH, "b": wrong_on(range(10)), "c": wrong_on(range(10, 40))}
    (cells,) = report_of(raters).chart("kappa").to_dict()["datasets"].values()
    assert {(c["Rater"], c["With"]) for c in cells if c["marked"]} == {("b", "c"), ("c", "b")}


def test_a_confusion_table_keeps_its_commonest_labels():
    labels = [f"label-{n:02}" for n in range(33)]
    table = {a: {b: (n + 1) * (a == b) for b in labels} for n, a in enumerate(labels)}
    said = words(confusion(table, "a", "b"))
    assert {each for each in said if each in labels} == set(labels[3:])
    assert "30 of 33 labels shown: the commonest." in said


def test_every_colour_of_the_label_chart_is_in_its_legend():
    said = words(label_mix({"a": {f"l{n:02}": n + 1 for n in range(25)}}, False))
    assert {*(f"l{n:02}" for n in range(6, 25)), "(6 others)"} <= set(said)


def test_a_far_threshold_is_pointed_to_and_leaves_the_axis_alone():
    draws = np.linspace(0.1, 0.14, 200)
    said = words(distribution(draws, (0.101, 0.139), "Alpha", {"Threshold": 0.9}))
    assert "Threshold is far off, at 0.90 →" in said
    assert max(float(each) for each in said if re.fullmatch(r"[\d.]+", each)) < 0.2
