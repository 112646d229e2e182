"""The review that is open."""

from dataclasses import dataclass

from judgecheck_core.model.panel import Panel
from judgecheck_core.review.blind import blind_ids
from judgecheck_core.review.progress import Progress, sample_of
from judgecheck_core.ui import state
from judgecheck_core.workspace.store import Answer, Project


@dataclass(frozen=True)
class Review:
    project: Project
    progress: Progress
    # {identity: name}
    names: dict[str, str]

    @property
    def panel(self) -> Panel:
        return self.progress.sample.panel

    @property
    def criterion(self) -> str:
        return self.panel.criterion or ""

    @property
    def key(self) -> str:
        return f"{self.project.id}:{self.criterion}"

    def blind_id(self, item: str) -> str:
        return blind_ids(self.panel, self.progress.sample.plan.fields)(item)

    def record(self, *answers: Answer) -> None:
        self.project.record(self.criterion, *answers)


def review_of(project: Project | None, panel: Panel) -> Review | None:
    if project is None:
        return None
    key = [project.id, id(panel), project.revision()[1]]
    sample = state.remembered("sample", key, lambda: sample_of(project, panel))
    if sample is None:
        return None
    return Review(
        project, Progress(sample, project.answers(panel.criterion or "")), project.annotators()
    )
