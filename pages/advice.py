from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from judgecheck_core.analysis.learned_vote import learned_labels, learned_vote
from judgecheck_core.analysis.sections.acceptance import acceptance, left_for_review
from judgecheck_core.analysis.sections.advice import advice
from judgecheck_core.analysis.sections.consensus import majority_labels
from judgecheck_core.analysis.sections.estimates import estimates
from judgecheck_core.analysis.sections.pass_rate import pass_rates
from judgecheck_core.analysis.sections.scale_warnings import mark_warnings
from judgecheck_core.analysis.sections.sub_panels import sub_panels
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.results import available
from judgecheck_core.present.charts import grids
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.present.formats import count, csv_bytes, listed, percent, table
from judgecheck_core.present.render.vote_file import vote_file
from judgecheck_core.present.topics.acceptance import (
    acceptance_chart,
    acceptance_sentence,
    acceptance_table,
    cut_sentence,
)
from judgecheck_core.present.topics.advice import (
    HOW_METHODS_WORK,
    best_vote_sentence,
    every_label_table,
    label_table,
    method_chart,
    method_table,
    probability_rows,
    size_chart,
    size_table,
    sub_panel_sentence,
    vote_remarks,
    without_table,
)
from judgecheck_core.present.topics.estimates import estimate_rows, posterior_rows, prevalence_rows
from judgecheck_core.present.topics.pass_rate import (
    pass_rate_chart,
    pass_rate_sentence,
    pass_rate_table,
)
from judgecheck_core.present.topics.scorecard import on_every_criterion
from judgecheck_core.stats.planning import outlook
from judgecheck_core.stats.simulate import binary_confusion
from judgecheck_core.ui import meaning, state, widgets
from judgecheck_core.ui.review.planning import queue_first

_REPLICATES = 200
# Items × raters beyond which the bootstrap waits to be asked for.
_QUICK_CELLS = 20_000


def best_vote(analysis: Analysis) -> None:
    advised = widgets.require(advice(analysis), "healthy")
    widgets.lead(best_vote_sentence(analysis))
    st.caption(HOW_METHODS_WORK[advised.recommended])
    for remark in vote_remarks(analysis):
        st.info(widgets.said(remark), icon=":material/info:")
    if advised.reason:
        widgets.link("Review", "Label a sample of the items")
    else:
        meaning.cost_control(analysis)
        widgets.chart(method_chart(analysis))
        widgets.show(method_table(analysis))
        st.caption(
            "Of the methods whose loss cannot be told from the lowest, the cheapest and simplest "
            "is recommended."
        )
        with st.expander("How each method works"):
            widgets.points(HOW_METHODS_WORK[each.name] for each in advised.methods)
    hint = f"For every item. {advised.ties_broken:,} ties went to the commoner label."
    with st.container(horizontal=True):
        widgets.download(
            "The recommended labels",
            lambda: csv_bytes(on_every_criterion(state.whole_analysis(), label_table)),
            "labels.csv",
            help=hint,
        )
        widgets.download(
            "Every method's labels",
            lambda: csv_bytes(on_every_criterion(state.whole_analysis(), every_label_table)),
            "labels-by-method.csv",
            help="A column for each, the majority too. A tie goes to the commoner label.",
        )
        if available(learned_vote(analysis)):
            widgets.download(
                "This rule, for another run",
                lambda: vote_file(analysis),
                "vote.json",
                help="Load it with a later run's files, and that run is labelled without truth.",
            )
    if advised.weights and advised.recommended in ("weighted-vote", "panel-model"):
        with st.expander("Each rater's weight"):
            ranked = sorted(advised.weights.items(), key=lambda each: -each[1])
            widgets.show(
                table([{"Rater": name, "Weight": weight} for name, weight in ranked], ["Weight"]),
                "weights",
            )


