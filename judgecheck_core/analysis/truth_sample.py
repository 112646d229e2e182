"""How the labelled items were picked, and so what their labels can support."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from judgecheck_core.analysis.changes.within import compared, rows_by_run
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS, NEEDS_TRUTH, View
from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints, label_counts, ratio
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.stats.consensus import CLASSES, classify, plurality
from judgecheck_core.stats.sampling import SIZEABLE
from judgecheck_core.stats.strata import Feature, best_split, recover_strata

SampleKind = Literal[
    "none", "complete", "random", "weighted", "by-votes", "by-class", "by-hand", "unknown"
]
NEEDS_FAIR_TRUTH = Unavailable("truth on a fair sample of the items")
# Scores with more values than this are split at these quantiles.
_MOST_POINTS, _CUTS = 11, (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
_MOST_JUDGES = 100
# Random labels miss so many runs less often than this.
_TOO_UNLIKELY = 0.001


@dataclass(frozen=True, eq=False)
class TruthSample:
    """The items that have truth, as a sample of all items."""

    kind: SampleKind
    """none, complete, random, weighted, by-votes, by-class or by-hand. It is unknown where they do
    not look random, and nobody has said how they were picked."""
    n: int
    """The items that have truth."""
    cluster: str | None
    """The field that groups the items, if any does."""
    weights: Floats | None = field(default=None, repr=False)
    """How many items each label stands for, and None where all stand for as many."""
    skipped: Ints = field(default_factory=lambda: np.empty(0, dtype=int), repr=False)
    """The rows that annotators were given, and did not label."""
    skipped_weights: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    """How many items each of those stands for."""
    unreached: Ints = field(default_factory=lambda: np.empty(0, dtype=int), repr=False)
    """The rows of the sizeable strata that have no label."""
    fair_in_its_systems: bool = field(default=False, repr=False)
    """Whether those are whole systems, and the labels are a random sample of the other systems."""
    imbalance: str = field(default="", repr=False)
    """How the labelled items differ from the others, in words."""

    @property
    def fair(self) -> bool:
        """Whether the labels, with their weights, stand for all the items."""
        fitting = self.kind in ("complete", "random", "weighted", "by-votes")
        return fitting and not len(self.unreached)

    @property
    def fair_within_labels(self) -> bool:
        """Whether they stand for the items of each true label, which is enough for recall."""
        return self.fair or self.kind == "by-class"

    @property
    def teaches(self) -> bool:
        """Whether a model of the truth can be learned from them."""
        return self.fair and self.n >= FEWEST_LABELS

    def weights_on(self, rows: Ints) -> Floats | None:
        """The weights of these rows."""
        return None if self.weights is None else self.weights[rows]

    def mass_on(self, rows: Ints) -> Floats:
        """The same, with ones where there are no weights."""
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    @property
    def lacks(self) -> Unavailable:
        """What a figure needs that this truth cannot support."""
        return NEEDS_TRUTH if self.kind == "none" else NEEDS_FAIR_TRUTH


@once
def truth_sample(analysis: Analysis) -> TruthSample:
    """How the items with truth were picked, and which field groups the items."""
    view, stated = analysis.view, analysis.settings.truth_sample
    truth = view.panel.truth or view.panel.as_given.truth
    settled = np.zeros(len(view.panel.items), dtype=bool) if truth is None else truth.codes >= 0
    cluster = view.clustering.field if view.clustering else None
    sample = TruthSample("none", int(settled.sum()), cluster)
    if truth is None or not sample.n:
        return sample
    weighted = truth.weights is not None
    if stated == "by-hand" or (stated == "by-class" and not weighted):
        return replace(sample, kind=stated)
    if settled.all():
        return replace(sample, kind="weighted" if weighted else "complete", weights=truth.weights)

    weights = np.where(settled, 1.0 if truth.weights is None else truth.weights, 0)
    conflicts, skips = (truth.unsettled[(truth.unsettled["label"] >= 0) == x] for x in (1, 0))
    sample = replace(
        sample, skipped=skips["item"].to_numpy(), skipped_weights=skips["weight"].to_numpy(float)
    )
    np.add.at(weights, conflicts["item"], conflicts["weight"])
    names, features = zip(*_features(view), strict=True)
    labelled, clusters = weights > 0, view.resampler.clusters
    if stated == "by-votes":
        strata = recover_strata(features, labelled, clusters)
        weights = np.nan_to_num(ratio(np.bincount(strata), np.bincount(strata, labelled)))[strata]
        sample = replace(sample, skipped_weights=weights[sample.skipped])
        return replace(sample, kind=stated, weights=weights, unreached=_unreached(strata, labelled))

    sample = replace(sample, kind="weighted" if weighted else "random")
    sample = replace(sample, weights=weights if weighted else None)
    if truth.planned and view.votes and len(left := _unreached(view.consensus[0], labelled)):
        return replace(sample, unreached=left)
    if len(left := _unlabelled_runs(analysis, labelled)):
        return replace(sample, unreached=left)
    if (split := best_split(features, weights, clusters, mattering=True)) and split.clear:
        if len(left := _unlabelled_systems(view, features, weights)):
            return replace(sample, unreached=left, fair_in_its_systems=True)
        which = names[split.feature](split.value)
        said = f"{which} on {split.of_labelled:.0%} of them, and on {split.of_all:.0%} of all items"
        return replace(sample, kind="unknown", imbalance=said)
    return sample


def _unlabelled_systems(view: View, features: Sequence[Feature], weights: Floats) -> Ints:
    """The rows of the systems without labels, if the labels of the others look random."""
    systems = view.lineup.systems if view.lineup else np.zeros(len(weights))
    reached = np.isin(systems, systems[weights > 0])
    rows = np.flatnonzero(reached)
    own = [replace(each, codes=each.codes[rows]) for each in features]
    split = best_split(own, weights[rows], view.resampler.on(rows).clusters, mattering=True)
    return np.flatnonzero(~reached & (split is None or not split.clear))


def _unlabelled_runs(analysis: Analysis, labelled: Bools) -> Ints:
    """The rows of the runs that were not sampled, if they differ from the others. Labels from
    before a change do not show how the judges do after it."""
    runs = rows_by_run(analysis).values()
    left = [rows for rows in runs if not labelled[rows].any()]
    reached = 1 - sum(map(len, left)) / len(labelled)
    if math.comb(len(runs), len(left)) * reached ** int(labelled.sum()) > _TOO_UNLIKELY:
        return np.empty(0, dtype=int)
    others = np.sort(np.concatenate(left))
    sides = {"with labels": np.setdiff1d(np.arange(len(labelled)), others), "without": others}
    found = compared({name: analysis.on_items(rows) for name, rows in sides.items()}, analysis)
    return others if found and found.changed else others[:0]


def _unreached(strata: Ints, labelled: Bools) -> Ints:
    sizes, labels = np.bincount(strata), np.bincount(strata, labelled)
    return np.flatnonzero(((labels == 0) & (sizes >= SIZEABLE * len(strata)))[strata])


# A feature, and what it says of the items that it picks with a value.
_Named = tuple[Callable[[int], str], Feature]


def _features(view: View) -> Iterator[_Named]:
    """All that a team may have picked by. Leaving a rater out does not undo such a choice."""
    panel = view.uploaded
    judges = tuple(name for name in panel.rater_names if name not in panel.people)
    panel = view.decided(panel.with_raters(judges or panel.rater_names))
    votes, scores = view.as_votes(panel), panel.scored or panel
    answered = (panel.grid >= 0).sum(axis=0)
    busiest = np.argsort(-answered, kind="stable")[:_MOST_JUDGES].tolist()
    # A judge that was run on the labelled items alone would make those look more disputed.
    regular = slice(None) if panel.crowd else 2 * answered > answered.max()
    if votes:
        for rater in busiest:
            yield _of_labels(panel.rater_names[rater], votes.grid[:, rater], votes)
        if len(judges) != 1:
            yield from _of_the_vote(votes, label_counts(votes.grid[:, regular], len(votes.labels)))
    if scores.values is not None and scores is not votes:
        given = scores.numbers(scores.grid)
        for rater in busiest:
            yield _of_scores(f"the score of {panel.rater_names[rater]}", given[:, rater])
        ranks = pd.DataFrame(given[:, regular]).rank(pct=True)
        yield _of_scores("the judges' mean rank", ranks.mean(axis=1).to_numpy())
        yield _of_scores("the spread of the judges' ranks", ranks.std(axis=1).to_numpy())


def _of_labels(who: str, codes: Ints, panel: Panel) -> _Named:
    ordered = panel.values is not None
    return (
        lambda code: f"{who} says “{panel.labels[code]}”{' or less' * ordered}",
        Feature(codes.astype(np.int64), ordered),
    )


def _of_the_vote(panel: Panel, counts: Ints) -> Iterator[_Named]:
    classes, totals = classify(counts)[0], counts.sum(axis=0)
    yield _of_labels("the majority", plurality(counts), panel)
    yield lambda code: f"the vote is {CLASSES[code]}", Feature(classes)
    for label in np.flatnonzero(totals)[np.argsort(totals[totals > 0], kind="stable")[:2]]:
        said = f"some judge says “{panel.labels[label]}”"
        yield partial(str.format, "{}", said), Feature((counts[:, label] == 0).astype(np.int64))


def _of_scores(name: str, scores: Floats) -> _Named:
    known = np.isfinite(scores)
    points = np.unique(scores[known])
    if len(points) > _MOST_POINTS:
        points = np.unique(np.quantile(scores[known], _CUTS, method="lower"))
    codes = np.where(known, np.searchsorted(points, scores), MISSING)
    return lambda code: f"{name} is {points[code]:.3g} or less", Feature(codes, ordered=True)
