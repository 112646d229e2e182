"""The Advice page's five parts."""

import numpy as np
import pandas as pd
import streamlit as st

from judgecheck_core.analysis.sections.consensus import majority_of
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.settings import CHOICES
from judgecheck_core.present import advice_tables, charts, wording
from judgecheck_core.present.formats import csv_bytes, listed, percent, table
from judgecheck_core.report import Report
from judgecheck_core.stats.planning import outlook
from judgecheck_core.stats.simulate import binary_confusion
from judgecheck_core.ui import state, widgets

_REPLICATES = 200
# Items × raters beyond which the bootstrap waits to be asked for.
_QUICK_CELLS = 20_000


def best_vote(report: Report) -> None:
    advice = widgets.require(report.advice, "healthy")
    widgets.lead(wording.best_vote(advice))
    if advice.recommended_accuracy is None:
        widgets.link("Review", "Label a sample of the items")
    else:
        measured = {wording.METHODS[m.name]: m.interval for m in advice.methods if m.interval}
        widgets.chart(charts.forest(measured, "Accuracy on held-out items", share=True))
        widgets.show(advice_tables.methods(advice))
        st.caption(
            "The best of several looks a little better than it is. The sentence above allows for "
            "that, by making the choice again without each item that it scores."
        )
    labels = pd.DataFrame(list(advice.labels.items()), columns=["item", "label"])
    hint = f"For every item. {advice.ties_broken:,} ties went to the commoner label."
    widgets.download("The recommended labels", lambda: csv_bytes(labels), "labels.csv", help=hint)
    if advice.weights and advice.recommended != "majority":
        with st.expander("Each rater's weight"):
            ranked = sorted(advice.weights.items(), key=lambda each: -each[1])
            widgets.show(
                table([{"Rater": name, "Weight": weight} for name, weight in ranked], ["Weight"]),
                "weights",
            )


def smaller_panel(report: Report) -> None:
    advice = widgets.require(report.advice, "healthy")
    found = widgets.require(
        advice.sub_panels or Unavailable("2 to 100 raters who label the same items"), "healthy"
    )
    widgets.lead(wording.sub_panel(found))
    if found.by_size:
        teams = {f"The best {len(team.raters)}": team.accuracy for team in found.by_size}
        widgets.chart(
            charts.forest(teams, "Accuracy of their majority, on held-out items", share=True)
        )
        widgets.show(advice_tables.by_size(found), "smaller-panels")
        sizes = range(1, min(len(found.by_size) + 1, len(found.without) - 1))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.selectbox("Size", sizes, min(2, len(sizes) - 1), width=120)
            kept = [*found.by_size[size - 1].raters, *report._view.people]
            st.button(
                widgets.said(f"Keep only {listed(found.by_size[size - 1].raters)}"),
                on_click=widgets.guarded(lambda: state.change(raters=kept)),
                help="Every page then follows. Undo it under Leave out, in the sidebar.",
            )
    st.subheader(
        "Leaving one out",
        anchor=False,
        help="Dropping the odd one out raises agreement even when it was the best judge. Trust "
        "accuracy first.",
    )
    widgets.show(advice_tables.without(found), "leaving-one-out")
    with st.expander("Prices, to find the cheapest panel"):
        _prices([each.rater for each in found.without if each.rater], report.settings.prices)


def _prices(names: list[str], stated: dict[str, float]) -> None:
    frame = pd.DataFrame({"Rater": names, "Price": [stated.get(name, 1.0) for name in names]})
    edited = st.data_editor(frame, hide_index=True, disabled=["Rater"], width=420)

    def apply() -> None:
        if not (edited["Price"] >= 0).all():
            raise InputError("Give every rater a price of 0 or more.")
        state.change(prices=stated | dict(zip(names, edited["Price"].tolist(), strict=True)))

    st.button("Use these prices", on_click=widgets.guarded(apply))


