"""Voting, sub-panels and the other small parts, on inputs that can be worked by hand."""

import numpy as np
import pytest
from pytest import approx

from judgecheck_core.model.arrays import label_counts
from judgecheck_core.stats import dawid_skene, subpanel, voting
from judgecheck_core.stats.agreement import Tallies
from judgecheck_core.stats.alpha import continuous_alpha, nominal_alpha, ordered_alpha
from judgecheck_core.stats.consensus import plurality
from judgecheck_core.stats.errors import ErrorPairs
from judgecheck_core.stats.ordering import block_order
from judgecheck_core.stats.pass_rate import ppi, wilson
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import difference, mean, share, table_totals


def gold(*columns, weights=None, posterior=None):
    """Each column is a string: 1 is right, 0 is wrong, "." is no verdict."""
    grid = np.array([[-1 if c == "." else int(c) for c in column] for column in columns]).T
    n = len(grid)
    return voting.Gold(
        grid,
        np.ones(n, dtype=int),
        np.ones(n) if weights is None else np.array(weights),
        2,
        posterior,
    )


def test_a_draw_earns_its_share_and_goes_to_the_commoner_label():
    scores = np.array([[2.0, 1, 0], [1, 1, 0], [0, 0, 0], [0.1 + 0.2, 0, 0.3]])
    assert voting.credit(scores, np.zeros(4, dtype=int)) == approx([1, 1 / 2, 1 / 3, 1 / 2])
    labels, drawn = voting.winners(scores, np.array([0.1, 0.5, 0.2]))
    assert (labels.tolist(), drawn.tolist()) == ([0, 1, -1, 2], [False, True, False, True])
    assert plurality(np.array([[0, 0], [1, 0], [2, 2]])).tolist() == [-1, 0, -1]
    assert plurality(np.array([[0], [1]])).tolist() == [-1, 0]
    assert plurality(np.zeros((2, 0), dtype=int)).tolist() == [-1, -1]


def test_weights_of_the_votes():
    known = gold("1111111100", "1111100000", "1.........")
    pooled = 14 / 21
    accuracy = np.array([(8 + 2 * pooled) / 12, (5 + 2 * pooled) / 12, (1 + 2 * pooled) / 3])
    assert voting.accuracies(known) == approx(accuracy)
    two = gold("1111111100", "1111100000")
    best, other = (8 + 1.3) / 12, (5 + 1.3) / 12
    assert voting.influence(voting.WEIGHTED, two) == approx(
        [1, np.exp((other - best) / np.sqrt(best * (1 - best) / 10))]
    )
    assert voting.influence(voting.MAJORITY, two).tolist() == [1, 1]
    ranked = voting.influence(voting.BEST_JUDGE, gold("1100", "1111", "1000", "1110"))
    assert ranked == approx([0.16, 1, 0.064, 0.4])
    assert voting.accuracies(gold("10", weights=[30.0, 10])) == approx([0.75])


def test_weighted_mean_and_its_error():
    known = gold("1111", weights=[1.0, 1, 3, 3])
    credit = np.array([1.0, 0, 1, 1])
    assert known.mean(credit) == approx(7 / 8)
    assert known.standard_error(credit) == approx(np.sqrt(19 * (1 / 8) ** 2 + (7 / 8) ** 2) / 8)


def test_each_item_is_scored_once_and_never_by_itself():
    known = gold("1" * 23, weights=np.arange(23.0))
    calls = []

    def score(train, test):
        calls.append(
            sorted([*train.weights, *test.weights]) == list(range(23)) and len(test.weights)
        )
        return test.weights

    assert voting.held_out(known, score, 0).tolist() == list(range(23))
    assert calls == [5, 5, 5, 4, 4]


def test_the_recommendation_follows_the_evidence():
    turns = ["110" * 20, "101" * 20, "011" * 20]
    assert voting.recommend(gold("1111111110" * 6, *turns[1:], "111111" * 10), 0) == voting.WEIGHTED
    assert voting.recommend(gold("1" * 60, "0" * 60, "0" * 60), 0) == voting.WEIGHTED
    assert (
        voting.recommend(gold("1111100011" * 6, "1110011111" * 6, "0001111110" * 6), 0)
        == voting.MAJORITY
    )
    for right, want in ((60, voting.DAWID_SKENE), (41, voting.WEIGHTED)):
        posterior = np.eye(2)[(np.arange(60) < right).astype(int)]
        assert voting.recommend(gold(turns[0], posterior=posterior), 0) == want


def test_a_panel_grows_by_what_each_judge_adds():
    # The copy is as accurate as the best, and the other two cover its errors.
    known = gold("111100" * 9, "111100" * 9, "100011" * 9, "011011" * 9, "000000" * 9)
    grown = subpanel.grow(known)
    assert (grown[0], sorted(grown)) == (0, [0, 1, 2, 3, 4])
    assert known.mean(subpanel.majority_credit(known, [0, 2, 3])) == approx(5 / 6)
    assert len(subpanel.grow(gold(*["10"] * 12))) == 9


