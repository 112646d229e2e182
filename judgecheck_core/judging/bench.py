"""Code-review tools side by side, on one corpus of diffs."""

import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from judgecheck_core.judging.diffs import run_command
from judgecheck_core.judging.panel_run import json_lines
from judgecheck_core.judging.providers import OK
from judgecheck_core.judging.questions import Form, Question
from judgecheck_core.judging.replies import Call
from judgecheck_core.judging.roster import Roster, Tool
from judgecheck_core.judging.runner import Outcome
from judgecheck_core.model.errors import InputError
from judgecheck_core.present.formats import csv_bytes
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.sources import read_file
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.readers.replies import json_objects
from judgecheck_core.readers.spelling import number

BENCH_VERSION = 1
PRESETS = {
    "pr-agent": ["pr-agent", "--diff-file", "{patch}", "--json-output", "{output}", "review"]
}
_RUBRIC = (
    "Review the diff in the answer. Report only defects that it introduces: wrong behaviour, "
    "security holes and lost data. An empty list is a good reply for a sound change."
)
# Our name for each field, then pr-agent's.
_FIELDS = {
    "file": "relevant_file",
    "line": "start_line",
    "title": "issue_header",
    "description": "issue_content",
}


@dataclass(frozen=True)
class Review:
    tool: str
    source: str
    seconds: float
    findings: tuple[dict[str, str], ...] = ()
    cost: float | None = None
    error: str | None = None


def tools_of(roster: Roster) -> list[Tool]:
    if not roster.tools:
        raise InputError("The file names no [[tool]] to compare.")
    if unknown := [tool.preset for tool in roster.tools if tool.preset not in (None, *PRESETS)]:
        raise InputError(f"There is no preset {unknown[0]!r}. Presets: {', '.join(PRESETS)}.")
    return [
        replace(tool, name=f"fake-{tool.name}")
        if tool.judge and roster.judge(tool.judge).provider == "fake" and "fake" not in tool.name
        else tool
        for tool in roster.tools
    ]


def baseline_calls(roster: Roster, diffs: dict[str, str]) -> list[Call]:
    return [
        Call(roster.judge(tool.judge), Question(_RUBRIC, Form(), (), (diff,)))
        for tool in roster.tools
        if tool.judge
        for diff in diffs.values()
    ]


def reviews(roster: Roster, diffs: dict[str, str], outcomes: Sequence[Outcome]) -> Iterator[Review]:
    """`outcomes` answer `baseline_calls`. Commands run one at a time, for fair timings."""
    answered = iter(outcomes)
    for tool in tools_of(roster):
        for name, diff in diffs.items():
            yield (
                _of_model(tool, name, next(answered))
                if tool.judge
                else _of_command(tool, name, diff)
            )


def _of_model(tool: Tool, source: str, outcome: Outcome) -> Review:
    cost = outcome.cost if outcome.call.judge.priced else None
    review = Review(tool.name, source, outcome.seconds, cost=cost)
    if outcome.reply is None or outcome.reply.status != OK:
        return replace(review, error=outcome.error or outcome.status)
    return replace(_parsed(review, outcome.reply.text), cost=cost)


def _of_command(tool: Tool, source: str, diff: str) -> Review:
    words, start = tool.command or PRESETS[tool.preset or ""], time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        patch, output = Path(folder, "change.patch"), Path(folder, "review.json")
        patch.write_text(diff, encoding="utf-8")
        filled = [w.replace("{patch}", str(patch)).replace("{output}", str(output)) for w in words]
        try:
            said = run_command(filled, diff, tool.timeout)
            said = decode(read_file(output)) if any("{output}" in word for word in words) else said
        except InputError as error:
            return Review(tool.name, source, time.monotonic() - start, error=str(error))
    return _parsed(Review(tool.name, source, time.monotonic() - start), said)


def _parsed(review: Review, said: str) -> Review:
    for content in json_objects(said):
        inner = content.get("review")
        found = (
            inner.get("key_issues_to_review") or []
            if isinstance(inner, dict)
            else content.get("findings")
        )
        if isinstance(found, list) and all(isinstance(each, dict) for each in found):
            findings = tuple(
                {ours: text(each.get(ours, each.get(theirs))) for ours, theirs in _FIELDS.items()}
                for each in found
            )
            return replace(review, findings=findings, cost=number(text(content.get("cost"))))
    return replace(review, error='the output holds no {"findings": [...]}')


def bench_files(done: Sequence[Review], diffs: dict[str, str]) -> dict[str, str]:
    rows = [
        {"provider": review.tool, "source": review.source, **finding}
        for review in done
        for finding in review.findings
    ]
    # Named by content, so that an id neither gives the tool away nor moves between runs.
    rows = sorted(
        ({"findingId": sha256(json.dumps(row).encode()).hexdigest()[:12], **row} for row in rows),
        key=lambda row: row["findingId"],
    )
    rows = list({row["findingId"]: row for row in rows}.values())
    stats = [
        _stats(name, [r for r in done if r.tool == name])
        for name in dict.fromkeys(r.tool for r in done)
    ]
    failures = [{"provider": r.tool, "source": r.source, "error": r.error} for r in done if r.error]
    summary = {
        "schemaVersion": BENCH_VERSION,
        "diffs": list(diffs),
        "providers": stats,
        "failures": failures,
    }
    columns = ["findingId", "provider", "source", *_FIELDS]
    return {
        "findings.csv": csv_bytes(pd.DataFrame(rows, columns=columns)).decode(),
        "provider-stats.csv": csv_bytes(pd.DataFrame(stats)).decode(),
        "summary.json": json.dumps(summary, indent=2) + "\n",
        "findings.jsonl": json_lines({**row, "diff": diffs[row["source"]]} for row in rows),
    }


def _stats(name: str, own: list[Review]) -> dict[str, Any]:
    finished = [review for review in own if not review.error]
    costs = [review.cost for review in own if review.cost is not None]
    return {
        "provider": name,
        "diffs": len(own),
        "failed": len(own) - len(finished),
        "count": sum(len({json.dumps(each) for each in review.findings}) for review in own),
        "cost": sum(costs) if costs and all(r.cost is not None for r in finished) else None,
        "latency": fmean(review.seconds for review in finished) if finished else None,
    }
