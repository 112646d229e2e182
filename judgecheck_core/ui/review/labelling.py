"""One item at a time, with a key for each label."""

import time
from functools import partial
from pathlib import Path

import streamlit as st

from judgecheck_core.present.formats import literal
from judgecheck_core.review.blind import blind_fields
from judgecheck_core.review.progress import require_on_scale
from judgecheck_core.ui import widgets
from judgecheck_core.ui.review import item as one_item
from judgecheck_core.ui.review.context import Review
from judgecheck_core.workspace.schema import LABEL, NOTE, SAW, SKIP, UNDO
from judgecheck_core.workspace.store import Answer

# Nobody reads an item faster than this, so a quicker press was meant for the one before.
_SHORTEST_LOOK = 0.25
_RELEASE_FOCUS = f"<script>{Path(__file__).with_name('release_focus.js').read_text()}</script>"


class Queue:
    """Where one annotator stands. The session holds only a place that they have gone back to."""

    def __init__(self, review: Review, annotator: str) -> None:
        self.review, self.annotator, progress = review, annotator, review.progress
        self.items, self.own = progress.sample.queue_of(annotator), progress.of(annotator)
        self._cursor = f"cursor:{review.key}:{annotator}"
        chosen = st.session_state.get(self._cursor)
        self.unanswered = [each for each in self.items if each not in self.own]
        self.item = chosen if chosen in progress.sample.open else next(iter(self.unanswered), None)
        self.earlier = self.own.get(self.item or "")
        called = self.item and review.blind_id(self.item)
        # From the store, so that it is new after every answer and the same after a restart.
        self.turn = f"{self._cursor}:{called}:{progress.steps[annotator]}"

    def move(self, to: str | None, answer: Answer | None = None) -> None:
        shown, since = st.session_state["shown"]
        too_soon = time.monotonic() - since < _SHORTEST_LOOK
        if shown != self.turn or (too_soon and answer and answer.action != UNDO):
            return
        if answer:
            self.review.record(answer)
        st.session_state.update({self._cursor: to, "shown": ("", 0.0)})

    def answer(self, label: str | None) -> None:
        assert self.item is not None
        if label:
            require_on_scale(label, self.review.panel)
        self.move(
            self.next_skipped(), Answer(self.item, self.annotator, LABEL if label else SKIP, label)
        )

    def skipped(self) -> list[str]:
        return [each for each in self.items if each in self.own and self.own[each].action == SKIP]

    def next_skipped(self) -> str | None:
        """Once the queue is done, one skipped item leads to the next."""
        skipped = self.skipped()
        later = skipped[skipped.index(self.item) + 1 :] if self.item in skipped else []
        return later[0] if later and not self.unanswered else None


def queue_view(review: Review, annotator: str) -> None:
    queue, session = Queue(review, annotator), st.session_state
    if not queue.items:
        st.info(
            "The queue is divided, and no part of it is yours. The owner can change that "
            "under Plan."
        )
        return
    done = len(queue.items) - len(queue.unanswered)
    st.progress(done / len(queue.items), f"{done:,} of {len(queue.items):,} answered")
    restarted = "shown" not in session
    if session.get("shown", ("", 0.0))[0] != queue.turn:
        session["shown"] = (queue.turn, time.monotonic())
    pressed = None
    if queue.item is None:
        _done(queue)
    else:
        chosen = review.progress.label(queue.earlier) if queue.earlier else None
        pressed = one_item.label_buttons(
            review.panel, queue.turn, widgets.guarded(queue.answer), True, chosen
        )
    skipped = _moves(queue)
    if restarted and (pressed or skipped):
        # A new session has no callbacks yet, but the key shows that this item was on the screen.
        session["shown"] = (queue.turn, 0.0)
        queue.answer(pressed)
        st.rerun()
    if queue.item is not None:
        one_item.text_of(
            review.blind_id(queue.item),
            blind_fields(review.panel, queue.item, review.progress.sample.plan.fields),
        )
        _note(queue, queue.item)
    if queue.item is not None and (rubric := review.progress.sample.plan.rubric):
        with st.expander("Instructions", expanded=True):
            st.text(rubric)
    _votes(queue)
    st.html(_RELEASE_FOCUS, unsafe_allow_javascript=True)


def _done(queue: Queue) -> None:
    st.success("The queue is done. Every answer is saved.", icon=":material/check_circle:")
    if skipped := queue.skipped():
        st.button(
            f"Go through the skipped items ({len(skipped)})",
            on_click=widgets.guarded(queue.move),
            args=skipped[:1],
        )


def _moves(queue: Queue) -> bool:
    """Whether Skip was pressed."""
    own, item, earlier, go = queue.own, queue.item, queue.earlier, widgets.guarded(queue.move)
    last = queue.review.progress.last_item(queue.annotator)
    above = queue.items[: queue.items.index(item) if item in queue.items else None]
    before = [last] if last and not earlier else [each for each in above if each in own]
    onward = widgets.guarded(
        lambda: queue.move(queue.next_skipped()) if earlier else queue.answer(None)
    )
    undo = [last, Answer(last, queue.annotator, UNDO, sheet=own[last].sheet)] if last else []
    button = partial(st.button, type="tertiary")
    with st.container(horizontal=True, vertical_alignment="center"):
        skipped = button(
            "Next" if earlier else "Skip",
            f"skip:{queue.turn}",
            on_click=onward,
            shortcut="S",
            disabled=item is None,
        )
        button(
            "Back",
            f"back:{queue.turn}",
            on_click=go,
            args=before[-1:],
            shortcut="B",
            disabled=not before,
        )
        button(
            "Undo", f"undo:{queue.turn}", on_click=go, args=undo, shortcut="U", disabled=not last
        )
        if last:
            called = queue.review.blind_id(last)
            st.caption(literal(f"Saved: {called} as {own[last].label or 'skipped'}"))
    return skipped and not earlier


def _note(queue: Queue, item: str) -> None:
    session, text = st.session_state, queue.review.progress.notes.get((queue.annotator, item), "")
    key = f"note:{queue.turn}:{session.get('notes', 0)}"

    def save() -> None:
        # After an interrupted run, Streamlit reports a change where there was none.
        if session[key].strip() == text:
            return
        queue.review.record(Answer(item, queue.annotator, NOTE, None, session[key].strip()))
        # A new key takes the focus out of the box, so that the next key press is a label.
        session["notes"] = session.get("notes", 0) + 1

    st.text_input(
        "Note, saved when you press Enter or leave the box",
        text,
        2000,
        key,
        on_change=widgets.guarded(save),
    )


def _votes(queue: Queue) -> None:
    """Only for an item that this person has labelled."""
    review, progress = queue.review, queue.review.progress
    seen = queue.item if queue.earlier else progress.last_item(queue.annotator)
    if seen is None or seen not in progress.sample.open or not queue.own[seen].label:
        return
    which = "this item" if queue.earlier else "your last item"
    shown = st.expander(
        f"How the judges voted on {which}", key=f"votes:{review.key}:{seen}", on_change="rerun"
    )
    if shown.open:
        if not progress.saw_votes(queue.annotator, seen):
            review.record(Answer(seen, queue.annotator, SAW))
        with shown:
            one_item.votes(review.panel, seen)
            st.caption("If you change your answer to this item now, it is marked as not blind.")
