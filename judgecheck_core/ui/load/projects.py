"""Saving, replacing, exporting and deleting a project: the owner's controls."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.ui import catalogue, options, state, widgets
from judgecheck_core.workspace.archive import export_project, import_project
from judgecheck_core.workspace.store import Project


def save(name: str) -> Project:
    now, criterion = state.opened(), st.session_state.get("criterion")
    project = options.workspace().create(
        name.strip() or now.name, now.sources, state.with_whole_plan(now)
    )
    if now.kind == catalogue.UPLOAD:
        del st.session_state["upload"]
    state.switch_to(catalogue.from_project(project))
    st.session_state["criterion"] = criterion
    return project


def add_files(project: Project, sources: Sequence[Source], keep: bool) -> None:
    """The labels and the plan stay. The files are read first, so that bad ones change nothing."""
    now = state.opened()
    if keep:
        sources = catalogue.merged(now.sources, sources)
    before = state.uploaded_panel().rater_names
    changed = replace(now, sources=tuple(sources), digest=catalogue.digest_of(sources))
    after, settings = state.uploaded_panel(changed), state.with_whole_plan(changed)
    if settings.raters:
        # A rater that was left out stays out, and a new one comes in.
        kept = [
            *after.matching(settings.raters),
            *(n for n in after.rater_names if n not in before),
        ]
        settings = settings.changed({"raters": list(dict.fromkeys(kept))})
    project.save(settings, sources)
    state.refresh()


def controls() -> None:
    now = state.opened()
    first, second = st.columns(2)
    with first:
        if project := now.project:
            st.caption("This project is saved, with its settings and every label.")
            with st.container(horizontal=True):
                widgets.download(
                    "Export", lambda: export_project(project), "judgecheck-project.zip"
                )
                with st.popover("Delete"):
                    st.write("This deletes the panel, the labels and the links for good.")
                    st.button(
                        "Delete the project", type="primary", on_click=_delete, args=[project]
                    )
        else:
            st.text_input("Project name", now.name, key=f"name:{now.digest}", max_chars=100)
            named = widgets.guarded(lambda: save(st.session_state[f"name:{now.digest}"]))
            st.button(
                "Save as a project",
                on_click=named,
                help="Keeps the files and your choices on this machine.",
            )
    with second:
        st.file_uploader("Import an exported project", type="zip", key="archive", on_change=_import)


@widgets.guarded
def _delete(project: Project) -> None:
    options.workspace().delete(project)
    widgets.open_offer(catalogue.FIRST_SAMPLE)


@widgets.guarded
def _import() -> None:
    if file := st.session_state["archive"]:
        project = import_project(options.workspace(), Source(file.name, file.getvalue()))
        state.switch_to(catalogue.from_project(project))
