"""How to combine the votes, and which judges are enough."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from judgecheck_core.analysis.learned_vote import Labelled
from judgecheck_core.analysis.sections.advice import Advice, Follows, SubPanels, advice, outcomes
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Unavailable, needed
from judgecheck_core.present import charts
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import listed, needs, percent, span, table
from judgecheck_core.present.topics.estimates import estimate_rows

METHODS = {
    "majority": "majority vote",
    "best-judge": "best single judge",
    "weighted-vote": "weighted vote",
    "dawid-skene": "Dawid-Skene",
    "panel-model": "panel model",
}


HOW_METHODS_WORK = {
    "majority": "The majority vote takes the label that most judges gave.",
    "best-judge": "The best single judge is the one that matched the truth most often.",
    "weighted-vote": "The weighted vote gives more say to judges that are right more often.",
    "dawid-skene": "Dawid-Skene guesses whom to trust from the votes alone, without the truth.",
    "panel-model": "The panel model learns from the truth what each judge's vote is worth beside "
    "the others, so that copies count once.",
}


def best_vote_sentence(advised: Advice) -> str:
    name, accuracy = METHODS[advised.recommended], advised.recommended_accuracy
    if accuracy is None:
        return f"Use the {name} labels for now. To compare the ways of voting, {advised.reason}."
    best = next(each.accuracy or 0 for each in advised.methods if each.name == advised.recommended)
    lead = min(best, accuracy.point or 0) - (advised.methods[0].accuracy or 0)
    if advised.recommended != "majority" and lead < 0.01:
        return (
            f"The {name} labels are right on about {percent(accuracy.point)} of items "
            f"({span(accuracy, share=True)}). A plain majority does about as well."
        )
    majority = f", against {percent(advised.methods[0].accuracy)} for a plain majority"
    return (
        f"Use the {name} labels: expect about {percent(accuracy.point)} to be right "
        f"({span(accuracy, share=True)}){majority * (advised.recommended != 'majority')}."
    )


def _follows_sentence(follows: Follows, methods: list[str]) -> str:
    items = (
        f"all {follows.n:,}" if follows.same == follows.n else f"{follows.same:,} of {follows.n:,}"
    )
    are, give = ("is", "it gives") if len(methods) == 1 else ("are", "they give")
    return (
        f"The {listed(METHODS[name] for name in methods)} {are} in effect one judge: {give} the "
        f"label of {follows.rater} on {items} items. For these labels you need not pay for "
        "the others."
    )


def vote_remarks(advised: Advice) -> list[str]:
    """Which votes are one judge, and why Dawid-Skene trails the majority where it does."""
    alike: dict[Follows, list[str]] = {}
    for method in advised.methods:
        if method.follows and (method.name != "best-judge" or method.name == advised.recommended):
            alike.setdefault(method.follows, []).append(method.name)
    remarks = [_follows_sentence(follows, names) for follows, names in alike.items()]
    modelled = next((m.interval for m in advised.methods if m.name == "dawid-skene"), None)
    if advised.estimates and modelled and (modelled.high or 1) < (advised.methods[0].accuracy or 0):
        remark = (
            "Dawid-Skene does worse than the majority here. It never sees the truth, and takes "
            "errors that judges share for signs of a true class."
        )
        for each in advised.estimates.warnings:
            if each.code == "classes-unmatched":
                remark = remark + " " + each.text
        remarks.append(remark)
    return remarks


def learned_sentences(advised: Advice) -> list[str]:
    """What someone who takes the panel model's labels should know."""
    methods = {each.name: each for each in advised.methods}
    own, best = methods["panel-model"], methods[advised.recommended]
    sentences = [
        f"On items that it has not seen, the panel model is right on {percent(own.accuracy)} "
        f"({span(own.interval, share=True)}), and a plain majority on "
        f"{percent(methods['majority'].accuracy)}."
    ]
    if (best.accuracy or 0) - (own.accuracy or 0) >= 0.01:
        sentences.append(
            f"The {METHODS[best.name]} does better, at {percent(best.accuracy)}. Its labels are "
            "in report --advice --json."
        )
    return sentences + ([_follows_sentence(own.follows, [own.name])] if own.follows else [])


