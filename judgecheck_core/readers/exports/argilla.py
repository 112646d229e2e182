"""Argilla's records, flattened or nested."""

from typing import Any

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.readers.layouts.profile import is_free_text
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number

_BOOKKEEPING = ("id", "status", "_server_id")

# The line, the item, the rater, the answer and its details.
Answer = tuple[int, Any, Any, Any, Record]


def read(records: Numbered, rows: Rows) -> None:
    questions: dict[str, list[Answer]] = {}
    for line, record in records:
        if "fields" in record:
            rows.cautions.append(
                "Argilla's nested export does not mark drafts and discarded answers, so they "
                "count as ratings. Export with flatten=True to leave them out."
            )
            record = _flattened(record)
        item = record["id"]
        answers = {key: nested(value) for key, value in record.items() if _is_answer(key)}
        fields = {k: v for k, v in record.items() if k not in (*_BOOKKEEPING, *answers)}
        rows.describe(line, item, fields)
        for key, value in answers.items():
            question, _, part = key.rpartition(".")
            if part == "responses" and value:
                users = answers[f"{key}.users"]
                statuses = answers.get(f"{key}.status") or [""] * len(users)
                questions.setdefault(question, []).extend(
                    (line, item, user, label, {"kind": "human", "status": status})
                    for label, user, status in zip(value, users, statuses, strict=True)
                )
            elif part == "suggestion" and text(value):
                judge = answers.get(f"{key}.agent") or "suggestion"
                details = {"confidence": answers.get(f"{key}.score")}
                questions.setdefault(question, []).append((line, item, judge, value, details))
    for question, given in questions.items():
        if _may_be_indexes(given, typed=f"{question}.suggestion" not in rows.untyped):
            raise InputError(
                f"Argilla's suggestions for {question!r} may be class indexes, as to_datasets() "
                "writes them, and the file does not say which labels they stand for. Save that "
                "dataset with to_parquet(), or save records.to_list(flatten=True) as JSON."
            )
        _rate(question, given, rows)


def _may_be_indexes(given: list[Answer], typed: bool) -> bool:
    """People's answers to a label question stay text, while its suggestions count from 0."""
    said = [label for *_, label, details in given if "kind" in details]
    suggested = [label for *_, label, details in given if "kind" not in details]
    indexes = {number(text(label)) for label in suggested}
    if not indexes or None in indexes or not all(isinstance(label, str) for label in said):
        return False
    if typed:
        return not isinstance(suggested[0], str) and (bool(said) or 0 in indexes)
    return 0 in indexes or (bool(said) and indexes.isdisjoint(map(number, said)))


def _rate(question: str, given: list[Answer], rows: Rows) -> None:
    """The export does not say what kind of question it was, so its answers must."""
    labels = [answer[3] for answer in given]
    words = pd.Series([text(label) for label in labels if isinstance(label, str)], dtype=str)
    written = plain(question) in NAMES["reasoning"] or is_free_text(words)
    choices = [frozenset(map(text, label)) for label in labels if isinstance(label, list)]
    ranked = len(set(choices)) == 1 and len(choices[0]) > 1
    for line, item, rater, label, details in given:
        if written:
            rows.skip(line, f"A written answer to {question!r}, which is not a rating.")
            continue
        if ranked and isinstance(label, list):
            label = " > ".join(map(text, label))
        rows.rate(line, item, rater, question, label, **details)


def _is_answer(key: str) -> bool:
    return ".responses" in key or ".suggestion" in key


def _flattened(record: Record) -> Record:
    flat = {"id": record["id"], **record["fields"], **record.get("metadata", {})}
    for question, responses in record["responses"].items():
        flat[f"{question}.responses"] = [response["value"] for response in responses]
        flat[f"{question}.responses.users"] = [response["user_id"] for response in responses]
    for question, suggestion in record["suggestions"].items():
        flat[f"{question}.suggestion"] = suggestion["value"]
        flat |= {f"{question}.suggestion.{key}": suggestion.get(key) for key in ("score", "agent")}
    return flat
