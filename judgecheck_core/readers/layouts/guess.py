"""The plan for one table, from that table, from those before it, and from what the user said."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import ColumnPlan, Place, Role
from judgecheck_core.readers.formats.tables import is_usual, stem
from judgecheck_core.readers.layouts.candidates import ENOUGH, candidates, is_bare, name_evidence
from judgecheck_core.readers.layouts.close_calls import ask_if_unused
from judgecheck_core.readers.layouts.column_axes import give_annexes, give_places
from judgecheck_core.readers.layouts.draft import BY_NAME, CHOSEN, Draft, Known
from judgecheck_core.readers.layouts.headers import cuts, header_of
from judgecheck_core.readers.layouts.keys import check_kind, give_keys, give_once
from judgecheck_core.readers.layouts.naming import commonest_axis, item_places
from judgecheck_core.readers.layouts.profile import Vocabulary
from judgecheck_core.readers.layouts.values import give_values
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    CERTAIN_LABEL,
    DESCRIPTIVE,
    ITEM_FILES,
    MODEL_LIKE,
    NAMES,
    OTHER_FILES,
    TRUTH_LIKE,
    axis_named,
    names_a_person,
    names_the_truth,
    plain,
)
from judgecheck_core.readers.spelling import label_key, number

_PIVOT = re.compile(r"(row labels$|(count|sum|average) of )", re.IGNORECASE)
_COMPARED = re.compile(r"\b(match(es)?|(dis)?agree\w*)\b")
_REASONS = {
    "long": "Each row is one rater's, on one item.",
    "wide": "Each rater has a column.",
    "pairwise": "Each row has two systems and a winner.",
    "raters-as-rows": "Each rater has a row.",
}
# A few columns beside a rater's name may as well be that rater's accuracy and cost.
_MOST_PROFILED, _MOST_MEASURES = 500, 12
# A line with more words is a sentence, and no label.
_MOST_WORDS = 4


def purpose_by_place(draft: Draft) -> tuple[str, str]:
    """What the file's name and folder say that it is for, and why. Empty if they say nothing."""
    table, name = draft.part.table, stem(draft.file)
    if table.columns and _is_a_panel(draft):
        return ("ignored", table.aside) if table.aside else ("", "")
    folders = PurePosixPath(draft.file).parent.parts
    if table.columns and any(
        map(TRUTH_LIKE.fullmatch, folders if table.aside else (name, *folders))
    ):
        return "truth", BY_NAME
    if table.aside or plain(name) in OTHER_FILES:
        return "ignored", table.aside or "By its name, not a file of ratings."
    return ("items", BY_NAME) if plain(name) in ITEM_FILES else ("", "")


def _is_a_panel(draft: Draft) -> bool:
    """Whether several judges rate the same items in it, whatever it is called."""
    raters, ids = draft.named("rater"), draft.named("item")
    if raters and ids and not draft.profile.find("winner"):
        models = {name for name in raters[0].sample if MODEL_LIKE.search(name)}
        return bool(models) and draft.recurring(ids[0].name) > 1 / 3
    models = {name for name in draft.names if MODEL_LIKE.search(name)}
    return sum(not draft.profile[name].is_prose for name in models) > 1 and not draft.named("label")


def guess(draft: Draft, known: Known, layout: str = "", reason: str = "") -> Draft:
    """A layout that the user chose comes before the one given here."""
    part, stated = draft.part, draft.stated
    draft.layout, draft.reason = layout, reason
    if chosen := part.given or (not part.export and stated.layout):
        draft.layout, draft.reason = chosen, CHOSEN
    elif (part.export or part.probes is not None) and "ignored" not in (layout, stated.layout):
        draft.layout = part.export.tool if part.export else "probes"
        draft.reason = "It has that tool's keys."
    elif part.export:
        draft.layout, draft.reason = "ignored", reason or CHOSEN
    elif not layout and draft.settings.format:
        draft.layout, draft.reason = draft.settings.format, CHOSEN
    try:
        _give_roles(draft, known)
    except InputError as error:
        draft.problem = error
    if draft.layout == "ignored":
        draft.set_aside(draft.reason)
    elif draft.layout != "raters-as-rows" and not draft.problem:
        draft.give(draft.names, "field", "It describes the item.")
    return draft


def _give_roles(draft: Draft, known: Known) -> None:
    if draft.part.export or draft.layout in ("ignored", "probes"):
        return give_once(draft, "truth", draft.named("truth"))
    if draft.frame.empty:
        if draft.layout in ("truth", "items"):
            raise InputError(f"{draft.file} holds no rows of {draft.layout}.")
        if not (draft.layout or draft.named("label") or draft.file.endswith(".jsonl")):
            return draft.set_aside("It holds no table.")
        draft.layout, draft.reason = "long", draft.reason or "An empty file."
        return None
    if any(map(_PIVOT.match, draft.frame.columns[:2])) and not (
        draft.layout or draft.named("item")
    ):
        return draft.set_aside("It is a pivot table.")
    repeated = [label_key(n) in draft.profile[n].labels.counts for n in draft.frame.columns[1:9]]
    if repeated and all(repeated) and not (draft.named("item", "rater") or draft.stated.roles):
        raise InputError(
            f"{draft.file} seems to have no header row. Add one that names the columns."
        )
    give_keys(draft, known)
    if draft.layout == "raters-as-rows":
        _give_item_columns(draft, known)
    elif draft.layout not in ("truth", "items"):
        _give_ratings(draft, known)
    if draft.layout in ("truth", "items"):
        _give_descriptions(draft, known)
    draft.reason = draft.reason or _REASONS[draft.layout]
    if draft.having("truth"):
        _give_weight(draft)
    return None


