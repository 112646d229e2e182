"""When a report warns."""

import pandas as pd
import pytest

from tests.helpers.frames import LONG
from tests.helpers.panels import as_json, codes, report_of


@pytest.mark.parametrize(("negatives", "warned"), [(4, True), (5, False)])
def test_few_negatives(negatives, warned):
    truth = "P" * 10 + "F" * negatives
    assert ("few-negatives" in codes(report_of({"a": truth}, truth=truth).warnings)) == warned


@pytest.mark.parametrize(("items", "warned"), [(30, True), (50, False)])
def test_small_lopsided_panels_are_warned_of_rough_intervals(items, warned):
    votes = "PPPPPPPPPF" * (items // 10)
    assert ("rough-intervals" in codes(report_of({"a": votes, "b": votes}).warnings)) == warned


def test_a_judge_absent_from_a_criterion_is_named():
    rows = pd.concat([LONG.assign(criterion="tone"), LONG[:12].assign(criterion="facts")])
    assert "absent-from-criterion" in codes(as_json(rows)["warnings"])
