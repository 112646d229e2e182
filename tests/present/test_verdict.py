"""The verdict on a panel."""

from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.verdict import verdict
from tests.helpers.panels import report_of


def test_the_verdict_weighs_the_majoritys_accuracy():
    truth = "PF" * 100
    wrong = "FP" * 100
    raters = {
        name: truth[: 40 * n] + wrong[:40] + truth[40 * n + 40 :] for n, name in enumerate("abcde")
    }
    found = verdict(analysis_of(report_of(raters, truth=truth)))
    assert (found.tone, "matches the truth on 100%" in found.findings[1]) == ("mixed", True)


def test_agreement_alone_never_earns_trust():
    votes = {"a": "PF" * 50, "b": "PF" * 45 + "FP" * 5}
    assert verdict(analysis_of(report_of(votes))).tone == "mixed"
    assert verdict(analysis_of(report_of(votes, truth="FP" * 50))).tone == "bad"
    assert verdict(analysis_of(report_of({"a": "PF", "b": "PF"}))).tone == "unknown"
    stamps = {"a": "P" * 40, "b": "P" * 40}
    assert verdict(analysis_of(report_of(stamps))).tone == "unknown"
    assert verdict(analysis_of(report_of(stamps, truth="PF" * 20))).tone == "bad"
