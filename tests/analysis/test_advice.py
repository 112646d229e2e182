"""The recommended sub-panel."""

import numpy as np
from pytest import approx

from judgecheck_core import build_report, simulate_panel
from tests.helpers.panels import report_of


def test_a_chosen_sub_panel_is_not_flattered():
    """Thirty judges at 60%: the best looks far better on 60 items than it is."""
    quoted, in_sample = [], []
    for seed in range(10):
        report = build_report(simulate_panel([(0.6, 0.6)] * 30, items=60, seed=seed), draws=20)
        quoted.append(report.advice.sub_panels.by_size[0].accuracy.point)
        in_sample.append(max(each.accuracy for each in report.validity.values()))
    assert np.mean(quoted) == approx(0.6, abs=0.06)
    assert np.mean(in_sample) > 0.7


def test_prices_choose_the_cheaper_of_two_equal_judges():
    truth = "PF" * 30
    found = report_of(
        {"dear": truth, "cheap": truth, "poor": "PPFF" * 15},
        truth=truth,
        prices={"dear": 9, "cheap": 2, "poor": 1},
    )
    team = found.advice.sub_panels.recommended
    assert (team.raters, team.price, team.accuracy.point) == (("cheap",), 2, 1)
