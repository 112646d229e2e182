"""Which runs the Changes page compares. The address keeps the choice over a reload."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

import streamlit as st

from judgecheck_core.analysis.changes.comparison import compare
from judgecheck_core.analysis.changes.results import Comparison
from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.present.controls import CONTROLS
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_parts
from judgecheck_core.readers.runs import in_order, in_run, run_columns, split_runs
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
    given, uploads = st.session_state[key] or (), _uploads()
    files = dict(zip(told_apart([file.name for file in given]), given, strict=True))
    first, runs, new = not uploads, _choices()["runs"], []
    for name in in_order(list(files)):
        source = Source(files[name].name, files[name].getvalue())
        keys = (f"{_FILE}{name}" + f" ({n})" * (n > 1) for n in count(1))
        new.append(next(each for each in keys if uploads.get(each, source) == source))
        uploads[new[-1]] = source
    # A sample is no run of the user's, and several files need no help from the panel that is open.
    if first and len(new) > 1 and runs == [state.opened().key]:
        runs = []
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
    with _naming_the_remedy(any(each in _uploads() for each in choices["runs"])):
        with st.spinner("Reading the runs", show_time=True):
            panels = state.remembered("runs", [key, column], lambda: _panels(runs, column))
        rename = _matched_names(panels, choices["rename"])
        with st.spinner("Comparing the runs", show_time=True):
            return state.remembered(
                "comparison", [key, column, rename], lambda: compare(analyses_of(panels), rename)
            )


@contextmanager
def _naming_the_remedy(uploaded: bool) -> Iterator[None]:
    """The settings on the Load page are the open panel's, and not those of a file uploaded here."""
    try:
        yield
    except InputError as error:
        if not uploaded:
            raise
        raise InputError(
            message_of(error) + " To change how an uploaded run is read, upload it on the Load "
            "page, save it as a project, and choose that here."
        ) from error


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
