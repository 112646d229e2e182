"""What to do, with the chart that shows why. The Overview and every report open with it."""

from dataclasses import replace
from functools import partial

from judgecheck_core.analysis.changes.within import runs_within
from judgecheck_core.analysis.choice import Choice, choice
from judgecheck_core.analysis.leading import (
    leading_intervals,
    leading_majority_accuracy,
    leading_validity,
)
from judgecheck_core.analysis.marks import marks
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.pairs import mean_or_none
from judgecheck_core.analysis.sections.scores import scores
from judgecheck_core.analysis.sections.systems import systems
from judgecheck_core.analysis.sections.triage import kappa_with_truth
from judgecheck_core.analysis.sections.weak_spots import weak_spots
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present import charts
from judgecheck_core.present.blocks import Block, Tone
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import listed, number, percent
from judgecheck_core.present.topics.best_rater import best_points, spot_sentences
from judgecheck_core.present.topics.changes import change_block
from judgecheck_core.present.topics.headline import key_figures
from judgecheck_core.present.topics.independence import independence_sentence
from judgecheck_core.present.topics.lone_judge import ACCURATE_FROM, POOR_BELOW, judge_headline
from judgecheck_core.present.topics.people import people_chart
from judgecheck_core.present.topics.raters import accuracy_name, kappa_with_others
from judgecheck_core.present.topics.scores import mark_misleads, scores_chart, scores_lead
from judgecheck_core.present.topics.systems import ranking_chart, systems_lead, systems_points
from judgecheck_core.present.topics.verdict import Verdict, accuracy_sentence, scope, verdict

TITLE = "Verdict"
_BEST_SHOWN, _WORST_SHOWN = 8, 4
_SURELY_ACCURATE = 0.9


def decision(analysis: Analysis) -> Block:
    """The latest change, or the systems' ranking, or else what to do with the judges."""
    judged, chart = _of_the_judges(analysis), partial(_chart_of_the_judges, analysis)
    block = Block(TITLE, judged.headline, judged.findings, chart=chart, tone=judged.tone)
    if any(each.blocks_gates for each in analysis.panel.receipt.doubts):
        return block
    beside = "On the judges: " + judged.headline
    changes = change_block(compared) if (compared := runs_within(analysis)) else None
    if changes and compared and compared.changed:
        block = replace(changes, title=TITLE, points=(*changes.points[:3], beside))
    elif ranked := available(systems(analysis)):
        headline, *rest = systems_lead(ranked)
        sure = not ranked.uncorrected and ranked.ranking[0].rank.high == 1
        points = tuple(filter(None, (" ".join(rest), *systems_points(ranked)[:2], beside)))
        ranking = partial(ranking_chart, analysis, _BEST_SHOWN + _WORST_SHOWN)
        block = Block(TITLE, headline, points, chart=ranking, tone="good" if sure else "mixed")
    if changes and compared and not compared.changed:
        block = replace(block, points=(*block.points, changes.lead))
    return block


def story_chart(analysis: Analysis) -> Drawing | None:
    return decision(analysis).chart()


def decision_block(analysis: Analysis) -> Block:
    block = decision(analysis)
    return replace(
        block,
        points=(*block.points, f"Based on {scope(analysis)}."),
        figures=partial(key_figures, analysis),
    )


def _of_the_judges(analysis: Analysis) -> Verdict:
    trust = verdict(analysis)
    if trust.tone == "unknown" or scores_lead(analysis) or mark_misleads(analysis):
        return trust
    if (chosen := choice(analysis)) is None:
        return _beside_people(analysis, trust)
    # The headline has the vote's accuracy, and one judge has no errors to share.
    said = (accuracy_sentence(analysis), independence_sentence(analysis) if chosen.alone else None)
    findings = [each for each in trust.findings if each not in said]
    seen = leading_intervals(analysis)[chosen.judge].accuracy.point
    if not chosen.scaled and percent(seen) != (fair := percent(chosen.of_the_judge.point)):
        findings.insert(
            0,
            f"{chosen.judge} scored {percent(seen)}, but picking the best involves luck, "
            f"so expect {fair}.",
        )
    if chosen.alone:
        weak = any(each.rater == chosen.judge for each in available(weak_spots(analysis)) or ())
        findings = [
            " ".join(best_points(analysis)),
            *spot_sentences(analysis, int(weak)),
            *findings,
        ]
    return Verdict(*_advice(analysis, chosen, trust.tone), tuple(findings))


