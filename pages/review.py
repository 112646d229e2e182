from functools import partial

import streamlit as st

from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.analysis.sections.scorecard import further_labels
from judgecheck_core.present.formats import count, literal
from judgecheck_core.present.topics.agreement import disputes_sentence
from judgecheck_core.review.review import Review
from judgecheck_core.ui import address, state, widgets
from judgecheck_core.ui.clicks import page_drawn
from judgecheck_core.ui.load import projects
from judgecheck_core.ui.review import labelling, meeting, planning, results, sheets, team
from judgecheck_core.ui.review.context import open_name, review_named, reviewed_part
from judgecheck_core.workspace.store import OWNER

visitor, project = state.visitor(), state.opened().project


def for_an_annotator(annotator: str) -> None:
    st.title(literal(f"Review: {state.opened().name}"), anchor=False)
    names = project.reviews() if project else []
    reviews = {name: review for name in names if (review := review_named(name))}
    if not reviews:
        st.info("The owner has not planned a review yet.")
        return
    asked = address.get("labelled_criterion")
    name = asked if asked is not None and asked in reviews else next(iter(reviews))
    if len(reviews) > 1:
        choose = partial(address.put, "labelled_criterion", "")
        choose(name)
        menu = {"format_func": lambda each: each or "The other criteria", "width": 360}
        widgets.bound(st.selectbox, "review", name, choose, "Criterion", list(reviews), **menu)
    review = reviews[name]
    st.caption(literal(f"Labelling as {review.names[annotator]}. Each answer is saved at once."))
    labelling.queue_view(review, annotator)
    with st.expander("Prefer a spreadsheet?"):
        sheets.out_and_back(review, annotator)


def status(review: Review) -> None:
    parts = review.by_criterion.values()
    settled, conflicts = sum(len(p.settled) for p in parts), sum(len(p.conflicts) for p in parts)
    use = (
        "The other pages do not use them, since the people's vote is set as the truth."
        if state.opened().settings.truth_from_humans
        else "The other pages use them as truth."
    )
    done = count(settled, "label" if review.sample.several else "item")
    widgets.lead(f"{done} settled{f', and {conflicts:,} in conflict' * bool(conflicts)}. {use}")
    for n, noun, said in (
        (
            review.sample.unplanned,
            "new item",
            "came after the plan. Update the plan to include them.",
        ),
        (
            len(review.undealt),
            "item",
            "in the queue belong to nobody. Update the plan to deal them out.",
        ),
        (
            sum(each.unusable for each in parts),
            "answer",
            "no longer fit the panel's items or labels. They are kept, and not used.",
        ),
    ):
        if n:
            st.warning(f"{count(n, noun)} {said}")


def offer_more(review: Review) -> None:
    """Once the queue is done, and the decision still needs labels."""
    planned = review.sample.plan.budget
    if planned and review.finished:
        more = min(further_labels(state.whole_analysis()), len(review.sample.open) - planned)
        if more > 0:
            st.button(
                f"Add the {count(more, 'item')} that the decision still needs",
                type="primary",
                on_click=widgets.guarded(planning.enlarge_to),
                args=[planned + more],
            )


def who_labels(review: Review) -> str | None:
    """The owner, unless someone else sits at this screen. None for a name outside the team."""
    names, asked = review.project.team(), address.get("name") or OWNER
    who = asked if asked in names else next((w for w in names if names[w] == asked), None)
    if len(names) > 1 or who is None:
        widgets.bound(
            st.selectbox,
            "labelling as",
            who,
            partial(address.put, "name", ""),
            "Labelling as",
            list(names),
            format_func=names.get,
            width=220,
        )
    return who


def for_the_owner_or_a_viewer() -> None:
    st.title("Review", anchor=False)
    analysis = reviewed_part(reviewed=False)
    if analysis.panel.unmarked:
        st.info(
            "The judges have no pass marks, so on this page a judge passes the items that it "
            "scores highest. The Raters page holds the scores themselves against your labels."
        )
    analysis = analysis.provisional
    counts, view = widgets.require(class_counts(analysis), "no-truth"), analysis.view
    panel, review = state.uploaded_criterion(), review_named(open_name())
    if review is None:
        widgets.lead(disputes_sentence(counts))
        projects.offer_existing_review()
        if visitor.owns:
            with st.expander("Plan a review", expanded=panel.truth is None):
                planning.form(None)
        meeting.item_table(view, panel)
        return
    status(review)
    if visitor.owns:
        offer_more(review)
    parts = (
        ["Label", "Meeting mode", "Results", "Team", "Plan"]
        if visitor.owns
        else ["Results", "Meeting mode"]
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        part = widgets.parts("part:review", parts)
        who = who_labels(review) if part == "Label" else OWNER
    if who is None:
        st.info("The name in this address is not on the team. Choose who is labelling.")
    elif part == "Label":
        labelling.queue_view(review, who)
    elif part == "Meeting mode":
        meeting.meeting(view, panel, review)
    elif part == "Results":
        results.results(view, review, panel.criterion or "")
    elif part == "Team":
        team.team(review)
    else:
        planning.form(review)


try:
    if visitor.annotator is None:
        for_the_owner_or_a_viewer()
    else:
        for_an_annotator(visitor.annotator)
finally:
    page_drawn()
