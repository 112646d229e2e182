"""Where a review stands: its queue, who said what, and which items are settled."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from judgecheck_core.analysis.view import View
from judgecheck_core.model import limits
from judgecheck_core.model.panel import THRESHOLD_LABELS, Panel
from judgecheck_core.model.results import Interval
from judgecheck_core.readers.spelling import bare_key, label_key, number
from judgecheck_core.review import plan as planning
from judgecheck_core.stats.consensus import CLASSES
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import mean
from judgecheck_core.stats.voting import credit
from judgecheck_core.workspace.store import (
    LABEL,
    SETTLE,
    SKIP,
    UNDO,
    Answer,
    Plan,
    Project,
    Stratum,
)


def open_items(panel: Panel) -> set[str]:
    """Uploaded truth is never overwritten, so those items are not for review."""
    return set(panel.items if panel.truth is None else panel.items[panel.truth.codes < 0])


def draw_strata(view: View, known: Iterable[Stratum], seed: int | None = None) -> list[Stratum]:
    """For the items that are in no stratum yet. Earlier strata stay frozen."""
    placed = {item for stratum in known for item in stratum.items}
    classes = zip(view.panel.items, view.consensus[0].tolist(), strict=True)
    fresh = {item: CLASSES[kind] for item, kind in classes if item not in placed}
    return planning.draw(fresh, np.random.default_rng(seed))


@dataclass(frozen=True, eq=False)
class Sample:
    """A plan applied to the panel as it is now."""

    panel: Panel
    plan: Plan
    drawn: list[Stratum]

    @cached_property
    def open(self) -> set[str]:
        return open_items(self.panel)

    @cached_property
    def strata(self) -> list[Stratum]:
        strata = [stratum.among(self.open) for stratum in self.drawn]
        return [stratum for stratum in strata if stratum.items]

    @cached_property
    def unplanned(self) -> int:
        return len(self.open) - sum(len(stratum.items) for stratum in self.strata)

    @cached_property
    def queue(self) -> list[str]:
        return planning.queue(self.strata, self.plan.budget, self.plan.splits_only)


def sample_of(project: Project, panel: Panel) -> Sample | None:
    criterion = panel.criterion or ""
    plan = project.plan(criterion)
    return Sample(panel, plan, project.strata(criterion)) if plan else None


class Progress:
    def __init__(self, sample: Sample, history: Iterable[Answer]) -> None:
        self.sample, panel = sample, sample.panel
        self.rulings: dict[str, Answer] = {}
        self._names: dict[str, str] = {}
        standing: dict[str, list[Answer]] = {}
        for answer in history:
            if answer.action == SETTLE:
                self.rulings[answer.item] = answer
                continue
            name = self._names.setdefault(answer.annotator.casefold(), answer.annotator)
            own = standing.setdefault(name, [])
            if answer.action != UNDO:
                own.append(answer)
            elif places := [n for n, each in enumerate(own) if each.item == answer.item]:
                del own[places[-1]]
        # {annotator: {item: their latest answer}}. Undoing a change brings the one before it back.
        self.answers = {name: {each.item: each for each in own} for name, own in standing.items()}
        self._latest = {name: own[-1].item for name, own in standing.items() if own}
        self._spellings = {label_key(label): label for label in panel.labels}

    def of(self, annotator: str) -> dict[str, Answer]:
        return self.answers.get(self._names.get(annotator.casefold(), ""), {})

    def last_item(self, annotator: str) -> str | None:
        return self._latest.get(self._names.get(annotator.casefold(), ""))

    def label(self, answer: Answer) -> str | None:
        """In the panel's spelling. None for a skip, or a label that the panel no longer has."""
        if answer.action not in (LABEL, SETTLE) or answer.label is None:
            return None
        score = (
            answer.label
            if self.sample.panel.continuous and number(answer.label) is not None
            else None
        )
        if answer.label in self.sample.panel.labels[: limits.LABELS]:
            return answer.label
        spellings = self._spellings
        return spellings.get(label_key(answer.label)) or spellings.get(
            bare_key(answer.label), score
        )

    @cached_property
    def votes(self) -> dict[str, dict[str, str]]:
        """{item: {annotator: label}}"""
        votes: dict[str, dict[str, str]] = defaultdict(dict)
        for annotator, own in self.answers.items():
            for item, answer in own.items():
                if item in self.sample.open and (label := self.label(answer)):
                    votes[item][annotator] = label
        return dict(votes)

    @cached_property
    def settled(self) -> dict[str, str]:
        """The owner's ruling, or else the label that all who answered agree on."""
        found = {
            item: next(iter(labels.values()))
            for item, labels in self.votes.items()
            if len(set(labels.values())) == 1
        }
        rulings = {item: self.label(ruling) for item, ruling in self.rulings.items()}
        return found | {
            item: label for item, label in rulings.items() if label and item in self.sample.open
        }

    @cached_property
    def conflicts(self) -> list[str]:
        return sorted(self.votes.keys() - self.settled.keys())

    @cached_property
    def unusable(self) -> int:
        """Answers on items or labels that the panel has lost, or that uploaded truth now covers."""
        return sum(
            answer.action != SKIP and (item not in self.sample.open or self.label(answer) is None)
            for own in (*self.answers.values(), self.rulings)
            for item, answer in own.items()
        )

    @cached_property
    def seen(self) -> set[str]:
        return {item for own in (*self.answers.values(), self.rulings) for item in own}

    @cached_property
    def weights(self) -> dict[str, float]:
        return planning.weights(self.sample.strata, self.settled, self.seen)

    def narrowing(self, view: View, steps: int = 8) -> list[Interval]:
        """The majority's accuracy after each part of the queue."""
        assert view.votes is not None
        done = [item for item in self.sample.queue if item in self.settled]
        rows = view.panel.items.get_indexer(pd.Index(done, dtype=str))
        truth = np.array(
            [view.votes.code(self._as_vote(self.settled[item], view)) for item in done], dtype=float
        )
        known = np.isfinite(truth)
        earned = np.full(len(done), np.nan)
        earned[known] = credit(view.counts[rows[known]].astype(float), truth[known].astype(int))
        found = []
        first = 2 * len(self.sample.strata)
        for size in (
            np.unique(np.linspace(first, len(done), steps).astype(int)) if len(done) > first else ()
        ):
            part = set(done[:size])
            weights = planning.weights(self.sample.strata, part, part | (self.seen - set(done)))
            mass = np.array([weights[item] for item in done[:size]])
            found.append(Resampler().interval(mean(earned[:size], (0, 1)), mass))
        return found

    def _as_vote(self, label: str, view: View) -> str | None:
        panel, threshold = view.panel, view.settings.threshold
        if view.drops_abstentions and label == panel.abstention:
            return None
        if panel.values is None or threshold is None:
            return label
        value = panel.values[panel.labels.index(label)] if label in panel.labels else float(label)
        return THRESHOLD_LABELS[int(value >= threshold)]