def test_the_cheapest_panel_that_loses_nothing():
    known = gold("110" * 20, "101" * 20, "011" * 20, "111" * 20)
    assert subpanel.cheapest(known, [3, 0, 1, 2], np.array([1.0, 1, 1, 2])) == [3]
    assert sorted(subpanel.cheapest(known, [3, 0, 1, 2], np.array([1.0, 1, 1, 4]))) == [0, 1, 2]
    near = gold("1" * 30 + "0" * 10 + "1" * 10, "1" * 30 + "1" * 9 + "0" * 11)
    assert subpanel.cheapest(near, [0, 1], np.array([2.0, 1])) == [1]


def test_blocks_of_alike_raters_stay_together():
    family = np.array([0, 1, 0, 1, 0, 1])
    similarity = np.where(family[:, None] == family, 0.8, -0.2)
    similarity[0, 1] = similarity[1, 0] = np.nan
    assert np.abs(np.diff(family[block_order(similarity)])).sum() == 1
    assert block_order(np.eye(2)) == [0, 1]
    assert block_order(np.array([[1, 0, 0.9], [0, 1, 0.1], [0.9, 0.1, 1]]))[1] != 1


def test_large_and_small_tables_sum_alike():
    rng = np.random.default_rng(0)
    terms, patterns, weights = rng.random((5000, 2)), rng.integers(5000, size=300), rng.random(300)
    for n_groups in (3, 1000):
        groups = rng.integers(n_groups - 1, size=300)
        want = np.zeros((n_groups, 2))
        np.add.at(want, groups, terms[patterns] * weights[:, None])
        assert table_totals(terms)(patterns, weights, groups, n_groups) == approx(want)


def test_a_mean_and_a_difference_leave_out_what_is_missing():
    after, before = (
        mean(np.array([1, 0.5, np.nan, np.nan]), (0, 1)),
        mean(np.array([np.nan, 0, 0.2, np.nan]), (-1, 1)),
    )
    change = difference(after, before)
    assert (after.n, change.n, change.estimate()) == (2, 3, approx(0.65))
    assert change.pseudo_terms.tolist() == [[0, 1, 0, 0], [1, 1, 0, 0], [0, 0, -1, 1], [0, 0, 1, 1]]
    assert change.pseudo_counts.tolist() == [0.25] * 4


def test_weighted_intervals_are_those_of_the_weighted_mean():
    rng = np.random.default_rng(0)
    hits, among = rng.random(3000) < 0.3, np.arange(3000) >= 500
    for weights in (rng.choice([1.0, 9], 3000), rng.uniform(1, 9, 3000)):
        shares = weights[among] / weights[among].sum()
        point = shares @ hits[among]
        reach = 1.96 * np.sqrt(shares**2 @ (hits[among] - point) ** 2)
        found = Resampler(draws=8000).interval(share(hits, among), weights)
        assert (found.low, found.high) == approx((point - reach, point + reach), abs=0.1 * reach)


def test_the_three_alphas_share_their_intervals_on_two_labels():
    grid = np.array(
        [[0, 0, 0, 0]] * 6 + [[1, 1, 1, -1]] * 4 + [[0, 1, 1, 1], [0, 0, 1, 1], [1, -1, -1, -1]]
    )
    tallies, values = Tallies(label_counts(grid, 2)), np.array([2.0, 5])
    want = nominal_alpha(tallies)
    for level in ("ordinal", "interval", "ratio"):
        for other in (ordered_alpha(tallies, values, level), continuous_alpha(grid, values, level)):
            assert other.n == 12
            assert other.formula(other.sums() + other.pseudo_counts @ other.pseudo_terms) == approx(
                want.formula(want.sums() + want.pseudo_counts @ want.pseudo_terms)
            )
    flat = continuous_alpha(np.array([[0, 0], [0, 0]]), values, "interval")
    assert (np.isnan(flat.estimate()), flat.n) == (True, 2)


def test_imagined_errors_touch_only_the_pairs_that_are_defined():
    errors = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 0], [-1, 0, 0], [-1, -1, -1]])
    statistic = ErrorPairs(errors, np.array([0, 1]), np.array([1, 2]), np.array([4, 5])).statistic()
    assert statistic.sums().tolist() == [[1, 1, 1, 1, 3, 0, 2, 0]]
    assert statistic.pseudo_counts @ statistic.pseudo_terms == approx(
        [0.5, 0.1, 0.1, 0.5, 0, 0, 0, 0]
    )
    assert statistic.estimate() == approx([2, 0])