def pass_rate(report: Report) -> None:
    rates = widgets.require(report.pass_rates, "healthy")
    widgets.lead(wording.pass_rate(rates))
    widgets.cautions(rates.warnings)
    named = ({"(the majority)": rates.panel} if rates.panel else {}) | rates.raters
    widgets.chart(
        charts.forest(
            {name: rate.corrected for name, rate in named.items()},
            "Corrected pass rate",
            share=True,
        )
    )
    widgets.show(advice_tables.pass_rates(rates), "pass-rates")
    ways = {"random": "At random, or by a review", "by-class": "So many passes and so many fails"}
    widgets.setting(
        st.selectbox,
        "truth_sample",
        CHOICES["truth_sample"],
        format_func=ways.get,
        width=360,
        help="The right correction depends on this: PPI++ for a random sample, Rogan-Gladen for "
        "one by class.",
    )


def without_truth(report: Report) -> None:
    top = st.container()
    with st.container(horizontal=True):
        merge = st.toggle(
            widgets.CONTROLS["merge_correlated"],
            help="Raters with a kappa of 0.85 or more share one vote.",
        )
        bounded = st.toggle(
            "95% intervals",
            report.panel.grid.size <= _QUICK_CELLS,
            help=f"From {_REPLICATES} refits.",
        )
    fit = widgets.require(report._estimates(merge, _REPLICATES * bounded), "no-truth")
    best = max(fit.accuracy, key=fit.accuracy.__getitem__)
    with top:
        doubted = (
            "Do not rely on these estimates until you have read the warnings."
            if fit.warnings
            else f"From the pattern of votes alone, {best} looks the most accurate, at about "
            f"{percent(fit.accuracy[best])}."
        )
        widgets.lead(
            f"{doubted} They assume that raters err independently, which language models often do "
            "not."
        )
        widgets.cautions(fit.warnings)
    widgets.show(advice_tables.estimates(fit), "estimates")
    left, right = st.columns(2)
    with left:
        rater = st.selectbox("Estimated confusion, per 100 items, of", fit.judges)
        shares = {
            true: {given: 100 * share for given, share in zip(fit.classes, row, strict=True)}
            for true, row in zip(fit.classes, fit.confusion[rater], strict=True)
        }
        widgets.chart(charts.confusion(shares, "Estimated class", rater))
    with right:
        widgets.show(advice_tables.prevalence(fit))
        majority = report._remember("majority", lambda: majority_of(report._view))
        widgets.download(
            "Posteriors and majority labels",
            lambda: csv_bytes(advice_tables.posteriors(fit, majority)),
            "posteriors.csv",
            help="A posterior is the model's belief. It is not the chance of being right.",
        )


def planning(_: Report) -> None:
    top = st.container()
    first, second, third = st.columns(3)
    sensitivity = first.slider("Passes that a judge gets right", 0.5, 1.0, 0.85)
    specificity = first.slider("Fails that a judge gets right", 0.5, 1.0, 0.85)
    prevalence = second.slider("Share of items that pass", 0.02, 0.98, 0.5)
    correlation = second.slider(
        "Correlation of the judges' errors",
        0.0,
        0.95,
        0.3,
        help="Public panels of language models show about 0.4.",
    )
    missing = third.slider("Ratings missing", 0.0, 0.8, 0.0)
    margin = third.slider("Wanted precision of kappa (±)", 0.01, 0.2, 0.05)
    confusion, shares = (
        binary_confusion(sensitivity, specificity),
        np.array([1 - prevalence, prevalence]),
    )
    found = [
        outlook(confusion, shares, k, margin, missing=missing, correlation=correlation)
        for k in (2, 3, 5, 7, 9)
    ]
    with top:
        three = found[1]
        widgets.lead(
            f"With 3 such judges, about {three.items_needed or 0:,} items pin kappa down to "
            f"±{margin:g}, "
            f"and the majority is right on {percent(three.majority_accuracy)}. These figures are "
            "simulated."
        )
    rows = [
        {
            "Judges": o.judges,
            "Items needed": o.items_needed,
            "Expected kappa": o.kappa,
            "Majority's accuracy": o.majority_accuracy,
        }
        for o in found
    ]
    widgets.show(table(rows, ["Majority's accuracy"]))
