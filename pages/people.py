import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.bias import length, position, probes, self_preference
from judgecheck_core.analysis.sections.calibration import calibration
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.retest import retest
from judgecheck_core.model.results import Unavailable, available
from judgecheck_core.present.charts.grids import confusion
from judgecheck_core.present.topics.bias import (
    bias_sentences,
    calibration_chart,
    calibration_table,
    changed_labels,
    length_table,
    position_chart,
    position_table,
    probe_table,
    retest_table,
    self_preference_table,
)
from judgecheck_core.present.topics.people import (
    alt_test_table,
    match_table,
    match_table_by_slice,
    people_chart,
    people_sentence,
)
from judgecheck_core.ui import item_list, state, widgets

st.title("People and bias", anchor=False)
analysis = state.analysis()
compared, biases = humans(analysis), bias_sentences(analysis)

if isinstance(compared, Unavailable):
    widgets.lead(
        biases[0]
        if biases
        else "No rater in this panel is marked as a person, so there is nobody to compare the "
        "judges with."
    )
    widgets.points(biases[1:])
    st.subheader("Can a judge replace an annotator?", anchor=False)
    widgets.unavailable(compared, "pairwise")
else:
    widgets.lead(people_sentence(compared))
    widgets.points(biases)
    widgets.chart(people_chart(analysis))
    st.caption(
        "The dashed line shows how well one person agrees with another. Each judge is "
        "compared with "
        "the people's combined vote, which is easier to match, above all when ties are left out."
    )
    widgets.show(match_table(analysis), "against-people")
    st.subheader(
        "Can a judge replace an annotator?",
        anchor=False,
        help="This is the alternative annotator test (Calderon et al. 2025).",
    )
    st.caption(
        "Each person is left out in turn, to see whether the judge matches the others as well as "
        "that person does. The judge passes if it does so for half of the people."
    )
    widgets.show(alt_test_table(analysis), "alternative-annotator-test")
    allowances = {0.2: "Experts (0.2)", 0.15: "Skilled (0.15)", 0.1: "A crowd (0.1)"}
    allowances.setdefault(analysis.settings.epsilon, f"{analysis.settings.epsilon:g}")
    first, second, third = st.columns(3, vertical_alignment="bottom")
    with first:
        widgets.setting(
            "epsilon", list(allowances), widget=st.selectbox, format_func=allowances.get
        )
    with second:
        widgets.choice("by", items.grouping_fields(analysis.panel), "Nothing")
    with third:
        widgets.setting("truth_from_humans")
    widgets.show(match_table_by_slice(analysis), "against-people-by-slice")

if available(position(analysis)):
    st.subheader(
        "Does the order of the answers matter?",
        anchor=False,
        help="A verdict that changes when the two answers swap places was not about the answers.",
    )
    widgets.chart(position_chart(analysis))
    widgets.show(position_table(analysis), "position")
if available(length(analysis)):
    st.subheader(
        "Does the longer answer win?",
        anchor=False,
        help="How much more often than the truth, or the people, a judge picks the longer answer.",
    )
    widgets.show(length_table(analysis), "length")
if available(self_preference(analysis)):
    st.subheader(
        "Does a judge favour its own model?",
        anchor=False,
        help="How much more than the other raters a judge favours its own model's answers.",
    )
    widgets.show(self_preference_table(analysis), "self-preference")
if retests := available(retest(analysis)):
    st.subheader(
        "Does a rater agree with itself?",
        anchor=False,
        help="This is a retest: the same rater labels the same items twice.",
    )
    widgets.show(retest_table(analysis), "retest")
    name = st.selectbox("Show the two rounds of", list(retests), width=360)
    if retests[name].confusion:
        widgets.chart(confusion(retests[name].confusion, "first label", "second label"))
    changed = items.listing_of(analysis.view.everyone, changed_labels({name: retests[name]}))
    item_list.show(changed, "changed-labels", retests[name].raters)
if available(calibration(analysis)):
    st.subheader(
        "Does its confidence mean anything?",
        anchor=False,
        help="This is calibration. On the dashed line, a rater that says 80% is right 80% of the "
        "time.",
    )
    widgets.chart(calibration_chart(analysis))
    widgets.show(calibration_table(analysis), "calibration")
if available(probes(analysis)):
    st.subheader(
        "Do irrelevant changes sway it?",
        anchor=False,
        help="A probe changes something that should not matter. A bias is found where that moves "
        "clearly more verdicts than asking again does.",
    )
    widgets.show(probe_table(analysis), "probes")

sections = {
    "Position": position(analysis),
    "Length": length(analysis),
    "Self-preference": self_preference(analysis),
    "Retest": retest(analysis),
    "Calibration": calibration(analysis),
    "Probes": probes(analysis),
}
widgets.not_measured(
    {n: each.lacks for n, each in sections.items() if isinstance(each, Unavailable)}
)
