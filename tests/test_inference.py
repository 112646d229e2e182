"""Intervals, permutation tests and planning."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from benchmarks import coverage, review
from judgecheck_core import (
    InputError,
    Interval,
    build_report,
    fit_dawid_skene,
    load_panel,
    simulate_panel,
)
from judgecheck_core.analysis.sections.comparison import compare
from judgecheck_core.model.arrays import label_counts
from judgecheck_core.stats import alt_test, calibration, pass_rate
from judgecheck_core.stats.agreement import Tallies, fleiss
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.errors import ErrorPairs
from judgecheck_core.stats.null import draw_null, p_value
from judgecheck_core.stats.planning import items_to_settle, outlook
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sampling import effective_size, misrepresented
from judgecheck_core.stats.simulate import binary_confusion
from judgecheck_core.stats.sums import difference, mean, share
from tests.helpers import codes, random_grid, report_of

MANY = Resampler(draws=40_000)


def hits(right, n):
    return share(np.arange(n) < right, np.ones(n, dtype=bool))


@pytest.mark.parametrize(("right", "n"), [(3, 10), (19, 20), (40, 200)])
def test_a_share_gets_jeffreys_interval(right, n):
    found = MANY.interval(hits(right, n))
    assert (found.low, found.high) == approx(
        proportion_confint(right, n, method="jeffreys"), abs=0.006
    )
    assert (found.point, found.n, found.defined_in_draws) == (approx(right / n), n, 40_000)


def test_equal_weights_of_any_size_change_no_interval():
    plain, weighted = (MANY.interval(hits(3, 10), weights) for weights in (None, np.full(10, 7.0)))
    assert (weighted.low, weighted.high) == approx((plain.low, plain.high))


def test_the_percentile_method_is_efrons():
    found = Resampler("percentile", 40_000).interval(hits(30, 100))
    assert (found.low, found.high) == approx(
        stats.binom.ppf([0.025, 0.975], 100, 0.3) / 100, abs=0.005
    )


@pytest.mark.parametrize("items", [500, 30_000])
def test_a_mean_gets_the_normal_interval_with_or_without_buckets(items):
    values = np.random.default_rng(0).random(items)
    found = Resampler(draws=5000).interval(mean(values, (0, 1)))
    assert found.high - found.low == approx(2 * 1.96 * stats.sem(values), rel=0.07)
    assert (found.high + found.low) / 2 == approx(values.mean(), abs=0.2 * stats.sem(values))


def test_clusters_get_students_interval_for_their_means():
    means = np.random.default_rng(1).uniform(0.3, 0.7, 12)
    resampler = Resampler(draws=40_000, clusters=np.repeat(np.arange(12), 200))
    found = resampler.interval(mean(np.repeat(means, 200), (0, 1)))
    assert (found.low, found.high) == approx(
        stats.t.interval(0.95, 11, means.mean(), stats.sem(means)), abs=0.005
    )


def test_few_clusters_keep_a_share_in_its_range_and_one_gives_no_interval():
    found = Resampler(clusters=np.repeat([0, 1], 10)).interval(hits(10, 20))
    assert (found.low, found.high) == (0, 1)
    alone = Resampler(clusters=np.zeros(20, dtype=int)).interval(hits(10, 20))
    assert (alone.point, alone.low, alone.reason) == (0.5, None, "fewer than two clusters")
    assert Resampler().interval(hits(1, 1)).reason == "fewer than two items"


def test_the_cluster_flag_widens_the_interval():
    frame = pd.DataFrame(
        [
            (f"{q}-{n}", q, "ab"[n % 2], "ab"[(n + (q % 3 == 0)) % 2])
            for q in range(24)
            for n in range(20)
        ],
        columns=["item", "topic", "x", "y"],
    )
    plain, clustered = (
        build_report(load_panel(frame), cluster=by).intervals for by in (None, "topic")
    )
    widths = [each.fleiss_kappa.high - each.fleiss_kappa.low for each in (plain, clustered)]
    assert widths[1] / widths[0] == approx(20**0.5, rel=0.2)
    assert clustered.method.endswith("clusters of topic")


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_perfect_agreement_has_an_interval_with_width(scale):
    found = report_of(
        {"a": "121212", "b": "121212"}, truth="121212", scale=scale, positive_label="1"
    ).intervals
    for each in (
        found.fleiss_kappa,
        found.krippendorff_alpha,
        found.pairwise_kappa[0],
        found.validity["a"].recall,
    ):
        assert each.low < 0.75
        assert each.high == 1


def test_undefined_draws_are_left_out_and_counted():
    found = report_of(
        {"a": "PPPPF", "b": "PPPPF"}, interval_method="percentile"
    ).intervals.fleiss_kappa
    assert found.defined_in_draws == approx(1000 * (1 - 0.8**5 - 0.2**5), abs=45)


def test_large_sample_interval_of_kappa_matches_statsmodels():
    from statsmodels.stats.inter_rater import cohens_kappa

    grid = random_grid(0, items=3000, raters=2, missing=0).astype(int)
    table = Crosstab(grid[:, 0], grid[:, 1], 4)
    found, want = MANY.interval(table.kappa()), cohens_kappa(table.table())
    assert (found.low, found.high) == approx((want.kappa_low, want.kappa_upp), abs=0.001)


def test_imagined_items_are_the_stated_ones():
    """A Bayesian bootstrap written out by hand, for two raters and two labels."""
    grid = np.array([[0, 0]] * 9 + [[1, 1]] * 2 + [[0, 1]])
    both, neither, first, second = (
        np.random.default_rng(1).dirichlet([9.65, 2.65, 1.35, 0.35], 40_000).T
    )
    chance = (both + first) * (both + second) + (neither + first) * (neither + second)
    found = MANY.interval(Crosstab(grid[:, 0], grid[:, 1], 2).kappa())
    assert (found.low, found.high) == approx(
        np.quantile((both + neither - chance) / (1 - chance), [0.025, 0.975]), abs=0.01
    )
    both, neither, split = np.random.default_rng(1).dirichlet([9.6, 2.6, 1.6], 40_000).T
    kappas = 1 - split / (2 * (both + split / 2) * (neither + split / 2))
    found = MANY.interval(fleiss(Tallies(label_counts(grid, 2))))
    assert (found.low, found.high) == approx(np.quantile(kappas, [0.025, 0.975]), abs=0.012)


def test_calibrated_intervals_cover_where_the_percentile_does_not():
    shape = (23, 3, 0.9, 1, 0.5, 400)
    assert all(0.925 <= each <= 0.995 for each in coverage.interval_cell(*shape))
    assert coverage.interval_cell(*shape, "percentile")[0] < 0.9


@pytest.mark.parametrize("shuffle", [True, False])
def test_the_null_of_one_pair_is_hypergeometric(shuffle):
    errors = np.array([[1, 1]] * 5 + [[1, 0]] * 3 + [[0, 1]] * 5 + [[0, 0]] * 17 + [[-1, -1]] * 9)
    pairs = ErrorPairs(errors, np.array([0]), np.array([1]), np.array([30]))
    null = draw_null(pairs, np.random.default_rng(0), shuffle)
    assert (len(null.worst_excess), len(null.efficiency), null.method) == (
        2000,
        500,
        "shuffle" if shuffle else "large-sample",
    )
    assert p_value(5 - 8 * 10 / 30, null.worst_excess) == approx(
        stats.hypergeom.sf(4, 30, 8, 10), abs=0.015
    )
    assert null.worst_excess.mean() == approx(0, abs=0.08)


@pytest.mark.parametrize("covered", [1, 0.5])
def test_the_large_sample_null_agrees_with_shuffling(covered):
    rng = np.random.default_rng(0)
    errors = np.where(
        rng.random((300, 6)) < covered, rng.random((300, 6)) < np.linspace(0.1, 0.5, 6), -1
    )
    first, second = np.array(list(combinations(range(6), 2))).T
    pairs = ErrorPairs(
        errors, first, second, ((errors[:, first] >= 0) & (errors[:, second] >= 0)).sum(axis=0)
    )
    exact, quick = (draw_null(pairs, rng, shuffle) for shuffle in (True, False))
    for name in ("efficiency", "worst_excess"):
        assert np.quantile(getattr(quick, name), [0.1, 0.5, 0.9]) == approx(
            np.quantile(getattr(exact, name), [0.1, 0.5, 0.9]), rel=0.06
        )


def test_independent_raters_at_half_coverage_are_rarely_rejected():
    assert max(coverage.null_cell(40, 4, 0.5, True, 200)) <= 0.08


def test_p_counts_the_observation_and_drops_undefined_draws():
    assert p_value(2, np.array([1, 2, 3, np.nan])) == 3 / 4


def test_weighted_review_truth_is_unbiased_and_covered():
    for value, average, covered in review.study(300).values():
        assert average == approx(value, abs=0.012)
        assert covered >= 0.92


def test_items_to_settle_by_hand():
    interval = Interval(0.7, 0.5, 0.8, 100)
    assert [items_to_settle(interval, t) for t in (0.4, 0.62, 0.74, 0.7, 0.7000001)] == [
        0,
        approx(525, abs=1),
        approx(525, abs=1),
        None,
        None,
    ]
    assert items_to_settle(Interval(0.7, None, None, 1), 0.6) is None


def test_the_planner_against_the_variance_of_kappa():
    two, three = (
        outlook(binary_confusion(0.9, 0.9), np.array([0.5, 0.5]), k, 0.05) for k in (2, 3)
    )
    assert two.kappa == approx(0.64, abs=0.015)
    assert two.items_needed == approx(1.96**2 * (1 - 0.64**2) / 0.05**2, rel=0.08)
    assert three.majority_accuracy == approx(0.9**3 + 3 * 0.81 * 0.1, abs=0.004)


def test_the_simulator_gives_what_was_asked():
    panel = simulate_panel(
        [(0.9, 0.7), (0.9, 0.7), (0.8, 0.8), (0.8, 0.8)],
        items=30_000,
        prevalence=0.3,
        missing=0.2,
        correlation=0.4,
    )
    report = build_report(panel)
    found = report.validity["judge-0"]
    assert [
        found.recall / found.coverage,
        found.specificity,
        found.coverage,
        found.truth_positives / 30_000,
    ] == approx([0.9, 0.7, 0.8, 0.3], abs=0.012)
    assert report.coincident_error.pairs[-1].phi == approx(0.4, abs=0.025)


def test_dawid_skene_recovers_known_judges_within_its_intervals():
    rates = {"a": (0.9, 0.8), "b": (0.7, 0.9), "c": (0.8, 0.75), "contrary": (0.3, 0.3)}
    fit = fit_dawid_skene(
        simulate_panel(rates, items=4000, prevalence=0.4, missing=0.1), bootstrap=100
    )
    for name, (sensitivity, specificity) in rates.items():
        assert (fit.sensitivity[name], fit.specificity[name]) == approx(
            (sensitivity, specificity), abs=0.035
        )
        bounds = fit.accuracy_intervals[name]["pass"]
        assert bounds.holds(fit.sensitivity[name])
        assert 0.02 < bounds.high - bounds.low < 0.1
    assert fit.prevalence_intervals["pass"].holds(0.4)
    assert [(each.code, "contrary" in each.message) for each in fit.warnings] == [
        ("worse-than-chance", True)
    ]


def test_dawid_skene_says_when_it_cannot_know():
    assert "too-few-raters" in codes(fit_dawid_skene(simulate_panel([(0.9, 0.9)] * 2)).warnings)
    stopped = fit_dawid_skene(simulate_panel([(0.7, 0.7)] * 3), max_iter=2)
    assert ("not-converged" in codes(stopped.warnings), stopped.n_iter, stopped.converged) == (
        True,
        2,
        False,
    )
    with pytest.raises(InputError, match="overlap"):
        fit_dawid_skene({"a": {1: "x"}, "b": {2: "y"}})
    with pytest.raises(InputError, match="two classes"):
        fit_dawid_skene({"a": {1: "x"}, "b": {1: "x"}})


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


def test_rogan_gladen_matches_lee_et_al():
    gold = np.repeat([1.0, 0], 200)
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    found = pass_rate.rogan_gladen(gold, judged, np.repeat([1.0, 0], [400, 600]))
    assert (found.point, found.low, found.high) == approx(
        (1 / 6, 0.05635072484160894, 0.2627330257859588)
    )
    assert pass_rate.rogan_gladen(gold, 1 - judged, judged) is None
    assert pass_rate.rogan_gladen(gold[:200], judged[:200], judged) is None


def test_a_small_gold_class_gets_wilsons_interval():
    found = pass_rate.ppi(np.ones(20), np.ones(20), np.repeat([1.0, 0], [90, 10]))
    assert (found.low, found.high) == approx(proportion_confint(20, 20, method="wilson"))
    assert pass_rate.wilson(0.3, 40) == approx(proportion_confint(12, 40, method="wilson"))
    assert "small-gold-class" in codes(report_of({"a": "PF" * 40}, truth="PF" * 9).warnings)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_corrected_pass_rate_covers(weighted):
    rng, held, points = np.random.default_rng(0), 0, []
    for _ in range(500):
        truth = (rng.random(1500) < 0.85).astype(float)
        judged = np.where(rng.random(1500) < 0.9, truth, 1 - truth)
        chance = np.where(judged == 1, 0.03, 0.15) if weighted else np.full(1500, 0.04)
        known = rng.random(1500) < chance
        found = pass_rate.ppi(
            truth[known], judged[known], judged[~known], 1 / chance[known] if weighted else None
        )
        held += found.low <= 0.85 <= found.high
        points.append(found.point)
    assert 0.92 <= held / 500 <= 0.995
    assert np.mean(points) == approx(0.85, abs=0.008)


def test_gold_sampled_by_class_is_noticed():
    assert "gold-not-random" in codes(
        report_of({"a": "PF" * 50 + "P" * 900}, truth="PF" * 50).warnings
    )


def test_representativeness():
    classes, known = np.repeat([0, 1, 2], [600, 300, 100]), np.zeros(1000, dtype=bool)
    known[[*range(20), *range(600, 620), *range(900, 940)]] = True
    weights = np.array([30, 15, 2.5])[classes]
    assert misrepresented(classes, known, None, False)
    assert not misrepresented(classes, known, weights, True)
    known[900:] = False
    assert misrepresented(classes, known, weights, True)
    assert not misrepresented(classes, known, weights, False)
    rng = np.random.default_rng(0)
    assert (
        np.mean([misrepresented(classes, rng.random(1000) < 0.05, None, False) for _ in range(500)])
        < 0.01
    )
    assert effective_size(np.array([1.0, 1, 2])) == approx(16 / 6)


@pytest.mark.parametrize("seed", range(5))
def test_the_alt_tests_parts_against_scipy_and_statsmodels(seed):
    rng = np.random.default_rng(seed)
    advantage, p_values = rng.integers(-1, 2, 40).astype(float), rng.random(9) ** 4 / 8
    assert alt_test.p_value(advantage, 0.15) == approx(
        stats.ttest_1samp(-advantage, 0.15, alternative="less").pvalue
    )
    assert list(alt_test.benjamini_yekutieli(p_values)) == list(
        multipletests(p_values, method="fdr_by")[0]
    )
    assert (alt_test.p_value(np.zeros(30), 0.1), alt_test.p_value(-np.ones(30), 0.1)) == (0, 1)


@pytest.mark.parametrize(("items", "passed"), [(30, True), (29, None)])
def test_the_alt_test_needs_30_items_from_a_person(items, passed):
    votes = ("PF" * 15)[:items]
    found = report_of({"judge": votes, "h1": votes, "h2": votes}, humans="h?").humans
    assert found.judges["judge"].alt_test.passed is passed


def test_calibration_by_hand():
    confidence, right, weights = (
        np.array([0.7, 0.7, 0.71, 0.0]),
        np.array([1, 0, 1, 0], dtype=bool),
        np.array([1.0, 1, 1, 1]),
    )
    counts, *rest = calibration.reliability(confidence, right, weights)
    assert counts.tolist() == [1, 0, 0, 0, 0, 0, 2, 1, 0, 0]
    assert calibration.expected_calibration_error(*rest) == approx(0.5 * 0.2 + 0.25 * 0.29)
    assert calibration.brier(confidence, right, np.array([3.0, 1, 0, 0])) == approx(
        (3 * 0.09 + 0.49) / 4
    )
    read = [calibration.as_probabilities(np.array([0, top])) for top in (1, 5, 10, 11, 100, 101)]
    assert [None if each is None else each[1] for each in read] == [1, None, None, 0.11, 1, None]


def test_self_preference_is_net_of_leniency():
    rows = [
        (n, "gpt" if n < 20 else "other", judge, "pass" if n % 10 < passes[n < 20] else "fail")
        for n in range(40)
        for judge, passes in (("gpt", (6, 9)), ("x", (5, 5)), ("y", (5, 5)))
    ]
    found = build_report(
        load_panel(pd.DataFrame(rows, columns=["item", "author", "judge", "label"]))
    ).self_preference
    assert {name: each.excess.point for name, each in found.items()} == {"gpt": approx(0.4 - 0.1)}


def test_paired_differences_use_the_pairing():
    change = MANY.interval(difference(hits(220, 400), hits(200, 400)))
    assert (change.point, change.low, change.high) == approx(
        (0.05, 0.05 - 0.0214, 0.05 + 0.0214), abs=0.004
    )
    truth = "PF" * 50
    before, after = (
        report_of({"a": "FP" * n + truth[2 * n :], "b": truth}, truth=truth)._view for n in (10, 0)
    )
    shifts = {(each.figure, each.rater): each for each in compare(before, after).shifts}
    assert (
        shifts["Accuracy", "a"].before,
        shifts["Accuracy", "a"].after,
        shifts["Accuracy", "a"].clear,
    ) == (0.8, 1, True)
    assert not shifts["Accuracy", "b"].clear
