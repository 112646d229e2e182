"""The columns that say what a row is about: its item, rater, criterion and system."""

import re

from judgecheck_core.model.errors import SeveralRuns
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import Role
from judgecheck_core.model.systems import SYSTEM, holds_prompts
from judgecheck_core.readers.formats.tables import UNNAMED
from judgecheck_core.readers.layouts.draft import Draft, Known
from judgecheck_core.readers.layouts.naming import IN_WORDS, commonest_axis
from judgecheck_core.readers.layouts.profile import Column
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    ANSWERS,
    CERTAIN_ITEM,
    DESCRIPTIVE,
    MACHINES,
    MODEL_LIKE,
    NAMES,
    ORDERS,
    PEOPLE,
    QUESTIONS,
    RATER_LIKE,
    RESPONDENT,
    axis_named,
    names_a_judge,
    names_a_person,
    plain,
)

_PAIRS = [(word + a, word + b) for word in ("model", "system") for a, b in ("ab", "12")]
_ID = re.compile(r"(^| )(q?id|uuid|key)$")
# These names are common, and mean something else unless their values fit.
_BY_VALUES: dict[Role, set[str]] = {
    "order": {*ORDERS},
    "kind": {*PEOPLE, *MACHINES, *NAMES["truth"]},
}
_RECURS = "The ids recur for each of its values."
_MOST_TRIALS, _FEWEST_COUNTED = 100, 12
# Fewer repeated rows than this are retries, which no other column explains.
_SYSTEMATIC = 0.2


def give_keys(draft: Draft, known: Known) -> None:
    # A tool's "name of the score" often names the judge, and its "evaluator" the criterion.
    for column in draft.named("criterion")[:1]:
        of_judges = commonest_axis(column.sample) == "rater" and not draft.named("rater")
        role: Role = "rater" if of_judges and not draft.having("rater") else "criterion"
        give_once(draft, role, [column] * (not column.is_prose))
    for column in () if draft.stated.before_axes else draft.named("rater"):
        named = [*map(axis_named, column.sample)]
        of_criteria = named.count("criterion") > max(1, len(named) / 2)
        give_once(draft, "criterion", [column] * (of_criteria and _names_raters(column, draft)))
    _pair(draft)
    give_once(draft, "rater", [c for c in draft.named("rater") if _names_raters(c, draft)])
    for role, values in _BY_VALUES.items():
        fitting = [c for c in draft.named(role) if values & set(map(plain, list(c.sample)[:11]))]
        give_once(draft, role, fitting)
    trials = [each for each in draft.named("repeat") if len(each.sample) <= _MOST_TRIALS]
    give_once(draft, "repeat", trials)
    if draft.layout == "raters-as-rows" or _items_are_columns(draft):
        draft.layout = "raters-as-rows"
        give_once(draft, "rater", _respondents(draft) or draft.free())
        return
    _named_system(draft, known)
    if not draft.having("item"):
        draft.give(*_item(draft))
    if draft.having("system-a"):
        draft.give(filter(None, [draft.profile.find("turn")]), "item")
    elif draft.having("item") and not draft.settings.duplicates and draft.layout != "items":
        _explain_recurring_rows(draft)


def give_once(draft: Draft, role: Role, columns: list[Column]) -> None:
    if not draft.having(role):
        draft.give([each.name for each in columns[:1]], role)


def check_kind(draft: Draft) -> None:
    """A column such as annotator_type may tell who gave the truth, and not what the raters are."""
    for name in (each for each in draft.having("kind") if not draft.columns[each].chosen):
        raters, kinds = draft.raters(), set(map(plain, draft.profile[name].sample))
        models = all(map(MODEL_LIKE.search, raters or [draft.file]))
        models &= not kinds & {*MACHINES, *NAMES["truth"]}
        of_another = bool(draft.having("truth") or kinds - {*PEOPLE})
        if (models and of_another) or (raters[1:] and not draft.having("rater")):
            draft.recast(name, "field", "It cannot be said of these raters.")


def _pair(draft: Draft) -> None:
    for names in _PAIRS:
        sides = [draft.profile[n] for n in map(draft.profile.find, names) if n]
        judged = draft.profile.find("winner") or draft.layout == "pairwise"
        named = all(c.sample and not (c.labels.numbers or c.labels.are_verdicts) for c in sides)
        if sides[1:] and (judged or (named and not sides[0].is_prose and len(draft.free()) > 3)):
            give_once(draft, "system-a", sides[:1])
            give_once(draft, "system-b", sides[1:])


