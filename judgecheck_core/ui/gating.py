"""The gate's controls, and its outcome."""

from functools import partial

import streamlit as st

from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.loss import watched_labels
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.sections.systems import systems
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.options import SettingName
from judgecheck_core.model.results import available
from judgecheck_core.model.settings import DECLARED
from judgecheck_core.present.topics.gate import gate_block
from judgecheck_core.ui import state, widgets

_THRESHOLDS: tuple[SettingName, ...] = (
    "min_accuracy",
    "min_pass_rate",
    "fail_under",
    "min_effective",
    "min_coverage",
)


def controls(analysis: Analysis) -> None:
    _recall(analysis)
    *thresholds, last = (*st.columns(3), *st.columns(3))
    for column, name in zip(thresholds, _THRESHOLDS, strict=True):
        with column:
            widgets.setting(name, placeholder="No gate")
    with last:
        widgets.setting("gate_on")
    ranked, settings = available(systems(analysis)), state.opened().settings
    if ranked or settings.candidate or settings.against:
        names = [each.name for each in ranked.ranking] if ranked else []
        candidate, against, margin = st.columns(3)
        with candidate:
            widgets.bound(
                st.selectbox,
                "candidate",
                settings.candidate,
                partial(_pair_up, names),
                DECLARED["candidate"].control,
                [*dict.fromkeys([*names, *filter(None, [settings.candidate])])],
                index=None,
                placeholder="No gate",
                help=DECLARED["candidate"].help,
            )
        if others := [name for name in names if settings.candidate not in (None, name)]:
            with against:
                widgets.setting(
                    "against", [*dict.fromkeys([*others, settings.against])], widget=st.selectbox
                )
            with margin:
                widgets.setting("margin")


def _recall(whole: Analysis) -> None:
    """For the label that matters most, and for any other that has a gate."""
    asked, analysis = whole.settings.min_recall, state.analysis()
    watched = watched_labels(analysis) if scorable(analysis) else None
    labels = watched[:1] if watched and not analysis.view.by_label(asked) else ()
    for label in (*labels, *asked):
        widgets.bound(
            st.number_input,
            f"min_recall:{label}",
            asked.get(label),
            partial(_ask_recall, label),
            widgets.said(f"{DECLARED['min_recall'].control} of “{label}”"),
            0.0,
            1.0,
            value=None,
            step=0.05,
            placeholder="No gate",
            width=320,
            help=DECLARED["min_recall"].help,
        )


def _ask_recall(label: str, least: float | None) -> None:
    asked = state.opened().settings.min_recall | {label: least}
    state.change(min_recall={name: each for name, each in asked.items() if each is not None})


def _pair_up(names: list[str], candidate: str | None) -> None:
    """Half a pair would be an error on every page, so the two are set and cleared together."""
    others = [name for name in names if candidate not in (None, name)]
    against = state.opened().settings.against
    state.change(
        candidate=candidate if others else None,
        against=against if against in others else next(iter(others), None),
    )


def outcome(analysis: Analysis) -> None:
    if gated := gate(analysis):
        block = gate_block(gated, analysis)
        lines = "".join(f"\n- {widgets.said(line)}" for line in block.points[:12])
        (st.success if gated.passed else st.error)(
            f"**The gate {'passes' if gated.passed else 'fails'}.**{lines}"
        )
