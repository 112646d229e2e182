import streamlit as st

from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.present.formats import count, literal
from judgecheck_core.present.topics.agreement import disputes_sentence
from judgecheck_core.ui import state, widgets
from judgecheck_core.ui.clicks import page_drawn
from judgecheck_core.ui.load import projects
from judgecheck_core.ui.review import labelling, meeting, planning, results, sheets, team
from judgecheck_core.ui.review.context import Review, review_of
from judgecheck_core.workspace.store import OWNER

visitor, project, whole = state.visitor(), state.opened().project, state.uploaded_panel()


def for_an_annotator(annotator: str) -> None:
    st.title(literal(f"Review: {state.opened().name}"), anchor=False)
    planned = [name for name in whole.criteria if project and project.plan(name)]
    panel = (
        whole.criteria[
            st.selectbox(
                "Criterion", planned, width=360, key="labelled_criterion", bind="query-params"
            )
        ]
        if planned
        else whole
    )
    review = None if panel.criteria else review_of(project, panel)
    if review is None:
        st.info("The owner has not planned a review yet.")
        return
    st.caption(literal(f"Labelling as {review.names[annotator]}. Each answer is saved at once."))
    labelling.queue_view(review, annotator)
    with st.expander("Prefer a spreadsheet?"):
        sheets.out_and_back(review, annotator)


def status(review: Review) -> None:
    progress = review.progress
    conflicts = f", and {len(progress.conflicts):,} in conflict" if progress.conflicts else ""
    use = (
        "The other pages do not use them, since the people's vote is set as the truth."
        if state.opened().settings.truth_from_humans
        else "The other pages use them as truth."
    )
    widgets.lead(f"{count(len(progress.settled), 'item')} settled{conflicts}. {use}")
    for n, noun, said in (
        (
            progress.sample.unplanned,
            "new item",
            "came after the plan. Update the plan to include them.",
        ),
        (
            len(progress.undealt),
            "item",
            "in the queue belong to nobody. Update the plan to deal them out.",
        ),
        (
            progress.unusable,
            "answer",
            "no longer fit the panel's items or labels. They are kept, and not used.",
        ),
    ):
        if n:
            st.warning(f"{count(n, noun)} {said}")


def who_labels(review: Review) -> str:
    """The owner, unless someone else sits at this screen. The address keeps that over a reload."""
    key, asked = f"annotator:{review.project.id}", st.query_params.get("name")
    if key not in st.session_state and asked:
        named = (who for who, name in review.names.items() if name == asked)
        st.session_state[key] = next(named, None) or review.project.name_annotator(asked)
        st.rerun()
    who = str(st.session_state.setdefault(key, OWNER))
    if who != OWNER and asked != review.names[who]:
        st.query_params["name"] = review.names[who]
    elif who == OWNER and asked:
        del st.query_params["name"]
    if len(review.names) > 1:
        widgets.bound(
            st.selectbox,
            f"menu:{key}",
            who,
            lambda new: st.session_state.update({key: new}),
            "Labelling as",
            list(review.names),
            format_func=review.names.get,
            width=260,
        )
    return who


def for_the_owner_or_a_viewer() -> None:
    st.title("Review", anchor=False)
    analysis = state.analysis(reviewed=False)
    if analysis.panel.unmarked:
        st.info(
            "The judges have no pass marks, so on this page a judge passes the items that it "
            "scores highest. The Raters page holds the scores themselves against your labels."
        )
    analysis = analysis.provisional
    counts, view = widgets.require(class_counts(analysis), "no-truth"), analysis.view
    panel = state.uploaded_criterion()
    review = review_of(project, panel)
    if review is None:
        widgets.lead(disputes_sentence(counts))
        projects.offer_existing_review()
        if visitor.owns:
            with st.expander("Plan a review", expanded=panel.truth is None):
                planning.form(view, panel, None)
        meeting.item_table(view, panel, None)
        return
    status(review)
    parts = (
        ["Label", "Meeting mode", "Results", "Team", "Plan"]
        if visitor.owns
        else ["Results", "Meeting mode"]
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        part = widgets.parts(f"part:{review.key}", parts)
        who = who_labels(review) if part == "Label" else OWNER
    if part == "Label":
        labelling.queue_view(review, who)
    elif part == "Meeting mode":
        meeting.item_table(view, panel, review)
    elif part == "Results":
        results.results(view, review)
    elif part == "Team":
        team.team(review)
    else:
        planning.form(view, panel, review)


try:
    if visitor.annotator is None:
        for_the_owner_or_a_viewer()
    else:
        for_an_annotator(visitor.annotator)
finally:
    page_drawn()
