"""A lone person beside the judges is their truth."""

from judgecheck_core.readers.layouts.draft import Draft
from judgecheck_core.readers.layouts.file_axes import lacks_a_rater, rater_of_place
from judgecheck_core.readers.names import NAMES, names_a_judge, names_a_person, plain

_REASON = "It is the only person beside the judges."


def give_lone_person(tables: list[Draft]) -> None:
    """`tables` hold the ratings, and there is no other truth."""
    found = dict.fromkeys((draft, name) for draft in tables for name in _raters(draft))
    people = [(draft, name) for draft, name in found if _is_a_person(name)]
    others = {plain(name) for _, name in found if not _is_a_person(name)}
    unknown = all(name.rstrip("0123456789") in ("rater", "coder") for name in others)
    if len({plain(name) for _, name in people}) != 1 or unknown or others & {*NAMES["truth"]}:
        return
    for draft, name in () if any(_was_chosen(*each) for each in people) else people:
        own = [n for n in draft.having("ratings") if draft.columns[n].place.get("rater", n) == name]
        if name in draft.raters() and not (own and len(others) > 1):
            draft.true_rater = name
            continue
        for column in own or draft.having("label", "ratings"):
            draft.recast(column, "truth", _REASON)
            draft.columns[column].place.pop("rater", None)
        if not draft.having("label", "ratings"):
            draft.layout, draft.reason, draft.doubts, draft.notes = "truth", _REASON, [], []
            for column in draft.having("rater", "reasoning", "confidence", "status", "error"):
                draft.recast(column, "ignored", "It could give the truth away.")


def _is_a_person(name: str) -> bool:
    """Beside the judges' files, one called just labels holds somebody's own."""
    return names_a_person(name) or plain(name) in ("labels", "handlabels", "annotations")


def are_people(tables: list[Draft]) -> bool:
    return all(_is_a_person(name) for draft in tables for name in _raters(draft))


def _raters(draft: Draft) -> list[str]:
    named = draft.raters()
    place = next(filter(names_a_person, draft.file.split("/")[:-1]), rater_of_place(draft.file))
    if draft.having("rater") and names_a_person(place) and draft.layout == "long":
        # People who share the items out among them are one source of truth.
        once = not draft.frame.duplicated(draft.having("item", "criterion", "system")).any()
        return [place] if once and all(not names_a_judge(each) for each in named) else named
    if lacks_a_rater(draft) and not draft.part.export:
        people = [*filter(names_a_person, named)]
        return people if people and not draft.having("label") else [*people, place]
    return named


def _was_chosen(draft: Draft, name: str) -> bool:
    """Whether the user, or the tool that wrote the file, has said that this is a rater."""
    column, stated = draft.columns.get(name), draft.stated
    said = draft.settings.humans or stated.layout or stated.before_axes or draft.part.export
    return bool(said or (column and column.chosen))
