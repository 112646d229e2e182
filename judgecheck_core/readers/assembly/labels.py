"""From the spellings in the files to one label set, with its order and meaning."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, Floats
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.ratings import (
    CODE_REVIEW_LABELS,
    NOT_APPLICABLE,
    PAIRWISE_LABELS,
    THRESHOLD_LABELS,
)
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.verdict_words import OPPOSITES, PASSES, USUALLY_POSITIVE
from judgecheck_core.readers.assembly.failures import failed_labels
from judgecheck_core.readers.log import some
from judgecheck_core.readers.replies import out_of, verdict_of
from judgecheck_core.readers.spelling import (
    DASHES,
    NO_VERDICT,
    PLACEHOLDERS,
    commonest_spellings,
    label_key,
    listed_labels,
    number,
)

OUTSIDE = -2
_CODE_REVIEW = {label_key(label): label for label in CODE_REVIEW_LABELS}
# With more points than these, scores are measurements rather than votes.
_MOST_FRACTIONS, _MOST_WHOLE_NUMBERS = 11, 21
_NAMED = re.compile(r"\d+( ?[-–—:=] ?|\. | \()\D+|\D+ \(\d+\)")
_DEGREE = re.compile(
    r"\b(very|somewhat|strongly|slightly|mostly|partial\w*|partly|fully|highly|extremely|not|no|yes"
    r"|(dis)?agree|neutral|poor|fair|good|bad|excellent|great|ok\w*|average|low|high|perfect\w*"
    r"|minor|major|meets|(un)?acceptable|never|always|pass|fail|(in)?correct)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class LabelSet:
    labels: tuple[str, ...]
    # For each spelling: its label's place, MISSING for no verdict, or OUTSIDE.
    codes: dict[str, int]
    values: Floats | None
    continuous: bool
    positive: str | None
    abstention: str | None
    # Each spelling's number, as it was before any pass mark.
    scores: dict[str, float]
    # With the scale and the label set that apply to this criterion.
    settings: Settings


def verdicts(
    rated: Counter[str], known: Counter[str], settings: Settings, agreed: set[str]
) -> dict[str, str]:
    """What each spelling says, and "" where it gives no verdict."""
    mapping = {label_key(old): new.strip() for old, new in settings.map.items()}
    mapping |= {
        label_key(each): NOT_APPLICABLE for each in rated + known if says_not_applicable(each)
    }
    mapping |= {label_key(each): NOT_APPLICABLE for each in filter(None, [settings.not_applicable])}
    declared = {label_key(label) for label in (*settings.labels, *filter(None, [settings.abstain]))}
    as_written = {*declared, *mapping}
    spoken = {s: s if label_key(s) in as_written else verdict_of(s) for s in rated + known}
    spoken |= {each: each for each in _numbered_names(spoken)}
    fractions = {
        each: out_of(bare) for each, bare in spoken.items() if label_key(bare) not in declared
    }
    # 1/2 beside 1/4 is no score out of anything.
    if len({top for _, top in fractions.values()} - {None}) == 1:
        spoken |= _without_tops(fractions, spoken, settings)
    said = {each: mapping.get(label_key(bare), bare) for each, bare in spoken.items()}
    keys = {each: label_key(bare) for each, bare in said.items()}
    of_raters, of_truth = {keys[each] for each in rated}, {keys[each] for each in known}
    blank = ((PLACEHOLDERS - of_raters) | (set() if "+" in of_raters else DASHES)) - declared
    labels = declared | of_truth
    meant = {said[each] for each in said if keys[each] in labels}
    failed = failed_labels({said[each] for each in rated}, meant, agreed)
    said = {each: "" if s in failed or keys[each] in blank else s for each, s in said.items()}
    return said | _synonyms(said, rated + known, declared, settings)


def says_not_applicable(spelling: str) -> bool:
    return label_key(spelling) in ("notapplicable", "doesnotapply", "inapplicable")


def _numbered_names(spoken: dict[str, str]) -> list[str]:
    """`3 - Neutral` is a score, and `3 - Billing` the name of a class."""
    worded = {s: bare for s, bare in spoken.items() if bare.isdigit() and _NAMED.fullmatch(s)}
    one_name_each = len(set(worded.values())) == len(set(map(label_key, worded)))
    bare = any(each.isdigit() for each in spoken)
    return [] if bare or not one_name_each or any(map(_DEGREE.search, worded)) else list(worded)


def _without_tops(
    fractions: dict[str, tuple[str, int | None]], spoken: dict[str, str], settings: Settings
) -> dict[str, str]:
    """Beside scores or a pass mark from 0 to 1, 85% is 0.85. Otherwise it is 85."""
    bare = [number(score) for score, top in fractions.values() if top is None]
    others = [n for n in (*bare, settings.threshold, *settings.pass_mark.values()) if n is not None]
    shares = bool(others) and 0 < max(others) <= 1
    return {
        each: f"{(number(score) or 0) / 100:.12g}"
        if shares and top and "%" in spoken[each]
        else score
        for each, (score, top) in fractions.items()
    }


def _synonyms(
    said: dict[str, str], uses: Counter[str], declared: set[str], settings: Settings
) -> dict[str, str]:
    """Pass, yes, true and 1 in one spelling, and their opposites. MT-Bench's C is a tie."""
    keys = {each: label_key(bare) for each, bare in said.items()}
    found = set(keys.values()) - NO_VERDICT
    if found | declared <= {"a", "b", "c", "tie"} and "c" not in declared:
        return {each: "tie" for each in said if "[[C]]" in each}
    scored = any(number(key) is not None and key not in PASSES for key in found)
    # A lone 0 or FAILED among other words may mark a failed call.
    pairs = [
        pair
        for pair in (*OPPOSITES, ("passed", "failed"))
        if (pair[0] in found | declared or (pair[1] in found and pair[1] not in ("0", "failed")))
        if not (pair[0] == "1" and (scored or settings.threshold is not None))
    ]
    asked = {*declared, label_key(settings.positive_label or "")}

    def standing(pair: tuple[str, str]) -> tuple[bool, bool, bool, int]:
        count = sum(uses[each] for each in keys if keys[each] in pair)
        return bool(asked & set(pair)), pair[0] == "pass", pair[0] in ("yes", "true"), count

    kept = max(pairs, key=standing, default=())
    spelt = {keys[each]: said[each] for each in sorted(said, key=uses.__getitem__)}
    meant = {old: new for pair in pairs for old, new in zip(pair, kept, strict=True)}
    return {
        each: spelt.get(meant[key], meant[key])
        for each, key in keys.items()
        if meant.get(key, key) != key and key not in declared
    }


