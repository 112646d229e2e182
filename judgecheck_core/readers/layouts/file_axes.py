"""What the files, sheets and folders of ratings are: raters, criteria, systems or runs."""

import re
from collections import Counter
from itertools import combinations
from pathlib import PurePosixPath

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import Axis
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.layouts.column_axes import is_any_judge
from judgecheck_core.readers.layouts.draft import Draft
from judgecheck_core.readers.layouts.naming import IN_WORDS, Side, two_sides
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    ANSWERS,
    MODEL_LIKE,
    NAMES,
    QUESTIONS,
    axis_named,
    names_a_judge,
    plain,
)

# The rater where neither a column nor the file's name says who judged.
ANY_JUDGE = "judge"
# Files with such a name take their rater from their folder.
_OUTPUT_LIKE = re.compile(
    r"result|out(put|$|[\W_])|verdict|score|label|rating|prediction|judg|eval|data|run|response",
    re.IGNORECASE,
)
_SHARD = re.compile(r"(part|shard|chunk|batch)[\W_]?\d")
_NUMBERED_RUN = re.compile(r"(?<![a-z])run[\W_]?\d", re.IGNORECASE)
_VERSION = re.compile(
    r"prompt|system|variant|model|agent|baseline|(?<![a-z])v\d|\db\b", re.IGNORECASE
)
_MOST_COMPARED, _ROWS_COMPARED = 12, 5000


def rater_of_place(file: str, alone: bool = True) -> str:
    """In `claude/results.jsonl`, the folder names the rater. A date names nobody."""
    name = re.sub(r"^verdicts-(?=.)", "", stem(file))
    folders = [n for n in PurePosixPath(file).parent.parts if not re.fullmatch(r"[\d\W_T]+", n)]
    if not folders or MODEL_LIKE.search(name):
        return name
    generic = alone and (_OUTPUT_LIKE.search(name) or MODEL_LIKE.search(folders[-1]))
    return folders[-1] if generic or _SHARD.match(name) else name


def lacks_a_rater(draft: Draft, among_others: bool = True) -> bool:
    if draft.part.export:
        return among_others and bool(draft.part.export.anonymous)
    columns = draft.having("ratings")
    if draft.having("rater") or draft.having("label") or not columns:
        return not draft.having("rater")
    unnamed = is_any_judge(columns[0]) or axis_named(columns[0]) != "rater"
    return among_others and len(columns) == 1 and unnamed


def give_file_axes(tables: list[Draft]) -> None:
    """`tables` hold the ratings."""
    unnamed = [each for each in tables if lacks_a_rater(each, len(tables) > 1)]
    folders = Counter(PurePosixPath(each.file).parent for each in unnamed)
    for draft in unnamed:
        alone = folders[PurePosixPath(draft.file).parent] == 1
        draft.rater = rater_of_place(draft.file, alone and len(tables) > 1)
        if not MODEL_LIKE.search(draft.rater):
            draft.rater = _model_that_replied(draft) or draft.rater
    if len(tables) == 1 and unnamed:
        _name_the_only_judge(tables[0])
    tables = [each for each in tables if not each.part.export and not each.frame.empty]
    if len(tables) < 2 or (stated := tables[0].stated.files_are) == "rater":
        return
    sides, taken = _sides(tables), _taken(tables)
    placed: dict[Axis, Side] = {}
    for side in sides:
        names = set(side.values())
        axis, uses = Counter(map(axis_named, names)).most_common(1)[0]
        # A date that all of the names share sets no run apart.
        numbers = {re.sub(r"\D", "", name) for name in names}
        axis = None if axis == "run" and len(numbers) == 1 and any(numbers) else axis
        if axis in ("criterion", "run") and axis not in taken and uses == len(names):
            placed.setdefault(axis, side)
    if stated and stated not in placed:
        if not sides:
            raise InputError(f"{flag('files_are')}: the files' names do not tell them apart.")
        placed = {axis: side for axis, side in placed.items() if sides[1:]}
        rest = [side for side in sides if side not in placed.values()] or sides
        placed[stated] = min(rest, key=_share_of_judges) if unnamed else rest[-1]
    _apply(tables, sides, placed)
    if not stated and not tables[0].settings.duplicates:
        _explain_clashes(tables, sides, placed, taken)


def give_run_folders(drafts: list[Draft], rated: list[Draft]) -> None:
    """Each run is read by itself. Its only judge, if that has no name, is the first run's."""
    by_run: dict[str, list[Draft]] = {}
    for draft in drafts:
        folders = PurePosixPath(draft.file).parts[:-1]
        run = next((each for each in folders if each in draft.settings.run_folders), "")
        by_run.setdefault(run, []).append(draft)
    lone = None
    for run, own in sorted(by_run.items(), key=lambda each: bool(each[0])):
        tables = [each for each in own if each in rated]
        give_file_axes(tables)
        follow_places([each for each in own if each.layout in ("truth", "items")], tables)
        if len(tables) == 1 and tables[0].rater:
            tables[0].rater = lone = lone or (ANY_JUDGE if run else tables[0].rater)
        for draft in own if run else ():
            draft.place = draft.place | {"run": run}


def _model_that_replied(draft: Draft) -> str | None:
    """A batch API's file is named for its job, and each reply names its model."""
    if not {"customid", "key", "recordid"} & set(map(plain, draft.having("item"))):
        return None
    models = (draft.profile[n].sample for n in draft.names if re.search(r"\.model(Version)?$", n))
    return next((next(iter(each)) for each in models if len(each) == 1), None)


