"""The gate's controls, and its outcome."""

import streamlit as st

from judgecheck_core.model.settings import CHOICES
from judgecheck_core.report import Report
from judgecheck_core.ui import widgets


def controls() -> None:
    unset = {"value": None, "placeholder": "No gate"}
    first, second, third, fourth = st.columns(4)
    with first:
        widgets.setting(
            st.number_input,
            "fail_under",
            -1.0,
            1.0,
            step=0.05,
            label="Least agreement",
            help="Alpha and Fleiss' kappa must both reach this.",
            **unset,
        )
    with second:
        widgets.setting(
            st.number_input, "min_effective", 1.0, step=0.5, label="Least effective judges", **unset
        )
    with third:
        widgets.setting(
            st.number_input,
            "min_coverage",
            0.0,
            1.0,
            step=0.05,
            label="Least coverage",
            help="The share of items on which each judge must give a verdict.",
            **unset,
        )
    with fourth:
        names = {"point": "The estimate", "lower": "The lower bound"}
        widgets.setting(
            st.selectbox, "gate_on", CHOICES["gate_on"], label="Gate on", format_func=names.get
        )


def outcome(report: Report) -> None:
    if gate := report.gate:
        end = "the lower bound" if gate.gate_on == "lower" else "the estimate"
        lines = "".join(f"\n- {widgets.said(line)}" for line in (*gate.failures, *gate.notes)[:12])
        (st.success if gate.passed else st.error)(
            f"**The gate {'passes' if gate.passed else 'fails'}, on {end}.**{lines}"
        )