def _give_ratings(draft: Draft, known: Known) -> None:
    give_values(draft, known)
    give_places(draft, known)
    give_annexes(draft)
    values, listed = draft.having("label", "ratings"), some(draft.names, 12)
    failed = any((draft.frame[name] != "").all() for name in draft.having("error"))
    if not values and not (failed and draft.having("item")):
        if draft.layout or not known.share_items(draft):
            _refuse_mere_text(draft, known)
            raise InputError(
                f"{draft.file} has no column of labels among {listed}. Name it, or a column for "
                f"each rater, with {flag('label_key')}."
            )
        draft.layout = "truth" if draft.stated.roles_of("truth") else "items"
        draft.reason = "No column holds the raters' labels."
        return
    _refuse_mere_text(draft, known)
    if draft.layout == "pairwise" and not draft.having("system-a"):
        raise InputError(f"{draft.file} needs the columns model_a, model_b and winner.")
    if len(draft.having("label", "ratings", "truth")) > 1:
        flags = [c.name for c in draft.free() if _COMPARED.search(c.words) and c.labels.are_binary]
        draft.give(flags, "ignored", "By its name, it was worked out from the labels.")
    shape = "wide" if draft.having("ratings") and not draft.having("label") else "long"
    draft.layout = "pairwise" if draft.having("system-a") else shape
    if not draft.having("item"):
        if draft.having("rater") or any(is_bare(draft.profile[name]) for name in values):
            _require_item(draft)
        said = f"No column names the item, so each row is one. {flag('item_key')} names one."
        draft.notes.append(("column", said))
    if shape == "long":
        _give_model(draft)
    check_kind(draft)
    if "system_first" in draft.frame:
        marks: tuple[Role, ...] = ("flipped", "inconsistent")
        for mark in marks:
            draft.give([mark] * (mark in draft.frame), mark)


def _refuse_mere_text(draft: Draft, known: Known) -> None:
    """Any text parses as one column, so its name or its values must show that it holds labels."""
    if draft.names[1:] or draft.stated.roles or is_usual(draft.names[0]):
        return
    column = draft.profile[draft.names[0]]
    labels, brief = column.labels, all(len(cell.split()) <= _MOST_WORDS for cell in column.sample)
    recurring = 2 * len(labels.counts) <= labels.counts.total() and (brief or column.holds_replies)
    named = name_evidence(column, known) >= ENOUGH
    plausible = labels.are_verdicts or labels.numbers or labels.fits(known.labels) or recurring
    if column.is_prose or number(column.name) is not None or not (named or plausible):
        raise InputError(
            f"{draft.file} is not a table of ratings: it has one column, and its first line, "
            f"{some([column.name])}, is followed by no labels. Give a table with a header "
            "row, such as item,rater,label. If it is one rater's labels, name that column with "
            f"{flag('label_key')}."
        )


def _require_item(draft: Draft) -> None:
    if not draft.having("item"):
        free = [each.name for each in draft.free()] or draft.names
        raise InputError(
            f"{draft.file} has no column that names the item. Choose one of {some(free, 12)} with "
            f"{flag('item_key')}."
        )


def _give_model(draft: Draft) -> None:
    """A column named model describes the rater, unless one rater is seen with several."""
    for column in draft.named("model"):
        judges = [name for name in draft.having("rater") if "model" in plain(name)]
        if judges and draft.frame.groupby(judges[0])[column.name].nunique().max() > 1:
            give_once(draft, "system", [column])
    give_once(draft, "vendor", draft.named("vendor"))
    give_once(draft, "model", draft.named("model"))


