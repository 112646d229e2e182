"""Langfuse scores, from its table's export or from its API."""

import json
import re

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.formats.documents import flatten
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.readers.names import RATER_LIKE

_JUDGE_SUFFIX = re.compile(rf"[\W_]+({RATER_LIKE.pattern}).*$", re.IGNORECASE)


def read(records: Numbered, rows: Rows) -> None:
    records = [(line, _unquoted(score)) for line, score in records]
    if not any(_subject(score) for _, score in records):
        raise InputError(
            "These Langfuse scores have no subject, so nothing says what they rate. Ask the API "
            "for them with fields=details,subject,annotation, or export the Scores table."
        )
    kinds = {(score["name"], score["source"], score["dataType"]) for _, score in records}
    asked = {name for name, source, _ in kinds if source == "ANNOTATION"}
    criteria = {name: _criterion(name, asked, rows) for name, _, _ in sorted(kinds)}
    numeric = {criteria[name] for name, _, kind in kinds if kind == "NUMERIC"}
    evaluated = {name for name, source, _ in kinds if source == "EVAL"}
    for line, score in records:
        name, kind = score["name"], score["dataType"]
        if kind not in ("NUMERIC", "CATEGORICAL", "BOOLEAN"):
            rows.skip(line, f"A {kind} score, which is not a rating.")
            continue
        label = score["value"] if kind == "NUMERIC" else score.get("stringValue", score["value"])
        if kind == "BOOLEAN" and criteria[name] in numeric:
            label = {"true": 1, "false": 0}.get(text(label).lower(), label)
        details = {"time": score.get("timestamp"), "reasoning": score.get("comment")}
        rater = f"{name} (API)" if score["source"] == "API" and name in evaluated else name
        if score["source"] == "ANNOTATION":
            rater, details["kind"] = _author(score, rows), "human"
        ids = _subject(score) or [""]
        rows.rate(line, "/".join(ids), rater, criteria[name], label, trace=ids[0], **details)


def _unquoted(score: Record) -> Record:
    """Older CSV exports write every cell as JSON."""
    if not text(score["source"]).startswith('"'):
        return score
    return {k: json.loads(v) if text(v).startswith('"') else v for k, v in score.items()}


def _subject(score: Record) -> list[str]:
    ids = score | flatten({"subject": nested(score.get("subject"))})
    if ids.get("subject.id"):
        parts = (ids.get("subject.traceId"), ids["subject.id"])
    else:
        whole = ids.get("traceId") or ids.get("sessionId") or ids.get("datasetRunId")
        parts = (whole, ids.get("observationId"))
    return list(filter(None, map(text, parts)))


def _author(score: Record, rows: Rows) -> str:
    if author := text(score.get("authorUserName") or score.get("authorUserId")):
        return author
    rows.cautions.append(
        "Annotations without an author are read as one person's. The API names the authors "
        "when its fields include annotation."
    )
    return "annotator"


def _criterion(name: str, asked: set[str], rows: Rows) -> str:
    """A judge's score is named for what it rates and for the judge, as in `verdict_judge_a`."""
    starts = [each for each in asked if re.match(rf"{re.escape(each)}($|[\W_])", name)]
    if not starts:
        return _JUDGE_SUFFIX.sub("", name)
    start = max(starts, key=len)
    if name != start and not _JUDGE_SUFFIX.match(name, len(start)):
        rows.cautions.append(
            f"By its name, {name!r} is read as a judge of {start!r}. If it rates something else, "
            f"keep only the others with {flag('raters')}."
        )
    return start
