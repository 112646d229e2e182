"""Dawid and Skene's EM."""

import numpy as np
import pytest
from pytest import approx

from judgecheck_core.stats import dawid_skene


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
