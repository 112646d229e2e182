"""Ways to combine votes."""

import numpy as np
from pytest import approx
from statsmodels.regression.linear_model import WLS

from judgecheck_core.stats import voting
from judgecheck_core.stats.consensus import plurality
from tests.helpers.statistics import gold


def test_a_draw_earns_its_share_and_goes_to_the_commoner_label():
    scores = np.array([[2.0, 1, 0], [1, 1, 0], [0, 0, 0], [0.1 + 0.2, 0, 0.3]])
    assert voting.credit(scores, np.zeros(4, dtype=int)) == approx([1, 1 / 2, 1 / 3, 1 / 2])
    labels, drawn = voting.winners(scores, np.array([0.1, 0.5, 0.2]))
    assert (labels.tolist(), drawn.tolist()) == ([0, 1, -1, 2], [False, True, False, True])
    assert plurality(np.array([[0, 0], [1, 0], [2, 2]])).tolist() == [-1, 0, -1]
    assert plurality(np.array([[0], [1]])).tolist() == [-1, 0]
    assert plurality(np.zeros((2, 0), dtype=int)).tolist() == [-1, -1]


def test_accuracy_is_shrunk_so_that_one_lucky_label_is_not_the_best():
    # 15 of 21 labels are right, so each rater gains 10/7 hits in two items: 9 of 10 becomes 73/84.
    known = gold("1111111110", "1111100000", "1.........")
    assert voting.accuracies(known) == approx([73 / 84, 45 / 84, 68 / 84])
    assert voting.accuracies(gold("10", weights=[30.0, 10])) == approx([0.75])


def test_a_vote_loses_weight_as_the_evidence_against_its_judge_grows():
    # Accuracies of 0.775 and 0.525 are 1.893 standard errors of 0.132 apart; e ** -1.893 = 0.1506.
    two = gold("1111111100", "1111100000")
    assert voting.influence(voting.WEIGHTED, two) == approx([1, 0.150589], abs=1e-6)
    assert voting.influence(voting.MAJORITY, two).tolist() == [1, 1]
    assert voting.influence(voting.WEIGHTED, gold("1111111100" * 10, "1111100000" * 10))[1] < 0.001
    assert voting.influence(voting.WEIGHTED, gold("1110", "0111")).tolist() == [1, 1]


def test_the_best_judge_outvotes_all_the_others_and_so_on_down():
    ranked = voting.influence(voting.BEST_JUDGE, gold("1100", "1111", "1000", "1110"))
    assert ranked == approx([0.16, 1, 0.064, 0.4])
    assert all(own > ranked[ranked < own].sum() for own in ranked)


def test_the_weighted_mean_and_its_error_match_statsmodels():
    known = gold("1111", weights=[1.0, 1, 3, 3])
    credit = np.array([1.0, 0, 1, 1])
    want = WLS(credit, np.ones(4), weights=known.weights).fit(cov_type="HC0")
    assert known.mean(credit) == approx(7 / 8)
    assert known.standard_error(credit) == approx(want.bse[0])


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


def test_ties_and_seeds_in_voting():
    assert voting.credit(np.array([[1.0, 1, 0], [0, 2, 2]]), np.array([0, 0])).tolist() == [0.5, 0]
    known = gold("1100101101" * 3, "1011010011" * 3, "0111001110" * 3)
    one, same, other = (
        voting.compare(known, seed)[voting.BEST_JUDGE].tolist() for seed in (0, 0, 1)
    )
    assert one == same != other
