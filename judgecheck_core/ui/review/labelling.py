"""One item at a time, with a key for each label."""

import time
from collections.abc import Callable

import streamlit as st

from judgecheck_core.analysis.sections.items import votes_on
from judgecheck_core.model.panel import Panel
from judgecheck_core.present.formats import literal
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.review.blind import blind_fields
from judgecheck_core.review.progress import Progress
from judgecheck_core.ui import widgets
from judgecheck_core.workspace.store import LABEL, SKIP, UNDO, Answer, Project

# Nobody reads an item faster than this, so a quicker press was meant for the one before.
_SHORTEST_LOOK = 0.25
_DIGITS = "1234567890"


def label_buttons(
    panel: Panel, key: str, choose: Callable[[str], None], keys: bool, chosen: str | None = None
) -> None:
    """Each key names its item, so a press that arrives late finds no button and does nothing."""
    if panel.continuous:
        score = st.number_input("Score", value=None, key=f"score:{key}", width=200)
        st.button(
            "Save",
            key=f"save:{key}",
            disabled=score is None,
            on_click=choose,
            args=[label_key(str(score))],
        )
        return
    own_digits = all(len(label) == 1 and label in _DIGITS for label in panel.labels)
    with st.container(horizontal=True):
        for place, label in enumerate(panel.labels):
            digit = label if own_digits else _DIGITS[place : place + 1]
            st.button(
                literal(label),
                key=f"label:{place}:{key}",
                shortcut=digit if keys and digit else None,
                type="primary" if label == chosen else "secondary",
                on_click=choose,
                args=[label],
            )


def show_votes(panel: Panel, item: str) -> None:
    widgets.votes(votes_on(panel, panel.row(item)))


def queue_view(project: Project, progress: Progress, annotator: str) -> None:
    sample, session = progress.sample, st.session_state
    panel, queue, own = sample.panel, sample.queue, progress.of(annotator)
    criterion = panel.criterion or ""
    cursor = f"cursor:{project.id}:{criterion}:{annotator}"
    item = session.get(cursor) if session.get(cursor) in sample.open else None
    item = item or next((each for each in queue if each not in own), None)
    done = sum(each in own for each in queue)
    st.progress(done / max(len(queue), 1), f"{done:,} of {len(queue):,} answered")
    # A new key after every answer, so that even on the same item a press counts once.
    turn = f"{cursor}:{item}:{session.get('turn', 0)}"
    if session.get("shown", ("", 0.0))[0] != turn:
        session["shown"] = (turn, time.monotonic())

    def move(to: str | None, answer: Answer | None = None) -> None:
        too_soon = time.monotonic() - session["shown"][1] < _SHORTEST_LOOK
        if session["shown"][0] != turn or (too_soon and answer and answer.action != UNDO):
            return
        if answer:
            project.record(criterion, answer)
        session.update({cursor: to, "turn": session.get("turn", 0) + 1, "shown": ("", 0.0)})

    def answer(label: str | None) -> None:
        assert item is not None
        typed = session.get("note", ("", ""))
        note = typed[1] if typed[0] == turn else earlier.note if earlier else ""
        move(None, Answer(item, annotator, LABEL if label else SKIP, label, note))

    earlier = own.get(item or "")
    if item is None:
        st.success("The queue is done. Every answer is saved.", icon=":material/check_circle:")
        if skipped := [each for each in queue if own[each].action == SKIP]:
            st.button(
                f"Go to a skipped item ({len(skipped)})",
                on_click=widgets.guarded(move),
                args=skipped[:1],
            )
    else:
        label_buttons(
            panel, turn, widgets.guarded(answer), True, progress.label(earlier) if earlier else None
        )
    last = progress.last_item(annotator)
    before = [each for each in queue[: queue.index(item) if item in queue else None] if each in own]
    before = [last] if last and not earlier else before
    go = widgets.guarded(move)
    with st.container(horizontal=True, vertical_alignment="center"):
        skip = widgets.guarded(lambda: move(None) if earlier else answer(None))
        st.button(
            "Next" if earlier else "Skip",
            f"skip:{turn}",
            on_click=skip,
            shortcut="S",
            disabled=item is None,
            type="tertiary",
        )
        st.button(
            "Back",
            f"back:{turn}",
            on_click=go,
            args=before[-1:],
            shortcut="B",
            disabled=not before,
            type="tertiary",
        )
        undo = [last, Answer(last or "", annotator, UNDO)]
        st.button(
            "Undo",
            f"undo:{turn}",
            on_click=go,
            args=undo,
            shortcut="U",
            disabled=last is None,
            type="tertiary",
        )
        if last:
            st.caption(literal(f"Saved: {last} as {own[last].label or 'skipped'}"))
    if item is not None:
        _item(progress, item, earlier, turn)
    # Votes show only for an item that this person has labelled.
    seen = item if earlier else last
    if seen in sample.open and seen and own[seen].label:
        with st.expander(
            "How the judges voted on this item"
            if earlier
            else "How the judges voted on your last item"
        ):
            show_votes(panel, seen)


def _item(progress: Progress, item: str, earlier: Answer | None, turn: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader(literal(item), anchor=False)
        widgets.item_fields(blind_fields(progress.sample.panel, item))
    session = st.session_state
    key = f"note:{turn}:{session.get('notes', 0)}"
    kept = session.get("note", ("", ""))

    def release() -> None:
        """A new key takes the focus out of the box, so that the next key press is a label."""
        session.update(note=(turn, session[key]), notes=session.get("notes", 0) + 1)

    text = kept[1] if kept[0] == turn else earlier.note if earlier else ""
    st.text_input("Note, saved with your label", text, 2000, key, on_change=release)
    if rubric := progress.sample.plan.rubric:
        with st.expander("Rubric", expanded=True):
            st.text(rubric)
