import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.model.clusters import UNCLUSTERED
from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.histograms import bootstrap
from judgecheck_core.present.topics.agreement import coefficient_table
from judgecheck_core.present.topics.uncertainty import against_threshold, uncertainty_sentence
from judgecheck_core.ui import gating, state, widgets

_INTERVALS = {"calibrated": "Safe on small panels", "percentile": "Plain"}

st.title("Uncertainty", anchor=False)
analysis = state.analysis()
settings = analysis.settings
headline = headline_intervals(analysis)
widgets.lead(uncertainty_sentence(analysis))

tried = f"tried:{state.opened().digest}"
threshold = st.slider(
    "Try a threshold for agreement",
    -0.2,
    1.0,
    max(-0.2, 0.6 if settings.fail_under is None else settings.fail_under),
    0.01,
    key=tried,
)
shown: list[tuple[str, Interval | None, float | None]] = [
    ("Agreement (alpha)", headline.krippendorff_alpha, threshold),
    (
        "Exact agreement (Fleiss' kappa)",
        headline.fleiss_kappa,
        None if settings.ordered else threshold,
    ),
    ("Effective judges", headline.effective_raters, settings.min_effective),
]
drawn = [(name, each, mark) for name, each, mark in shown if each and each.draws is not None]
for column, (name, interval, mark) in zip(
    st.columns(max(len(drawn), 1), gap="large"), drawn, strict=False
):
    with column:
        widgets.chart(bootstrap(interval, name, mark))
        st.markdown(against_threshold(interval, mark))
st.caption(
    "The bars show how each figure could have come out with other items like these. Blue "
    "covers the likeliest 95%.",
    help="This is a bootstrap: the items are drawn again at random, many times, and the figure "
    "is worked out for each draw.",
)
gate = widgets.guarded(lambda: state.change(fail_under=threshold))
st.button(
    f"Make {threshold:g} the gate",
    on_click=gate,
    disabled=threshold == settings.fail_under,
    help="A gate fails the panel when its agreement is below this.",
)
gating.outcome(state.whole_analysis())

figures = coefficient_table(analysis, intervals=True).head(2)
widgets.show(figures)
widgets.terms(figures)
with st.expander("How the intervals are made"):
    left, right = st.columns(2)
    with left:
        widgets.setting(
            "interval_method",
            format_func=_INTERVALS.get,
            help="The plain percentile bootstrap is too narrow on small panels. The calibrated "
            "one allows for cases that a small sample may have missed.",
        )
        widgets.choice(
            "cluster",
            [*items.grouping_fields(analysis.panel, most=None), UNCLUSTERED],
            grouped.field
            if (grouped := analysis.view.clustering)
            else "Nothing: each stands alone",
        )
    with right:
        widgets.setting("draws")
        widgets.setting("seed")
