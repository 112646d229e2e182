"""From the spellings in the files to one label set, with its order and meaning."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, Floats
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import CODE_REVIEW_LABELS, PAIRWISE_LABELS, THRESHOLD_LABELS
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.log import some
from judgecheck_core.readers.spelling import NO_VERDICT, commonest_spellings, label_key, number

OUTSIDE = -2
_USUALLY_POSITIVE = ("tp", "pass", "passed", "true", "yes", "correct", "accept", "relevant")
_CODE_REVIEW = {label_key(label): label for label in CODE_REVIEW_LABELS}
# With more points than these, scores are measurements rather than votes.
_MOST_FRACTIONS, _MOST_WHOLE_NUMBERS = 11, 21


@dataclass(frozen=True, eq=False)
class LabelSet:
    labels: tuple[str, ...]
    # For each spelling: its label's place, MISSING for no verdict, or OUTSIDE.
    codes: dict[str, int]
    values: Floats | None
    continuous: bool
    positive: str | None
    abstention: str | None


def label_set(counts: Counter[str], settings: Settings, pairwise: bool) -> LabelSet:
    """`counts` says how often each spelling occurs."""
    mapping = {label_key(old): new.strip() for old, new in settings.map.items()}
    meant = {each: _meant(each, mapping, settings) for each in counts}
    used: Counter[str] = Counter()
    for spelling, count in counts.items():
        used[meant[spelling]] += count
    keys = {spelling: label_key(spelling) for spelling in used}

    declared = settings.labels or (PAIRWISE_LABELS if pairwise else ())
    names = {label_key(label): label for label in declared}
    if len(names) < len(declared):
        raise InputError(flag("labels") + f" names a label twice: {some(declared, 12)}.")
    names = names or _from_the_data(used, keys)
    abstention = label_key(settings.abstain or "NEEDS_INVESTIGATION")
    if settings.abstain and settings.labels:
        names.setdefault(abstention, settings.abstain)

    scores = [n for key in names if key != abstention and (n := number(key)) is not None]
    whole = all(score.is_integer() for score in scores)
    continuous = len(scores) > (_MOST_WHOLE_NUMBERS if whole else _MOST_FRACTIONS)
    values = None
    if settings.ordered:
        names, values = _ordered(names, abstention, settings, bool(declared) and not pairwise)
    elif continuous and not whole and not declared:
        raise InputError(
            f"The labels are scores with {len(scores):,} different values. Read them as such with "
            + flag("scale")
            + " interval, or as pass and fail with "
            + flag("threshold")
            + "."
        )
    continuous = continuous and settings.ordered
    if not continuous:
        remedy = (
            "Is "
            + flag("label_key")
            + " the right column? For scores, use "
            + flag("scale")
            + " interval."
        )
        limits.refuse_over(limits.LABELS, len(names), "different labels", remedy)

    places = {key: place for place, key in enumerate(names)}
    codes = {
        each: places.get(keys[meaning], MISSING if keys[meaning] in NO_VERDICT else OUTSIDE)
        for each, meaning in meant.items()
    }
    labels = tuple(names.values())
    return LabelSet(
        labels, codes, values, continuous, _positive(names, settings), names.get(abstention)
    )


def _meant(spelling: str, mapping: dict[str, str], settings: Settings) -> str:
    meaning = mapping.get(label_key(spelling), spelling)
    score = number(meaning)
    if settings.threshold is None or settings.ordered or score is None:
        return meaning
    return THRESHOLD_LABELS[score >= settings.threshold]


def _from_the_data(used: Counter[str], keys: dict[str, str]) -> dict[str, str]:
    spellings = commonest_spellings(used, keys)
    found = [key for key in spellings if key not in NO_VERDICT]
    if found and all(key in _CODE_REVIEW for key in found):
        return dict(_CODE_REVIEW)
    found.sort(key=lambda key: (number(key) is None, number(key) or 0, key))
    return {
        key: key if number(key) is not None or key in ("true", "false") else spellings[key]
        for key in found
    }


def _ordered(
    names: dict[str, str], abstention: str, settings: Settings, declared: bool
) -> tuple[dict[str, str], Floats]:
    """The labels from low to high, then any abstention; and each one's place on the scale."""
    points = [key for key in names if key != abstention]
    scores = {key: score for key in points if (score := number(key)) is not None}
    if len(scores) == len(points):
        points.sort(key=scores.__getitem__)
        values = [scores[key] for key in points]
    elif declared or (len(points) <= 2 and not scores):
        points.sort(key=lambda key: not declared and key in _USUALLY_POSITIVE)
        values = [float(place) for place in range(1, len(points) + 1)]
    else:
        words = some(names[key] for key in points if key not in scores)
        raise InputError(
            flag("scale")
            + f" {settings.scale} needs an order, and {words} have none. List all labels from "
            "low to high with "
            + flag("labels")
            + ", or set a word aside with "
            + flag("abstain")
            + " or "
            + flag("map", "WORD=")
            + "."
        )
    if settings.scale == "ratio" and min(values, default=0) < 0:
        raise InputError(
            flag("scale") + " ratio needs scores of 0 or more. Use " + flag("scale") + " interval."
        )
    if abstention in names:
        points, values = [*points, abstention], [*values, np.nan]
    return {key: names[key] for key in points}, np.array(values, dtype=float)


def _positive(names: dict[str, str], settings: Settings) -> str | None:
    if settings.positive_label is not None:
        return names.get(label_key(settings.positive_label))
    for pair in (("0", "1"), ("i", "c")):
        if set(names) == set(pair):
            return names[pair[1]]
    return next((names[key] for key in _USUALLY_POSITIVE if key in names), None)
