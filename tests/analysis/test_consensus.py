"""Each item's class and label."""

from judgecheck_core import majority_vote
from tests.helpers.panels import labels, report_of


def test_consensus_needs_more_than_half_of_two_or_more_votes():
    raters = {"a": "xxxxx", "b": "xxx.y", "c": "xxy..", "d": "xyz.."}
    found = [(each.consensus, each.consensus_label) for each in report_of(raters).consensus]
    assert found == [
        ("UNANIMOUS", "x"),
        ("MAJORITY", "x"),
        ("SPLIT", None),
        ("UNSCORED", None),
        ("SPLIT", None),
    ]
    assert list(majority_vote({n: labels(v) for n, v in raters.items()}).values()) == [
        "x",
        "x",
        "x",
        "x",
        None,
    ]
