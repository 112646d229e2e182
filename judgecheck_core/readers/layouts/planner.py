"""The plan for all of the files. This package is the only place that guesses."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from judgecheck_core.model.errors import message_of
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.plan import OTHER_LAYOUTS, RATING_LAYOUTS, stored_table
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.exports.signatures import EXPORTS
from judgecheck_core.readers.formats.sources import SUFFIXES, is_hidden
from judgecheck_core.readers.layouts.candidates import ENOUGH, name_evidence
from judgecheck_core.readers.layouts.draft import BY_NAME, Draft, Known
from judgecheck_core.readers.layouts.file_axes import (
    follow_places,
    give_file_axes,
    give_run_folders,
    lacks_a_rater,
    rater_of_place,
)
from judgecheck_core.readers.layouts.guess import guess, purpose_by_place
from judgecheck_core.readers.layouts.people import are_people, give_lone_person
from judgecheck_core.readers.layouts.profile import Profile
from judgecheck_core.readers.layouts.stated import saved_for, stated_for
from judgecheck_core.readers.names import MODEL_LIKE, names_the_truth, plain
from judgecheck_core.readers.parts import Part

FORMATS = (*RATING_LAYOUTS, *EXPORTS)
LAYOUTS = (*FORMATS, *OTHER_LAYOUTS)
_PACKED = (".gz", ".zip", ".bz2", ".zst")
_LONGEST_LEGEND, _NAMES_WEIGHED = 20, 100


def holds_ratings(draft: Draft) -> bool:
    return (draft.layout in FORMATS or bool(draft.having("ratings"))) and not draft.problem


def plan_parts(parts: Sequence[Part], settings: Settings, all_rate: bool = False) -> list[Draft]:
    """A draft for each part. With `all_rate`, a person's labels are never taken for the truth."""
    mapping = settings.map | dict.fromkeys(filter(None, [settings.not_applicable]), "")
    profiles = {part: Profile(part.table, mapping) for part in parts}
    drafts, known = _drafted(profiles, settings, ())
    # With no other ratings, a file is not passed over for its folder, nor then for its name.
    evident = any(_is_evident(each) or each.having("ratings")[1:] for each in known.tables)
    aside = any(part.table.aside and part.table.columns for part in parts)
    if aside and (not evident or are_people(known.tables)):
        drafts, known = _drafted(profiles, settings, ("ignored",))
    if not known.tables and any(purpose_by_place(each)[0] for each in drafts):
        drafts, known = _drafted(profiles, settings, OTHER_LAYOUTS)
    if not all_rate and not any(each.having("truth") and not each.is_a_review for each in drafts):
        give_lone_person(known.tables)
    rated = [each for each in drafts if holds_ratings(each)]
    if settings.run_folders:
        give_run_folders(drafts, rated)
    else:
        give_file_axes(rated)
        follow_places([each for each in drafts if each.layout in ("truth", "items")], rated)
    for draft in drafts:
        _ask_if_passed_over(draft, known)
    return [_as_saved(draft, known) for draft in drafts]


def _drafted(
    profiles: dict[Part, Profile], settings: Settings, overruled: Sequence[str]
) -> tuple[list[Draft], Known]:
    """The surest tables of ratings come first, and show what the others' labels look like."""
    known = Known(list(profiles.values()))
    drafts = [_blank(part, profile, settings) for part, profile in profiles.items()]
    purposes = {draft: purpose_by_place(draft) for draft in drafts}
    purposes |= {
        d: ("", "") for d in drafts if purposes[d][0] in overruled and d.part.table.columns
    }

    def sureness(draft: Draft) -> tuple[int, ...]:
        purpose = draft.part.given or draft.stated.layout or purposes[draft][0]
        names, keyed = draft.frame.columns[:_NAMES_WEIGHED], bool(draft.named("item"))
        rating = (draft.profile[name] for name in names if not names_the_truth(name))
        named = any(name_evidence(each, known) >= ENOUGH for each in rating)
        chosen = bool(draft.part.export or draft.having("label", "ratings"))
        long = keyed or draft.frame.size > 3 * _LONGEST_LEGEND
        return (
            purpose not in OTHER_LAYOUTS,
            chosen,
            long,
            named + (named and keyed),
            draft.frame.size,
        )

    for draft in sorted(drafts, key=sureness, reverse=True):
        guess(draft, known, *purposes[draft])
        if known.tables and holds_ratings(draft) and not _belongs(draft, known):
            draft.set_aside("No column joins it to the other files' items.")
        # What only a saved plan makes sense of must still be known to the tables after it.
        read = (
            draft if holds_ratings(draft) or draft.layout == "ignored" else _as_saved(draft, known)
        )
        if holds_ratings(read):
            known.add(read)
    for draft in drafts if known.tables and not settings.format else ():
        # Without a column of ids it may be a tab of notes, which must not stop the reading.
        if draft.problem and not (_is_evident(draft) or purposes[draft][0] or draft.part.given):
            draft.set_aside("It is not clearly a table of ratings.")
    return drafts, known