def sub_panel_sentence(smaller: SubPanels) -> str:
    team = smaller.recommended
    if team is None:
        return f"To choose a smaller panel, {smaller.reason}."
    unpriced = f" Prices were not used, since {smaller.reason}." if smaller.reason else ""
    if len(team.raters) == len(smaller.without) - 1:
        return (
            "Keep them all: every smaller panel that was tried is measurably less "
            f"accurate.{unpriced}"
        )
    kind = "smallest" if team.price is None else "cheapest"
    return (
        f"The {kind} panel that is about as accurate as the best one found is "
        f"{listed(team.raters, 9)}. Allowing for luck in that choice, expect it to be right on "
        f"{percent(team.accuracy.point)} of items ({span(team.accuracy, share=True)}).{unpriced}"
    )


def smaller_panels(analysis: Analysis) -> SubPanels:
    lacking = Unavailable("2 to 100 raters who label the same items")
    return needed(needed(advice(analysis)).sub_panels or lacking)


def method_table(analysis: Analysis) -> pd.DataFrame:
    advised = needed(advice(analysis))
    rows = [
        {
            "Method": METHODS[each.name] + (" (recommended)" * (each.name == advised.recommended)),
            "Accuracy on unseen items": each.accuracy,
            "95% interval": span(each.interval, True),
        }
        for each in advised.methods
    ]
    return table(rows, ["Accuracy on unseen items"])


def size_table(analysis: Analysis) -> pd.DataFrame:
    smaller = smaller_panels(analysis)
    rows = [
        {
            "Size": len(team.raters),
            "Accuracy on unseen items": team.accuracy.point,
            "95% interval": span(team.accuracy, True),
            "Effective judges": team.effective_raters,
            "Price": team.price,
            "Adds": team.raters[-1],
        }
        for team in smaller.by_size
    ]
    return table(rows, ["Accuracy on unseen items"])


def without_table(analysis: Analysis) -> pd.DataFrame:
    smaller = smaller_panels(analysis)
    rows = [
        {
            "Without": each.rater or "(nobody: the whole panel)",
            "Majority's accuracy": each.accuracy,
            "Alpha": each.alpha,
            "Effective judges": each.effective_raters,
        }
        for each in smaller.without
    ]
    return table(rows, ["Majority's accuracy"])


def label_table(analysis: Analysis) -> pd.DataFrame:
    return pd.DataFrame(list(needed(advice(analysis)).labels.items()), columns=["item", "label"])


def every_label_table(analysis: Analysis) -> pd.DataFrame:
    """A column for each method."""
    needed(advice(analysis))
    panel = analysis.view.voters
    names = np.array([*panel.labels, None], dtype=object)
    columns = {method: names[codes] for method, (codes, _) in outcomes(analysis).items()}
    return pd.DataFrame({"item": panel.items, **columns})


def probability_rows(result: Labelled) -> pd.DataFrame:
    names = np.array([*result.panel.labels, None], dtype=object)
    return pd.DataFrame(
        {
            "item": result.panel.items,
            "label": names[result.codes],
            "probability": result.probabilities,
        }
    )


def method_chart(analysis: Analysis) -> Drawing | None:
    measured = {METHODS[m.name]: m.interval for m in needed(advice(analysis)).methods if m.interval}
    return charts.forest(measured, "Accuracy on unseen items", share=True) if measured else None


def size_chart(analysis: Analysis) -> Drawing | None:
    teams = {f"The best {len(t.raters)}": t.accuracy for t in smaller_panels(analysis).by_size}
    title = "Accuracy of their majority, on unseen items"
    return charts.forest(teams, title, share=True) if teams else None


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if not analysis.settings.advice:
        return
    advised = advice(analysis)
    if isinstance(advised, Unavailable):
        yield Block("Advice", needs(advised))
        return
    makers = {"": method_table, "Smaller panels": size_table, "Leaving one out": without_table}
    frames = tables_of(analysis, makers)
    points = [HOW_METHODS_WORK[advised.recommended], *vote_remarks(advised)]
    points += [sub_panel_sentence(advised.sub_panels)] if advised.sub_panels else []
    if advised.estimates and advised.recommended_accuracy is None:
        points += [each.text for each in advised.estimates.warnings]
        frames["Estimates from the votes alone, without truth"] = estimate_rows(advised.estimates)
    yield Block("Advice", best_vote_sentence(advised), tuple(points), frames)


TOPIC = Topic(
    _blocks,
    tables={
        "voting": method_table,
        "labels": label_table,
        "labels_by_method": every_label_table,
        "smaller_panels": size_table,
        "leaving_one_out": without_table,
    },
    charts={"voting": method_chart, "smaller_panels": size_chart},
)
