import numpy as np
import pytest
from scipy.stats import bootstrap, spearmanr

from judgecheck_core.stats.pass_mark import best_mark, held_out_hits
from judgecheck_core.stats.ranks import auc, spearman
from judgecheck_core.stats.resample import Resampler
from tests.helpers.scores import pairs_won

RNG = np.random.default_rng(3)
TRUE = RNG.normal(size=300).round(1)
GIVEN, PASSES = (TRUE + RNG.normal(size=300)).round(), (TRUE > 0.5) * 1.0
COPIES = RNG.integers(1, 5, 300)


def test_a_weight_counts_as_that_many_copies():
    given, true, passes = (np.repeat(each, COPIES) for each in (GIVEN, TRUE, PASSES))
    weights = COPIES * 1.0
    assert auc(GIVEN, PASSES, weights).estimate(weights) == pytest.approx(pairs_won(given, passes))
    expected = spearmanr(given, true).statistic
    assert spearman(GIVEN, TRUE, weights).estimate(weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ours", "theirs", "truth"),
    [(auc, pairs_won, PASSES), (spearman, lambda a, b: spearmanr(a, b).statistic, TRUE)],
)
def test_intervals_match_a_bootstrap_that_ranks_every_draw_anew(ours, theirs, truth):
    expected = bootstrap((GIVEN, truth), theirs, paired=True, n_resamples=1500, rng=0)
    found = Resampler(draws=4000).interval(ours(GIVEN, truth))
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.012)


@pytest.mark.parametrize("statistic", [auc, spearman])
def test_a_perfect_order_of_few_items_leaves_doubt(statistic):
    passes = np.arange(12) // 6 * 1.0
    found = Resampler().interval(statistic(passes * 7, passes))
    assert found.point == pytest.approx(1)
    assert found.low < 0.9


@pytest.mark.parametrize("statistic", [auc, spearman])
@pytest.mark.parametrize("truth", [1.0, np.nan])
def test_truth_that_never_varies_gives_no_figure(statistic, truth):
    assert Resampler().interval(statistic(GIVEN, np.full(300, truth))).point is None


def test_no_mark_is_more_accurate_than_the_best():
    given = TRUE + np.sin(np.arange(300))

    def right(mark):
        return COPIES @ ((given >= mark) == PASSES)

    assert right(best_mark(given, PASSES == 1, COPIES * 1.0)) == max(map(right, given))


def test_a_mark_fitted_to_noise_gains_nothing_held_out():
    rng, groups = np.random.default_rng(0), np.arange(40)
    draws = [(rng.normal(size=40), rng.random(40) < 0.5) for _ in range(100)]
    held_out = [held_out_hits(x, y, np.ones(40), groups, 0).mean() for x, y in draws]
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.03)