def accept_or_review(analysis: Analysis) -> None:
    found = widgets.require(acceptance(analysis), "healthy")
    top, usual = st.container(), found.suggested or found.curve[0]
    st.caption(
        "Each recommended label comes with the chance that it is right, so you can accept the "
        "surest and give the rest to a person."
    )
    widgets.chart(acceptance_chart(analysis))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cuts = {f"{cut.share:.1%} of items": cut for cut in found.curve}
        first = list(cuts).index(f"{usual.share:.1%} of items")
        cut = cuts[st.selectbox("Accept", list(cuts), first, width=180)]
        rest = left_for_review(analysis, cut)
        if state.visitor().owns:
            st.button(
                f"Queue {count(len(rest), 'item')} for review",
                on_click=widgets.guarded(_queue),
                args=(learned_labels(analysis).below(cut.probability), len(rest)),
                disabled=not rest,
                help="Those that are not accepted and have no truth yet, least sure first.",
            )
        widgets.download(
            "Labels and probabilities",
            lambda: csv_bytes(probability_rows(learned_labels(analysis))),
            state.file_of_the_criterion("probabilities.csv"),
            help="For every item.",
        )
    with top:
        widgets.lead(acceptance_sentence(analysis) if cut == usual else cut_sentence(analysis, cut))
    if queued := st.session_state.pop("advice:queued", 0):
        st.success(f"The review's queue now holds these {count(queued, 'item')}, least sure first.")
        widgets.link("Review", "Go to the review")
    widgets.show(acceptance_table(analysis), "acceptance")


def _queue(items: Sequence[str], unlabelled: int) -> None:
    queue_first(items)
    st.session_state["advice:queued"] = unlabelled


def smaller_panel(analysis: Analysis) -> None:
    widgets.require(advice(analysis), "healthy")
    smaller = widgets.require(sub_panels(analysis), "healthy")
    widgets.lead(sub_panel_sentence(analysis))
    if smaller.by_size and smaller.recommended:
        widgets.chart(size_chart(analysis))
        widgets.show(size_table(analysis), "smaller-panels")
        sizes = range(1, min(len(smaller.by_size) + 1, len(smaller.without) - 1))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.selectbox(
                "Size", sizes, min(len(smaller.recommended.raters), len(sizes)) - 1, width=120
            )
            kept = [*smaller.by_size[size - 1].raters, *analysis.view.people]
            dropped = [name for name in state.uploaded_panel().rater_names if name not in kept]
            st.button(
                widgets.said(f"Keep only {listed(smaller.by_size[size - 1].raters)}"),
                on_click=widgets.guarded(lambda: state.leave_out(dropped)),
                help="Every page then follows. Undo it under Leave out, in the sidebar.",
            )
    st.subheader(
        "Leaving one out",
        anchor=False,
        help="Dropping the odd one out raises agreement even when it was the best judge. Trust "
        "the loss first.",
    )
    widgets.show(without_table(analysis), "leaving-one-out")
    names, stated = [each.rater for each in smaller.without if each.rater], analysis.settings.prices
    with st.expander("Prices, to find the cheapest panel", expanded=bool(stated)):
        _prices(names, stated)


def _prices(names: list[str], stated: dict[str, float]) -> None:
    prices = [stated.get(name, np.nan if stated else 1.0) for name in names]
    frame = pd.DataFrame({"Rater": names, "Price": prices})
    edited = st.data_editor(
        frame, hide_index=True, disabled=["Rater"], width=420, placeholder="no price"
    )

    def apply() -> None:
        if not (edited["Price"] >= 0).all():
            raise InputError("Give every rater a price of 0 or more.")
        state.change(prices=stated | dict(zip(names, edited["Price"].tolist(), strict=True)))

    with st.container(horizontal=True):
        st.button("Use these prices", on_click=widgets.guarded(apply))
        if stated:
            st.button(
                "Forget the prices", on_click=widgets.guarded(lambda: state.change(prices={}))
            )


def pass_rate(analysis: Analysis) -> None:
    rates = widgets.require(pass_rates(analysis), "healthy")
    widgets.lead(pass_rate_sentence(analysis))
    widgets.warnings([*mark_warnings(analysis), *rates.warnings])
    widgets.chart(pass_rate_chart(analysis))
    widgets.show(pass_rate_table(analysis), "pass-rates")
    widgets.setting("truth_sample", width=360)


