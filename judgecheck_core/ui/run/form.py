"""The form for a new run. Its draft is kept in the session, and so outlasts a change of page."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from judgecheck_core.judging import background
from judgecheck_core.judging.account import Caps
from judgecheck_core.judging.items import read_items
from judgecheck_core.judging.replies import ReplyStore
from judgecheck_core.judging.roster import Roster
from judgecheck_core.judging.runner import estimate
from judgecheck_core.judging.saved_run import Order, SavedRun
from judgecheck_core.model.errors import JudgecheckError
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.present.formats import count, literal
from judgecheck_core.readers.formats.sources import Source, read_file
from judgecheck_core.ui import options, widgets
from judgecheck_core.ui.clicks import once_a_look
from judgecheck_core.ui.run import shared

_LABEL, _SCORE, _PAIR = "A label", "A score", "The better of two"
_SAMPLE = options.ROOT / "sample_panels" / "no-truth" / "items.csv"
_TYPED = ("name", "rubric", "labels", "scores")


@dataclass
class Draft:
    name: str
    rubric: str
    judges: list[str]
    items: Source | None = None
    kind: str = _LABEL
    labels: str = "pass,fail"
    scores: str = "1-5"
    show: list[str] = field(default_factory=lambda: ["policy"])
    probing: bool = False
    follows: str | None = None
    caps: Caps = field(default_factory=Caps)
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    def order(self, roster: Roster) -> Order:
        return Order(
            self.name,
            self.items or read_file(_SAMPLE),
            self.rubric,
            tuple(map(roster.judge, self.judges)),
            self.labels if self.kind == _LABEL else None,
            self.scores if self.kind == _SCORE else None,
            self.kind == _PAIR,
            tuple(self.show),
            self.probing,
            self.follows,
        )


def draft_another_version(run: SavedRun) -> None:
    order, known = run.order(), {judge.name for judge in shared.roster().judges}
    draft = Draft(
        shared.runs().free_name(order.name),
        order.rubric,
        [judge.name for judge in order.judges if judge.name in known],
    )
    st.session_state["draft"] = replace(
        draft,
        items=order.items,
        kind=_PAIR if order.pairwise else _SCORE if order.scores else _LABEL,
        labels=order.labels or draft.labels,
        scores=order.scores or draft.scores,
        show=list(order.show),
        probing=order.probing,
        follows=run.id,
        caps=run.caps(),
    )
    shared.show_run(shared.NEW)


def form() -> None:
    roster = shared.roster()
    if "draft" not in st.session_state:
        rubric = (shared.SHIPPED / "rubric.md").read_text(encoding="utf-8")
        names = [judge.name for judge in roster.judges]
        st.session_state["draft"] = Draft(shared.runs().free_name("My run"), rubric, names)
    draft: Draft = st.session_state["draft"]
    _controls(draft, roster)
    if draft.kind == _PAIR and draft.items is None:
        st.info("To judge the better of two, upload items with an id, output_1 and output_2.")
        return
    try:
        _summary_and_start(draft, roster)
    except JudgecheckError as error:
        shared.explain(error)


def _control(
    draft: Draft, widget: Callable[..., Any], name: str, *arguments: Any, **named: Any
) -> None:
    widgets.bound(
        widget,
        f"{name}:{draft.id}",
        getattr(draft, name),
        lambda new: setattr(draft, name, new),
        *arguments,
        **named,
    )


def _controls(draft: Draft, roster: Roster) -> None:
    def take() -> None:
        file = st.session_state[f"items:{draft.id}"]
        draft.items, draft.show = (
            (Source(file.name, file.getvalue()), []) if file else (None, ["policy"])
        )

    left, right = st.columns(2)
    with left:
        _control(draft, st.text_input, "name", "Name", max_chars=80)
        st.file_uploader(
            "Items: a table with an id, and an input and output (or output_1 and output_2)",
            key=f"items:{draft.id}",
            on_change=widgets.guarded(take),
        )
        _control(draft, st.multiselect, "judges", "Judges", [judge.name for judge in roster.judges])
        _control(
            draft,
            st.segmented_control,
            "kind",
            "The judges give",
            [_LABEL, _SCORE, _PAIR],
            required=True,
        )
        if draft.kind == _LABEL:
            _control(draft, st.text_input, "labels", shared.LABELS)
        elif draft.kind == _SCORE:
            _control(draft, st.text_input, "scores", CONTROLS["scores"])
    with right:
        _control(draft, st.text_area, "rubric", "Rubric", height=400)


def _summary_and_start(draft: Draft, roster: Roster) -> None:
    source = draft.items or read_file(_SAMPLE)
    hidden = read_items(source, draft.kind == _PAIR).hidden
    draft.show = [name for name in draft.show if name in hidden]
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        _control(
            draft,
            st.multiselect,
            "show",
            CONTROLS["show"],
            hidden,
            help="Never the truth, or who wrote an answer.",
        )
    with right:
        _control(
            draft,
            st.toggle,
            "probing",
            "Probe for bias too",
            help="Asks again with swapped order, padding, a named author, a planted instruction.",
        )
    order = draft.order(roster)
    job = order.job()
    expected = estimate(order.calls(job), ReplyStore(options.workspace().folder / "replies.sqlite"))
    whose = f"of {source.name}" if draft.items else "of a synthetic sample"
    st.markdown(
        literal(
            f"{count(len(job.items.rows), 'item')} {whose}. The judges see: "
            f"{', '.join(job.items.shown)}. {expected}"
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shared.cap_boxes(
            draft.id,
            draft.caps,
            lambda: setattr(draft, "caps", shared.caps_on_screen(draft.id)),
            not expected.unpriced,
        )
        st.button("Start", type="primary", on_click=once_a_look(_start), args=[draft, roster])


def _start(draft: Draft, roster: Roster) -> None:
    for name in _TYPED:
        setattr(draft, name, st.session_state.get(f"{name}:{draft.id}", getattr(draft, name)))
    order = draft.order(roster)
    try:
        order.job()
    except JudgecheckError:
        return  # The form says what is wrong.
    run = shared.runs().create(draft.id, order, shared.caps_on_screen(draft.id))
    background.start(run, roster, options.workspace())
    del st.session_state["draft"]
    shared.show_run(run.id)
