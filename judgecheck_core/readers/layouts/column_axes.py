"""What the columns of labels are: raters, criteria, items, or two such things at once."""

import re
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import Axis, ColumnPlan, Place, Role
from judgecheck_core.readers.assembly.pairwise import slot
from judgecheck_core.readers.formats.tables import BETWEEN_HEADERS
from judgecheck_core.readers.layouts.candidates import is_bare
from judgecheck_core.readers.layouts.draft import Draft, Known
from judgecheck_core.readers.layouts.headers import header_of
from judgecheck_core.readers.layouts.naming import (
    Side,
    along,
    are_variants,
    commonest_axis,
    two_sides,
)
from judgecheck_core.readers.layouts.values import RELATED
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    MIRRORED,
    MODEL_LIKE,
    NAMES,
    OCCUPATION,
    SAMPLE_BELOW,
    axis_named,
    names_a_judge,
    names_a_person,
    names_the_truth,
    plain,
    spaced,
)

_MOST_PAIRS = 30
_OF_A_CALL: tuple[Role, ...] = ("reasoning", "confidence", "status", "error")
_ANY_JUDGE = re.compile(r"(llm|ai|auto|api|call|parse|model|eval\w*)?(judge|grader|rater)?")


def give_places(draft: Draft, known: Known) -> None:
    """Makes each column of labels `label`, `ratings` or `truth`, and says what its name names."""
    names = draft.having("label", "ratings", "truth")
    if draft.stated.follows(names):
        for name, place in draft.stated.places.items():
            if name in names:
                draft.columns[name] = replace(draft.columns[name], place=place)
        return
    if _in_both_orders(draft):
        return
    stems = {name: header_of(name).stem or name for name in names}
    placed = _two_axes(draft, stems, known)
    if not placed:
        _one_axis(draft, stems, known)
    for name in names if placed else ():
        _place(draft, name, {axis: side[name] for axis, side in placed.items() if side[name]})


def _place(draft: Draft, name: str, place: Place) -> None:
    role, rater = draft.columns[name].role, place.pop("rater", "")
    if role == "truth" or names_the_truth(rater):
        role = "truth"
    elif rater and (names_a_person(rater) or not (draft.having("rater") or is_any_judge(rater))):
        role, place = "ratings", place | ({"rater": rater} if rater != name else {})
    else:
        role = "label"
    draft.columns[name] = replace(draft.columns[name], role=role, place=place)


def is_any_judge(name: str) -> bool:
    """Whether it says that a judge is meant, and not which."""
    return bool(_ANY_JUDGE.fullmatch(plain(header_of(name).stem)))


def _two_axes(draft: Draft, stems: Side, known: Known) -> dict[Axis, Side]:
    stated = draft.stated.axes
    halves = None if len(stated) == 1 else two_sides([*dict.fromkeys(stems.values())], bool(stated))
    if not halves:
        if stated[1:] and stems:
            raise InputError(
                f"{draft.file}: {flag('columns_are')} names two things, but the columns' names "
                f"have only one part: {some(stems)}."
            )
        return {}
    sides = [{name: half[stem] for name, stem in stems.items()} for half in halves]
    if stated:
        return along(sides, stated)
    named = [commonest_axis(side.values()) for side in sides]
    other: Axis = "run" if "run" in named else "order" if "order" in named else "criterion"
    # Columns on one criterion go together, and a judge's columns on two go together less.
    alike = [_association(draft, side) for side in sides] if None in named else [0, 0]
    placed = along(sides if alike[0] <= alike[1] else sides[::-1], ["rater", other])
    raters = placed["rater"]
    judged = [name for name in stems if not names_the_truth(name)]
    # A name without a rater in it must say by itself that it is a criterion.
    telling = (name for name in _on_all_items(draft, judged) if raters[name] or axis_named(name))
    parts = {placed[other][name] for name in telling if not names_a_person(name)}
    true = (name for name in stems if name not in judged and plain(name) not in NAMES["truth"])
    parts |= {part for name in true if axis_named(part := placed[other][name]) == "criterion"}
    if len(parts) < 2 and not set(map(plain, parts)) & known.criteria.keys():
        return {}
    if "rater" not in named and (draft.having("rater") or len(set(raters.values()) - {""}) < 2):
        return {}
    fewer, more = sorted(len({side[name] for name in judged}) for side in sides)
    # Two axes cross. Names that share only their beginnings are those of providers and models.
    if other not in named and 1 < fewer <= more == len(judged):
        return {}
    if other not in named and are_variants(parts) and abs(alike[0] - alike[1]) < RELATED:
        return {}
    if None not in named:
        return placed
    clear = _association(draft, placed[other]) - _association(draft, raters) >= RELATED
    question = f"Does a column such as {next(iter(stems))!r} name a judge and a criterion?"
    if clear and any(named):
        return placed
    if clear or other in named:
        answers = [_are("They are all judges", "rater"), _are("They are all criteria", "criterion")]
        read = f"{some(set(raters.values()), 3)} were read as the judges."
        draft.ask("open-axis", "columns", f"{question} {read}", *answers)
        return placed
    both = _are("It names both", *(["rater", other] if raters is sides[0] else [other, "rater"]))
    draft.ask("open-axis", "columns", f"{question} Each was read as a judge of its own.", both)
    return {"rater": {name: name for name in stems}}


