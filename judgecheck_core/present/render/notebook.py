"""A report's tables and charts by name, and the report as a notebook shows it."""

from contextlib import suppress
from html import escape
from typing import Any

import pandas as pd

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import InputError, UnavailableError
from judgecheck_core.model.messages import with_flags
from judgecheck_core.present.blocks import Block, MakeChart, MakeTable, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.formats import cells
from judgecheck_core.present.outline import TOPICS, opening
from judgecheck_core.present.render.text import text_blocks
from judgecheck_core.present.topics.agreement import alpha_chart, criteria_table
from judgecheck_core.present.topics.headline import headline_table
from judgecheck_core.present.topics.scorecard import judges_chart, scorecard_table, systems_chart

_TABLES: dict[str, MakeTable] = {n: make for topic in TOPICS for n, make in topic.tables.items()}
_CHARTS: dict[str, MakeChart] = {n: make for topic in TOPICS for n, make in topic.charts.items()}
_RUBRIC_TABLES: dict[str, MakeTable] = {"scorecard": scorecard_table, "criteria": criteria_table}
_RUBRIC_CHARTS: dict[str, MakeChart] = {
    "criteria": lambda whole: alpha_chart(whole.criteria),
    "judges_by_criteria": judges_chart,
    "systems_by_criteria": systems_chart,
}
_COLOURS = {"good": "#009e73", "mixed": "#e69f00", "bad": "#d55e00"}
_HINT = "More in .table_names and .chart_names."


def summary(analysis: Analysis) -> pd.DataFrame:
    if parts := analysis.criteria:
        frames = {name: headline_table(part) for name, part in parts.items()}
        return pd.concat(frames, names=["criterion"])
    return headline_table(analysis)


def table_names(analysis: Analysis) -> tuple[str, ...]:
    parts = analysis.criteria.values() or [analysis]
    filled = {name for part in parts for name in tables_of(part, _TABLES)}
    return (
        *(_RUBRIC_TABLES if analysis.criteria else ()),
        *(name for name in _TABLES if name in filled),
    )


def named_table(analysis: Analysis, name: str) -> pd.DataFrame:
    if name in _RUBRIC_TABLES and analysis.criteria:
        return _RUBRIC_TABLES[name](analysis)
    if name not in _TABLES:
        raise InputError(
            f"There is no table {name!r}. These are: {', '.join(table_names(analysis))}."
        )
    frames = {
        criterion: frame
        for criterion, part in analysis.criteria.items()
        for frame in tables_of(part, {name: _TABLES[name]}).values()
    }
    if frames:
        return pd.concat(frames, names=["Criterion"]).reset_index(0).reset_index(drop=True)
    return _TABLES[name](next(iter(analysis.criteria.values()), analysis))


def chart_names(analysis: Analysis) -> tuple[str, ...]:
    if analysis.criteria:
        return tuple(name for name, make in _RUBRIC_CHARTS.items() if make(analysis))
    names = []
    for name, make in _CHARTS.items():
        with suppress(UnavailableError):
            names += [name] if make(analysis) else []
    return tuple(names)


def named_chart(analysis: Analysis, name: str) -> Any:
    if name in _RUBRIC_CHARTS and analysis.criteria:
        drawing: Chart | None = _RUBRIC_CHARTS[name](analysis)
    elif name not in _CHARTS:
        raise InputError(
            f"There is no chart {name!r}. These are: {', '.join(chart_names(analysis))}."
        )
    elif analysis.criteria:
        raise InputError(f"Each criterion has its own: report.criteria[name].chart({name!r}).")
    else:
        drawing = _CHARTS[name](analysis)
    if drawing is None:
        raise UnavailableError(f"The chart {name!r} would be empty: its figures are undefined.")
    import altair  # late, since it takes longer to import than a small report does

    return altair.Chart.from_dict(drawing | {"width": 520})


def _shown(analysis: Analysis) -> list[Block]:
    figures = summary(analysis).reset_index().rename(columns=str.capitalize)
    figures = figures.rename(columns={"Low": "95% from", "High": "to", "N": "Items"})
    return [*opening(analysis), Block("Figures", _HINT, tables={"": figures})]


def as_text(analysis: Analysis) -> str:
    return text_blocks(_shown(analysis))


def as_html(analysis: Analysis) -> str:
    """A fragment. The classes keep notebooks from reading dollar signs as mathematics."""
    body = "".join(map(_html, _shown(analysis)))
    title = f"<h3>{escape(analysis.panel.name)}</h3>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{title}{body}</div>'


def _html(block: Block) -> str:
    parts = [f"<p><b>{escape(block.title)}.</b> {escape(block.lead)}</p>"]
    if block.points:
        parts += ["<ul>", *(f"<li>{escape(point)}</li>" for point in block.points), "</ul>"]
    for frame in block.tables.values():
        header, *rows = cells(frame)
        parts.append(pd.DataFrame(rows, columns=header).to_html(index=False, border=0))
    edge = f"border-left:4px solid {_COLOURS.get(block.tone, '#8a929c')}" if block.tone else ""
    return f'<div style="padding:0 .8em;{edge}">{with_flags("".join(parts))}</div>'
