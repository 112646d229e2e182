"""Who labels what, and how each annotator is getting on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judgecheck_core.model.panel import Panel
from judgecheck_core.review.plan import deal
from judgecheck_core.review.progress import Progress, Sample
from judgecheck_core.workspace.store import OWNER, Plan, Project, Stratum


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


def save_plan(
    project: Project, panel: Panel, plan: Plan, new: Sequence[Stratum], team: Sequence[str] | None
) -> None:
    """With a `team`, the queue is divided among it."""
    criterion = panel.criterion or ""
    if team:
        before = project.plan(criterion)
        sample = Sample(panel, plan, [*project.strata(criterion), *new])
        answers = Progress(sample, project.answers(criterion)).answers
        held = {who: set(items) for who, items in ((before and before.hands) or {}).items()}
        plan = replace(plan, hands=deal(sample.queue, team, plan.overlap or 0, held, answers))
    project.save_plan(criterion, plan, new)


def members(progress: Progress, annotators: Sequence[str]) -> list[Member]:
    """The owner is among them only if they label too."""
    team = []
    for who in annotators:
        own, queue = progress.of(who), progress.sample.queue_of(who)
        if who == OWNER and not own and who not in (progress.sample.plan.hands or ()):
            continue
        equal, shared = progress.agreement(who)
        team.append(
            Member(
                who,
                sum(item in own for item in queue),
                len(queue),
                sum(who in labels for labels in progress.votes.values()),
                equal / shared if shared else None,
                shared,
                sum(not progress.is_blind(answer) for answer in own.values()),
            )
        )
    return team
