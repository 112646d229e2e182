"""Which of the other columns hold labels. Each is weighed once, and a close call is asked about."""

import pandas as pd

from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.plan import Role
from judgecheck_core.readers.layouts.candidates import (
    CLOSE,
    ENOUGH,
    candidates,
    is_bare,
    name_evidence,
)
from judgecheck_core.readers.layouts.close_calls import (
    ask_if_copied,
    ask_if_of_the_task,
    ask_if_unused,
    note_close_calls,
)
from judgecheck_core.readers.layouts.draft import BY_NAME, Draft, Known
from judgecheck_core.readers.layouts.headers import OF_LABELS, cuts
from judgecheck_core.readers.layouts.profile import Column, Vocabulary
from judgecheck_core.readers.names import (
    GOLD_LIKE,
    GROUPING,
    NAMES,
    OCCUPATION,
    SUMMARY_LIKE,
    axis_named,
    names_a_person,
    names_the_truth,
    plain,
    spaced,
)

# The association with the leading column from which another is taken to rate the same thing.
RELATED = 0.25
_NEARLY_ALL = 0.95
_MOST_PEERS, _MOST_CLASSES, _FEWEST_SETTLED = 50, 11, 20


def give_values(draft: Draft, known: Known) -> None:
    """Every column of labels becomes `label` for now, and each column of truth `truth`."""
    pool = candidates(draft)
    truths = [each for each in pool if names_the_truth(each.name) and "." not in each.name]
    pool = [each for each in pool if each not in truths]
    stated = [draft.profile[name] for name in draft.having("label", "ratings")]
    if not stated and not any(name_evidence(each, known) > 0 and each.sample for each in pool):
        inner = candidates(draft, nested=True)
        pool += [c for c in inner if c.labels.fits(known.labels) or not known.labels.counts]
    leaders = [each for each in pool if not _numbers_groups(each, draft, known)]
    lead = stated[0] if stated else _lead(leaders, draft, known)
    trusted = stated or (lead and name_evidence(lead, known) > 0) or not known.labels.counts
    labels = known.labels
    if lead and trusted:
        labels = Vocabulary.joined(c.labels for c in [lead, *pool] if c.labels.fits(lead.labels))
    if not draft.having("label"):
        weights = _weighed(pool, lead, labels, draft, known) if lead else {}
        picked = _without_restatements([c for c in weights if weights[c] >= ENOUGH], draft, known)
        for column in picked:
            named = name_evidence(column, known) >= ENOUGH
            draft.give([column.name], "label", BY_NAME if named else "It holds labels.")
        note_close_calls(draft, picked, weights, known)
        if len(picked) == 1 and is_bare(picked[0]):
            ask_if_copied(draft, picked[0], known)
        for column in () if draft.doubts else weights:
            if CLOSE <= weights[column] < ENOUGH:
                ask_if_unused(draft, column, known)
    for column in sorted(truths, key=lambda each: plain(each.name) not in NAMES["truth"]):
        # A column of reference answers has as many values as there are questions.
        fitting = column.labels.fits(labels) or bool(column.labels.numbers and labels.numbers)
        if fitting or len(column.sample) <= _MOST_CLASSES:
            draft.give([column.name] * (not draft.stated.roles_of("truth")), "truth")
    for name in draft.having("truth")[:1] if truths else ():
        ask_if_of_the_task(draft, draft.profile[name], labels)


def _numbers_groups(column: Column, draft: Draft, known: Known) -> bool:
    """Whether it says which group an item is in. An item's raters never differ about that."""
    chosen = column.name == draft.settings.cluster
    named = (
        GROUPING.fullmatch(column.words) and column.labels.numbers and column.labels.are_everyday
    )
    return bool(chosen or named) and not known.differs(draft, column.name)


def _lead(pool: list[Column], draft: Draft, known: Known) -> Column | None:
    """The column that most surely holds labels. The others are held against it."""

    def sureness(column: Column) -> tuple[float, ...]:
        peers = sum(column.labels.fits(each.labels) for each in pool[:_MOST_PEERS])
        judge = axis_named(column.header.stem) == "rater" and not names_a_person(column.name)
        named = name_evidence(column, known)
        return (
            named,
            # Where no name tells, what all the raters say alike describes the item.
            0 <= named < ENOUGH and bool(known.differs(draft, column.name)),
            column.labels.fits(known.labels),
            is_bare(column) or judge,
            not column.holds_replies,
            peers,
            -OF_LABELS.index(column.header.aspect) if column.header.aspect in OF_LABELS else -9,
            column.labels.are_verdicts,
        )

    filled = [each for each in pool if each.labels.counts]
    lead = max(filled or pool, key=sureness, default=None)
    return lead if lead and name_evidence(lead, known) >= 0 else None


