"""promptfoo's JSON output. The judges are its model-graded assertions."""

import re
from collections import Counter
from typing import Any

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.systems import QUESTION, SHORT_NAME, SYSTEM
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows
from judgecheck_core.readers.exports.signatures import is_promptfoo_summary
from judgecheck_core.readers.formats.tables import text

_GRADED = re.compile(
    r".+-rubric|.+-relevance|model-graded-.+|context-.+|g-eval|factuality|select-best"
    r"|trajectory:goal-success"
)
# These report a grader's failure as a plain "fail", and only the reason gives it away.
_UNMARKED = re.compile(r"factuality|model-graded-.+|answer-relevance|context-.+")
_FAILURE = re.compile(
    r"API (call )?error:|No (output|embedding)$|Error parsing output:|Could not extract JSON"
    r"|Model grader produced a malformed response|Factuality checker output did not match"
    r"|Invalid category value:"
)
# These talk to the configured provider, which still gives the answers.
_GO_BETWEEN = re.compile(r"promptfoo:(redteam|simulated)|sequence(-provider)?$|agent-provider$")


def read(records: Numbered, rows: Rows) -> None:
    if any(is_promptfoo_summary(record) for _, record in records):
        raise InputError(
            "promptfoo's CSV has each test's combined result, not each grader's verdict. Use "
            "its JSON instead: promptfoo eval -o results.json. If you added raters' columns to "
            f"this file, read them with {flag('format')} wide and {flag('label_key')}."
        )
    run = records[0][1]
    if "testIdx" not in run:
        records = list(enumerate(run["results"]["results"], 1))
    providers = (run.get("config") or {}).get("providers")
    origin = {"started": run.get("results", {}).get("timestamp"), "detail:config": providers}
    systems, questions = _systems(records), dict[str, Any]()
    several = len(set(systems.values())) > 1
    # With one provider and prompt, as when stored answers are graded, a variable names the system.
    renamed = {SYSTEM: "vars.system"} if several else {}
    for line, result in records:
        item = f"{result['testIdx']}/{result['promptIdx']}"
        output = (result.get("response") or {}).get("output")
        variables = {renamed.get(k, k): v for k, v in (result.get("vars") or {}).items()}
        fields = {SYSTEM: systems[line], **variables, "output": output}
        # Each repeat of a test has an index of its own, and asks the same question.
        asked = questions.setdefault(
            text(result.get("vars") or result["testIdx"]), result["testIdx"]
        )
        paired = {QUESTION: asked} if several else {}
        setup = {"setup:provider": _name(result.get("provider")), "setup:prompt": _prompt(result)}
        own = {QUESTION: asked, "input": result.get("vars")}
        rows.describe(line, item, paired | fields, origin | setup | own)
        default = result.get("testCase", {}).get("options", {}).get("provider")
        components = (result.get("gradingResult") or {}).get("componentResults") or []
        if not components:
            rows.skip(line, "A test that was never graded.")
        # The children of an assert-set are also listed at this level, so the set adds nothing.
        _rate(line, item, [each for each in components if each.get("assertion")], default, rows)


def _systems(records: Numbered) -> dict[int, str]:
    """By line. promptIdx counts the pairs of a provider and a prompt."""
    results = {result["promptIdx"]: result for _, result in records}
    names = {place: _name(result.get("provider")) for place, result in results.items()}
    labels = {n: _prompt(result) for n, result in results.items()}
    # A prompt's label is its whole text, unless it was given one.
    for told in (
        {n: label if SHORT_NAME.fullmatch(label) else "" for n, label in labels.items()},
        {n: f"#{sum(names[m] == names[n] for m in results if m <= n)}" for n in results},
    ):
        uses = Counter(names.values())
        names = {n: f"{x} {told[n]}".strip() if uses[x] > 1 else x for n, x in names.items()}
    return {line: _answerer(result, names[result["promptIdx"]]) for line, result in records}


def _answerer(result: Record, system: str) -> str:
    """A test's own provider is called in place of the one that the result names."""
    own = result.get("testCase", {}).get("provider")
    if not _name(own) or _GO_BETWEEN.match(own.get("id", "") if isinstance(own, dict) else own):
        return system
    return _name(own) + system.removeprefix(_name(result.get("provider")))


def _prompt(result: Record) -> str:
    return text((result.get("prompt") or {}).get("label"))


def _rate(line: int, item: str, components: list[Record], default: Any, rows: Rows) -> None:
    graded = []
    for component in components:
        assertion = component["assertion"]
        kind = assertion["type"].removeprefix("not-")
        if kind == "human":
            rows.skip(line, "A person's thumb, which is on the whole test and not on a criterion.")
        elif assertion.get("provider") or _GRADED.fullmatch(kind):
            judge = _name(assertion.get("provider") or default) or "default grader"
            rubric = f"{kind} {text(assertion.get('value'))}"
            graded.append((component, kind, judge, assertion.get("metric"), rubric))
        else:
            rows.skip(line, "An assertion that no model grades.")
    rubrics: dict[tuple[str, str], set[str]] = {}
    for _, _, judge, metric, rubric in graded:
        rubrics.setdefault((judge, metric), set()).add(rubric)
    shared = {metric for (_, metric), each in rubrics.items() if len(each) > 1}
    for component, kind, judge, metric, rubric in graded:
        reason = text(component.get("reason"))
        failed = (component.get("metadata") or {}).get("graderError") or _FAILURE.match(reason)
        if _UNMARKED.fullmatch(kind) and not failed and not component["pass"]:
            rows.cautions.append(
                f"promptfoo does not mark a failed grader of {kind}. Its usual error messages "
                'count as no verdict; any other would count as "fail".'
            )
        criterion = rubric if not metric else f"{metric}: {rubric}" if metric in shared else metric
        label = "pass" if component["pass"] else "fail"
        rows.rate(line, item, judge, criterion, label, reasoning=reason, error=bool(failed))


def _name(provider: Any) -> str:
    if isinstance(provider, dict):
        return _name(provider.get("label") or provider.get("id") or provider.get("text"))
    return text(provider)
