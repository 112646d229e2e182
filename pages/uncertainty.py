import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.model.results import Interval
from judgecheck_core.model.settings import CHOICES
from judgecheck_core.present import charts, tables, wording
from judgecheck_core.ui import gating, state, widgets

st.title("Uncertainty", anchor=False)
report = state.report()
settings = report.settings
with st.spinner("Resampling", show_time=True):
    found = report._headline_intervals
widgets.lead(wording.uncertainty(report))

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
    ("Krippendorff's alpha", found.krippendorff_alpha, threshold),
    ("Fleiss' kappa", found.fleiss_kappa, None if settings.ordered else threshold),
    ("Effective judges", found.effective_raters, settings.min_effective),
]
drawn = [(name, each, mark) for name, each, mark in shown if each and each.draws is not None]
for column, (name, interval, mark) in zip(st.columns(max(len(drawn), 1)), drawn, strict=False):
    with column:
        widgets.chart(charts.bootstrap(interval, name, mark))
        st.markdown(wording.against_threshold(interval, mark))
st.caption("Each bar counts resampled panels. The blue ones are the central 95%.")
gate = widgets.guarded(lambda: state.change(fail_under=threshold))
st.button(f"Make {threshold:g} the gate", on_click=gate, disabled=threshold == settings.fail_under)
gating.outcome(state.whole_report())

widgets.show(tables.coefficients(report, intervals=True).head(2))
with st.expander("Method"):
    left, right = st.columns(2)
    with left:
        widgets.setting(
            st.selectbox,
            "interval_method",
            CHOICES["interval_method"],
            label="Interval",
            help="The percentile bootstrap covers too little on small panels.",
        )
        widgets.choice(
            "cluster",
            items.grouping_fields(report.panel, most=None),
            "Nothing: each item stands alone",
            help="Items that share a question or a source vary together. Ignoring that makes "
            "intervals too narrow.",
        )
    with right:
        widgets.setting(st.number_input, "draws", 20, 100_000, step=500, label="Draws")
        widgets.setting(st.number_input, "seed", 0, label="Seed")
