import streamlit as st

from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.sections.warnings import open_doubts, plain_warnings
from judgecheck_core.present.formats import literal
from judgecheck_core.present.topics.decision import opening_answer, opens_with, scope
from judgecheck_core.present.topics.headline import MOST_FIGURES, key_figures
from judgecheck_core.present.topics.next_steps import next_steps
from judgecheck_core.present.topics.receipt import cast_sentence
from judgecheck_core.present.topics.scorecard import first_answer
from judgecheck_core.ui import (
    catalogue,
    doubts,
    gating,
    meaning,
    saved_vote,
    scorecard,
    state,
    widgets,
)
from judgecheck_core.ui.load import projects
from judgecheck_core.ui.review.planning import offer_missing_labels

st.title("Overview", anchor=False)
opened, whole, analysis = state.opened(), state.whole_analysis(), state.analysis()
first, figures = first_answer(whole), state.kept(key_figures, analysis)
answer = opening_answer(analysis) if whole.criteria else first

with st.container(horizontal=True, vertical_alignment="center"):
    sample = " A synthetic sample." if opened.kind == catalogue.SAMPLE else ""
    st.caption(widgets.said(f"{opened.name}: {scope(analysis)}.{sample}"), width="content")
    if sample:
        widgets.link("Load", "Load your own panel")
st.caption(widgets.said(cast_sentence(whole)))
projects.offer_existing_review()
doubts.show(open_doubts(whole))
if whole.criteria:
    widgets.verdict_box(first.tone or "unknown", first.lead, first.points)
    scorecard.show(whole)
    st.subheader(literal(f"On {analysis.panel.criterion}"), anchor=False)
offer_missing_labels(analysis)
# A vote that was measured against truth says more of the judges than their agreement can.
voted = saved_vote.show(analysis) and decision(analysis).basis == "agreement"
if not (voted and opens_with(analysis) == "judges"):
    widgets.verdict_box(answer.tone or "unknown", answer.lead, answer.points)
for column, each in zip(st.columns(MOST_FIGURES), figures, strict=False):
    detail = each.interval and f"95%: {each.interval}"
    column.metric(
        literal(each.name),
        each.value,
        help=widgets.said(each.meaning),
        border=True,
        delta_description=detail,
    )
if whole.panel.checklist:
    scorecard.rule_control(whole)
gating.outcome(whole)
chart, steps = st.columns([5, 2])
with chart:
    widgets.chart(answer.chart())
    meaning.cost_control(analysis)
with steps, st.container(gap="xsmall", key="steps"):
    st.subheader("What to do next", anchor=False)
    for step in next_steps(analysis):
        widgets.link(step.page, widgets.said(step.text))
widgets.warnings(plain_warnings(analysis))
