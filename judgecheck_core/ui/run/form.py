"""The form for a new run."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import streamlit as st

from judgecheck_core.judging import background
from judgecheck_core.judging.items import hidden_fields
from judgecheck_core.judging.replies import ReplyStore
from judgecheck_core.judging.roster import Roster
from judgecheck_core.judging.runner import estimate
from judgecheck_core.judging.saved_run import SavedAccount
from judgecheck_core.model.errors import InputError, JudgecheckError
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.present.formats import count, literal
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.ui import options, widgets
from judgecheck_core.ui.clicks import once_a_look
from judgecheck_core.ui.run import draft as drafts
from judgecheck_core.ui.run import improving, shared
from judgecheck_core.ui.run.draft import LABEL, PAIR, SAMPLE_FIELDS, SCORE, Draft


def form() -> None:
    roster = shared.roster()
    draft = drafts.current(roster)
    _controls(draft, roster)
    beside_rubric = st.container()
    with st.container():
        if draft.kind == PAIR and draft.items is None:
            st.info("To judge the better of two, upload items with an id, output_1 and output_2.")
        else:
            try:
                _summary_and_start(draft, roster)
                with beside_rubric:
                    improving.drafting(draft, roster)
            except JudgecheckError as error:
                shared.explain(error)
    st.button("Clear the form", type="tertiary", on_click=once_a_look(drafts.discard), args=[draft])


def _save(draft: Draft, **fields: Any) -> None:
    # An edit that comes with the click on Start may be handled after it, and is in the run.
    if not drafts.change(draft, **fields) and st.session_state["run"] == shared.NEW:
        raise InputError(
            "That change was not kept, since the form was started or cleared in another tab."
        )


def _control(
    draft: Draft, widget: Callable[..., Any], name: str, *arguments: Any, **named: Any
) -> None:
    value, save = getattr(draft, name), partial(_save, draft)
    shared.control(draft.id, save, widget, name, value, *arguments, **named)


def _controls(draft: Draft, roster: Roster) -> None:
    def take() -> None:
        if file := st.session_state[f"items:{draft.id}"]:
            _save(draft, items=Source(file.name, file.getvalue()), show=[])
        else:
            _save(draft, items=None, show=list(SAMPLE_FIELDS))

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
            [LABEL, SCORE, PAIR],
            required=True,
        )
        if draft.kind == LABEL:
            _control(draft, st.text_input, "labels", shared.LABELS)
        elif draft.kind == SCORE:
            _control(draft, st.text_input, "scores", CONTROLS["scores"])
    with right:
        _control(draft, st.text_area, "rubric", "Rubric", height=400)


def _summary_and_start(draft: Draft, roster: Roster) -> None:
    hidden = hidden_fields(draft.source(), draft.kind == PAIR)
    draft = replace(draft, show=[name for name in draft.show if name in hidden])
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
    order, caps = draft.order(roster), draft.caps(roster)
    job = order.job()
    expected = estimate(order.calls(job), ReplyStore(options.workspace().folder / "replies.sqlite"))
    whose = f"of {order.items.name}" if draft.items else "of a synthetic sample"
    st.markdown(
        literal(
            f"{count(len(job.items.rows), 'item')} {whose}. The judges see: "
            f"{', '.join(job.items.shown)}. {expected}"
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shared.cap_boxes(draft.id, partial(_save, draft), caps, not expected.unpriced)
        st.button("Start", type="primary", on_click=once_a_look(_start), args=[draft, roster])
    # Below Start, which must not move between a typed cap and the click.
    if caps.spend is not None and caps.spend < expected.likely_cost:
        st.caption("The cap on spend will probably stop the run before its end.")


def _start(drawn: Draft, roster: Roster) -> None:
    """Starts what this tab shows, whatever another tab has made of the draft since."""
    typed = shared.edits(drawn.id, vars(drawn) | asdict(drawn.caps(roster)))
    drafts.change(drawn, **typed)
    draft = replace(drawn, **typed)
    order, caps = draft.order(roster), draft.caps(roster)
    try:
        order.job()
    except JudgecheckError:
        return  # The form says what is wrong.
    started = draft.id in shared.runs().names()
    run = shared.runs().create(draft.id, order, caps)
    if not started:
        account = SavedAccount(run)
        for cost in draft.drafting_costs:
            account.end(account.begin(cost), cost)
        background.start(run, roster, options.workspace())
    drafts.discard(draft)
    shared.show_run(run.id)
    if started and (replace(run.order(), name=order.name), run.caps()) != (order, caps):
        raise InputError("Another tab had already started this run, with other choices.")
