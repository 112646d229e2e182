"""`compare`: what changed from run to run."""

from pathlib import Path
from typing import Any

import click

from judgecheck_core.cli.options import OUTPUTS, PATHS, READING, REPORTING, chosen, flags
from judgecheck_core.cli.output import emit, say
from judgecheck_core.model.errors import InputError
from judgecheck_core.present.render.json_report import to_json
from judgecheck_core.present.render.text import as_markdown, as_text
from judgecheck_core.present.topics.changes import change_sentence, comparison_outline
from judgecheck_core.runs import compare_runs
from judgecheck_core.workspace.outputs import write_whole

_OF_REPORT = (
    "positive_label",
    "better",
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
@click.option("--run-key", metavar="FIELD", help="The column that names each row's run or date.")
@click.option(
    "--rename",
    metavar="OLD=NEW",
    multiple=True,
    help="A judge that goes by another name in a later run. Repeatable.",
)
@click.option("--fail-on-change", is_flag=True, help="Gate: exit with 1 if the last run changed.")
@flags(READING | {name: REPORTING[name] for name in _OF_REPORT})
def compare(
    paths: tuple[Path, ...],
    run_key: str | None,
    rename: tuple[str, ...],
    fail_on_change: bool,
    **given: Any,
) -> int:
    """Did the judges change, or the outputs? Give runs, oldest first, or one file of them."""
    if wrong := [pair for pair in rename if not all(pair.partition("=")[::2])]:
        raise InputError(f"--rename takes OLD=NEW, not {wrong[0]!r}.")
    # A settings file may name the outputs of `report`, which these must not overwrite.
    options = {name: value for name, value in chosen(given).items() if name not in OUTPUTS}
    renamed = dict(pair.split("=", 1) for pair in rename)
    compared = compare_runs(list(paths), run_key=run_key, rename=renamed, **options)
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
    return int(fail_on_change and compared.changed)