def without_truth(analysis: Analysis) -> None:
    top = st.container()
    with st.container(horizontal=True):
        merge = st.toggle(
            CONTROLS["merge_correlated"],
            help="Raters who nearly always agree (a kappa of 0.85 or more) share one vote.",
        )
        bounded = st.toggle(
            "95% intervals",
            analysis.panel.grid.size <= _QUICK_CELLS,
            help=f"The estimates are made {_REPLICATES} more times, on items drawn at random.",
        )
    fit = widgets.require(estimates(analysis, merge, _REPLICATES * bounded), "no-truth")
    best = max(fit.accuracy, key=fit.accuracy.__getitem__)
    with top:
        doubted = (
            "Do not rely on these estimates until you have read the warnings."
            if fit.warnings
            else f"From the pattern of votes alone, {best} looks the most accurate, at about "
            f"{percent(fit.accuracy[best])}."
        )
        widgets.lead(
            f"{doubted} The estimates assume that each rater makes its own mistakes, but language "
            "models often make the same ones."
        )
        widgets.warnings(fit.warnings)
    widgets.show(estimate_rows(fit), "estimates")
    left, right = st.columns(2)
    with left:
        rater = st.selectbox("Out of 100 items of each kind, the labels given by", fit.judges)
        shares = {
            true: {given: 100 * share for given, share in zip(fit.classes, row, strict=True)}
            for true, row in zip(fit.classes, fit.confusion[rater], strict=True)
        }
        widgets.chart(grids.confusion(shares, "the likely true label", rater))
    with right:
        widgets.show(prevalence_rows(fit))
        majority = majority_labels(analysis)
        widgets.download(
            "The likeliest labels, beside the majority's",
            lambda: csv_bytes(posterior_rows(fit, majority)),
            state.file_of_the_criterion("posteriors.csv"),
            help="The file also has the model's belief in each label (its posterior). That is "
            "not the chance of being right.",
        )


def planning(_: Analysis) -> None:
    top = st.container()
    first, second, third = st.columns(3)
    sensitivity = first.slider("Passes that a judge gets right", 0.5, 1.0, 0.85)
    specificity = first.slider("Fails that a judge gets right", 0.5, 1.0, 0.85)
    prevalence = second.slider("Share of items that pass", 0.02, 0.98, 0.5)
    correlation = second.slider(
        "How far the judges' mistakes overlap",
        0.0,
        0.95,
        0.3,
        help="This is the correlation of their errors: 0 is unrelated. Public panels of language "
        "models show about 0.4.",
    )
    missing = third.slider("Ratings missing", 0.0, 0.8, 0.0)
    margin = third.slider("Measure agreement (kappa) to within", 0.01, 0.2, 0.05)
    confusion, shares = (
        binary_confusion(sensitivity, specificity),
        np.array([1 - prevalence, prevalence]),
    )
    outlooks = [
        outlook(confusion, shares, k, margin, missing=missing, correlation=correlation)
        for k in (2, 3, 5, 7, 9)
    ]
    with top:
        three = outlooks[1]
        widgets.lead(
            f"With 3 such judges, about {three.items_needed or 0:,} items measure "
            "agreement to within "
            f"±{margin:g}, "
            f"and the majority is right on {percent(three.majority_accuracy)}. These figures are "
            "simulated."
        )
    rows = [
        {
            "Judges": o.judges,
            "Items needed": o.items_needed,
            "Expected agreement (kappa)": o.kappa,
            "Majority's accuracy": o.majority_accuracy,
        }
        for o in outlooks
    ]
    widgets.show(table(rows, ["Majority's accuracy"]))


st.title("Advice", anchor=False)
parts = {
    "Best vote": best_vote,
    "Accept or review": accept_or_review,
    "Smaller panel": smaller_panel,
    "True pass rate": pass_rate,
    "Without truth": without_truth,
    "Planning": planning,
}
# Only the chosen part is computed.
part = st.segmented_control(
    "Question", list(parts), default="Best vote", required=True, label_visibility="collapsed"
)
parts[part](state.analysis())
