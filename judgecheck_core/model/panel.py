"""The one panel type: the ratings, and the forms in which users can take them out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from judgecheck_core.model.frames import long_frame
from judgecheck_core.model.ratings import Ratings


@dataclass(frozen=True, eq=False, repr=False)
class Panel(Ratings):
    """Ratings on one criterion or, where `criteria` is not empty, a panel for each criterion.

    The members that docs/python.md lists are public. The coded arrays and their methods are not.
    """

    def __repr__(self) -> str:
        return f"<Panel {self.name!r}: {len(self.items)} items, {len(self.rater_names)} raters>"

    @cached_property
    def raters(self) -> dict[str, dict[str, str]]:
        """Every label, as `{rater: {item: label}}`."""
        if self.unmarked:
            return self.as_given.raters
        names = np.array(self.single().labels, dtype=object)
        return {
            rater: dict(zip(self.items[codes >= 0], names[codes[codes >= 0]], strict=True))
            for rater, codes in zip(self.rater_names, self.grid.T, strict=True)
        }

    def to_frame(
        self, *, truth: bool = False, order: bool = False, fields: bool = False
    ) -> pd.DataFrame:
        """A row for each rating: item, rater, label and, where there are several, criterion.

        `truth` adds the true label and any weight. `order` adds the order in which a pair was
        shown, with the rows of the second order and of repeats. `fields` adds the items' fields,
        and each rating's confidence, reasoning, kind of rater, vendor and model. With all three,
        `load_panel` reads the frame back as the same panel.
        """
        return long_frame(self, truth, order, fields)
