"""Which items share a source, such as a question or a conversation, and so vary together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.systems import QUESTION, Lineup

UNCLUSTERED = "none"
_SOURCE = re.compile(
    r"(.*[./])?(question|conversation|conv|dialog(ue)?|chat|session|thread|trace|query|q(?=_?id)"
    r"|doc(ument)?|article|task|group)[\W_]*(id|key|no|number|idx|index)?",
    re.IGNORECASE,
)
# A field with fewer values is a slice, such as a kind of task.
_FEWEST_CLUSTERS = 10
# A few questions that happen to recur are no grouping.
_LEAST_REPEATED = 0.1


@dataclass(frozen=True, eq=False)
class Clustering:
    field: str
    # Each item's cluster, as a place in `names`. An item without the field is one of its own.
    codes: Ints
    names: "pd.Index[str]"


def clustering_of(panel: Panel, lineup: Lineup | None, chosen: str | None) -> Clustering | None:
    """By the chosen field, or else by the widest source that the items show."""
    if chosen and chosen.casefold() == UNCLUSTERED:
        return None
    if chosen and (chosen != QUESTION or not lineup):
        return _grouped(chosen, *panel.field_codes(chosen, "cluster"), panel)
    names = [] if chosen else [str(name) for name in panel.fields if _SOURCE.fullmatch(str(name))]
    found = [_grouped(name, *panel.field_codes(name, "cluster"), panel) for name in names]
    if lineup:
        found.append(_grouped(QUESTION, lineup.questions, lineup.question_ids, panel))
    # Of two fields that group alike, the id names the grouping better than the text.
    return min(
        (each for each in found if chosen or _is_grouping(each)),
        key=lambda each: (len(each.names), not each.field.casefold().endswith("id")),
        default=None,
    )


def _grouped(field: str, codes: Ints, values: Sequence[str], panel: Panel) -> Clustering:
    alone = (codes < 0) | (codes == (values.index("") if "" in values else -1))
    keys = np.where(alone, len(values) + np.arange(len(codes)), codes)
    used, places = np.unique(keys, return_inverse=True)
    return Clustering(field, places, pd.Index(values, dtype=str).append(panel.items)[used])


def _is_grouping(clustering: Clustering) -> bool:
    sizes = np.bincount(clustering.codes)
    repeated = sizes[sizes > 1].sum() / sizes.sum()
    return bool(len(sizes) >= _FEWEST_CLUSTERS and repeated >= _LEAST_REPEATED)
