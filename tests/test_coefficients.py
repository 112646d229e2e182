"""The statistics against other libraries, naive versions and calculations by hand."""

from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from statsmodels.stats import inter_rater

from judgecheck_core import (
    build_report,
    cohens_kappa,
    fleiss_kappa,
    krippendorff_alpha,
    load_panel,
    majority_vote,
)
from judgecheck_core.model.results import band
from judgecheck_core.stats.icc import intraclass
from tests.helpers import labels, random_grid, raters_of, report_of

SEEDS = range(4)


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_against_statsmodels(seed):
    grid = random_grid(seed, missing=0)
    assert fleiss_kappa(raters_of(grid)).value == approx(
        inter_rater.fleiss_kappa(inter_rater.aggregate_raters(grid)[0])
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_on_incomplete_data_against_a_naive_version(seed):
    grid = random_grid(seed, missing=0.45)
    items = [row[~np.isnan(row)] for row in grid if (~np.isnan(row)).sum() >= 2]
    observed = np.mean([np.mean([a == b for a, b in combinations(row, 2)]) for row in items])
    chance = (pd.Series(np.concatenate(items)).value_counts(normalize=True) ** 2).sum()
    found = fleiss_kappa(raters_of(grid))
    assert (found.value, found.n) == (approx((observed - chance) / (1 - chance)), len(items))


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize("points", [3, 6, 60])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_alpha_against_krippendorff(seed, points, scale):
    grid = random_grid(seed, points=points) ** 2
    want = krippendorff.alpha(grid.T, level_of_measurement=scale)
    assert krippendorff_alpha(raters_of(grid), scale=scale).value == approx(want, abs=1e-9)


def test_continuous_scores_need_no_table_of_their_values():
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(20_000, 1)) + rng.normal(size=(20_000, 3))
    report = build_report(load_panel(raters_of(grid), scale="interval"))
    within, whole = grid.var(axis=1, ddof=1).mean(), grid.var(ddof=1)
    assert report.agreement.krippendorff_alpha.value == approx(1 - within / whole)
    assert report.agreement.fleiss_kappa.reason == "the scores are continuous"
    assert "--threshold" in report.triage.needs
    assert report._headline_intervals.krippendorff_alpha.holds(0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_cohen_against_scikit_learn_with_an_unused_point(seed):
    grid = random_grid(seed, raters=2)
    grid[grid == 3] = 4
    a, b = grid[~np.isnan(grid).any(axis=1)].T.astype(int)
    found = cohens_kappa(*raters_of(grid).values(), scale="ordinal")
    want = [
        metrics.cohen_kappa_score(a, b, labels=range(5), weights=w)
        for w in (None, "linear", "quadratic")
    ]
    assert [found.kappa, found.linear_kappa, found.quadratic_kappa] == approx(want)
    assert (found.n, found.agreement) == (len(a), approx((a == b).mean()))


def test_a_declared_order_counts_its_unused_words():
    found = cohens_kappa(labels("aabddd"), labels("abbdda"), scale="ordinal", labels="a,b,c,d")
    want = metrics.cohen_kappa_score(
        [0, 0, 1, 3, 3, 3], [0, 1, 1, 3, 3, 0], labels=range(4), weights="linear"
    )
    assert found.linear_kappa == approx(want)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_validity_and_errors_against_scikit_learn_and_numpy(seed, weighted):
    grid = random_grid(seed, items=80, raters=5, points=3, missing=0)
    truth, grid = grid[:, 0].astype(int), grid[:, 1:].astype(int)
    weights = np.random.default_rng(seed).uniform(1, 3, 80) if weighted else np.ones(80)
    known = pd.DataFrame(
        {"item": [f"i{n:04}" for n in range(80)], "label": truth, "weight": weights}
    )
    report = build_report(load_panel(raters_of(grid), truth=known, positive_label="2"))
    given, found, how = grid[:, 0], report.validity["r0"], {"sample_weight": weights}
    scores = metrics.precision_recall_fscore_support(truth == 2, given == 2, **how)
    assert [found.precision, found.recall, found.f1, found.specificity] == approx(
        [scores[0][1], scores[1][1], scores[2][1], scores[1][0]]
    )
    assert found.accuracy == approx(metrics.accuracy_score(truth, given, **how))
    assert found.kappa == approx(metrics.cohen_kappa_score(truth, given, **how))
    assert pd.DataFrame(found.confusion).T.to_numpy() == approx(
        metrics.confusion_matrix(truth, given, **how)
    )

    covariance = np.cov((grid != truth[:, None]).T, aweights=weights)
    phi = covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    pairs, independence = phi[np.triu_indices(4, 1)], report.independence
    assert [pair.phi for pair in report.coincident_error.pairs] == approx(pairs)
    assert independence.effective_raters_kish == approx(4 / (1 + 3 * pairs.mean()))
    assert independence.effective_raters_eigen == approx(4 / np.linalg.eigvalsh(phi).max())
    assert (independence.p_value is None) == weighted


def test_a_skipped_positive_is_a_miss_and_no_error():
    report = report_of({"a": "PP..FF", "b": "PPPFFP"}, truth="PPPPFFP")
    found = report.validity["a"]
    assert (found.caught, found.truth_positives, found.recall, found.accuracy, found.n) == (
        2,
        5,
        0.4,
        1,
        4,
    )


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


def test_consensus_needs_more_than_half_of_two_or_more_votes():
    raters = {"a": "xxxxx", "b": "xxx.y", "c": "xxy..", "d": "xyz.."}
    found = [(each.consensus, each.consensus_label) for each in report_of(raters).consensus]
    assert found == [
        ("UNANIMOUS", "x"),
        ("MAJORITY", "x"),
        ("SPLIT", None),
        ("UNSCORED", None),
        ("SPLIT", None),
    ]
    assert list(majority_vote({n: labels(v) for n, v in raters.items()}).values()) == [
        "x",
        "x",
        "x",
        "x",
        None,
    ]


def test_groups_by_hand():
    raters = {"a": "PPFF", "b": "PPFF", "c": "PFPF", "d": "PPPF"}
    found = report_of(raters, groups={"a": "one", "b": "one", "c": "two"}).groups
    assert (found.within_kappa, found.between_kappa, found.delta, found.ungrouped) == (
        1,
        0,
        1,
        ["d"],
    )


def test_name_free_kappa_ignores_the_systems_names():
    rng = np.random.default_rng(0)
    rows = [
        (
            n,
            "good",
            rng.choice(["m", "x"]),
            j,
            "model_a" if rng.random() < 0.5 + 0.45 * np.sign(n % 5 - 0.5) else "model_b",
        )
        for n in range(200)
        for j in "jk"
    ]
    frame = pd.DataFrame(rows, columns=["question_id", "model_a", "model_b", "judge", "winner"])
    frame["model_b"] = np.where(frame["question_id"] % 2, "m", "x")
    one, other = (
        build_report(load_panel(frame.replace("good", name)), fail_under=0)
        for name in ("good", "p")
    )
    first, second = (each.agreement.pairwise_kappa[0] for each in (one, other))
    assert first.kappa != approx(second.kappa, abs=0.01)
    assert [first.name_free_kappa, second.name_free_kappa] == approx([2 * first.agreement - 1] * 2)
    assert (
        one.gate.fleiss_kappa == approx(other.gate.fleiss_kappa) == approx(2 * first.agreement - 1)
    )


def test_icc_is_undefined_without_spread_or_size():
    for scores in ([[1, 1], [1, 1]], [[1, 2]], [[1], [2]]):
        assert np.isnan(intraclass(np.array(scores, dtype=float))).all()
    assert intraclass(np.array([[1.0, 1], [2, 2]])) == approx(np.ones(6))
    assert np.isnan(intraclass(np.array([[0.1, 0.7], [0.7, 0.1]]))[[3, 5]]).all()


@pytest.mark.parametrize(
    ("kappa", "name"),
    [
        (0.199, "poor"),
        (0.2, "fair"),
        (0.4, "moderate"),
        (0.599, "moderate"),
        (0.6, "substantial"),
        (0.8, "near perfect"),
        (None, "undefined"),
    ],
)
def test_bands(kappa, name):
    assert band(kappa) == name
