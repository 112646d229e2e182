"""The topics, and their order in a written report. A line in TOPICS adds one to every medium."""

from collections.abc import Iterator
from dataclasses import replace

from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.overall import overall
from judgecheck_core.analysis.sections.warnings import open_doubts, plain_warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.messages import flag
from judgecheck_core.model.ratings import OVERALL
from judgecheck_core.model.steps import counted
from judgecheck_core.present.blocks import Block, Document, Topic
from judgecheck_core.present.topics import (
    acceptance,
    advice,
    agreement,
    assisted,
    best_rater,
    bias,
    estimates,
    independence,
    pass_rate,
    people,
    raters,
    scores,
    systems,
    uncertainty,
)
from judgecheck_core.present.topics.decision import with_its_basis
from judgecheck_core.present.topics.gate import gate_block
from judgecheck_core.present.topics.method import method_block, terms_block
from judgecheck_core.present.topics.receipt import cast_sentence, doubt_blocks, receipt_block
from judgecheck_core.present.topics.scorecard import first_answer, rubric_blocks

TOPICS: tuple[Topic, ...] = (
    agreement.TOPIC,
    raters.TOPIC,
    best_rater.TOPIC,
    assisted.TOPIC,
    scores.TOPIC,
    systems.TOPIC,
    independence.TOPIC,
    uncertainty.TOPIC,
    people.TOPIC,
    bias.TOPIC,
    pass_rate.TOPIC,
    advice.TOPIC,
    acceptance.TOPIC,
    estimates.TOPIC,
)


def opening(analysis: Analysis) -> list[Block]:
    """Any doubts, the verdict, who was read as what, the gate and the warnings."""
    answer = first_answer(analysis)
    blocks = doubt_blocks(open_doubts(analysis))
    blocks += [answer if analysis.criteria else with_its_basis(answer, analysis)]
    blocks += [Block("Read as", cast_sentence(analysis))]
    if outcome := gate(analysis):
        blocks.append(gate_block(outcome, analysis))
    if warned := plain_warnings(analysis):
        blocks.append(Block("Warnings", points=tuple(each.message for each in warned)))
    return blocks


def outline(analysis: Analysis, intervals: bool, name: str | None = None) -> Document:
    """The opening; and the evidence, with its method and limits."""
    first = opening(analysis)
    evidence = [*(_of_a_rubric(analysis) if analysis.criteria else _in_full(analysis, intervals))]
    evidence += [receipt_block(analysis), method_block(analysis)]
    evidence.append(terms_block([*first, *evidence]))
    return Document(
        name or analysis.panel.name, "Can this panel of judges be trusted?", first, evidence
    )


def _in_full(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    if summed := overall(analysis):
        yield from (_of(OVERALL, block) for block in systems.TOPIC.blocks(summed, intervals))
    topics = sorted(TOPICS, key=lambda topic: not topic.leads(analysis))
    for topic in counted(topics, "Writing part"):
        yield from topic.blocks(analysis, intervals)


def _of_a_rubric(whole: Analysis) -> Iterator[Block]:
    """A few lines on each criterion, and the slices and advice that were asked for."""
    yield from rubric_blocks(whole)
    for name, part in whole.criteria.items():
        if part.slices:
            yield Block(f"{name}, by {whole.settings.by}", tables={"": agreement.slice_table(part)})
        if whole.settings.advice:
            yield from (_of(name, block) for block in advice.TOPIC.blocks(part, False))
    yield Block(
        "More", f"For the whole report on one criterion, give {flag('criterion')} its name."
    )


def _of(criterion: str, block: Block) -> Block:
    return replace(block, title=f"{criterion}: {block.title}")
