"""MLflow's `search_traces` table, or its traces as dicts."""

from collections import Counter
from itertools import chain

from judgecheck_core.readers.exports.rows import Numbered, Record, Rows, nested
from judgecheck_core.readers.exports.signatures import mlflow_info
from judgecheck_core.readers.formats.tables import text


def read(records: Numbered, rows: Rows) -> None:
    # An overridden assessment is marked invalid, and is kept: it is the disagreement.
    assessed = [nested(mlflow_info(trace).get("assessments")) or [] for _, trace in records]
    verdicts: dict[tuple[str, str], dict[tuple[str, str], None]] = {}
    for each in chain.from_iterable(assessed):
        if "feedback" in each and each["source"]["source_type"] != "HUMAN" and not _crashed(each):
            for clue in _clues(each):
                verdicts.setdefault(clue, {})[_verdict(each)] = None
    for (line, trace), assessments in zip(records, assessed, strict=True):
        info = mlflow_info(trace)
        shown = {key: nested(info.get(key)) for key in ("request", "response")}
        whole = text(info.get("trace_id") or info["traceId"])
        items = _items(whole, assessments)
        given = {_verdict(each) for each in assessments if not _crashed(each)}
        for item in dict.fromkeys([whole, *items]):
            rows.describe(line, item, shown)
        for item, assessment in zip(items, assessments, strict=True):
            name, feedback = assessment["assessment_name"], assessment.get("feedback")
            if feedback is None:
                rows.skip(line, "An expected answer, which is not a rating.")
            elif _crashed(assessment):
                # A crash bears the scorer's name, which need be neither a rater nor a criterion.
                usual = next(
                    (verdicts[clue] for clue in _clues(assessment) if clue in verdicts), {}
                )
                missing = [each for each in usual if each not in given]
                for rater, criterion in missing:
                    rows.rate(line, item, rater, criterion, None, error=True)
                if not missing:
                    rows.skip(line, f"A crash of the scorer {name!r}.")
                if not usual:
                    rows.cautions.append(
                        f"The scorer {name!r} crashed, and no verdict can be traced to it. "
                        "A judge may be missing."
                    )
            else:
                details = {
                    "kind": "human" if assessment["source"]["source_type"] == "HUMAN" else "",
                    "error": bool(feedback.get("error")),
                    "reasoning": assessment.get("rationale"),
                    "time": assessment.get("last_update_time"),
                }
                rows.rate(line, item, _rater(assessment), name, feedback.get("value"), **details)


def _rater(assessment: Record) -> str:
    source = assessment["source"]
    named = source.get("source_id") not in (None, "", "default")
    return text(source["source_id" if named else "source_type"])


def _crashed(assessment: Record) -> bool:
    error = (assessment.get("feedback") or {}).get("error") or {}
    return assessment["source"]["source_type"] == "CODE" and "SCORER_ERROR" in text(error)


def _verdict(assessment: Record) -> tuple[str, str]:
    return _rater(assessment), assessment["assessment_name"]


def _clues(assessment: Record) -> list[tuple[str, str]]:
    """What a scorer's crash may share with its verdicts, the surest first."""
    digest = (assessment.get("metadata") or {}).get("mlflow.assessment.scorerDigest")
    clues = {"digest": digest, "name": assessment["assessment_name"], "rater": _rater(assessment)}
    return [(kind, value) for kind, value in clues.items() if value]


def _items(trace: str, assessments: list[Record]) -> list[str]:
    """A verdict on the whole trace may carry the root span's id, so one span alone says nothing."""
    spans = {(_verdict(each), each["span_id"]) for each in assessments if each.get("span_id")}
    counts = Counter(verdict for verdict, _ in spans)
    by_span = {name for (_, name), count in counts.items() if count > 1}
    items = []
    for each in assessments:
        span = each.get("span_id") if each["assessment_name"] in by_span else None
        chunk = (each.get("metadata") or {}).get("chunk_index")
        items.append("/".join(filter(None, map(text, (trace, span, chunk)))))
    return items
