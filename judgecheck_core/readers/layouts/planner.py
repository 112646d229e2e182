"""The plan for all of the files. This package is the only place that guesses."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import (
    OTHER_LAYOUTS,
    RATING_LAYOUTS,
    ROLES,
    StoredPlan,
    TablePlan,
    stored_plan,
    stored_table,
)
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.exports import EXPORTS
from judgecheck_core.readers.formats.tables import UNNAMED
from judgecheck_core.readers.layouts.columns import Vocabulary
from judgecheck_core.readers.layouts.guess import Guess, Guesser, rater_of_file
from judgecheck_core.readers.layouts.stated import NAMING, names_in, stated_for
from judgecheck_core.readers.layouts.systems import keyed_by_system
from judgecheck_core.readers.layouts.wide import named_as_rater
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import ANY_JUDGES, MODEL_LIKE, OUTPUT_LIKE, RATER_LIKE, plain
from judgecheck_core.readers.parts import Part

FORMATS = (*RATING_LAYOUTS, *EXPORTS)
LAYOUTS = (*FORMATS, *OTHER_LAYOUTS)


def holds_ratings(plan: TablePlan) -> bool:
    return plan.layout in FORMATS or bool(plan.having("ratings"))


def require_known_words(settings: Settings) -> None:
    if settings.format not in (None, *FORMATS):
        raise InputError(
            flag("format") + f" must be one of {', '.join(FORMATS)}, not {settings.format!r}."
        )
    saved = [each.get("layout", "long") for each in settings.plan.get("files", {}).values()]
    if wrong := [
        w for w in (*settings.role.values(), *saved) if w not in (*ROLES, *LAYOUTS, "probes")
    ]:
        raise InputError(
            flag("role") + f": {wrong[0]!r} is no role. A column may be {', '.join(ROLES)}. A file "
            f"may be {', '.join(LAYOUTS)}."
        )


def plan_parts(parts: Sequence[Part], settings: Settings) -> tuple[list[Guess], StoredPlan]:
    """The plans; and those of the saved plans that say something other than today's guess."""
    guesses = _planned(parts, settings)
    _require_keys(guesses, settings)
    if not settings.plan:
        return guesses, {}
    unaided: list[Guess | None] = [None] * len(parts)
    with suppress(InputError):
        unaided = [*_planned(parts, replace(settings, plan={}))]
    merged, departures = [], []
    for guess, usual in zip(guesses, unaided, strict=True):
        same = usual and stored_table(usual.plan) == stored_table(guess.plan)
        if settings.plan.get("remarks_last") and _numbered_beside_remarks(guess):
            guess, same = replace(guess, plan=replace(guess.plan, remarks_last=True)), False
        merged.append(usual if usual and same else _with_reasons(guess, usual))
        departures += [] if same else [guess.plan]
    return merged, stored_plan(departures)


def _numbered_beside_remarks(guess: Guess) -> bool:
    last = guess.columns.frame.columns[-1:]
    return not guess.plan.having("item") and any(name.startswith(UNNAMED) for name in last)


def _with_reasons(guess: Guess, usual: Guess | None) -> Guess:
    """A saved role that the guess would give too was no choice of the user's."""
    if usual is None:
        return guess
    guessed = {(each.name, each.role): each for each in usual.plan.columns}
    columns = tuple(guessed.get((each.name, each.role), each) for each in guess.plan.columns)
    why = (usual if usual.plan.layout == guess.plan.layout else guess).plan
    return replace(
        guess, plan=replace(guess.plan, columns=columns, reason=why.reason, chosen=why.chosen)
    )


def _planned(parts: Sequence[Part], settings: Settings) -> list[Guess]:
    guesses = _settled(parts, settings, [True] * len(parts))
    # With no other ratings, a file is not passed over for its folder, nor then for its name.
    plans = [each.plan for each in guesses if holds_ratings(each.plan)]
    evident = any(each.sure and holds_ratings(each.plan) for each in guesses)
    if not evident and sum(len(plan.having("ratings")) for plan in plans) < 2:
        guesses = _settled(parts, settings, [not each.table.aside for each in parts])
    if not any(holds_ratings(each.plan) for each in guesses):
        guesses = _settled(parts, settings, [False] * len(parts))
    rating = [(p, g) for p, g in zip(parts, guesses, strict=True) if holds_ratings(g.plan)]
    unnamed = [
        guess for part, guess in rating if rating[1:] and _has_one_unnamed_rater(part, guess)
    ]
    folders = Counter(PurePosixPath(each.plan.file).parent for each in unnamed)
    for guess in unnamed:
        file = guess.plan.file
        if not stated_for(guess.columns.table, settings).saved:
            guess.plan = replace(
                guess.plan, rater=rater_of_place(file, folders[PurePosixPath(file).parent] == 1)
            )
    if len(rating) == 1 and not stated_for((lone := rating[0][1]).columns.table, settings).saved:
        lone.plan = _named_after_its_column(lone.plan)
    keyed = keyed_by_system([(each.plan, each.columns) for each in guesses], settings)
    return [replace(guess, plan=plan) for guess, plan in zip(guesses, keyed, strict=True)]


