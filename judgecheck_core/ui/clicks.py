"""A double click counts as one, also where another button takes the first one's place."""

import time
from collections.abc import Callable

import streamlit as st

from judgecheck_core.ui import widgets

# The second half of a double click comes sooner than this after the page has changed.
_DOUBLE_CLICK = 0.5


def once_a_look(action: Callable[..., object]) -> Callable[..., None]:
    def act(*arguments: object) -> None:
        session = st.session_state
        if not session.get("acting") and time.monotonic() - session.get("acted", 0) > _DOUBLE_CLICK:
            action(*arguments)
            session["acting"] = True

    return widgets.guarded(act)


def page_drawn() -> None:
    if st.session_state.pop("acting", False):
        st.session_state["acted"] = time.monotonic()