def _on_all_items(draft: Draft, names: list[str]) -> list[str]:
    """Beside a judge's column, one such as analyst_correct that covers only a sample is somebody's
    check of it. Its name then says nothing of what the columns are."""
    judges = set(filter(names_a_judge, names))
    checks = [name for name in names if name not in judges and OCCUPATION.search(spaced(name))]
    if not checks:
        return names
    least = SAMPLE_BELOW * max((draft.profile[name].filled for name in judges), default=0)
    sampled = {name for name in checks if draft.profile[name].filled < least}
    return [name for name in names if name not in sampled]


def _are(label: str, *axes: str) -> Remedy:
    return Remedy(label, {"columns_are": list(axes)})


def _association(draft: Draft, side: Side) -> float:
    """The mean among the columns that share a part. Not a number where none can be measured."""
    pairs = [(a, b) for a, b in combinations(list(side)[:200], 2) if side[a] == side[b]]
    found = (draft.profile[a].association(draft.profile[b]) for a, b in pairs[:_MOST_PAIRS])
    return fmean([each for each in found if each is not None] or [float("nan")])


def _one_axis(draft: Draft, stems: Side, known: Known) -> None:
    truths = draft.having("truth")
    for name in truths[1:] if not draft.stated.roles_of("truth") else ():
        draft.recast(name, "field", "Another column is the truth.")
    people = [name for name in stems if names_a_person(name) and name not in truths]
    added = draft.stated.roles_of("ratings")
    own = [name for name in stems if name not in (*truths, *people, *added)]
    stated = [axis for axis in draft.stated.axes if not draft.having(axis)]
    axis = next(iter(stated), None) or _likeliest(draft, own, [*truths, *people], known)
    if axis == "criterion" and own[1:] and len(truths) + len(people) == 1:
        raise InputError(
            f"{draft.file}: {(truths or people)[0]!r} is on which criterion? Name that criterion's "
            f"column, as in {flag('label_key')} {own[0]}."
        )
    for name in (*people, *added, *own):
        if name in own and axis != "rater":
            _place(draft, name, {axis: stems[name]})
        elif (
            name in own
            and not own[1:]
            and not added
            and draft.layout != "wide"
            and (
                draft.having("rater")
                or draft.stated.roles_of("label")
                or is_bare(draft.profile[name])
            )
        ):
            _place(draft, name, {})
        else:
            twins = sum(header_of(each).stem == stems[name] for each in draft.having("field"))
            rater = stems[name] if BETWEEN_HEADERS in name or twins else name
            place: Place = {"rater": rater} if rater != name else {}
            draft.columns[name] = replace(draft.columns[name], role="ratings", place=place)


