import streamlit as st

from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.sections.cautions import warnings
from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.analysis.sections.independence import independence
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.model.results import available
from judgecheck_core.present.formats import bounds, number, percent
from judgecheck_core.present.topics.agreement import criteria_table
from judgecheck_core.present.topics.verdict import next_steps, scope, verdict
from judgecheck_core.ui import catalogue, doubts, state, widgets
from judgecheck_core.ui.load import projects

st.title("Can this panel be trusted?", anchor=False)
opened, whole, analysis = state.opened(), state.whole_analysis(), state.analysis()
with st.spinner("Working out the figures", show_time=True):
    answer, headline = verdict(analysis), headline_intervals(analysis)

with st.container(horizontal=True, vertical_alignment="center"):
    on = f", on {analysis.panel.criterion}" if whole.criteria else ""
    sample = " A synthetic sample." if opened.kind == catalogue.SAMPLE else ""
    st.caption(widgets.said(f"{opened.name}{on}: {scope(analysis)}.{sample}"), width="content")
    if sample:
        widgets.link("Load", "Load your own panel")
projects.offer_existing_review()
doubts.show(whole.panel.receipt.doubts)
widgets.verdict_box(answer.tone, answer.headline, answer.findings)

counts, worth = available(class_counts(analysis)), available(independence(analysis))
effective, items = headline.effective_raters, len(analysis.panel.items)
figures = [
    (
        "Agreement on the top items" if analysis.panel.unmarked else "Agreement (alpha)",
        number(headline.krippendorff_alpha.point),
        bounds(headline.krippendorff_alpha),
        "Krippendorff's alpha: 0 is what chance gives, 1 is perfect. From 0.6 is substantial.",
    ),
    (
        "Fleiss' kappa",
        number(headline.fleiss_kappa.point),
        bounds(headline.fleiss_kappa),
        "Like alpha, but it counts exact matches only.",
    ),
    (
        "Effective judges",
        f"{number(effective.point, 1)} of {worth.raters:.3g}"
        if effective and worth
        else number(None),
        bounds(effective)
        if effective
        else "not measurable"
        if worth
        else "needs two judges"
        if available(validity(analysis))
        else "needs truth"
        if counts
        else "needs a pass mark",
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

if gated := gate(whole):
    reasons = widgets.said("; ".join(gated.failures[:4]))
    (st.success if gated.passed else st.error)(
        "The gate passes." if gated.passed else f"The gate fails. {reasons}"
    )

st.subheader("What to do next", anchor=False)
with st.container(gap="xsmall"):
    for step in next_steps(analysis):
        widgets.link(step.page, widgets.said(step.text))
widgets.cautions(warnings(analysis))
if whole.criteria:
    st.subheader("All criteria", anchor=False)
    widgets.show(criteria_table(whole), "criteria")
