"""`compare`: what changed from run to run."""

from pathlib import Path
from typing import Any

import click

from judgecheck_core.cli.options import COMPARING, OUTPUTS, PATHS, READING, REPORTING, chosen, flags
from judgecheck_core.cli.output import emit, say
from judgecheck_core.present.render.json_report import to_json
from judgecheck_core.present.render.text import as_markdown, as_text
from judgecheck_core.present.topics.changes import change_sentence, comparison_outline
from judgecheck_core.runs import compare_runs
from judgecheck_core.workspace.outputs import write_whole

_OF_REPORT = (
    "positive_label",
    "better",
    "by",
    "overall",
    "truth_from_humans",
    "truth_sample",
    "cluster",
    "draws",
    "seed",
    "json",
    "markdown",
    "html",
)


@click.command()
@PATHS
@click.option("--fail-on-change", is_flag=True, help="Gate: exit with 1 if the last run changed.")
@flags(COMPARING | READING | {name: REPORTING[name] for name in _OF_REPORT})
def compare(
    paths: tuple[Path, ...],
    fail_on_change: bool,
    **given: Any,
) -> int:
    """Did the judges change, or the outputs? Give runs, oldest first, or one file of them."""
    # A settings file may name the outputs of `report`, which these must not overwrite.
    options = {name: value for name, value in chosen(given).items() if name not in OUTPUTS}
    compared = compare_runs(list(paths), **options)
    document, files = comparison_outline(compared), {}
    if given["markdown"]:
        files[given["markdown"]] = as_markdown(document)
    if given["html"]:
        from judgecheck_core.present.render.html import as_html

        files[given["html"]] = as_html(document)
    write_whole(files)
    emit(to_json(compared) if given["json"] else as_text(document))
    if given["json"]:
        for note in compared.notes:
            say(f"Note: {note}")
        for change in compared.runs[-1].changes:
            say(f"Changed: {change_sentence(change)}")
        for doubt in compared.doubts:
            say(f"Doubt: {doubt.within(doubt.file).message} {doubt.fix}")
    return int(fail_on_change and (compared.changed or bool(compared.doubts)))
