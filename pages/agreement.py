import streamlit as st

from judgecheck_core.analysis.sections import intervals, items
from judgecheck_core.analysis.sections.agreement import agreement
from judgecheck_core.analysis.sections.groups import groups
from judgecheck_core.analysis.sections.warnings import warnings
from judgecheck_core.model.results import available
from judgecheck_core.present.charts import grids
from judgecheck_core.present.formats import count, number, percent
from judgecheck_core.present.glossary import TERMS
from judgecheck_core.present.topics.agreement import (
    agreement_sentence,
    coefficient_table,
    group_table,
    kappa_heatmap,
    kappa_name,
    least_agreeing_sentence,
    pair_table,
    pairs_from_worst,
    slice_caution,
    slice_chart,
    slice_table,
)
from judgecheck_core.ui import item_list, state, widgets

_MOST_LABELS_BESIDE = 6

st.title("Agreement", anchor=False)
analysis = state.analysis()
agreed = agreement(analysis)
widgets.lead(agreement_sentence(analysis))
widgets.warnings(
    each
    for each in warnings(analysis)
    if each.code in ("lopsided-labels", "numbers-as-names", "labels-differ")
)

ranked, heatmap = state.kept(pairs_from_worst, analysis), state.kept(kappa_heatmap, analysis)
if least := least_agreeing_sentence(analysis):
    st.markdown(widgets.said(least))
if heatmap:
    st.caption(
        "Each cell shows how far two raters agree: 0 is what chance gives, and 1 is always.",
        help=TERMS[kappa_name(analysis)],
    )
if picked := widgets.picked_pair(heatmap, "kappa", [(pair.a, pair.b) for pair in ranked]):
    a, b = picked
    pair = next(pair for pair in ranked if (pair.a, pair.b) == picked)
    confusion, differing = items.disagreements(analysis.view, a, b)
    interval = intervals.pair_interval(analysis.view, a, b)
    widgets.lead(
        f"{a} and {b} differ on {differing.total:,} of {count(pair.n, 'item')}. "
        f"{kappa_name(analysis)} is {number(pair.on_scale)} (95%: {number(interval.low)} "
        f"to {number(interval.high)})."
    )
    beside = 0 < len(confusion) <= _MOST_LABELS_BESIDE
    left, right = st.columns([2, 3]) if beside else (st.container(), st.container())
    if confusion:
        with left:
            widgets.chart(grids.confusion(confusion, a, b))
    with right:
        chosen = item_list.choose(differing, "disagreements", rows=7)
    if chosen is not None:
        item_list.open_item(
            analysis.view.everyone, differing.rows["Item"].iloc[chosen], "pair", picked
        )

st.subheader(
    "The whole panel",
    anchor=False,
    help="When nearly all items get one label, alpha can be low although raters rarely differ. "
    "Raw agreement and AC1 show that. No gate reads them.",
)
coefficients = coefficient_table(analysis, intervals=True)
widgets.show(coefficients, "coefficients")
widgets.terms(coefficients)
if agreed.decided and agreed.decided.agreeing_pairs:
    share = percent(agreed.decided.both_abstained / agreed.decided.agreeing_pairs)
    st.caption(
        f"In {share} of the cases where two raters agree, both declined to answer. That is no "
        "agreement on the question."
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
