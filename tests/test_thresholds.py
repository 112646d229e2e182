"""Each flag and each gate, on and beside its boundary."""

import pytest

from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.gates import Gate
from tests.helpers import SAMPLES, codes, report_of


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


@pytest.mark.parametrize(("negatives", "warned"), [(4, True), (5, False)])
def test_few_negatives(negatives, warned):
    truth = "P" * 10 + "F" * negatives
    assert ("few-negatives" in codes(report_of({"a": truth}, truth=truth).warnings)) == warned


@pytest.mark.parametrize(("items", "warned"), [(30, True), (50, False)])
def test_small_lopsided_panels_are_warned_of_rough_intervals(items, warned):
    votes = "PPPPPPPPPF" * (items // 10)
    assert ("rough-intervals" in codes(report_of({"a": votes, "b": votes}).warnings)) == warned


# Fleiss' kappa is exactly 0.6, and alpha 0.62.
PAIR = {"a": "PPPPPFFFFF", "b": "PPPPFPFFFF"}


@pytest.mark.parametrize(("threshold", "failures"), [(0.6, 0), (0.6001, 1), (0.62, 1), (0.6201, 2)])
def test_fail_under_needs_both_coefficients(threshold, failures):
    gate = report_of(PAIR, fail_under=threshold).gate
    assert (gate.passed, len(gate.failures), gate.threshold) == (not failures, failures, threshold)
    assert (gate.fleiss_kappa, gate.krippendorff_alpha) == pytest.approx((0.6, 0.62))


def test_a_failure_shows_enough_digits_to_differ():
    assert report_of(PAIR, fail_under=0.6001).gate.failures == ("Fleiss' kappa 0.6000 < 0.6001",)
    assert report_of(PAIR, fail_under=0.7).gate.failures[1] == "Krippendorff's alpha 0.620 < 0.700"


def test_an_ordered_scale_gates_on_alpha_alone():
    gate = report_of({"a": "1234512345", "b": "2345423454"}, scale="ordinal", fail_under=0.5).gate
    assert (gate.passed, gate.fleiss_kappa < 0) == (True, True)
    assert gate.notes[0] == "On the ordinal scale, the gate reads alpha alone."


@pytest.mark.parametrize("gate", [{"fail_under": 0.9}, {"min_coverage": 1}])
@pytest.mark.parametrize(("votes", "passed"), [("PFPF", False), ("PFPFP", True)])
def test_a_gate_needs_five_items(gate, votes, passed):
    assert report_of({"a": votes, "b": votes}, **gate).gate.passed == passed


@pytest.mark.parametrize(("least", "passed"), [(2, True), (1.999, True), (2.001, False)])
def test_min_effective(least, passed):
    gate = report_of({"a": "PPFFPPFF", "b": "PFPFPFPF"}, truth="P" * 8, min_effective=least).gate
    assert (gate.passed, gate.effective_raters, gate.min_effective_raters) == (
        passed,
        pytest.approx(2),
        least,
    )


def test_undefined_figures_pass_no_gate():
    assert "Effective judges is undefined" in report_of(PAIR, min_effective=1).gate.failures[0]
    assert report_of({"a": "P" * 6, "b": "P" * 6}, fail_under=-1).gate.failures == (
        "Fleiss' kappa is undefined",
        "Krippendorff's alpha is undefined",
    )
    assert report_of(PAIR).gate is None


def test_coverage_is_asked_of_the_judges_only():
    raters = {"judge": "PFPFPFPF..", "person": "PF______PF"}
    assert report_of(raters, humans="person", min_coverage=0.8).gate.passed
    gate = report_of(raters, humans="person", min_coverage=0.81).gate
    assert (gate.failures, gate.min_coverage) == (("Coverage of judge 0.800 < 0.810",), 0.81)


def test_the_lower_bound_gates_when_asked():
    low = report_of(PAIR).intervals.fleiss_kappa.low
    assert report_of(PAIR, fail_under=low, gate_on="lower").gate.passed
    gate = report_of(PAIR, fail_under=low + 0.001, gate_on="lower").gate
    assert (gate.passed, gate.gate_on) == (False, "lower")
    assert gate.failures[0].startswith("Fleiss' kappa (lower bound) ")
    assert "more items would settle it" in gate.notes[0]
    assert report_of(PAIR, fail_under=-0.9).gate.notes == ()


def test_each_criterion_must_pass():
    panel = load_panel(SAMPLES / "rubric-scores", scale="ordinal")
    report = build_report(panel, fail_under=0.6)
    assert isinstance(report.gate, Gate)
    assert [part.gate.passed for part in report.criteria.values()] == [True, False]
    assert [failure[:6] for failure in report.gate.failures] == ["tone: "]
    assert [note.split(":")[0] for note in report.gate.notes] == ["accuracy", "tone"]
    assert (report.gate.passed, build_report(panel, fail_under=0.1).gate.passed) == (False, True)
