"""The review that is open, and a guard against presses that were meant for something else."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from judgecheck_core.model.panel import Panel
from judgecheck_core.review.progress import Progress, sample_of
from judgecheck_core.ui import state, widgets
from judgecheck_core.workspace.store import Answer, Project

# The second half of a double click comes sooner than this after the page has changed.
_DOUBLE_CLICK = 0.5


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


def once_a_look(action: Callable[..., object]) -> Callable[..., None]:
    """For buttons that others take the place of: a double click counts as one."""

    def act(*arguments: object) -> None:
        session = st.session_state
        if not session.get("acting") and time.monotonic() - session.get("acted", 0) > _DOUBLE_CLICK:
            action(*arguments)
            session["acting"] = True

    return widgets.guarded(act)


def page_drawn() -> None:
    if st.session_state.pop("acting", False):
        st.session_state["acted"] = time.monotonic()
