"""The pass rates in a report."""

from tests.helpers.panels import codes, report_of


def test_gold_sampled_by_class_is_noticed():
    assert "gold-not-random" in codes(
        report_of({"a": "PF" * 50 + "P" * 900}, truth="PF" * 50).warnings
    )
