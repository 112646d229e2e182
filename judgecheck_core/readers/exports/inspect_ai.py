"""Inspect's evaluation logs. Each epoch is another answer, and so another item."""

from collections import Counter
from typing import Any

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.systems import QUESTION, SYSTEM, holds_prompts
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows
from judgecheck_core.readers.formats.tables import text

# These all ask whether the answer matches the target, unless they are given another prompt.
_CORRECTNESS = ("model_graded_qa", "model_graded_fact", "match", "includes", "exact", "choice")
# Older logs record a reply without a grade as "incorrect".
_NO_GRADE = "Grade not found in model output"

# By the key of its scores: a scorer's criterion and judges.
Scorers = dict[str, tuple[str, list[str]]]


def read(records: Numbered, rows: Rows) -> None:
    log = records[0][1]
    samples = sorted(log["samples"] or [], key=lambda each: (each["epoch"], text(each["id"])))
    if not samples:
        raise InputError("This Inspect log has no samples. Run it without --no-log-samples.")
    scorers = _scorers(log["eval"], _models_called(samples))
    origin = _origin(log["eval"], log.get("plan") or {})
    stated = [text((sample.get("metadata") or {}).get(SYSTEM)) for sample in samples]
    renamed = {SYSTEM: "metadata.system"} if holds_prompts(pd.Series(stated)) else {}
    several = any(sample["epoch"] > 1 for sample in samples)
    # By scorer, the judges and criteria that it has given grades for.
    graded: dict[str, dict[tuple[str, str], None]] = {}
    failures = []
    for line, sample in enumerate(samples, 1):
        item = f"{sample['id']}/{sample['epoch']}" if several else sample["id"]
        output = (sample.get("output") or {}).get("completion")
        shown = {"input": sample.get("input"), "output": output, "target": sample.get("target")}
        tested = {SYSTEM: log["eval"].get("model"), QUESTION: sample["id"]}
        metadata = {renamed.get(k, k): v for k, v in (sample.get("metadata") or {}).items()}
        described = {**tested, **metadata, **shown, "sample": sample["id"]}
        rows.describe(line, item, described, origin | {"input": _asked(sample.get("input"))})
        scores = sample.get("scores") or {}
        if _failed_in_scoring(sample):
            failures += [(line, item, key) for key in scorers if key not in scores]
        elif not scores:
            rows.skip(line, "A sample that was never scored.")
        for key, latest in scores.items():
            score = _unedited(latest) if key in scorers else latest
            if text(score["value"]) != text(latest["value"]):
                rows.skip(line, "A later edit of a grade. Only the grader's own grade counts.")
            for judge, criterion, label, why in _votes(key, score, scorers, rows):
                # A failed vote has no keys, and must not make a criterion of its own.
                if text(label) or not isinstance(score["value"], dict):
                    error = why.startswith(_NO_GRADE)
                    rows.rate(line, item, judge, criterion, label, reasoning=why, error=error)
                    graded.setdefault(key, {})[judge, criterion] = None
                else:
                    rows.skip(line, "A grader that gave no grade.")
    for line, item, key in failures:
        criterion, judges = scorers[key]
        for judge, name in graded.get(key) or [(judge, criterion) for judge in judges]:
            rows.rate(line, item, judge, name, None, error=True)


def _origin(run: Record, plan: Record) -> Record:
    setup = {name: run.get(name) for name in ("model", "task", "solver")}
    for group in ("task_args", "solver_args", "model_generate_config"):
        setup |= run.get(group) or {}
    # Saved ids hold the setup's names, so details join them only where the setup is not enough.
    detail = {"solvers": plan.get("steps"), **(run.get("model_args") or {})}
    groups = {"task_args": run.get("task_args") or {}, "setup": setup, "detail": detail}
    settings = {f"{group}:{k}": text(v) for group, own in groups.items() for k, v in own.items()}
    return settings | {"task": run.get("task"), "started": run.get("created")}


def _asked(given: Any) -> Any:
    """Chat messages get new ids in every run."""
    return [message | {"id": None} for message in given] if isinstance(given, list) else given


