"""Label Studio: the full JSON export, and the flat JSON-MIN and CSV ones."""

from typing import Any

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.formats.tables import text, text_frame
from judgecheck_core.readers.layouts.profile import is_free_text
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number

_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_BOOKKEEPING_AT_TIMES = ("agreement", "history")
_ANSWERS = ("choices", "rating", "number", "selected")


def read(records: Numbered, rows: Rows) -> None:
    if isinstance(records[0][1].get("data"), dict):
        _read_full(records, rows)
    else:
        _read_flat(records, rows)
    # With an installation for each person, everyone is user 1.
    people = [rating for _, rating in rows.ratings if rating.get("kind") == "human"]
    if {rating["rater"] for rating in people} == {"user 1"}:
        rows.anonymous = "user 1"


def _read_full(records: Numbered, rows: Rows) -> None:
    own_ids = {text(task["data"].get("id")) for _, task in records} - {""}
    distinct = len(own_ids) == len({text(task["data"]) for _, task in records})
    for line, task in records:
        item = task["data"]["id"] if distinct else task["id"]
        rows.describe(line, item, {k: v for k, v in task["data"].items() if k != "id"})
        for annotation in task["annotations"]:
            if annotation.get("was_cancelled") or not annotation["result"]:
                rows.skip(line, "A skipped task or an empty annotation.")
                continue
            person = _person(annotation["completed_by"])
            details = {"kind": "human", "time": annotation.get("updated_at")}
            for name, label, why in _results(annotation["result"], line, rows):
                rows.rate(line, item, person, name, label, reasoning=why, **details)
                if annotation.get("ground_truth"):
                    rows.confirm(line)
        for prediction in task.get("predictions", []):
            if not isinstance(prediction, dict):
                rows.skip(line, "A prediction that the export gives only by its id.")
                continue
            judge = prediction.get("model_version") or "model"
            details = {"confidence": prediction.get("score"), "time": prediction.get("updated_at")}
            for name, label, why in _results(prediction["result"], line, rows):
                rows.rate(line, item, judge, name, label, reasoning=why, **details)


def _results(results: list[Record], line: int, rows: Rows) -> list[tuple[str, Any, str]]:
    why = " ".join(
        said for each in results if each["type"] == "textarea" for said in each["value"]["text"]
    )
    found = []
    for result in results:
        label = _answer(result.get("value", {}))
        if label is not None and (
            {"start", "x"} & result["value"].keys() or "item_index" in result
        ):
            rows.skip(line, "An answer about one part of a task, not the whole of it.")
        elif label is not None:
            found.append((result["from_name"], label, why))
        elif result["type"] != "textarea":
            rows.skip(line, f"A result of type {result['type']}, which is not a rating.")
    return found


def _answer(value: Any) -> Any:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict) and "taxonomy" in value:
        return [" / ".join(map(text, path)) for path in value["taxonomy"]]
    if isinstance(value, dict):
        return next((value[key] for key in _ANSWERS if key in value), None)
    return None if isinstance(value, list) else value


def _person(user: Any) -> str:
    name = text(user.get("email") or user["id"] if isinstance(user, dict) else user)
    return f"user {name.removesuffix('.0')}" if name.removesuffix(".0").isdigit() else name


def _read_flat(records: Numbered, rows: Rows) -> None:
    for line, record in records:
        if not _is_task(record):
            rows.skip(line, "Neither a task nor an annotation.")
    records = [(line, record) for line, record in records if _is_task(record)]
    frame = text_frame([record for _, record in records], [line for line, _ in records])
    columns = [name for name in frame.columns if name not in _BOOKKEEPING + _BOOKKEEPING_AT_TIMES]
    if telling := [
        name for name in columns if name not in rows.wanted and _splits_ids(frame, name)
    ]:
        raise InputError(
            f"Several tasks seem to share an id: rows with one id differ in {some(telling)}. "
            "Label Studio's CSV puts the data's own id in place of the task's. Export as JSON, "
            "which keeps both."
        )
    data = [name for name in columns if name not in rows.wanted and _is_task_data(frame, name)]
    prose = [name for name in columns if name not in data and _is_prose(frame, name)]
    questions = rows.wanted or [name for name in columns if name not in (*data, *prose)]
    if alike := [name for name in questions if not rows.wanted and _never_differs(frame, name)]:
        rows.cautions.append(
            f"Read as answers, though no two annotators differ on them: {some(alike)}. If they "
            f"are the tasks' own fields, name the real answers with {flag('label_key')}."
        )
    for line, record in records:
        rows.describe(line, record["id"], {name: record.get(name) for name in data})
        answers = {name: _answer(nested(record.get(name))) for name in questions}
        if not any(text(record.get(name)) for name in questions):
            rows.skip(line, "A task without an annotation, or an empty annotation.")
        why = " ".join(text(record.get(name)) for name in prose)
        for name, label in answers.items():
            if text(label):
                details = {"kind": "human", "time": record.get("updated_at"), "reasoning": why}
                rows.rate(line, record["id"], _person(record["annotator"]), name, label, **details)
            elif text(record.get(name)):
                rows.skip(line, f"An answer in {name!r} that is not one rating of the task.")


def _is_task(record: Record) -> bool:
    """Not a row of units or remarks that someone added to the sheet."""
    figures = (text(record.get(name)).replace(",", "") for name in ("annotation_id", "lead_time"))
    return bool(text(record["id"])) and all(number(each or "0") is not None for each in figures)


def _splits_ids(frame: pd.DataFrame, name: str) -> bool:
    """Whether a column seems to be the tasks' own, though it varies within an id."""
    distinct = frame.drop_duplicates(["id", name])
    if plain(name) in NAMES["reasoning"] or (frame[name] == "").any() or distinct["id"].is_unique:
        return False
    # People change their minds on some tasks, but not on most, and not every time.
    again = frame.duplicated(["id", "annotator"], keep=False)
    always_differs = not frame.duplicated(["id", "annotator", name]).any()
    if again.mean() > 0.5 and again.sum() > 4 and always_differs:
        return True
    # Nor do several people write the same text.
    copied = frame.duplicated(["id", name], keep=False).mean() > 0.5
    alone = frame["annotator"].nunique() == 1
    return bool(copied or alone) and _is_prose(distinct, name)


def _never_differs(frame: pd.DataFrame, name: str) -> bool:
    by_task = frame[name].groupby(frame["id"])
    return bool((frame[name] != "").all() and by_task.size().max() > by_task.nunique().max() == 1)


def _is_task_data(frame: pd.DataFrame, name: str) -> bool:
    """The flat exports do not say which columns are the task's own, and which are answers."""
    column = frame[name]
    if (column == "").any() or column.groupby(frame["id"]).nunique().max() > 1:
        return False
    unannotated = (frame["annotator"] == "").any()
    return bool(unannotated) or is_free_text(column[~frame["id"].duplicated()])


def _is_prose(frame: pd.DataFrame, name: str) -> bool:
    structured = frame[name].str.startswith(("[{", "{")).any()
    return plain(name) in NAMES["reasoning"] or (not structured and is_free_text(frame[name]))