def _give_item_columns(draft: Draft, known: Known) -> None:
    """The columns that are not listed are the items."""
    if draft.stated.saved:
        return give_places(draft, known)
    for role in ("vendor", "model", "confidence", "reasoning", "status", "error"):
        give_once(draft, role, draft.named(role))
    names = [name for name in draft.names if name not in draft.columns]
    if len(names) > _MOST_PROFILED:
        return None
    columns = [draft.profile[name] for name in names if not draft.profile[name].is_prose]
    labels = Vocabulary.joined(each.labels for each in columns[len(columns) // 3 :])
    if known.tables and not labels.fits(known.labels):
        return draft.set_aside("Its values are not the raters' labels.")
    # Among scores, a column of words holds remarks.
    alike = (
        c
        for c in columns
        if c.labels.fits(labels) and bool(c.labels.numbers) == bool(labels.numbers)
    )
    items = [*(each.name for each in alike), *(each.name for each in columns if not each.sample)]
    measures = commonest_axis(n for n in names if not re.search(r"\d", n)) == "criterion"
    if not items or (measures and len(names) <= _MOST_MEASURES and not draft.reason):
        raise InputError(
            f"{draft.file} has no column that names the item. If each column is one, say "
            f"{flag('format')} raters-as-rows."
        )
    items = [
        n
        for n in items
        if plain(n) not in (*NAMES["run"], "id") and header_of(n).aspect != "reasoning"
    ]
    draft.give((name for name in names if name not in items), "ignored", "It holds no labels.")
    for name, place in item_places(items, bool(draft.stated.axes[1:])).items():
        draft.columns[name] = ColumnPlan(name, "label", "Its name holds an item's.", place=place)
    return None


def _give_descriptions(draft: Draft, known: Known) -> None:
    """For a table of the truth, or of the items' text and fields."""
    _require_item(draft)
    if draft.layout == "truth":
        _give_truth(draft, known)
    for name in draft.having("label", "rater", "kind", "repeat", "order"):
        draft.recast(name, "ignored" if draft.layout == "truth" else "field")
    rated = {name for table in known.tables for name in table.having("label")}
    for name in () if draft.having("truth") else draft.names:
        # Such as label.faulty, where the judges say faulty.
        parent, _, own = name.partition(".")
        if own in rated and (parent == "label" or names_the_truth(parent)):
            place: Place = {"criterion": own} if plain(own) in known.criteria else {}
            draft.columns.setdefault(name, ColumnPlan(name, "truth", BY_NAME, place=place))
    for column in candidates(draft):
        if names_the_truth(column.name) and "." not in column.name and draft.layout == "items":
            give_once(draft, "truth", [column] * column.labels.fits(known.labels))
        evident = not column.labels.are_everyday or name_evidence(column, known) >= 2
        unused = (
            column.name not in draft.columns and "." not in column.name and len(column.sample) > 1
        )
        if unused and evident and column.labels.fits(known.labels) and not draft.settings.label_key:
            ask_if_unused(draft, column, known)
    if not draft.having("truth"):
        for name in draft.having("criterion"):
            draft.recast(name, "field")


def _give_truth(draft: Draft, known: Known) -> None:
    give_once(draft, "weight", draft.named("weight"))
    pool = [each for each in candidates(draft) if each.name not in ("origin", "blind")]
    criteria = {}
    for name in (*draft.having("truth", "label"), *(each.name for each in pool)):
        own = header_of(name).stem
        parts = [own, *(part for cut in cuts(own) for part in cut if axis_named(part) != "rater")]
        matches = (known.criteria.get(plain(part)) for part in parts)
        criteria[name] = next(filter(None, matches), None)
    ranked = (
        draft.having("truth"),
        [name for name in criteria if criteria[name] and not draft.having("criterion")],
        [each.name for each in (*draft.named("truth"), *pool) if names_the_truth(each.name)][:1],
        draft.having("label"),
        [each.name for each in draft.named("label") if each in pool][:1],
        [each.name for each in pool if is_bare(each) or names_a_person(each.name)],
        [each.name for each in pool if each.labels.fits(known.labels) and each.sample],
        [each.name for each in pool if not DESCRIPTIVE.search(each.words)],
    )
    labels = next(filter(None, ranked), [])
    if not labels or (labels[1:] and labels not in (ranked[0], ranked[1], ranked[3])):
        raise InputError(
            f"{draft.file}: which column holds the truth? Choose from "
            f"{some(labels or draft.names, 12)} with {flag('truth_key')}."
        )
    draft.give(labels, "truth", "The file's labels.")
    for name in labels:
        saved, criterion = draft.stated.places.get(name), criteria.get(name)
        place = saved or ({"criterion": criterion} if criterion else {})
        draft.columns[name] = replace(draft.columns[name], role="truth", place=place)
    parent = labels[0].rpartition(".")[0] + "."
    telling = [
        name
        for name in draft.names
        if name.startswith(parent)
        or header_of(name).aspect == "reasoning"
        or plain(name) in ("origin", "blind", *NAMES["rater"], *CERTAIN_LABEL)
    ]
    draft.give(telling, "ignored", "It could give the truth away.")


def _give_weight(draft: Draft) -> None:
    spare = draft.free()
    for key in draft.having("criterion") if draft.layout != "truth" else ():
        # What goes with the criterion is its points.
        spare = [
            c
            for c in spare
            if c.labels.numbers and c.cells.groupby(draft.frame[key]).nunique().max() > 1
        ]
    give_once(draft, "weight", [each for each in draft.named("weight") if each in spare])
    for column in () if draft.having("weight") else spare:
        weights, name = column.labels.numbers, column.name
        if (
            re.search(r"weight|^(w|wt|ipw)$", column.words)
            and len(weights) > 1
            and min(weights) > 0
        ):
            cause = f"The column {name!r} was passed over, so every item with truth counts alike."
            remedy = Remedy("Read it as the truth's weight", {"role": {name: "weight"}})
            draft.ask("unused-weight", name, cause, remedy)
