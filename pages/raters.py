import streamlit as st

from judgecheck_core.analysis.sections.triage import RECOMMENDATIONS
from judgecheck_core.present import advice_tables, charts, figures, tables, wording
from judgecheck_core.present.card import card
from judgecheck_core.present.formats import literal
from judgecheck_core.report import available
from judgecheck_core.ui import state, widgets

st.title("Raters", anchor=False)
report = state.report()
with st.spinner("Checking each rater", show_time=True):
    triage = widgets.require(report.triage, "code-review")
    valid, bounds = available(report.validity), report._rater_intervals
widgets.lead(wording.raters(report))
widgets.cautions(
    each
    for each in report.warnings
    if each.code in ("truth-not-representative", "few-negatives", "low-coverage")
)

fit = None if valid else available(report._estimates())
left, right = st.columns(2) if valid else (st.container(), st.container())
with left:
    widgets.chart(report._remember("accuracy chart", lambda: figures.accuracy(report)))
with right:
    widgets.chart(
        charts.label_mix(
            {name: each.distribution for name, each in triage.items()}, report.settings.ordered
        )
    )
widgets.show(tables.triage(report), "triage")
st.caption(
    "No flag is KEEP, one is REVIEW, more is DROP / DOWN-WEIGHT. Disagreeing with the others is "
    "no flag: the odd one out may be the best judge."
)
if valid:
    st.subheader("Against the truth", anchor=False)
    widgets.show(tables.validity(valid, bounds), "validity")
elif fit:
    st.subheader(
        "Estimates, made without truth",
        anchor=False,
        help="By Dawid-Skene, which assumes that raters err independently. These are not "
        "measurements.",
    )
    widgets.cautions(fit.warnings)
    widgets.show(advice_tables.estimates(fit), "estimates")

st.subheader("Reliability card", anchor=False)
worst_first = sorted(
    triage, key=lambda name: -[None, *RECOMMENDATIONS].index(triage[name].recommendation)
)
if rater := st.selectbox("Rater", worst_first, width=360):
    found = card(report, rater)
    left, right = st.columns([3, 2])
    with left:
        widgets.show(found.figures, rows=20)
    with right:
        st.markdown(
            f"**{triage[rater].recommendation or 'No labels'}**"
            + "".join(f"\n- {literal(flag)}" for flag in triage[rater].flags)
        )
        if valid and rater in valid and valid[rater].n:
            widgets.chart(charts.confusion(valid[rater].confusion, "Truth", rater))
            if report._view.weights is not None:
                st.caption("Weighted: each reviewed item counts for all those that it stands for.")
    if found.not_measured:
        st.caption(
            "**Not measured**"
            + "".join(
                f"\n- {topic}: needs {widgets.said(needs)}."
                for topic, needs in found.not_measured.items()
            )
        )