def _weighed(
    pool: list[Column], lead: Column, labels: Vocabulary, draft: Draft, known: Known
) -> dict[Column, float]:
    axis = axis_named(lead.header.stem)
    own_scales = not is_bare(lead) and _have_own_scales(lead, pool, draft, known)
    bare, weights = [each for each in pool[:_MOST_PEERS] if not each.holds_replies], {}
    for column in pool:
        # The replies that another column's labels were taken from.
        if column.holds_replies and any(
            (column.head == c.head).mean() >= _NEARLY_ALL for c in bare
        ):
            continue
        named, own, differs = name_evidence(column, known), column.labels, None
        if _numbers_groups(column, draft, known):
            named = min(named, -1)
        if own.fits(labels):
            fit = 2 if own.are_everyday else 2.5
        elif not own.counts:
            fit = 2 * (not is_bare(lead) and axis != "criterion" and bool(labels.counts))
        elif own_scales and (len(own.numbers) > 2 or own.are_binary):
            fit = 2 if lead.labels.fits(labels) else CLOSE
        else:
            fit = own.are_binary and labels.are_binary
        if column is not lead:
            own_axis = axis_named(column.header.stem)
            unlike = (own_axis == "criterion" or is_bare(column)) and (
                axis == "rater" or is_bare(lead)
            )
            names_people = plain(column.name) in NAMES["rater"]
            names_people |= len(own.counts) == 1 < len(lead.labels.counts)
            checks = _checks_a_rater(column, pool[:_MOST_PEERS])
            if (unlike and not (checks or _is_twin(column, pool))) or (names_people and not fit):
                # It is of another kind than the lead, so its name is no evidence.
                named = min(named, 0) - (column.header.aspect == "reply")
            if checks and own.fits(labels):
                named = max(named, 0)
            elif not named and (axis == "rater" or is_bare(lead)):
                named = -1 if fit > 2 and own.are_measured else -0.5
            several = draft.having("rater") and not is_bare(lead) and named >= 0
            if differs := known.differs(draft, column.name) if several else None:
                fit = max(fit, 2.5 if own.are_everyday or own.are_verdicts else CLOSE)
            elif differs is False and len(own.counts) == 1:
                fit = 0
        weight = named + fit
        if ENOUGH - 1 <= weight < ENOUGH and own.counts and column is not lead:
            related = column.association(lead)
            weight += 0.5 * (
                weight >= CLOSE and named > -1 if related is None else related >= RELATED
            )
        # Beside a column called just label, another must have a name that says what it is.
        # So must what an item's raters all have alike, which is at most the truth.
        beside = is_bare(lead) or differs is False
        capped = beside and column is not lead and name_evidence(column, known) < ENOUGH
        weights[column] = min(weight, CLOSE) if capped else weight
    return weights


def _is_twin(column: Column, pool: list[Column]) -> bool:
    """Whether another column says the same of another rater, as human_tone does of tone."""
    own = plain(column.header.stem or column.name)
    return any(own in plain(c.name) and axis_named(c.header.stem) == "rater" for c in pool)


def _checks_a_rater(column: Column, pool: list[Column]) -> bool:
    """As editor_tone does beside gpt_tone."""
    parted = (each for cut in cuts(column.header.stem) for each in (cut, cut[::-1]))
    checked = {plain(what) for who, what in parted if OCCUPATION.search(spaced(who))}
    raters = (c.header.stem for c in pool if checked and axis_named(c.header.stem) == "rater")
    return any(plain(part) in checked for stem in raters for cut in cuts(stem) for part in cut)


def _have_own_scales(lead: Column, pool: list[Column], draft: Draft, known: Known) -> bool:
    """Then no column of scores is unlike the others."""
    settings, truths = draft.settings, [draft.profile[name] for name in draft.having("truth")]
    if settings.ordered or settings.threshold is not None or settings.labels:
        return False
    least = ENOUGH * (name_evidence(lead, known) >= ENOUGH)
    scores = [
        c.labels for c in pool if len(c.labels.numbers) > 2 and name_evidence(c, known) >= least
    ]
    truths += [each for each in draft.free() if names_the_truth(each.name)]
    graded = any(each.labels.are_verdicts for each in truths)
    graded &= not any(c.labels.are_verdicts and name_evidence(c, known) >= ENOUGH for c in pool)
    return any(each.are_measured for each in (*scores, known.labels)) or (graded and bool(scores))


