"""A review plan for a team that labels in another tool."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from judgecheck_core.analysis.view import View
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.ratings import SKIPPED
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.review import plan as planning
from judgecheck_core.review.drawing import AIMS, class_chances, draw_strata
from judgecheck_core.workspace.store import Plan


class ReviewPlan:
    """Which items to label, in order. Any first part of them is a fair sample too."""

    items: tuple[str, ...]
    """The items' ids, in the order in which to label them."""

    def __init__(self, view: View, budget: int, aim: str) -> None:
        if isinstance(budget, bool) or not hasattr(budget, "__index__") or budget < 1:
            raise InputError(f"The budget is a whole number of items from 1 up, not {budget!r}.")
        if aim not in AIMS:
            raise InputError(f"The aim is {' or '.join(AIMS)}, not {aim!r}.")
        self._strata = draw_strata(view, (), view.settings.seed)
        self._criterion = view.panel.criterion
        plan = Plan(int(budget), chances=class_chances(view, aim))
        self.items = tuple(planning.queue(self._strata, plan))

    def __repr__(self) -> str:
        return f"<ReviewPlan: {len(self.items)} items>"

    def truth(self, labels: Mapping[Any, Any]) -> pd.DataFrame:
        """`{item: label}` as the truth for `load_panel`: item, label and weight.

        An item whose label is None was skipped, and the intervals allow for any label on it. The
        frame then has the column `origin` too. One that is left out was not reached.
        """
        given = {text(item): label for item, label in labels.items() if text(label)}
        known = {item for stratum in self._strata for item in stratum.items}
        if strangers := sorted(given.keys() - known):
            raise InputError(f"The panel has no item {strangers[0]!r}.")
        weights = planning.weights(self._strata, given, {*self.items, *given})
        rows = [item for item in dict.fromkeys([*self.items, *given]) if item in given]
        columns = {
            "item": rows,
            "label": [given[item] for item in rows],
            "weight": [weights[item] for item in rows],
        }
        frame = pd.DataFrame(columns)
        if skipped := sorted((known & set(map(text, labels))) - given.keys()):
            asked = {*given, *skipped}
            mass = planning.weights(self._strata, asked, {*self.items, *asked})
            skips = {"item": skipped, "weight": [mass[item] for item in skipped], "origin": SKIPPED}
            frame = pd.concat([frame, pd.DataFrame(skips)], ignore_index=True)
        return frame.assign(criterion=self._criterion) if self._criterion else frame
