"""The pass rates in a report."""

import pandas as pd
from pytest import approx

from judgecheck_core import build_report, load_panel
from tests.helpers.panels import codes, report_of


def test_gold_sampled_by_class_is_noticed():
    assert "gold-not-random" in codes(
        report_of({"a": "PF" * 50 + "P" * 900}, truth="PF" * 50).warnings
    )


def clustered(topic_of):
    rows = [
        (
            n,
            topic_of(n),
            "pass" if n // 10 % 3 else "fail",
            "" if n >= 300 else "pass" if n // 10 % 3 else "fail",
        )
        for n in range(600)
    ]
    frame = pd.DataFrame(rows, columns=["item", "topic", "label", "gold"]).assign(rater="a")
    return [build_report(load_panel(frame), cluster=by) for by in (None, "topic")]


def test_the_cluster_flag_widens_the_pass_rate():
    reports = clustered(lambda n: f"t{n // 10}")
    plain, wide = (each.pass_rates.raters["a"].corrected for each in reports)
    assert (wide.point, wide.clusters) == (plain.point, 30)
    assert (wide.high - wide.low) / (plain.high - plain.low) == approx(10**0.5, rel=0.1)
    assert "pass-rate-ignores-clusters" not in codes(reports[1].warnings)


def test_gold_from_one_cluster_corrects_nothing():
    rate = clustered(lambda n: f"t{n // 300}")[1].pass_rates.raters["a"]
    assert (rate.corrected.low, "one cluster" in rate.reason) == (None, True)