def _name_the_only_judge(draft: Draft) -> None:
    """A column such as agent_judge names it better than its file does."""
    labels = draft.having("label")
    if len(labels) == 1 and axis_named(labels[0]) == "rater" and not is_any_judge(labels[0]):
        draft.rater = labels[0]
    elif any(draft.columns[name].place for name in labels) and not names_a_judge(draft.rater or ""):
        draft.rater = ANY_JUDGE


def _share_of_judges(side: Side) -> float:
    return sum(map(names_a_judge, side.values())) / len(side)


def _sides(tables: list[Draft]) -> list[Side]:
    """The parts of the files' paths that differ: folders, workbooks, and their own names."""
    paths = {}
    for draft in tables:
        book = PurePosixPath(draft.file.removesuffix(f":{stem(draft.file)}"))
        paths[draft.file] = [*book.parent.parts, book.stem, stem(draft.file)]
    depth = min(map(len, paths.values()))
    sides = [{file: path[n] for file, path in paths.items()} for n in range(-depth, 0)]
    sides = [s for n, s in enumerate(sides) if len(set(s.values())) > 1 and s not in sides[:n]]
    if len(sides) == 1 and (halves := two_sides(sorted(set(sides[0].values())))):
        parted = [{file: half[name] for file, name in sides[0].items()} for half in halves]
        if all(all(side.values()) and len(set(side.values())) > 1 for side in parted):
            return parted
    return sides


def _taken(tables: list[Draft]) -> set[str]:
    """The axes that columns give already."""
    columns = [each for draft in tables for each in draft.columns.values()]
    taken = {each.role for each in columns} | {axis for each in columns for axis in each.place}
    return taken | {"run" for each in columns if plain(each.name) in NAMES["run"][:5]}


def _apply(tables: list[Draft], sides: list[Side], placed: dict[Axis, Side]) -> None:
    rest = [side for side in sides if side not in placed.values()]
    for draft in tables if placed else ():
        draft.place = {axis: side[draft.file] for axis, side in placed.items()}
        if draft.rater:
            draft.rater = max(rest, key=_share_of_judges)[draft.file] if rest else ANY_JUDGE


def _explain_clashes(
    tables: list[Draft], sides: list[Side], placed: dict[Axis, Side], taken: set[str]
) -> None:
    """Two files in which a rater labels the same items differently differ in something else."""
    for first, second in combinations(tables[:_MOST_COMPARED], 2):
        if first.place != second.place or not (first.having("item") and second.having("item")):
            continue
        answers = [name for name in first.names if _is_the_answer(first, name)]
        answered = bool(answers) and _clash(first, second, answers)
        same = first.rater == second.rater and _clash(
            first, second, first.having("label", "ratings")
        )
        free = [s for s in sides if s[first.file] != s[second.file] and s not in placed.values()]
        if not (answered or same) or not free or "run" in taken:
            continue
        side = min(free, key=_share_of_judges)
        names = sorted(set(side.values()))
        ranked: list[Axis] = ["criterion", "system", "run"]
        if answered or any(MODEL_LIKE.search(each) or _VERSION.search(each) for each in names):
            ranked.insert(0, "system")
        if all(map(_NUMBERED_RUN.search, names)) and not answered:
            ranked.insert(0, "run")
        ranked = [each for each in dict.fromkeys(ranked) if each not in (*taken, *placed)]
        if not ranked:
            return
        _apply(tables, sides, placed | {ranked[0]: side})
        evident = same and (answered or any(axis_named(each) == ranked[0] for each in names))
        others = ranked[1:] if same else ["rater", *ranked[1:]]
        if not evident:
            first.ask(
                "open-axis",
                "files",
                f"What are {some(names, 4)}? They were read as {IN_WORDS[ranked[0]]}.",
                *(Remedy(f"They are {IN_WORDS[each]}", {"files_are": each}) for each in others),
            )
        return


def _is_the_answer(draft: Draft, name: str) -> bool:
    """Whether a column holds what was judged. In a judge's file, a response may be its own."""
    words = {plain(each.split(".")[-1]) for each in draft.having("field", "item")}
    own = plain(name.split(".")[-1])
    others = not draft.rater or own in ("answer", "actualoutput") or draft.having("label")[1:]
    return own in words and own in ANSWERS and bool(others) and bool(words & set(QUESTIONS))


def _clash(first: Draft, second: Draft, names: list[str]) -> bool:
    """Whether rows with the same keys often differ in these columns."""
    keys = first.having("item", "rater", "criterion", "system", "repeat", "order")
    names = [name for name in names if name in first.frame and name in second.frame]
    if not names or not set(keys) <= set(first.names) & set(second.names):
        return False
    a, b = (each.frame[[*keys, *names]].drop_duplicates(keys) for each in (first, second))
    both = pd.merge(a.head(_ROWS_COMPARED), b, on=keys).iloc[:, len(keys) :].to_numpy()
    own, other = both[:, : len(names)], both[:, len(names) :]
    differing = ((own != other) & (own != "") & (other != "")).any(axis=1)
    return 2 * len(both) >= min(len(a), len(b), _ROWS_COMPARED) and differing.mean() >= 0.1


def follow_places(others: list[Draft], tables: list[Draft]) -> None:
    """A file of truth such as `gold/tone.csv` is on the criterion that its name has."""
    places = {(axis, part) for draft in tables for axis, part in draft.place.items()}
    for draft in tables:
        places |= {("criterion", name) for name in draft.criteria()}
    for draft in others:
        path = plain(draft.file.removesuffix(PurePosixPath(draft.file).suffix))
        for axis, part in sorted(places, key=lambda each: (len(each[1]), each)):
            if len(plain(part)) > 1 and plain(part) in path and axis not in _taken([draft]):
                draft.place[axis] = part
