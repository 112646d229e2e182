"""Inspect's evaluation logs. Each epoch is another answer, and so another item."""

from collections import Counter
from typing import Any

from judgecheck_core.readers.exports.rows import Numbered, Record, Rows
from judgecheck_core.readers.formats.tables import text

# These all ask whether the answer matches the target, unless they are given another prompt.
_CORRECTNESS = ("model_graded_qa", "model_graded_fact", "match", "includes", "exact", "choice")
# Older logs record a reply without a grade as "incorrect".
_NO_GRADE = "Grade not found in model output"


def recognises(record: Record) -> bool:
    return isinstance(record.get("eval"), dict) and "samples" in record


def read(records: Numbered, rows: Rows) -> None:
    log = records[0][1]
    scorers = _scorers(log["eval"])
    samples = sorted(log["samples"], key=lambda sample: (sample["epoch"], text(sample["id"])))
    several = any(sample["epoch"] > 1 for sample in samples)
    for line, sample in enumerate(samples, 1):
        item = f"{sample['id']}/{sample['epoch']}" if several else sample["id"]
        output = (sample.get("output") or {}).get("completion")
        shown = {"input": sample.get("input"), "output": output, "target": sample.get("target")}
        rows.describe(
            line, item, {**(sample.get("metadata") or {}), **shown, "sample": sample["id"]}
        )
        if not sample.get("scores"):
            rows.skip(line, "A sample that was never scored.")
        for key, score in (sample.get("scores") or {}).items():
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
            details = {"reasoning": why, "error": why.startswith(_NO_GRADE)}
            for judge, vote in zip(names, votes, strict=True):
                for name, label in (vote if isinstance(vote, dict) else {criterion: vote}).items():
                    # A failed vote has no keys, and must not make a criterion of its own.
                    if text(label) or not isinstance(score["value"], dict):
                        rows.rate(line, item, judge, name, label, **details)
                    else:
                        rows.skip(line, "A grader that gave no grade.")


def _scorers(run: Record) -> dict[str, tuple[str, list[str]]]:
    """By the key of its scores: a scorer's criterion and judges. A reused name gets a number."""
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
        asked.append((key, criterion, _graders(name, options, run) or [key]))
    found: dict[str, tuple[str, list[str]]] = {}
    for criterion in {each for _, each, _ in asked}:
        alike = [(key, models) for key, each, models in asked if each == criterion]
        names = iter(_numbered([model for _, models in alike for model in models]))
        found |= {key: (criterion, [next(names) for _ in models]) for key, models in alike}
    return found


def _graders(scorer: str, options: Record, run: Record) -> list[str]:
    """Inspect's own order: the scorer's model, then its role's, then the model under test."""
    model: Any = next((v for k, v in options.items() if k.endswith("model") and v), None)
    if not model and scorer.startswith("model_graded"):
        role = options.get("model_role", "grader")
        model = (run.get("model_roles") or {}).get(role) or run.get("model")
    listed = model if isinstance(model, list) else [model]
    return [text(each["model"] if isinstance(each, dict) else each) for each in listed if each]


def _numbered(names: list[str]) -> list[str]:
    return [
        name if names.count(name) == 1 else f"{name} #{names[: place + 1].count(name)}"
        for place, name in enumerate(names)
    ]
