"""How each tool's records are recognised. Its adapter is imported only for a file of its own."""

import re
from collections.abc import Callable

from judgecheck_core.readers.exports.rows import Record
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.readers.names import plain


def _is_label_studio(record: Record) -> bool:
    full = isinstance(record.get("data"), dict) and "annotations" in record
    return full or {"annotator", "annotation_id", "lead_time"} <= record.keys()


def _is_langfuse(record: Record) -> bool:
    keys = record.keys()
    return {"source", "name", "dataType"} <= keys and (
        bool({"traceId", "subject"} & keys) or record["source"] in ("ANNOTATION", "EVAL", "API")
    )


def _is_promptfoo(record: Record) -> bool:
    results = record.get("results")
    whole = isinstance(results, dict) and {"results", "stats"} <= results.keys()
    return whole or {"testIdx", "promptIdx"} <= record.keys() or is_promptfoo_summary(record)


def is_promptfoo_summary(record: Record) -> bool:
    """The CSV has a column for each "[provider] prompt". Older ones put the status in its cells."""
    outputs = [text(cell) for name, cell in record.items() if re.match(r"\[.+\] ", name)]
    columns = {"graderreason", "namedscores"} & set(map(plain, record))
    marked = any(output.startswith(("[PASS]", "[FAIL]", "[ERROR]")) for output in outputs)
    return marked or len(columns) + bool(outputs) > 1


def _is_mlflow(record: Record) -> bool:
    info = mlflow_info(record)
    return "assessments" in info and bool({"trace_id", "traceId"} & info.keys())


def mlflow_info(trace: Record) -> Record:
    return trace["info"] if isinstance(trace.get("info"), dict) else trace


def _is_deepeval(record: Record) -> bool:
    cases = record.get("testCases")
    own = isinstance(cases, list) and any("metricsData" in text(each) for each in cases[:1])
    return own or "testRunData" in record or {"testCases", "metricsScores"} <= record.keys()


def _is_argilla(record: Record) -> bool:
    flat = any(key.endswith((".responses.users", ".suggestion.agent")) for key in record)
    return flat or {"fields", "responses", "suggestions"} <= record.keys()


def _is_mturk(record: Record) -> bool:
    return {"HITId", "WorkerId"} <= record.keys() and any(k.startswith("Answer.") for k in record)


# By tool: its adapter's module, and whether a record is one of its own.
EXPORTS: dict[str, tuple[str, Callable[[Record], bool]]] = {
    "label-studio": ("label_studio", _is_label_studio),
    "langfuse": ("langfuse", _is_langfuse),
    "promptfoo": ("promptfoo", _is_promptfoo),
    "inspect": ("inspect_ai", lambda log: isinstance(log.get("eval"), dict) and "samples" in log),
    "mlflow": ("mlflow", _is_mlflow),
    "deepeval": ("deepeval", _is_deepeval),
    "argilla": ("argilla", _is_argilla),
    "prodigy": ("prodigy", lambda task: {"_input_hash", "answer"} <= task.keys()),
    "mturk": ("mturk", _is_mturk),
}
