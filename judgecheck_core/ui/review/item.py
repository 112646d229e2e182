"""One item: its text, the judges' votes, and a button for each label."""

import html
from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from judgecheck_core.analysis.sections.items import votes_on
from judgecheck_core.analysis.view import left_out_raters
from judgecheck_core.model.panel import Panel
from judgecheck_core.present.formats import literal
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.review.progress import score_range
from judgecheck_core.ui import state

_DIGITS = "1234567890"
_LONGEST_FIELD = 200_000


def text_of(item: str, fields: Mapping[str, str]) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader(literal(item), anchor=False)
        # An id of several words is the question itself.
        if not fields and len(item.split()) < 3:
            remedy = " Choose what to show under Plan, or add a table of items on the Load page."
            st.caption("This item has no text to show." + remedy * state.visitor().owns)
        for name, value in fields.items():
            shown = html.escape(value[:_LONGEST_FIELD]) + "…" * (len(value) > _LONGEST_FIELD)
            style = (
                "code" if name.casefold() in ("code", "diff", "patch") or value[:1] in "[{" else ""
            )
            cells = f'<b>{html.escape(name)}</b><div class="{style}">{shown}</div>'
            st.html(f'<div class="field">{cells}</div>')


def votes(panel: Panel, item: str, first: tuple[str, ...] = ()) -> None:
    """Every rater's vote and reasoning, side by side. A rater that is left out is left out here."""
    frame = votes_on(panel, panel.row(item))
    left_out = left_out_raters(panel, state.opened().settings)
    frame = frame[~frame["Rater"].isin(left_out)]
    frame = frame.sort_values("Rater", key=lambda names: ~names.isin(first), kind="stable")
    cards = "".join(
        f"<div><b>{html.escape(rater)}</b> <span>{html.escape(label)}</span>"
        + ("" if pd.isna(confidence) else f" <small>confidence {confidence:g}</small>")
        + f"<p>{html.escape(reasoning)}</p></div>"
        for rater, label, confidence, reasoning in frame.itertuples(index=False)
    )
    st.html(f'<div class="votes">{cards}</div>')


def label_buttons(
    panel: Panel, key: str, choose: Callable[[str], None], keys: bool, chosen: str | None = None
) -> str | None:
    """Returns the label that was pressed. Each key names its item, so a late press does nothing."""
    if panel.continuous:
        return _score_box(panel, key, choose)
    own_digits = all(len(label) == 1 and label in _DIGITS for label in panel.labels)
    pressed = None
    with st.container(horizontal=True, key="label-keys" if keys else None):
        for place, label in enumerate(panel.labels):
            digit = label if own_digits else _DIGITS[place : place + 1]
            if st.button(
                literal(label),
                key=f"label:{place}:{key}",
                shortcut=digit if keys and digit else None,
                type="primary" if label == chosen else "secondary",
                on_click=choose,
                args=[label],
            ):
                pressed = label
    return pressed


def _score_box(panel: Panel, key: str, choose: Callable[[str], None]) -> str | None:
    low, high = score_range(panel)

    def save() -> None:
        # From the session, since the click can arrive together with the number.
        if (score := st.session_state.get(f"score:{key}")) is not None:
            choose(label_key(str(score)))

    with (
        st.form(f"scoring:{key}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        score = st.number_input(
            f"Score, from {low:g} to {high:g}",
            value=None,
            format="%g",
            key=f"score:{key}",
            width=220,
        )
        pressed = st.form_submit_button("Save", on_click=save)
    return label_key(str(score)) if pressed and score is not None else None
