"""Slow work names its steps here. A page or a terminal that watches shows them as a bar."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")
# Figures are worked out on demand, so the steps to come are not known. Each takes a part of what
# is left of the step around it.
_ONE_STEP, _A_SERIES = 0.25, 0.8
_MOST_UPDATES = 100


@dataclass
class _Bar:
    show: Callable[[float, str], object]
    done: float = 0
    # The steps under way, from the outermost: each one's name, and where on the bar it ends.
    under_way: list[tuple[str, float]] = field(default_factory=list)

    def left(self) -> float:
        return (self.under_way[-1][1] if self.under_way else 1) - self.done

    @contextmanager
    def within(self, name: str, end: float) -> Iterator[None]:
        depth = len(self.under_way)
        self.under_way.append((name, end))
        self.show(self.done, ": ".join(dict.fromkeys([self.under_way[0][0], name])))
        try:
            yield
        finally:
            del self.under_way[depth:]
        self.done = max(self.done, end)


_WATCHED: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def watched(show: Callable[[float, str], object]) -> Iterator[None]:
    """`show` gets the share that is done, and the name of the step that begins."""
    token = _WATCHED.set(_Bar(show))
    try:
        yield
    finally:
        _WATCHED.reset(token)


@contextmanager
def step(name: str) -> Iterator[None]:
    """It also decorates a function."""
    if (bar := _WATCHED.get()) is None:
        yield
        return
    with bar.within(name, bar.done + _ONE_STEP * bar.left()):
        yield


def counted(things: Collection[T], name: str) -> Iterator[T]:
    """Each is a step, such as "Criterion 3 of 8"."""
    if (bar := _WATCHED.get()) is None or len(things) < 2:
        yield from things
        return
    start, each_share = bar.done, _A_SERIES * bar.left() / len(things)
    for number, each in enumerate(things, 1):
        if (number - 1) % (len(things) // _MOST_UPDATES + 1):
            yield each
            continue
        with bar.within(f"{name} {number:,} of {len(things):,}", start + number * each_share):
            yield each
