"""The intervals in a report."""

import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import build_report, load_panel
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
        {"a": "PPPPF", "b": "PPPPF"}, interval_method="percentile"
    ).intervals.fleiss_kappa
    assert found.defined_in_draws == approx(1000 * (1 - 0.8**5 - 0.2**5), abs=45)
