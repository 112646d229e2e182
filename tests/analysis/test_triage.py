"""Each flag, on and beside its boundary."""

import pytest

from tests.helpers.panels import report_of


def flags(report, rater="a"):
    return [flag.split(" (")[0] for flag in report.triage[rater].flags]


@pytest.mark.parametrize(("passes", "want"), [(80, []), (81, ["SKEWED"])])
def test_skewed(passes, want):
    assert flags(report_of({"a": "P" * passes + "F" * (100 - passes)})) == want


@pytest.mark.parametrize(
    ("truth", "want"),
    [("P" * 40 + "PP" + "F" * 6 + "PP", []), ("P" * 39 + "FFF" + "F" * 5 + "PPP", ["SKEWED"])],
)
def test_a_kappa_against_truth_excuses_skew(truth, want):
    assert flags(report_of({"a": "P" * 42 + "F" * 8}, truth=truth)) == want


@pytest.mark.parametrize(("abstentions", "want"), [(40, []), (41, ["ABSTAINS"])])
def test_abstains(abstentions, want):
    assert flags(report_of({"a": "N" * abstentions + "T" * (100 - abstentions)})) == want


@pytest.mark.parametrize(("right", "want"), [(60, []), (59, ["LOW ACCURACY"])])
def test_low_accuracy(right, want):
    truth = ("PF" * 50)[:right] + ("FP" * 50)[right:]
    assert flags(report_of({"a": "PF" * 50}, truth=truth)) == want


@pytest.mark.parametrize(("differing", "want"), [(3, ["REDUNDANT with b"]), (4, [])])
def test_redundant_from_0_85(differing, want):
    # On balanced labels, kappa is 1 - 2 × 6/80.
    assert (
        flags(report_of({"a": "PF" * 40, "b": "FP" * differing + "PF" * (40 - differing)})) == want
    )


@pytest.mark.parametrize(("decided", "counted"), [(8, True), (7, False)])
def test_a_pair_needs_eight_decided_items(decided, counted):
    votes = ("TX" * 4)[:decided] + "NN"
    report = report_of({"a": votes, "b": votes}, abstain_as="missing")
    assert report.agreement.pairwise_kappa[0].n == decided
    assert report.agreement.mean_pairwise_kappa["a"] == (1 if counted else None)
    assert flags(report) == ["REDUNDANT with b"] * counted


def test_the_more_accurate_of_a_redundant_pair_is_kept():
    report = report_of({"a": "F" + "FP" * 20, "b": "P" + "FP" * 20}, truth="P" + "FP" * 20)
    assert report.triage["a"].flags[0].endswith("keep b")


def test_recommendations():
    found = report_of(
        {"none": "TXTXTX", "one": "TTTTTT", "two": "NNNNNN", "silent": "______"}
    ).triage
    assert {name: each.recommendation for name, each in found.items()} == {
        "none": "KEEP", "one": "REVIEW", "two": "DROP / DOWN-WEIGHT", "silent": None,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("votes", "want"),
    [
        ("TTTTTTTXXX", "LENIENT"),
        ("TTTTTTXXXX", "balanced"),
        ("TTTXXXXNNN", "STRICT"),
        ("TTTXXXXNNO", "balanced"),
    ],
)
def test_leaning_on_split_items(votes, want):
    other = "".join("X" if vote == "T" else "T" for vote in votes)
    assert report_of({"a": votes, "b": other}).triage["a"].split_leaning.startswith(want)
