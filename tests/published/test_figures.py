"""Public panels against the figures that their authors, or other libraries, give."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import (
    build_report,
    cohens_kappa,
    fit_dawid_skene,
    fleiss_kappa,
    krippendorff_alpha,
    load_panel,
)
from tests.helpers.panels import as_json, codes

TREC_MAP = ["5=3", "10=3"]
RESAMPLED = {"low": 0.15, "high": 0.15, "median": 0.02, "pValue": 0.01, "permutationP": 0.005}


def assert_same(want, got, key=""):
    if isinstance(want, dict):
        for name in want:
            assert_same(want[name], got[name], name)
    elif isinstance(want, list):
        for one, other in zip(want, got, strict=True):
            assert_same(one, other, key)
    elif key == "flags":
        assert want.split(" (")[0] == got.split(" (")[0]
    elif isinstance(want, float):
        noise = RESAMPLED.get(key, 1e-12) * (0.2 if key in ("low", "high") and want < 1 else 1)
        assert got == approx(want, abs=noise), key
    else:
        assert got == want, key


def test_every_key_and_figure_of_judgecheck_0_2_0(cli, shared, expected):
    gates = ["--fail-under", 0.6, "--min-effective", 2, "--interval-method", "percentile"]
    ran = cli("report", shared / "panels/code-review-7", "--json", *gates)
    assert ran.code == 1
    assert_same(expected("code-review-7"), ran.json)


@pytest.mark.parametrize("name", ["code-review-7", "code-review-3"])
def test_abstentions_as_missing(shared, expected, name):
    want = expected("code-review-abstentions-missing")[name]
    usual, missing = (
        as_json(shared / "panels" / name, abstain_as=way) for way in ("category", "missing")
    )
    for found in (usual["agreement"]["decided"], missing["agreement"]):
        for ours, theirs in (("fleissKappa", "fleiss"), ("krippendorffAlpha", "alpha")):
            exact = (
                approx(want[theirs], abs=1e-12)
                if theirs in want
                else approx(want[f"{theirs}_3dp"], abs=5e-4)
            )
            assert (found[ours]["value"], found[ours]["n"]) == (exact, want["n"])
    for rater, (right, called) in want["precision_on_decided"].items():
        assert usual["validity"][rater]["precisionOnDecided"] == approx(right / called)
    if name == "code-review-7":
        decided = usual["agreement"]["decided"]
        assert (decided["agreeingPairs"], decided["bothAbstained"]) == (233, 90)
        assert decided["meanPairwiseKappa"]["grok"] is None
        assert (
            missing["agreement"]["abstentionsAsCategory"]["fleissKappa"]
            == usual["agreement"]["fleissKappa"]
        )


def test_the_documented_python_api(shared):
    panel = load_panel(shared / "panels/code-review-7")
    assert fleiss_kappa(panel.raters).value == approx(0.13541263908579276)
    assert cohens_kappa(panel.raters["claude"], panel.raters["gpt"]).kappa == approx(
        0.4229390681003584
    )
    report = build_report(panel)
    assert report.consensus_counts == {"UNANIMOUS": 1, "MAJORITY": 19, "SPLIT": 3, "UNSCORED": 0}
    assert [t.rater for t in report.triage.values() if t.recommendation == "KEEP"] == ["gemini"]


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize("name", ["krippendorff-2011", "shrout-fleiss-1979"])
def test_textbook_alpha(shared, expected, name, scale):
    found = krippendorff_alpha(shared / "panels" / name, scale=scale)
    assert (found.value, found.level) == (approx(expected(name)["alpha"][scale], abs=1e-12), scale)


def test_textbook_icc(shared, expected):
    found = as_json(shared / "panels/shrout-fleiss-1979", scale="interval")["agreement"]["icc"]
    assert list(found["forms"].values()) == approx(
        list(expected("shrout-fleiss-1979")["icc"]["results"].values())
    )


@pytest.mark.parametrize("name", ["fleiss-1971", "gwet-2014", "krippendorff-2011"])
def test_raw_agreement_and_ac1_match_irrcac(shared, expected, name):
    found, want = (
        as_json(shared / "panels" / name)["agreement"],
        expected(name)["irrCAC"]["unweighted"],
    )
    assert found["rawAgreement"]["value"] == approx(want["pa.coeff.raw"]["pa"])
    assert found["gwetAc1"]["value"] == approx(want["gwet.ac1.raw"]["coeff.val"], abs=1e-5)
    if name == "fleiss-1971":
        assert found["fleissKappa"]["value"] == approx(0.43024452006014074)


def test_trec_reproduces_all_33_judges(shared, expected):
    want = expected("trec-relevance")
    report = build_report(
        load_panel(shared / "panels/trec-relevance", map=TREC_MAP, scale="ordinal")
    )
    assert report.agreement.krippendorff_alpha.value == approx(0.534887, abs=5e-7)
    assert report.agreement.fleiss_kappa.value == approx(want["agreement"]["fleiss"])
    assert len(report.validity) == 33
    for name, judge in want["judge_vs_gold"]["results"].items():
        assert report.validity[name].kappa == approx(judge["published"]["kappa"], abs=5e-5)
        quadratic = judge["recomputed"]["kappa_quadratic"]
        assert report.validity[name].quadratic_kappa == approx(quadratic)
        assert any("LOW ACCURACY" in flag for flag in report.triage[name].flags) == (
            quadratic < 0.4
        )


def test_trec_with_a_pass_mark(shared, expected):
    want = expected("trec-relevance")["aggregation"]["results"]["binary >=2"]
    for scale in ("ordinal", "nominal"):
        panel = load_panel(shared / "panels/trec-relevance", map=TREC_MAP, scale=scale, threshold=2)
        found = build_report(panel).independence
        assert (
            found.mean_phi,
            found.effective_raters_kish,
            found.effective_raters_eigen,
        ) == approx((want["mean_phi"], want["n_eff_kish"], want["n_eff_eigen"]))


def test_fit_matches_judgepanel(cli, shared, expected):
    keys = ["--item-key", "trajectory_id", "--judge-key", "judge_id", "--label-key", "faulty"]
    found = cli(
        "fit",
        shared / "panels/agent-trajectories/verdicts.jsonl",
        *keys,
        "--positive",
        "true",
        "--json",
    ).json
    want = expected("agent-trajectories")["fit"]["result"]
    assert want.keys() <= found.keys()
    assert (found["classes"], set(found["judges"])) == (want["classes"], set(want["judges"]))
    for key in ("class_prior", "log_likelihood", "sensitivity", "specificity", "youden"):
        assert found[key] == approx(want[key], abs=1e-3)
    for judge, matrix in want["confusion"].items():
        assert np.array(found["confusion"][judge]) == approx(np.array(matrix), abs=1e-3)
    assert {"correlated-raters", "worse-than-chance"} <= codes(found["warnings"])


def test_fit_matches_dawid_and_skene_1979(shared, expected):
    want = expected("dawid-skene-1979")["em"]
    fit = fit_dawid_skene(shared / "panels/dawid-skene-1979", smoothing=0, duplicates="repeats")
    assert fit.class_prior == approx(want["class_prior"], abs=1e-3)
    assert fit.log_likelihood == approx(want["log_likelihood"], abs=1e-3)
    assert np.array(list(fit.confusion.values())) == approx(
        np.array(want["confusion_rater_true_given"]), abs=1e-3
    )
    assert [int(fit.labels[str(n)]) for n in range(1, 46)] == want["map_labels"]


def truth_of(folder):
    return pd.read_csv(folder / "truth.csv", dtype=str).set_index("item")["label"]


@pytest.mark.parametrize(("name", "least"), [("crowd-entailment", 0.925), ("crowd-birds", 0.885)])
def test_fit_on_crowds(shared, expected, name, least):
    panel, truth = load_panel(shared / "panels" / name), truth_of(shared / "panels" / name)
    assert (truth.index.map(fit_dawid_skene(panel).labels) == truth).mean() >= least
    assert krippendorff_alpha(panel).value == approx(expected(name)["agreement"]["alpha_nominal"])


def test_a_crowd_counts_its_ratings_an_item_as_k(shared):
    report = build_report(load_panel(shared / "panels/crowd-entailment"))
    found = report.independence
    assert (found.raters, found.effective_raters_eigen) == (10, None)
    assert found.effective_raters == approx(10 / (1 + 9 * found.mean_phi))
    assert min(pair.n for pair in report.agreement.pairwise_kappa) >= 8
    assert report.agreement.omitted_pairs + len(report.agreement.pairwise_kappa) == 164 * 163 // 2


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [("llmbar", {}, 0.81), ("trec-relevance", {"scale": "nominal", "cost": {"0": 1}}, 0.5243)],
)
def test_recommended_labels_beat_the_majority(shared, name, options, least):
    from benchmarks.advice import PANELS, study

    panel = load_panel(shared / "panels" / name, **PANELS[name] | options)
    assert study(panel)["accuracy"] >= least


def test_pass_rates(shared, expected):
    want = expected("pass-rate")["toy"]
    for sample, key, noise in (("random", "ppi_pp", 0.012), ("by-class", "rogan_gladen_lee", 1e-9)):
        found = as_json(shared / "panels/pass-rate", truth_sample=sample)["passRate"]["judge"]
        # 700 of the 1,000 items without truth, and 66 of the 100 with it.
        assert (found["judged"], found["n"]) == (approx(766 / 1100), 1100)
        bounds = [found["corrected"][end] for end in ("point", "low", "high")]
        assert bounds == approx([want[key]["est"], *want[key]["ci"]], abs=noise)


def test_pass_rate_of_a_real_judge(shared, expected):
    folder, want = (
        shared / "panels/trec-relevance",
        expected("pass-rate")["llmjudge_real"]["ppi_pp"],
    )
    panel = load_panel(
        folder / "ratings.csv",
        truth=truth_of(folder).iloc[::20].to_dict(),
        threshold=2,
        raters=["willia-umbrela1"],
    )
    found = build_report(panel).pass_rates.raters["willia-umbrela1"].corrected
    assert [found.point, found.low, found.high] == approx([want["est"], *want["ci"]], abs=0.01)


def test_mt_bench(shared, expected):
    # The published intervals take the comparisons of one question as unrelated.
    want, found = (
        expected("mt-bench"),
        as_json(shared / "panels/mt-bench", by="turn", cluster="none"),
    )
    judge = found["humans"]["judges"]["gpt4_pair"]
    for ours, theirs in (("withTies", "with_ties"), ("withoutTies", "without_ties")):
        for key in ("n", "agreement", "kappa"):
            assert judge[ours][key] == approx(want[theirs][key])
        bounds = judge[ours]["kappaInterval"]
        assert [bounds["low"], bounds["high"]] == approx(
            want[theirs]["published_interval"], abs=0.006
        )
    ceiling = found["humans"]["ceiling"]
    assert (ceiling["value"], ceiling["n"]) == (approx(want["human_alpha"]["value"]), 960)
    assert found["position"]["gpt4_pair"]["inconsistency"] == approx(
        want["position_inconsistency"]["all_verdicts"]
    )
    for turn, published in want["by_turn_with_ties_published"].items():
        match = found["slices"][turn]["humans"]["judges"]["gpt4_pair"]["withTies"]
        assert (match["n"], match["kappa"]) == (
            published["n"],
            approx(published["kappa"], abs=5e-5),
        )
    accuracy = as_json(shared / "panels/mt-bench", truth_from_humans=True)["validity"]
    assert list(accuracy) == ["gpt4_pair"]
    assert accuracy["gpt4_pair"]["accuracy"] == approx(want["with_ties"]["agreement"])


@pytest.mark.parametrize(
    ("name", "scale"), [("word-associations", "nominal"), ("review-stars", "interval")]
)
def test_alternative_annotator_test(shared, expected, name, scale):
    want, found = expected(name), as_json(shared / "panels" / name, scale=scale)
    assert found["humans"]["judges"].keys() == want["alt_test"]["results"].keys()
    for judge, theirs in want["alt_test"]["results"].items():
        ours = found["humans"]["judges"][judge]["altTest"]
        assert (ours["winningRate"], ours["passed"]) == (
            approx(theirs["winning_rate"]),
            theirs["passed"],
        )
        assert ours["advantageProbability"] == approx(theirs["advantage_probability"])
        assert ours["pValues"] == approx(theirs["p_values"], rel=1e-6)
    assert found["humans"]["ceiling"]["value"] == approx(want["agreement"][f"alpha_{scale}_humans"])
    assert found["agreement"]["covers"] == "judges"
    assert found["agreement"]["krippendorffAlpha"]["value"] == approx(
        want["agreement"][f"alpha_{scale}_llms"]
    )


def test_position_and_length_on_llmbar(shared, expected):
    folder = shared / "panels/llmbar"
    found, rows = as_json(folder), pd.read_csv(folder / "ratings.csv", dtype=str)
    for judge, groups in expected("llmbar")["position"]["results"].items():
        want, ours = groups["ALL"], found["position"][judge]
        unparsed = Counter(rows[(rows["rater"] == judge) & rows["label"].isna()]["item"])
        assert ours["n"] == 419 - len(unparsed)
        assert ours["n"] - ours["changed"] == want["equal"] - list(unparsed.values()).count(2)
        assert (ours["firstBoth"], ours["secondBoth"]) == (want["first_both"], want["second_both"])
    items = pd.read_csv(folder / "items.csv", index_col="item").query("chars_1 != chars_2")
    longer = (items["chars_1"] > items["chars_2"]).map({True: "1", False: "2"})
    said = rows.query("rater == 'GPT-4' and order == 'original'").set_index("item")["label"][
        items.index
    ]
    gap = (said == longer).mean() - (truth_of(folder)[items.index] == longer).mean()
    assert found["length"]["GPT-4"]["excess"]["point"] == approx(gap)


def test_calibration_on_agent_trajectories(shared, expected):
    found = as_json(
        shared / "panels/agent-trajectories", label_key="faulty", truth_key="label.faulty"
    )
    want = expected("agent-trajectories")["ece"]["results"]
    assert {name: each["ece"] for name, each in found["calibration"].items()} == approx(
        want, abs=1e-6
    )
