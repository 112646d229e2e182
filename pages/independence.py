import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.present import charts, figures, tables, wording
from judgecheck_core.present.formats import count, number, p_value
from judgecheck_core.ui import state, widgets

st.title("Independence", anchor=False)
report = state.report()
with st.spinner("Shuffling the errors", show_time=True):
    found = widgets.require(report.independence, "code-review")
    errors = widgets.require(report._errors, "code-review")
    shared = widgets.require(report.coincident_error, "code-review")
widgets.lead(wording.independence(report))
widgets.cautions(each for each in report.warnings if each.code == "truth-not-representative")
if shared.worst_pair is None:
    st.stop()

st.caption(
    "Orange pairs make the same mistakes, so the second adds little to the first. Items that are "
    "hard for everyone also cause this."
)
ranked = sorted(
    (pair for pair in shared.pairs if pair.phi is not None), key=lambda pair: -pair.excess
)[:2000]
heatmap = report._remember("phi heatmap", lambda: figures.phi_heatmap(report))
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
    widgets.listing(items.shared_errors(errors, *picked), "shared-errors", rows=6)

st.subheader(
    "Against independent raters",
    anchor=False,
    help="Each rater's errors are shuffled among its items, many times. On few items even "
    "independent raters score below their number.",
)
left, right = st.columns(2)
with left:
    if (null := found.null_efficiency) and null.values is not None and found.effective_raters:
        band = (null.low * found.raters, null.high * found.raters)
        marks = {"This panel": found.effective_raters}
        widgets.chart(
            charts.distribution(
                null.values * found.raters,
                band,
                "Effective judges, if errors were unrelated",
                marks,
            )
        )
    elif found.reason:
        st.info(widgets.said(f"There is no comparison: {found.reason}."))
with right:
    widgets.show(tables.independence(found, report._headline_intervals.effective_raters))
if found.exchangeable is False:
    st.caption(
        "The two estimates differ, since some pairs are far more alike than others. The lower "
        "one counts."
    )

st.subheader(
    "Who is wrong where",
    anchor=False,
    help="Up to 60 items, spread evenly from the hardest to the easiest.",
)
widgets.chart(report._remember("error map", lambda: figures.error_map(report)))
with st.expander("All pairs"):
    widgets.show(report._remember("error table", lambda: tables.error_pairs(shared)), "error-pairs")
