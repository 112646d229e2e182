"""The gate's controls, and its outcome."""

import streamlit as st

from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.options import SettingName
from judgecheck_core.ui import widgets

_THRESHOLDS: tuple[SettingName, ...] = ("fail_under", "min_effective", "min_coverage")


def controls() -> None:
    *thresholds, last = st.columns(4)
    for column, name in zip(thresholds, _THRESHOLDS, strict=True):
        with column:
            widgets.setting(name, placeholder="No gate")
    with last:
        widgets.setting("gate_on")


def outcome(analysis: Analysis) -> None:
    if gated := gate(analysis):
        end = "the lower bound" if gated.gate_on == "lower" else "the estimate"
        lines = "".join(
            f"\n- {widgets.said(line)}" for line in (*gated.failures, *gated.notes)[:12]
        )
        (st.success if gated.passed else st.error)(
            f"**The gate {'passes' if gated.passed else 'fails'}, on {end}.**{lines}"
        )
