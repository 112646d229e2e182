"""From items and a rubric to a panel folder."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from judgecheck_core.judging.examples import examples_in
from judgecheck_core.judging.items import Item, Items
from judgecheck_core.judging.providers import CUT_OFF
from judgecheck_core.judging.questions import PAIR_LABELS, Form, Question
from judgecheck_core.judging.replies import Call
from judgecheck_core.judging.roster import Judge
from judgecheck_core.judging.runner import Outcome
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.render.config_file import config_toml
from judgecheck_core.readers.formats.sources import CONFIG_NAME
from judgecheck_core.readers.spelling import NO_VERDICT, label_key

_SCORES = re.compile(r"(-?\d+(?:\.\d+)?)\s*(?:-|\.\.)\s*(\d+(?:\.\d+)?)")
_MOST_CHARACTERS_A_TOKEN = 8
# No server's context is so small that it would cut a prompt of fewer tokens.
_SHORTEST_CUT_PROMPT = 500
# Shares of a judge's calls without a verdict: one that is warned of, and one that fails the run.
_NOTABLE_LOSS, _FAILING_LOSS = 0.1, 0.5
# Fewer are enough where the calls failed, since a resume can bring those back.
_FAILING_ERRORS = 0.25


def form_of(labels: str | None, scores: str | None, pairwise: bool) -> Form:
    if sum(map(bool, (labels, scores, pairwise))) != 1:
        raise InputError(
            "Say what the judges give: one of "
            + flag("labels", "A,B")
            + ", "
            + flag("scores", "1-5")
            + " or "
            + flag("pairwise")
            + "."
        )
    if pairwise:
        return Form(PAIR_LABELS)
    if labels:
        words = Settings().changed({"labels": labels}).labels
        if len(words) < 2 or len({label_key(word) for word in words} - NO_VERDICT) < len(words):
            raise InputError(
                flag("labels")
                + " needs two or more different labels, none of which means no verdict."
            )
        return Form(words)
    ends = _SCORES.fullmatch((scores or "").strip())
    if not ends or float(ends[1]) >= float(ends[2]):
        raise InputError(flag("scores") + f" takes LOW-HIGH, as in 1-5, not {scores!r}.")
    low, high = float(ends[1]), float(ends[2])
    return Form(span=(low, high), whole="." not in ends[0].replace("..", "") and high - low > 1)


@dataclass(frozen=True)
class Job:
    items: Items
    rubric: str
    form: Form
    judges: tuple[Judge, ...]
    repeats: int = 1
    repeat_swaps: bool = True

    def __post_init__(self) -> None:
        if not self.rubric.strip() or not self.judges:
            raise InputError("A run needs a rubric with some text in it, and at least one judge.")
        # A judge that was shown an item's label is not asked about it, so it counts in no figure.
        shown = {str(each.get("item")): each.get("material") for each in examples_in(self.rubric)}
        rows = tuple(
            item
            for item in self.items.rows
            if not isinstance(own := shown.get(item.id), dict)
            or item.answers[0] not in own.values()
        )
        if not rows:
            raise InputError(
                "Every item is one of the rubric's examples, so there is none to judge."
            )
        object.__setattr__(self, "items", replace(self.items, rows=rows))

    @property
    def pairwise(self) -> bool:
        return len(self.items.rows[0].answers) == 2

    def question(self, item: Item, swapped: bool = False) -> Question:
        return Question(self.rubric, self.form, item.context, item.answers[:: -1 if swapped else 1])

    def cells(self) -> list[tuple[Item, bool, Call]]:
        """Item by item, so that a run cut short still has every judge on the same items."""
        return [
            (item, swapped, Call(judge, self.question(item, swapped), repeat))
            for item in self.items.rows
            for judge in self.judges
            for swapped in ((False, True) if self.pairwise else (False,))
            for repeat in range(self.repeats if self.repeat_swaps or not swapped else 1)
        ]

    def calls(self) -> list[Call]:
        return [call for _, _, call in self.cells()]

    def settings(self) -> Settings:
        if self.form.span:
            return Settings(scale="ordinal" if self.form.whole else "interval")
        return replace(Settings(), labels=self.form.labels)


def _unswapped(label: str) -> str:
    return {"1": "2", "2": "1"}.get(label, label)


def panel_files(job: Job, outcomes: Sequence[Outcome]) -> dict[str, str]:
    """{file name: content}. A label names the winning answer, whichever order it was shown in."""
    rows: dict[str, list[dict[str, Any]]] = {judge.name: [] for judge in job.judges}
    for (item, swapped, call), outcome in zip(job.cells(), outcomes, strict=True):
        judge, ruling = call.judge, outcome.ruling
        label = ruling and (_unswapped(ruling.label) if swapped else ruling.label)
        row: dict[str, Any] = {
            "item": item.id,
            "judge": judge.name,
            "label": label,
            "status": outcome.status,
        }
        row |= {"error": outcome.error, "confidence": ruling and ruling.confidence}
        row["reasoning"] = (
            ruling.reasoning if ruling else outcome.reply and outcome.reply.text[:500]
        )
        row |= {"model": judge.model, "vendor": judge.vendor}
        row |= {"repeat": call.repeat + 1} if job.repeats > 1 else {}
        row |= {"order": "swapped" if swapped else "original"} if job.pairwise else {}
        rows[judge.name].append(row)
    files = {
        f"verdicts-{quote(name, safe='')}.jsonl": json_lines(own) for name, own in rows.items()
    }
    files["items.jsonl"] = json_lines(
        {**item.fields, "findingId": item.id} for item in job.items.rows
    )
    return files | {CONFIG_NAME: config_toml(job.settings())}


def json_lines(rows: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _by_judge(outcomes: Sequence[Outcome]) -> dict[Judge, list[Outcome]]:
    groups: dict[Judge, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.call.judge, []).append(outcome)
    return groups


def tally(outcomes: Sequence[Outcome]) -> list[str]:
    """A line for each judge: how its calls ended, and the commonest error."""
    lines = []
    for judge, own in _by_judge(outcomes).items():
        counts = ", ".join(
            f"{n:,} {status}" for status, n in Counter(o.status for o in own).most_common()
        )
        errors = Counter(outcome.error for outcome in own if outcome.error).most_common(1)
        lines.append(f"{judge.name}: {counts}" + (f" ({errors[0][0]})" if errors else ""))
    return lines


def _lost(own: Sequence[Outcome]) -> tuple[int, int]:
    """The calls that gave no verdict, and all that were made."""
    made = [outcome for outcome in own if outcome.status != "skipped"]
    return sum(not outcome.ruling for outcome in made), len(made)


def losses(outcomes: Sequence[Outcome]) -> list[str]:
    """A warning for each judge that lost much of its work."""
    lines = []
    for judge, own in _by_judge(outcomes).items():
        lost, made = _lost(own)
        if lost > _NOTABLE_LOSS * made:
            failed = sum(outcome.status == "error" for outcome in own)
            again = f" Resume to try again the {failed:,} that failed." * bool(failed)
            lines.append(f"{judge.name}: {lost:,} of {made:,} calls gave no verdict.{again}")
    return lines


def failed_judges(outcomes: Sequence[Outcome]) -> list[str]:
    """Those that were stopped, or that lost much of their work."""
    names = []
    for judge, own in _by_judge(outcomes).items():
        lost, made = _lost(own)
        failed = sum(outcome.status == "error" for outcome in own)
        much = lost > _FAILING_LOSS * made or failed > _FAILING_ERRORS * made
        if much or any(outcome.judge_stopped for outcome in own):
            names.append(judge.name)
    return names


def cautions(outcomes: Sequence[Outcome]) -> list[str]:
    """Advice and warnings. They name settings of the judges file, so they suit any front end."""
    return [
        f"{judge.name}: {caution}"
        for judge, own in _by_judge(outcomes).items()
        for caution in _cautions_of(judge, own)
    ]


def _cautions_of(judge: Judge, own: Sequence[Outcome]) -> Iterator[str]:
    if stop := next((outcome for outcome in own if outcome.judge_stopped), None):
        reason = f"stopped, since every call would fail ({stop.error})."
        yield f"{reason} {stop.advice}" if stop.advice else reason
    replies = [(outcome.call, outcome.reply) for outcome in own if outcome.reply]
    of_all = f"of {len(replies):,} replies"
    if cut := [reply for _, reply in replies if reply.status == CUT_OFF]:
        silent = not any(reply.text for reply in cut)
        why = ", before any text: reasoning may have used up the limit" if silent else ""
        yield (
            f"{len(cut):,} {of_all} were cut off{why}. Raise max-tokens, now {judge.max_tokens}, "
            "in the judges file. All of this judge's calls are then made again."
        )
    if judge.provider == "fake":
        return
    if short := sum(_prompt_was_cut(call, reply.input_tokens) for call, reply in replies):
        yield (
            f"for {short:,} {of_all} the server counted far fewer tokens than were sent. It may "
            "have cut the prompt, and judged without the rubric or part of the item. Give the "
            "model a longer context (in Ollama, OLLAMA_CONTEXT_LENGTH), then change the judge's "
            "name so that it is asked again."
        )
    longest = max((reply.output_tokens or 0 for _, reply in replies), default=0)
    if longest > judge.max_tokens:
        yield (
            f"one reply counted {longest:,} tokens with its thinking, though max-tokens is "
            f"{judge.max_tokens}. A cap on spend allows for what has been seen, and a much longer "
            "reply can pass it."
        )
    uncounted = sum(None in (reply.input_tokens, reply.output_tokens) for _, reply in replies)
    if uncounted and judge.priced:
        yield (
            f"the server counted no tokens for {uncounted:,} {of_all}, so each is taken to have "
            "cost what was set aside for it."
        )


def _prompt_was_cut(call: Call, counted: int | None) -> bool:
    # Tokenizers give a word at least one token. A ruled line is the exception, so runs count once.
    words = re.sub(r"(.)\1{3,}", r"\1", f"{call.question.system} {call.question.user}").split()
    fewest = max(0.8 * len(words), len(" ".join(words)) / _MOST_CHARACTERS_A_TOKEN)
    return counted is not None and fewest > max(counted, _SHORTEST_CUT_PROMPT)
