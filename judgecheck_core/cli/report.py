"""`judgecheck report`"""

import json
from pathlib import Path
from typing import Any

import click

from judgecheck_core.analysis.drift import Drift, drift, saved_options
from judgecheck_core.analysis.gates import gate
from judgecheck_core.analysis.overall import analyse_as_asked
from judgecheck_core.analysis.sections.warnings import open_doubts
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.cli.options import OUTPUTS, PATHS, READING, REPORTING, chosen, flags
from judgecheck_core.cli.output import emit, say, say_receipt
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.settings import DECLARED, Settings
from judgecheck_core.model.steps import counted
from judgecheck_core.readers.formats.config import read_json_object
from judgecheck_core.readers.load import load_panel
from judgecheck_core.workspace.outputs import write_whole

_MOST_MOVED = 25


@click.command()
@PATHS
@flags(READING | REPORTING)
def report(paths: tuple[Path, ...], **given: Any) -> int:
    """Report on the panel in a folder, a zip or files, and apply the gates."""
    options = chosen(given)
    as_json, markdown, html, brief, check, truth, items = (
        options.pop(name, None) for name in (*OUTPUTS, "truth", "items")
    )
    saved = None
    if check:
        saved = read_json_object(check)
        options = _as_saved(saved_options(saved, check.name), options)
    analysis = analyse_as_asked(load_panel(list(paths), truth=truth, items=items, **options))
    name = _name_of(paths, analysis)
    asked = {"markdown": markdown, "html": html, "brief": brief}
    media = ["json" if as_json else "text", *(each for each in asked if asked[each])]
    content, *others = [_written(each, analysis, name) for each in counted(media, "Report")]
    files = {asked[each]: own for each, own in zip(media[1:], others, strict=True)}
    write_whole(files)
    emit(content)

    outcome = gate(analysis)
    if as_json:
        say_receipt(analysis.panel.receipt, open_doubts(analysis))
        for failure in outcome.failures if outcome else ():
            say(f"Gate failed: {failure}")
    moved = False
    if saved is not None:
        now = content if as_json else _written("json", analysis, name)
        moved = _say_drift(drift(saved, json.loads(now)))
    return int(moved or (outcome is not None and not outcome.passed))


def _name_of(paths: tuple[Path, ...], analysis: Analysis) -> str:
    """Many files have no name of their own, and go by their folder's."""
    folders = {path.resolve().parent for path in paths}
    nameless = analysis.panel.name == "panel" and len(paths) > 1 and len(folders) == 1
    return folders.pop().name if nameless else analysis.panel.name


def _written(medium: str, analysis: Analysis, name: str) -> str | bytes:
    """A medium is imported when it is wanted, since imports are most of a small report's time."""
    if medium == "json":
        from judgecheck_core.present.render.json_report import json_report

        return json_report(analysis)
    if medium in ("text", "markdown"):
        from judgecheck_core.present.render.text import markdown_report, text_report

        return (text_report if medium == "text" else markdown_report)(analysis, name)
    from judgecheck_core.present.render.html import brief_report, html_report

    return (html_report if medium == "html" else brief_report)(analysis, name)


def _as_saved(saved: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    before = Settings().changed(saved)
    # A report keeps only part of the plan, and a doubt may be answered after it was saved.
    free = {name: asked.pop(name) for name in ("plan", "accept") if name in asked}
    after = before.changed(asked)
    if differing := [
        flag(name) for name in DECLARED if getattr(after, name) != getattr(before, name)
    ]:
        raise InputError(
            f"--check uses the saved report's settings, and {', '.join(differing)} would change "
            "them. Leave that out, or save the report again."
        )
    return saved | free


def _say_drift(change: Drift) -> bool:
    data = "The data changed." if change.data_changed else "The data is the same."
    outcome = "FAILED" if change.moved else "passed"
    say(f"Check {outcome}: {len(change.moved):,} figures moved. {data}")
    for path, old, new in change.moved[:_MOST_MOVED]:
        say(f"  {path}: {json.dumps(old)[:60]} -> {json.dumps(new)[:60]}")
    if len(change.moved) > _MOST_MOVED:
        sections = dict.fromkeys(path.split(".")[0] for path, _, _ in change.moved[_MOST_MOVED:])
        say(f"  and {len(change.moved) - _MOST_MOVED:,} more, in {', '.join(sections)}")
    return bool(change.moved)
