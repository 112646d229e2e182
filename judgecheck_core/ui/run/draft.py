"""The run that is being prepared. The server keeps it, so it outlasts a reload."""

import json
import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from judgecheck_core.judging.account import Caps
from judgecheck_core.judging.examples import Example, with_examples
from judgecheck_core.judging.improving import Lesson
from judgecheck_core.judging.roster import Roster
from judgecheck_core.judging.saved_run import Order, SavedRun
from judgecheck_core.readers.formats.sources import Source, read_file
from judgecheck_core.ui import options
from judgecheck_core.ui.run import shared
from judgecheck_core.workspace.store import Project

LABEL, SCORE, PAIR = "A label", "A score", "The better of two"
SAMPLE_FIELDS = ("policy",)
# In dollars. It covers a trial of some hundred calls, and a run that reaches it can be resumed.
USUAL_SPEND = 5.0
_SAMPLE = options.ROOT / "sample_panels" / "no-truth" / "items.csv"


@dataclass(frozen=True)
class Draft:
    name: str
    rubric: str
    judges: list[str]
    items: Source | None = None
    kind: str = LABEL
    labels: str = "pass,fail"
    scores: str = "1-5"
    show: list[str] = field(default_factory=lambda: list(SAMPLE_FIELDS))
    probing: bool = False
    follows: str | None = None
    calls: int | None = None
    # None is the user's own choice of no cap.
    spend: float | Literal["usual"] | None = "usual"
    # For improving a judge: its practice mistakes, the rubric before a draft, and what drafts cost.
    mistakes: list[dict[str, Any]] = field(default_factory=list)
    undrafted: str | None = None
    drafting_costs: tuple[float, ...] = ()
    # The run gets this id, so that two clicks on Start make one run.
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    def source(self) -> Source:
        return self.items or read_file(_SAMPLE)

    def order(self, roster: Roster) -> Order:
        return Order(
            self.name,
            self.source(),
            self.rubric,
            tuple(map(roster.judge, self.judges)),
            self.labels if self.kind == LABEL else None,
            self.scores if self.kind == SCORE else None,
            self.kind == PAIR,
            tuple(self.show),
            self.probing,
            self.follows,
        )

    def caps(self, roster: Roster) -> Caps:
        if self.spend != "usual":
            return Caps(self.calls, self.spend)
        judges = [roster.judge(name) for name in self.judges]
        # A cap on spend would fail a run that has a judge without prices.
        paid = all(each.priced for each in judges) and any(each.cost(1, 1) for each in judges)
        return Caps(self.calls, USUAL_SPEND if paid else None)


# One for each workspace, which all the owner's tabs share.
_drafts: dict[Path, Draft] = {}
_CHANGING = threading.Lock()


def _example_rubric() -> str:
    return (shared.SHIPPED / "rubric.md").read_text(encoding="utf-8")


def current(roster: Roster) -> Draft:
    """Without any judge that has left the judges file."""
    folder, names = options.workspace().folder, [judge.name for judge in roster.judges]
    with _CHANGING:
        if folder not in _drafts:
            _drafts[folder] = Draft(shared.runs().free_name("My run"), _example_rubric(), names)
        draft = _drafts[folder]
    return replace(draft, judges=[name for name in draft.judges if name in names])


def change(seen: Draft, **fields: Any) -> bool:
    """Saves these fields alone. False if another draft has taken the place of `seen`."""
    folder = options.workspace().folder
    with _CHANGING:
        if folder not in _drafts or _drafts[folder].id != seen.id:
            return False
        _drafts[folder] = replace(_drafts[folder], **fields)
        return True


def discard(seen: Draft) -> None:
    folder = options.workspace().folder
    with _CHANGING:
        if _drafts.get(folder, seen).id == seen.id:
            _drafts.pop(folder, None)


def another_version(run: SavedRun) -> None:
    order, caps = run.order(), run.caps()
    draft = Draft(
        shared.runs().free_name(order.name),
        order.rubric,
        [judge.name for judge in order.judges],
        order.items,
        PAIR if order.pairwise else SCORE if order.scores else LABEL,
        order.labels or Draft.labels,
        order.scores or Draft.scores,
        list(order.show),
        order.probing,
        order.follows if improved_by(order) else run.id,
        caps.calls,
        "usual" if caps.spend is None else caps.spend,
    )
    with _CHANGING:
        _drafts[options.workspace().folder] = draft
    shared.show_run(shared.NEW)


def with_items(items: Source, name: str) -> None:
    """From another page, which then leads here."""
    draft = current(shared.roster())
    change(draft, items=items, show=[], name=shared.runs().free_name(name))
    shared.show_run(shared.NEW)


def for_lesson(lesson: Lesson, examples: Sequence[Example], project: Project) -> None:
    """A run on the labelled items. It starts from the rubric that the judge ran with, if known."""
    runs, roster = shared.runs(), shared.roster()
    follows = json.dumps([project.id, lesson.analysis.panel.criterion, lesson.judge])
    own = (run for run in map(runs.get, runs.names()) if run and run.project_id() == project.id)
    rubric = next((run.order().rubric for run in own), current(roster).rubric)
    if (criterion := lesson.analysis.panel.criterion) and rubric == _example_rubric():
        rubric = f"# Task\n\nJudge the item on this criterion alone: {criterion}\n"
    names = [each.name for each in roster.judges]
    (items, show), (labels, scores) = lesson.labelled_items(), lesson.answers()
    draft = Draft(
        runs.free_name(f"{lesson.judge[:50]} improved"),
        with_examples(rubric, examples),
        [lesson.judge if lesson.judge in names else names[0]],
        items,
        SCORE if scores else LABEL,
        labels or Draft.labels,
        scores or Draft.scores,
        show,
        follows=follows,
        mistakes=lesson.mistakes(),
    )
    with _CHANGING:
        _drafts[options.workspace().folder] = draft
    shared.show_run(shared.NEW)


def improved_by(order: Order) -> tuple[str, str | None, str] | None:
    """The project, criterion and judge that a run is a new version of."""
    if not (order.follows or "").startswith("["):
        return None
    project, criterion, judge = json.loads(order.follows or "")
    return project, criterion, judge
