"""Two runs on the same items."""

from pytest import approx

from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.analysis.sections.comparison import compare
from judgecheck_core.stats.sums import difference
from tests.helpers.panels import report_of
from tests.helpers.statistics import MANY, hits


def test_paired_differences_use_the_pairing():
    change = MANY.interval(difference(hits(220, 400), hits(200, 400)))
    assert (change.point, change.low, change.high) == approx(
        (0.05, 0.05 - 0.0214, 0.05 + 0.0214), abs=0.004
    )
    truth = "PF" * 50
    before, after = (
        analysis_of(report_of({"a": "FP" * n + truth[2 * n :], "b": truth}, truth=truth))
        for n in (10, 0)
    )
    shifts = {(each.figure, each.rater): each for each in compare(before, after).shifts}
    assert (
        shifts["Accuracy", "a"].before,
        shifts["Accuracy", "a"].after,
        shifts["Accuracy", "a"].clear,
    ) == (0.8, 1, True)
    assert not shifts["Accuracy", "b"].clear
