"""A quantity's one value and interval, given how the truth was sampled."""

import math
from dataclasses import replace

import numpy as np

from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.quantities import Measure, Quantity, share_of, verdicts_of
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import TruthSample, truth_sample
from judgecheck_core.model.arrays import MISSING, Floats, figure, tally
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import Truth
from judgecheck_core.model.results import Interval, Unavailable, available, needed
from judgecheck_core.stats import panel_model
from judgecheck_core.stats.rogan_gladen import rogan_gladen
from judgecheck_core.stats.shares import AssistedTruth, CountedTruth, Labels, Share

# The panel model is a regression for each label.
MOST_LEARNED_LABELS = 50
# With truth on this share of the items, a model adds little, and a count is easier to check.
_COUNTED_FROM = 0.75
_MUCH_OF_A_CLASS = 0.2
# These do not depend on how common each true label is.
_WITHIN_LABELS: tuple[Measure, ...] = ("recall", "specificity", "balanced accuracy")
_NEEDS_FOR_ROGAN_GLADEN = Unavailable(
    "items without truth, true passes and fails, and a judge better than chance whose errors on "
    "those can explain its pass rate"
)


def estimate(
    analysis: Analysis, quantity: Quantity, resampled: bool = True
) -> Interval | Unavailable:
    """What truth on every item would show. Unless it is `resampled`, the interval has no ends."""
    sample, panel = truth_sample(analysis), analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    within_labels = quantity.measure in _WITHIN_LABELS or quantity.costs is not None
    if sample.fair or (sample.fair_within_labels and within_labels):
        return estimate_or_count(analysis, quantity, resampled)
    if sample.kind == "by-class" and quantity.measure == "share":
        return _share_by_class(analysis, panel, quantity.label)
    return sample.lacks


@once
def estimate_or_count(analysis: Analysis, quantity: Quantity, resampled: bool = True) -> Interval:
    """As `estimate`. Truth that supports none gives the figure on the labelled items alone."""
    truth, share = _measured(analysis, quantity, False)
    point = figure(share.of(truth.cells(share)))
    found = Interval(point, None, None, truth.labelled(share))
    if resampled:
        found = replace(truth.interval(share).without_draws(), point=point)
        found = _allowing_for_skips(found, truth, share, truth_sample(analysis))
    if _truth_of(analysis).before_rulings is not None:
        truth, share = _measured(analysis, quantity, True)
        found = replace(found, without_rulings=figure(share.of(truth.cells(share))))
    return found


def known(analysis: Analysis, quantity: Quantity, resampled: bool = True) -> Interval | None:
    """The estimate, and None where it is unsupported or undefined."""
    found = available(estimate(analysis, quantity, resampled))
    return found if found and found.point is not None else None


def _truth_of(analysis: Analysis) -> Truth:
    truth = needed(analysis.view.graded).truth
    assert truth is not None
    return truth


def _measured(
    analysis: Analysis, quantity: Quantity, before_rulings: bool
) -> tuple[CountedTruth, Share]:
    if quantity.measure == "balanced accuracy":
        return _balanced(analysis, quantity, before_rulings)
    share = share_of(analysis, quantity)
    # An id that nobody rated is a miss, and no model can guess how many more there are.
    unrated = share.weights[MISSING, _truth_of(analysis).unrated].any()
    assisted = None if unrated else assisted_truth(analysis, before_rulings)
    return assisted or counted_truth(analysis, before_rulings), share


def _balanced(
    analysis: Analysis, quantity: Quantity, before_rulings: bool
) -> tuple[CountedTruth, Share]:
    """The mean of the labels' recalls, as one share that has the same value and the same noise."""
    base, whole = _measured(analysis, Quantity("loss", quantity.of), before_rulings)
    recalls, values, weights = [], np.zeros_like(whole.values), np.zeros_like(whole.weights)
    for label in true_labels(analysis):
        truth, own = _measured(analysis, Quantity("recall", quantity.of, label), before_rulings)
        if not math.isnan(recall := own.of(cells := truth.cells(own))):
            recalls.append(recall)
            values += (own.weights > 0) * (own.values - recall)
            weights += own.weights / (cells * own.weights).sum()
    if recalls:
        centred = Share(whole.kinds, values, weights, (-math.inf, math.inf))
        values += np.mean(recalls) - centred.of(base.cells(centred))
    return base, Share(whole.kinds, values, weights)


