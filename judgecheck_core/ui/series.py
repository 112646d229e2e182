"""The open panel as a series of runs: comparing them, and adding one."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from pathlib import PurePosixPath

import streamlit as st

from judgecheck_core.analysis.changes.aligned import again_id
from judgecheck_core.analysis.changes.comparison import compare
from judgecheck_core.analysis.changes.results import Comparison
from judgecheck_core.model.errors import InputError, JudgecheckError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.settings import DECLARED, Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_parts
from judgecheck_core.readers.run_names import in_order
from judgecheck_core.readers.runs import NoRuns, run_columns, spans_days, split_runs
from judgecheck_core.runs import analyses_of, with_scores
from judgecheck_core.ui import catalogue, state, widgets
from judgecheck_core.ui.load import files
from judgecheck_core.workspace import filing

_NEEDS_RUNS = Unavailable(
    "two or more runs: add them above, or open a panel that has a column for the run or the date"
)
_Runs = tuple[dict[str, Panel], dict[str, Panel]]


def _read() -> _Runs:
    """Empty where the panel has no runs."""
    now = state.opened()
    # What only repeats the guess for the pooled runs would not fit a single one.
    settings = replace(
        state.own_choices(now), rename={}, fixed_judges=False, accept_change=(), by=None
    )

    def read() -> _Runs:
        try:
            parts = read_parts(state.reviewed_sources(now), settings)[1]
            return with_scores(partial(split_runs, parts), settings)
        except NoRuns:
            return {}, {}

    key = [now.digest, settings.chosen(), now.project and [now.key, now.project.revision()]]
    return state.remembered("runs", key, read)


def comparison() -> Comparison | Unavailable:
    """Draws the controls."""
    now = state.opened()
    with st.expander("Add a run, or say how the runs are told apart", expanded=not _has_runs()):
        left, right = st.columns(2)
        with left:
            _column_menu()
            if state.visitor().project is None:
                _project_menu()
        if state.visitor().project is None:
            key = f"add runs:{now.key}:{now.digest}"
            right.file_uploader(
                "Add runs: a file or a zip for each",
                accept_multiple_files=True,
                key=key,
                on_change=_take_files,
                args=[key],
            )
    panels, scores = _read()
    if len(panels) < 2:
        return _NEEDS_RUNS
    accepted = tuple(each for each in now.settings.accept_change if each in panels)
    settings = replace(now.settings, rename=_matched_names(panels), accept_change=accepted)
    return state.remembered(
        "comparison",
        [now.digest, now.project and [now.key, now.project.revision()], settings.chosen()],
        lambda: compare(analyses_of(panels), settings, analyses_of(scores)),
    )


def _has_runs() -> bool:
    with suppress(JudgecheckError):
        return len(_read()[0]) > 1
    return False


def _column_menu() -> None:
    now = state.opened()

    def columns() -> tuple[list[str], list[str]]:
        parts = read_parts(now.sources, now.settings)[1]
        return run_columns(parts), [name for part in parts for name in part.table.columns]

    likely, every = state.remembered("columns", [now.digest, now.settings.format], columns)
    widgets.choice("run_key", [*likely, *every], next(iter(likely), "Choose a column"))


def _project_menu() -> None:
    now, offers = state.opened(), catalogue.offers(state.visitor())
    own = [key for key in offers if key != now.key and not key.startswith(catalogue.SAMPLE)]

    def take(key: str) -> None:
        other = catalogue.open_offer(key, state.visitor())
        add_runs({other.name: list(state.reviewed_sources(other))}, f"{now.opening}:{key}")

    if own:
        label, name = "Or add another panel, with its labels", f"add panel:{now.digest}"
        widgets.bound(st.selectbox, name, None, take, label, own, format_func=offers.get)


@widgets.guarded
def _take_files(key: str) -> None:
    given = st.session_state[key] or []
    runs: dict[str, list[Source]] = {}
    for file in given:
        name = _free(PurePosixPath(file.name).stem, list(runs))
        runs[name] = [Source(file.name, file.getvalue())]
        files.require_data(runs[name])
    if runs:
        add_runs({name: runs[name] for name in in_order(list(runs))}, given[0].file_id)


def _free(name: str, taken: list[str]) -> str:
    name = name.replace("/", "-").strip(". ") or "run"
    names = (name + f" ({n})" * (n > 1) for n in count(1))
    return next(each for each in names if each not in taken)


def _files_span_days(added: dict[str, list[Source]]) -> bool:
    """As weekly sheets with a date for each item do. Then a file is a run, as for the command."""
    now, days = state.opened(), list(_read()[0].values())
    if now.settings.run_key or days[0].items.isin(days[1].items).any():
        return False
    every = (now.sources, *added.values())
    return all(spans_days(read_parts(each, state.own_choices(now))[1]) for each in every)


def add_runs(runs: dict[str, list[Source]], occasion: str) -> None:
    """To the open series. A panel that is none stays as it is, and a new project takes the runs."""
    state.refresh()
    now = state.opened()
    spanning = not now.settings.run_folders and _has_runs() and _files_span_days(runs)
    if now.settings.run_folders or (_has_runs() and not spanning):
        sources, settings = filing.unpacked(now.sources), now.settings
        taken = [*settings.run_folders, *(_read()[0] if _has_runs() else ())]
    else:
        # A sample is no run of the user's, and several files need no first run.
        added = filing.contents([file for own in runs.values() for file in own])
        baseline = spanning and not filing.contents(now.sources) <= added
        joins = (len(runs) == 1 or baseline) and now.kind != catalogue.SAMPLE
        first = PurePosixPath(now.name).stem
        runs = ({first: list(state.reviewed_sources(now))} if joins else {}) | {
            _free(name, [first] * joins): own for name, own in runs.items()
        }
        settings = replace(state.own_choices(now), plan={}) if joins else Settings()
        sources, taken = [], []
    folders = list(settings.run_folders)
    for name, own in runs.items():
        if name in taken and filing.contents(own) <= filing.contents(sources):
            raise InputError(f"{name} is already among the runs, so nothing was added.")
        known = list(_read()[0]) if taken and _has_runs() else []
        again = known and any(again_id(known[0], "").encode() in file.data for file in own)
        folders.append(known[-1] if again else _free(name, [*taken, *folders]))
        sources += filing.in_run_folder(folders[-1], own)
    settings = replace(settings, run_folders=tuple(dict.fromkeys(folders)))
    if taken:
        files.put(sources, (), occasion, settings)
    else:
        files.open_with(f"Runs from {folders[0]}", sources, settings, occasion)


def _matched_names(panels: dict[str, Panel]) -> dict[str, str]:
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
    rename = {
        old: new
        for old, new in state.opened().settings.rename.items()
        if new in successors.get(old, ())
    }
    with st.expander(DECLARED["rename"].control, expanded=True), st.container(horizontal=True):
        for old, names in successors.items():
            widgets.bound(
                st.selectbox,
                f"rename:{old}",
                rename.get(old),
                partial(_rename, old),
                widgets.said(f"{old} is now"),
                names,
                index=None,
                placeholder="Dropped",
                width=260,
            )
    return rename


def _rename(old: str, new: str | None) -> None:
    others = {name: to for name, to in state.opened().settings.rename.items() if name != old}
    state.change(rename=others | ({old: new} if new else {}))
