"""Scores that cannot all be on one scale."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import MISSING
from judgecheck_core.model.findings import Finding, Remedy
from judgecheck_core.readers.assembly.gathered import Gathered, with_truth
from judgecheck_core.readers.assembly.labels import LabelSet
from judgecheck_core.readers.assembly.scales import usual_top
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.log import some

_SENTINELS = (-1, -9, -99, -999, 999, 9999)
_FEWEST_SCORES, _OFTEN = 15, 5
_RARE = 0.05


def score_doubts(
    rows: pd.DataFrame,
    raters: tuple[str, ...],
    scale: LabelSet,
    beside_failures: Counter[str],
    gathered: Gathered,
) -> Iterator[Finding]:
    """`rows` are those of the raters who should share a scale."""
    settings = scale.settings
    # A declared label set says what belongs on the scale.
    scores = {
        spelling: score for spelling, score in scale.scores.items() if scale.codes[spelling] >= 0
    }
    if len(set(scores.values())) < 3 or (settings.labels and settings.threshold is None):
        return
    scored = (
        rows[["rater", "source"]].assign(score=rows["label"].map(scores).astype(float)).dropna()
    )
    if scored.empty:
        return
    failures = Counter({scores[each]: n for each, n in beside_failures.items() if each in scores})
    for value in _failure_values(scored["score"], failures):
        yield _no_score(value, scored, gathered)
        scored = scored[scored["score"] != value]
    apart = list(_other_scales(scored))
    for rater, own_top, top in apart:
        name = raters[rater]
        yield doubt(
            "other-scale",
            gathered.files[scored.loc[scored["rater"] == rater, "source"].iloc[0]],
            name,
            f"{name} seems to score out of {own_top:g}, and the others out of {top:g}.",
            Remedy(f"Bring {name} onto their scale", {"divide": {name: own_top / top}}),
        )
    if (
        not apart
        and (scale.values is not None or settings.threshold is not None)
        and len(far := _far_off(scored))
    ):
        values = [f"{value:.15g}" for value in sorted(far["score"].unique())]
        rest = scored["score"].drop(far.index)
        yield doubt(
            "off-scale",
            gathered.files[far["source"].iloc[0]],
            values[0],
            f"Far off the scale of {rest.min():g} to {rest.max():g}, on which the other "
            f"scores lie: {some(values)}.",
            Remedy(
                "Correct them in the file, or read them as no verdict",
                {"map": dict.fromkeys(values, "")},
            ),
            # On a measured scale, one slipped decimal point moves every mean.
            share=1 if scale.continuous else len(far) / len(scored),
        )


def _failure_values(scores: "pd.Series[float]", failures: Counter[float]) -> Iterator[float]:
    """The usual marks of failure, and the value that the known failures carry."""
    counts = scores.value_counts()
    carried = [value for value, n in failures.most_common(1) if n >= 0.8 * failures.total() > 1]
    top, *below = sorted(counts.index, reverse=True)
    apart = len(below) > 2 and top - below[0] >= below[0] - below[-1] and top > usual_top(below[0])
    frequent = [top] if apart and counts[top] >= _OFTEN else []
    for value in dict.fromkeys((*_SENTINELS, *carried, *frequent)):
        rest = counts.drop(value, errors="ignore").index
        if value not in counts or len(rest) < 2 or rest.min() <= value <= rest.max():
            continue
        # -1, 0 and 1 are a scale of their own.
        mirrored = value < 0 and (rest.min() < 0 or set(rest) <= {0, 1})
        distant = value < 0 or value in frequent or value > 2 * rest.max()
        if (distant and not mirrored) or (
            value in carried and counts[value] < 2 * _RARE * len(scores)
        ):
            yield float(value)


def _no_score(value: float, scored: pd.DataFrame, gathered: Gathered) -> Finding:
    own, shown = scored[scored["score"] == value], f"{value:g}"
    cause = (
        f"The score {shown} ({len(own):,} times) looks like the mark of a failed call, or of a "
        "question that does not apply, and is counted as a score."
    )
    remedy = Remedy(f"Read {shown} as no verdict", {"map": {shown: ""}})
    if (own["rater"] == MISSING).any():
        # People's calls do not fail.
        remedy = Remedy(f"Read {shown} as not applicable", {"not_applicable": shown})
    file = gathered.files[own["source"].iloc[0]]
    return doubt("failure-value", file, shown, cause, remedy, share=len(own) / len(scored))


def stray_zero(
    rows: pd.DataFrame,
    truth: pd.DataFrame,
    items: "pd.Index[str]",
    scale: LabelSet,
    gathered: Gathered,
) -> list[Finding]:
    """A 0 beside scores from 1 to 5. At the end of a scale, others score its items low too."""
    points = {score for each, score in scale.scores.items() if scale.codes[each] >= 0}
    if (
        not {0, 3} < points <= set(range(11))
        or max(points) not in (4, 5, 10)
        or scale.settings.labels
    ):
        return []
    both = with_truth(rows, truth, items)
    scored = (
        both[["item", "rater", "source"]].assign(score=both["label"].map(scale.scores)).dropna()
    )
    scores, zero = scored["score"].astype(float), scored["score"] == 0
    beside = scores[scored["item"].isin(scored["item"][zero]) & ~zero]
    if len(beside) and beside.mean() <= (1 + scores[~zero].mean()) / 2:
        return []
    # Scales of 0-4 and 0-10 are usual, so there somebody must also do without the 0.
    by_some = scored["rater"][zero].nunique() < scored["rater"].nunique()
    doubtful = max(points) == 5 or (by_some and len(beside) >= _FEWEST_SCORES)
    return [_no_score(0, scored, gathered)] if doubtful else []


def _other_scales(scored: pd.DataFrame) -> Iterator[tuple[int, float, float]]:
    """Each rater apart, the top of its scale, and the top of the others'."""
    by_rater = scored.groupby("rater")["score"]
    highs = by_rater.quantile(0.85)[by_rater.size() >= _FEWEST_SCORES]
    tops = highs.map(usual_top)
    if scored["score"].min() < 0 or tops.nunique() < 2:
        return
    top = float(tops.mode().min())
    usual = scored.loc[scored["rater"].isin(tops.index[tops == top]), "score"]
    for rater in tops.index[tops != top]:
        own = by_rater.get_group(rater)
        own_top = usual_top(own.max())
        (small, low), (large, high) = sorted(
            ((own, own_top), (usual, top)), key=lambda each: each[1]
        )
        # A harsh judge never reaches the top either, so the smaller scale must be used to its end.
        spanned = large.min() <= small.min() + 0.2 * high
        filled = (
            spanned
            and 0.9 * low <= small.max() <= low
            and (low > 1 or small.nunique() > 2 or high > 5)
        )
        if (
            filled
            and np.isfinite(high)
            and large.max() >= 0.9 * high
            and (large > low).mean() > 0.3
        ):
            yield int(rater), own_top, top


def _far_off(scored: pd.DataFrame) -> pd.DataFrame:
    """The few scores beyond a gap that is wider than the span of the usual ones."""
    values = np.sort(scored["score"].unique())
    low, high = scored["score"].quantile([_RARE, 1 - _RARE], interpolation="nearest")
    gaps = np.flatnonzero((np.diff(values) > high - low) & (high > low))
    above = [values[n + 1] for n in gaps if values[n] >= high and values[n + 1] > usual_top(high)]
    below = [values[n] for n in gaps if values[n + 1] <= low and values[n] < 0]
    return scored[
        (scored["score"] >= min(above, default=np.inf))
        | (scored["score"] <= max(below, default=-np.inf))
    ]