def _likeliest(draft: Draft, names: list[str], beside: list[str], known: Known) -> Axis:
    stems = [header_of(name).stem for name in names]
    if names and all(plain(each) in known.criteria for each in stems):
        return "criterion"
    if len(names) < 2 or set(map(plain, names)) <= known.raters or draft.layout == "wide":
        return "rater"
    named = [axis_named(each) for each in stems]
    if named[0] in ("run", "order") and len(set(named)) == 1:
        return named[0]
    if draft.having("rater") or draft.layout == "long":
        return "criterion"
    named = [axis_named(header_of(name).stem) for name in _on_all_items(draft, names)]
    criteria, question = named.count("criterion"), f"Are {some(names, 4)} judges, or criteria?"
    if criteria and "rater" not in named and not beside and not draft.having("criterion"):
        if 2 * criteria < len(names):
            judges = _are("They are judges", "rater")
            draft.ask("open-axis", "columns", f"{question} They were read as criteria.", judges)
        return "criterion"
    phrases = "rater" not in named and any(re.search(r"[a-z]{2}[_ ][a-z]{3}", s) for s in stems)
    if criteria or (phrases and _association(draft, dict.fromkeys(names, "")) < RELATED):
        answers = [Remedy(f"Read only {name}", {"label_key": [name]}) for name in names[:4]]
        answers = answers if beside else [_are("They are criteria", "criterion")]
        draft.ask("open-axis", "columns", f"{question} They were read as judges.", *answers)
    return "rater"


def _in_both_orders(draft: Draft) -> bool:
    """Two winners in one row, as FastChat's g1_winner and g2_winner."""
    people = [name for name in draft.having("label") if names_a_person(name)]
    names = [name for name in draft.having("label") if name not in people]
    forms = {re.sub(r"\d|ab|ba|orig\w*|swap\w*|rev\w*|forward|[\W_]", "", n.lower()) for n in names}
    if not draft.having("system-a") or len(names) != 2 or len(forms) > 1 or draft.stated.axes:
        return False
    if MODEL_LIKE.search(names[0]) and not draft.having("rater") and re.search(r"\d", names[0]):
        return False
    if re.fullmatch(r"judge|rater", forms.pop()):
        return False
    first, second = (draft.profile[name].head.map(slot) for name in names)
    decided = first.isin(["a", "b"]) & second.isin(["a", "b"])
    opposed = (first != second)[decided].mean() > 0.5
    by_place = not any("model" in key for key in draft.profile[names[1]].labels.counts)
    for name in people:
        _place(draft, name, {"rater": name})
    _place(draft, names[0], {"order": "original"})
    _place(draft, names[1], {"order": MIRRORED if opposed and by_place else "swapped"})
    return True


def give_annexes(draft: Draft) -> None:
    """The columns that say more of a rating: its reasons, and whether the call failed."""
    values = draft.having("label", "ratings")
    owners = {plain(header_of(name).stem): name for name in values}
    owners |= {plain(name): name for name in values}
    for name in draft.names if len(draft.names) <= 10 * len(values) + 200 else ():
        header = header_of(name)
        role = next((each for each in _OF_A_CALL if each == header.aspect), None)
        if not role or (name in draft.columns and draft.columns[name].role != role):
            continue
        owner = owners.get(plain(header.stem)) if header.stem else None
        shared = is_any_judge(name) and (draft.having("label") or len(values) < 2)
        if not (owner or shared) or not _tells_of_calls(
            draft, name, owner or next(iter(values), "")
        ):
            continue
        if owner and (values[1:] or draft.having("ratings")):
            draft.columns[name] = ColumnPlan(name, role, f"It goes with {owner}.", owner)
        elif not draft.having(role):
            draft.give([name], role)


def _tells_of_calls(draft: Draft, name: str, labels: str) -> bool:
    """A flag such as `success` often restates the verdict. It marks failed calls if their rows
    all carry one label, which is no verdict of theirs."""
    flag_like = re.search(r"(success|succeeded|ok|valid|failed|error.?type)$", name, re.IGNORECASE)
    if not flag_like or name in draft.columns or not labels:
        return True
    column, rated = draft.profile[name], draft.profile[labels]
    failing = ("false", "no", "0") if column.header.aspect == "status" else ("true", "yes", "1")
    marked = column.head.isin(failing) | column.head.str.contains("timeout|limit|api|pars")
    carried, others = (set(rated.head[side]) - {""} for side in (marked, ~marked))
    off_scale = carried <= {"0", "-1"} and len(others) > 1 and all(map(str.isdigit, others))
    return len(carried) < 2 and (carried <= others or off_scale or bool(column.header.stem))
