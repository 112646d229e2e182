"""`eval`: a case passes when enough judges score it highly enough."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from judgecheck_core.judging.items import Item, Items
from judgecheck_core.judging.panel_run import Job, json_lines
from judgecheck_core.judging.questions import Form
from judgecheck_core.judging.roster import Judge
from judgecheck_core.judging.runner import Outcome
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.names import plain

RESULTS_VERSION = 1
_RUBRIC = (
    "Score how well the answer meets the criteria, given the input and any context: "
    "1 if it meets them fully, 0 if not at all."
)
_EXPECTATIONS = {
    "true": True,
    "yes": True,
    "1": True,
    "false": False,
    "no": False,
    "0": False,
    "": None,
}


@dataclass(frozen=True)
class Quorum:
    required_count: int
    threshold: float
    min_pass_rate: float | None = None

    def verdict(self, scores: Sequence[float | None]) -> bool | None:
        """None where the failed calls could have tipped the case."""
        passes = sum(score is not None and score >= self.threshold for score in scores)
        if passes >= self.required_count:
            return True
        return None if passes + scores.count(None) >= self.required_count else False


def eval_job(cases: Items, judges: tuple[Judge, ...], quorum: Quorum) -> Job:
    if quorum.required_count > len(judges):
        raise InputError(
            f"--required-count is {quorum.required_count}, and there are {len(judges)} judges."
        )
    for case in cases.rows:
        _expected(case)
        if lacking := {"input", "criteria"} - {
            plain(name.split(".")[0]) for name, _ in case.context
        }:
            raise InputError(f"The case {case.id!r} has no {' and no '.join(sorted(lacking))}.")
    return Job(cases, _RUBRIC, Form(span=(0, 1)), judges)


def _expected(case: Item) -> bool | None:
    said = next((value for name, value in case.fields.items() if plain(name) == "expectedpass"), "")
    if said.lower() not in _EXPECTATIONS:
        raise InputError(f"The case {case.id!r}: expectedPass must be true or false, not {said!r}.")
    return _EXPECTATIONS[said.lower()]


def _result(case: Item, outcomes: Sequence[Outcome], quorum: Quorum) -> dict[str, Any]:
    rulings = [outcome.ruling for outcome in outcomes]
    scores = [float(ruling.label) if ruling else None for ruling in rulings]
    passed, expected = quorum.verdict(scores), _expected(case)
    return {
        "schemaVersion": RESULTS_VERSION,
        "id": case.id,
        "passed": passed,
        "expectedPass": expected,
        "right": passed is (True if expected is None else expected),
        "judges": [
            {
                "judge": outcome.call.judge.name,
                "score": score,
                "rationale": ruling.reasoning if ruling else None,
                "status": outcome.status,
                "error": outcome.error,
            }
            for outcome, ruling, score in zip(outcomes, rulings, scores, strict=True)
        ],
    }


def eval_files(
    job: Job, outcomes: Sequence[Outcome], quorum: Quorum
) -> tuple[dict[str, str], bool]:
    """The files to write, and whether the gate, if there is one, passed."""
    k = len(job.judges)
    results = [
        _result(c, outcomes[n * k : n * k + k], quorum) for n, c in enumerate(job.items.rows)
    ]
    verdicts = Counter(result["passed"] for result in results)
    rate = sum(result["right"] for result in results) / len(results)
    met = quorum.min_pass_rate is None or rate >= quorum.min_pass_rate
    summary = {
        "schemaVersion": RESULTS_VERSION,
        "cases": len(results),
        "passed": verdicts[True],
        "failed": verdicts[False],
        "undecided": verdicts[None],
        "withExpectation": sum(result["expectedPass"] is not None for result in results),
        "passRate": rate,
        "minPassRate": quorum.min_pass_rate,
        "gatePassed": None if quorum.min_pass_rate is None else met,
        "requiredCount": quorum.required_count,
        "threshold": quorum.threshold,
        "judges": [judge.name for judge in job.judges],
        "failedCalls": sum(outcome.ruling is None for outcome in outcomes),
    }
    return {
        "results.jsonl": json_lines(results),
        "summary.json": json.dumps(summary, indent=2) + "\n",
    }, met