def are_measurements(points: Collection[float]) -> bool:
    whole = all(point.is_integer() for point in points)
    return len(points) > (_MOST_WHOLE_NUMBERS if whole else _MOST_FRACTIONS)


def own_settings(said: Iterable[str], settings: Settings) -> Settings:
    """A criterion among several falls back on the label set and the scale that its labels allow."""
    keys = {label_key(each) for each in said} - NO_VERDICT - {label_key(settings.abstain or "")}
    if not keys & {label_key(label) for label in settings.labels}:
        settings = replace(settings, labels=())
    wordy = len(keys) > 2 and all(number(key) is None for key in keys) and not settings.labels
    return replace(settings, scale="nominal") if settings.ordered and wordy else settings


def _key_for(spellings: Iterable[str], declared: Sequence[str]) -> Callable[[str], str]:
    """label_key, unless the codes 1.1 and 1.10 are both declared, or the lists are rankings."""
    lists = [each for spelling in spellings if (each := listed_labels(spelling)) is not None]
    ranked = len({frozenset(each) for each in lists}) == 1 and len(lists[0]) > 1
    alike = Counter(map(label_key, declared))

    def key(spelling: str) -> str:
        usual = label_key(spelling)
        exact = (ranked and spelling[:1] == "[") or (alike[usual] > 1 and number(usual) is not None)
        return "".join(spelling.casefold().split()) if exact else usual

    return key


