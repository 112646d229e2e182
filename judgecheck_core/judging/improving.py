"""From one judge's mistakes on the practice half to its next rubric, and the job that tests it."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from judgecheck_core.analysis.halves import labelled_rows
from judgecheck_core.analysis.sections.items import fields_of, votes_on
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.versions import instructive
from judgecheck_core.judging.examples import examples_in, with_examples, without_examples
from judgecheck_core.judging.items import hidden_fields
from judgecheck_core.judging.panel_run import json_lines
from judgecheck_core.judging.providers import OK
from judgecheck_core.judging.questions import Form, Revision
from judgecheck_core.judging.replies import Call
from judgecheck_core.judging.roster import Judge
from judgecheck_core.judging.runner import Outcome
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.review.blind import shown_fields

USUAL_EXAMPLES = 6
# What a draft is shown of the mistakes, so that it fits a small model's context.
_MOST_MISTAKES, _MOST_CHARACTERS = 20, 12_000
_FENCED = re.compile(r"\s*```\w*\n(.*)```\s*", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Lesson:
    """What one judge can learn from the practice half."""

    analysis: Analysis
    judge: str
    halves: Mapping[str, str]
    # The people's, by item.
    reasons: Mapping[str, str]

    @cached_property
    def practice(self) -> list[str]:
        return instructive(self.analysis, self.judge, self.halves, self.reasons)

    @cached_property
    def shown(self) -> list[str]:
        """The fields that an annotator would see, without ids."""
        names = shown_fields(self.analysis.view.voters, None)
        return [name for name in names if not re.search(r"(^|[\W_])(id|item)$", name, re.I)]

    def _text(self, item: str) -> dict[str, str]:
        panel = self.analysis.view.voters
        return {n: v for n, v in fields_of(panel, panel.row(item)).items() if n in self.shown}

    def example(self, item: str) -> dict[str, Any]:
        panel = self.analysis.view.voters
        assert panel.truth is not None
        label, reason = panel.label(panel.truth.codes[panel.row(item)]), self.reasons.get(item)
        own = {"item": item, "material": self._text(item), "label": label}
        return own | ({"reason": reason} if reason else {})

    def mistakes(self) -> list[dict[str, Any]]:
        """As examples, each with what the judge said and why."""
        panel, found, size = self.analysis.view.voters, list[dict[str, Any]](), 0
        for item in self.practice:
            votes, example = votes_on(panel, panel.row(item)).set_index("Rater"), self.example(item)
            if self.judge in votes.index and votes.at[self.judge, "Label"] != example["label"]:
                said, why = votes.loc[[self.judge], ["Label", "Reasoning"]].iloc[0]
                found.append(example | {"judge_said": said, "judge_reason": why})
                size += len(json.dumps(found[-1]))
            if len(found) >= _MOST_MISTAKES or size > _MOST_CHARACTERS:
                break
        return found

    def labelled_items(self) -> tuple[Source, list[str]]:
        """For a run, with the fields that it must be told to show."""
        if not self.shown:
            raise InputError("The items have no text to judge. Add a table of items.")
        items = self.analysis.view.voters.items[labelled_rows(self.analysis)]
        lines = json_lines({"id": item} | self._text(item) for item in items)
        source = Source("labelled-items.jsonl", lines.encode())
        return source, hidden_fields(source)

    def answers(self) -> tuple[str | None, str | None]:
        """The labels or else the range of scores to ask for, as a run's options have them."""
        panel, good = self.analysis.view.voters, self.analysis.view.meaning.good
        labels = [each for each in panel.labels if each != panel.abstention]
        if panel.scaled and all(each.isdigit() for each in labels):
            return None, f"{labels[0]}-{labels[-1]}"
        return ",".join(sorted(labels, key=lambda each: each != good)), None

    def require_unseen(self, rubric: str) -> None:
        """A test item among a rubric's examples would give the test away."""
        seen = [str(each.get("item")) for each in examples_in(rubric)]
        if leaked := [item for item in seen if item in self.halves and item not in self.practice]:
            raise InputError(f"The rubric has the test item {leaked[0]} as an example. Remove it.")


def revision_call(judge: Judge, rubric: str, mistakes: Sequence[Mapping[str, Any]]) -> Call:
    if not mistakes:
        raise InputError("The judge makes no mistake on the practice half, so there is no draft.")
    text = without_examples(rubric)
    # A whole rubric is longer than a verdict.
    writer = replace(judge, max_tokens=judge.max_tokens + len(text) // 2 + 500)
    return Call(writer, Revision(text, Form(), (), (json_lines(map(dict, mistakes)),)))


def revised(rubric: str, outcome: Outcome) -> str:
    """With the examples that it had."""
    if outcome.reply is None or outcome.reply.status != OK:
        why = outcome.error or f"the reply was {outcome.reply and outcome.reply.status}"
        raise InputError(f"There is no draft: {why}.")
    fenced = _FENCED.fullmatch(outcome.reply.text)
    return with_examples(fenced[1] if fenced else outcome.reply.text, examples_in(rubric))


def rubric_diff(before: str, after: str) -> str:
    old, new = (without_examples(each).splitlines() for each in (before, after))
    return "\n".join(list(difflib.unified_diff(old, new, lineterm="", n=2))[2:])


def verdicts_of(outcomes: Sequence[Outcome], items: Sequence[str]) -> dict[str, str]:
    """Of a job with one judge, by item."""
    pairs = zip(items, outcomes, strict=True)
    return {item: each.ruling.label for item, each in pairs if each.ruling}
