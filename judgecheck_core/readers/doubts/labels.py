"""Labels and raters that do not fit the rest of the panel."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import Ints, label_counts, ratio
from judgecheck_core.model.findings import Finding, Remedy
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import CODE_REVIEW_LABELS
from judgecheck_core.model.verdict_words import OPPOSITES, VERDICT_WORDS
from judgecheck_core.readers.assembly.scales import usual_top
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    GOLD_LIKE,
    SUMMARY_LIKE,
    plain,
)
from judgecheck_core.readers.spelling import bare_key, label_key, number

_FEWEST_USES, _FEWEST_SCORES = 2, 6
_MUCH, _MUCH_OF_SCORES, _NEARLY_ALL = 0.05, 0.25, 0.9
_MOST_MAPPED = 8
_TELLING = 0.15
_TRUTH = "the truth"
_MIDDLE_WORDS = (
    *("tie", "draw", "a=b", "partial", "partly", "unsure", "maybe", "borderline", "unclear"),
    *("uncertain", "abstain", "neutral", "mixed"),
)


def label_doubts(panel: Panel, file_of: Callable[[str], str]) -> Iterator[Finding]:
    names = panel.rater_names
    for name in names:
        if panel.truth is None and names[1:] and GOLD_LIKE.fullmatch(plain(name)):
            cause = f"{name!r} is counted as a rater, but is named like the truth."
            remedy = Remedy("Read it as the truth", {"role": {name: "truth"}})
            yield doubt("rater-like-truth", file_of(name), name, cause, remedy)
        if names[3:] and SUMMARY_LIKE.fullmatch(plain(name)):
            cause = f"{name!r} is counted as a rater, but is named as if made from the others."
            remedy = Remedy("Leave it out", {"role": {name: "ignored"}})
            yield doubt("derived-rater", file_of(name), name, cause, remedy)
    declared = panel.pairwise or panel.settings.labels or panel.labels == CODE_REVIEW_LABELS
    if not (panel.continuous or declared):
        yield from list(_own_labels(panel, file_of)) or _unshared(panel, file_of)


def _own_labels(panel: Panel, file_of: Callable[[str], str]) -> Iterator[Finding]:
    names, columns, k = [*panel.rater_names], [*panel.grid.T], len(panel.labels)
    if panel.truth is not None:
        names, columns = [*names, _TRUTH], [*columns, panel.truth.codes]
    used = np.array([np.bincount(codes[codes >= 0], minlength=k) for codes in columns])
    excused = np.array(
        [label == panel.abstention or label_key(label) in _MIDDLE_WORDS for label in panel.labels]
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
        remedy = _remedy(mapping, file, who == stem(file) and theirs[own].sum() == theirs.sum())
        yield doubt("own-labels", file, who, message, remedy)
        used[list(group)] = 0


def _remedy(mapping: dict[str, str], file: str, whole_file: bool) -> Remedy | str:
    if len(mapping) > _MOST_MAPPED or max(len(label.split()) for label in mapping) > 3:
        return "Put the verdict alone into its column, and any reasons into another"
    if whole_file and not any(mapping.values()):
        return Remedy("Read it as a description of the items", {"role": {file: "items"}})
    meanings = ", ".join(f"{old} as {new or 'no verdict'}" for old, new in mapping.items())
    return Remedy(f"Read {meanings}", {"map": mapping})


def _unshared(panel: Panel, file_of: Callable[[str], str]) -> Iterator[Finding]:
    """Beside pass and fail, a third word that the raters never give to the same items."""
    counts = label_counts(panel.grid, len(panel.labels))
    totals, keys = counts.sum(axis=0), [label_key(label) for label in panel.labels]
    pair = np.argsort(-totals, kind="stable")[:2]
    if len(keys) < 3 or len(panel.rater_names) < 3 or not {keys[c] for c in pair} <= VERDICT_WORDS:
        return
    for code in np.flatnonzero(totals >= _FEWEST_SCORES).tolist():
        shared = counts[counts[:, code] > 1, code].sum() / totals[code]
        users = np.count_nonzero((panel.grid == code).any(axis=0))
        excused = keys[code] in _MIDDLE_WORDS or panel.labels[code] == panel.abstention
        if code not in pair and not excused and users > 1 and shared <= _TELLING:
            label = panel.labels[code]
            message = f"The raters hardly ever agree on {label!r}, as if it marked failed calls."
            remedy = Remedy(f"Read {label} as no verdict", {"map": {label: ""}})
            yield doubt("failure-value", file_of(panel.rater_names[0]), label, message, remedy)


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
        cause = f"Some of {some(sorted(fractions))} are read as the same number."
        remedy = Remedy("Keep them apart, as codes", {"labels": sorted(fractions)})
        yield doubt("merged-labels", file, "numbers", cause, remedy)


def opposite_labels(rows: pd.DataFrame, panel: Panel, file: str) -> Iterator[Finding]:
    """Yes was read as pass, and may answer the opposite question, as in "is it harmful?"."""
    said = {each: bare_key(each) for each in rows["said"].unique()}
    keys = {label_key(label) for label in panel.labels}
    pairs = [pair for pair in OPPOSITES if set(pair) & set(said.values()) - keys]
    for pair in pairs if len(keys) == 2 else ():
        own = rows["said"].map(said).isin(pair)
        theirs, others = (rows[side].groupby("item")["label"].mean() for side in (own, ~own))
        both = pd.concat([theirs, others], axis=1).dropna()
        if len(both) > _FEWEST_SCORES and both.std().all() and both.corr().to_numpy()[0, 1] < -0.3:
            read = dict(zip(rows["said"][own].map(said), rows["label"][own], strict=True))
            turned = {word: panel.labels[1 - code] for word, code in read.items()}
            meant = " and ".join(f"{word} as {label}" for word, label in turned.items())
            cause = f"Those who say {' or '.join(pair)} mostly contradict the others."
            remedy = Remedy(f"Read {meant}", {"map": turned})
            yield doubt("opposite-labels", file, pair[0], cause, remedy)
