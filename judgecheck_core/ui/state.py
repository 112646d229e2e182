"""What one visitor has open, and the report on it."""

import json
import re
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import streamlit as st

from judgecheck_core.analysis.overall import analyse_as_asked, every_part
from judgecheck_core.analysis.state import Analysis, Memo
from judgecheck_core.analysis.view import left_out_raters
from judgecheck_core.model.declarations import Stage
from judgecheck_core.model.errors import InputError, JudgecheckError, StoreError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.plan import stored_plan
from judgecheck_core.model.settings import DECLARED, Settings
from judgecheck_core.model.steps import step
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.ui import address
from judgecheck_core.ui import options as server
from judgecheck_core.ui.access import Visitor
from judgecheck_core.ui.catalogue import UPLOAD, Opened, from_project, memory
from judgecheck_core.workspace.memory import remembering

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
    recalled, before = memory(visitor()), st.session_state.get("opened")
    if (before.key if before else st.query_params.get("panel", panel.key)) != panel.key:
        address.leave_panel()
    st.session_state.update(
        opened=panel,
        saved_settings=panel.settings if panel.project else recalled.settings.get(panel.known_as),
    )
    if panel.kind == UPLOAD:
        st.session_state["upload"] = panel
    if panel.project and visitor().owns:
        # A project still opens in a workspace that cannot be written.
        with suppress(StoreError), remembering(server.workspace().folder) as kept:
            kept.last_project = panel.project.id


def choose_criterion(name: str) -> None:
    """A tab whose address names none opens on the one that was chosen last."""
    address.put("criterion", "", name)
    known_as = opened().known_as
    if visitor().owns:
        with remembering(server.workspace().folder) as kept:
            kept.criteria[known_as] = name


def change(**options: Any) -> None:
    """The owner's choices are saved: a project's with it, and with its whole plan."""
    seen = opened().settings
    # Another tab may have saved a choice since this one was drawn.
    refresh()
    before, owns = opened(), visitor().owns
    options |= {
        name: merged(getattr(seen, name), new, getattr(before.settings, name))
        for name, new in options.items()
        if name in DECLARED and name != "plan"
    }
    rereading = any(DECLARED[name].stage is Stage.READING for name in DECLARED if name in options)
    settings = own_choices(before) if rereading else before.settings
    now = replace(before, settings=settings.changed(options))
    if before.project and owns:
        now = replace(now, settings=with_whole_plan(now)) if rereading else now
        if now.settings != before.settings:
            before.project.save(now.settings)
    try:
        if owns and not now.project:
            _remember_choices(now)
    finally:
        st.session_state["opened"] = now
    if now.kind == UPLOAD:
        st.session_state["upload"] = now


def merged(seen: Any, new: Any, now: Any) -> Any:
    """Of a list or a mapping, only the entries that this tab changed replace the present ones."""
    if now != seen and isinstance(new, Mapping) and isinstance(now, Mapping):
        own = {key: value for key, value in new.items() if (key, value) not in seen.items()}
        return {key: value for key, value in now.items() if key in new or key not in seen} | own
    if now != seen and isinstance(new, list | tuple) and isinstance(now, tuple):
        return [*merged(*map(dict.fromkeys, (seen, new, now)))]
    return new


def _remember_choices(of: Opened) -> None:
    given = asdict(of.given)
    chosen = {name: value for name, value in asdict(of.settings).items() if value != given[name]}
    with remembering(server.workspace().folder) as kept:
        kept.settings[of.known_as] = chosen


def left_out(panel: Panel) -> tuple[str, ...]:
    return left_out_raters(panel, opened().settings)


def leave_out(names: Sequence[str]) -> None:
    """By naming them and not the others, so that a judge who joins later is in."""
    if set(uploaded_panel().rater_names) <= set(names):
        raise InputError("Keep at least one rater.")
    change(raters=None, leave_out=names)


def _among(panel: Panel, settings: Settings) -> Settings:
    """A rater who is no longer in the files needs no leaving out."""
    present = tuple(name for name in settings.leave_out if panel.matching((name,)))
    return replace(settings, leave_out=present)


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
    whole = replace(_among(panel, of.settings), plan=stored_plan(panel.receipt.plan))
    remembered("panel", [of.digest, whole.of_reading()], lambda: panel)
    return whole