def _beside_people(analysis: Analysis, trust: Verdict) -> Verdict:
    """One judge that can replace a person matters more than how well the judges agree."""
    compared = available(humans(analysis))
    judges = compared.judges if compared else {}
    passed = [name for name, each in judges.items() if each.alt_test.passed]
    if len(judges) < 2 or not passed or trust.tone == "good":
        return trust
    headline = f"{listed(passed, 2)} can take the place of an annotator on items like these."
    return Verdict("mixed", headline, trust.findings)


def _advice(analysis: Analysis, chosen: Choice, trust: Tone) -> tuple[Tone, str]:
    raters = len(needed(marks(analysis)).panel.rater_names)
    judge = f"rater {chosen.judge}" if chosen.judge.isdigit() else chosen.judge
    used, other = chosen.of_the_judge, chosen.of_the_vote
    used, other = (used, other) if chosen.alone else (other, used)
    panel = "median" if chosen.scaled else "majority"
    rival = f"the {panel} of {raters}" if chosen.alone else "the best single judge"
    figures = f"{percent(used.point)} right, where {rival} is {percent(other.point)}."
    if chosen.scaled:
        figures = (
            f"off by {number(used.point)} on average, where {rival} is off by "
            f"{number(other.point)}."
        )
    tone = judge_headline(analysis, chosen.judge)[0]
    accurate = not chosen.scaled and (used.point or 0) >= ACCURATE_FROM
    if tone == "bad" and (chosen.alone or not accurate):
        who = f"Even the best, {judge}," if chosen.alone else f"Their {panel}"
        return "bad", f"Do not rely on these judges. {who} is {figures}"
    if not chosen.alone:
        # On lopsided labels, a vote can be mostly right and still tell nothing apart.
        telling = (
            max(each.kappa or 0 for each in needed(leading_validity(analysis)).values())
            >= POOR_BELOW
        )
        tone = (
            "good"
            if accurate and telling and (trust == "good" or (used.low or 0) >= _SURELY_ACCURATE)
            else "mixed"
        )
    elif not chosen.scaled and (used.low or 0) < ACCURATE_FROM:
        tone = "mixed"
    what = f"{judge} alone" if chosen.alone else f"the {panel} vote"
    return tone, f"Use {what}{'' if accurate or tone == 'good' else ', with care'}: {figures}"


def _chart_of_the_judges(analysis: Analysis) -> Drawing | None:
    if scores_lead(analysis) or mark_misleads(analysis):
        return scores_chart(analysis) if available(scores(analysis)) else None
    if bounds := leading_intervals(analysis):
        if accuracy_name(analysis) != "Accuracy" and not analysis.view.mismatched:
            kappas = {name: kappa_with_truth(analysis, name) for name in bounds}
            return _ranked(kappas, "Agreement with the truth, where 1 is perfect", False)
        vote = leading_majority_accuracy(analysis) if len(bounds) > 1 else None
        accuracies = {name: each.accuracy for name, each in bounds.items()}
        if len(bounds) == 1:
            (each,) = bounds.values()
            rates = {
                "Right": each.accuracy,
                "True passes caught": each.recall,
                "Its passes that are true": each.precision,
            }
            return charts.forest(rates, "Share of the items, with its 95% interval", share=True)
        return _ranked(accuracies, "Share right, with its 95% interval", True, vote)
    if available(humans(analysis)):
        return people_chart(analysis)
    kappas = {
        name: Interval(mean_or_none(own.values()), None, None, len(own))
        for name, own in kappa_with_others(analysis).items()
    }
    return _ranked(kappas, "Agreement with the others, where 1 is perfect", False)


def _ranked(
    figures: dict[str, Interval], title: str, share: bool, vote: Interval | None = None
) -> Drawing | None:
    names = sorted(
        (name for name in figures if figures[name].point is not None),
        key=lambda name: -(figures[name].point or 0),
    )
    if len(names) > _BEST_SHOWN + _WORST_SHOWN:
        title += f": the {_BEST_SHOWN} best and {_WORST_SHOWN} worst of {len(names)}"
        names = names[:_BEST_SHOWN] + names[-_WORST_SHOWN:]
    reference = ("The majority", vote) if vote else None
    return (
        charts.forest({name: figures[name] for name in names}, title, share, reference)
        if names
        else None
    )