def _blank(part: Part, profile: Profile, settings: Settings) -> Draft:
    return Draft(part, profile, settings, stated_for(profile, settings))


def _is_evident(draft: Draft) -> bool:
    """Whether it is a table of ratings by its own columns' names."""
    keyed = draft.having("item") and (draft.having("label", "rater") or draft.named("label"))
    return bool(draft.part.export or draft.stated.layout or keyed)


def _belongs(draft: Draft, known: Known) -> bool:
    if _is_evident(draft) or draft.layout == "raters-as-rows" or draft.frame.empty:
        return True
    if not draft.having("item"):
        return not any(each.having("item") for each in known.tables)
    alike = any(draft.part.table.columns == each.part.table.columns for each in known.tables)
    return alike or known.share_items(draft) or len(draft.frame) > _LONGEST_LEGEND


def _ask_if_passed_over(draft: Draft, known: Known) -> None:
    """A judge's file that gives no rater is always a doubt."""
    if holds_ratings(draft) or draft.layout not in ("ignored", "items") or draft.plan().chosen:
        return
    file, name = draft.file, rater_of_place(draft.file)
    raters = {plain(n) for table in known.tables for n in (table.rater or "", *table.raters())}
    cause = f"It looks like a judge's ratings, and gives no rater. {draft.reason}"
    if not draft.part.table.columns and not draft.part.export:
        *inner, last = PurePosixPath(file).suffixes or [""]
        packed = last in _PACKED and set(inner) & set(SUFFIXES)
        named = MODEL_LIKE.search(file) and last in (*SUFFIXES, ".txt", "")
        if (
            (packed or named)
            and not is_hidden(file)
            and not any(r and r in plain(file) for r in raters)
        ):
            advice = "Put it beside the other files, as CSV or JSON Lines"
            draft.doubts.append(doubt("unused-ratings", file, file, cause, advice))
        return
    # What was passed over for its place has not been looked at yet.
    placed = draft.layout == "ignored" and not draft.problem and purpose_by_place(draft)[0]
    read = guess(_blank(draft.part, draft.profile, draft.settings), known) if placed else draft
    labels = [draft.profile[n].labels for n in read.having("label", "ratings")]
    if holds_ratings(read):
        new = set(map(plain, [name] if lacks_a_rater(read) else read.raters())) - raters
        if new and (read.part.export or any(each.fits(known.labels) for each in labels)):
            draft.ask(
                "unused-ratings", file, cause, Remedy("Read it", {"role": {file: read.layout}})
            )
        return
    siblings = [set(each.names) for each in known.tables if each.rater]
    alike = any(2 * len(each & set(draft.names)) > len(each) for each in siblings)
    named = bool(siblings and MODEL_LIKE.search(name)) and plain(name) not in raters
    fitting = draft.layout == "ignored" and any(
        draft.profile[n].labels.fits(known.labels) for n in draft.names
    )
    long = len(draft.frame) > _LONGEST_LEGEND
    if not placed and draft.reason != BY_NAME and (named or alike or (fitting and long)):
        advice = message_of(read.problem) if read.problem else "Give it a column of labels"
        ignore = Remedy("Leave it out", {"role": {file: "ignored"}})
        draft.doubts.append(doubt("unused-ratings", file, file, f"{cause} {advice}", ignore))


def _as_saved(usual: Draft, known: Known) -> Draft:
    """The guess, unless a saved plan says something else."""
    part, settings = usual.part, usual.settings
    saved = saved_for(part.table, settings)
    if not saved or (not usual.stops and stored_table(usual.plan()) == saved):
        return usual
    draft = Draft(part, usual.profile, settings, stated_for(usual.profile, settings, saved))
    guess(draft, known)
    same_file = draft.stated.saved and "layout" in saved
    if holds_ratings(draft) and (lacks_a_rater(draft) or "rater" in saved):
        own = None if same_file and draft.having("ratings") else usual.rater
        lacking = rater_of_place(part.file, False) if lacks_a_rater(draft, False) else None
        draft.rater = saved.get("rater") or own or lacking
    follows = draft.stated.saved and not (settings.files_are or settings.run_folders)
    draft.place = saved.get("place", {}) if follows else usual.place
    draft.true_rater = saved.get("true_rater")
    # A saved role that the guess would give too was no choice of the user's.
    for name, column in draft.columns.items():
        guessed = usual.columns.get(name)
        if guessed and guessed.role == column.role:
            draft.columns[name] = replace(column, reason=guessed.reason, chosen=guessed.chosen)
    unchanged = {name for name, column in draft.columns.items() if not column.chosen}
    draft.doubts = [each for each in usual.doubts if each.subject in unchanged]
    draft.reason = usual.reason if usual.layout == draft.layout else draft.reason
    draft.departs = usual.stops or stored_table(usual.plan()) != stored_table(draft.plan())
    return draft
