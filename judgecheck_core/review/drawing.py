"""A panel's items, sorted into the classes that a review draws from."""

from collections.abc import Iterable

import numpy as np

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.review import plan as planning
from judgecheck_core.stats.consensus import CLASSES, UNSCORED
from judgecheck_core.workspace.store import Stratum

MEASURE, SETTLE = "measure", "settle"
AIMS = {MEASURE: "Measure the judges", SETTLE: "Settle the disputes"}
_RATERS_IN_THE_SORT = 12
# Enough to bound the error rate among items that no label stands for, to about one in ten.
_LABELS_FOR_A_GAP = 30


def _classes_and_shares(view: View) -> tuple[Ints, Floats]:
    if view.votes is None:
        return np.full(len(view.panel.items), UNSCORED), np.ones((len(view.panel.items), 1))
    return view.consensus[0], view.counts / np.maximum(view.counts.sum(axis=1, keepdims=True), 1)


def draw_strata(view: View, known: Iterable[Stratum], seed: int | None = None) -> list[Stratum]:
    """For the items that are in no stratum yet. Earlier strata stay frozen."""
    rng, panel = np.random.default_rng(seed), view.votes or view.panel
    classes, shares = _classes_and_shares(view)
    grouped = view.clustering
    named = any(str(name).casefold() == "system" for name in panel.fields)
    keys = [
        *([panel.field_codes("system", "by")[0]] if named else []),
        shares.argmax(axis=1),
        shares.max(axis=1),
        *panel.grid.T[:_RATERS_IN_THE_SORT],
        # Items of one cluster say much the same, so a sample should be spread over them.
        *([rng.permutation(len(grouped.names))[grouped.codes]] if grouped else []),
        rng.permutation(len(classes)),
    ]
    order = np.lexsort(keys[::-1])
    order = order[~panel.items[order].isin([item for each in known for item in each.items])]
    members = {name: order[classes[order] == code] for code, name in enumerate(CLASSES)}
    return planning.draw({name: panel.items[rows].tolist() for name, rows in members.items()}, rng)


def class_chances(view: View, aim: str) -> dict[str, float] | None:
    """What a plan with this aim keeps as its `chances`."""
    if aim == SETTLE:
        return None
    classes, shares = _classes_and_shares(view)
    chances = planning.chances_of(shares)
    return {CLASSES[code]: float(chances[classes == code].mean()) for code in np.unique(classes)}


def missing_labels(analysis: Analysis) -> list[str]:
    """A random few of the items in the strata that truth picked by the votes has not reached."""
    sample = truth_sample(analysis)
    rows = np.random.default_rng(analysis.settings.seed).permutation(sample.unreached)
    return analysis.panel.items[rows[: _LABELS_FOR_A_GAP * (sample.kind == "by-votes")]].tolist()