def test_one_step_of_em_by_hand():
    grid = np.array([[0, 0, 1], [0, 0, 1], [1, 1, -1]])
    votes = dawid_skene.Votes(grid, np.arange(3), 2, np.array([0.5, 0.5, 1]))
    fit = dawid_skene.fit(votes, votes.counts[None], 1, 1, 0)
    # The half-weight pair draws with the third rater, so class 0 has a mass of 1 and class 1 of 2.
    assert fit.prior[0] == approx([2 / 5, 3 / 5])
    assert fit.confusion[0, 0] == approx(np.array([[2 / 3, 1 / 3], [1 / 2, 1 / 2]]))
    joint = np.array([[2 / 5 * 2 / 3 * 2 / 3, 3 / 5 * 1 / 2 * 2 / 3], [2 / 5 / 3, 3 / 5 / 2]])
    assert fit.log_likelihood[0] == approx(np.log(joint.sum(axis=1)) @ [2, 1])
    assert approx(joint / joint.sum(axis=1, keepdims=True)) == fit.posterior[0].T
    assert (fit.iterations[0], fit.converged[0]) == (1, False)


@pytest.fixture
def votes_of():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, (300, 1), p=[0.6, 0.3, 0.1])
    grid = np.where(rng.random((300, 4)) < 0.75, truth, rng.integers(-1, 3, (300, 4)))
    return lambda: dawid_skene.Votes(grid, np.arange(4), 3, np.ones(4))


def test_batched_sparse_and_relabelled_fits_agree(votes_of, monkeypatch):
    votes = votes_of()
    weights = np.array([votes.counts, votes.counts[::-1], votes.counts**2])
    together = dawid_skene.fit(votes, weights, 0.01, 500, 1e-7)
    monkeypatch.setattr(dawid_skene, "_DENSE_CELLS", 0)
    for place, own in enumerate(weights):
        alone = dawid_skene.fit(votes_of(), own[None], 0.01, 500, 1e-7)
        assert together.confusion[place] == approx(alone.confusion[0])
        assert together.iterations[place] == alone.iterations[0]
    want = together.prior.copy(), together.confusion.copy(), together.posterior.copy()
    together.prior[0], together.posterior[0] = (
        together.prior[0, [1, 2, 0]],
        together.posterior[0, [1, 2, 0]],
    )
    together.confusion[0] = together.confusion[0][:, [1, 2, 0]]
    dawid_skene._align(votes, together)
    for found, before in zip(
        (together.prior, together.confusion, together.posterior), want, strict=True
    ):
        assert found[0] == approx(before[0])


def test_bootstrap_replicates_come_in_batches(votes_of, monkeypatch):
    monkeypatch.setattr(dawid_skene, "_CELLS_AT_ONCE", 2000)
    priors, accuracies = dawid_skene.bootstrap(
        votes_of(), 60, np.random.default_rng(0), 0.01, 500, 1e-7
    )
    assert (priors.shape, accuracies.shape) == ((60, 3), (60, 4, 3))
    assert priors[:, 0].std() == approx(np.sqrt(0.6 * 0.4 / 300), rel=0.35)


@pytest.mark.parametrize(
    ("passes", "errors", "method"),
    [
        (10, 5, "ppi++"),
        (9, 5, "ppi++ (Wilson)"),
        (31, 5, "ppi++ (Wilson)"),
        (20, 4, "ppi++ (Wilson)"),
    ],
)
def test_when_the_pass_rate_gets_wilsons_interval(passes, errors, method):
    truth = (np.arange(40) < passes).astype(float)
    judged = np.where(np.arange(40) < errors, 0.0, truth)
    assert ppi(truth, judged, np.tile(judged, 5)).method == method


def test_weighted_ppi_by_hand():
    truth, judged, weights = (
        np.array([1.0, 1, 0, 0]),
        np.array([1.0, 0, 0, 0]),
        np.array([2.0, 1, 1, 1]),
    )
    others = np.array([1.0, 1, 1, 0, 0, 0])
    power = (0.4 - 0.6 * 0.4) / ((1 + 4 / 6) * (0.24 * 10 / 9))
    residuals = truth - power * judged
    variance = power**2 * 0.24 / 10 + (weights / 5) ** 2 @ (residuals - (0.6 - 0.4 * power)) ** 2
    variance += 2 * power**2 / (25 / 7 + 2) ** 2
    found = ppi(truth, judged, others, weights)
    assert (found.point, found.low, found.high) == approx((0.6, *wilson(0.6, 0.24 / variance)))
    useless = ppi(np.tile([1.0, 0], 20), np.ones(40), np.ones(9))
    assert (useless.method, useless.point, useless.high) == (
        "ppi++",
        approx(0.5),
        approx(0.5 + 1.959964 * 0.5 / 40**0.5),
    )
