"""Small inputs that other agreement tools get wrong."""

import json

import pytest
from pytest import approx

from tests.helpers.panels import codes


@pytest.fixture
def case(cli, shared):
    return lambda name, *flags: cli("report", shared / "cases" / name, "--json", *flags)


@pytest.fixture
def right(shared):
    return lambda name: json.loads((shared / "cases/expected.json").read_text())[name]["right"]


def near(value):
    return approx(value, abs=1e-6)


def notes(report, kind):
    return [note for note in report["import"]["notes"] if note["kind"] == kind]


@pytest.mark.parametrize(
    "name", ["base", "bom", "lower-case-rater", "mixed-booleans", "float-ids", "findings-file"]
)
def test_spelling_changes_no_figure(case, name):
    ran = case(name, "--fail-under", 0.4)
    found = ran.json["agreement"]
    assert (ran.code, len(ran.json["raters"]), ran.json["items"]) == (1, 5, 40)
    assert found["fleissKappa"]["value"] == approx(0.3494144730257233, abs=1e-12)
    assert found["krippendorffAlpha"]["value"] == approx(0.35266740066059454, abs=1e-12)
    assert bool(notes(ran.json, "respelt")) == (name in ("lower-case-rater", "mixed-booleans"))


def test_truncated_lines_are_named(case):
    found = case("truncated").json
    assert [(n["file"], n["lines"]) for n in notes(found, "malformed")] == [
        (f"{r}.jsonl", [40]) for r in "abcde"
    ]
    assert (found["import"]["rowsRead"], found["import"]["rowsUsed"]) == (200, 195)
    strict = case("truncated", "--strict")
    assert strict.code == 2
    assert "a.jsonl, line 40" in strict.err


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("conflicting-duplicates", ["--duplicates", "f-01", "line 41"]),
        ("truth-other-ids", ["'xf-01'", "'f-01'"]),
    ],
)
def test_what_cannot_be_read_stops(case, name, words):
    ran = case(name)
    assert (ran.code, ran.out) == (2, "")
    assert all(word in ran.err for word in words)


def test_coverage_stands_beside_recall(case):
    found = case("half-coverage").json["validity"]["j0"]
    assert (found["coverage"], found["accuracy"], found["precision"]) == (0.5, 1, 1)
    assert found["recall"] < 0.7


def test_truth_on_splits_only_fails_the_gate(case, shared, write):
    assert case("truth-on-all").json["independence"]["meanPhi"] == approx(0.43, abs=0.005)
    assert "truth-not-representative" not in codes(case("truth-on-all").json["warnings"])
    rows = json.loads((shared / "cases/truth-on-splits-only/truth.json").read_text())["verdicts"]
    weighted = write("t.json", json.dumps([row | {"weight": 12} for row in rows]))
    for flags in ([], ["--truth", weighted], ["--raters", "j[012]"]):
        ran = case("truth-on-splits-only", "--min-effective", 2, *flags)
        assert ran.code == 1
        assert "truth-not-representative" in codes(ran.json["warnings"])
        assert ran.json["independence"]["pValue"] is None
    assert case("truth-on-splits-only").json["independence"]["meanPhi"] == approx(-0.33, abs=0.005)


def test_a_faultless_pair_is_not_skewed_and_one_is_kept(case):
    found = case("perfect-pair-skewed", "--advice").json
    (flag,) = found["triage"]["p2"]["flags"]
    assert flag.startswith("REDUNDANT")
    assert flag.endswith("keep p1")
    assert (found["triage"]["p1"]["flags"], found["triage"]["p1"]["recommendation"]) == ([], "KEEP")
    assert found["advice"]["subPanels"]["recommended"]["raters"] == ["p1"]


def test_two_items_pass_no_gate(case):
    ran = case("gate-2-items", "--fail-under", 0.9)
    assert ran.code == 1
    assert "too few items" in ran.json["gate"]["failures"][0]


def test_a_clone_is_named(cli, shared):
    plain, merged = (
        cli("fit", shared / "cases/one-clone.jsonl", "--json", *f).json
        for f in ([], ["--merge-correlated"])
    )
    (warning,) = [each for each in plain["warnings"] if each["code"] == "correlated-raters"]
    assert "j1, j1b" in warning["message"]
    assert plain["sensitivity"]["j1"] > 0.98 > merged["sensitivity"]["j1"]
    assert "too-few-raters" in codes(merged["warnings"])