def _names_a_rater(column: str) -> bool:
    return bool(RATER_LIKE.search(column)) and not ANY_JUDGES.fullmatch(plain(column))


def _named_after_its_column(plan: TablePlan) -> TablePlan:
    """A column such as agent_judge names the only judge better than its file does."""
    labels = plan.having("label")
    named = (
        plan.rater == rater_of_file(plan.file) and len(labels) == 1 and _names_a_rater(labels[0])
    )
    return replace(plan, rater=labels[0]) if named else plan


def _has_one_unnamed_rater(part: Part, guess: Guess) -> bool:
    """Several such files are told apart by their names."""
    columns = guess.plan.having("ratings")
    unnamed = [n for n in columns if not _names_a_rater(n)]
    lone = len(columns) == 1 and guess.plan.layout == "wide" and unnamed
    return bool(lone or guess.plan.rater or (part.export and part.export.anonymous))


def rater_of_place(file: str, alone: bool = True) -> str:
    """In `claude/results.jsonl`, the folder names the rater. A date names nobody."""
    name = rater_of_file(file)
    folders = [
        each for each in PurePosixPath(file).parent.parts if not re.fullmatch(r"[\d\W_T]+", each)
    ]
    if not folders or MODEL_LIKE.search(name):
        return name
    generic = alone and (OUTPUT_LIKE.search(name) or MODEL_LIKE.search(folders[-1]))
    return folders[-1] if generic or re.match(r"(part|shard|chunk|batch)[\W_]?\d", name) else name


def _settled(parts: Sequence[Part], settings: Settings, by_place: list[bool]) -> list[Guess]:
    """Each table is planned alone. One that could hold either ratings or fields is then held
    against the labels of the others, the likeliest first."""
    guesses = [Guesser(p, settings).guess(b) for p, b in zip(parts, by_place, strict=True)]
    known = _labels_in(
        [(part, each) for part, each in zip(parts, guesses, strict=True) if each.sure]
    )
    unsure = [place for place, each in enumerate(guesses) if not each.sure]
    for place in sorted(
        unsure, key=lambda place: _likeness_to_ratings(guesses[place]), reverse=True
    ):
        if known:
            guesses[place] = Guesser(parts[place], settings, known).guess(by_place[place])
        known = known or _labels_in([(parts[place], guesses[place])])
    return guesses


def _likeness_to_ratings(guess: Guess) -> tuple[int, int, int]:
    names = guess.plan.having("ratings", "label")
    return sum(map(named_as_rater, names)), len(names), len(guess.columns.frame)


def _labels_in(planned: list[tuple[Part, Guess]]) -> Vocabulary | None:
    words = []
    for part, guess in planned:
        if part.export and len(part.export.ratings):
            words.append(guess.columns.vocabulary_of(part.export.ratings["label"]))
        elif guess.plan.layout == "raters-as-rows":
            words += map(guess.columns.vocabulary, guess.columns.table.columns[-50:])
        else:
            words += map(guess.columns.vocabulary, guess.plan.having("label", "ratings")[:50])
    known = Vocabulary([]).joined(*words)
    return known if known.keys else None


def _require_keys(guesses: list[Guess], settings: Settings) -> None:
    """A key that no file has is a typo, and must not fall back to a guess."""
    columns = [each.columns for each in guesses]
    for setting in NAMING:
        if setting == "item_key" and any(each.find(settings.item_key or "") for each in columns):
            continue
        # An export's adapter knows its own columns, and a review's truth replaces the key's file.
        exported = setting == "label_key" and any(each.plan.layout in EXPORTS for each in guesses)
        reviewed = setting == "truth_key" and any(
            {"weight", "origin"} <= set(each.table.columns) for each in columns
        )
        for key in () if exported or reviewed else names_in(setting, settings):
            if not any(each.find(key) for each in columns):
                names = dict.fromkeys(name for each in columns for name in each.table.columns)
                raise InputError(
                    flag(setting) + f": no file has a column {key!r}. They have: {some(names, 20)}."
                )
