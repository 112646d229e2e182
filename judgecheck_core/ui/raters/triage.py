"""Which raters to keep, and each one's card."""

import streamlit as st

from judgecheck_core.analysis.sections.estimates import estimates
from judgecheck_core.analysis.sections.scores import mark_misleads, scores, scores_lead
from judgecheck_core.analysis.sections.triage import triage
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.sections.warnings import warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.charts.grids import confusion
from judgecheck_core.present.formats import literal
from judgecheck_core.present.topics.assisted import HOW_ASSISTED, share_table, worth_sentence
from judgecheck_core.present.topics.card import card
from judgecheck_core.present.topics.estimates import estimate_rows
from judgecheck_core.present.topics.raters import (
    label_chart,
    raters_sentence,
    standing_chart,
    triage_table,
    validity_table,
    validity_title,
    worst_first,
)
from judgecheck_core.present.topics.scores import scores_chart, scores_sentences, scores_table
from judgecheck_core.ui import state, widgets

_MOST_LABELS_BESIDE = 6


def _scores(analysis: Analysis) -> None:
    if not available(scores(analysis)):
        return
    st.subheader("Scores", anchor=False)
    first, *rest = scores_sentences(analysis)
    widgets.lead(first)
    st.markdown(widgets.said(" ".join(rest)))
    widgets.warnings(each for each in warnings(analysis) if each.code == "mark-does-not-fit")
    widgets.chart(state.kept(scores_chart, analysis))
    widgets.show(scores_table(analysis), "scores")


def triage_part(analysis: Analysis) -> None:
    if scores_first := scores_lead(analysis) or mark_misleads(analysis):
        _scores(analysis)
        st.subheader("Votes", anchor=False)
    widgets.require(triage(analysis), "code-review")
    valid = available(validity(analysis))
    accuracy = state.kept(standing_chart, analysis) if valid else None
    widgets.lead(raters_sentence(analysis))
    widgets.warnings(
        each
        for each in warnings(analysis)
        if each.code in ("truth-not-representative", "few-negatives", "low-coverage")
    )

    fit = None if valid else available(estimates(analysis, False, 0))
    left, right = st.columns(2) if valid else (st.container(), st.container())
    with left:
        widgets.chart(accuracy)
    with right:
        widgets.chart(label_chart(analysis))
    rows = triage_table(analysis)
    # The chart has those two, and the table no room for them.
    shown = [each for each in rows if each not in ("Missed", "Wrongly flagged")]
    widgets.show(rows, "triage", column_order=shown)
    st.caption(
        "A rater with no flag gets KEEP, and one with a single flag gets REVIEW. A rater with "
        "more flags, or one that is no better than chance, gets DROP / DOWN-WEIGHT. Disagreeing "
        "with the others is not a flag, since the odd one out may be the best judge. Where no "
        "judge or vote is good enough, none gets KEEP."
    )
    if valid:
        st.subheader(widgets.said(validity_title(analysis)), anchor=False)
        widgets.show(validity_table(analysis), "validity")
        if worth := worth_sentence(analysis):
            st.caption(f"{worth} {HOW_ASSISTED}")
            widgets.show(share_table(analysis), "shares")
    elif fit:
        st.subheader(
            "Estimates, made without truth",
            anchor=False,
            help="By Dawid-Skene, which assumes that raters err independently. These are not "
            "measurements.",
        )
        widgets.warnings(fit.warnings)
        widgets.show(estimate_rows(fit), "estimates")

    if not scores_first:
        _scores(analysis)

    _card(analysis)


def _card(analysis: Analysis) -> None:
    triaged, valid = needed(triage(analysis)), available(validity(analysis))
    st.subheader("Reliability card", anchor=False)
    if rater := st.selectbox("Rater", list(worst_first(analysis)), width=360):
        details = card(analysis, rater)
        left, right = st.columns([3, 2])
        with left:
            widgets.show(details.figures, rows=20)
        with right:
            st.markdown(
                f"**{triaged[rater].recommendation or 'No labels'}**"
                + "".join(f"\n- {literal(flag)}" for flag in triaged[rater].flags)
            )
        if valid and rater in valid and valid[rater].n:
            with right if len(valid[rater].confusion) <= _MOST_LABELS_BESIDE else st.container():
                widgets.chart(confusion(valid[rater].confusion, "Truth", rater))
                if truth_sample(analysis).weights is not None:
                    st.caption(
                        "Weighted: each reviewed item counts for all those that it stands for."
                    )
        widgets.not_measured(details.not_measured)
