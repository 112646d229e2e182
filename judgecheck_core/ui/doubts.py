"""Doubts about the reading, with buttons that answer them either way."""

from collections.abc import Sequence

import streamlit as st

from judgecheck_core.analysis.sections.cautions import numbers_as_names
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Doubt
from judgecheck_core.readers.layouts.editing import with_remedy
from judgecheck_core.ui import state, widgets

_MOST_SHOWN = 6


def show(doubts: Sequence[Doubt]) -> None:
    answerable = "Load" in st.session_state["pages"]
    for doubt in doubts[:_MOST_SHOWN]:
        by_hand = "" if doubt.remedy and answerable else " " + doubt.advice + "."
        stops = " No gate passes until this is answered." * doubt.blocks_gates
        said = widgets.said(f"{doubt.file}: " + doubt.message + by_hand + stops)
        with st.container(gap="xsmall"):
            st.warning(f"**Was this read as you meant?** {said}", icon=":material/help:")
            if answerable:
                _buttons(doubt)
    if more := len(doubts[_MOST_SHOWN:]):
        st.caption(f"{more:,} more will show as you answer these.")


def offer_scale(analysis: Analysis) -> None:
    """Scores that are read as mere names spoil every figure, and take one click to mend."""
    if unordered := numbers_as_names(analysis):
        with st.container(gap="xsmall"):
            widgets.cautions([unordered])
            if "Load" in st.session_state["pages"]:
                st.button(
                    "Read the labels as scores",
                    type="primary",
                    on_click=widgets.guarded(state.change),
                    kwargs={"scale": "ordinal"},
                )


def _buttons(doubt: Doubt) -> None:
    with st.container(horizontal=True):
        if doubt.remedy:
            st.button(
                widgets.said(doubt.advice),
                f"fix:{doubt.id}",
                type="primary",
                on_click=_fix,
                args=[doubt],
            )
        st.button("It was read rightly", f"accept:{doubt.id}", on_click=_accept, args=[doubt])


@widgets.guarded
def _fix(doubt: Doubt) -> None:
    state.change(**with_remedy(state.opened().settings, doubt.remedy))


@widgets.guarded
def _accept(doubt: Doubt) -> None:
    state.change(accept=sorted({*state.opened().settings.accept, doubt.id}))
