"""What the review has found, its conflicts, and the owner's rulings."""

from functools import partial

import pandas as pd
import streamlit as st

from judgecheck_core.analysis.sections.items import listing_of
from judgecheck_core.analysis.view import View
from judgecheck_core.api import krippendorff_alpha
from judgecheck_core.present import charts
from judgecheck_core.present.formats import count, csv_bytes, number, table
from judgecheck_core.present.topics.assisted import precision_sentence, worth_sentence
from judgecheck_core.review.narrowing import followed, narrowing
from judgecheck_core.review.team import members
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.ui import item_list, state, widgets
from judgecheck_core.ui.clicks import once_a_look
from judgecheck_core.ui.review.context import Review
from judgecheck_core.ui.review.meeting import answers_on, discuss
from judgecheck_core.workspace.schema import REOPEN
from judgecheck_core.workspace.store import OWNER, Answer


def results(view: View, review: Review) -> None:
    progress = review.progress
    _conflicts(review)
    if not progress.votes and not progress.settled and not progress.notes:
        st.caption("Nothing has been labelled yet.")
        return
    _agreement(view, review)
    widgets.show(team_table(review))
    if progress.settled and not view.settings.truth_from_humans:
        _precision(review)
    marked = sorted(
        {item for (_, item), note in progress.notes.items() if note} | progress.not_blind
    )
    remarks = [{"Item": item, **row} for item in marked for row in answers_on(review, item)]
    notes = table([row for row in remarks if row["Note"] or row["Changed after the votes"]])
    if len(notes):
        st.subheader("Notes and late changes", anchor=False)
        _list(notes, "notes")
    _rulings(review)
    if progress.settled:
        _downloads(review)


def _list(frame: pd.DataFrame, name: str, opened: bool = False) -> str | None:
    """Returns the open item. What was said of an item outlasts it, if a new upload drops it."""
    panel = state.analysis().panel
    present = frame["Item"].isin(panel.items)
    if not present.all():
        st.caption("These items are no longer in the panel:")
        widgets.show(frame[~present], f"{name}-on-missing-items")
    return item_list.show(listing_of(panel, frame[present]), name, opened=opened)


def _precision(review: Review) -> None:
    reviewed = state.analysis()
    figures = reviewed.memo.get("narrowing", lambda: narrowing(reviewed, review.progress))
    if not figures:
        st.caption("The figures appear once the labels are a fair sample.")
        return
    st.subheader("What the labels have bought", anchor=False)
    if worth := worth_sentence(reviewed):
        st.markdown(worth)
    with st.container(horizontal=True):
        name = st.selectbox("Figure", list(figures), key=f"figure:{review.key}", width=360)
        points = st.number_input("Wanted to within (points)", 1, 25, 5, key="margin", width=220)
    st.markdown(widgets.said(precision_sentence(name, followed(reviewed)[name], points, reviewed)))
    if len(figures[name]) > 1:
        widgets.chart(charts.narrowing(figures[name], name))


def team_table(review: Review) -> pd.DataFrame:
    rows = [
        {
            "Annotator": review.names[each.annotator],
            "Answered": f"{each.answered:,} of {each.asked:,}",
            "Labels": each.labels,
            "Same as colleagues": each.agreement,
            "Labels compared": each.shared or None,
            "Not blind": each.not_blind or None,
        }
        for each in members(review.progress, list(review.names))
    ]
    frame = table(rows, ["Same as colleagues"])
    return frame.astype(
        {name: "Int64" for name in ("Labels compared", "Not blind") if name in frame}
    )


def _conflicts(review: Review) -> None:
    """A conflict stays on the screen once it is settled, so no click can land on the next one."""
    progress, key = review.progress, f"conflict:{review.key}"
    waiting, held = progress.conflicts, st.session_state.get(key)
    item = held if held in waiting or held in progress.rulings else next(iter(waiting), None)
    if item is None or item not in progress.sample.open:
        return
    st.session_state[key] = item
    st.markdown(
        f"**{count(len(waiting), 'conflict')} to settle.** Until then, each counts as its "
        "annotators' split vote."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose = partial(st.session_state.__setitem__, key)
        widgets.bound(
            st.selectbox, f"menu:{key}", item, choose, "Conflict", sorted({item, *waiting})
        )
        later = [each for each in waiting if each > item] or [
            each for each in waiting if each != item
        ]
        st.button(
            "Next conflict" if later else "Done",
            on_click=once_a_look(choose),
            args=later[:1] or [None],
            disabled=item in waiting and not later,
        )
    discuss(review.panel, item, review, "conflict")
    st.divider()


def _agreement(view: View, review: Review) -> None:
    panel, progress = review.panel, review.progress
    if not any(len(labels) > 1 for labels in progress.votes.values()):
        return
    # By their places, since identities that differ only in case are different people.
    labels = {
        f"annotator {place}": {item: own[who] for item, own in progress.votes.items() if who in own}
        for place, who in enumerate(progress.answers)
    }
    alpha = krippendorff_alpha(
        labels,
        labels=None if panel.continuous else panel.labels,
        scale=view.settings.level,
        abstain=None if panel.continuous else panel.abstention,
    )
    st.markdown(
        f"The annotators agree at alpha **{number(alpha.value)}**, on "
        f"{count(alpha.n, 'shared item')}. Chance gives 0, and 1 is perfect."
    )


def _rulings(review: Review) -> None:
    rulings = [*reversed(review.progress.rulings.values())]
    if not rulings:
        return
    st.subheader("The owner's rulings", anchor=False)
    reopen = once_a_look(lambda item: review.record(Answer(item, OWNER, REOPEN)))
    frame = table([{"Item": each.item, "Ruled": each.label} for each in rulings])
    item = _list(frame, "rulings", opened=True)
    if item and state.visitor().owns:
        st.button("Undo this ruling", f"reopen:{item}", on_click=reopen, args=[item])


def _downloads(review: Review) -> None:
    """Read from the store at the click, since annotators go on while this page is open."""
    rows = partial(truth_rows, review.project, state.uploaded_panel())
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download(
            "truth.json",
            lambda: truth_json(rows()),
            state.TRUTH_FILE,
            help="The truth with its weights, for the command line.",
        )
        widgets.download("truth.csv", lambda: csv_bytes(table(rows())), "truth.csv")
        widgets.link("Raters", "See what it says about each rater")