def _failed_in_scoring(sample: Record) -> bool:
    """An error before the scorers began leaves no answer to judge, and is no judge's failure."""
    kinds = {event.get("type") for event in sample.get("events") or []}
    return bool(sample.get("error")) and (not kinds or "scorer" in kinds)


def _unedited(score: Record) -> Record:
    """An edit puts the scorer's own score first in the history, unless there was none."""
    history: list[Record] = score.get("history") or []
    if not history:
        return score
    return history[0] if len(history) > 1 and not history[0].get("provenance") else {"value": None}


def _votes(
    key: str, score: Record, scorers: Scorers, rows: Rows
) -> list[tuple[str, str, Any, str]]:
    """The judge, the criterion, the label and the reasoning."""
    criterion, judges = scorers.get(key, (key, [key]))
    votes, why = [score["value"]], text(score.get("explanation"))
    if panel := (score.get("metadata") or {}).get("panel"):
        votes, why = panel["votes"], ""
    elif len(judges) > 1:
        rows.cautions.append(
            f"The log has only the combined grade of the {len(judges)} models in {key!r}, "
            "so they count as one judge."
        )
    names = judges if len(judges) == len(votes) else _numbered([key] * len(votes))
    return [
        (judge, name, label, why)
        for judge, vote in zip(names, votes, strict=True)
        for name, label in (vote if isinstance(vote, dict) else {criterion: vote}).items()
    ]


def _models_called(samples: list[Record]) -> dict[str, set[str]]:
    """By scorer. A log that was scored again keeps the first run's roles in its header."""
    called: dict[str, set[str]] = {}
    for sample in samples:
        scorer_of_span: dict[str | None, str | None] = {}
        for event in sample.get("events") or []:
            if event["event"] == "span_begin":
                outer = scorer_of_span.get(event.get("parent_id"))
                own = event["name"] if event.get("type") == "scorer" else None
                scorer_of_span[event["id"]] = outer or own
            elif event["event"] == "model" and (key := scorer_of_span.get(event.get("span_id"))):
                called.setdefault(key, set()).add(event["model"])
    return called


def _scorers(run: Record, called: dict[str, set[str]]) -> Scorers:
    """A reused name gets a number."""
    seen: Counter[str] = Counter()
    questions: dict[tuple[str, ...], str] = {}
    asked: list[tuple[str, str, list[str]]] = []
    for scorer in run.get("scorers") or []:
        name, options = scorer["name"].split("/")[-1], scorer.get("options") or {}
        key = f"{name}{seen[name] or ''}"
        seen[name] += 1
        prompt = tuple(text(options.get(each)) for each in ("template", "instructions"))
        usual = name in _CORRECTNESS and not any(prompt)
        others = text({k: v for k, v in options.items() if not k.endswith(("model", "model_role"))})
        criterion = "correct" if usual else questions.setdefault((name, others), key)
        graders = _graders(name, options, run, called.get(key, set()))
        asked.append((key, criterion, graders or [key]))
    found: Scorers = {}
    for criterion in dict.fromkeys(each for _, each, _ in asked):
        alike = [(key, models) for key, each, models in asked if each == criterion]
        names = iter(_numbered([model for _, models in alike for model in models]))
        found |= {key: (criterion, [next(names) for _ in models]) for key, models in alike}
    return found


def _graders(scorer: str, options: Record, run: Record, called: set[str]) -> list[str]:
    """Inspect's own order: the scorer's model, then its role's, then the model under test."""
    model = next((v for k, v in options.items() if k.endswith("model") and v), None)
    if model or not scorer.startswith("model_graded"):
        return _model_names(model)
    role = options.get("model_role", "grader")
    role = role["name"] if isinstance(role, dict) else role
    declared = _model_names((run.get("model_roles") or {}).get(role) or run.get("model"))
    if called <= set(declared):
        return declared
    # Calls run side by side, so their order does not say which of several models cast a vote.
    return list(called) if len(called) == 1 else [scorer] * len(called)


def _model_names(model: Any) -> list[str]:
    listed = model if isinstance(model, list) else [model]
    return [text(each["model"] if isinstance(each, dict) else each) for each in listed if each]


def _numbered(names: list[str]) -> list[str]:
    return [
        name if names.count(name) == 1 else f"{name} #{names[: place + 1].count(name)}"
        for place, name in enumerate(names)
    ]
