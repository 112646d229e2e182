"""The intervals in a report."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import build_report, load_panel
from judgecheck_core.present.topics.uncertainty import against_threshold
from tests.helpers.panels import report_of


def test_the_cluster_flag_widens_the_interval():
    frame = pd.DataFrame(
        [
            (f"{q}-{n}", q, "ab"[n % 2], "ab"[(n + (q % 3 == 0)) % 2])
            for q in range(24)
            for n in range(20)
        ],
        columns=["item", "topic", "x", "y"],
    )
    plain, clustered = (
        build_report(load_panel(frame), cluster=by).intervals for by in (None, "topic")
    )
    widths = [each.fleiss_kappa.high - each.fleiss_kappa.low for each in (plain, clustered)]
    assert widths[1] / widths[0] == approx(20**0.5, rel=0.2)
    assert clustered.method.endswith("clusters of topic")


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_perfect_agreement_has_an_interval_with_width(scale):
    found = report_of(
        {"a": "121212", "b": "121212"}, truth="121212", scale=scale, positive_label="1"
    ).intervals
    for each in (
        found.fleiss_kappa,
        found.krippendorff_alpha,
        found.pairwise_kappa[0],
        found.validity["a"].recall,
    ):
        assert each.low < 0.75
        assert each.high == 1


def test_undefined_draws_are_left_out_and_counted():
    found = report_of(
        {"a": "PPPPF", "b": "PPPFF"}, interval_method="percentile"
    ).intervals.fleiss_kappa
    assert found.defined_in_draws == approx(1000 * (1 - 0.6**5 - 0.2**5), abs=25)


def test_with_clusters_it_is_clusters_that_would_settle_a_threshold():
    rows = [
        (f"{q}-{n}", q, "ab"[n % 2], "ab"[(n + (q % 3 == 0)) % 2])
        for q in range(24)
        for n in range(20)
    ]
    panel = load_panel(pd.DataFrame(rows, columns=["item", "topic", "x", "y"]))
    report = build_report(panel, cluster="topic", fail_under=0.2)
    alpha = report.intervals.krippendorff_alpha
    more = math.ceil(24 * ((alpha.point - alpha.low) / (alpha.point - 0.2)) ** 2) - 24
    said = f"About {more} more clusters would settle it."
    assert report.gate.notes[1].endswith(said)
    assert against_threshold(alpha, 0.2).endswith(said)


def test_few_clusters_keep_effective_judges_within_the_panel():
    wrong = np.random.default_rng(0).random((60, 3)) < 0.3
    frame = pd.DataFrame(np.where(wrong, "fail", "pass"), columns=list("xyz"))
    frame = frame.assign(item=range(60), topic=[f"t{n // 20}" for n in range(60)], gold="pass")
    found = build_report(load_panel(frame), cluster="topic").intervals.effective_raters
    assert 1 <= found.low < found.point < found.high == 3


def test_scores_that_are_nearly_all_alike_still_leave_doubt():
    scores = {f"i{n}": 0.5 if n >= 40 else n + 0.25 for n in range(600)}
    panel = load_panel({"a": scores, "b": scores}, scale="interval")
    alpha = build_report(panel).intervals.krippendorff_alpha
    assert alpha.low < 0.999 < alpha.high
