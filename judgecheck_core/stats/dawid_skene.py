"""Dawid and Skene's EM, for a batch of item weightings at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints, distinct_rows, ratio

_DENSE_CELLS = 5_000_000
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Fits:
    """Each array's first axis is the batch."""

    prior: Floats
    confusion: Floats  # batch × raters × true class × given label
    posterior: Floats  # batch × classes × patterns
    log_likelihood: Floats
    iterations: Ints
    converged: Bools


class Votes:
    """The distinct vote patterns of a grid. A rater may own several columns, as repeats."""

    def __init__(self, grid: Ints, owners: Ints, classes: int, influence: Floats) -> None:
        patterns, self.places = distinct_rows(grid)
        self.counts = np.bincount(self.places).astype(float)
        self.raters, self.classes = len(influence), classes
        # A rater's weight in the likelihood: 1, or its share of a cluster of near copies.
        self.influence = influence
        rows, columns = np.nonzero(patterns >= 0)
        given = patterns[rows, columns]
        cells, shape = owners[columns] * classes + given, (len(patterns), self.raters * classes)
        shares = np.bincount(
            given * shape[0] + rows, influence[owners[columns]], classes * shape[0]
        )
        self.start = shares.reshape(classes, -1) / shares.reshape(classes, -1).sum(axis=0)
        self.table: Any
        if shape[0] * shape[1] <= _DENSE_CELLS:
            flat = np.bincount(rows * shape[1] + cells, minlength=shape[0] * shape[1])
            self.table = flat.reshape(shape).astype(float)
        else:
            from scipy.sparse import csr_array

            self.table = csr_array((np.ones(len(rows)), (rows, cells)), shape=shape)


def fit(votes: Votes, weights: Floats, smoothing: float, max_iter: int, tol: float) -> Fits:
    """`weights` is batch × patterns. Each fit stops when it has converged."""
    size, k = len(weights), votes.classes
    fits = Fits(
        np.empty((size, k)),
        np.empty((size, votes.raters, k, k)),
        np.repeat(votes.start[None], size, axis=0),
        np.full(size, -np.inf),
        np.zeros(size, dtype=np.int64),
        np.zeros(size, dtype=bool),
    )
    active, posterior, last = np.arange(size), fits.posterior, fits.log_likelihood.copy()
    slack = tol * votes.counts.sum()
    for iteration in range(1, max_iter + 1):
        prior, confusion = _maximise(votes, posterior * weights[:, None, :], smoothing)
        posterior, evidence = _expect(votes, prior, confusion)
        likelihood = (evidence * weights).sum(axis=1)
        converged = np.abs(likelihood - last) < slack
        last = likelihood
        if (done := converged | (iteration == max_iter)).any():
            ended = active[done]
            fits.prior[ended], fits.posterior[ended] = prior[done], posterior[done]
            fits.confusion[ended] = confusion[done].transpose(0, 2, 1, 3)
            fits.log_likelihood[ended], fits.converged[ended] = last[done], converged[done]
            fits.iterations[ended] = iteration
            active, posterior, last, weights = (
                x[~done] for x in (active, posterior, last, weights)
            )
            if not len(active):
                break
    _align(votes, fits)
    return fits


def bootstrap(
    votes: Votes, draws: int, rng: np.random.Generator, smoothing: float, max_iter: int, tol: float
) -> tuple[Floats, Floats]:
    """The prior, and each rater's accuracy on each class, in every replicate."""
    n = int(votes.counts.sum())
    batch = max(1, _CELLS_AT_ONCE // (votes.classes * max(votes.table.shape)))
    priors, accuracies = [], []
    for start in range(0, draws, batch):
        weights = rng.multinomial(n, votes.counts / n, min(batch, draws - start)).astype(float)
        fits = fit(votes, weights, smoothing, max_iter, tol)
        priors.append(fits.prior)
        accuracies.append(np.diagonal(fits.confusion, axis1=2, axis2=3).copy())
    return np.concatenate(priors), np.concatenate(accuracies)


def _maximise(votes: Votes, mass: Floats, smoothing: float) -> tuple[Floats, Floats]:
    size, k, patterns = mass.shape
    prior = mass.sum(axis=2) + smoothing
    seen = (mass.reshape(-1, patterns) @ votes.table).reshape(size, k, votes.raters, k) + smoothing
    confusion = np.nan_to_num(ratio(seen, seen.sum(axis=3, keepdims=True)), nan=1 / k)
    return prior / prior.sum(axis=1, keepdims=True), confusion


def _expect(votes: Votes, prior: Floats, confusion: Floats) -> tuple[Floats, Floats]:
    size, k = prior.shape
    logs = np.log(np.maximum(confusion, 1e-300)) * votes.influence[:, None]
    joint = (logs.reshape(size * k, -1) @ votes.table.T).reshape(size, k, -1)
    joint += np.log(np.maximum(prior, 1e-300))[:, :, None]
    top = joint.max(axis=1)
    # The floor keeps the arithmetic clear of subnormal numbers, which are slow.
    joint = np.exp(np.maximum(joint - top[:, None, :], -200))
    total = joint.sum(axis=1)
    return joint / total[:, None, :], top + np.log(total)


def _align(votes: Votes, fits: Fits) -> None:
    """EM does not know the classes' names. Give each the label that its items mostly got."""
    overlap = (fits.posterior * votes.counts) @ votes.start.T
    identity = np.arange(votes.classes)
    for index in np.flatnonzero((overlap.argmax(axis=2) != identity).any(axis=1)):
        from scipy.optimize import linear_sum_assignment

        order = linear_sum_assignment(overlap[index].T, maximize=True)[1]
        fits.prior[index], fits.posterior[index] = (
            fits.prior[index, order],
            fits.posterior[index, order],
        )
        fits.confusion[index] = fits.confusion[index][:, order]
