"""A review over all of its criteria: one queue, one team and one count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from judgecheck_core.model.panel import Panel
from judgecheck_core.review.plan import deal
from judgecheck_core.review.progress import Progress
from judgecheck_core.review.sample import Question, Sample, parts_of, review_name, sample_of
from judgecheck_core.workspace.records import Answer, Plan, Stratum
from judgecheck_core.workspace.store import OWNER, Project


@dataclass(frozen=True)
class Member:
    annotator: str
    answered: int
    asked: int
    labels: int
    # Of the colleagues' labels on the same items: the share that equal this annotator's.
    agreement: float | None
    shared: int
    not_blind: int


@dataclass(frozen=True, eq=False)
class Review:
    """As the store had it when it was first asked. `again` gives it as it is now."""

    project: Project
    sample: Sample

    @cached_property
    def by_criterion(self) -> dict[str, Progress]:
        own = self.sample.on_offer
        return {name: Progress(self.sample, name, self.project.answers(name)) for name in own}

    @cached_property
    def names(self) -> dict[str, str]:
        return self.project.annotators()

    @property
    def key(self) -> str:
        return f"{self.project.id}:{self.sample.name}"

    def again(self) -> "Review":
        return review_of(self.project, self.sample.whole, self.sample.name) or self

    def given(self, annotator: str, question: Question) -> Answer | None:
        return self.by_criterion[question.criterion].of(annotator).get(question.item)

    def asked(self, answers: Iterable[str]) -> list[Question]:
        """What the owner has ruled on is not asked again."""
        every = (each for answer in answers for each in self.sample.questions(answer))
        return [q for q in every if not self.by_criterion[q.criterion].is_ruled(q.item)]

    def waiting(self, annotator: str, answer: str) -> list[Question]:
        return [each for each in self.asked([answer]) if not self.given(annotator, each)]

    @property
    def finished(self) -> bool:
        """Whether somebody has dealt with every question in the queue."""
        seen = {name: each.seen for name, each in self.by_criterion.items()}
        # From the end, which is answered last, since this is asked after every label.
        questions = (q for answer in reversed(self.sample.queue) for q in self.asked([answer]))
        return all(each.item in seen[each.criterion] for each in questions)

    def latest(self, annotator: str) -> tuple[str, Answer] | None:
        """Their last answer that stands, with its criterion."""
        asked = {name: self.by_criterion[name].latest for name in self.sample.parts}
        own = [(name, each[annotator]) for name, each in asked.items() if annotator in each]
        return max(own, key=lambda pair: pair[1].order, default=None)

    def read_by(self, annotator: str) -> set[str]:
        """The answers on which they have said anything."""
        parts = self.by_criterion.values()
        return {self.sample.answer_of(item) for each in parts for item in each.of(annotator)}

    @cached_property
    def undealt(self) -> list[str]:
        """Answers of a divided queue that nobody has."""
        if (hands := self.sample.plan.hands) is None:
            return []
        seen = {self.sample.answer_of(item) for p in self.by_criterion.values() for item in p.seen}
        taken = seen.union(*hands.values())
        return [answer for answer in self.sample.queue if answer not in taken]

    def members(self) -> list[Member]:
        """The owner, and those who were removed, are among them only if they have labelled."""
        parts, team, found = self.by_criterion.values(), self.project.team(), []
        for who in self.names:
            expected = who in (self.sample.plan.hands or ()) if who == OWNER else who in team
            if not (expected or self.read_by(who)):
                continue
            queue = self.sample.queue_of(who)
            equal, shared = map(sum, zip(*(each.agreement(who) for each in parts), strict=True))
            member = Member(
                who,
                sum(not self.waiting(who, answer) for answer in queue),
                len(queue),
                sum(who in labels for each in parts for labels in each.votes.values()),
                equal / shared if shared else None,
                shared,
                sum(not each.is_blind(own) for each in parts for own in each.of(who).values()),
            )
            found.append(member)
        return found


def review_of(project: Project, whole: Panel, name: str = "") -> Review | None:
    sample = sample_of(project, whole, name)
    return Review(project, sample) if sample and sample.on_offer else None


def progress_by_criterion(project: Project, whole: Panel) -> dict[str, Progress]:
    """Over all of the project's reviews."""
    names = {review_name(project, criterion) for criterion in parts_of(whole)}
    reviews = filter(None, (review_of(project, whole, name) for name in names))
    return {name: each for review in reviews for name, each in review.by_criterion.items()}


def save_plan(
    project: Project,
    whole: Panel,
    plan: Plan,
    new: Sequence[Stratum],
    team: Sequence[str] | None,
    name: str = "",
) -> None:
    """With a `team`, the queue is divided among it."""
    if team:
        others, before = [each for each in project.reviews() if each != name], project.plan(name)
        review = Review(project, Sample(whole, plan, [*project.strata(name), *new], name, others))
        held = {who: set(items) for who, items in ((before and before.hands) or {}).items()}
        # An answer that somebody left half done before leaving goes to another.
        read = {
            who: {a for a in review.read_by(who) if who in team or not review.waiting(who, a)}
            for who in review.names
        }
        plan = replace(plan, hands=deal(review.sample.queue, team, plan.overlap or 0, held, read))
    project.save_plan(name, plan, new)


def remove_annotator(project: Project, whole: Panel, annotator: str) -> None:
    """The rest of their part of a divided queue goes to the others, or else to the owner."""
    for name in project.reviews():
        plan = project.plan(name)
        if plan and plan.hands and annotator in plan.hands and review_of(project, whole, name):
            rest = [who for who in plan.hands if who != annotator] or [OWNER]
            save_plan(project, whole, plan, (), rest, name)
    project.remove_annotator(annotator)
