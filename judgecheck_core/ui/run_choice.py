"""Which runs the Changes page compares. The address keeps the choice over a reload."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import streamlit as st

from judgecheck_core.analysis.changes.comparison import compare
from judgecheck_core.analysis.changes.results import Comparison
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_parts
from judgecheck_core.readers.runs import in_run, run_columns, split_runs
from judgecheck_core.runs import analyses_of, told_apart
from judgecheck_core.ui import catalogue, state, widgets
from judgecheck_core.ui.catalogue import Opened

_FILE = "file:"
_NEEDS_RUNS = Unavailable(
    "two or more runs: choose or upload them above, or open a panel that has a column for "
    "the run or the date"
)


def _choices() -> dict[str, Any]:
    """They start afresh with each panel that is opened."""
    opened = state.opened()
    kept: dict[str, dict[str, Any]] = st.session_state.setdefault("changes", {})
    if not kept:
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            given = json.loads(st.query_params["runs"])
            kept[opened.key] = {
                "runs": [str(each) for each in given["runs"]],
                "column": given["column"] and str(given["column"]),
                "rename": {str(old): str(new) for old, new in given["rename"].items()},
            }
    return kept.setdefault(opened.key, {"runs": [opened.key], "column": None, "rename": {}})


def _choose(**changes: Any) -> None:
    _choices().update(changes)


def choose_runs(keys: list[str]) -> None:
    _choose(runs=keys, column=None)


def _uploads() -> dict[str, Source]:
    files: dict[str, Source] = st.session_state.setdefault("changes:files", {})
    return files


@widgets.guarded
def _take_files(key: str) -> None:
    files = sorted(
        st.session_state[key] or (),
        key=lambda file: re.sub(r"\d+", lambda m: m[0].zfill(12), file.name),
    )
    first, runs = not _uploads(), _choices()["runs"]
    new = {
        f"{_FILE}{name}": Source(file.name, file.getvalue())
        for name, file in zip(told_apart([file.name for file in files]), files, strict=True)
    }
    _uploads().update(new)
    # A sample that is open is no run of the user's.
    runs = [key for key in runs if not (first and key.startswith(catalogue.SAMPLE))]
    choose_runs(list(dict.fromkeys([*runs, *new])))
    st.session_state["changes:uploader"] = st.session_state.get("changes:uploader", 0) + 1


def _open(key: str, borrow: bool) -> Opened:
    now = state.opened()
    if key == now.key:
        return now
    if key not in _uploads():
        return catalogue.open_offer(key, state.visitor())
    file = catalogue.from_sources(key, key.removeprefix(_FILE), [_uploads()[key]])
    return replace(file, settings=state.own_choices(now)) if borrow else file


def chosen_comparison() -> Comparison | Unavailable:
    """Draws the controls."""
    choices, now = _choices(), state.opened()
    titles = (
        {now.key: now.name}
        | catalogue.offers(state.visitor())
        | {key: f"{key.removeprefix(_FILE)} (uploaded)" for key in _uploads()}
    )
    if any(key not in titles for key in choices["runs"]):
        st.warning(
            "A run that was chosen is gone: an upload does not last past a reload. Upload "
            "it again, or save it as a project on the Load page."
        )
        _choose(runs=[key for key in choices["runs"] if key in titles])
    st.query_params["runs"] = json.dumps(choices, separators=(",", ":"))
    left, right = st.columns([3, 2], vertical_alignment="top")
    with left:
        widgets.bound(
            st.multiselect,
            "runs",
            choices["runs"],
            choose_runs,
            "Runs, oldest first",
            list(titles),
            format_func=titles.get,
            help="Two or more panels, or one that has a column for the run or the date.",
        )
    uploader = f"changes:upload:{st.session_state.get('changes:uploader', 0)}"
    right.file_uploader(
        "Add runs: a file or a zip for each",
        accept_multiple_files=True,
        key=uploader,
        on_change=_take_files,
        args=[uploader],
    )
    with left:
        borrow = any(key in _uploads() for key in choices["runs"]) and st.checkbox(
            widgets.said(f"Read the uploads with the settings of {now.name}"),
            now.key in choices["runs"],
            key=f"borrow:{now.key in choices['runs']}",
        )
        runs = [_open(key, borrow) for key in choices["runs"]]
        column = _column(runs[0], choices) if len(runs) == 1 else None
    if len(runs) < 2 and column is None:
        return _NEEDS_RUNS
    key = [
        [each.name, each.digest, each.settings.chosen(), each.project and each.project.revision()]
        for each in runs
    ]
    with st.spinner("Reading the runs", show_time=True):
        panels = state.remembered("runs", [key, column], lambda: _panels(runs, column))
    rename = _matched_names(panels, choices["rename"])
    with st.spinner("Comparing the runs", show_time=True):
        return state.remembered(
            "comparison", [key, column, rename], lambda: compare(analyses_of(panels), rename)
        )


def _column(of: Opened, choices: dict[str, Any]) -> str | None:
    def columns() -> tuple[list[str], list[str]]:
        parts = read_parts(of.sources, of.settings)[1]
        return run_columns(parts), [name for part in parts for name in part.table.columns]

    likely, every = state.remembered("columns", [of.digest, of.settings.format], columns)
    column: str | None = (
        choices["column"] if choices["column"] in every else next(iter(likely), None)
    )
    widgets.bound(
        st.selectbox,
        "run_key",
        column,
        lambda new: _choose(column=new),
        CONTROLS["run_key"],
        list(dict.fromkeys([*likely, *every])),
        index=None,
        placeholder="Choose a column",
    )
    return column


def _panels(runs: list[Opened], column: str | None) -> dict[str, Panel]:
    if column:
        (only,) = runs
        sources, settings = state.reviewed_sources(only), state.own_choices(only)
        return split_runs(read_parts(sources, settings)[1], settings, column)
    panels = {}
    for name, each in zip(told_apart([each.name for each in runs]), runs, strict=True):
        with in_run(name):
            panels[name] = state.reviewed_panel(each)
    return panels


def _matched_names(panels: dict[str, Panel], chosen: dict[str, str]) -> dict[str, str]:
    """A menu for each judge that goes while another comes."""
    together = [{name.casefold(): name for name in panel.rater_names} for panel in panels.values()]
    every = {key: name for own in together for key, name in own.items()}
    gone = {old for before, after in pairwise(together) for old in before.keys() - after.keys()}
    successors = {
        every[old]: [
            name
            for key, name in every.items()
            if not any({key, old} <= own.keys() for own in together)
        ]
        for old in sorted(gone)
    }
    successors = {old: names for old, names in successors.items() if names}
    if not successors or any(panel.crowd for panel in panels.values() if not panel.criteria):
        return {}
    rename = {old: new for old, new in chosen.items() if new in successors.get(old, ())}
    with st.expander(CONTROLS["rename"], expanded=True), st.container(horizontal=True):
        for old, names in successors.items():
            widgets.bound(
                st.selectbox,
                f"rename:{old}",
                rename.get(old),
                lambda new, old=old: _choose(rename=rename | {old: new or ""}),  # type: ignore[misc]
                widgets.said(f"{old} is now"),
                names,
                index=None,
                placeholder="Dropped",
                width=260,
            )
    return rename