def refresh() -> None:
    """Follow what the owner has saved since: a new upload, another name, or other settings."""
    now = opened()
    if now.project is None:
        chosen = memory(visitor()).settings.get(now.known_as)
        if chosen is not None and chosen != st.session_state.get("saved_settings"):
            now = replace(now, settings=now.given.changed(chosen))
            st.session_state.update(opened=now, saved_settings=chosen)
        return
    saved, name = now.project.settings(), now.project.name()
    if now.project.upload() != now.upload:
        now = from_project(now.project)
    elif visitor().owns or saved != st.session_state.get("saved_settings", saved):
        now = replace(now, settings=saved)
    st.session_state.update(opened=replace(now, name=name), saved_settings=saved)


def uploaded_panel(of: Opened | None = None) -> Panel:
    """Without the review's labels."""
    now = of or opened()
    reading = now.settings.of_reading()
    return remembered(
        "panel", [now.digest, reading], lambda: read_panel(now.sources, Settings(**reading))
    )


def review_truth() -> list[dict[str, Any]]:
    now = opened()
    project = now.project
    if project is None:
        return []
    key = [now.key, now.digest, now.settings.of_reading(), project.revision()]
    return remembered("truth", key, lambda: truth_rows(project, uploaded_panel()))


def whole_analysis(reviewed: bool = True) -> Analysis:
    """The review's truth is read as a file, as the command would read it."""
    now = opened()
    rows = review_truth() if reviewed else []
    figures = now.settings.of_stage(Stage.READING, Stage.ANALYSIS, Stage.COMPARING)

    def build() -> Analysis:
        reading = Settings(**now.settings.of_reading())
        read = read_panel(_with_truth(now, rows), reading) if rows else uploaded_panel(now)
        return analyse_as_asked(read, _among(read, Settings(**figures)))

    revision = [now.key, now.project.revision()] if rows and now.project else None
    return remembered("analysis", [now.digest, figures, revision], build).concluding(now.settings)


def _with_truth(of: Opened, rows: list[dict[str, Any]]) -> list[Source]:
    sources = [source for source in of.sources if source.role != "truth"]
    return [*sources, Source(TRUTH_FILE, truth_json(rows), "truth")]


def reviewed_sources(of: Opened) -> Sequence[Source]:
    """The files of any panel on offer, with its review's truth."""
    reviewed = of.project and of.project.revision()[0]
    rows = truth_rows(of.project, uploaded_panel(of)) if of.project and reviewed else []
    return _with_truth(of, rows) if rows else of.sources


def reviewed_panel(of: Opened) -> Panel:
    """With its own settings. It is not kept."""
    panel = read_panel(reviewed_sources(of), Settings(**of.settings.of_reading()))
    figures = of.settings.of_stage(Stage.ANALYSIS)
    return replace(panel, settings=_among(panel, replace(panel.settings, **figures)))


def criteria_on_offer(whole: Analysis) -> dict[str, Analysis]:
    """Empty where there is nothing to choose."""
    parts = {name or "lines": part for name, part in every_part(whole).items()}
    return parts if len(parts) > 1 else {}


def criterion_of(parts: Mapping[str, Analysis]) -> str:
    """Until one is chosen, the one with the most ratings."""
    chosen = address.get("criterion")
    if chosen not in parts:
        chosen = memory(visitor()).criteria.get(opened().known_as)
    if chosen is None or chosen not in parts:
        chosen = max(parts, key=lambda n: parts[n].panel.ratings_per_item.sum())
    address.put("criterion", "", chosen)
    return chosen


def uploaded_criterion() -> Panel:
    """The whole answer is no part of the files, so the first criterion stands in for it."""
    whole = uploaded_panel()
    name = analysis(reviewed=False).panel.criterion or ""
    return whole.criteria.get(name) or next(iter(whole.criteria.values()), whole)


def analysis(reviewed: bool = True) -> Analysis:
    """On the chosen criterion, where there are several."""
    whole = whole_analysis(reviewed)
    parts = criteria_on_offer(whole)
    return parts[criterion_of(parts)] if parts else whole


def kept(make: Callable[[Analysis], T], of: Analysis) -> T:
    """A chart or a table that is slow to make, for as long as its analysis is in use."""
    made: WeakKeyDictionary[Memo, dict[object, Any]]
    made = st.session_state.setdefault("cache:exhibits", WeakKeyDictionary())
    own = made.setdefault(of.memo, {})
    if make not in own:
        with step("Drawing the page"):
            own[make] = make(of)
    exhibit: T = own[make]
    return exhibit


def file_of_the_criterion(file: str) -> str:
    """For a download that is on the chosen criterion alone."""
    name = address.get("criterion")
    return re.sub(r"\W+", "-", name)[:60] + f"-{file}" if name else file
