"""From items and a rubric to a panel folder."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from judgecheck_core.judging.items import Item, Items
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


def write_files(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")


def tally(outcomes: Sequence[Outcome]) -> list[str]:
    """A line for each judge: how its calls ended, and the commonest error."""
    lines = []
    for name in dict.fromkeys(outcome.call.judge.name for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.call.judge.name == name]
        counts = ", ".join(
            f"{n:,} {status}" for status, n in Counter(o.status for o in own).most_common()
        )
        errors = Counter(outcome.error for outcome in own if outcome.error).most_common(1)
        lines.append(f"{name}: {counts}" + (f" ({errors[0][0]})" if errors else ""))
    return lines


def cautions(outcomes: Sequence[Outcome]) -> list[str]:
    return []
