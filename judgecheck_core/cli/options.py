"""The flags that name settings, and the panel that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import CHOICES, flag
from judgecheck_core.readers.formats.config import read_config, read_json_object
from judgecheck_core.readers.layouts.detect import FORMATS
from judgecheck_core.readers.load import load_panel

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(dir_okay=False, path_type=Path)
PATHS = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
_SWITCH: dict[str, Any] = {"is_flag": True, "default": None}
_FILE: dict[str, Any] = {"type": FILE}
_KEY: dict[str, Any] = {"metavar": "COLUMN"}

# name: (help, how click reads it)
READING: dict[str, tuple[str, dict[str, Any]]] = {
    "config": ("Settings in TOML, under the names of these flags. Flags win.", _FILE),
    "truth": ("A table of true labels, with optional weights.", _FILE),
    "items": ("A table of the items' text and fields.", _FILE),
    "item_key": ("The column, or columns a,b, that name the item. Dots reach into JSON.", _KEY),
    "judge_key": ("The column that names the rater.", _KEY),
    "label_key": ("The column of labels; or a,b,c for a column per rater or criterion.", _KEY),
    "truth_key": ("The column of true labels.", _KEY),
    "criterion_key": ("The column that names the criterion, or none.", _KEY),
    "criterion": ("Read this criterion alone.", {"metavar": "NAME"}),
    "format": (f"Instead of a guess: {', '.join(FORMATS)}.", {"metavar": "NAME"}),
    "map": (
        "Rename a label; FROM= makes it no verdict. Repeatable.",
        {"metavar": "FROM=TO", "multiple": True},
    ),
    "duplicates": ("What to do when a rater gives an item two labels.", {}),
    "strict": ("Stop at an unreadable row or a label outside --labels.", _SWITCH),
    "labels": ("The label set, in order.", {"metavar": "A,B,C"}),
    "scale": ("What the labels are. Default: nominal.", {}),
    "threshold": ("Scores at or above this are a pass.", {"type": float}),
    "abstain": ("The label that means 'cannot say'.", {"metavar": "LABEL"}),
    "abstain_as": ("How abstentions count. Default: category.", {}),
    "raters": ("Keep only these raters. Repeatable.", {"metavar": "GLOB", "multiple": True}),
    "humans": ("These raters are people. Repeatable.", {"metavar": "GLOB", "multiple": True}),
}
REPORTING: dict[str, tuple[str, dict[str, Any]]] = {
    "positive_label": ("The label that recall and precision are about.", {"metavar": "LABEL"}),
    "groups": ("JSON that maps each rater to a group.", _FILE),
    "truth_from_humans": ("Use the people's plurality as truth.", _SWITCH),
    "epsilon": (
        "The judge's handicap in the alternative annotator test. Default: 0.1.",
        {"type": float},
    ),
    "by": ("Report on each value of this item field.", {"metavar": "FIELD"}),
    "cluster": ("Items that share this field are resampled together.", {"metavar": "FIELD"}),
    "truth_sample": ("How the items with truth were chosen. Default: random.", {}),
    "prices": ("JSON that maps each rater to a price, for --advice.", _FILE),
    "intervals": ("Add 95% intervals. A gate implies this.", _SWITCH),
    "interval_method": ("Default: calibrated.", {}),
    "draws": ("Bootstrap draws. Default: 1000.", {"type": int}),
    "seed": ("Default: 0.", {"type": int}),
    "fail_under": (
        "Gate: Fleiss' kappa and alpha must reach this.",
        {"type": float, "metavar": "K"},
    ),
    "min_effective": (
        "Gate: the effective judges must reach this.",
        {"type": float, "metavar": "N"},
    ),
    "min_coverage": (
        "Gate: each judge needs verdicts on this share of items.",
        {"type": float, "metavar": "SHARE"},
    ),
    "gate_on": ("Gate on the estimate (the default), or on its interval's lower bound.", {}),
    "check": ("Gate: recompute this saved report, and fail if a figure moved.", _FILE),
    "json": ("Print the JSON report.", _SWITCH),
    "no_items": ("Leave out the lists of items.", _SWITCH),
    "advice": ("Add the best vote, its labels and the best smaller panel.", _SWITCH),
    "markdown": ("Also write Markdown, for a pull request or a CI summary.", _FILE),
    "html": ("Also write one self-contained HTML file.", _FILE),
}


def flags(table: dict[str, tuple[str, dict[str, Any]]]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for name, (text, how) in reversed(table.items()):
            choice: dict[str, Any] = (
                {"type": click.Choice(CHOICES[name])} if name in CHOICES else {}
            )
            command = click.option(flag(name), name, help=text, **how, **choice)(command)
        return command

    return decorate


def chosen(given: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given, on top of the settings file."""
    options = {name: value for name, value in given.items() if value is not None and value != ()}
    if config := options.pop("config", None):
        options = read_config(config) | options
    for name in ("groups", "prices"):
        if isinstance(options.get(name), Path):
            options[name] = read_json_object(options[name])
    return options


def panel_of(paths: tuple[Path, ...], given: dict[str, Any]) -> Panel:
    """For the commands that share a settings file with `report`, and none of its outputs."""
    options = chosen(given)
    return load_panel(
        list(paths),
        **{k: v for k, v in options.items() if k not in ("json", "markdown", "html", "check")},
    )
