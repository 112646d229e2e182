import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.cautions import warnings
from judgecheck_core.analysis.sections.independence import (
    coincident_error,
    independence,
    rater_errors,
)
from judgecheck_core.model.codes import Code
from judgecheck_core.present.formats import count, number, p_value
from judgecheck_core.present.topics.independence import (
    error_map,
    error_pair_table,
    independence_sentence,
    independence_table,
    null_chart,
    phi_heatmap,
)
from judgecheck_core.ui import item_list, state, widgets

st.title("Independence", anchor=False)
analysis = state.analysis()
with st.spinner("Shuffling the errors", show_time=True):
    worth = widgets.require(independence(analysis), "code-review")
    errors = widgets.require(rater_errors(analysis), "code-review")
    shared = widgets.require(coincident_error(analysis), "code-review")
widgets.lead(independence_sentence(analysis))
widgets.cautions(each for each in warnings(analysis) if each.code == Code.TRUTH_NOT_REPRESENTATIVE)
if shared.worst_pair is None:
    st.stop()

st.caption(
    "Orange pairs make the same mistakes, so the second adds little to the first. Items that are "
    "hard for everyone also cause this."
)
ranked = sorted(
    (pair for pair in shared.pairs if pair.phi is not None), key=lambda pair: -pair.excess
)[:2000]
heatmap = state.kept(phi_heatmap, analysis)
if picked := widgets.picked_pair(heatmap, "phi", [(pair.a, pair.b) for pair in ranked]):
    pair = next(pair for pair in ranked if (pair.a, pair.b) == picked)
    p = shared.permutation_p
    worst = (
        f" It is the worst pair ({p_value(p)}, allowing for all pairs)."
        if pair is ranked[0] and p
        else ""
    )
    widgets.lead(
        f"{pair.a} and {pair.b} are both wrong on {count(pair.both_wrong, 'item')}, "
        f"{number(abs(pair.excess), 1)} {'more' if pair.excess >= 0 else 'fewer'} than chance "
        f"would give.{worst}"
    )
    item_list.show(items.shared_errors(errors, *picked), "shared-errors", picked)

st.subheader(
    "Against independent raters",
    anchor=False,
    help="Each rater's errors are shuffled among its items, many times. On few items even "
    "independent raters score below their number.",
)
left, right = st.columns(2)
with left:
    if comparison := null_chart(analysis):
        widgets.chart(comparison)
    elif worth.reason:
        st.info(widgets.said(f"There is no comparison: {worth.reason}."))
with right:
    widgets.show(independence_table(analysis))
if worth.exchangeable is False:
    st.caption(
        "The two estimates differ, since some pairs are far more alike than others. The lower "
        "one counts."
    )

st.subheader(
    "Who is wrong where",
    anchor=False,
    help="Up to 60 items, spread evenly from the hardest to the easiest.",
)
widgets.chart(state.kept(error_map, analysis))
with st.expander("All pairs"):
    widgets.show(state.kept(error_pair_table, analysis), "error-pairs")
