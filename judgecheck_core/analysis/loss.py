"""The one loss that every choice is made by: a mistake's distance, times its true label's cost."""

import numpy as np

from judgecheck_core.analysis.estimate import (
    assisted_truth,
    counted_truth,
    estimate_or_count,
    known,
)
from judgecheck_core.analysis.quantities import (
    Measure,
    Quantity,
    Verdicts,
    distances,
    share_of,
    verdicts_of,
)
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Floats, Ints, ratio, tally
from judgecheck_core.model.results import Interval, needed

# So that a label with a handful of items cannot decide alone, its share counts as at least this,
# and as at least so many labelled items.
_LEAST_SHARE, FEWEST_OF_A_LABEL = 0.02, 5
_RARE_FLAG = 0.25
# Skill runs from 0, for giving every item one label, to 1. Under these it is no better than
# chance, and not to be relied on. With two labels they are balanced accuracies of 55% and 70%.
CHANCE_BELOW, POOR_BELOW = 0.1, 0.4


@once
def label_tally(analysis: Analysis) -> Ints:
    """How many labelled items have each true label."""
    panel = analysis.view.voters
    assert panel.truth is not None
    return tally(panel.truth.codes, len(panel.labels))


def confusion(analysis: Analysis, of: str | Verdicts | None) -> Floats:
    """Given × true labels, as shares of all items. The last row is for no verdict."""
    truth = assisted_truth(analysis) or counted_truth(analysis)
    cells = truth.cells(share_of(analysis, Quantity("loss", of))) * (label_tally(analysis) > 0)
    table = np.maximum(verdicts_of(analysis, of).given.T @ cells, 0)
    return np.nan_to_num(ratio(table, table.sum()))


@once
def label_shares(analysis: Analysis) -> Floats:
    """Each true label's share."""
    nobody = np.full(len(analysis.view.panel.items), -1)
    silence = Verdicts.of_codes(nobody, len(analysis.view.voters.labels))
    return np.asarray(confusion(analysis, silence).sum(axis=0))


def balancing(shares: Floats, labelled: int) -> Floats:
    """The costs under which every label matters as much. The commonest label's is 1."""
    counted = np.maximum(shares, max(_LEAST_SHARE, FEWEST_OF_A_LABEL / max(labelled, 1)))
    return np.asarray(counted.max() / counted)


@once
def balancing_costs(analysis: Analysis) -> tuple[float, ...]:
    counts = label_tally(analysis)
    if analysis.view.meaning.interchangeable or not counts.any():
        return (1.0,) * len(counts)
    weights = balancing(label_shares(analysis), int(counts.sum()))
    # One of two labels matters even if no labelled item has it. A stray third one does not.
    return tuple(np.where((counts > 0) | (len(counts) == 2), weights, 1).tolist())


def stated_costs(analysis: Analysis) -> dict[str, float]:
    """Those that the user gave for this criterion's labels."""
    return analysis.view.by_label(analysis.settings.cost)


def costs(analysis: Analysis) -> tuple[float, ...]:
    """What a mistake weighs, by the item's true label."""
    stated = stated_costs(analysis)
    if not stated:
        return balancing_costs(analysis)
    return tuple(stated.get(label, 1.0) for label in analysis.view.voters.labels)


def loss_of(analysis: Analysis, of: str | Verdicts | None) -> Quantity:
    return Quantity("loss", of, costs=costs(analysis))


def mean_loss(analysis: Analysis, of: str | Verdicts | None, measure: Measure = "loss") -> float:
    point = estimate_or_count(analysis, Quantity(measure, of, costs=costs(analysis)), False).point
    return np.inf if point is None else round(point, 12)


@once
def ranked_raters(analysis: Analysis) -> tuple[str, ...]:
    """The least loss first. Among equals, the one with most verdicts, and then the cheapest."""
    view = analysis.view
    # In a crowd, an item that a rater was never given is no mistake of theirs.
    measure: Measure = "distance" if view.voters.crowd else "loss"

    def merit(name: str) -> tuple[float, float, float]:
        loss = mean_loss(analysis, name, measure)
        return loss, -view.coverage[name], view.settings.prices.get(name, 0)

    return tuple(sorted(needed(view.graded).rater_names, key=merit))


def constant_loss(analysis: Analysis) -> float:
    """That of giving every item the one label that costs least."""
    stakes = label_shares(analysis) * costs(analysis)
    panel = analysis.view.voters
    labels = [code for code, label in enumerate(panel.labels) if label != panel.abstention]
    return float((distances(panel)[labels] @ stakes).min() / stakes.sum())


@once
def skill(analysis: Analysis, of: str | Verdicts | None) -> float | None:
    """How far it beats chance on the items that it answers, whatever the costs.

    That is Youden's J for two labels, and the quadratic kappa on a scale. None where the truth
    has one label, since nothing can beat chance there.
    """
    panel, table = analysis.view.voters, confusion(analysis, of)[:-1]
    if analysis.view.drops_abstentions and panel.abstention:
        table[panel.labels.index(panel.abstention)] = 0
    if np.count_nonzero(table.sum(axis=0)) < 2:
        return None
    gaps = distances(panel) ** 2
    if not panel.scaled:
        table = table * balancing_costs(analysis)
    by_chance = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(1 - (gaps * table).sum() / (gaps * by_chance).sum())


def watched_labels(analysis: Analysis) -> tuple[str, str] | None:
    """Of two labels, the one to catch and the other. It is the bad one, or else the rarer."""
    panel, meant = analysis.view.voters, analysis.view.meaning
    labels = [each for each in panel.labels if each != panel.abstention]
    if len(labels) > 2 and panel.truth and not panel.scaled:
        labels = [panel.labels[code] for code in np.flatnonzero(label_tally(analysis))]
    if len(labels) != 2 or meant.interchangeable:
        return None
    rarer = min(labels, key=lambda each: label_shares(analysis)[panel.labels.index(each)])
    # With labels such as 0 and 1, a 1 that is rare is more likely a flag than a pass.
    flagged = not meant.plain and label_shares(analysis)[panel.labels.index(rarer)] < _RARE_FLAG
    stated = meant.better == "low" or analysis.settings.better or analysis.settings.positive_label
    watched = meant.bad if meant.bad in labels and (stated or not flagged) else rarer
    return str(watched), next(each for each in labels if each != watched)


def both_mistakes(
    analysis: Analysis, of: str | Verdicts | None, resampled: bool = False
) -> tuple[Interval, Interval] | None:
    """Of two labels: the shares of the watched items that it misses, and of others it flags."""
    labels = watched_labels(analysis)
    if labels is None:
        return None
    caught, spared = (
        known(analysis, Quantity(each, of, labels[0]), resampled)
        for each in ("recall", "specificity")
    )
    return (caught.complement(), spared.complement()) if caught and spared else None
