"""Replies, failed calls and placeholders, as people store them."""

import json

import pytest

from judgecheck_core import load_panel
from judgecheck_core.judging.questions import Form, parse_ruling
from tests.helpers.frames import LONG, WORDS
from tests.helpers.panels import ratings

STORED = [
    "Verdict: PASS",
    "**Pass.**",
    "`pass`",
    "**Final answer:** pass",
    "### Pass",
    "{'label': 'pass'}",
    "Well put. [RESULT] pass",
    '"pass"',
    "[[pass]]",
    "Looks right.\n\nVerdict: **pass**",
    "Verdict:\npass",
    '```json\n{"label": "pass"}\n```',
    "<think>fail?</think>pass",
]


def read(label, others=("pass", "fail"), **options):
    ratings = {"a": dict(enumerate([label, *others])), "b": dict(enumerate([others[0], *others]))}
    return load_panel(ratings, **options).raters["a"].get("0")


@pytest.mark.parametrize("reply", STORED)
def test_a_stored_reply_and_a_live_one_are_read_alike(reply):
    assert (read(reply), parse_ruling(reply, Form(("pass", "fail"))).label) == ("pass", "pass")


@pytest.mark.parametrize(
    "reply", ["Score: 4/5", "4 / 5", "4 out of 5", "Rating: [[4]]", '{"score": 4}']
)
def test_a_score_out_of_five(reply):
    assert (read(reply, (1, 5)), parse_ruling(reply, Form(span=(1, 5))).label) == ("4", "4")


def test_a_score_out_of_another_top_is_no_live_verdict():
    assert parse_ruling("4/10", Form(span=(1, 5))) is None


@pytest.mark.parametrize("label", ["Verdict: pass\nVerdict: fail", "factual error", "Label", "1/2"])
def test_what_is_not_clearly_dressed_stays_as_it_is(label):
    assert read(label, ("pass", "1/4")) == label


@pytest.mark.parametrize(
    "said",
    [
        "Error: 429 rate limit",
        "API_ERROR",
        "RateLimitError: slow down",
        "timeout",
        "[ERROR]",
        "parse_error",
        "Request timed out.",
        "HTTP 503",
        "-",
    ],
)
def test_a_failed_call_is_no_verdict_unless_it_is_declared(said):
    assert (read(said), read(said, labels=["pass", "fail", said])) == (None, said)


def test_a_kind_of_fault_is_a_label_where_the_truth_uses_it():
    assert read("timeout", truth={"0": "timeout", "1": "pass"}) == "timeout"


@pytest.mark.parametrize("placeholder", ["-", "?", "TBD", "—", "not rated"])
def test_a_placeholder_in_the_truth_is_no_truth(placeholder):
    panel = load_panel({"a": ["pass", "fail"], "b": ["pass", "pass"]}, truth=["pass", placeholder])
    assert (panel.labels, panel.truth.codes.tolist()) == (("fail", "pass"), [1, -1])


def test_plus_and_minus_are_labels():
    assert load_panel({"a": ["+", "-"], "b": ["+", "+"]}).labels == ("+", "-")


@pytest.mark.parametrize(
    ("one", "other"), [(["x", "y"], ["y", "x"]), ("x; y", "y;x"), ("['x', 'y']", '["y","x"]')]
)
def test_a_set_of_labels_is_one_label_in_any_order(one, other):
    panel = load_panel({"a": {1: one, 2: "x", 3: ["z"]}, "b": {1: other, 2: "y", 3: ["z"]}})
    assert panel.raters["a"]["1"] == panel.raters["b"]["1"]


def test_a_ranking_keeps_its_order():
    assert len(load_panel({"a": {1: ["x", "y"]}, "b": {1: ["y", "x"]}}).labels) == 2


def test_a_judges_own_error_column_in_a_wide_table(write):
    panel = load_panel(write("p.csv", "id,gpt,gpt_error,claude\n1,0,rate limited,3\n2,4,,4\n"))
    assert panel.raters == {"claude": {"1": "3", "2": "4"}, "gpt": {"2": "4"}}


def test_raw_replies_beside_their_labels_are_no_rater():
    raw = "I read it twice.\nVerdict: " + WORDS["gpt"]
    for frame in (WORDS.assign(gpt_raw=raw), WORDS[["id"]].assign(label=WORDS["gpt"], raw=raw)):
        panel = load_panel(frame)
        assert (any("raw" in name for name in panel.rater_names), panel.receipt.doubts) == (
            False,
            (),
        )


def test_a_kind_of_fault_that_the_raters_agree_on_is_a_label():
    outcomes = ["accepted", "timeout", "wrong answer"] * 4
    assert load_panel({"a": outcomes, "b": outcomes}).raters["a"]["1"] == "timeout"


@pytest.mark.parametrize(
    ("column", "marks"),
    [("status", ("success", "failure")), ("error", ("", "wrong date")), ("success", (True, False))],
)
def test_a_column_that_restates_the_verdict_drops_nothing(column, marks):
    panel = load_panel(
        LONG.assign(**{column: LONG["label"].map({"pass": marks[0], "fail": marks[1]})})
    )
    assert (ratings(panel), panel.receipt.doubts) == (ratings(load_panel(LONG)), ())


@pytest.mark.parametrize(
    ("column", "marks"),
    [
        ("parse_ok", (True, False)),
        ("is_error", (False, True)),
        ("status_code", (200, 500)),
        ("success", (True, False)),
        ("error_type", ("", "timeout")),
    ],
)
def test_a_default_beside_a_failed_call_is_no_verdict(column, marks):
    broken = LONG.index == LONG.index[LONG["label"] == "fail"][0]
    assert (
        load_panel(
            LONG.assign(**{column: [marks[each] for each in broken.tolist()]})
        ).receipt.rows_used
        == len(LONG) - 1
    )


def test_ratings_listed_inside_each_record(write):
    rows = [
        {"id": n, "ratings": [{"judge": "a", "label": "x"}, {"judge": "b", "label": f"y{n}"}]}
        for n in (1, 2)
    ]
    assert load_panel(write("p.json", json.dumps(rows))).raters == {
        "a": {"1": "x", "2": "x"},
        "b": {"1": "y1", "2": "y2"},
    }


@pytest.mark.parametrize("path", ["{}/2026-01-01/out.csv", "{}/part-0.csv"])
def test_dates_and_shards_name_no_rater(write, tmp_path, path):
    for rater in ("alder", "birch"):
        write("p/" + path.format(rater), "id,label\n1,x\n2,y\n")
    assert load_panel(tmp_path / "p").rater_names == ("alder", "birch")
