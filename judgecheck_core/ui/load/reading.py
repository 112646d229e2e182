"""The Load page's controls for how files are read, and its receipt."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from judgecheck_core.model.errors import JudgecheckError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import TYPES
from judgecheck_core.model.validation import choices_of
from judgecheck_core.present.formats import count, listed, table
from judgecheck_core.present.render.config_file import config_toml
from judgecheck_core.present.topics.receipt import note_table
from judgecheck_core.readers.formats.sources import CONFIG_NAME
from judgecheck_core.readers.layouts.detect import FORMATS
from judgecheck_core.readers.load import preview
from judgecheck_core.ui import state, widgets


def summary(panel: Panel) -> str:
    labels = f"{count(len(panel.labels), 'label')} ({listed(panel.labels, 6)})"
    third = (
        f"{len(panel.criteria)} criteria ({listed(panel.criteria)})" if panel.criteria else labels
    )
    return (
        f"{count(len(panel.items), 'item')} × {count(len(panel.rater_names), 'rater')} × "
        f"{'continuous scores' if panel.continuous else third}. "
        f"{panel.receipt.rows_used:,} of {count(panel.receipt.rows_read, 'rating')} were used."
    )


def controls(panel: Panel | None) -> None:
    """`panel` is None while the files cannot be read, which these controls may fix."""
    now = state.opened()
    heads: dict[str, pd.DataFrame] = {}
    with suppress(JudgecheckError):
        heads = state.remembered("preview", now.digest, lambda: preview(now.sources))
    names = ["Columns", "Labels and scale", "Raters", "Receipt"]
    columns, labels, raters, receipt = st.tabs(names)
    with columns:
        _columns(heads, panel)
    with labels:
        _labels(panel)
    with raters:
        _raters(panel)
    with receipt:
        if panel:
            _receipt(panel)
    with st.container(horizontal=True):
        settings = now.settings
        widgets.download(
            "Settings file",
            lambda: config_toml(settings),
            CONFIG_NAME,
            help="For `judgecheck report --config`.",
        )
        reset = widgets.guarded(lambda: state.change(**dict.fromkeys(settings.chosen())))
        st.button("Reset all choices", on_click=reset, disabled=not settings.chosen())


def _columns(heads: dict[str, pd.DataFrame], panel: Panel | None) -> None:
    guesses = {read.file: read for read in panel.receipt.files} if panel else {}
    if heads:
        file = st.selectbox("Preview", list(heads)) if len(heads) > 1 else next(iter(heads))
        widgets.show(heads[file])
        if guess := guesses.get(file):
            parts = "; ".join(f"{role}: {column}" for role, column in guess.columns.items())
            st.caption(widgets.said(f"Read as {guess.layout}. {parts[:400]}"))
    names = list(dict.fromkeys(name for head in heads.values() for name in head.columns))
    first, second, third = st.columns(3)
    with first:
        widgets.choice("item_key", names, "Guess", accept_new_options=True)
        widgets.choice("truth_key", names, "Guess")
        widgets.choice("format", FORMATS, "Guess")
    with second:
        widgets.choice("judge_key", names, "Guess")
        widgets.choice("criterion_key", [*names, "none"], "Guess")
        widgets.choice("duplicates", choices_of(TYPES["duplicates"]), "Stop if they differ")
    with third:
        widgets.choice("label_key", names, "Guess")
        widgets.choice("criterion", panel.criteria if panel else (), "All", accept_new_options=True)


def _labels(panel: Panel | None) -> None:
    parts = [panel, *panel.criteria.values()] if panel else []
    found = list(dict.fromkeys(label for p in parts if not p.continuous for label in p.labels))
    # Remembered, since an ordered scale cannot be read until its labels have been put in order.
    known = st.session_state.setdefault(f"labels:{state.opened().digest}", {})
    known.update(dict.fromkeys(found))
    free = {"accept_new_options": True}
    first, second = st.columns(2)
    with first:
        widgets.setting("scale")
        widgets.choice("labels", known, "From the data", **free)
        widgets.setting("threshold", placeholder="None")
    with second:
        widgets.choice("positive_label", known, (panel and panel.positive) or "None", **free)
        widgets.choice("abstain", known, (panel and panel.abstention) or "None", **free)
        _pairs("map", "yes=pass", "One FROM=TO on each line. FROM= alone makes a label no verdict.")


def _pairs(name: str, example: str, hint: str) -> None:
    def apply(text: str) -> None:
        lines = [line for line in text.splitlines() if line.strip()]
        if wrong := [line for line in lines if "=" not in line]:
            raise JudgecheckError(f"Write each line like {example}, not {wrong[0]!r}.")
        state.change(
            **{name: {a.strip(): b.strip() for a, _, b in (x.rpartition("=") for x in lines)}}
        )

    shown = "\n".join(f"{a}={b}" for a, b in getattr(state.opened().settings, name).items())
    widgets.bound(
        st.text_area,
        f"setting:{name}",
        shown,
        apply,
        widgets.CONTROLS[name],
        placeholder=example,
        help=hint,
    )


def _raters(panel: Panel | None) -> None:
    first, second = st.columns(2)
    with first:
        marked = (
            f"Marked in the files: {listed(sorted(panel.people), 3)}"
            if panel and panel.people
            else "Nobody"
        )
        widgets.choice("humans", panel.rater_names if panel else (), marked)
        widgets.setting("truth_from_humans")
    with second:
        _pairs(
            "groups",
            "gpt-4o=OpenAI",
            "One RATER=GROUP on each line, to compare agreement within and between groups.",
        )


def _receipt(panel: Panel) -> None:
    files = [{"File": read.file, "Read as": read.layout} for read in panel.receipt.files]
    if panel.receipt.notes:
        widgets.show(note_table(panel.receipt), "receipt")
    else:
        st.caption("Every row was used as it stood.")
    widgets.show(table(files))