@once
def true_labels(analysis: Analysis) -> tuple[str, ...]:
    """The labels that the truth gives."""
    panel = analysis.view.decided(needed(analysis.view.graded))
    assert panel.truth is not None
    return tuple(panel.labels[code] for code in np.flatnonzero(tally(panel.truth.codes)))


def _labels(analysis: Analysis, before_rulings: bool, with_unrated: bool) -> Labels:
    truth, sample = _truth_of(analysis), truth_sample(analysis)
    codes = truth.before_rulings if before_rulings else truth.codes
    assert codes is not None
    rows, unrated = np.flatnonzero(codes >= 0), len(truth.unrated) * with_unrated
    split = truth.unsettled[truth.unsettled["label"] >= 0]
    weights = None
    if sample.weights is not None or len(split):
        mass = np.ones(len(codes)) if sample.weights is None else sample.weights
        parts = split["weight"] / split.groupby("item")["weight"].transform("sum")
        weights = np.concatenate(
            [mass[rows], mass[split["item"]] * parts, truth.unrated_weights[:unrated]]
        )
    return Labels(
        np.concatenate([rows, split["item"], np.full(unrated, MISSING)]),
        np.concatenate([codes[rows], split["label"], truth.unrated[:unrated]]),
        weights,
    )


@once
def counted_truth(analysis: Analysis, before_rulings: bool = False) -> CountedTruth:
    return CountedTruth(_labels(analysis, before_rulings, True), analysis.view.resampler)


@once
def assisted_truth(analysis: Analysis, before_rulings: bool = False) -> AssistedTruth | None:
    """None unless the truth is on a part of the items, and can teach the panel model."""
    panel = analysis.view.graded
    if isinstance(panel, Unavailable) or len(panel.labels) > MOST_LEARNED_LABELS:
        return None
    truth = _truth_of(analysis)
    codes = truth.before_rulings if before_rulings else truth.codes
    if codes is None or (codes >= 0).mean() >= _COUNTED_FROM or not truth_sample(analysis).teaches:
        return None
    probabilities = panel_model.fit(evidence(analysis, panel.rater_names), codes)[1]
    labels = _labels(analysis, before_rulings, False)
    return AssistedTruth(labels, analysis.view.resampler, probabilities)


def _allowing_for_skips(
    interval: Interval, truth: CountedTruth, share: Share, sample: TruthSample
) -> Interval:
    """People skip the hard items, so those may have gone either way."""
    if not len(sample.skipped) or interval.low is None or interval.high is None:
        return interval
    down, up = truth.reach_of_skips(share, sample.skipped, sample.skipped_weights)
    low, high = np.clip([interval.low + down, interval.high + up], *share.span).tolist()
    return replace(interval, low=low, high=high)


def _share_by_class(analysis: Analysis, panel: Panel, label: str | None) -> Interval | Unavailable:
    majority, truth = verdicts_of(analysis, None), _truth_of(analysis).codes
    code, clusters = panel.labels.index(str(label)), analysis.view.resampler.clusters
    says = (majority.given[:, code] == 1)[majority.kinds].astype(float)
    voted = (majority.given[:, MISSING] == 0)[majority.kinds]
    labelled, others = np.flatnonzero(voted & (truth >= 0)), np.flatnonzero(voted & (truth < 0))
    if not len(others):
        return _NEEDS_FOR_ROGAN_GLADEN
    grouped = None if clusters is None else clusters[np.append(labelled, others)]
    gold = (truth[labelled] == code).astype(float)
    rest = rogan_gladen(gold, says[labelled], says[others], grouped)
    return _with_the_labelled(rest, gold, len(others)) if rest else _NEEDS_FOR_ROGAN_GLADEN


def _with_the_labelled(rest: Interval, gold: Floats, others: int) -> Interval:
    """Labelling much of a class takes it out of the other items, so it must be counted back in."""
    known = np.array([gold.sum(), len(gold) - gold.sum()])
    left = others * np.array([rest.point or 0, 1 - (rest.point or 0)])
    if (known <= _MUCH_OF_A_CLASS * (known + left)).all():
        return rest
    point, low, high = (
        None if each is None else float((known[0] + each * others) / (len(gold) + others))
        for each in (rest.point, rest.low, rest.high)
    )
    return replace(rest, point=point, low=low, high=high)
