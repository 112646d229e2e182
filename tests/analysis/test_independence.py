"""The effective number of judges."""

from pytest import approx

from tests.helpers.panels import report_of


def test_phi_needs_three_items_and_some_of_each_outcome():
    found = report_of(
        {"a": "PFPFPP", "b": "PFPPFP", "perfect": "PPPPPP", "two": "PF...."}, truth="PPPPPP"
    ).independence
    assert (
        found.raters,
        found.excluded_raters,
        found.comparable_pairs,
        found.incomparable_pairs,
    ) == (2, ["perfect", "two"], 1, 5)
    assert found.mean_phi == approx(0.25)
    assert report_of({"a": "PFP", "b": "PFP"}, truth="PPP").independence.effective_raters == approx(
        1
    )
