import streamlit as st

from judgecheck_core.analysis.sections import intervals, items
from judgecheck_core.present import charts, figures, tables, wording
from judgecheck_core.present.formats import count, number, percent
from judgecheck_core.report import available
from judgecheck_core.ui import state, widgets

st.title("Agreement", anchor=False)
report = state.report()
with st.spinner("Comparing the raters", show_time=True):
    found = report.agreement
widgets.lead(wording.agreement(report))
widgets.cautions(
    each
    for each in report.warnings
    if each.code in ("lopsided-labels", "numbers-as-names", "labels-differ")
)

comparable = [pair for pair in found.pairwise_kappa if pair.n]
ranked = sorted(comparable, key=lambda pair: 2 if pair.on_scale is None else pair.on_scale)[:2000]
if len(report._view.panel.rater_names) > charts.MOST_RATERS:
    st.caption(
        f"The {charts.MOST_RATERS} raters with the most in common. An empty cell has too few "
        "shared items."
    )
heatmap = report._remember("kappa heatmap", lambda: figures.kappa_heatmap(report))
if picked := widgets.picked_pair(heatmap, "kappa", [(pair.a, pair.b) for pair in ranked]):
    a, b = picked
    pair = next(pair for pair in ranked if (pair.a, pair.b) == picked)
    confusion, differing = items.disagreements(report._view, a, b)
    bounds = intervals.pair_interval(report._view, a, b)
    widgets.lead(
        f"{a} and {b} differ on {differing.total:,} of {count(pair.n, 'item')}. "
        f"{figures.kappa_name(report)} is {number(pair.on_scale)} (95%: {number(bounds.low)} to "
        f"{number(bounds.high)})."
    )
    left, right = st.columns([2, 3]) if confusion else (None, st.container())
    if left:
        with left:
            widgets.chart(charts.confusion(confusion, a, b))
    with right:
        widgets.listing(differing, "disagreements", rows=7)

st.subheader(
    "The whole panel",
    anchor=False,
    help="Raw agreement and AC1 explain a low kappa on lopsided labels. No gate reads them.",
)
widgets.show(tables.coefficients(report, intervals=True), "coefficients")
if found.decided and found.decided.agreeing_pairs:
    share = percent(found.decided.both_abstained / found.decided.agreeing_pairs)
    st.caption(
        f"{share} of the agreeing pairs of ratings are two abstentions, which is no agreement on "
        "the question."
    )
if groups := available(report.groups):
    st.subheader(
        "Within and between groups",
        anchor=False,
        help="Judges of one family often agree more with each other than with the rest.",
    )
    widgets.show(tables.groups(groups))
if len(report.panel.fields.columns):
    st.subheader("Where agreement breaks down", anchor=False)
    widgets.choice(
        "by", items.grouping_fields(report.panel), "Choose a field of the items", width=360
    )
    if report.slices:
        by_alpha = sorted(
            report.slices.items(), key=lambda each: each[1]._alpha_interval.point or 0
        )
        widgets.chart(
            charts.forest(
                {name: part._alpha_interval for name, part in by_alpha},
                "Alpha, with its 95% interval",
            )
        )
        widgets.show(tables.side_by_side(report.slices, "Slice"), "slices")
with st.expander("All pairs"):
    widgets.show(
        report._remember("pair table", lambda: tables.pairs(found.pairwise_kappa)), "pairs"
    )
