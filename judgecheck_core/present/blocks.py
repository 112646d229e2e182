"""What a topic is made of. Every medium lays the same blocks out in its own way."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import UnavailableError
from judgecheck_core.present.charts.base import Chart

Tone = Literal["good", "mixed", "bad", "unknown"]
# Either kind raises UnavailableError where the data lacks what it needs.
MakeTable = Callable[[Analysis], pd.DataFrame]
MakeChart = Callable[[Analysis], Chart | None]


@dataclass(frozen=True)
class Figure:
    """As it is written. `interval` is empty where there is none."""

    name: str
    value: str
    interval: str
    meaning: str


@dataclass(frozen=True)
class Block:
    """An answer in a sentence, then its chart, then its tables by caption."""

    title: str
    lead: str = ""
    points: tuple[str, ...] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    # A function, so that a medium without pictures does none of the work.
    chart: Callable[[], Chart | None] = lambda: None
    tone: Tone | None = None
    # For the media that have room for a few large figures.
    figures: Callable[[], list[Figure]] = list


@dataclass(frozen=True)
class Document:
    """A written report: the answer, and then its evidence."""

    name: str
    question: str
    opening: list[Block]
    evidence: list[Block]


@dataclass(frozen=True)
class Topic:
    """`blocks` gets whether intervals are wanted. A notebook gets tables and charts by name."""

    blocks: Callable[[Analysis, bool], Iterable[Block]] = lambda *_: ()
    tables: Mapping[str, MakeTable] = field(default_factory=dict)
    charts: Mapping[str, MakeChart] = field(default_factory=dict)
    # Whether, for this panel, the topic comes before the others.
    leads: Callable[[Analysis], bool] = lambda _: False


def tables_of(analysis: Analysis, makers: Mapping[str, MakeTable]) -> dict[str, pd.DataFrame]:
    """Those that the data supports, and that have rows."""
    frames = {}
    for name, make in makers.items():
        with suppress(UnavailableError):
            frames[name] = make(analysis)
    return {name: frame for name, frame in frames.items() if len(frame)}
