"""What to do, with the chart that shows why. The Overview and every report open with it."""

from dataclasses import replace
from functools import partial

from judgecheck_core.analysis.changes.within import runs_within
from judgecheck_core.analysis.choice import LEAST_COVERAGE, Choice, choice
from judgecheck_core.analysis.marks import marks
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.systems import Systems, leads_clearly, systems
from judgecheck_core.analysis.sections.validity import validity, validity_intervals
from judgecheck_core.analysis.sections.warnings import numbers_as_names
from judgecheck_core.analysis.sections.weak_spots import weak_spots
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.findings import Severity
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.blocks import Block, Tone
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import listed, number, percent
from judgecheck_core.present.topics.best_rater import best_points, spot_sentences
from judgecheck_core.present.topics.headline import key_figures
from judgecheck_core.present.topics.independence import independence_sentence
from judgecheck_core.present.topics.judge_chart import MOST_SHOWN, chart_of_the_judges
from judgecheck_core.present.topics.lone_judge import ACCURATE_FROM, POOR_BELOW, judge_headline
from judgecheck_core.present.topics.scores import mark_misleads, scores_lead
from judgecheck_core.present.topics.systems import ranking_chart, systems_lead, systems_points
from judgecheck_core.present.topics.verdict import Verdict, accuracy_sentence, scope, verdict

TITLE = "Verdict"
_SURELY_ACCURATE = 0.9
_EXACT_ONLY = "Only exact matches count here. If the labels are scores, that is too harsh."


@once
def decision(analysis: Analysis) -> Block:
    """The latest change, or the systems' ranking, or else what to do with the judges."""
    judged, chart = _of_the_judges(analysis), partial(chart_of_the_judges, analysis)
    points = (*[_EXACT_ONLY] * bool(numbers_as_names(analysis)), *judged.findings)
    block = Block(TITLE, judged.headline, points, chart=chart, tone=judged.tone)
    if any(each.severity is Severity.BLOCKING for each in analysis.panel.receipt.doubts):
        return block
    beside = "On the judges: " + judged.headline
    if ranked := available(systems(analysis)):
        block = _of_the_systems(analysis, ranked, beside)
    if compared := runs_within(analysis):
        from judgecheck_core.present.topics.changes import change_block

        changes = change_block(compared)
        if compared.changed:
            return replace(changes, title=TITLE, points=(*changes.points[:3], beside))
        block = replace(block, points=(*block.points, changes.lead))
    return block


def _of_the_systems(analysis: Analysis, ranked: Systems, on_the_judges: str) -> Block:
    headline, *rest = systems_lead(ranked)
    if not (clear := leads_clearly(ranked)):
        headline += " The winner is not settled."
    points = tuple(
        filter(
            None,
            (
                " ".join(rest),
                *systems_points(ranked)[: 2 + any(each.unlike for each in ranked.differences)],
                on_the_judges,
            ),
        )
    )
    chart = partial(ranking_chart, analysis, MOST_SHOWN)
    return Block(
        TITLE,
        headline,
        points,
        chart=chart,
        tone="good" if clear and not ranked.uncorrected else "mixed",
    )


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
    seen = validity_intervals(analysis)[chosen.judge].accuracy.point
    if not chosen.scaled and percent(seen) != (fair := percent(chosen.of_the_judge.point)):
        findings.insert(
            0,
            f"{chosen.judge} scored {percent(seen)}, but picking the best involves luck, "
            f"so expect {fair}.",
        )
    if (answered := analysis.view.answered[chosen.judge]) < LEAST_COVERAGE:
        findings.insert(
            0,
            f"The best judge, {chosen.judge}, answers only {percent(answered)} of the items.",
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
    follows = chosen.kappa_of_the_vote >= POOR_BELOW
    if tone == "bad" and (chosen.alone or not (accurate or follows)):
        who = f"Even the best, {judge}," if chosen.alone else f"Their {panel}"
        return "bad", f"Do not rely on these judges. {who} is {figures}"
    if not chosen.alone:
        # On lopsided labels, a vote can be mostly right and still tell nothing apart.
        telling = max(each.kappa or 0 for each in needed(validity(analysis)).values()) >= POOR_BELOW
        tone = (
            "good"
            if accurate and telling and (trust == "good" or (used.low or 0) >= _SURELY_ACCURATE)
            else "mixed"
        )
    elif not chosen.scaled and (used.low or 0) < ACCURATE_FROM:
        tone = "mixed"
    what = f"{judge} alone" if chosen.alone else f"the {panel} vote"
    return tone, f"Use {what}{'' if accurate or tone == 'good' else ', with care'}: {figures}"
