"""Ways to combine votes, scored on items that took no part in choosing them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints, ratio
from judgecheck_core.stats import panel_model
from judgecheck_core.stats.panel_model import Evidence, PanelModel

FOLDS = 5
MAJORITY, BEST_JUDGE, WEIGHTED, DAWID_SKENE, PANEL_MODEL = (
    "majority",
    "best-judge",
    "weighted-vote",
    "dawid-skene",
    "panel-model",
)


@dataclass(frozen=True, eq=False)
class Gold:
    """The votes, truth and weights of the items that have truth."""

    grid: Ints
    truth: Ints
    weights: Floats
    n_labels: int
    # Dawid-Skene's posterior, which is fitted without truth and so is always held out.
    posterior: Floats | None = None
    evidence: Evidence | None = None
    clusters: Ints | None = None
    # Several figures use the same folds, so all parts share their fits, keyed by how each was cut.
    cuts: tuple[bytes, ...] = ()
    fits: dict[tuple[bytes, ...], tuple[PanelModel, Floats]] = field(default_factory=dict)

    def part(self, rows: Bools) -> "Gold":
        return replace(
            self,
            grid=self.grid[rows],
            truth=self.truth[rows],
            weights=self.weights[rows],
            clusters=None if self.clusters is None else self.clusters[rows],
            posterior=None if self.posterior is None else self.posterior[rows],
            evidence=None if self.evidence is None else self.evidence.on(np.flatnonzero(rows)),
            cuts=(*self.cuts, rows.tobytes()),
        )

    @property
    def learned(self) -> tuple[PanelModel, Floats]:
        """The panel model of these items alone, and its leave-one-out probabilities."""
        assert self.evidence is not None
        if self.cuts not in self.fits:
            self.fits[self.cuts] = panel_model.fit(self.evidence, self.truth)
        return self.fits[self.cuts]

    def mean(self, credit: Floats) -> Floats:
        return np.asarray(credit @ self.weights / self.weights.sum())

    def standard_error(self, credit: Floats) -> float:
        shares = self.weights / self.weights.sum()
        return float(np.sqrt(shares**2 @ (credit - self.mean(credit)) ** 2))


def tally(grid: Ints, influence: Floats, n_labels: int) -> Floats:
    items, raters = np.nonzero(grid >= 0)
    cells = np.bincount(
        items * n_labels + grid[items, raters], influence[raters], len(grid) * n_labels
    )
    return cells.reshape(len(grid), n_labels).astype(float)


def credit(scores: Floats, truth: Ints) -> Floats:
    """1 where the top label is right. A draw earns its fair share. Labels are the last axis."""
    top = scores >= scores.max(axis=-1, keepdims=True) * (1 - 1e-12)
    return np.asarray(top[..., np.arange(len(truth)), truth] / top.sum(axis=-1))


def winners(scores: Floats, popularity: Floats) -> tuple[Ints, Bools]:
    """Each item's top label, and where that was a draw, which the commoner label wins."""
    best = scores.max(axis=1, keepdims=True)
    top, voted = scores >= best * (1 - 1e-12), best[:, 0] > 0
    chosen = np.where(top, popularity, -1).argmax(axis=1)
    return np.where(voted, chosen, MISSING), voted & (top.sum(axis=1) > 1)


def accuracies(gold: Gold) -> Floats:
    """Shrunk by two average items, so that a rater with one lucky label is not the best."""
    weights = gold.weights / gold.weights.mean()
    hits, seen = weights @ (gold.grid == gold.truth[:, None]), weights @ (gold.grid >= 0)
    return np.asarray((hits + 2 * ratio(hits.sum(), seen.sum())) / (seen + 2))


def influence(method: str, gold: Gold) -> Floats:
    raters = gold.grid.shape[1]
    if method == MAJORITY:
        return np.ones(raters)
    accuracy = accuracies(gold)
    best = accuracy.max()
    if method == BEST_JUDGE:
        # The next best decides only where the best gave no verdict.
        ranks = np.argsort(np.argsort(-accuracy, kind="stable"))
        return np.asarray(0.4 ** np.minimum(ranks, 700))
    seen = max(int(np.count_nonzero(gold.grid[:, accuracy.argmax()] >= 0)), 1)
    error = np.sqrt(max(best * (1 - best), 1 / seen) / seen)
    return np.asarray(np.exp(np.maximum((accuracy - best) / error, -200)))


def scored(method: str, train: Gold, test: Gold) -> Floats:
    if method == DAWID_SKENE:
        assert test.posterior is not None
        return credit(test.posterior, test.truth)
    if method == PANEL_MODEL:
        assert test.evidence is not None
        return credit(train.learned[0].probabilities(test.evidence), test.truth)
    return credit(tally(test.grid, influence(method, train), test.n_labels), test.truth)


def held_out(gold: Gold, score: Callable[[Gold, Gold], Floats], seed: int) -> Floats:
    """Each item's credit, on the last axis, from a choice made without it."""
    tests = list(_folds(gold, seed))
    parts = [score(gold.part(~test), gold.part(test)) for test in tests]
    places = np.argsort(np.concatenate([np.flatnonzero(test) for test in tests]))
    return np.concatenate(parts, axis=-1)[..., places]


def _folds(gold: Gold, seed: int) -> Iterator[Bools]:
    """A cluster stays whole, unless there are too few to fill the folds."""
    units = np.arange(len(gold.truth))
    if gold.clusters is not None and len(np.unique(gold.clusters)) >= FOLDS:
        units = np.unique(gold.clusters, return_inverse=True)[1]
    folds = (np.random.default_rng(seed).permutation(int(units.max()) + 1) % FOLDS)[units]
    return (folds == fold for fold in np.unique(folds))


def compare(gold: Gold, seed: int) -> dict[str, Floats]:
    methods = [MAJORITY, BEST_JUDGE, WEIGHTED, *([] if gold.posterior is None else [DAWID_SKENE])]
    methods += [] if gold.evidence is None else [PANEL_MODEL]
    credits = held_out(gold, lambda a, b: np.array([scored(m, a, b) for m in methods]), seed)
    return dict(zip(methods, credits, strict=True))


def recommend(gold: Gold, seed: int) -> str:
    """The most accurate on held-out items. The two models can fail badly, so must lead clearly."""
    credits = compare(replace(gold, evidence=None), seed)
    best = max(
        (WEIGHTED, MAJORITY, BEST_JUDGE), key=lambda m: round(float(gold.mean(credits[m])), 9)
    )
    if gold.evidence is not None:
        # This runs inside every fold too, where leave-one-out takes one fit instead of five.
        credits[PANEL_MODEL] = credit(gold.learned[1], gold.truth)
    for model in (DAWID_SKENE, PANEL_MODEL):
        lead = credits.get(model, credits[best]) - credits[best]
        best = model if gold.mean(lead) > gold.standard_error(lead) else best
    return best
