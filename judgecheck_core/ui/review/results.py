"""What the review has found, its conflicts, and the owner's rulings."""

from functools import partial

import pandas as pd
import streamlit as st

from judgecheck_core.analysis.sections.items import listing_of
from judgecheck_core.analysis.view import View
from judgecheck_core.api import krippendorff_alpha
from judgecheck_core.model.ratings import NOT_APPLICABLE
from judgecheck_core.present.charts import curves
from judgecheck_core.present.formats import count, csv_bytes, listed, literal, number, table
from judgecheck_core.present.topics.assisted import precision_sentence, worth_sentence
from judgecheck_core.review.narrowing import followed, narrowing
from judgecheck_core.review.progress import Progress
from judgecheck_core.review.review import Review
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.ui import address, item_list, state, widgets
from judgecheck_core.ui.clicks import once_a_look
from judgecheck_core.ui.review.context import reviewed_part
from judgecheck_core.ui.review.meeting import answers_on, go_through
from judgecheck_core.workspace.records import Answer
from judgecheck_core.workspace.schema import REOPEN
from judgecheck_core.workspace.store import OWNER


def results(view: View, review: Review, criterion: str) -> None:
    progress = review.by_criterion[criterion]
    _conflicts(review, criterion)
    if not progress.votes and not progress.settled and not progress.notes:
        st.caption("Nothing has been labelled yet.")
        return
    _agreement(view, progress)
    widgets.show(team_table(review))
    if progress.settled and not view.settings.truth_from_humans:
        _precision(review, progress)
    marked = sorted(
        {item for (_, item), note in progress.notes.items() if note} | progress.not_blind
    )
    remarks = [
        {"Item": item, **row} for item in marked for row in answers_on(review, progress, item)
    ]
    notes = table([row for row in remarks if row["Note"] or row["After the votes"]])
    if len(notes):
        st.subheader("Notes and late changes", anchor=False)
        _list(notes, "notes")
    _rulings(review, criterion)
    if progress.settled:
        _downloads(review)


def _list(frame: pd.DataFrame, name: str, opened: bool = False) -> str | None:
    """Returns the open item. What was said of an item outlasts it, if a new upload drops it."""
    panel = reviewed_part().panel
    present = frame["Item"].isin(panel.items)
    if not present.all():
        st.caption("These items are no longer in the panel:")
        widgets.show(frame[~present], f"{name}-on-missing-items")
    return item_list.show(listing_of(panel, frame[present]), name, opened=opened)


def _precision(review: Review, progress: Progress) -> None:
    reviewed = reviewed_part()
    figures = reviewed.memo.get("narrowing", lambda: narrowing(reviewed, progress))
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
        widgets.chart(curves.narrowing(figures[name], name))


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
        for each in review.members()
    ]
    frame = table(rows, ["Same as colleagues"])
    return frame.astype(
        {name: "Int64" for name in ("Labels compared", "Not blind") if name in frame}
    )


def _conflicts(review: Review, criterion: str) -> None:
    progress, scope = review.by_criterion[criterion], f"conflicts:{criterion}"
    elsewhere = [name for name, own in review.by_criterion.items() if own.conflicts]
    if others := [name for name in elsewhere if name != criterion]:
        st.caption(
            literal(f"Other criteria with conflicts: {listed(others)}. Choose one in the sidebar.")
        )
    if progress.conflicts or address.get("item", scope):
        agenda = sorted(item for item, own in progress.votes.items() if len({*own.values()}) > 1)
        if agenda:
            st.caption("Until it is settled, a conflict counts as its annotators' split vote.")
            with st.container():
                go_through(review, criterion, scope, agenda, progress.conflicts, "conflict")
            st.divider()


def _agreement(view: View, progress: Progress) -> None:
    panel = progress.panel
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
        abstain=None
        if panel.continuous or panel.abstention == NOT_APPLICABLE
        else panel.abstention,
    )
    st.markdown(
        f"The annotators agree at alpha **{number(alpha.value)}**, on "
        f"{count(alpha.n, 'shared item')}. Chance gives 0, and 1 is perfect."
    )


def _rulings(review: Review, criterion: str) -> None:
    rulings = [*reversed(review.by_criterion[criterion].rulings.values())]
    if not rulings:
        return
    st.subheader("The owner's rulings", anchor=False)
    reopen = once_a_look(lambda item: review.project.record(criterion, Answer(item, OWNER, REOPEN)))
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
