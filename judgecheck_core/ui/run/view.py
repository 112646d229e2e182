"""A saved run: how it stands, what it has spent, and what can be done next."""

import time
from dataclasses import asdict, replace

import pandas as pd
import streamlit as st

from judgecheck_core.judging import background
from judgecheck_core.judging.account import Caps, spending
from judgecheck_core.judging.background import FAILED, VERDICTS, WAITING
from judgecheck_core.judging.saved_run import Order, SavedRun, Status, Tally
from judgecheck_core.model.errors import InputError, JudgecheckError
from judgecheck_core.present.blocks import Block
from judgecheck_core.present.formats import count, literal, table
from judgecheck_core.present.render.config_file import config_toml
from judgecheck_core.present.topics.changes import change_block
from judgecheck_core.readers.formats.sources import CONFIG_NAME, Source
from judgecheck_core.runs import compare_runs, told_apart
from judgecheck_core.ui import catalogue, options, state, widgets
from judgecheck_core.ui.clicks import once_a_look, page_drawn
from judgecheck_core.ui.run import draft, improving, shared
from judgecheck_core.workspace.bundle import bundle
from judgecheck_core.workspace.store import Project

_SAID = {
    Status.RUNNING: "**Running.** It goes on if you leave this page or close the tab.",
    Status.STOPPING: "**Stopping.** The calls that are already paid for finish first.",
    Status.STOPPED: "**Stopped.** Resume makes only the calls that are left.",
    Status.CAPPED: "**Capped.** The next call could pass a cap. To go on, raise it and resume.",
    Status.FAILED: "**Failed.** Put right what is named here, and resume.",
    Status.DONE: "**Done.**",
}
# Streamlit's timer can be lost. Each redraw puts this off, so it acts only once they have stopped.
_WATCHDOG = """<script>/* {} */ clearTimeout(window.runWatchdog);
window.runWatchdog = setTimeout(
  () => document.querySelector(".st-key-refresh_run button")?.click(), 6000)</script>"""


def view(run: SavedRun) -> None:
    status, order, caps = background.status_of(run)[0], run.order(), run.caps()
    st.fragment(_live, run_every=1 if status.under_way else None)(run, order, status, caps)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        priced = all(judge.priced for judge in order.judges)
        shared.cap_boxes(run.id, run.change_caps, caps, priced)
        if status.under_way:
            st.button(
                "Stop",
                on_click=once_a_look(background.stop),
                args=[run],
                disabled=status is Status.STOPPING,
            )
            st.button("Refresh", "refresh_run", type="tertiary")
        elif status is not Status.DONE or any(own[FAILED] for own in run.tally().values()):
            st.button("Resume", type="primary", on_click=once_a_look(_resume), args=[run, caps])
    st.caption("The caps count everything since this run began.")
    if not status.under_way:
        _afterwards(run, order, status, caps)
    with st.expander("What it asks"):
        st.text(f"{order.items.name}\n\n{order.rubric}")


def _resume(run: SavedRun, drawn: Caps) -> None:
    typed = shared.edits(run.id, asdict(drawn))
    run.change_caps(**typed)
    # Nothing is spent under a cap that this tab has not shown.
    if run.caps() != replace(drawn, **typed):
        raise InputError("The caps were changed in another tab. Check them, and press again.")
    background.start(run, shared.roster(), options.workspace())


def _live(run: SavedRun, order: Order, status: Status, caps: Caps) -> None:
    """Streamlit shows a fragment's exception itself, before the shell can catch it."""
    try:
        _standing(run, order, (status, caps))
    except JudgecheckError as error:
        shared.explain(error)


def _standing(run: SavedRun, order: Order, drawn_for: tuple[Status, Caps]) -> None:
    (status, messages), counts = background.status_of(run), run.tally()
    if (status, run.caps()) != drawn_for:
        st.rerun()
    whole = all(own[VERDICTS] == sum(own.values()) for own in counts.values())
    boxes = {
        Status.DONE: st.success if whole else st.warning,
        Status.FAILED: st.error,
        Status.CAPPED: st.warning,
    }
    gaps = " Some calls gave no verdict." * (status is Status.DONE and not whole)
    boxes.get(status, st.info)(
        _SAID[status] + gaps + "".join(f"\n- {literal(each)}" for each in messages)
    )
    total = sum(sum(own.values()) for own in counts.values())
    asked = total - sum(own[WAITING] for own in counts.values())
    calls, spent = run.spending(settled_only=status.under_way)
    unpriced = [j.name for j in order.judges if not j.priced and calls]
    st.progress(
        asked / max(total, 1),
        literal(
            f"{asked:,} of {total:,} asked. In all: {count(calls, 'call')} made. "
            f"{spending(spent, unpriced)}."
        ),
    )
    widgets.show(_count_table(counts))
    if status.under_way:
        st.html(_WATCHDOG.format(time.monotonic()), unsafe_allow_javascript=True)
    page_drawn()


def _count_table(counts: Tally) -> pd.DataFrame:
    return table(
        [
            {"Judge": name, **{k.capitalize(): n for k, n in own.items()}}
            for name, own in counts.items()
        ]
    )


def _project_of(run: SavedRun | None) -> Project | None:
    return options.workspace().project(run.project_id() or "") if run else None


def _afterwards(run: SavedRun, order: Order, status: Status, caps: Caps) -> None:
    project = _project_of(run)
    if status is Status.DONE:
        improving.test_of(run, order)
    with st.container(horizontal=True):
        if project:
            label = "See the verdict" if status is Status.DONE else "See the verdict so far"
            # The run of a new version has no labels of its own: its verdict is the test above.
            improved = draft.improved_by(order)
            origin = options.workspace().project(improved[0]) if improved else None
            label = "Back to the project" if origin else label
            if st.button(label, type="primary" if status is Status.DONE else "secondary"):
                state.switch_to(catalogue.from_project(origin or project))
                st.switch_page(st.session_state["pages"]["Overview"])
            widgets.download(
                "The run's folder",
                lambda: _folder(project),
                "run.zip",
                help="With the settings file that the command on the Report page needs.",
            )
        elif status is Status.DONE:
            st.button("Save its project again", on_click=once_a_look(_resume), args=[run, caps])
        st.button(
            "Run again with another rubric",
            on_click=widgets.guarded(draft.another_version),
            args=[run],
        )
    earlier = shared.runs().get(order.follows)
    if project and earlier and (before := _project_of(earlier)):
        _comparison(before, project, earlier.name() or "")


def _folder(project: Project) -> bytes:
    return bundle(
        [*project.sources(), Source(CONFIG_NAME, config_toml(project.settings()).encode())]
    )


def _comparison(before: Project, after: Project, name: str) -> None:
    st.subheader(literal(f"Against {name}"), anchor=False)
    runs = dict(zip(told_apart([name, after.name()]), (before, after), strict=True))

    def compared() -> Block:
        panels = {
            name: state.reviewed_panel(catalogue.from_project(each)) for name, each in runs.items()
        }
        return change_block(compare_runs(panels))

    answer = state.remembered(
        "versions", [[each.id, each.upload()] for each in runs.values()], compared
    )
    widgets.lead(answer.lead)
    widgets.points(answer.points)