def _names_raters(column: Column, draft: Draft) -> bool:
    """In `item, human, judge` the judge is a rater, and not the column that names one."""
    wide = draft.layout == "wide" or (
        "rater" in draft.settings.columns_are and not draft.named("label")
    )
    if wide or column.labels.are_verdicts:
        return False
    ids = _id_columns(draft, column)
    keys = [each.name for each in [*ids[:1], *draft.named("system")[:1]]]
    if draft.having("label") or draft.named("label") or (ids and draft.recurring(*keys) >= 0.5):
        return True
    others = [c for c in draft.free() if c is not column and c not in ids and not c.is_prose]
    if any(column.labels.fits(c.labels) for c in others) and not _ID.search(column.words):
        return False
    # Beside the judges' own columns, it only says who gave the truth.
    judges = [c for c in others if names_a_judge(c.name) and not DESCRIPTIVE.search(c.words)]
    signed = plain(column.name).endswith("by") and not any(map(names_a_judge, column.sample))
    return len(judges) < 2 - (signed or names_a_person(column.name)) and bool(column.sample)


def _id_columns(draft: Draft, besides: Column | None = None) -> list[Column]:
    """The likeliest first."""
    stated = [draft.profile[name] for name in draft.having("item")]
    taken = [besides, *draft.named("rater", "run")]
    spelt = [c for c in draft.free() if _ID.search(c.words) and c not in taken and c.sample]
    return stated or list(dict.fromkeys([*draft.named("item"), *spelt]))


def _respondents(draft: Draft) -> list[Column]:
    first = [draft.profile[n] for n in draft.frame.columns[:5] if n not in draft.columns]
    return [each for each in reversed(first) if RESPONDENT.search(each.words)]


def _items_are_columns(draft: Draft) -> bool:
    """A row for each rater, as survey forms save them."""
    if stated := draft.settings.columns_are:
        return "item" in stated and not draft.layout
    names = [name for name in draft.names if name not in draft.columns]
    # A form numbers its responses too, in a column named ID.
    surveyed = sum(axis_named(name) == "item" for name in names[:_FEWEST_COUNTED]) > 3
    if (
        draft.layout
        or draft.having("item", "label")
        or (draft.named("item", "label") and not surveyed)
    ):
        return False
    if draft.having("rater"):
        described = any(map(draft.profile.find, QUESTIONS))
        return len(names) > 1 and not draft.recurring() and not described
    forms = [re.sub(r"\d+", "", name) for name in names if axis_named(name) != "rater"]
    numbered = len(set(forms)) <= len(forms) / 2 or commonest_axis(names) == "item"
    return numbered and len(forms) > 3 and any(c.cells.is_unique for c in _respondents(draft))


def _named_system(draft: Draft, known: Known) -> None:
    asked = draft.settings.system
    elsewhere = [name for other in known.tables[:1] for name in other.having("system")]
    name = next(filter(None, map(draft.profile.find, [asked or SYSTEM, *elsewhere])), None)
    if name is None or draft.having("system", "system-a"):
        return
    column, stated = draft.profile[name], draft.stated.roles.get(name)
    if not asked and (holds_prompts(column.cells) or column.labels.are_verdicts):
        return
    if stated in ("field", "model") and (asked or not draft.settings.duplicates):
        draft.recast(name, "system")
    draft.give([name], "system", "It names the system under test.")


