"""What the labels mean: their order, their good end, and what each mistake costs."""

import streamlit as st

from judgecheck_core.analysis.loss import costs, watched_labels
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.settings import DECLARED, EVERY
from judgecheck_core.present.formats import listed
from judgecheck_core.present.topics.policy import words
from judgecheck_core.ui import state, widgets


def cost_control(analysis: Analysis) -> None:
    """For two labels. The decision follows at once."""
    labels = watched_labels(analysis) if scorable(analysis) else None
    if labels is None or (said := words(analysis)) is None:
        return
    weights = dict(zip(analysis.view.voters.labels, costs(analysis), strict=True))
    watched, other = labels
    others = {
        n: each
        for n, each in analysis.settings.cost.items()
        if not analysis.view.by_label({n: each})
    }
    missed = "A missed failure" if analysis.view.meaning.plain else f"A missed “{watched}”"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.bound(
            st.number_input,
            "cost",
            round(weights[watched] / weights[other], 2) or 0.01,
            lambda cost: state.change(cost=others | {watched: cost}),
            widgets.said(f"{missed} costs as much as this many {said.wrongly.lower()}"),
            0.01,
            1e6,
            step=1.0,
            format="%g",
            width=480,
            help="Unless you say otherwise, the rarer label weighs so much more that both count "
            "alike. 1 chooses by plain accuracy.",
        )
        if len(others) < len(analysis.settings.cost):
            st.button(
                "Count both alike",
                on_click=widgets.guarded(lambda: state.change(cost=others)),
                type="tertiary",
            )


def show(whole: Analysis) -> None:
    """On the Load page, for the criterion that is chosen in the sidebar."""
    analysis = state.analysis()
    panel, meant = analysis.view.ballots or analysis.panel.as_given, analysis.view.meaning
    criterion = panel.criterion if whole.criteria else None
    labels = "continuous scores" if panel.continuous else listed(panel.labels, 11)
    order = ", from low to high" * (panel.values is not None and not panel.continuous)
    good = f" A good item is “{meant.good}”." if meant.good else ""
    st.markdown(
        widgets.said(
            f"{f'On {criterion}, the' if criterion else 'The'} labels are {labels}{order}.{good}"
        )
    )
    if ends := meant.ends:
        widgets.bound(
            st.radio,
            "better",
            meant.better,
            lambda end: state.change(
                better={**whole.settings.better, (panel.criterion or EVERY): end}
            ),
            DECLARED["better"].control,
            ["low", "high"],
            format_func=lambda end: widgets.said(f"{ends[end == 'high']} is good"),
            horizontal=True,
        )
    cost_control(analysis)