def test_single_label(case):
    ran = case("single-label.csv", "--fail-under", -1)
    found = ran.json["agreement"]
    assert (ran.code, found["rawAgreement"]["value"]) == (1, 1)
    for figure in (found["fleissKappa"], found["krippendorffAlpha"]):
        assert (figure["value"], figure["reason"]) == (None, "every rating is the same label")
    assert found["pairwiseKappa"][0]["kappa"] is None


def test_missing_tokens(case):
    found = case("missing-counted-as-label.csv").json
    assert (found["labels"], found["agreement"]["krippendorffAlpha"]["value"]) == (
        ["fail", "pass"],
        1,
    )
    assert notes(found, "no-verdict")[0]["count"] == 4
    named = case("missing-counted-as-label.csv", "--labels", "pass,fail,N/A").json
    assert named["triage"]["judge_b"]["distribution"]["N/A"] >= 1


def test_prevalence_paradox(case, right):
    found, want = case("prevalence-paradox.csv").json, right("prevalence-paradox")
    keys = ("krippendorffAlpha", "fleissKappa", "gwetAc1", "rawAgreement")
    assert [found["agreement"][key]["value"] for key in keys] == near(list(want.values()))
    assert "lopsided-labels" in codes(found["warnings"])


def test_always_pass_judge(case):
    found = case("always-pass-judge.csv").json
    (pair,) = found["agreement"]["pairwiseKappa"]
    assert (pair["kappa"], pair["agreement"], found["agreement"]["gwetAc1"]["value"]) == near(
        (0, 0.9, 0.889503)
    )
    assert found["triage"]["judge"]["flags"][0].startswith("SKEWED (100%")
    against = case("always-pass-judge.csv", "--truth-key", "human").json["validity"]["judge"]
    assert (against["recall"], against["specificity"]) == (1, 0)


def test_identical_duplicates_merge(case):
    found = case("duplicate-ratings.csv").json
    assert (found["items"], notes(found, "duplicate")[0]["count"]) == (6, 6)
    assert found["agreement"]["pairwiseKappa"][0]["kappa"] == near(0.666667)


def test_words_need_their_order(case):
    asked = case("ordinal-alpha.csv", "--scale", "ordinal")
    assert asked.code == 2
    assert "--labels" in asked.err
    found = case(
        "ordinal-alpha.csv", "--scale", "ordinal", "--labels", "poor,fair,good,excellent"
    ).json
    assert found["agreement"]["krippendorffAlpha"]["value"] == near(0.790925)


def test_an_error_is_no_verdict(case):
    ran = case("judge-error-as-fail.csv", "--min-coverage", 0.8)
    (pair,) = ran.json["agreement"]["pairwiseKappa"]
    assert (ran.code, pair["kappa"], pair["n"], ran.json["triage"]["judge"]["coverage"]) == near(
        (1, 0.72, 7, 0.7)
    )
    assert case("judge-error-as-fail.csv", "--min-coverage", 0.7).code == 0


def test_a_tie_has_no_consensus(case, right):
    items = case("tie-by-column-order.csv").json["consensus"]["items"]
    assert {each["findingId"]: each["consensusLabel"] for each in items} == right(
        "tie-by-column-order"
    )["consensus"]


def test_the_outlier_may_be_the_best(case, right):
    found, want = case("correlated-errors.csv", "--advice").json, right("correlated-errors")
    assert {f"{p['a']}|{p['b']}": p["phi"] for p in found["coincidentError"]["pairs"]} == near(
        want["error_phi"]
    )
    assert {name: each["accuracy"] for name, each in found["validity"].items()} == near(
        want["accuracy"]
    )
    assert found["independence"]["effectiveRatersKish"] == near(want["n_eff_kish"])
    assert found["triage"]["judge_c"]["recommendation"] == "KEEP"
    whole, *_, without_c = found["advice"]["subPanels"]["without"]
    assert (whole["accuracy"], whole["alpha"]) == near(
        (want["majority_accuracy"], want["alpha_judges"])
    )
    assert (without_c["alpha"], without_c["effectiveRaters"]) == near(
        (want["alpha_without_judge_c"], want["n_eff_without_judge_c"])
    )


def test_the_gate_says_which_end_it_reads(case):
    point, lower = (
        case("small-sample-gate.csv", "--fail-under", 0.6, "--gate-on", end)
        for end in ("point", "lower")
    )
    assert (point.code, lower.code) == (0, 1)
    assert "cannot resolve" in point.json["gate"]["notes"][0]
    assert "lower bound" in lower.json["gate"]["failures"][0]
