"""Which columns of a table are raters."""

import re

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import Role
from judgecheck_core.model.verdict_words import PASSES
from judgecheck_core.readers.assembly.labels import are_measurements
from judgecheck_core.readers.layouts.columns import Columns, Vocabulary, is_free_text
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import DESCRIPTIVE, NAMES, RATER_LIKE, plain

_OF_A_RATER: tuple[Role, ...] = ("confidence", "reasoning", "error", "status")
_ANNEX_ROLES = {word: role for role in _OF_A_RATER for word in NAMES[role]}
_ANNEX = re.compile(rf"(.+?)({'|'.join(_ANNEX_ROLES)})")
_WORDS = PASSES.keys() - {"0", "1"}
_MEASURE = re.compile(r"latency|tokens|cost|time|duration|[\W_](id|model|name|version)$", re.I)


def named_as_rater(name: str) -> bool:
    return bool(RATER_LIKE.search(name)) and not _MEASURE.search(name)


def rater_columns(
    columns: Columns, item: list[str], known: Vocabulary | None = None, one_scale: bool = True
) -> list[str]:
    """The columns that share a vocabulary, with each other or with the `known` one.

    Unless the settings speak of `one_scale`, columns of scores need not share one.
    """
    frame = columns.frame
    taken = {*item, columns.truth(), columns.criterion(), *columns.details()}
    beside = annexes(columns, columns.table.columns)
    candidates = [
        name
        for name in columns.free
        if name not in taken
        and name not in beside
        and not re.search(rf".(confidence|{'|'.join(NAMES['reasoning'])})$", name, re.I)
        and (not DESCRIPTIVE.search(name) or named_as_rater(name))
        and not is_free_text(frame[name])
    ]
    candidates = [name for name in candidates if not columns.repeats_another(name, candidates)]
    limits.refuse_over(limits.RATERS, len(candidates), f"rater columns in {columns.file}")
    groups: list[tuple[Vocabulary, list[str]]] = [(known, [])] if known else []
    empty = []
    for name in sorted(candidates):
        own = columns.vocabulary(name)
        if not own.keys:
            empty.append(name)
            continue
        alike = [group for group in groups if own.fits(group[0])]
        members = [member for _, names in alike for member in names]
        place = groups.index(alike[0]) if alike else len(groups)
        groups = [group for group in groups if group not in alike]
        groups.insert(place, (own.joined(*(words for words, _ in alike)), [*members, name]))
    # Beside a column of judges' labels, one called just "Reviewer" says who gave the truth.
    if len(groups) > 1 and max(len(names) for _, names in groups) > 1:
        naming = [
            name
            for _, names in groups
            if len(names) == 1
            for name in names
            if plain(name) in NAMES["rater"]
        ]
        candidates = [name for name in candidates if name not in naming]
        groups = [
            g for place, g in enumerate(groups) if (known and not place) or g[1][0] not in naming
        ]
    best = groups[0][1] if known else _raters_among(columns, groups, one_scale)
    # A column named like a rater is one, even if its labels are spelt in another way.
    # One value throughout may describe the run instead, unless the others are as constant.
    varied = {name for name in candidates if frame[name].nunique() > 1}
    eligible = varied if known or varied.intersection(best) else candidates
    named = [name for name in eligible if named_as_rater(name)]
    return [name for name in candidates if name in (*best, *named, *(empty if best else ()))]


def _raters_among(
    columns: Columns, groups: list[tuple[Vocabulary, list[str]]], one_scale: bool
) -> list[str]:
    points = {name: columns.vocabulary(name).points() for _, names in groups for name in names}
    scoring = [name for name, own in points.items() if len(own) > 2]
    voting = [n for words, names in groups for n in names if set(words.keys) <= {"pass", "fail"}]
    measured = [n for n in scoring if are_measurements(points[n]) and any(p % 1 for p in points[n])]
    truth = columns.truth()
    try:
        best = _largest(columns, [names for _, names in groups])
    except InputError:
        if not (measured or (scoring and truth)) or any(
            len(names) > 1 and not set(names) <= {*scoring, *voting} for _, names in groups
        ):
            raise
        return [*scoring, *voting]
    graded = truth and (words := set(columns.vocabulary(truth).keys)) and words <= _WORDS
    shared = one_scale or not set(best) & set(scoring if graded else measured)
    return best if shared else [*best, *scoring, *voting]


def _largest(columns: Columns, groups: list[list[str]]) -> list[str]:
    ranked = sorted(groups, key=lambda names: (any(map(named_as_rater, names)), len(names)))[::-1]
    rivals = [names for names in ranked[1:] if len(names) >= min(2, len(ranked[0]))]
    if rivals and (len(rivals[0]) > 1 or not named_as_rater(ranked[0][0])):
        raise InputError(
            f"{columns.file}: the columns {some(ranked[0])} use other labels than "
            f"{some(rivals[0])}. Name the raters' columns with " + flag("label_key", "a,b,c") + "."
        )
    return ranked[0] if ranked else []


def annexes(columns: Columns, raters: list[str]) -> dict[str, tuple[Role, str]]:
    """{column: (its role, its rater)}, for columns such as `gpt_reason` beside `gpt`."""
    suffix = re.compile(f"(?<=.)({'|'.join(NAMES['label'])})$")
    owners = {suffix.sub("", plain(name)): name for name in raters} | {plain(n): n for n in raters}
    matches = {name: _ANNEX.fullmatch(plain(name)) for name in columns.table.columns}
    return {
        name: (_ANNEX_ROLES[match[2]], owners[match[1]])
        for name, match in matches.items()
        if match and match[1] in owners
    }
