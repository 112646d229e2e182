"""Prodigy's `db-out`. A task's `label` is the question, and `answer` the reply."""

from judgecheck_core.readers.exports.rows import Numbered, Record, Rows
from judgecheck_core.readers.formats.tables import text


def read(records: Numbered, rows: Rows) -> None:
    rows.anonymous = "annotator"
    asked: dict[tuple[str, str], set[str]] = {}
    for _, task in records:
        asked.setdefault(_subject(task), set()).add(_question(task))
    for line, task in records:
        if text(task.get("_view_id")).endswith("_manual"):
            rows.skip(line, "Spans that were drawn by hand, which are not a rating.")
            continue
        item, answer = task["_input_hash"], task["answer"]
        if len(asked[_subject(task)]) > 1:
            item = f"{item}/{task['_task_hash']}"
        rows.describe(line, item, {"text": task.get("text"), **(task.get("meta") or {})})
        chosen = "options" in task and answer == "accept"
        label = (task.get("accept") or "none") if chosen else answer
        person = task.get("_annotator_id") or task.get("_session_id") or rows.anonymous
        status = "skipped" if answer == "ignore" else ""
        details = {"kind": "human", "status": status, "time": task.get("_timestamp")}
        rows.rate(line, item, person, task.get("label"), label, **details)


def _subject(task: Record) -> tuple[str, str]:
    return text(task["_input_hash"]), text(task.get("label"))


def _question(task: Record) -> str:
    """One text may be shown with other spans or options, which is another item."""
    return text([sorted(map(text, task.get(key) or [])) for key in ("spans", "options")])
