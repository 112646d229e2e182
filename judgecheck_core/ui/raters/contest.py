"""The best rater, any two head to head, and where each is weak."""

import streamlit as st

from judgecheck_core.analysis.mistakes import rater_mistakes
from judgecheck_core.analysis.sections.head_to_head import (
    best_rater,
    changed_items,
    head_to_head,
    held_against,
    wrong_items,
)
from judgecheck_core.analysis.sections.items import side_by_side
from judgecheck_core.analysis.sections.weak_spots import searched_facets, weak_spots
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Unavailable, available, needed
from judgecheck_core.present.formats import count
from judgecheck_core.present.topics import best_rater as topic
from judgecheck_core.ui import item_list, state, widgets


def head_to_head_part(analysis: Analysis) -> None:
    mistakes = widgets.require(rater_mistakes(analysis), "prompt-versions")
    names, pairs = list(mistakes.panel.rater_names), available(head_to_head(analysis))
    if pairs:
        widgets.lead(topic.best_sentence(analysis))
        widgets.points(topic.best_points(analysis))
        widgets.chart(state.kept(topic.head_to_head_chart, analysis))
        widgets.show(topic.head_to_head_table(analysis), "head-to-head")
    if len(names) < 2:
        widgets.unavailable(
            Unavailable("two or more raters, such as versions of a prompt"), "prompt-versions"
        )
        return
    if mistakes.panel.crowd:
        st.caption("In a crowd, few raters share enough items to be ranked, so no best is named.")
    st.subheader("Any two", anchor=False)
    left, right = st.columns(2)
    a = left.selectbox("From", names, names.index(pairs[0].a) if pairs else 0)
    others = [name for name in names if name != a]
    b = right.selectbox("To", others, others.index(pairs[0].b) if pairs and pairs[0].b != a else 0)
    pair = held_against(analysis, a, b)
    st.markdown(widgets.said(topic.pair_sentence(analysis, pair)))
    titles = [f"The {pair.broken:,} that it breaks", f"The {pair.fixed:,} that it fixes"]
    fixed, broken = changed_items(mistakes, a, b)
    shown = st.radio(
        "Items", titles, int(not pair.broken), horizontal=True, label_visibility="collapsed"
    )
    rows, name = (broken, "broken") if shown == titles[0] else (fixed, "fixed")
    item_list.show(
        side_by_side(mistakes.panel, rows, (a, b), reasoning=True), name, (a, b), opened=True
    )


def weak_spots_part(analysis: Analysis) -> None:
    mistakes = widgets.require(rater_mistakes(analysis), "prompt-versions")
    spots, best = weak_spots(analysis), available(best_rater(analysis))
    if isinstance(spots, Unavailable):
        widgets.unavailable(spots, "prompt-versions")
    else:
        widgets.lead(topic.spots_lead(analysis))
        widgets.points(topic.spot_sentences(analysis))
        widgets.show(topic.weak_spot_table(analysis), "weak-spots", rows=6)
    st.subheader("One rater's mistakes", anchor=False)
    names = list(mistakes.panel.rater_names)
    left, right = st.columns(2)
    rater = left.selectbox("Rater", names, names.index(best.name) if best else 0)
    if facets := {each.field: each for each in searched_facets(analysis)}:
        weakest = [each.field for each in needed(spots) if each.rater == rater][:1]
        field = right.selectbox("Accuracy by", list(dict.fromkeys([*weakest, *facets])))
        widgets.chart(topic.facet_chart(analysis, rater, facets[field]))
    rows = wrong_items(mistakes, rater)
    st.markdown(widgets.said(f"{rater} differs from the truth on {count(len(rows), 'item')}."))
    item_list.show(
        side_by_side(mistakes.panel, rows, (rater,), reasoning=True), "mistakes", (rater,)
    )
