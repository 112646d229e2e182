"""Mechanical Turk's batch results. Each `Answer.` column is a criterion."""

import pandas as pd

from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.formats.documents import flatten
from judgecheck_core.readers.formats.tables import text, text_frame
from judgecheck_core.readers.layouts.profile import is_free_text
from judgecheck_core.readers.names import NAMES, plain

_PACKED = "Answer.taskAnswers"


def read(records: Numbered, rows: Rows) -> None:
    lines = [line for line, _ in records]
    frame = _radios_joined(text_frame([_unpacked(record) for _, record in records], lines))
    answers = [name for name in frame.columns if name.startswith("Answer.")]
    prose = [
        name
        for name in answers
        if plain(name.removeprefix("Answer.")) in NAMES["reasoning"] or is_free_text(frame[name])
    ]
    for line, cells in zip(lines, frame.to_numpy().tolist(), strict=True):
        record = dict(zip(frame.columns, cells, strict=True))
        item = record["HITId"]
        inputs = {k.removeprefix("Input."): v for k, v in record.items() if k.startswith("Input.")}
        rows.describe(line, item, inputs)
        details = {
            "kind": "human",
            "status": "discarded" if record.get("AssignmentStatus") == "Rejected" else "",
            "reasoning": " ".join(text(record[name]) for name in prose),
        }
        for name in rows.wanted or [name for name in answers if name not in prose]:
            question = name.removeprefix("Answer.")
            rows.rate(line, item, record["WorkerId"], question, record[name], **details)


def _unpacked(record: Record) -> Record:
    """A crowd-form may put all of its answers into one cell, as JSON."""
    if _PACKED not in record:
        return record
    (answers,) = nested(record[_PACKED]) or [{}]
    return {k: v for k, v in record.items() if k != _PACKED} | flatten(answers, "Answer.")


def _radios_joined(frame: pd.DataFrame) -> pd.DataFrame:
    """A group of radio buttons comes as a true or false for each option."""
    groups: dict[str, list[str]] = {}
    for name in frame.columns:
        if name.startswith("Answer.") and name.count(".") > 1:
            groups.setdefault(name.rpartition(".")[0], []).append(name)
    for question, options in groups.items():
        cells = frame[options].map(str.lower)
        ticked = cells == "true"
        boolean = cells.isin(["true", "false", ""]).all(axis=None)
        if len(options) > 1 and boolean and ticked.sum(axis=1).max() == 1:
            chosen = ticked.idxmax(axis=1).astype(str).str.removeprefix(f"{question}.")
            frame = frame.drop(columns=options)
            frame[question] = chosen.where(ticked.any(axis=1), "")
    return frame
