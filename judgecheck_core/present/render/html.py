"""One HTML file that needs no network and runs no script."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import UnavailableError
from judgecheck_core.model.messages import with_flags
from judgecheck_core.model.steps import step
from judgecheck_core.present.blocks import Block, Document
from judgecheck_core.present.brief import brief
from judgecheck_core.present.formats import cells, shortened
from judgecheck_core.present.outline import outline
from judgecheck_core.present.render.svg import NO_CHARTS, RENDERER
from judgecheck_core.version import __version__


def html_report(analysis: Analysis, name: str | None = None) -> str:
    return as_html(outline(analysis, True, name))


def brief_report(analysis: Analysis, name: str | None = None) -> str:
    return as_html(brief(analysis, name))


@step("Drawing the charts")
def as_html(document: Document) -> str:
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    blocks = [*document.opening, *document.evidence]
    opening = len(document.opening)
    specs = {
        place: spec
        for place, block in enumerate(blocks)
        if (spec := _spec(block, 400 if place < opening else 520))
    }
    drawn = RENDERER.draw(list(specs.values()))
    # Vega escapes the text that it writes into SVG.
    charts = dict(zip(specs, map(Markup, drawn), strict=True)) if drawn else {}
    sections = [(block, charts.get(place)) for place, block in enumerate(blocks)]
    return template.render(
        name=document.name,
        question=document.question,
        version=__version__,
        opening=sections[:opening],
        evidence=sections[opening:],
        notice=NO_CHARTS if drawn is None else "",
        cells=cells,
        with_flags=with_flags,
        shortened=shortened,
    )


def _spec(block: Block, width: int) -> dict[str, Any] | None:
    try:
        drawing = block.chart()
    except UnavailableError:
        return None
    return drawing and drawing | {"width": width, "config": {"view": {"stroke": None}}}
