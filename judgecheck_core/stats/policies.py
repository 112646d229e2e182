"""Ways to turn the raters' votes into one label. All are fitted and applied alike."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints, label_counts, ratio
from judgecheck_core.stats import panel_model
from judgecheck_core.stats.panel_model import Evidence, PanelModel
from judgecheck_core.stats.sampling import effective_size
from judgecheck_core.stats.selection import shrunk
from judgecheck_core.stats.voting import leading, tally

# From the simplest to the most involved.
PolicyKind = Literal[
    "judge", "majority", "median", "at-least", "weighted-vote", "dawid-skene", "panel-model"
]


@dataclass(frozen=True, eq=False)
class Gold:
    """The items with truth that a policy learns from, and what each mistake costs."""

    evidence: Evidence
    truth: Ints
    weights: Floats
    # Given × true labels, from 0 to 1. The last row is for no verdict.
    distances: Floats
    # The weight of a mistake, by the item's true label.
    costs: Floats

    def part(self, rows: Bools) -> "Gold":
        evidence = self.evidence.on(np.flatnonzero(rows))
        return replace(self, evidence=evidence, truth=self.truth[rows], weights=self.weights[rows])

    @cached_property
    def stakes(self) -> Floats:
        """Each item's share of the loss."""
        stakes = self.weights * self.costs[self.truth]
        return np.asarray(stakes / stakes.sum())

    @cached_property
    def learned(self) -> tuple[PanelModel, Floats]:
        """The panel model of these items, and its leave-one-out probabilities."""
        return panel_model.fit(self.evidence, self.truth)

    def misses(self, scores: Floats) -> Floats:
        """How far each item's top label is from its truth."""
        top = leading(scores)
        given = np.column_stack([top, ~top.any(axis=1)])
        return ratio((given * self.distances.T[self.truth]).sum(axis=1), given.sum(axis=1))

    def rater_losses(self) -> Floats:
        """On the items that each rater answered."""
        mass, answered = self.stakes * len(self.truth), self.evidence.grid >= 0
        misses = self.distances[self.evidence.grid, self.truth[:, None]]
        return shrunk(mass @ (misses * answered), mass @ answered)


@dataclass(frozen=True, eq=False)
class Policy:
    """The majority. Every other policy has the same two methods."""

    kind: ClassVar[PolicyKind] = "majority"
    """Its name in reports and files."""
    learns: ClassVar[bool] = False
    """Whether it must be scored on items that it was not fitted on."""

    def fit(self, gold: Gold) -> Self:
        return self

    def predict(self, evidence: Evidence) -> Floats:
        """Items × labels. The top score wins, and an item without a score has no verdict."""
        return label_counts(evidence.grid, evidence.shares.shape[1]).astype(float)


@dataclass(frozen=True, eq=False)
class Judge(Policy):
    kind = "judge"


@dataclass(frozen=True, eq=False)
class Median(Policy):
    """The labels are in their scale's order. An even vote is a draw between the middle two."""

    kind = "median"

    def predict(self, evidence: Evidence) -> Floats:
        counts = super().predict(evidence)
        below, half = counts.cumsum(axis=1), counts.sum(axis=1, keepdims=True) / 2
        return np.asarray((counts > 0) & (below >= half) & (below - counts <= half), dtype=float)


@dataclass(frozen=True, eq=False)
class AtLeast(Policy):
    """`label` where so many raters give it, and otherwise the other one."""

    kind = "at-least"
    label: int
    other: int
    votes: int

    def predict(self, evidence: Evidence) -> Floats:
        counts = super().predict(evidence)
        scores, enough = np.zeros_like(counts), counts[:, self.label] >= self.votes
        scores[:, self.label], scores[:, self.other] = enough, ~enough & counts.any(axis=1)
        return scores


@dataclass(frozen=True, eq=False)
class WeightedVote(Policy):
    """A rater's say falls by a factor of e for each standard error that it trails the best."""

    kind, learns = "weighted-vote", True
    influence: Floats = field(default_factory=lambda: np.empty(0))

    def fit(self, gold: Gold) -> Self:
        losses = gold.rater_losses()
        best, answered = losses.min(), gold.evidence.grid[:, losses.argmin()] >= 0
        seen = max(effective_size(gold.stakes[answered]), 1) if answered.any() else 1
        error = np.sqrt(max(best * (1 - best), 1 / seen) / seen)
        return replace(self, influence=np.exp(np.maximum((best - losses) / error, -200)))

    def predict(self, evidence: Evidence) -> Floats:
        return tally(evidence.grid, self.influence, evidence.shares.shape[1])


@dataclass(frozen=True, eq=False)
class LeastExpectedLoss(Policy):
    """The label whose mistakes cost least, by the panel model's probabilities."""

    kind, learns = "panel-model", True
    model: PanelModel | None = None
    # Given × true labels.
    losses: Floats = field(default_factory=lambda: np.empty(0))

    def fit(self, gold: Gold) -> Self:
        return replace(self, model=gold.learned[0], losses=gold.distances[:-1] * gold.costs)

    def predict(self, evidence: Evidence) -> Floats:
        assert self.model is not None
        gains = self.gains(self.model.probabilities(evidence))
        return np.asarray(gains * (evidence.grid >= 0).any(axis=1, keepdims=True))

    def gains(self, probabilities: Floats) -> Floats:
        """What each label is expected to save, against the worst mistake."""
        return np.asarray(probabilities @ (self.losses.max(axis=0) - self.losses).T)


@dataclass(frozen=True, eq=False)
class DawidSkene(Policy):
    """It is fitted on the votes themselves, so it holds for those items alone."""

    kind = "dawid-skene"
    posterior: Floats

    def predict(self, evidence: Evidence) -> Floats:
        return self.posterior
