"""Judges beside people."""

import pytest

from tests.helpers.panels import as_json, report_of


@pytest.mark.parametrize(("items", "passed"), [(30, True), (29, None)])
def test_the_alt_test_needs_30_items_from_a_person(items, passed):
    votes = ("PF" * 15)[:items]
    found = report_of({"judge": votes, "h1": votes, "h2": votes}, humans="h?").humans
    assert found.judges["judge"].alt_test.passed is passed


def test_peoples_scores_are_cut_before_they_are_counted():
    raters = {"judge": {1: 5, 2: 1}, "h1": {1: 4, 2: 1}, "h2": {1: 5, 2: 2}, "h3": {1: 1, 2: 5}}
    found = as_json(raters, humans="h?", truth_from_humans=True, scale="ordinal", threshold=4)
    assert (found["validity"]["judge"]["n"], found["validity"]["judge"]["accuracy"]) == (2, 1)


@pytest.mark.parametrize(
    ("apart", "action", "shown"), [(1, "do-not-rely", "no"), (5, "label-more", "not proven")]
)
def test_a_judge_that_passes_everything_replaces_nobody_in_any_table(apart, action, shown):
    # Far apart, no two people fail the same item, so their vote passes everything too.
    people = {f"h{n}": "P" * apart * n + "FF" + "P" * (98 - apart * n) for n in range(3)}
    report = report_of({"judge": "P" * 100, **people}, humans="h?")
    assert report.humans.judges["judge"].alt_test.passed
    assert report.decision.action == action
    assert report.table("alt_test")["Can replace an annotator"].tolist() == [shown]


def test_people_who_have_labelled_are_not_asked_to_label_first():
    raters = {"a": "PF" * 20, "b": "PF" * 20, "h1": "PF" * 10}
    assert "Use the people's vote as truth first" in str(report_of(raters, humans="h1"))
    assert "Label a sample first" in str(report_of(raters))
