import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.independence import (
    coincident_error,
    independence,
    rater_errors,
)
from judgecheck_core.analysis.sections.warnings import warnings
from judgecheck_core.present.topics.independence import (
    absence_sentences,
    error_map,
    error_pair_table,
    independence_sentence,
    independence_table,
    null_chart,
    pair_sentence,
    pairs_from_worst,
    phi_heatmap,
)
from judgecheck_core.ui import item_list, state, widgets

st.title("Independence", anchor=False)
analysis = state.analysis()
worth = widgets.require(independence(analysis), "code-review")
errors = widgets.require(rater_errors(analysis), "code-review")
shared = widgets.require(coincident_error(analysis), "code-review")
widgets.lead(independence_sentence(analysis))
widgets.warnings(each for each in warnings(analysis) if each.code == "truth-not-representative")
widgets.points(absence_sentences(analysis))
if shared.worst_pair is None:
    st.stop()

st.caption(
    "Orange pairs make the same mistakes, so the second adds little to the first. Items that are "
    "hard for everyone also cause this. Blue pairs are wrong on different items, which helps."
)
ranked = state.kept(pairs_from_worst, analysis)
heatmap = state.kept(phi_heatmap, analysis)
if picked := widgets.picked_pair(heatmap, "phi", [(pair.a, pair.b) for pair in ranked]):
    pair = next(pair for pair in ranked if (pair.a, pair.b) == picked)
    widgets.lead(pair_sentence(analysis, pair))
    item_list.show(items.shared_errors(errors, *picked), "shared-errors", picked)

st.subheader(
    "What if their mistakes were unrelated?",
    anchor=False,
    help="Each rater's errors are shuffled among its items, many times. On few items even "
    "independent raters score below their number.",
)
figures = independence_table(analysis)
left, right = st.columns([2, 3], gap="medium")
with left:
    if comparison := null_chart(analysis):
        widgets.chart(comparison)
    elif worth.reason:
        st.info(widgets.said(f"There is no comparison: {worth.reason}."))
with right:
    widgets.show(figures)
if worth.exchangeable is False:
    st.caption(
        "The two estimates differ, since some pairs are far more alike than others. The lower "
        "one counts."
    )

widgets.terms(figures)

st.subheader("Who is wrong where", anchor=False)
widgets.chart(state.kept(error_map, analysis))
with st.expander("All pairs"):
    widgets.show(state.kept(error_pair_table, analysis), "error-pairs")
