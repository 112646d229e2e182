import streamlit as st

from judgecheck_core.analysis.sections import intervals, items
from judgecheck_core.analysis.sections.agreement import agreement
from judgecheck_core.analysis.sections.cautions import warnings
from judgecheck_core.analysis.sections.groups import groups
from judgecheck_core.model.codes import Code
from judgecheck_core.model.results import available
from judgecheck_core.present import charts
from judgecheck_core.present.formats import count, number, percent
from judgecheck_core.present.topics.agreement import (
    agreement_sentence,
    coefficient_table,
    group_table,
    kappa_heatmap,
    kappa_name,
    pair_table,
    slice_caution,
    slice_chart,
    slice_table,
)
from judgecheck_core.ui import item_list, state, widgets

st.title("Agreement", anchor=False)
analysis = state.analysis()
with st.spinner("Comparing the raters", show_time=True):
    agreed = agreement(analysis)
widgets.lead(agreement_sentence(analysis))
widgets.cautions(
    each
    for each in warnings(analysis)
    if each.code in (Code.LOPSIDED_LABELS, Code.NUMBERS_AS_NAMES, Code.LABELS_DIFFER)
)

comparable = [pair for pair in agreed.pairwise_kappa if pair.n]
ranked = sorted(comparable, key=lambda pair: 2 if pair.on_scale is None else pair.on_scale)[:2000]
if len(analysis.view.panel.rater_names) > charts.MOST_RATERS:
    st.caption(
        f"The {charts.MOST_RATERS} raters with the most in common. An empty cell has too few "
        "shared items."
    )
heatmap = state.kept(kappa_heatmap, analysis)
if picked := widgets.picked_pair(heatmap, "kappa", [(pair.a, pair.b) for pair in ranked]):
    a, b = picked
    pair = next(pair for pair in ranked if (pair.a, pair.b) == picked)
    confusion, differing = items.disagreements(analysis.view, a, b)
    bounds = intervals.pair_interval(analysis.view, a, b)
    widgets.lead(
        f"{a} and {b} differ on {differing.total:,} of {count(pair.n, 'item')}. "
        f"{kappa_name(analysis)} is {number(pair.on_scale)} (95%: {number(bounds.low)} to "
        f"{number(bounds.high)})."
    )
    left, right = st.columns([2, 3]) if confusion else (None, st.container())
    if left:
        with left:
            widgets.chart(charts.confusion(confusion, a, b))
    with right:
        chosen = item_list.choose(differing, "disagreements", rows=7)
    if chosen is not None:
        item_list.open_item(analysis.view.everyone, differing.rows["Item"].iloc[chosen], picked)

st.subheader(
    "The whole panel",
    anchor=False,
    help="Raw agreement and AC1 explain a low kappa on lopsided labels. No gate reads them.",
)
widgets.show(coefficient_table(analysis, intervals=True), "coefficients")
if agreed.decided and agreed.decided.agreeing_pairs:
    share = percent(agreed.decided.both_abstained / agreed.decided.agreeing_pairs)
    st.caption(
        f"{share} of the agreeing pairs of ratings are two abstentions, which is no agreement on "
        "the question."
    )
if available(groups(analysis)):
    st.subheader(
        "Within and between groups",
        anchor=False,
        help="Judges of one family often agree more with each other than with the rest.",
    )
    widgets.show(group_table(analysis))
if len(analysis.panel.fields.columns):
    st.subheader("Where agreement breaks down", anchor=False)
    widgets.choice(
        "by", items.grouping_fields(analysis.panel), "Choose a field of the items", width=360
    )
    if analysis.slices:
        widgets.chart(slice_chart(analysis))
        widgets.show(slice_table(analysis), "slices")
        if caution := slice_caution(analysis, "page"):
            st.caption(caution)

with st.expander("All pairs"):
    widgets.show(state.kept(pair_table, analysis), "pairs")
