"""Files and columns that were not used, and look as if they should have been."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import label_counts
from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.formats.sources import SUFFIXES, is_hidden
from judgecheck_core.readers.layouts.columns import Vocabulary, is_free_text
from judgecheck_core.readers.layouts.guess import Guess, Guesser
from judgecheck_core.readers.layouts.planner import holds_ratings, rater_of_place
from judgecheck_core.readers.layouts.wide import named_as_rater
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    DERIVED,
    DESCRIPTIVE,
    GOLD_LIKE,
    MODEL_LIKE,
    NAMES,
    VERDICT_WORDS,
    YES_OR_NO,
    plain,
)
from judgecheck_core.readers.parts import Part, along, paths_in
from judgecheck_core.readers.spelling import (
    NO_VERDICT,
    bare_key,
    item_ids,
    label_key,
    number,
    numbers,
)

_SAMPLE_ROWS = 5000
_MOST_LABELS_OF_A_RIVAL = 25
_FEWEST_ROWS = 5
# Of the items that guessing the commonest label gets wrong, the share that a column must get right.
_RELATED = 0.3
# Such as 85%, 7 pts or (1.5).
_DRESSED_NUMBER = r"[(+-]?\d[\d.,]*-? ?[)%a-zA-Z]{0,6}"
_OF_THE_ITEM = re.compile(r"(is|has|was|contains|needs)([\W_]|[A-Z])")


def unused_doubts(
    parts: Sequence[Part], guesses: Sequence[Guess], panel: Panel, settings: Settings
) -> Iterator[Finding]:
    panels = list(panel.criteria.values()) or [panel]
    known = Vocabulary(
        [label_key(label) for each in panels for label in each.labels[:_SAMPLE_ROWS]]
    )
    copied = not settings.label_key and all(map(_never_differs, panels))
    copies = list(_of_copies(guesses, panel)) if copied else []
    yield from copies
    for part, guess in zip(parts, guesses, strict=True):
        if guess.plan.layout == "ignored":
            if not guess.plan.chosen:
                yield from _of_file(part, guess, known, panel, settings)
            continue
        fields = [c.name for c in guess.plan.columns if c.role == "field" and not c.chosen]
        if not guess.columns.given("label") and not part.export and not copies:
            yield from _of_columns(guess, fields, panels)
        yield from _of_weights(guess, fields)


def _of_file(
    part: Part, guess: Guess, known: Vocabulary, panel: Panel, settings: Settings
) -> Iterator[Finding]:
    file, frame = part.file, part.table.frame
    message = "It looks like a judge's ratings, and was not read. " + guess.plan.reason
    if not part.table.columns and not part.export:
        name = PurePosixPath(file)
        packed = (
            len(name.suffixes) > 1
            and name.suffixes[-2] in SUFFIXES
            and name.suffix in (".gz", ".zip", ".bz2", ".zst")
        )
        named = MODEL_LIKE.search(file) and name.suffix in (*SUFFIXES, ".txt", "")
        if (
            (packed or named)
            and not is_hidden(file)
            and not any(rater in file for rater in panel.rater_names)
        ):
            yield doubt(
                "unused-ratings",
                file,
                file,
                message,
                "Put it beside the other files, as CSV or JSON Lines",
            )
        return
    read = guess
    with suppress(InputError):
        read = Guesser(part, settings, known).guess(by_place=False)
    if holds_ratings(read.plan):
        labels = read.plan.having("label", "ratings")
        names = {
            *read.plan.having("ratings"),
            *(n for c in read.plan.having("rater") for n in frame[c].unique()),
        }
        names |= set(part.export.ratings.get("rater", ())) if part.export else set()
        new = {name.casefold() for name in names or [rater_of_place(file)]} - {
            name.casefold() for name in panel.rater_names
        }
        if new and (
            part.export
            or any(
                read.columns.vocabulary(n).mostly_in(known) for n in labels if not DERIVED.search(n)
            )
        ):
            yield doubt(
                "unused-ratings",
                file,
                file,
                message,
                "Read it",
                role={file: read.plan.layout},
            )
    elif (
        guess.problem
        and len(frame) >= max(_FEWEST_ROWS, len(panel.items) / 2)
        and any(
            guess.columns.vocabulary(name).mostly_in(known) for name in guess.columns.candidates([])
        )
    ):
        yield doubt(
            "unused-ratings",
            file,
            file,
            message,
            message_of(guess.problem).removesuffix("."),
        )


def _ids(guess: Guess) -> "pd.Series[str] | None":
    item, frame = guess.plan.having("item"), guess.columns.frame
    if guess.plan.having("system-a"):
        return None
    numbered = pd.Series(
        [f"row {n}" for n in range(1, min(len(frame), _SAMPLE_ROWS) + 1)], dtype=str
    )
    return guess.columns.ids(item).head(_SAMPLE_ROWS) if item else numbered


def _of_columns(guess: Guess, fields: list[str], panels: list[Panel]) -> Iterator[Finding]:
    plan, frame = guess.plan, guess.columns.frame.head(_SAMPLE_ROWS)
    for name in fields:
        if guess.columns.repeats_another(name, plan.having("ratings")):
            continue
        if DERIVED.search(name) or _OF_THE_ITEM.match(name):
            continue
        if any(each.unmarked for each in panels) and _like_scores(name, frame[name], guess):
            yield doubt(
                "unused-ratings",
                plan.file,
                name,
                f"The column {name!r} looks like scores, but is read as a description of "
                "the items.",
                "Write them as plain numbers, and read it as a rater",
                role={name: "ratings"},
            )
            continue
        if is_free_text(frame[name]):
            continue
        keys = frame[name].map({each: bare_key(each) for each in frame[name].unique()})
        if not any(_like_ratings(name, keys, guess, each) for each in panels):
            continue
        # Such as the raw reply beside the label, or the label again as true and false.
        if any(_restates(keys, frame[label]) for label in plan.having("label")):
            continue
        role = (
            "truth"
            if GOLD_LIKE.fullmatch(plain(name))
            or (plain(name) in NAMES["label"][:2] and not holds_ratings(plan))
            else "ratings"
        )
        yield doubt(
            "unused-ratings",
            plan.file,
            name,
            f"The column {name!r} looks like "
            f"{'the truth' if role == 'truth' else 'ratings'}, but is read as a "
            "description of the items.",
            f"Read it as {'the truth' if role == 'truth' else 'a rater'}",
            role={name: role},
        )


def _like_scores(name: str, cells: "pd.Series[str]", guess: Guess) -> bool:
    """Where every rater has its own scale, no number is unlike theirs."""
    cells = cells[cells != ""]
    return bool(
        not guess.plan.having("label")
        and (named_as_rater(name) or not DESCRIPTIVE.search(name))
        and cells.nunique() > 2
        and cells.str.fullmatch(_DRESSED_NUMBER).mean() > 0.5
    )


def _restates(keys: "pd.Series[str]", labels: "pd.Series[str]") -> bool:
    commonest = pd.crosstab(labels.to_numpy(), keys.to_numpy()).max(axis=1)
    return len(keys) >= _FEWEST_ROWS and bool(commonest.sum() >= 0.98 * len(keys))


def _like_ratings(name: str, keys: "pd.Series[str]", guess: Guess, panel: Panel) -> bool:
    own = set(keys.unique()) - NO_VERDICT
    labels = {label_key(label) for label in panel.labels}
    if len(own) < 2 or panel.continuous:
        return False
    theirs = keys[keys.isin(own)].isin(labels).mean() >= 0.8
    everyday = own <= YES_OR_NO or all(number(key) is not None for key in own)
    if theirs and not everyday:
        return True
    # Such values describe items just as often, so they must also go with the votes.
    plausible = (
        theirs or own <= YES_OR_NO | VERDICT_WORDS or (own <= {"0", "1"} and len(labels) == 2)
    )
    return bool(
        plausible
        and (named_as_rater(name) or not DESCRIPTIVE.search(name))
        and _related(keys, guess, panel)
    )


def _related(keys: "pd.Series[str]", guess: Guess, panel: Panel) -> bool:
    if (ids := _ids(guess)) is None:
        return False
    codes, names = item_ids(ids)
    rows = panel.items.get_indexer(names)[codes]
    usable = (rows >= 0) & ~keys.isin(NO_VERDICT).to_numpy()
    if usable.sum() < 4 * _FEWEST_ROWS:
        return False
    leading = label_counts(panel.grid[rows[usable]], len(panel.labels)).argmax(axis=1)
    table = pd.crosstab(keys[usable].to_numpy(), leading).to_numpy()
    # The mean share of each leading label that the column's likeliest value for it gets right.
    shares = table / table.sum(axis=0)
    chance = 1 / table.shape[1]
    balanced = shares.max(axis=1).sum() * chance
    luck = 1.5 * np.sqrt(np.mean(1 / table.sum(axis=0)))
    return bool(chance < 1 and (balanced - chance) / (1 - chance) >= max(_RELATED, luck))


def _of_weights(guess: Guess, fields: list[str]) -> Iterator[Finding]:
    if not guess.plan.having("truth") or guess.plan.having("weight"):
        return
    for name in (each for each in fields if re.search(r"weight|^(w|wt|ipw)$", each, re.IGNORECASE)):
        weights = numbers(guess.columns.frame[name][guess.columns.frame[name] != ""])
        if (weights > 0).all() and len(set(weights)) > 1:
            message = f"The column {name!r} was passed over, so every item with truth counts alike."
            yield doubt(
                "unused-weight",
                guess.plan.file,
                name,
                message,
                "Read it as the truth's weight",
                role={name: "weight"},
            )


def _never_differs(panel: Panel) -> bool:
    same = (panel.grid < 0) | (panel.grid == panel.grid.max(axis=1, keepdims=True))
    return bool(same.all() and (panel.ratings_per_item > 1).any())


def _of_copies(guesses: Sequence[Guess], panel: Panel) -> Iterator[Finding]:
    """What every judge says alike is often the dataset's own label."""
    rating = [each for each in guesses if each.plan.having("label") and each.plan.having("item")]
    spare: dict[str, list[pd.DataFrame]] = {}
    for guess in rating:
        frame, ids = guess.columns.frame, guess.columns.ids(guess.plan.having("item"))
        for name in (c.name for c in guess.plan.columns if c.role in ("field", "reasoning")):
            cells = frame[name]
            paths = paths_in(next(iter(cells[cells != ""]), ""))[:_MOST_LABELS_OF_A_RIVAL]
            for path in paths or [[]]:
                values = along(cells, path) if path else cells
                spare.setdefault(".".join([name, *path]), []).append(
                    pd.DataFrame({"id": ids, "value": values})
                )
    labels, rivals = {label_key(label) for label in panel.labels}, {}
    for name, frames in spare.items():
        both = pd.concat(frames).drop_duplicates().query("value != ''")
        few = both["value"].nunique() <= _MOST_LABELS_OF_A_RIVAL and not is_free_text(both["value"])
        if few and not both["id"].is_unique and not DESCRIPTIVE.search(name.rpartition(".")[2]):
            rivals[name] = len(labels & set(map(bare_key, both["value"].unique())))
    if rivals:
        likeliest, read = max(rivals, key=rivals.__getitem__), rating[0].plan.having("label")[0]
        yield doubt(
            "exact-copies",
            rating[0].plan.file,
            read,
            f"The raters never differ in {read!r}, which was read as their labels, but do "
            f"in {some(rivals)}.",
            f"Read {likeliest!r} as the labels, and {read!r} as the truth",
            label_key=[likeliest],
            **({} if panel.truth else {"truth_key": read}),
        )
