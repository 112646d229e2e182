"""One HTML file that needs no network and runs no script."""

from importlib.resources import files

import vl_convert
from jinja2 import Environment
from markupsafe import Markup

from judgecheck_core.present import figures
from judgecheck_core.present.formats import cells
from judgecheck_core.present.outline import Block, outline, shortened
from judgecheck_core.report import Report
from judgecheck_core.version import __version__

_CHARTS = {
    "Agreement": figures.kappa_heatmap,
    "Raters": figures.accuracy,
    "Independence": figures.phi_heatmap,
    "People": figures.against_people,
    "Bias and calibration": figures.calibration,
}


def html_report(report: Report) -> str:
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(
        name=report.panel.name,
        version=__version__,
        blocks=[(block, _svg(block)) for block in outline(report, intervals=True)],
        cells=cells,
        shortened=shortened,
    )


def _svg(block: Block) -> Markup | None:
    chart = _CHARTS[block.topic](block.source) if block.source and block.topic in _CHARTS else None
    if chart is None:
        return None
    spec = chart.properties(width=520).configure_view(stroke=None).to_dict()
    # Vega escapes the text that it writes into SVG.
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
