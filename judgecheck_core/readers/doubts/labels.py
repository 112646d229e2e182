"""Labels and raters that do not fit the rest of the panel."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from judgecheck_core.model.arrays import Ints, label_counts, ratio
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import CODE_REVIEW_LABELS
from judgecheck_core.readers.assembly.scales import usual_top
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    GOLD_LIKE,
    MIDDLE_WORDS,
    SUMMARY_LIKE,
    VERDICT_WORDS,
    YES_OR_NO,
    plain,
)
from judgecheck_core.readers.spelling import label_key, number

_FEWEST_USES, _FEWEST_SCORES = 2, 6
_MUCH, _MUCH_OF_SCORES, _NEARLY_ALL = 0.05, 0.25, 0.9
_MOST_MAPPED = 8
_TELLING = 0.15
_TRUTH = "the truth"


def label_doubts(panel: Panel, file_of: Callable[[str], str]) -> Iterator[Finding]:
    for name in panel.rater_names if panel.truth is None and len(panel.rater_names) > 1 else ():
        if GOLD_LIKE.fullmatch(plain(name)):
            message = f"{name!r} is counted as a rater, but is named like the truth."
            yield doubt(
                "rater-like-truth",
                file_of(name),
                name,
                message,
                "Read it as the truth",
                role={name: "truth"},
            )
    for name in panel.rater_names if len(panel.rater_names) > 3 else ():
        if SUMMARY_LIKE.fullmatch(plain(name)):
            message = f"{name!r} is counted as a rater, but is named as if made from the others."
            yield doubt(
                "derived-rater",
                file_of(name),
                name,
                message,
                "Leave it out",
                role={name: "ignored"},
            )
    if not (
        panel.continuous
        or panel.pairwise
        or panel.settings.labels
        or panel.labels == CODE_REVIEW_LABELS
    ):
        yield from list(_own_labels(panel, file_of)) or _unshared(
            panel, file_of(panel.rater_names[0])
        )


def _own_labels(panel: Panel, file_of: Callable[[str], str]) -> Iterator[Finding]:
    names, columns, k = [*panel.rater_names], [*panel.grid.T], len(panel.labels)
    if panel.truth is not None:
        names, columns = [*names, _TRUTH], [*columns, panel.truth.codes]
    used = np.array([np.bincount(codes[codes >= 0], minlength=k) for codes in columns])
    excused = np.array(
        [label == panel.abstention or label_key(label) in MIDDLE_WORDS for label in panel.labels]
    )
    scores = np.array([number(label) for label in panel.labels], dtype=float)
    groups = {tuple(np.flatnonzero(users).tolist()) for users in used.T > 0}
    for group in sorted((each for each in groups if 0 < len(each) <= len(names) / 2), reverse=True):
        theirs, others = used[list(group)].sum(axis=0), np.delete(used, group, axis=0).sum(axis=0)
        own, least = (theirs > 0) & (others == 0) & ~excused, _MUCH
        if np.isfinite(scores[others > 0]).all() and others.any():
            # Somebody has to give the lowest score, and a score between two others is on the scale.
            low, high = scores[others > 0].min(), scores[others > 0].max()
            if panel.scaled and _TRUTH in [names[place] for place in group]:
                # So is the truth wherever judges stop short of it, and no fix may touch it.
                low, high = min(low, 0), usual_top(max(high, 2))
            within = (scores >= low) & (scores <= high)
            own, least = own & ~within, _MUCH_OF_SCORES if np.isfinite(scores[own]).all() else least
            if np.count_nonzero(others) > 2 and names[group[0]] != _TRUTH:
                own &= np.isnan(scores)
        # Beside judges that say one thing throughout, a second label is no other spelling.
        contrasted = np.count_nonzero(others) > 1 or (
            others.any() and not theirs[others > 0].any() and own.sum() > 1
        )
        fewest = _FEWEST_USES if np.isnan(scores[own]).all() else _FEWEST_SCORES
        needed = max(fewest, (_NEARLY_ALL if len(group) > 1 else least) * theirs.sum())
        if not contrasted or theirs[own].sum() < needed:
            continue
        who = " and ".join(names[place] for place in group[:3])
        rest = np.column_stack([codes for place, codes in enumerate(columns) if place not in group])
        strays = np.flatnonzero(own).tolist()
        file = file_of(names[group[0]])
        mapping = {
            panel.labels[code]: _meaning(panel, code, columns[group[0]], rest)
            for code in strays[: _MOST_MAPPED + 1]
        }
        message = (
            f"Only {who} use{'s' * (len(group) == 1)} {some(mapping)}, so nobody can agree "
            "with those labels."
        )
        yield doubt(
            "own-labels",
            file,
            who,
            message,
            **_remedy(mapping, file, who == stem(file) and theirs[own].sum() == theirs.sum()),
        )
        used[list(group)] = 0


def _remedy(mapping: dict[str, str], file: str, whole_file: bool) -> dict[str, Any]:
    if len(mapping) > _MOST_MAPPED or max(len(label.split()) for label in mapping) > 3:
        return {"advice": "Put the verdict alone into its column, and any reasons into another"}
    if whole_file and not any(mapping.values()):
        return {"advice": "Read it as a description of the items", "role": {file: "items"}}
    meanings = ", ".join(f"{old} as {new or 'no verdict'}" for old, new in mapping.items())
    return {"advice": f"Read {meanings}", "map": mapping}


def _unshared(panel: Panel, file: str) -> Iterator[Finding]:
    """Beside pass and fail, a third word that the raters never give to the same items."""
    counts = label_counts(panel.grid, len(panel.labels))
    totals, keys = counts.sum(axis=0), [label_key(label) for label in panel.labels]
    pair = np.argsort(-totals, kind="stable")[:2]
    if (
        len(keys) < 3
        or len(panel.rater_names) < 3
        or not {keys[c] for c in pair} <= VERDICT_WORDS | YES_OR_NO
    ):
        return
    for code in np.flatnonzero(totals >= _FEWEST_SCORES).tolist():
        shared = counts[counts[:, code] > 1, code].sum() / totals[code]
        users = np.count_nonzero((panel.grid == code).any(axis=0))
        excused = keys[code] in MIDDLE_WORDS or panel.labels[code] == panel.abstention
        if code not in pair and not excused and users > 1 and shared <= _TELLING:
            label = panel.labels[code]
            message = f"The raters hardly ever agree on {label!r}, as if it marked failed calls."
            yield doubt(
                "failure-value",
                file,
                label,
                message,
                f"Read {label} as no verdict",
                map={label: ""},
            )


def _meaning(panel: Panel, code: int, column: Ints, others: Ints) -> str:
    """The label that is spelt most like it, or that the others give to the same items."""
    counts, key = label_counts(others, len(panel.labels)), label_key(panel.labels[code])
    theirs = [panel.labels[place] for place in np.flatnonzero(counts.any(axis=0))]
    alike = [
        each
        for each in theirs
        if key.startswith(label_key(each)) or label_key(each).startswith(key)
    ]
    if len(alike) == 1 and number(key) is None:
        return alike[0]
    here, overall = (counts[rows].sum(axis=0) for rows in (column == code, column >= 0))
    overall[code] = here[code] = 0
    lift = np.nan_to_num(ratio(here, here.sum()) - ratio(overall, overall.sum()))
    return panel.labels[int(lift.argmax())] if lift.max() >= _TELLING else ""


def merged_codes(spellings: Mapping[str, int], panel: Panel, file: str) -> Iterator[Finding]:
    """1.1 and 1.10 are one score, but two sections of a policy."""
    stated = panel.settings.ordered and not panel.order_assumed
    if stated or panel.settings.threshold is not None or panel.settings.labels:
        return
    fractions = [each for each in spellings if "." in each and (number(each) or 0) % 1]
    if (
        len(set(map(label_key, fractions))) < len(fractions) == len(spellings)
        and len({len(s) for s in fractions}) > 1
    ):
        yield doubt(
            "merged-labels",
            file,
            "numbers",
            f"Some of {some(sorted(fractions))} are read as the same number.",
            "Keep them apart, as codes",
            labels=sorted(fractions),
        )
