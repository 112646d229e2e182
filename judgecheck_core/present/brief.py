"""One page for a manager: the decision, a chart, three figures, the caveats and the next step."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.sections.scorecard import weakest_first
from judgecheck_core.analysis.sections.warnings import open_doubts, plain_warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.findings import Severity
from judgecheck_core.present.blocks import Block, Document, Figure
from judgecheck_core.present.controls import in_words
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.decision import opens_with, scope
from judgecheck_core.present.topics.gate import gate_block
from judgecheck_core.present.topics.headline import key_figures
from judgecheck_core.present.topics.next_steps import managers_step
from judgecheck_core.present.topics.receipt import cast_sentence
from judgecheck_core.present.topics.scorecard import first_answer

# So much fits on a sheet of A4.
_LONGEST_LINE, _MOST_LINES, _FIGURES, _MOST_ROWS = 260, 4, 3, 16
_HOLD = "Release nothing until the gate passes. "


def brief(whole: Analysis, name: str | None = None) -> Document:
    parts = (
        {name: whole.criteria[name] for name in weakest_first(whole)}
        if whole.criteria
        else {"": whole}
    )
    analysis, answer, outcome = next(iter(parts.values())), first_answer(whole), gate(whole)
    points = tuple(map(_line, answer.points[: _MOST_LINES - bool(outcome)]))
    figures = list if whole.criteria else partial(_three_figures, analysis)
    opening = [
        replace(answer, title="Decision", lead=_line(answer.lead), points=points, figures=figures)
    ]
    if whole.criteria and len(card := answer.tables[""]) > _MOST_ROWS:
        more = f"The full report has {len(card) - _MOST_ROWS} more rows."
        opening = [replace(opening[0], points=(*points, more), tables={"": card.head(_MOST_ROWS)})]
    if outcome:
        gated = gate_block(outcome, whole)
        failures = [each.cause for each in outcome.findings if each.severity is Severity.BLOCKING]
        opening.append(
            replace(gated, points=(gated.points[0], *_some(failures, "shortfall", most=3)))
        )
    doubts = [
        each.within(each.file and f"A doubt about {each.file}").cause for each in open_doubts(whole)
    ]
    cautions = [each.cause for each in plain_warnings(whole)]
    policy = decision(analysis).policy
    # Every judge has a hand in a ranking or a change, and only its own in a policy.
    of_a_policy = policy and not whole.criteria and opens_with(whole) == "judges"
    biases = bias_sentences(analysis, policy.raters if policy and of_a_policy else ())
    basis = (
        f"Based on {scope(analysis)}. It holds for items like these, and agreement alone does "
        "not show that judges are right."
    )
    opening += [
        Block(
            "Caveats",
            points=(
                *(_line(each) for each in biases[:2] if each not in points),
                *_some([*doubts, *cautions], "warning"),
                _line(cast_sentence(whole), 2 * _LONGEST_LINE),
                _line(basis, 2 * _LONGEST_LINE),
            ),
        ),
        Block(
            "Next step",
            _line(_HOLD * bool(outcome and not outcome.passed) + managers_step(whole)),
        ),
    ]
    return Document(name or whole.panel.name, "A summary of the judges' results", opening, [])


def _three_figures(analysis: Analysis) -> list[Figure]:
    return sorted(key_figures(analysis), key=lambda each: not each.interval)[:_FIGURES]


def _line(text: str, longest: int = _LONGEST_LINE) -> str:
    return textwrap.shorten(in_words(text), longest, placeholder=" …")


def _some(lines: Sequence[str], noun: str, plural: str = "", most: int = 2) -> tuple[str, ...]:
    more = len(lines) - most
    nouns = noun if more == 1 else plural or f"{noun}s"
    return (
        *map(_line, lines[:most]),
        *[f"The full report has {more:,} more {nouns}."] * (more > 0),
    )