def _without_restatements(picked: list[Column], draft: Draft, known: Known) -> list[Column]:
    """One column for each stem, and none that is the truth or was worked out from the others."""
    for column in picked if picked[1:] else ():
        others = [each for each in picked if each is not column and each.name not in draft.columns]
        gold = GOLD_LIKE.fullmatch(plain(column.name)) or plain(column.name) == "label"
        raters = [each for each in others if axis_named(each.header.stem) == "rater"]
        if axis_named(column.header.stem) == "rater" or not others:
            continue
        if reason := _worked_out(column, raters if raters[1:] else others):
            settled = all(names_a_person(each.name) for each in raters) or not raters
            people = [each for each in raters if names_a_person(each.name)]
            role: Role = (
                "truth" if people[1:] and not settled and _follows(column, people) else "ignored"
            )
            draft.give([column.name], role, reason)
            draft.notes.append(("column", f"{column.name!r} is no rater. {reason}"))
        elif gold and any(column.labels.fits(c.labels) for c in raters or others):
            _as_truth(column, others, draft, known)
    true = [c for c in draft.free() if names_the_truth(c.name) or names_a_person(c.name)]
    true = [
        each for each in true if any(each.labels.fits(c.labels) for c in picked if c is not each)
    ]
    by_stem: dict[str, list[Column]] = {}
    for column in picked:
        if column.name not in draft.columns:
            by_stem.setdefault(plain(column.header.stem), []).append(column)

    def preference(column: Column) -> tuple[float, ...]:
        aspect = column.header.aspect
        shared = sum(any(c.header.aspect == aspect for c in own) for own in by_stem.values())
        usual = NAMES["label"].index(key) if (key := plain(column.name)) in NAMES["label"] else 99
        rank = OF_LABELS.index(aspect) if aspect in OF_LABELS else 9
        alike = all(column.labels.fits(each.labels) for each in true)
        return not column.sample, not alike, column.holds_replies, -shared, usual, rank

    best = [min(own, key=preference) for own in by_stem.values()]
    for column in (each for own in by_stem.values() for each in own if each not in best):
        draft.give([column.name], "field", "Another column has the same rater's labels.")
    return best


def _worked_out(column: Column, raters: list[Column]) -> str | None:
    if not raters[1:] or any(axis_named(each.header.stem) == "criterion" for each in raters):
        return None
    if SUMMARY_LIKE.fullmatch(plain(column.name)):
        return "By its name, it sums up the others."
    if axis_named(raters[0].header.stem) != "rater":
        return None
    if _follows(column, raters) or _follows(column, [c for c in raters if names_a_person(c.name)]):
        return "It settles the others' labels."
    first, second = (each.head for each in raters[:2])
    agreeing = pd.crosstab(first == second, column.head).astype(bool)
    if agreeing.shape == (2, 2) and agreeing.sum(axis=None) == 2 and len(first) >= _FEWEST_SETTLED:
        return "It says whether two others agree."
    return None


def _follows(column: Column, raters: list[Column]) -> bool:
    """Whether it has the raters' commonest label wherever they have one, and is no copy."""
    if not raters[1:] or any(column.head.equals(each.head) for each in raters):
        return False
    votes = pd.concat([each.head for each in raters], axis=1)
    filled, same = (votes != "").sum(axis=1), votes.eq(column.head, axis=0).sum(axis=1)
    judged = (filled > 1) & (column.head != "")
    # Two raters seldom outvote a good third, so it takes more rows to tell.
    enough = judged.sum() >= _FEWEST_SETTLED * (1 if filled.max() > 2 else 10)
    return bool(enough and (2 * same >= filled)[judged].all())


def _as_truth(column: Column, others: list[Column], draft: Draft, known: Known) -> None:
    rated = any(axis_named(each.header.stem) == "rater" for each in others)
    criteria = not rated and any(axis_named(each.header.stem) == "criterion" for each in others)
    taken = draft.having("truth") or any(
        names_the_truth(each.name) and each.labels.fits(column.labels) for each in draft.free()
    )
    differs = known.differs(draft, column.name)
    if criteria or taken or differs or all(column.head.equals(each.head) for each in others):
        return
    draft.give([column.name], "truth", "By its name, beside the raters' columns.")
    if differs is None and not (rated and plain(column.name) == "label"):
        question = f"Is the column {column.name!r} the truth? It was read so."
        rater = Remedy("It is a judge", {"role": {column.name: "ratings"}})
        draft.ask("open-axis", column.name, question, rater)
