"""The items to judge, and the part of each that a judge sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.layouts.draft import Draft
from judgecheck_core.readers.layouts.planner import plan_parts
from judgecheck_core.readers.layouts.profile import Profile
from judgecheck_core.readers.log import ReadLog, some, where
from judgecheck_core.readers.names import names_an_output
from judgecheck_core.readers.parts import parts_of

# A judge sees these and no others, so that no truth, author or earlier verdict reaches it.
_CONTEXT = (
    "input",
    "prompt",
    "question",
    "instruction",
    "context",
    "criteria",
    "title",
    "file",
    "line",
    "code",
    "diff",
)
_ANSWERS = ("output", "response", "answer", "description", "text", "messages")


@dataclass(frozen=True)
class Item:
    id: str
    fields: dict[str, str]
    context: tuple[tuple[str, str], ...]
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Items:
    rows: tuple[Item, ...]
    shown: tuple[str, ...]
    hidden: tuple[str, ...]


def read_items(source: Source, pairwise: bool = False, show: Sequence[str] = ()) -> Items:
    draft = _table(source)
    if unknown := [name for name in show if not draft.profile.find(name)]:
        raise InputError(flag("show") + f": {source.name} has no field {some(unknown)}.")
    frame, (context, answers, hidden) = draft.frame, _parts(draft, pairwise, show)
    if not answers:
        listed = some(frame.columns, 12)
        raise InputError(
            f"{source.name} needs the fields output_1 and output_2. It has {listed}."
            if pairwise
            else f"{source.name} has no field such as output. Choose what the judges see from "
            f"{some(hidden, 12)} with {flag('show')}."
        )
    fields = frame.drop(columns=draft.having("item")).to_dict("records")
    rows = tuple(
        Item(
            item,
            {str(name): value for name, value in own.items()},
            tuple((name, row[name]) for name in context if row[name]),
            tuple(row[name] for name in answers),
        )
        for item, own, row in zip(draft.ids(), fields, frame.to_dict("records"), strict=True)
    )
    return Items(rows, (*context, *answers), tuple(hidden))


def hidden_fields(source: Source, pairwise: bool = False) -> list[str]:
    """Those that a judge sees only if they are asked for."""
    return _parts(_table(source), pairwise, ())[2]


def _table(source: Source) -> Draft:
    """Strictly, since a row that is lost here is never judged."""
    parts = [p for p in parts_of(replace(source, role="items"), Settings()) if not p.table.aside]
    if len(parts) != 1 or parts[0].table.frame.empty:
        raise InputError(f"{source.name} must hold one table, with a row for each item.")
    ReadLog(strict=True).adopt(parts[0].notes, of_ratings=False)
    (draft,) = plan_parts(parts, Settings())
    if draft.problem:
        # Its own advice is about flags and controls that a run does not have.
        raise InputError(f"{source.name} needs a column named id, different on every row.")
    ids = draft.ids()
    if len(wrong := ids[(ids == "") | ids.duplicated()]):
        raise InputError(
            f"{where(source.name, wrong.index[0])}: the id {wrong.iloc[0]!r} is empty or used "
            "twice."
        )
    return draft


def _parts(
    draft: Draft, pairwise: bool, show: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """The fields that are context, those that are judged, and those that are hidden."""
    columns, names = draft.profile, list(draft.frame.columns)
    wanted = [columns.find(name) for name in (*_CONTEXT, *(() if pairwise else _ANSWERS), *show)]
    answers = _answer_columns(columns, pairwise)
    if not (answers or pairwise):
        shown = [name for name in names if name in map(columns.find, show)]
        # Failing a name, an answer is a text that stands after what it answers.
        answers = sorted(shown, key=lambda n: (names_an_output(n), columns[n].is_prose))[-1:]
    context = [
        n for n in names if n not in answers and (n in wanted or n.split(".")[0] in _CONTEXT)
    ]
    seen = (*context, *answers, *draft.having("item"))
    return context, answers, [name for name in names if name not in seen]


def _answer_columns(columns: Profile, pairwise: bool) -> list[str]:
    endings = (("_1", "_2"), ("_a", "_b")) if pairwise else (("",),)
    for word in _ANSWERS:
        for slots in endings:
            found = [name for slot in slots if (name := columns.find(word + slot))]
            if len(found) == len(slots):
                return found
    return []
