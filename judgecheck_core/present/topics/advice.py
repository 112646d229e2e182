"""How to combine the votes, and which judges are enough."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from judgecheck_core.analysis.learned_vote import Labelled
from judgecheck_core.analysis.loss import both_mistakes
from judgecheck_core.analysis.sections.advice import Follows, advice, labels_of, outcomes
from judgecheck_core.analysis.sections.decision import decision, rule
from judgecheck_core.analysis.sections.sub_panels import sub_panels
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Unavailable, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import listed, needs, span, table
from judgecheck_core.present.topics.decision import judges_lead
from judgecheck_core.present.topics.estimates import estimate_rows
from judgecheck_core.present.topics.judge_chart import policies_chart
from judgecheck_core.present.topics.policy import policy_name, short_policy_name, words

HOW_METHODS_WORK = {
    "majority": "The majority takes the label that most judges gave.",
    "majority-of-kept": "The smaller majority leaves out the judges that Raters would drop.",
    "best-judge": "One judge alone is the cheapest way, where no vote does clearly better.",
    "median": "The median takes the middle one of the judges' scores.",
    "at-least": "A few votes for the label that matters can be enough to give it.",
    "weighted-vote": "The weighted vote gives more say to judges whose mistakes cost less.",
    "dawid-skene": "Dawid-Skene guesses whom to trust from the votes alone. It is recommended "
    "only for people, and only without truth.",
    "panel-model": "The panel model learns from the truth what each judge's vote is worth beside "
    "the others, so that copies count once.",
}
_UNSEEN = "Accuracy on unseen items"


def _name(analysis: Analysis, method: str) -> str:
    return short_policy_name(rule(analysis, outcomes(analysis)[method]))


def best_vote_sentence(analysis: Analysis) -> str:
    reason = needed(advice(analysis)).reason
    return labels_sentence(analysis) + f" To compare the ways of voting, {reason}." * bool(reason)


def labels_sentence(analysis: Analysis) -> str:
    decided = decision(analysis)
    named = decided.basis == "truth" and decided.action != "label-more"
    return judges_lead(analysis) + f" These labels come from {policy_name(decided.policy)}." * (
        not named
    )


def _follows_sentence(follows: Follows, methods: list[str]) -> str:
    items = (
        f"all {follows.n:,}" if follows.same == follows.n else f"{follows.same:,} of {follows.n:,}"
    )
    names = listed([methods[0], *(each[0].lower() + each[1:] for each in methods[1:])])
    are, give = ("is", "it gives") if len(methods) == 1 else ("are", "they give")
    return (
        f"{names} {are} in effect one judge: {give} the label of {follows.rater} on {items} items."
    )


def vote_remarks(analysis: Analysis) -> list[str]:
    """Which votes are one judge, and why Dawid-Skene trails the majority where it does."""
    advised = needed(advice(analysis))
    alike: dict[Follows, list[str]] = {}
    for method in advised.methods:
        if method.follows and method.name != "best-judge":
            alike.setdefault(method.follows, []).append(_name(analysis, method.name))
    remarks = [_follows_sentence(follows, names) for follows, names in alike.items()]
    losses = {each.name: each.option.loss for each in advised.methods if each.option}
    modelled, plain = losses.get("dawid-skene"), losses.get("majority")
    if advised.estimates and modelled and plain and (modelled.low or 0) > (plain.point or 0):
        remark = (
            "Dawid-Skene does worse than the majority here. It never sees the truth, and takes "
            "errors that judges share for signs of a true class."
        )
        for each in advised.estimates.warnings:
            if each.code == "classes-unmatched":
                remark = remark + " " + each.text
        remarks.append(remark)
    return remarks


def sub_panel_sentence(analysis: Analysis) -> str:
    smaller, decided = needed(sub_panels(analysis)), decision(analysis)
    team = smaller.recommended
    if team is None or decided.policy is None:
        return f"To choose a smaller panel, {smaller.reason}."
    unpriced = f" Prices were not used, since {smaller.reason}." if smaller.reason else ""
    name = policy_name(decided.policy)
    if decided.action != "use":
        return f"No panel can be recommended yet. The best so far is {name}.{unpriced}"
    if len(team.raters) == 1:
        return f"{name} alone is enough: no vote does clearly better.{unpriced}"
    if team.raters == decided.policy.raters:
        return (
            f"Keep the {len(team.raters)} judges of {name}: no plain vote of fewer "
            f"does as well.{unpriced}"
        )
    return (
        f"To save on judges, a plain vote of {listed(team.raters, 9)} does about as well as "
        f"{name}.{unpriced}"
    )


def method_table(analysis: Analysis) -> pd.DataFrame:
    advised, said, rows = needed(advice(analysis)), None, []
    for each in advised.methods:
        row: dict[str, object] = {
            "Method": _name(analysis, each.name)
            + " (recommended)" * (each.name == advised.recommended)
        }
        if own := each.option:
            both, said = (
                both_mistakes(analysis, outcomes(analysis)[each.name].verdicts),
                words(analysis),
            )
            row |= (
                {said.missed: both[0].point, said.wrongly: both[1].point} if both and said else {}
            )
            row |= {"Loss": own.loss and own.loss.point}
        rows.append(row | {_UNSEEN: each.accuracy, "95% interval": span(each.interval, True)})
    return table(rows, [_UNSEEN, *([said.missed, said.wrongly] if said else [])])


def size_table(analysis: Analysis) -> pd.DataFrame:
    smaller = needed(sub_panels(analysis))
    rows = [
        {
            "Size": len(team.raters),
            "Loss": team.loss.point,
            _UNSEEN: team.accuracy.point,
            "95% interval": span(team.accuracy, True),
            "Effective judges": team.effective_raters,
            "Price": team.price,
            "Adds": team.raters[-1],
        }
        for team in smaller.by_size
    ]
    return table(rows, [_UNSEEN])


def without_table(analysis: Analysis) -> pd.DataFrame:
    smaller = needed(sub_panels(analysis))
    rows = [
        {
            "Without": each.rater or "(nobody: the whole panel)",
            "Loss": each.loss,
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
    columns = {
        method: names[labels_of(analysis, each)[0]] for method, each in outcomes(analysis).items()
    }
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


def method_chart(analysis: Analysis) -> Chart | None:
    options = (each.option for each in needed(advice(analysis)).methods)
    tried = [each.candidate for each in options if each and each.candidate]
    return policies_chart(analysis, tried) if tried else None


def size_chart(analysis: Analysis) -> Chart | None:
    teams = {f"The best {len(t.raters)}": t.loss for t in needed(sub_panels(analysis)).by_size}
    title = "Loss of their vote (lower is better)"
    return forest(teams, title) if teams else None


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if not analysis.settings.advice:
        return
    advised = advice(analysis)
    if isinstance(advised, Unavailable):
        yield Block("Advice", needs(advised))
        return
    makers = {"": method_table, "Smaller panels": size_table, "Leaving one out": without_table}
    frames = tables_of(analysis, makers)
    points = [HOW_METHODS_WORK[advised.recommended], *vote_remarks(analysis)]
    points += [sub_panel_sentence(analysis)] if advised.sub_panels else []
    if advised.estimates and advised.reason:
        points += [each.text for each in advised.estimates.warnings]
        frames["Estimates from the votes alone, without truth"] = estimate_rows(advised.estimates)
    yield Block("Advice", best_vote_sentence(analysis), tuple(points), frames)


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
