"""Each flag, on and beside its boundary."""

import pytest

from judgecheck_core import build_report, load_panel
from tests.helpers.panels import report_of


def flags(report, rater="a"):
    return [flag.split(" (")[0] for flag in report.triage[rater].flags]


@pytest.mark.parametrize(("passes", "want"), [(80, []), (81, ["SKEWED"])])
def test_skewed(passes, want):
    assert flags(report_of({"a": "P" * passes + "F" * (100 - passes)})) == want


@pytest.mark.parametrize(("true_fails", "want"), [(8, []), (16, []), (17, ["SKEWED"])])
def test_a_lopsided_truth_excuses_skew(true_fails, want):
    # It gives 8 fails, of which 6 are right.
    truth = ("F" * (true_fails - 6)).ljust(42, "P") + "F" * 6 + "PP"
    assert flags(report_of({"a": "P" * 42 + "F" * 8, "b": truth}, truth=truth)) == want


@pytest.mark.parametrize(("abstentions", "want"), [(40, []), (41, ["ABSTAINS"])])
def test_abstains(abstentions, want):
    assert flags(report_of({"a": "N" * abstentions + "T" * (100 - abstentions)})) == want


@pytest.mark.parametrize(("right", "want"), [(60, []), (59, ["LOW ACCURACY"])])
def test_low_accuracy(right, want):
    truth = ("PF" * 50)[:right] + ("FP" * 50)[right:]
    assert flags(report_of({"a": "PF" * 50}, truth=truth)) == want


@pytest.mark.parametrize(("differing", "want"), [(3, ["REDUNDANT with a"]), (4, [])])
def test_redundant_from_0_85(differing, want):
    # On balanced labels, kappa is 1 - 2 × 6/80.
    assert (
        flags(report_of({"a": "PF" * 40, "b": "FP" * differing + "PF" * (40 - differing)}), "b")
        == want
    )


@pytest.mark.parametrize(("decided", "counted"), [(8, True), (7, False)])
def test_a_pair_needs_eight_decided_items(decided, counted):
    votes = ("TX" * 4)[:decided] + "NN"
    report = report_of({"a": votes, "b": votes}, abstain_as="missing")
    assert report.agreement.pairwise_kappa[0].n == decided
    assert report.agreement.mean_pairwise_kappa["a"] == (1 if counted else None)
    assert flags(report, "b") == ["REDUNDANT with a"] * counted


def test_the_more_accurate_of_a_redundant_pair_is_kept():
    report = report_of({"a": "F" + "FP" * 20, "b": "P" + "FP" * 20}, truth="P" + "FP" * 20)
    assert report.triage["a"].flags[0].endswith("keep b")
    assert (report.triage["b"].flags, report.triage["b"].recommendation) == ((), "KEEP")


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


def test_near_copies_form_a_group_with_one_keeper():
    truth = "PF" * 50
    raters = {name: "FP" * n + truth[2 * n :] for name, n in (("a", 2), ("b", 1), ("c", 0))}
    found = report_of(raters, truth=truth).triage
    assert [(each.keeper, each.recommendation) for each in found.values()] == [
        ("c", "REVIEW"),
        ("c", "REVIEW"),
        ("c", "KEEP"),
    ]


def test_the_most_accurate_is_not_dropped_while_a_worse_one_stays():
    truth = "TXTXO" * 40
    found = report_of(
        {"best": truth[:114] + "N" * 86, "worse": truth[:90] + "XOOTT" * 22}, truth=truth
    ).triage
    assert [(len(each.flags), each.recommendation) for each in found.values()] == [
        (2, "REVIEW"),
        (1, "REVIEW"),
    ]


@pytest.mark.parametrize(
    ("votes", "truth", "scale", "want"),
    [
        ("54321" * 20, "12345" * 20, "ordinal", "DROP"),
        ("FP" * 50, "PF" * 50, "nominal", "DROP"),
        ("PPFF" * 200, "PF" * 400, "nominal", "DROP"),
        # Its kappa is 0 too, but twenty items cannot show that.
        ("PPFF" * 5, "PF" * 10, "nominal", "REVIEW"),
    ],
)
def test_a_rater_that_is_surely_no_better_than_chance_is_dropped(votes, truth, scale, want):
    assert (
        report_of({"a": votes, "b": truth}, truth=truth, scale=scale)
        .triage["a"]
        .recommendation.startswith(want)
    )


def test_the_best_of_real_panels_is_kept_and_the_table_leads_with_action(shared):
    prompts = build_report(load_panel(shared / "panels/prompt-versions"))
    assert prompts.triage["Metrics_Reference"].recommendation == "KEEP"
    trec = build_report(
        load_panel(shared / "panels/trec-relevance", scale="ordinal", map={"5": "3", "10": "3"})
    )
    best = max(trec.validity, key=lambda name: trec.validity[name].accuracy)
    assert trec.triage[best].recommendation != "DROP / DOWN-WEIGHT"
    table = trec.table("raters")
    assert list(dict.fromkeys(table["Advice"])) == ["DROP / DOWN-WEIGHT", "REVIEW", "KEEP"]
    assert table.set_index("Rater")["Kappa, truth"][best] == trec.validity[best].quadratic_kappa
    assert "Exact match" in table
