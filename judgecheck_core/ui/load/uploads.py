"""The Load page's upload controls."""

from dataclasses import replace
from pathlib import PurePosixPath

import streamlit as st

from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.ui import catalogue, state, widgets
from judgecheck_core.ui.load import projects

_KINDS = {
    "Files or a zip": (
        "CSV, TSV, Excel, JSON, JSON Lines or Parquet, in any usual layout, or an evaluation "
        "tool's export."
    ),
    "A folder": "A file for each rater, and optional files named truth and items.",
    "Truth": "A table of item ids and true labels, for the open panel.",
    "Items": "A table of item ids with their text and other fields, for the open panel.",
}
_NEW, _ADD, _REPLACE = "Open as a new panel", "Add to this panel", "Replace this project's files"


def controls() -> None:
    now = state.opened()
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Upload",
            list(_KINDS),
            default="Files or a zip",
            required=True,
            label_visibility="collapsed",
        )
        role = kind.lower() if kind in ("Truth", "Items") else None
        modes = [_NEW, _ADD, *([_REPLACE] if now.project else [])]
        own = now.kind != catalogue.SAMPLE and not role
        mode = (
            st.radio("Mode", modes, horizontal=True, label_visibility="collapsed") if own else _NEW
        )
    # A new key after each upload empties the box, since the files now belong to the panel.
    key = f"files:{st.session_state.get('uploads', 0)}"
    st.file_uploader(
        _KINDS[kind],
        accept_multiple_files="directory" if kind == "A folder" else not role,
        key=key,
        on_change=_take,
        args=[key, role, _ADD if role else mode],
    )


@widgets.guarded
def _take(key: str, role: str | None, mode: str) -> None:
    files = st.session_state[key]
    if not files:
        return
    sources = [Source(file.name, file.getvalue(), role) for file in ([files] if role else files)]
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    now = state.opened()
    if mode == _NEW:
        roots = {PurePosixPath(source.name).parts[0] for source in sources}
        name = " + ".join(sorted(roots)) if len(roots) <= 3 else f"{len(sources)} files"
        state.switch_to(catalogue.from_sources(catalogue.UPLOAD, name, sources))
    elif now.project:
        projects.add_files(now.project, sources, keep=mode == _ADD)
    else:
        merged = catalogue.from_sources(
            catalogue.UPLOAD, now.name, catalogue.merged(now.sources, sources)
        )
        state.switch_to(replace(merged, settings=now.settings) if now.settings.chosen() else merged)