def label_set(
    counts: Counter[str], meant: dict[str, str], settings: Settings, pairwise: bool
) -> LabelSet:
    """`counts` says how often each spelling occurs, and `meant` what verdict it gives."""
    said_scores = {each: n for each, bare in meant.items() if (n := number(bare)) is not None}
    if (mark := settings.threshold) is not None and not settings.ordered:
        meant = meant | {each: THRESHOLD_LABELS[n >= mark] for each, n in said_scores.items()}
    used: Counter[str] = Counter()
    for spelling, count in counts.items():
        used[meant[spelling]] += count
    declared = settings.labels or (PAIRWISE_LABELS if pairwise else ())
    key_of = _key_for(used, declared)
    keys = {spelling: key_of(spelling) for spelling in used}
    keys |= {} if declared else _sets(keys)
    names = {key_of(label): label for label in declared}
    if len(names) < len(declared):
        raise InputError(f"{flag('labels')} names a label twice: {some(declared, 12)}.")
    names = names or _from_the_data(used, keys)
    abstention = label_key(settings.abstain or "NEEDS_INVESTIGATION")
    if settings.abstain and (settings.labels or settings.abstain == NOT_APPLICABLE):
        names.setdefault(abstention, settings.abstain)

    scores = [n for key in names if key != abstention and (n := number(key)) is not None]
    whole = all(score.is_integer() for score in scores)
    continuous = are_measurements(scores)
    values = None
    if settings.ordered:
        names, values = _ordered(names, abstention, settings, bool(declared) and not pairwise)
    elif continuous and not whole and not declared:
        worded = [key for key in names if number(key) is None and key != abstention]
        if words := [names[key] for key in worded if key not in PASSES]:
            raise InputError(
                f"Beside the scores stand {some(words)}. Read each as pass or fail with "
                f"{flag('map', 'FROM=TO')}, or as no verdict with {flag('map', 'WORD=')}."
            )
        raise InputError(
            f"The labels are scores with {len(scores):,} different values. Read them as such with "
            f"{flag('scale')} interval, or as pass and fail with {flag('threshold')}."
        )
    continuous = continuous and settings.ordered
    if not continuous:
        remedy = (
            f"Is {flag('label_key')} the right column? For scores, use {flag('scale')} interval."
        )
        limits.refuse_over(limits.LABELS, len(names), "different labels", remedy)

    places = {key: place for place, key in enumerate(names)}
    codes = {
        each: places.get(keys[meaning], MISSING if keys[meaning] in NO_VERDICT else OUTSIDE)
        for each, meaning in meant.items()
    }
    labels = tuple(names.values())
    positive = _positive(names, settings)
    return LabelSet(
        labels, codes, values, continuous, positive, names.get(abstention), said_scores, settings
    )


def _sets(keys: dict[str, str]) -> dict[str, str]:
    """`refund; billing` is `billing; refund`, if each of them is also a label on its own."""
    members = {s: set(map(label_key, re.split(r"[,;|+]", s))) for s in keys if not s[:1].isdigit()}
    alone = set(keys.values()) - {""}
    return {s: "+".join(sorted(own)) for s, own in members.items() if len(own) > 1 and own <= alone}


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
        points.sort(key=lambda key: not declared and key in USUALLY_POSITIVE)
        values = [float(place) for place in range(1, len(points) + 1)]
    else:
        words = some(names[key] for key in points if key not in scores)
        raise InputError(
            f"{flag('scale')} {settings.scale} needs an order, and {words} have none. List all "
            f"labels from low to high with {flag('labels')}, or set a word aside with "
            f"{flag('abstain')} or {flag('map', 'WORD=')}."
        )
    if settings.scale == "ratio" and min(values, default=0) < 0:
        raise InputError(
            f"{flag('scale')} ratio needs scores of 0 or more. Use {flag('scale')} interval."
        )
    if abstention in names:
        points, values = [*points, abstention], [*values, np.nan]
    return {key: names[key] for key in points}, np.array(values, dtype=float)


def _positive(names: dict[str, str], settings: Settings) -> str | None:
    if settings.positive_label is not None:
        return names.get(label_key(settings.positive_label))
    for pair in (("0", "1"), ("i", "c")):
        if names.keys() - {label_key(NOT_APPLICABLE)} == set(pair):
            return names[pair[1]]
    return next((names[key] for key in USUALLY_POSITIVE if key in names), None)
