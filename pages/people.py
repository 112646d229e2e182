import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.model.results import Unavailable
from judgecheck_core.present import charts, figures, people_tables, wording
from judgecheck_core.report import available
from judgecheck_core.ui import state, widgets

st.title("People and bias", anchor=False)
report = state.report()
with st.spinner("Comparing with the people", show_time=True):
    humans, biases = report.humans, wording.biases(report)

if isinstance(humans, Unavailable):
    widgets.lead(
        " ".join(biases[:2])
        or "No people are marked in this panel, so there is no human ceiling to compare with."
    )
    widgets.unavailable(humans, "pairwise")
else:
    widgets.lead(wording.people(humans))
    widgets.chart(figures.against_people(report))
    st.caption(
        "The line is how well the people agree one to one. A judge is held against their "
        "combined vote, which is easier to match, most of all without ties."
    )
    widgets.show(people_tables.matches(humans), "against-people")
    st.subheader(
        "Can a judge replace an annotator?",
        anchor=False,
        help="The alternative annotator test (Calderon et al. 2025) leaves out one person at a "
        "time, and asks whether the judge matches the others as well as that person does.",
    )
    widgets.show(people_tables.alt_test(humans), "alternative-annotator-test")
    allowances = {0.2: "Experts (0.2)", 0.15: "Skilled (0.15)", 0.1: "A crowd (0.1)"}
    allowances.setdefault(report.settings.epsilon, f"{report.settings.epsilon:g}")
    first, second, third = st.columns(3, vertical_alignment="bottom")
    with first:
        widgets.setting(
            st.selectbox,
            "epsilon",
            list(allowances),
            label="The people are",
            format_func=allowances.get,
            help="The dearer the people, the more a judge may trail them and still be worth using.",
        )
    with second:
        widgets.choice("by", items.grouping_fields(report.panel), "Nothing")
    with third:
        widgets.setting(
            st.toggle, "truth_from_humans", help="The other pages then measure accuracy against it."
        )
    widgets.show(people_tables.matches_by_slice(report), "against-people-by-slice")

if position := available(report.position):
    st.subheader(
        "Position",
        anchor=False,
        help="A verdict that changes when the two answers swap places was not about the answers.",
    )
    widgets.chart(
        charts.forest(
            {name: each.interval for name, each in position.items()},
            "Verdicts that change with the order",
            share=True,
        )
    )
    widgets.show(people_tables.position(position), "position")
if length := available(report.length):
    st.subheader(
        "Length",
        anchor=False,
        help="How much more often than the truth, or the people, a judge picks the longer answer.",
    )
    widgets.show(people_tables.length(length), "length")
if own := available(report.self_preference):
    st.subheader(
        "Self-preference",
        anchor=False,
        help="How much more than the other raters a judge favours its own model's answers.",
    )
    widgets.show(people_tables.self_preference(own), "self-preference")
if retest := available(report.retest):
    st.subheader("Retest", anchor=False, help="A rater against its own second pass.")
    widgets.show(people_tables.retest(retest), "retest")
    name = st.selectbox("Passes of", list(retest), width=360)
    left, right = st.columns(2)
    with left:
        widgets.chart(
            charts.confusion(retest[name].confusion, "First", "Second")
            if retest[name].confusion
            else None
        )
    with right:
        widgets.show(people_tables.changed_labels({name: retest[name]}), "changed-labels", rows=7)
if calibration := available(report.calibration):
    st.subheader(
        "Calibration",
        anchor=False,
        help="On the dashed line, a rater that says 80% is right 80% of the time.",
    )
    widgets.chart(figures.calibration(report))
    widgets.show(people_tables.calibration(calibration), "calibration")
if probes := available(report.probes):
    st.subheader(
        "Probes",
        anchor=False,
        help="A bias is found where a change moves clearly more verdicts than a plain repeat does.",
    )
    widgets.show(people_tables.probes(probes), "probes")

sections = {
    "Position": report.position,
    "Length": report.length,
    "Self-preference": report.self_preference,
    "Retest": report.retest,
    "Calibration": report.calibration,
    "Probes": report.probes,
}
if missing := [
    f"\n- {name}: needs {widgets.said(each.needs)}."
    for name, each in sections.items()
    if isinstance(each, Unavailable)
]:
    st.caption("**Not measured**" + "".join(missing))
