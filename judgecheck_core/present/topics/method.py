"""How the figures were made, and what their terms mean."""

from judgecheck_core.analysis.sections.fingerprint import fingerprint
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.messages import flag, with_flags
from judgecheck_core.model.settings import DECLARED
from judgecheck_core.present.blocks import Block
from judgecheck_core.present.formats import table
from judgecheck_core.present.glossary import TERMS


def terms_block(blocks: list[Block]) -> Block:
    frames = [frame for block in blocks for frame in block.tables.values() if len(frame)]
    used = {word for frame in frames for word in (*frame.columns, *frame.get("Figure", ()))}
    classes = (
        "An item is SPLIT when no label has over half of its votes, and UNSCORED with under two."
    )
    return Block(
        "Terms", points=(classes, *(f"{term}: {TERMS[term]}" for term in TERMS if term in used))
    )


def method_block(analysis: Analysis) -> Block:
    settings = analysis.settings
    parts = analysis.criteria.values() or [analysis]
    unit = " or ".join(dict.fromkeys(part.view.resampled_unit for part in parts))
    points = (
        f"Intervals are 95%, from {settings.draws:,} {settings.interval_method} bootstrap draws "
        f"over {unit}. They speak of more items like these, judged by these raters.",
        "Agreement is not accuracy: raters can share a mistake. Truth is taken as given.",
        "The verdict and words such as weak and strong are reading aids. Only a gate passes or "
        "fails.",
        f"Fingerprint {fingerprint(analysis)[:16]}.",
    )
    changed = settings.chosen()
    chosen = [
        {
            "Setting": with_flags(flag(name)),
            "Value": ", ".join(value) if isinstance(value, tuple) else str(value),
        }
        for name in DECLARED
        if (value := changed.get(name)) is not None and DECLARED[name].has_flag
    ]
    return Block("Method and limits", points=points, tables={"": table(chosen)} if chosen else {})
