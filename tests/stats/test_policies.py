"""Ways to turn votes into one label."""

from dataclasses import replace

import numpy as np
from pytest import approx

from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import AtLeast, LeastExpectedLoss, Median, WeightedVote
from tests.helpers.statistics import gold


def votes(*rows, labels=2):
    return Evidence(np.full((len(rows), labels), 1 / labels), (), np.array(rows))


def test_a_loss_is_shrunk_so_that_one_lucky_label_is_not_the_best():
    # 15 of 21 labels are right, so each rater gains 10/7 hits in two items: 9 of 10 becomes 73/84.
    known = gold("1111111110", "1111100000", "1.........")
    assert 1 - known.rater_losses() == approx([73 / 84, 45 / 84, 68 / 84])
    assert gold("10", weights=[30.0, 10]).rater_losses() == approx([0.25])


def test_a_mistake_weighs_by_the_cost_of_its_true_label():
    # It misses the one 0 among four items. At a cost of 3, that is half of all that is at stake.
    assert gold("1111", truth="0111", costs=(3.0, 1.0)).rater_losses() == approx([0.5])


def test_a_draw_and_no_verdict_are_mistakes_too():
    scores = np.array([[0.0, 2], [1, 1], [0, 0], [3, 1]])
    assert gold("1111").misses(scores) == approx([0, 0.5, 1, 1])


def test_a_vote_loses_weight_as_the_evidence_against_its_judge_grows():
    def influence(*columns):
        return WeightedVote().fit(gold(*columns)).influence

    # Accuracies of 0.775 and 0.525 are 1.893 standard errors of 0.132 apart; e ** -1.893 = 0.1506.
    assert influence("1111111100", "1111100000") == approx([1, 0.150589], abs=1e-6)
    assert influence("1111111100" * 10, "1111100000" * 10)[1] < 0.001
    assert influence("1110", "0111").tolist() == [1, 1]


def test_a_few_votes_are_enough_for_the_watched_label():
    scores = AtLeast(0, 1, 2).predict(votes([0, 0, 1, 1, 1], [0, 1, 1, 1, -1], [-1] * 5))
    assert scores.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_the_median_of_an_even_vote_is_a_draw_between_the_middle_two():
    scores = Median().predict(votes([0, 0, 2, 3, 3], [0, 1, 3, 3, -1], [-1] * 5, labels=4))
    assert scores.tolist() == [[0, 0, 1, 0], [0, 1, 0, 1], [0, 0, 0, 0]]


def test_the_panel_model_gives_a_costly_label_from_a_lower_probability():
    # At a cost of 4 to 1, the first label pays from a probability of 1 / 5.
    policy = replace(LeastExpectedLoss(), losses=np.array([[0.0, 1], [4, 0]]))
    assert policy.gains(np.array([[0.21, 0.79], [0.19, 0.81]])).argmax(axis=1).tolist() == [0, 1]
