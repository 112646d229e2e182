import streamlit as st

from judgecheck_core.present import tables, wording
from judgecheck_core.present.formats import bounds, number, percent
from judgecheck_core.present.verdict import next_steps, verdict
from judgecheck_core.report import available
from judgecheck_core.ui import catalogue, state, widgets

st.title("Can this panel be trusted?", anchor=False)
opened, whole, report = state.opened(), state.whole_report(), state.report()
with st.spinner("Working out the figures", show_time=True):
    found, intervals = verdict(report), report._headline_intervals

with st.container(horizontal=True, vertical_alignment="center"):
    on = f", on {report.panel.criterion}" if whole.criteria else ""
    sample = " A synthetic sample." if opened.kind == catalogue.SAMPLE else ""
    st.caption(
        widgets.said(f"{opened.name}{on}: {wording.scope(report)}.{sample}"), width="content"
    )
    if sample:
        widgets.link("Load", "Load your own panel")
widgets.verdict_box(found.tone, found.headline, found.findings)

counts, independence = available(report.consensus_counts), available(report.independence)
effective, items = intervals.effective_raters, len(report.panel.items)
figures = [
    (
        "Agreement (alpha)",
        number(intervals.krippendorff_alpha.point),
        bounds(intervals.krippendorff_alpha),
        "Krippendorff's alpha: 0 is what chance gives, 1 is perfect. From 0.6 is substantial.",
    ),
    (
        "Fleiss' kappa",
        number(intervals.fleiss_kappa.point),
        bounds(intervals.fleiss_kappa),
        "Like alpha, but it counts exact matches only.",
    ),
    (
        "Effective judges",
        f"{number(effective.point, 1)} of {independence.raters:.3g}"
        if effective and independence
        else number(None),
        bounds(effective)
        if effective
        else "not measurable"
        if independence
        else "needs two judges"
        if available(report.validity)
        else "needs truth",
        "How many raters with unrelated errors would be worth as much as this panel.",
    ),
    (
        "SPLIT items",
        f"{counts['SPLIT']:,}" if counts else number(None),
        f"{percent(counts['SPLIT'] / items)} of {items:,}" if counts else "needs a pass mark",
        "Items on which no label has more than half of the votes. They need a person.",
    ),
]
for column, (name, value, detail, hint) in zip(st.columns(len(figures)), figures, strict=True):
    column.metric(name, value, help=hint, border=True, delta_description=detail)

if gate := whole.gate:
    reasons = widgets.said("; ".join(gate.failures[:4]))
    (st.success if gate.passed else st.error)(
        "The gate passes." if gate.passed else f"The gate fails. {reasons}"
    )

st.subheader("What to do next", anchor=False)
with st.container(gap="xsmall"):
    for step in next_steps(report):
        widgets.link(step.page, widgets.said(step.text))
widgets.cautions(report.warnings)
if whole.criteria:
    st.subheader("All criteria", anchor=False)
    widgets.show(tables.side_by_side(whole.criteria, "Criterion"), "criteria")
