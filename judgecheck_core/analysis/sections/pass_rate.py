"""Each judge's pass rate, and the panel's, corrected with the truth at hand."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import MISSING, Floats, Ints, label_counts
from judgecheck_core.model.codes import Code
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Caution, Interval, Unavailable
from judgecheck_core.stats.pass_rate import FEWEST_IN_GOLD_CLASS, ppi, rogan_gladen
from judgecheck_core.stats.sampling import CLEARLY, design_effect

_CAUTIONS = {
    Code.SMALL_GOLD_CLASS: (
        f"Fewer than {FEWEST_IN_GOLD_CLASS} passes or fails have truth, so the corrected pass "
        "rate is rough for {}."
    ),
    Code.WORSE_THAN_CHANCE: "No better than chance at telling passes from fails: {}.",
    Code.GOLD_NOT_RANDOM: (
        "Items with truth pass at another rate than the rest, according to {}. If the truth was "
        "sampled by class, say " + flag("truth_sample") + " by-class."
    ),
}


@dataclass(frozen=True)
class PassRate:
    """The share of items that pass."""

    judged: float | None
    """The rate as judged, before any correction."""
    n: int
    """The items that `judged` is on."""
    corrected: Interval
    """The rate that the truth would give."""
    method: str
    """The correction that was used."""
    sampling: str
    """How the truth is taken to have been sampled."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class PassRates:
    """Pass rates, corrected with the truth at hand."""

    raters: dict[str, PassRate]
    """By each rater's verdicts."""
    panel: PassRate | None
    """By the majority's."""
    warnings: tuple[Caution, ...]
    """Reasons to doubt them."""


@once
def pass_rates(analysis: Analysis) -> PassRates | Unavailable:
    """The share of items that pass, corrected for the judges' errors."""
    view = analysis.view
    if isinstance(view.graded, Unavailable):
        return view.graded
    if view.graded.positive is None:
        return Unavailable(
            "the label that means a pass ("
            + flag("positive_label")
            + ", or "
            + flag("threshold")
            + ")"
        )
    panel = view.decided(view.graded)
    doubts: dict[Code, list[str]] = {code: [] for code in _CAUTIONS}

    def rate(name: str, passes: Ints) -> PassRate:
        result, codes = _rate(view, panel, passes)
        for code in codes:
            doubts[code].append(name)
        return result

    positive = panel.code(panel.positive)
    passes = np.where(panel.grid >= 0, panel.grid == positive, np.int8(MISSING))
    raters = {name: rate(name, passes[:, place]) for place, name in enumerate(panel.rater_names)}
    whole = None
    if len(raters) > 1:
        fails, wins = label_counts(passes, 2).T
        whole = rate("the majority", np.where(fails + wins > 0, wins > fails, MISSING))
    warnings = [
        Caution(code, _CAUTIONS[code].format(first_few(names)))
        for code, names in doubts.items()
        if names
    ]
    return PassRates(raters, whole, tuple(warnings))


def _rate(view: View, panel: Panel, passes: Ints) -> tuple[PassRate, list[Code]]:
    assert panel.truth is not None
    sampling, rated = view.settings.truth_sample, passes >= 0
    known = rated & (panel.truth.codes >= 0)
    gold = (panel.truth.codes[known] == panel.code(panel.positive)).astype(float)
    judged, others = passes[known].astype(float), passes[rated & ~known].astype(float)
    weights = None if view.weights is None else view.weights[known]
    base = others if len(others) and weights is None else passes[rated].astype(float)
    raw = float(base.mean()) if len(base) else None
    clusters = gold_clusters = None
    if (of_item := view.resampler.clusters) is not None:
        clusters = np.concatenate([of_item[known], of_item[rated & ~known]])
        gold_clusters = len(np.unique(of_item[known]))

    doubts, corrected, reason = [], None, "no item has both a verdict and truth"
    if 0 < gold.sum() < len(gold):
        hit, false_alarm = (
            np.average(judged[side], weights=None if weights is None else weights[side])
            for side in map(np.flatnonzero, (gold == 1, gold == 0))
        )
        doubts += [Code.WORSE_THAN_CHANCE] * bool(hit <= false_alarm)
    if len(gold) and len(others) and min(gold.sum(), (1 - gold).sum()) < FEWEST_IN_GOLD_CLASS:
        doubts.append(Code.SMALL_GOLD_CLASS)
    if gold_clusters == 1:
        reason = "the items with truth are all in one cluster"
    elif len(gold) and sampling == "by-class" and weights is None:
        corrected = rogan_gladen(gold, judged, others, clusters) if len(others) else None
        reason = (
            "it needs items without truth, both gold classes and a judge better than chance, "
            "whose errors on the gold can explain its pass rate"
        )
    elif not view.representative:
        reason = "the items with truth are not a fair sample"
    elif len(gold):
        corrected = ppi(gold, judged, others, weights, clusters)
        differ = weights is None and _rates_differ(judged, others, clusters)
        doubts += [Code.GOLD_NOT_RANDOM] * differ
    if corrected is None:
        interval = Interval(None, None, None, len(gold), reason=reason)
        return PassRate(raw, len(base), interval, "none", sampling, reason), doubts
    interval = Interval(
        corrected.point, corrected.low, corrected.high, len(gold), clusters=gold_clusters
    )
    return PassRate(raw, len(base), interval, corrected.method, sampling), doubts


def _rates_differ(first: Floats, second: Floats, clusters: Ints | None) -> bool:
    if not len(second):
        return False
    error = np.sqrt(np.concatenate([first, second]).var() * (1 / len(first) + 1 / len(second)))
    if clusters is not None:
        influence = [(first - first.mean()) / len(first), (second.mean() - second) / len(second)]
        error *= np.sqrt(design_effect(np.concatenate(influence), clusters, np.ones(len(first))))
    return bool(abs(first.mean() - second.mean()) > CLEARLY * error)