def _item(draft: Draft) -> tuple[list[str], Role, str]:
    ids, rater = _id_columns(draft), draft.having("rater")
    if ids and (not ids[1:] or plain(ids[0].name) in CERTAIN_ITEM):
        return [ids[0].name], "item", "By its name."
    several = bool(rater) and draft.frame[rater[0]].nunique() > 1
    # Beside several raters, an id that never repeats numbers the rows, and not the items.
    ids = [each for each in ids if not (several and each.cells.is_unique)] or ids
    systems = [each.name for each in draft.named("system")]
    fitting = [each for each in ids if draft.recurring(each.name, *systems) < _SYSTEMATIC]
    if ids:
        chosen = fitting if fitting and not draft.settings.duplicates else ids
        return [chosen[0].name], "item", "By its name."
    free = draft.free()
    questions = [c for name in QUESTIONS for c in free if plain(c.name.split(".")[-1]) == name]
    first = [each for each in free[: 1 + 2 * several] if _could_be_ids(each, several)]
    if not draft.settings.plan.get("numbered"):
        first = [*questions, *first] if several else [*first, *questions]
    for column in first:
        whole = column.name == UNNAMED or (len(draft.frame) > 1 and (column.cells != "").all())
        if whole and not draft.recurring(column.name, *systems):
            return [column.name], "item", "It tells the rows apart."
    # Where rows are for several raters, the ids recur. More columns must explain that.
    listed = any(len(c.sample) > 1 and all(map(MODEL_LIKE.search, c.sample)) for c in free)
    long = several or (listed and not any(names_a_judge(each.name) for each in free))
    words = [c for c in free if long and not (c.labels.numbers or c.labels.are_verdicts)]
    for column in [*words, *free[:1]] if long else ():
        keys = [c.name for c in words if len(c.sample) < min(len(column.sample), _FEWEST_COUNTED)]
        many = len(column.sample) >= _FEWEST_COUNTED and _could_be_ids(column, True)
        if many and not draft.recurring(column.name, *keys):
            return [column.name], "item", "With other columns, it tells the rows apart."
    return [], "item", ""


def _could_be_ids(column: Column, of_several_raters: bool) -> bool:
    if of_several_raters and column.cells.is_unique:
        return False
    counting = len(column.sample) >= _FEWEST_COUNTED and all(map(str.isdigit, column.sample))
    named = column.header.aspect in ("verdict", "score") or axis_named(column.name) == "rater"
    return column.name == UNNAMED or (not named and (counting or not column.labels.numbers))


def _explain_recurring_rows(draft: Draft) -> None:
    """Rows that repeat an item differ in something: their rater, criterion, system or turn."""
    named, kinds = draft.named("system", "criterion"), draft.having("kind")
    spare = [c for c in draft.free() if not c.labels.are_verdicts]
    spare = [c for c in spare if not c.header.aspect or all(map(RATER_LIKE.search, c.sample))]
    spare = [*named, *(c for c in spare if 2 * len(c.sample) <= len(draft.frame))]
    spare += [draft.profile[name] for name in kinds if not draft.having("rater")]
    if not spare or draft.recurring(rows=draft.some_items) < _SYSTEMATIC:
        return
    telling = (c for c in spare if draft.recurring(c.name, rows=draft.some_items) < _SYSTEMATIC / 4)
    if (column := next(telling, None)) is None:
        return
    if column in draft.named("run") or commonest_axis(column.sample) == "run":
        raise SeveralRuns(
            f"{draft.file}: the items recur for each {column.name!r}, so these are several runs. "
            "Compare them with the compare command, or on the Changes page. To read them as one, "
            f"say {flag('item_key')} {draft.having('item')[0]},{column.name}."
        )
    if column in draft.named("criterion"):
        give_once(draft, "criterion", [column])
    elif column.name in kinds:
        draft.recast(column.name, "rater", "It is all that names the raters.")
    elif column.words in ("turn", "step") or _ID.search(column.words):
        draft.give([column.name], "item", _RECURS)
    elif column in named or not (column.labels.numbers or column.is_prose):
        _give_axis(draft, column)


def _give_axis(draft: Draft, column: Column) -> None:
    name, named = column.name, commonest_axis(list(column.sample))
    judged = draft.having("rater") or any(names_a_judge(each.name) for each in draft.free())
    answers = [c.name for c in draft.free() if plain(c.name) in ANSWERS and c.is_prose]
    asked = any(plain(each.name) in QUESTIONS for each in draft.free())
    answered = asked and any(draft.recurring(n, rows=draft.some_items) < 0.3 for n in answers)
    by_name = column in draft.named("system") or MODEL_LIKE.search(name)
    ranked: list[Role] = ["system", "rater", "criterion"]
    if named == "criterion" or (named == "rater" and not (judged or answered)):
        ranked.insert(0, "criterion" if named == "criterion" else "rater")
    ranked = [each for each in dict.fromkeys(ranked) if not draft.having(each)]
    if not ranked:
        return
    draft.give([name], ranked[0], _RECURS)
    sure = answered or (judged and by_name) or (named == ranked[0] and (answers or not by_name))
    if not sure and ranked[1:]:
        draft.ask(
            "open-axis",
            name,
            f"What does the column {name!r} name, with {some(column.sample, 3)}? They were read as "
            f"{IN_WORDS[ranked[0]]}.",
            *(Remedy(f"They are {IN_WORDS[role]}", {"role": {name: role}}) for role in ranked[1:]),
        )
