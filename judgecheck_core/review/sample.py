"""A plan, applied to the panel as it is now. It draws whole answers, with all their questions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import ANSWER, LINE
from judgecheck_core.readers.spelling import number
from judgecheck_core.review import plan as planning
from judgecheck_core.workspace.records import Plan, Stratum
from judgecheck_core.workspace.store import Project


class Question(NamedTuple):
    """What gets one label: an item on a criterion. A checklist's lines are its items."""

    criterion: str
    item: str


def open_items(panel: Panel) -> set[str]:
    """Uploaded truth is never overwritten, so those items are not for review."""
    items = panel.items if panel.truth is None else panel.items[panel.truth.codes < 0]
    return set(items.tolist())


def parts_of(whole: Panel) -> dict[str, Panel]:
    return dict(whole.criteria) or {whole.criterion or "": whole}


def _with_usual_labels(part: Panel, rubric: Iterable[Panel]) -> Panel:
    """A judge that never gives a 4 on one criterion must not keep people from giving it."""
    own, binary = set(part.labels), set(part.labels) == {"0", "1"}
    wider = Counter(
        each.labels for each in rubric if own < set(each.labels) and not each.continuous
    )
    if part.continuous or binary or not wider:
        return part
    added = [label for label in wider.most_common(1)[0][0] if label not in own]
    numbers = [np.nan if (each := number(label)) is None else each for label in added]
    values = None if part.values is None else np.append(part.values, numbers)
    return replace(part, labels=(*part.labels, *added), values=values)


@dataclass(frozen=True, eq=False)
class Sample:
    whole: Panel
    plan: Plan
    drawn: list[Stratum]
    # The review's name, and those of the project's other reviews.
    name: str = ""
    others: list[str] = field(default_factory=list)
    ever_divided: bool = False

    @cached_property
    def on_offer(self) -> dict[str, Panel]:
        """The criteria that this review may cover."""
        every = parts_of(self.whole)
        own = (n for n in every if n == self.name or not (self.name or n in self.others))
        return {name: _with_usual_labels(every[name], every.values()) for name in own}

    @cached_property
    def described(self) -> Panel:
        """The one whose fields describe the answers. A rubric as a whole has no rows of them."""
        return max(parts_of(self.whole).values(), key=lambda part: len(part.items))

    @cached_property
    def parts(self) -> dict[str, Panel]:
        """Those that are asked. The others keep the labels that they have."""
        chosen = {n: p for n, p in self.on_offer.items() if n in (self.plan.criteria or ())}
        return chosen or self.on_offer

    @cached_property
    def open_by_criterion(self) -> dict[str, set[str]]:
        return {name: open_items(part) for name, part in self.on_offer.items()}

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        lines: dict[str, list[str]] = {}
        for item, answer in self.whole.fields[ANSWER].items() if self.whole.checklist else ():
            lines.setdefault(answer, []).append(str(item))
        return lines

    def answer_of(self, item: str) -> str:
        known = self.whole.checklist and item in self.whole.items
        return str(self.whole.fields.at[item, ANSWER]) if known else item

    def items_of(self, answers: Iterable[str]) -> list[str]:
        if not self._lines:
            return list(answers)
        return [item for each in answers for item in self._lines.get(each, [each])]

    def questions(self, answer: str) -> list[Question]:
        """The open ones."""
        asked = (Question(name, item) for name in self.parts for item in self.items_of([answer]))
        return [each for each in asked if each.item in self.open_by_criterion[each.criterion]]

    def wording(self, question: Question) -> str:
        """Empty where the panel does not say what it asks."""
        if self.whole.checklist:
            return str(self.whole.fields.at[question.item, LINE])
        return question.criterion

    @property
    def several(self) -> bool:
        return len(self.parts) > 1 or self.whole.checklist

    @cached_property
    def open(self) -> set[str]:
        """The answers that have an open question."""
        items = set().union(*(self.open_by_criterion[name] for name in self.parts))
        return {a for a, own in self._lines.items() if items.intersection(own)} or items

    @cached_property
    def strata(self) -> list[Stratum]:
        strata = [stratum.among(self.open) for stratum in self.drawn]
        return [stratum for stratum in strata if stratum.items]

    @cached_property
    def item_strata(self) -> dict[str, list[Stratum]]:
        """By criterion. An answer's lines stand together, and so are drawn together."""
        every = [Stratum(each.consensus, tuple(self.items_of(each.items))) for each in self.drawn]
        return {
            name: [own for each in every if (own := each.among(waiting)).items]
            for name, waiting in self.open_by_criterion.items()
        }

    @cached_property
    def unplanned(self) -> int:
        return len(self.open) - sum(len(stratum.items) for stratum in self.strata)

    @cached_property
    def queue(self) -> list[str]:
        return planning.queue(self.strata, self.plan)

    def queue_of(self, annotator: str) -> list[str]:
        if self.plan.hands is None:
            return self.queue
        return [answer for answer in self.plan.hands.get(annotator, ()) if answer in self.open]


def review_name(project: Project | None, criterion: str | None) -> str:
    """That of the review to which a criterion belongs, or would belong."""
    return criterion if project and criterion and criterion in project.reviews() else ""


def sample_of(project: Project, whole: Panel, name: str = "") -> Sample | None:
    if (plan := project.plan(name)) is None:
        return None
    others = [each for each in project.reviews() if each != name]
    return Sample(whole, plan, project.strata(name), name, others, project.was_ever_divided(name))
