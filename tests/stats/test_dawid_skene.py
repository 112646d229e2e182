"""Dawid and Skene's EM."""

from itertools import permutations

import numpy as np
from pytest import approx
from scipy.sparse import issparse

from judgecheck_core.stats import dawid_skene


def test_one_step_of_em_on_three_items():
    grid = np.array([[0, 0, 1], [0, 0, 1], [1, 1, -1]])
    votes = dawid_skene.Votes(grid, np.arange(3), 2, np.array([0.5, 0.5, 1]))
    fit = dawid_skene.fit(votes, votes.counts[None], 1, 1, 0)
    # The half-weight pair draws with the third rater, so class 0 has a mass of 1 and class 1 of 2.
    assert fit.prior[0] == approx([2 / 5, 3 / 5])
    assert fit.confusion[0, 0] == approx(np.array([[2 / 3, 1 / 3], [1 / 2, 1 / 2]]))
    # The two classes give the first two items 8/45 and 9/45, and the third 4/30 and 9/30.
    assert approx(np.array([[8 / 17, 9 / 17], [4 / 13, 9 / 13]])) == fit.posterior[0].T
    assert np.exp(fit.log_likelihood[0]) == approx(17 / 45 * 17 / 45 * 13 / 30)
    assert (fit.iterations[0], fit.converged[0]) == (1, False)


def four_raters(idle=0):
    """Idle raters change no estimate, but make the table as large as a crowd's."""
    rng = np.random.default_rng(0)
    truth = rng.choice(3, (300, 1), p=[0.6, 0.3, 0.1])
    grid = np.where(rng.random((300, 4)) < 0.75, truth, rng.integers(-1, 3, (300, 4)))
    return dawid_skene.Votes(grid, np.arange(4), 3, np.ones(4 + idle))


def test_batched_and_sparse_fits_agree():
    votes, crowd = four_raters(), four_raters(idle=30_000)
    assert (issparse(votes.table), issparse(crowd.table)) == (False, True)
    weights = np.array([votes.counts, votes.counts[::-1], votes.counts**2])
    together = dawid_skene.fit(votes, weights, 0.01, 500, 1e-7)
    for place, own in enumerate(weights):
        alone = dawid_skene.fit(crowd, own[None], 0.01, 500, 1e-7)
        assert together.confusion[place] == approx(alone.confusion[0, :4])
        assert together.iterations[place] == alone.iterations[0]


def test_each_class_is_named_for_the_label_that_its_items_mostly_got():
    """On pure noise, EM often wanders to classes that suit one another's names better."""
    for seed in range(30):
        grid = np.random.default_rng(seed).choice(3, (30, 4), p=[0.6, 0.3, 0.1])
        votes = dawid_skene.Votes(grid, np.arange(4), 3, np.ones(4))
        fit = dawid_skene.fit(votes, votes.counts[None], 0.01, 500, 1e-7)
        beliefs = fit.posterior[0].T[votes.places]
        given = beliefs.T @ np.eye(3)[grid].sum(axis=1)
        assert max(permutations(range(3)), key=lambda names: given[range(3), names].sum()) == (
            0,
            1,
            2,
        )
        # The prior and the confusions were renamed too, so Bayes' rule still leads to the beliefs.
        joint = fit.prior[0] * fit.confusion[0][np.arange(4), :, grid].prod(axis=1)
        assert beliefs == approx(joint / joint.sum(axis=1, keepdims=True))


def test_bootstrap_replicates_vary_as_a_share_would():
    priors, accuracies = dawid_skene.bootstrap(
        four_raters(), 60, np.random.default_rng(0), 0.01, 500, 1e-7
    )
    assert (priors.shape, accuracies.shape) == ((60, 3), (60, 4, 3))
    assert priors[:, 0].std() == approx(np.sqrt(0.6 * 0.4 / 300), rel=0.35)


def test_a_crowd_too_large_for_one_batch_gets_the_same_replicates():
    (priors, accuracies), (crowd_priors, crowd_accuracies) = (
        dawid_skene.bootstrap(four_raters(idle), 20, np.random.default_rng(0), 0.01, 2, 1e-7)
        for idle in (0, 30_000)
    )
    assert crowd_priors == approx(priors)
    assert crowd_accuracies[:, :4] == approx(accuracies)


def test_em_without_smoothing_leaves_an_unseen_class_uniform():
    votes = dawid_skene.Votes(np.array([[0, 0, 0], [1, 1, -1]]), np.arange(3), 2, np.ones(3))
    fit = dawid_skene.fit(votes, votes.counts[None], 0, 50, 1e-7)
    assert dawid_skene.fit(votes, votes.counts[None], 0, 1, 0).confusion[0, 2, 1].tolist() == [
        0.5,
        0.5,
    ]
    assert (fit.log_likelihood[0], fit.iterations[0], fit.converged[0]) == (
        approx(2 * np.log(0.5)),
        2,
        True,
    )
