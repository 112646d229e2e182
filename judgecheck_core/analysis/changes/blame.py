"""What moved in one run, and whether a judge or the outputs are the cause."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from statistics import NormalDist

import numpy as np

from judgecheck_core.analysis.changes.aligned import Aligned, places_in
from judgecheck_core.model.arrays import Floats, defined_mean
from judgecheck_core.stats.pass_rate import Z
from judgecheck_core.stats.shifts import NO_SHIFT, Measured, Shift, paired_shift, shift, slopes

JUDGE, OUTPUTS, UNCLEAR = "judge", "outputs", "unclear"
COVERAGE, ACCURACY, DISSENT = "coverage", "accuracy", "disagreement"
# How one run's chance of a false alarm, 5%, is shared out.
_FOR_THE_PANEL, _FOR_THE_TRUTH, _FOR_RATES, _FOR_EACH_OTHER_TEST = 0.018, 0.004, 0.019, 0.003
# In standard errors.
_LEANS, _CONTRADICTS = 1.65, 2.6
_FEWEST_SAME_TEXTS = 20


class Sign(Enum):
    """The evidence for a cause."""

    BLANKS = auto()
    SAME_TEXT = auto()
    AGAINST_TRUTH = auto()
    AGAINST_OTHERS = auto()
    TOGETHER = auto()
    WITH_TRUTH = auto()
    NEW_TEXT_ONLY = auto()
    # These leave the cause unclear.
    ALONE = auto()
    APART = auto()
    CONTRADICTED = auto()


@dataclass(frozen=True)
class Finding:
    cause: str
    judge: str | None
    # None for the figure that is followed.
    figure: str | None
    moved: Shift
    sign: Sign


Values = Callable[[Aligned], Floats]


class Inquiry:
    """One run against the quiet ones before it, on one figure: one of so many `inquiries`."""

    def __init__(
        self, quiet: Sequence[Aligned], now: Aligned, values: Floats, inquiries: int
    ) -> None:
        self.quiet, self.now, self.values, self.inquiries = quiet, now, values, inquiries
        self.judges = [name for name in now.judges if any(name in run.judges for run in quiet)]
        # Only judges that are in every run can stand for the panel.
        self.steady = [name for name in self.judges if all(name in run.judges for run in quiet)]

    def findings(self, suspects: Collection[str]) -> list[Finding]:
        """`suspects` were blamed in the run before."""
        crowd = self.now.panel.crowd
        found = [] if crowd else [each for name in self.judges if (each := self._alone(name))]
        cleared = [name for name in self.judges if name not in {each.judge for each in found}]
        while not crowd and (odd := self._odd_one_out(cleared, suspects)):
            found.append(odd)
            if odd.judge is None:
                return found
            cleared.remove(odd.judge)
        panel = None if crowd else [name for name in cleared if name in self.steady]
        if moved := self._together(panel):
            return [*found, moved]
        return [*found, *self._noisier(panel or [])]

    def _bar(self, chance: float, tests: int = 1) -> float:
        return NormalDist().inv_cdf(1 - chance / (2 * tests * self.inquiries))

    def _rate(self, judges: Sequence[str] | None, run: Aligned) -> Floats:
        """Each item's mean over these judges, or over all."""
        if judges is None:
            return defined_mean(self.values[run.said])
        if not judges or not set(judges) <= set(run.judges):
            return np.full(len(run.items), np.nan)
        columns = [run.judges.index(name) for name in judges]
        return defined_mean(self.values[run.said[:, columns]])

    def _truth(self, run: Aligned) -> Floats:
        return self.values[run.truth]

    def _shift(self, values: Values, weighted: bool = False) -> Shift:
        *earlier, now = (
            Measured(values(run), run.units, run.weights if weighted else None)
            for run in (*self.quiet, self.now)
        )
        return shift(earlier, now)

    def _beyond(self, values: Values, given: Values, exact: bool) -> float:
        """How far `values` moved beyond what the move of `given` explains, in standard errors."""
        ends = slopes(
            *(np.concatenate([each(run) for run in self.quiet]) for each in (values, given))
        )

        def left(slope: float, run: Aligned) -> Floats:
            return values(run) - slope * given(run)

        moves = [self._shift(partial(left, slope), exact).z for slope in ends[: 1 if exact else 2]]
        return min(moves, key=abs) if moves[0] * moves[-1] > 0 else 0.0

    def _on_same_text(self, values: Values) -> tuple[Shift, int]:
        if self.now.texts is None:
            return NO_SHIFT, 0
        earlier = [
            np.append(values(run), np.nan)[places_in(self.now.texts, run.texts)]
            for run in self.quiet
            if run.texts is not None
        ]
        before, after = defined_mean(np.column_stack(earlier)), values(self.now)
        return paired_shift(before, after, self.now.units), int(np.isfinite(before + after).sum())

    def _alone(self, judge: str) -> Finding | None:
        """What needs no other judge to show it."""
        rate, judges = partial(self._rate, [judge]), len(self.judges)

        def answered(run: Aligned) -> Floats:
            return (run.of(judge) >= 0).astype(float) if judge in run.judges else rate(run)

        def right(run: Aligned) -> Floats:
            both = np.isfinite(rate(run) + self._truth(run))
            return (
                np.where(both, run.of(judge) == run.truth, np.nan) if both.any() else both + np.nan
            )

        bar, rates_bar = (
            self._bar(_FOR_EACH_OTHER_TEST, judges),
            self._bar(_FOR_RATES, self._rate_tests()),
        )
        if abs((moved := self._shift(answered)).z) > bar:
            return Finding(JUDGE, judge, COVERAGE, moved, Sign.BLANKS)
        if abs((moved := self._on_same_text(rate)[0]).z) > rates_bar:
            return Finding(JUDGE, judge, None, moved, Sign.SAME_TEXT)
        if abs(self._beyond(rate, self._truth, exact=True)) > rates_bar:
            return Finding(JUDGE, judge, None, self._shift(rate), Sign.AGAINST_TRUTH)
        if abs(self._beyond(right, self._truth, exact=True)) > bar:
            return Finding(
                JUDGE, judge, ACCURACY, self._shift(right, weighted=True), Sign.AGAINST_TRUTH
            )
        return None

    def _rate_tests(self) -> int:
        kinds = (
            len(self.judges) > 1,
            self.now.texts is not None,
            bool((self.now.truth >= 0).any()),
        )
        return len(self.judges) * max(1, sum(kinds))

    def _odd_one_out(self, judges: list[str], suspects: Collection[str]) -> Finding | None:
        """One judge's move shifts the others' gaps too, so only one is blamed at a time."""
        bar, own, gaps = self._bar(_FOR_RATES, self._rate_tests()), {}, {}
        for name in judges:
            if others := [each for each in judges if each != name and each in self.steady]:
                ours, theirs = partial(self._rate, [name]), partial(self._rate, others)
                own[name], gaps[name] = (
                    self._shift(ours),
                    abs(self._beyond(ours, theirs, exact=False)),
                )
        if not gaps:
            return None
        # The simplest account: one judge moved, and the others stayed.
        mover = max(own, key=lambda name: abs(own[name].z))
        rest = self._shift(
            partial(self._rate, [n for n in judges if n != mover and n in self.steady])
        )
        stayed = np.sign(own[mover].z) * rest.z < Z and abs(rest.z) < _CONTRADICTS
        evidence = abs(own[mover].z), gaps[mover]
        if stayed and max(evidence) > bar and min(evidence) > _LEANS:
            return Finding(JUDGE, mover, None, own[mover], Sign.AGAINST_OTHERS)
        if not (apart := [name for name in gaps if gaps[name] > bar]):
            return None
        odd = max(apart, key=lambda name: (name in suspects, gaps[name]))
        # Two judges cannot outvote one that stayed where it was, and one cannot outvote another.
        outvoted = len(judges) > (2 if abs(own[odd].z) > Z else 3)
        if outvoted or odd in suspects:
            return Finding(JUDGE, odd, None, own[odd], Sign.AGAINST_OTHERS)
        return Finding(UNCLEAR, None, None, self._shift(partial(self._rate, judges)), Sign.APART)

    def _together(self, judges: list[str] | None) -> Finding | None:
        rate = partial(self._rate, judges)
        moved, truth = self._shift(rate), self._shift(self._truth, weighted=True)
        if abs(moved.z) <= self._bar(_FOR_THE_PANEL):
            clear = abs(truth.z) > self._bar(_FOR_THE_TRUTH)
            return Finding(OUTPUTS, None, "truth", truth, Sign.WITH_TRUTH) if clear else None
        way, alone = np.sign(moved.z), judges[0] if judges and len(judges) == 1 else None
        repeated, same_texts = self._on_same_text(rate)
        beyond = way * self._beyond(rate, self._truth, exact=True)
        if way * repeated.z > Z:
            return Finding(JUDGE, alone, None, repeated, Sign.SAME_TEXT)
        if way * truth.z > Z and beyond <= _CONTRADICTS:
            return Finding(OUTPUTS, None, None, moved, Sign.WITH_TRUTH)
        if beyond > (Z if alone else _CONTRADICTS):
            if alone:
                return Finding(JUDGE, alone, None, moved, Sign.AGAINST_TRUTH)
            return Finding(UNCLEAR, None, None, moved, Sign.CONTRADICTED)
        if not alone:
            return Finding(OUTPUTS, None, None, moved, Sign.TOGETHER)
        if same_texts >= _FEWEST_SAME_TEXTS and self._held_still(rate, moved):
            return Finding(OUTPUTS, None, None, moved, Sign.NEW_TEXT_ONLY)
        return Finding(UNCLEAR, alone, None, moved, Sign.ALONE)

    def _held_still(self, rate: Values, moved: Shift) -> bool:
        """Whether the items with the same text clearly moved less than the whole run."""
        gap = moved.after - moved.before
        return bool(
            np.sign(gap) * self._on_same_text(lambda run: rate(run) - gap * (run is self.now))[0].z
            < -Z
        )

    def _noisier(self, judges: list[str]) -> Iterator[Finding]:
        """A judge can turn erratic, and keep its rate."""

        def dissent(among: list[str], judge: str) -> Shift:
            others = [name for name in among if name != judge]
            return self._shift(
                lambda run: np.abs(self._rate([judge], run) - self._rate(others, run))
            )

        bar = self._bar(_FOR_EACH_OTHER_TEST, max(len(judges), 1))
        moves = {name: dissent(judges, name) for name in judges}
        odd = max(moves, key=lambda name: abs(moves[name].z), default="")
        if odd and abs(moves[odd].z) > bar:
            rest = [name for name in judges if name != odd]
            if len(rest) > 1 and all(abs(dissent(rest, name).z) <= bar for name in rest):
                yield Finding(JUDGE, odd, DISSENT, moves[odd], Sign.AGAINST_OTHERS)
            else:
                yield Finding(UNCLEAR, None, DISSENT, moves[odd], Sign.APART)
