"""One HTML file that needs no network and runs no script."""

from importlib.resources import files

import vl_convert
from jinja2 import Environment
from markupsafe import Markup

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import UnavailableError
from judgecheck_core.model.messages import with_flags
from judgecheck_core.present.blocks import Block, Document
from judgecheck_core.present.brief import brief
from judgecheck_core.present.formats import cells, shortened
from judgecheck_core.present.outline import outline
from judgecheck_core.version import __version__


def html_report(analysis: Analysis, name: str | None = None) -> str:
    return as_html(outline(analysis, True, name))


def brief_report(analysis: Analysis, name: str | None = None) -> str:
    return as_html(brief(analysis, name))


def as_html(document: Document) -> str:
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(
        name=document.name,
        question=document.question,
        version=__version__,
        opening=[(block, _svg(block, 400)) for block in document.opening],
        evidence=[(block, _svg(block, 520)) for block in document.evidence],
        cells=cells,
        with_flags=with_flags,
        shortened=shortened,
    )


def _svg(block: Block, width: int) -> Markup | None:
    try:
        drawing = block.chart()
    except UnavailableError:
        return None
    if drawing is None:
        return None
    spec = drawing().properties(width=width).configure_view(stroke=None).to_dict()
    # Vega escapes the text that it writes into SVG.
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
