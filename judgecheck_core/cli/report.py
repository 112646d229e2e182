"""`judgecheck report`"""

import json
from pathlib import Path
from typing import Any

import click

from judgecheck_core.analysis.drift import Drift, drift, saved_options
from judgecheck_core.cli.options import PATHS, READING, REPORTING, chosen, flags
from judgecheck_core.cli.output import emit, say, say_receipt
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.settings import Settings, flag
from judgecheck_core.present.render.json_report import SCHEMA_VERSION, report_json
from judgecheck_core.present.render.text import markdown_report, text_report
from judgecheck_core.readers.formats.config import read_json_object
from judgecheck_core.readers.load import load_panel
from judgecheck_core.report import build_report

_MOST_MOVED = 25


@click.command()
@PATHS
@flags(READING | REPORTING)
def report(paths: tuple[Path, ...], **given: Any) -> int:
    """Report on the panel in a folder, a zip or files, and apply the gates."""
    options = chosen(given)
    as_json, markdown, html, check, truth, items = (
        options.pop(name, None) for name in ("json", "markdown", "html", "check", "truth", "items")
    )
    saved = None
    if check:
        saved = read_json_object(check)
        options = _as_saved(saved_options(saved, check.name, SCHEMA_VERSION), options)
    result = build_report(load_panel(list(paths), truth=truth, items=items, **options))
    content = report_json(result) if as_json else text_report(result)
    if markdown:
        markdown.write_text(markdown_report(result), encoding="utf-8")
    if html:
        from judgecheck_core.present.render.html import html_report

        html.write_text(html_report(result), encoding="utf-8")
    emit(content)

    gate = result.gate
    if as_json:
        say_receipt(result.panel.receipt)
        for failure in gate.failures if gate else ():
            say(f"Gate failed: {failure}")
    moved = False
    if saved is not None:
        moved = _say_drift(drift(saved, json.loads(content if as_json else report_json(result))))
    return int(moved or (gate is not None and not gate.passed))


def _as_saved(saved: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    before = Settings().changed(saved)
    after = before.changed(asked)
    if differing := [flag(name) for name in asked if getattr(after, name) != getattr(before, name)]:
        raise InputError(
            f"--check uses the saved report's settings, and {', '.join(differing)} would change "
            "them. Leave that out, or save the report again."
        )
    return saved


def _say_drift(found: Drift) -> bool:
    data = "The data changed." if found.data_changed else "The data is the same."
    say(
        f"Check {'FAILED' if found.moved else 'passed'}: {len(found.moved):,} figures moved. {data}"
    )
    for path, old, new in found.moved[:_MOST_MOVED]:
        say(f"  {path}: {json.dumps(old)[:60]} -> {json.dumps(new)[:60]}")
    if len(found.moved) > _MOST_MOVED:
        sections = dict.fromkeys(path.split(".")[0] for path, _, _ in found.moved[_MOST_MOVED:])
        say(f"  and {len(found.moved) - _MOST_MOVED:,} more, in {', '.join(sections)}")
    return bool(found.moved)
