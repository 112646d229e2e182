"""The public way to compare runs."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from judgecheck_core.analysis.changes.comparison import compare
from judgecheck_core.analysis.changes.following import matching_note
from judgecheck_core.analysis.changes.results import Comparison
from judgecheck_core.analysis.overall import analyse_as_asked
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError, SeveralRuns
from judgecheck_core.model.messages import flag
from judgecheck_core.model.options import Options
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.steps import counted
from judgecheck_core.readers.load import Data, Location, collect, read_parts
from judgecheck_core.readers.run_names import in_order
from judgecheck_core.readers.runs import in_run, read_runs, scores_beside, split_runs
from judgecheck_core.report import Report, build_report

OneRun = Panel | Report | Data
_Reader = Callable[[Settings], dict[str, Panel]]


def compare_runs(
    runs: Sequence[OneRun] | Mapping[str, OneRun] | Location | pd.DataFrame,
    *,
    truth: Data | None = None,
    items: Location | pd.DataFrame | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """What changed from run to run, and whether a judge or the outputs are the cause.

    `runs` is a list, oldest first, or `{name: run}`. A run is a panel, a report, or what
    `load_panel` reads. One file or DataFrame is split by its run or date column, or by `run_key`.
    `rename` is `{old name: new name}` for judges. `truth`, `items` and the options serve all runs.
    """
    given: list[Any] = list(runs) if isinstance(runs, list | tuple) else [runs]
    notes: list[str] = []
    if isinstance(runs, Mapping) or (len(given) != 1 and not options.get("run_key")):
        named = runs if isinstance(runs, Mapping) else dict(zip(_names(given), given, strict=True))
        if all(isinstance(each, str | os.PathLike) for each in given) and _as_globbed(list(named)):
            named = {name: named[name] for name in in_order(list(named))}
            notes = [f"The runs came in alphabetical order. They are read as {', '.join(named)}."]
        limits.refuse_over(limits.RUNS, len(named), "runs")
        read, settings = _reader({str(n): run for n, run in named.items()}, truth, items, options)
    elif any(isinstance(each, Panel | Report) for each in given):
        raise InputError("Give two or more panels, or the file or DataFrame that has a run column.")
    else:
        sources, settings, tables, _ = collect(given, truth, items, options)
        read = partial(split_runs, read_parts(sources, settings, tables)[1])
    try:
        panels, scores = with_scores(read, settings)
    except SeveralRuns:
        # A file of the runs so far, and another of the latest.
        if isinstance(runs, Mapping) or not all(isinstance(e, str | os.PathLike) for e in given):
            raise
        sources, settings, tables, _ = collect(given, truth, items, options)
        read = partial(split_runs, read_parts(sources, settings, tables)[1])
        (panels, scores), notes = with_scores(read, settings), []
    parts = [part for panel in panels.values() for part in (panel.criteria.values() or [panel])]
    if truth is not None and not any(part.truth for part in parts):
        raise InputError(flag("truth") + ": no id in it matches an item of any run.")
    compared = compare(analyses_of(panels), settings, analyses_of(scores))
    return replace(compared, findings=(*map(matching_note, notes), *compared.findings))


def with_scores(read: _Reader, settings: Settings) -> tuple[dict[str, Panel], dict[str, Panel]]:
    """The runs, and the same again by any score that stands beside their verdicts."""
    panels = read(settings)
    beside = {scores_beside(each) for each in panels.values()}
    if len(beside) == 1 and (columns := beside.pop()) and not settings.label_key:
        # The truth is in verdicts, and so may not fit. The verdicts are compared all the same.
        with suppress(InputError):
            scores = read(replace(settings, label_key=columns, plan={}))
            written = {name: replace(each.as_given, truth=None) for name, each in scores.items()}
            if all(each.values is not None and not each.criteria for each in written.values()):
                return panels, written
    return panels, {}


def _as_globbed(names: list[str]) -> bool:
    """A shell puts run10 before run9, and "new" before "old"."""
    return names == sorted(names) != in_order(names)


def _names(runs: Sequence[OneRun]) -> list[str]:
    """Told apart by their folders or, failing that, by their places."""
    paths = [Path(run).resolve() if isinstance(run, str | os.PathLike) else None for run in runs]
    names = [
        (path.name if path.is_dir() else path.stem)
        if path
        else getattr(getattr(run, "panel", run), "name", "")
        for run, path in zip(runs, paths, strict=True)
    ]
    names = [
        name if isinstance(name, str) and name not in ("", "panel") else f"run {n}"
        for n, name in enumerate(names, 1)
    ]
    if len(set(names)) < len(names) and all(paths):
        names = [
            f"{path.parent.name}/{name}" for path, name in zip(paths, names, strict=True) if path
        ]
    return told_apart(names)


def told_apart(names: Sequence[str]) -> list[str]:
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]


def _reader(
    runs: Mapping[str, OneRun], truth: Any, items: Any, options: Mapping[str, Any]
) -> tuple[_Reader, Settings]:
    ready, parts = {}, {}
    settings = Settings().changed({n: v for n, v in options.items() if n != "config"})
    for name, run in counted(runs.items(), "Opening run"):
        if not isinstance(run, Panel | Report):
            sources, settings, tables, _ = collect(run, truth, items, options)
            parts[name] = read_parts(sources, settings, tables)[1]
        elif truth is not None or items is not None:
            raise InputError("A panel has its truth and items already: give those to load_panel.")
        else:
            panel = replace(run.panel, settings=run.settings) if isinstance(run, Report) else run
            ready[name] = replace(
                panel, settings=analysis_of(build_report(panel, **options)).settings
            )

    def read(chosen: Settings) -> dict[str, Panel]:
        panels = ready | read_runs(parts, chosen)
        return {name: panels[name] for name in runs}

    return read, settings


def analyses_of(panels: Mapping[str, Panel]) -> dict[str, Analysis]:
    """A rater who is to be left out need not be in every run."""
    analyses = {}
    for name, panel in panels.items():
        lists: dict[str, Any] = {
            setting: tuple(
                glob
                for glob in getattr(panel.settings, setting)
                if panel.matching((glob,))
                or not any(each.matching((glob,)) for each in panels.values())
            )
            or (getattr(panel.settings, setting) if setting == "raters" else ())
            for setting in ("raters", "leave_out", "humans")
        }
        with in_run(name):
            analyses[name] = analyse_as_asked(panel, replace(panel.settings, by=None, **lists))
    return analyses
