"""Kinds of item on which a rater is less accurate, and items whose truth may be wrong."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.facets import Facet, facets
from judgecheck_core.analysis.loss import CHANCE_BELOW, skill
from judgecheck_core.analysis.mistakes import ACCURACY, Mistakes, rater_mistakes
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS
from judgecheck_core.model.arrays import Ints, label_counts
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.model.steps import step
from judgecheck_core.stats.significance import LEVEL, benjamini_hochberg
from judgecheck_core.stats.subgroups import contrasts
from judgecheck_core.stats.sums import share

_UNITED = 0.8
_FEWEST_TO_CONTRADICT = 2


@dataclass(frozen=True)
class WeakSpot:
    """Items on which a rater is clearly less accurate than on the rest."""

    rater: str
    """Its name."""
    field: str
    """A field of the items, or the length of one."""
    value: str
    """The field's value, or a band of numbers."""
    n: int
    """The items with that value, truth and the rater's label."""
    accuracy: float
    """The share of them that it got exactly right."""
    elsewhere: float
    """That share on the items with another value."""
    p_adjusted: float
    """With Benjamini and Hochberg's correction over all raters, fields and values."""


@once
def searched_facets(analysis: Analysis) -> list[Facet]:
    mistakes = needed(rater_mistakes(analysis))
    return facets(mistakes.panel.fields.iloc[mistakes.rows])


@once
@step("Searching for weak spots")
def weak_spots(analysis: Analysis) -> tuple[WeakSpot, ...] | Unavailable:
    """Where each rater is less accurate than elsewhere, the surest first."""
    mistakes = rater_mistakes(analysis)
    if isinstance(mistakes, Unavailable):
        return mistakes
    if not (searched := searched_facets(analysis)):
        return Unavailable("fields of the items, such as a topic or their text")
    clusters, weights = mistakes.resampler.clusters, mistakes.weights
    tried = []
    for rater, loss in zip(mistakes.panel.rater_names, mistakes.loss.T, strict=True):
        for facet in searched:
            used = np.flatnonzero(np.isfinite(loss) & (facet.codes >= 0))
            found = contrasts(
                loss[used] == 0,
                facet.codes[used],
                None if weights is None else weights[used],
                None if clusters is None else clusters[used],
            )
            tried += [(rater, facet, each) for each in found]
    adjusted = benjamini_hochberg(np.array([each.p for *_, each in tried])).tolist()
    spots: list[WeakSpot] = []
    stronger: dict[str, list[tuple[Facet, int]]] = {}
    for (rater, facet, each), p in sorted(
        zip(tried, adjusted, strict=True), key=lambda pair: pair[0][2].p
    ):
        if p <= LEVEL and each.inside < each.outside:
            known = stronger.setdefault(rater, [])
            if not _echoes(mistakes, rater, facet, each.group, known):
                known.append((facet, each.group))
                spots.append(
                    WeakSpot(
                        rater,
                        facet.field,
                        facet.values[each.group],
                        each.n,
                        each.inside,
                        each.outside,
                        p,
                    )
                )
    return tuple(sorted(spots, key=lambda spot: (spot.p_adjusted, spot.accuracy - spot.elsewhere)))


def _echoes(
    mistakes: Mistakes, rater: str, facet: Facet, group: int, stronger: list[tuple[Facet, int]]
) -> bool:
    """Whether the weakness is gone outside a stronger one, as when one topic has the long texts."""
    loss, others = (
        mistakes.of(rater),
        [each.codes != code for each, code in stronger if each is not facet],
    )
    if not others:
        return False
    used = np.flatnonzero(np.isfinite(loss) & (facet.codes >= 0) & np.all(others, axis=0))
    weights = None if mistakes.weights is None else mistakes.weights[used]
    left = contrasts(loss[used] == 0, facet.codes[used], weights, None)
    return not any(
        each.group == group and each.p <= LEVEL and each.inside < each.outside for each in left
    )


def accuracy_by(analysis: Analysis, rater: str, facet: Facet) -> dict[str, Interval]:
    mistakes = needed(rater_mistakes(analysis))
    loss = mistakes.of(rater)
    shares = (
        share(loss == 0, np.isfinite(loss) & (facet.codes == code))
        for code in range(len(facet.values))
    )
    return {
        value: mistakes.resampler.interval(each, mistakes.weights)
        for value, each in zip(facet.values, shares, strict=True)
        if each.n
    }


@once
def contradicted_truth(analysis: Analysis) -> Ints | Unavailable:
    """The panel's rows where nearly every judge gives one other label, the most united first.

    On a scale, the judges must be over a third of it away, and on the same side.
    """
    mistakes = rater_mistakes(analysis)
    if isinstance(mistakes, Unavailable):
        return mistakes
    panel = mistakes.panel
    assert panel.truth is not None
    # Judges that are hardly better than chance agree with each other by chance, or by one habit.
    skills = (skill(analysis, name) for name in panel.rater_names)
    few = len(mistakes.rows) < FEWEST_LABELS
    heard = np.flatnonzero([few or each is None or each >= 2 * CHANCE_BELOW for each in skills])
    if len(panel.rater_names) < _FEWEST_TO_CONTRADICT:
        return Unavailable("two or more judges")
    loss, given, kinds = (
        mistakes.loss[:, heard],
        panel.grid[mistakes.rows][:, heard],
        len(panel.labels),
    )
    wrong, voted = loss > 0, np.isfinite(loss).sum(axis=1)
    if mistakes.measure != ACCURACY:
        above = panel.numbers(given) > panel.numbers(panel.truth.codes[mistakes.rows])[:, None]
        given, kinds, wrong = above.astype(int), 2, loss > mistakes.worst / 3
    elif panel.abstention is not None:
        wrong &= given != panel.code(panel.abstention)
    against = label_counts(np.where(wrong, given, -1), kinds).max(axis=1)
    united = against / np.maximum(voted, 1)
    found = np.flatnonzero((against >= _FEWEST_TO_CONTRADICT) & (united >= _UNITED))
    return mistakes.rows[found[np.argsort(-united[found], kind="stable")]]
