"""A rubric's scorecard: a row for each criterion, and the sentence that sums them up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from judgecheck_core.analysis.contest import MEAN_SCORE, contest
from judgecheck_core.analysis.loss import both_mistakes
from judgecheck_core.analysis.overall import derived, every_part, overall
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.sections.agreement import headline_alpha
from judgecheck_core.analysis.sections.decision import decision, dependable
from judgecheck_core.analysis.sections.scorecard import (
    further_labels,
    halo,
    judge_strengths,
    majority_misleads,
    standing,
    true_level,
    weakest_first,
)
from judgecheck_core.analysis.sections.systems import system_scores, systems
from judgecheck_core.analysis.sections.warnings import open_doubts
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.ratings import OVERALL
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.blocks import Block, MakeTable, Tone, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.grids import by_criterion
from judgecheck_core.present.formats import listed, number, percent, span, table
from judgecheck_core.present.topics.decision import (
    TITLE,
    changes_within,
    few_to_catch,
    judges_lead,
    opening_answer,
    step_to_truth,
)
from judgecheck_core.present.topics.policy import policy_name, short_policy_name
from judgecheck_core.present.topics.scores import scores_headline
from judgecheck_core.present.topics.systems import ranking_table

_VERDICTS = {
    "use": "Trust",
    "with-care": "Use with care",
    "label-more": "Needs labels",
    "do-not-rely": "Keep people",
    "unknown": "Cannot tell",
}
_MOST_JUDGES = 8
_RULES = {
    "all": "passes if every {0} does",
    "mean": "scores the mean of its {1}",
    "points": "scores its share of the possible points",
}


def rows_of(whole: Analysis) -> dict[str, Analysis]:
    """The criteria, worst first, and then the whole answer."""
    summed, parts = overall(whole), whole.criteria
    return {name: parts[name] for name in weakest_first(whole)} | (
        {OVERALL: summed} if summed else {}
    )


@once
def scorecard_table(whole: Analysis) -> pd.DataFrame:
    rows = []
    for name, part in rows_of(whole).items():
        decided, true = decision(part), true_level(part)
        both = both_mistakes(part, decided.candidate.verdicts) if decided.candidate else None
        share = part.view.votes is not None and not part.view.votes_are_scores
        verdict = _standing_of_overall(part) if name == OVERALL else standing(part)
        rows.append(
            {
                "Criterion": name,
                "Verdict": _VERDICTS[verdict],
                "Best policy": short_policy_name(decided.policy) if decided.candidate else None,
                "Missed": both[0].point if both else None,
                "Wrongly flagged": both[1].point if both else None,
                "Off by": decided.distance.point if decided.distance else None,
                "Agreement": None if decided.candidate else headline_alpha(part).value,
                "True pass rate": true.point if true and share else None,
                "True mean": true.point if true and not share else None,
                "95% interval": span(true, share),
            }
        )
    return table(rows, ["Missed", "Wrongly flagged", "True pass rate"])


def _standing_of_overall(summed: Analysis) -> str:
    """A derived score has no pass mark to wait for, so it is judged by the order that it gives."""
    if decision(summed).basis != "scores":
        return standing(summed)
    return {"bad": "do-not-rely", "mixed": "with-care"}.get(scores_headline(summed)[0], "unknown")


def _lead(whole: Analysis) -> tuple[str, Tone]:
    names, parts = weakest_first(whole), whole.criteria
    if open_doubts(whole) and (
        waiting := [n for n in names if decision(parts[n]).basis == "reading"]
    ):
        return judges_lead(parts[waiting[0]]), "unknown"
    by_action = {a: [n for n in names if standing(parts[n]) == a] for a in _VERDICTS}
    trusted, poor, unproven = (by_action[each] for each in ("use", "do-not-rely", "label-more"))
    not_by_majority = _not_by_majority({n: parts[n] for n in trusted})
    if len(trusted) == len(names):
        sure = all(map(dependable, parts.values()))
        said = [f"Trust the judges on {_all_of(len(names))}.", *not_by_majority]
        return " ".join(said), "good" if sure else "mixed"
    if len(poor) == len(names):
        return f"Do not rely on the judges for any of the {len(names)} criteria.", "bad"
    said = [f"Trust the judges on {len(trusted)} of {len(names)} criteria."] * bool(trusted)
    said += not_by_majority
    if careful := by_action["with-care"]:
        on = listed(careful, 3) if len(careful) < len(names) else _all_of(len(names))
        said.append(f"Use {'them' if trusted else 'the judges'} with care on {on}.")
    unmeasured = all(decision(parts[n]).basis == "agreement" for n in poor)
    until = ", until labels show which judges are right" * unmeasured
    said += [f"Keep people on {listed(poor, 3)}{until}."] * bool(poor)
    if unproven:
        on = listed(unproven, 3) if len(unproven) < len(names) else _all_of(len(names))
        more = further_labels(whole)
        asked = f"Label about {more:,} more items" if more else step_to_truth(parts[unproven[0]])
        said.append(f"{asked}, to learn whether the judges are right on {on}.")
    if unknown := by_action["unknown"]:
        on = listed(unknown, 3) if len(unknown) < len(names) else _all_of(len(names))
        said.append(f"There is no verdict yet on {on}.")
    return " ".join(said), "mixed" if trusted or careful or (
        not poor and unproven
    ) else "bad" if poor else "unknown"


def _not_by_majority(trusted: dict[str, Analysis]) -> list[str]:
    names = [name for name, part in trusted.items() if majority_misleads(part)]
    if len(names) == 1:
        policy = policy_name(decision(trusted[names[0]]).policy)
        return [f"On {names[0]}, use {policy}, and not their plain vote."]
    return [f"On {listed(names, 3)}, use the best policy, and not their plain vote."] * bool(names)


def _all_of(n: int) -> str:
    return "both criteria" if n == 2 else f"all {n} criteria"


def overall_sentences(whole: Analysis) -> list[str]:
    summed = overall(whole)
    if summed is None:
        return []
    made, true = needed(derived(whole)), true_level(summed)
    rule = _RULES[made.rule].format(
        *("line", "lines") if whole.panel.checklist else ("criterion", "criteria")
    )
    said = f"A whole answer {rule}" + f", without {listed(made.without, 3)}" * bool(made.without)
    if true and made.rule == "all":
        said += f": {percent(true.point)} truly pass ({span(true, share=True)})"
    return [f"{said}.", *([opening_answer(summed).lead] if available(systems(summed)) else [])]


def halo_sentences(whole: Analysis) -> list[str]:
    found = {name: each for name, each in (halo(whole) or {}).items() if each.found}
    if not found:
        return []
    worst = max(found.values(), key=lambda each: each.judged - each.true)
    verb = "do" if len(found) > 1 else "does"
    return [
        f"{listed(found, 3)} {verb} not score the criteria apart: they correlate at up to "
        f"{number(worst.judged)}, and the people's at {number(worst.true)}."
    ]


@once
def first_answer(whole: Analysis) -> Block:
    """What every report and the Overview open with."""
    summed = overall(whole)
    if whole.criteria:
        lead, tone = _lead(whole)
        unsure = [
            f"{name}: {each}"
            for name in weakest_first(whole)
            if decision(part := whole.criteria[name]).action == "use" and not dependable(part)
            for each in few_to_catch(part)
        ]
        points = (*overall_sentences(whole), *unsure[:1], *halo_sentences(whole))
        if tone == "unknown" and open_doubts(whole):
            points = ()
        elif (changes := changes_within(whole, f"On the judges: {lead}")) and changes.tone == "bad":
            lead, points, tone = changes.lead, changes.points, changes.tone
        return Block(TITLE, lead, points, {"": scorecard_table(whole)}, tone=tone)
    of_lines = opening_answer(whole)
    if summed is None or decision(whole).basis == "reading":
        return of_lines
    rule = overall_sentences(whole)[0]
    if not available(systems(summed)):
        return replace(of_lines, points=(*of_lines.points, rule))
    ranked = opening_answer(summed, beside="On the judges, line by line: " + judges_lead(whole))
    return replace(ranked, points=(*ranked.points[:1], rule, *ranked.points[1:]))


def judges_chart(whole: Analysis) -> Chart | None:
    parts = {name: whole.criteria[name] for name in weakest_first(whole)}
    graded = any(map(scorable, parts.values()))
    cells = [
        (judge, name, value, number(value))
        for name, part in parts.items()
        for judge, value in judge_strengths(part, graded).items()
        if value is not None
    ]
    return by_criterion(cells, "Judge", _measure(whole)) if cells else None


def _measure(whole: Analysis) -> str:
    graded = any(map(scorable, whole.criteria.values()))
    against = "the truth" if graded else "the other judges"
    return f"How far each judge agrees with {against}: 0 is chance, and 1 is perfect."


def systems_chart(whole: Analysis) -> Chart | None:
    cells = []
    for name, part in rows_of(whole).items():
        if available(systems(part)):
            held, scores = needed(contest(part)), system_scores(part)
            points = {system: each.point or 0 for system, each in scores.items()}
            middle, write = (
                sum(points.values()) / len(points),
                number if held.measure == MEAN_SCORE else percent,
            )
            reach = held.direction * max(held.scale[1] - held.scale[0], 1e-9) / 4
            cells += [
                (s, name, (value - middle) / reach, write(value)) for s, value in points.items()
            ]
    said = "Blue is better than the systems' mean on that criterion, and orange is worse."
    return by_criterion(cells, "System", said) if cells else None


def rubric_blocks(whole: Analysis, lines: int = 2) -> Iterator[Block]:
    """The heatmaps, and a few lines on each criterion."""
    if len((strengths := _strengths(whole)).columns) > 1:
        yield Block(
            "Judges by criteria",
            _measure(whole),
            tables={"": strengths},
            chart=partial(judges_chart, whole),
        )
    summed = overall(whole)
    if any(available(systems(each)) for each in whole.criteria.values()):
        tables = (
            {"On whole answers": ranking_table(summed)}
            if summed and available(systems(summed))
            else {}
        )
        yield Block("Systems by criteria", tables=tables, chart=partial(systems_chart, whole))
    for name, part in rows_of(whole).items():
        answer = opening_answer(part, lines)
        yield Block(name, answer.lead, answer.points[:lines])


def _strengths(whole: Analysis) -> pd.DataFrame:
    graded = any(map(scorable, whole.criteria.values()))
    rows = [
        {"Criterion": n} | judge_strengths(whole.criteria[n], graded) for n in weakest_first(whole)
    ]
    return table([dict(list(row.items())[: _MOST_JUDGES + 1]) for row in rows])


def on_every_criterion(whole: Analysis, make: MakeTable) -> pd.DataFrame:
    """One table for a download. Its first column names the criterion, where there are several."""
    parts = {name or "lines": part for name, part in every_part(whole).items()}
    frames = {name: f for name, part in parts.items() for f in tables_of(part, {"": make}).values()}
    if len(parts) == 1 or not frames:
        return make(next(iter(parts.values())))
    return pd.concat(frames, names=["Criterion"]).reset_index(0).reset_index(drop=True)
