"""What one visitor has open, and the report on it."""

import json
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import streamlit as st

from judgecheck_core.analysis.state import Analysis, Memo, analyse
from judgecheck_core.model.declarations import Stage
from judgecheck_core.model.errors import JudgecheckError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.plan import stored_plan
from judgecheck_core.model.settings import DECLARED, Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.ui.access import Visitor
from judgecheck_core.ui.catalogue import UPLOAD, Opened, from_project

T = TypeVar("T")
_KEPT_OF_EACH_KIND = 4
TRUTH_FILE = "truth.json"


def remembered(kind: str, key: Any, compute: Callable[[], T]) -> T:
    """A small cache in the visitor's own session, so that nobody sees another's upload."""
    cache: OrderedDict[str, T] = st.session_state.setdefault(f"cache:{kind}", OrderedDict())
    name = json.dumps(key, sort_keys=True, default=str)
    if name not in cache:
        cache[name] = compute()
        while len(cache) > _KEPT_OF_EACH_KIND:
            cache.popitem(last=False)
    cache.move_to_end(name)
    return cache[name]


def visitor() -> Visitor:
    found: Visitor = st.session_state["visitor"]
    return found


def opened() -> Opened:
    found: Opened = st.session_state["opened"]
    return found


def switch_to(panel: Opened) -> None:
    st.session_state["opened"] = panel
    st.session_state.pop("criterion", None)
    if panel.kind == UPLOAD:
        st.session_state["upload"] = panel


def change(**options: Any) -> None:
    """The owner's choices about a saved project are saved with it, and so is the whole plan."""
    now = opened()
    rereading = any(DECLARED[name].stage is Stage.READING for name in DECLARED if name in options)
    now = replace(now, settings=(own_choices(now) if rereading else now.settings).changed(options))
    if now.project and visitor().owns:
        now = replace(now, settings=with_whole_plan(now)) if rereading else now
        if now.project and now.settings != opened().settings:
            now.project.save(now.settings)
    st.session_state["opened"] = now
    if now.kind == UPLOAD:
        st.session_state["upload"] = now


def own_choices(of: Opened) -> Settings:
    """Without the parts of a saved plan that only repeat the guess."""
    try:
        return replace(of.settings, plan=uploaded_panel(of).settings.plan)
    except JudgecheckError:
        return of.settings


def with_whole_plan(of: Opened) -> Settings:
    """For saving: a later release then reads the same files in the same way."""
    try:
        panel = uploaded_panel(of)
    except JudgecheckError:
        return of.settings
    whole = replace(of.settings, plan=stored_plan(panel.receipt.plan))
    remembered("panel", [of.digest, whole.of_stage(Stage.READING)], lambda: panel)
    return whole


def refresh() -> None:
    """Follow what the owner has saved since: a new upload, or other settings."""
    now = opened()
    if now.project is None:
        return
    saved = now.project.settings()
    if now.project.upload() != now.upload:
        st.session_state["opened"] = from_project(now.project)
    elif visitor().owns or saved != st.session_state.get("saved_settings", saved):
        st.session_state["opened"] = replace(now, settings=saved)
    st.session_state["saved_settings"] = saved


def uploaded_panel(of: Opened | None = None) -> Panel:
    """Without the review's labels."""
    now = of or opened()
    reading = now.settings.of_stage(Stage.READING)
    return remembered(
        "panel", [now.digest, reading], lambda: read_panel(now.sources, Settings(**reading))
    )


def review_truth() -> list[dict[str, Any]]:
    now = opened()
    project = now.project
    if project is None:
        return []
    key = [now.key, now.digest, now.settings.of_stage(Stage.READING), project.revision()]
    return remembered("truth", key, lambda: truth_rows(project, uploaded_panel()))


def whole_analysis(of: Opened | None = None, reviewed: bool = True) -> Analysis:
    """The review's truth is read as a file, as the command would read it."""
    now = of or opened()
    rows = review_truth() if reviewed and of is None else []
    figures = now.settings.of_stage(Stage.READING, Stage.ANALYSIS)

    def panel() -> Panel:
        sources = [source for source in now.sources if source.role != "truth"]
        truth = Source(TRUTH_FILE, truth_json(rows), "truth")
        return read_panel([*sources, truth], Settings(**now.settings.of_stage(Stage.READING)))

    def build() -> Analysis:
        return analyse(panel() if rows else uploaded_panel(now), Settings(**figures))

    revision = [now.key, now.project.revision()] if rows and now.project else None
    return remembered("analysis", [now.digest, figures, revision], build).concluding(now.settings)


def criterion_of(panel: Panel) -> str:
    """Until one is chosen, the one with the most ratings."""
    chosen, parts = str(st.session_state.get("criterion")), panel.criteria
    return chosen if chosen in parts else max(parts, key=lambda n: parts[n].ratings_per_item.sum())


def analysis(of: Opened | None = None, reviewed: bool = True) -> Analysis:
    """On the chosen criterion, where there are several."""
    whole = whole_analysis(of, reviewed)
    return whole.criteria[criterion_of(whole.panel)] if whole.criteria else whole


def kept(make: Callable[[Analysis], T], of: Analysis) -> T:
    """A chart or a table that is slow to make, for as long as its analysis is in use."""
    made: WeakKeyDictionary[Memo, dict[object, Any]]
    made = st.session_state.setdefault("cache:exhibits", WeakKeyDictionary())
    own = made.setdefault(of.memo, {})
    if make not in own:
        own[make] = make(of)
    exhibit: T = own[make]
    return exhibit


def kept_raters(panel: Panel) -> tuple[str, ...]:
    globs = opened().settings.raters
    return panel.matching(globs) if globs else panel.rater_names
