"""MLflow's `search_traces` table, or its traces as dicts."""

from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.formats.tables import text


def recognises(record: Record) -> bool:
    info = _info(record)
    return "assessments" in info and bool({"trace_id", "traceId"} & info.keys())


def read(records: Numbered, rows: Rows) -> None:
    # An overridden assessment is marked invalid, and is kept: it is the disagreement.
    assessed = [nested(_info(trace).get("assessments")) or [] for _, trace in records]
    judges = {
        each["assessment_name"]: _rater(each)
        for assessments in assessed
        for each in assessments
        if each["source"]["source_type"] != "HUMAN" and not _crashed(each)
    }
    for (line, trace), assessments in zip(records, assessed, strict=True):
        info = _info(trace)
        shown = {key: nested(info.get(key)) for key in ("request", "response")}
        whole = text(info.get("trace_id") or info["traceId"])
        items = [_item(whole, each, assessments) for each in assessments]
        for item in dict.fromkeys([whole, *items]):
            rows.describe(line, item, shown)
        for item, assessment in zip(items, assessments, strict=True):
            name, feedback = assessment["assessment_name"], assessment.get("feedback")
            if feedback is None:
                rows.skip(line, "An expected answer, which is not a rating.")
            elif _crashed(assessment):
                # Its source is the scorer's name, which is no rater. The item must still count.
                rows.rate(line, item, judges.get(name, name), name, None, error=True)
            else:
                rows.rate(
                    line,
                    item,
                    _rater(assessment),
                    name,
                    feedback.get("value"),
                    kind="human" if assessment["source"]["source_type"] == "HUMAN" else "",
                    error=bool(feedback.get("error")),
                    reasoning=assessment.get("rationale"),
                    time=assessment.get("last_update_time"),
                )


def _info(trace: Record) -> Record:
    return trace["info"] if isinstance(trace.get("info"), dict) else trace


def _rater(assessment: Record) -> str:
    source = assessment["source"]
    named = source.get("source_id") not in (None, "", "default")
    return text(source["source_id" if named else "source_type"])


def _crashed(assessment: Record) -> bool:
    error = (assessment.get("feedback") or {}).get("error") or {}
    return assessment["source"]["source_type"] == "CODE" and "SCORER_ERROR" in text(error)


def _item(trace: str, assessment: Record, beside: list[Record]) -> str:
    """A verdict on the whole trace may carry the root span's id, so one span alone says nothing."""
    spans = {
        (_rater(each), each.get("span_id"))
        for each in beside
        if each["assessment_name"] == assessment["assessment_name"] and each.get("span_id")
    }
    by_span = len(spans) > len({rater for rater, _ in spans})
    chunk = (assessment.get("metadata") or {}).get("chunk_index")
    parts = (trace, assessment.get("span_id") if by_span else None, chunk)
    return "/".join(filter(None, map(text, parts)))
