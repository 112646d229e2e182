import streamlit as st

from judgecheck_core.analysis.sections.items import fields_of
from judgecheck_core.analysis.sections.systems import disputed_questions, systems
from judgecheck_core.present.formats import count, literal
from judgecheck_core.present.topics.systems import (
    flattery_chart,
    pair_sentence,
    ranking_chart,
    ranking_table,
    systems_points,
    systems_sentence,
    winner_table,
)
from judgecheck_core.review.progress import open_items
from judgecheck_core.ui import state, widgets
from judgecheck_core.ui.review import item, planning

_FIRST_REVIEW, _MOST_QUESTIONS, _MOST_SIDE_BY_SIDE = 100, 500, 4

st.title("Systems", anchor=False)
analysis = state.analysis()
ranked = widgets.require(systems(analysis), "systems")
names = [each.name for each in ranked.ranking]
widgets.lead(systems_sentence(ranked))
widgets.points(systems_points(ranked))
widgets.chart(ranking_chart(analysis))
widgets.show(ranking_table(analysis), "systems")


def plan_review(total: int) -> None:
    planning.enlarge_to(total)
    st.session_state["systems:planned"] = True


def offer_review(more: int | None) -> None:
    waiting = len(open_items(analysis.panel)) if state.visitor().owns else 0
    if wanted := min(_FIRST_REVIEW if ranked.uncorrected else more or 0, waiting):
        reviewed = len(open_items(state.uploaded_criterion())) - waiting
        st.button(
            f"Plan a review of {count(wanted, 'more item' if reviewed or more else 'item')}",
            on_click=widgets.guarded(plan_review),
            args=[reviewed + wanted],
            help="A sample spread over the systems. Annotators do not see which system wrote an "
            "answer.",
        )
    if st.session_state.pop("systems:planned", False):
        widgets.link("Review", "The plan is saved. Go to the review")


st.subheader("Two systems", anchor=False)
left, right = st.columns(2)
a = left.selectbox("This one", names)
b = right.selectbox("Against", [name for name in names if name != a])
sentence, more = pair_sentence(analysis, a, b)
st.markdown(widgets.said(sentence))
offer_review(more)
if disputes := disputed_questions(analysis, a, b):
    ahead = sum(gap > 0 for _, gap, _ in disputes)
    with st.expander(
        literal(
            f"The {count(len(disputes), 'question')} on which they differ: {a} is ahead on "
            f"{ahead:,}"
        )
    ):
        titles = {
            f"{question}: {a if gap > 0 else b} is ahead": rows
            for question, gap, rows in disputes[:_MOST_QUESTIONS]
        }
        rows = titles[
            st.selectbox(
                "Question",
                list(titles),
                help="The widest gaps first, by the truth or else by the judges.",
            )
        ]
        for column, row in zip(st.columns(2) * _MOST_SIDE_BY_SIDE, rows, strict=False):
            with column:
                item.text_of(analysis.panel.items[row], fields_of(analysis.panel, row))

st.subheader("Which judge flatters which system", anchor=False)
if flattery := flattery_chart(analysis):
    widgets.chart(flattery)
    st.caption(
        "How much more a judge overrates a system than the others. A figure is written "
        "where it clears zero."
    )
widgets.show(winner_table(analysis), "winners")
