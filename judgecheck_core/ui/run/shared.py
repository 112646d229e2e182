"""What the form for a new run and the view of a saved one both need."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import streamlit as st

from judgecheck_core.judging.account import Caps
from judgecheck_core.judging.roster import Roster, read_roster
from judgecheck_core.judging.saved_run import Runs
from judgecheck_core.model.errors import JudgecheckError, message_of
from judgecheck_core.model.messages import with_controls
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.present.formats import literal
from judgecheck_core.ui import options, widgets

SHIPPED = Path(str(files("judgecheck_core.judging")))
LABELS = "Labels, the best first"
MOST_CALLS, MOST_SPEND = "Most calls, with retries", "Most spend ($)"
NEW = "new"


def roster() -> Roster:
    return read_roster(options.judges_file() or SHIPPED / "fake_judges.toml")


def runs() -> Runs:
    return Runs(options.workspace().folder)


def show_run(run_id: str) -> None:
    st.session_state["run"] = run_id


def explain(error: JudgecheckError) -> None:
    """With this page's controls, which are not those of the Load page."""
    st.error(
        literal(with_controls(message_of(error), CONTROLS | {"labels": LABELS})),
        icon=":material/error:",
    )


def cap_boxes(key: str, caps: Caps, changed: Callable[[], object], priced: bool) -> None:
    """They show the caps in force, and only the user changes those."""
    how = {"value": None, "placeholder": "No cap", "width": 200}
    widgets.bound(
        st.number_input, f"calls:{key}", caps.calls, lambda _: changed(), MOST_CALLS, 0, **how
    )
    widgets.bound(
        st.number_input,
        f"spend:{key}",
        caps.spend,
        lambda _: changed(),
        MOST_SPEND,
        0.0,
        format="%g",
        disabled=not priced and caps.spend is None,
        help=None if priced else "This needs input-price and output-price in the judges file.",
        **how,
    )


def caps_on_screen(key: str) -> Caps:
    """From the session, since a click can arrive together with the last edit."""
    return Caps(st.session_state[f"calls:{key}"], st.session_state[f"spend:{key}"])
