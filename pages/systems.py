from itertools import cycle

import pandas as pd
import streamlit as st

from judgecheck_core.analysis.sections.items import listing_of
from judgecheck_core.analysis.sections.systems import systems
from judgecheck_core.analysis.two_systems import disputed_questions
from judgecheck_core.present.formats import count, literal
from judgecheck_core.present.topics.systems import (
    LENGTH_ASSUMES,
    flattery_chart,
    judges_compared,
    pair_sentence,
    ranking_chart,
    ranking_table,
    systems_points,
    systems_sentence,
    winner_table,
)
from judgecheck_core.review.sample import open_items
from judgecheck_core.ui import item_list, state, widgets
from judgecheck_core.ui.review import planning

_FIRST_REVIEW, _MOST_SIDE_BY_SIDE = 100, 8

st.title("Systems", anchor=False)
analysis = state.analysis()
ranked = widgets.require(systems(analysis), "systems")
names = [each.name for each in ranked.ranking]
widgets.lead(systems_sentence(ranked))
widgets.points(systems_points(analysis))
if analysis.settings.truth_from_humans or (analysis.view.people and analysis.view.judges):
    widgets.setting("truth_from_humans")
widgets.chart(ranking_chart(analysis))
widgets.show(ranking_table(analysis), "systems")
if any(each.at_equal_length is not None for each in ranked.ranking):
    st.caption(f"“At equal length” is the judges' score with length held equal. {LENGTH_ASSUMES}")
if analysis.panel.pairwise and names[2:]:
    widgets.choice("baseline", names, ranked.baseline or "Every other system", width=320)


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
        answers = pd.DataFrame(
            [
                (analysis.panel.items[row], question, a if gap > 0 else b, abs(gap))
                for question, gap, rows in disputes
                for row in rows
            ],
            columns=["Item", "Question", "Ahead", "By"],
        )
        st.caption("The widest gaps come first, by the truth or else by the decision's verdicts.")
        place = item_list.choose(listing_of(analysis.panel, answers), "disputed", opened=True)
        chosen, question = answers.iloc[place or 0][["Item", "Question"]]
        alike = answers["Item"][answers["Question"] == question]
        opened = list(dict.fromkeys([chosen, *alike]))[:_MOST_SIDE_BY_SIDE]
        for column, each in zip(cycle(st.columns(min(len(opened), 2))), opened):
            with column:
                item_list.open_item(analysis.panel, each, f"disputed:{each}", beside=False)

flattery = flattery_chart(analysis)
st.subheader(
    "Which judge flatters which system" if flattery else "Each judge's winner", anchor=False
)
if note := judges_compared(analysis):
    st.caption(note)
if flattery:
    widgets.chart(flattery)
    st.caption(
        "Orange means that a judge overrates this system more than it does the other systems. A "
        "figure is written only where its 95% interval leaves out zero."
    )
widgets.show(winner_table(analysis), "winners")
