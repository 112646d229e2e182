"""A column or a row for each rater."""

import pandas as pd
import pytest

from judgecheck_core import load_panel
from tests.helpers.frames import SCORES, WORDS
from tests.helpers.panels import as_json, codes, ratings


@pytest.mark.parametrize(
    "footer",
    ["Total score,36,44\n", "Yhteensä,36,44\n", "Total,36,44\nStd,1.6,1.3\n", "Average:,3,3.7\n"],
)
def test_a_row_of_totals_is_no_item(write, footer):
    assert ratings(load_panel(write("p.csv", SCORES.to_csv(index=False) + footer))) == ratings(
        load_panel(SCORES)
    )


@pytest.mark.parametrize("name", ["temperature", "seed", "diff", "match", "judge_version"])
def test_other_numbers_are_not_raters(name):
    assert load_panel(SCORES.assign(**{name: [1, 2, 3] * 4})).rater_names == ("claude", "gpt")


def test_a_doubtful_column_is_never_silently_dropped_or_counted():
    found = as_json(WORDS.assign(prompt_v2=["fail", "pass"] * 6), fail_under=-1)
    assert "'prompt_v2' looks like ratings" in found["import"]["doubts"][0]["message"]
    assert not found["gate"]["passed"]
    assert "guessed-raters" in codes(as_json(SCORES.assign(effort=[1, 2, 3] * 4))["warnings"])


def test_an_index_of_numbers_names_the_items():
    frame = WORDS.drop(columns="id").set_axis(range(1000, 1012))
    assert as_json(frame, truth={1000: "pass"})["validity"]["gpt"]["n"] == 1


def test_a_rubber_stamp_with_a_label_of_its_own_is_not_lost(write):
    both = write("both.csv", "item,judge_a,judge_b\nq1,pass,fail\nq2,pass,fail\n")
    assert load_panel(both).rater_names == ("judge_a", "judge_b")
    one = write("one.csv", "item,judge_a,judge_b,judge_c\nq1,pass,fail,ok\nq2,fail,pass,ok\n")
    assert "guessed-raters" in codes(as_json(one)["warnings"])


def test_reasons_beside_rater_columns_are_not_raters_or_fields(write):
    panel = load_panel(
        write("p.csv", "id,a,a_reason,b,b_confidence\n1,pass,fine,fail,0.5\n2,fail,bad,fail,0.9\n")
    )
    assert (panel.rater_names, list(panel.fields)) == (("a", "b"), [])
    assert panel.details["reasoning"].tolist() == ["fine", "", "bad", ""]


def test_raters_as_rows(export, shared):
    name = "generic/grammaticality-raters-as-rows.csv"
    cells = pd.read_csv(shared / "exports" / name, dtype=str, index_col=0).stack().dropna()
    assert ratings(export(name)) == {(item, rater, label) for (rater, item), label in cells.items()}


def in_groups(name):
    """Three judges who agree, and two items with each of the scores 1, 3 and 5 in each group."""
    scores = [1, 3, 5] * 8
    groups = [1] * 6 + [2] * 6 + [3] * 6 + [4] * 6
    return pd.DataFrame({"item": range(24), name: groups, "a": scores, "b": scores, "c": scores})


@pytest.mark.parametrize("name", ["cluster", "Group", "conversation", "sessionNr", "fold"])
def test_numbered_groups_describe_the_items(name):
    panel = load_panel(in_groups(name))
    assert (panel.rater_names, panel.receipt.doubts) == (("a", "b", "c"), ())
    assert panel.fields[name].value_counts().to_dict() == {"1": 6, "2": 6, "3": 6, "4": 6}


def test_the_column_to_cluster_by_is_no_rater():
    assert load_panel(in_groups("ward"), cluster="ward").rater_names == ("a", "b", "c")


def test_numbered_groups_that_follow_the_scores_are_asked_about():
    panel = load_panel(in_groups("task").assign(task=[1, 3, 5] * 8))
    assert [each.id for each in panel.receipt.doubts] == ["unused-ratings:task"]


def test_groups_that_raters_differ_about_are_their_labels():
    frame = pd.DataFrame({"item": [1, 1, 2, 2], "rater": [*"abab"], "cluster": [1, 2, 3, 3]})
    assert load_panel(frame).raters == {"a": {"1": "1", "2": "3"}, "b": {"1": "2", "2": "3"}}
