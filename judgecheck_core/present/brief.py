"""One page for a manager: the decision, a chart, three figures, the caveats and the next step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from judgecheck_core.analysis.choice import choice
from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.sections.warnings import warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.present.blocks import Block, Document, Figure
from judgecheck_core.present.controls import CONTROLS, in_words
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.decision import decision
from judgecheck_core.present.topics.gate import gate_block
from judgecheck_core.present.topics.headline import key_figures
from judgecheck_core.present.topics.next_steps import next_steps
from judgecheck_core.present.topics.verdict import scope

# So much fits on a sheet of A4.
_LONGEST_LINE, _MOST_LINES, _FIGURES = 200, 4, 3
_WORST_FIRST = ("bad", "unknown", "mixed", "good")


def brief(whole: Analysis, name: str | None = None) -> Document:
    """Of several criteria, the one with the worst verdict leads."""
    parts = whole.criteria or {"": whole}
    decisions = {criterion: decision(part) for criterion, part in parts.items()}
    first, *others = sorted(
        parts, key=lambda criterion: _WORST_FIRST.index(decisions[criterion].tone or "unknown")
    )
    analysis, answer = parts[first], decisions[first]
    rest = _some([f"{each}: {decisions[each].lead}" for each in others], "criterion", "criteria", 3)
    points = (*map(_line, answer.points[: 1 if others else _MOST_LINES]), *rest)
    opening = [
        replace(
            answer,
            title=f"Decision, on {first}" if first else "Decision",
            lead=_line(answer.lead),
            points=points,
            figures=partial(_three_figures, analysis),
        )
    ]
    if outcome := gate(whole):
        gated = gate_block(outcome, whole)
        opening.append(
            replace(gated, points=(gated.points[0], *_some(outcome.failures, "shortfall")))
        )
    doubts = [f"A doubt about {each.file}: " + each.message for each in whole.panel.receipt.doubts]
    cautions = [each.message for each in warnings(whole) if each.code != "one-rater"]
    chosen = choice(analysis)
    used = chosen.judge if chosen and chosen.alone else ""
    cautions += [each for each in bias_sentences(analysis) if used in each and each not in points][
        :1
    ]
    basis = (
        f"Based on {scope(analysis)}. It holds for items like these, and agreement alone does "
        "not show that judges are right."
    )
    opening += [
        Block(
            "Caveats",
            points=(
                *_some([*doubts, *cautions], "warning"),
                _line(basis, 2 * _LONGEST_LINE),
            ),
        ),
        Block("Next step", _line(next_steps(analysis)[0].text)),
    ]
    return Document(name or whole.panel.name, "A summary of the judges' results", opening, [])


def _three_figures(analysis: Analysis) -> list[Figure]:
    return sorted(key_figures(analysis), key=lambda each: not each.interval)[:_FIGURES]


def _line(text: str, longest: int = _LONGEST_LINE) -> str:
    """Its first whole sentences, up to any that tells how to work the product."""
    first, *rest = re.split(r"(?<=\.) (?=[A-Z])", in_words(text))
    for sentence in takewhile(
        lambda each: not any(f"“{c}”" in each for c in CONTROLS.values()), rest
    ):
        if len(first) + len(sentence) >= longest:
            break
        first += f" {sentence}"
    return first if len(first) <= 1.5 * longest else first[:longest].rsplit(" ", 1)[0] + " …"


def _some(lines: Sequence[str], noun: str, plural: str = "", most: int = 2) -> tuple[str, ...]:
    more = len(lines) - most
    nouns = noun if more == 1 else plural or f"{noun}s"
    return (
        *map(_line, lines[:most]),
        *[f"The full report has {more:,} more {nouns}."] * (more > 0),
    )
