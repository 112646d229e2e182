"""What moved in one run, and whether a judge or the outputs are the cause."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from statistics import NormalDist

import numpy as np

from judgecheck_core.analysis.changes.aligned import Aligned, places_in, same_truth
from judgecheck_core.model.arrays import Floats, defined_mean
from judgecheck_core.stats.shifts import (
    NO_SHIFT,
    STEEPEST,
    Measured,
    Shift,
    expected,
    paired_shift,
    shift,
    slopes,
)
from judgecheck_core.stats.significance import Z

JUDGE, OUTPUTS, UNCLEAR = "judge", "outputs", "unclear"
COVERAGE, ACCURACY, DISSENT = "coverage", "accuracy", "disagreement"
# How one run's chance of a false alarm, 5%, is shared out.
_FOR_THE_PANEL, _FOR_THE_TRUTH, _FOR_RATES, _FOR_EACH_OTHER_TEST = 0.018, 0.004, 0.019, 0.003
# In standard errors.
_STIRS, _LEANS, _CONTRADICTS = 1.0, 1.65, 2.6
# A judge may follow the outputs this many times as closely as its poorest peers.
_KEENEST = 10
_FEWEST_SAME_TEXTS = 20
# In a crowd, those who rate few items count as one judge. No rater has this name.
_THE_REST = ""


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
    OLD_TRUTH = auto()


@dataclass(frozen=True)
class Attribution:
    cause: str
    judge: str | None
    # None for the figure that is followed.
    figure: str | None
    moved: Shift
    sign: Sign


Values = Callable[[Aligned], Floats]


def _regular(judge: str, runs: Sequence[Aligned]) -> bool:
    """Whether it rates most items of some run, as a model does beside a crowd of people."""
    return any(judge in run.judges and (run.of(judge) >= 0).mean() > 0.5 for run in runs)


def _least(moves: list[float]) -> float:
    """The move that is left under every account."""
    return min(moves, key=abs) if min(moves) * max(moves) > 0 else 0.0


class Inquiry:
    """One run against the quiet ones before it, on one figure: one of so many `inquiries`."""

    def __init__(
        self, quiet: Sequence[Aligned], now: Aligned, values: Floats, inquiries: int
    ) -> None:
        self.quiet, self.now, self.values, self.inquiries = quiet, now, values, inquiries
        self.judges = [name for name in now.judges if any(name in run.judges for run in quiet)]
        if now.panel.crowd:
            self.judges = [name for name in self.judges if _regular(name, [*quiet, now])]
        # Only judges that are in every run can stand for the panel.
        self.steady = [name for name in self.judges if all(name in run.judges for run in quiet)]
        self.rest = [_THE_REST] * now.panel.crowd
        # On a scale, a judge may also follow the truth or its peers point for point.
        self.scaled = len(np.unique(values[np.isfinite(values)])) > 2

    def attributions(self, suspects: Collection[str]) -> list[Attribution]:
        """`suspects` were blamed in the run before."""
        found = [each for name in self.judges if (each := self._alone(name))]
        if self._truth_may_be_old(found):
            old = Attribution(UNCLEAR, None, ACCURACY, self._accuracy(self.judges), Sign.OLD_TRUTH)
            return [*(each for each in found if each.sign is Sign.BLANKS), old]
        cleared = [name for name in self.judges if name not in {each.judge for each in found}]
        everyone, singled_out = list(cleared), []
        while odd := self._odd_one_out(cleared, suspects):
            singled_out.append(odd)
            if odd.judge is None:
                break
            cleared.remove(odd.judge)
        if len(cleared + self.rest) < len(everyone) - len(cleared):
            # A minority is no yardstick for the others.
            still = [each for each in singled_out if each.judge in suspects]
            others = [name for name in everyone if name not in {each.judge for each in still}]
            return [*found, *still, self._apart(others)]
        found += singled_out
        if odd:
            return found
        panel = self._standing(cleared)
        if moved := self._together(panel):
            return [*found, moved]
        return [*found, *self._noisier([] if self.rest else panel)]

    def _standing(self, judges: Sequence[str], without: str | None = None) -> list[str]:
        """Those of them that can stand for the panel."""
        return [name for name in judges if name != without and name in self.steady] + self.rest

    def _truth_may_be_old(self, found: list[Attribution]) -> bool:
        """Every judge leaves the same truth at once, and no text shows that it still applies."""
        against = sum(each.sign is Sign.AGAINST_TRUTH for each in found)
        return (
            against > max(1, len(self.judges) / 2)
            and self.now.texts is None
            and same_truth(self.quiet[-1], self.now)
        )

    def _bar(self, chance: float, tests: int = 1) -> float:
        return NormalDist().inv_cdf(1 - chance / (2 * tests * self.inquiries))

    def _rate(self, judges: Sequence[str], run: Aligned) -> Floats:
        """Each item's mean over these judges."""
        if _THE_REST in judges:
            own = [name in judges or name not in self.judges for name in run.judges]
            return defined_mean(self.values[run.said[:, own]])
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

    def _right(self, judge: str, run: Aligned) -> Floats:
        both = np.isfinite(self._rate([judge], run) + self._truth(run))
        return np.where(both, run.of(judge) == run.truth, np.nan) if both.any() else both + np.nan

    def _accuracy(self, judges: Sequence[str]) -> Shift:
        return self._shift(
            lambda run: defined_mean(np.column_stack([self._right(name, run) for name in judges])),
            weighted=True,
        )

    def _beyond_truth(self, values: Values, slope: float = 1) -> float:
        """How far `values` moved among the items of each true label, in standard errors.

        `slope` is how they would follow a truth that moved along the scale.
        """
        runs = [*self.quiet, self.now]
        if not (self.now.truth >= 0).any():
            return 0.0
        usual = expected(
            np.concatenate([values(run) for run in runs]),
            self.values,
            np.concatenate([run.truth for run in runs]),
        )
        guesses = [usual, *[slope * self.values] * self.scaled]

        def left(guess: Floats, run: Aligned) -> Floats:
            return values(run) - guess[run.truth]

        return _least([self._shift(partial(left, each), weighted=True).z for each in guesses])

    def _beyond(self, values: Values, given: Values, steepest: float = STEEPEST) -> float:
        """How far `values` moved beyond what the move of `given` explains, in standard errors."""
        ours, theirs = (
            np.concatenate([each(run) for run in self.quiet]) for each in (values, given)
        )
        ends = [*slopes(ours, theirs, steepest), *[1.0] * self.scaled]

        def left(slope: float, run: Aligned) -> Floats:
            return values(run) - slope * given(run)

        return _least([self._shift(partial(left, slope)).z for slope in ends])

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

    def _alone(self, judge: str) -> Attribution | None:
        """What needs no other judge to show it."""
        rate, judges = partial(self._rate, [judge]), len(self.judges)

        def answered(run: Aligned) -> Floats:
            return (run.of(judge) >= 0).astype(float) if judge in run.judges else rate(run)

        bar, rates_bar = (
            self._bar(_FOR_EACH_OTHER_TEST, judges),
            self._bar(_FOR_RATES, self._rate_tests()),
        )
        if abs((moved := self._shift(answered)).z) > bar:
            return Attribution(JUDGE, judge, COVERAGE, moved, Sign.BLANKS)
        if abs((moved := self._on_same_text(rate)[0]).z) > rates_bar:
            return Attribution(JUDGE, judge, None, moved, Sign.SAME_TEXT)
        if abs(self._beyond_truth(rate)) > rates_bar:
            return Attribution(JUDGE, judge, None, self._shift(rate), Sign.AGAINST_TRUTH)
        if abs(self._beyond_truth(partial(self._right, judge), slope=0)) > bar:
            return Attribution(JUDGE, judge, ACCURACY, self._accuracy([judge]), Sign.AGAINST_TRUTH)
        return None

    def _follows_truth(self, judge: str) -> bool:
        """Whether the truth moved, and the judge with it, however far the others lag."""
        if not (self.now.truth >= 0).any():
            return False
        rate, truth = partial(self._rate, [judge]), self._shift(self._truth, weighted=True)
        moved = np.sign(self._shift(rate).z) * truth.z > _CONTRADICTS
        return bool(moved and abs(self._beyond_truth(rate)) < Z)

    def _rate_tests(self) -> int:
        kinds = (
            len(self.judges + self.rest) > 1,
            self.now.texts is not None,
            bool((self.now.truth >= 0).any()),
        )
        return max(1, len(self.judges)) * max(1, sum(kinds))

    def _apart(self, judges: list[str]) -> Attribution:
        return Attribution(
            UNCLEAR, None, None, self._shift(partial(self._rate, judges)), Sign.APART
        )

    def _odd_one_out(self, judges: list[str], suspects: Collection[str]) -> Attribution | None:
        """One judge's move shifts the others' gaps too, so only one is blamed at a time."""
        bar, own, gaps = self._bar(_FOR_RATES, self._rate_tests()), {}, {}
        for name in judges:
            if (others := self._standing(judges, name)) and (
                name in suspects or not self._follows_truth(name)
            ):
                ours, theirs = partial(self._rate, [name]), partial(self._rate, others)
                own[name], gaps[name] = (
                    self._shift(ours),
                    abs(self._beyond(ours, theirs)),
                )
        if not gaps:
            return None
        # A judge that was blamed before, and is still apart, has not handed its fault to another.
        if still := [name for name in gaps if name in suspects and gaps[name] > Z]:
            odd = max(still, key=gaps.__getitem__)
            if max(gaps.values()) > bar:
                return Attribution(JUDGE, odd, None, own[odd], Sign.AGAINST_OTHERS)
        # The simplest account: one judge moved, and the others stayed.
        mover = max(own, key=lambda name: abs(own[name].z))
        peers = partial(self._rate, self._standing(judges, mover))
        rest = self._shift(peers)
        apart = self._apart(judges)
        stayed = np.sign(own[mover].z) * rest.z < Z and abs(rest.z) < _CONTRADICTS
        evidence = abs(own[mover].z), gaps[mover]
        if stayed and max(evidence) > bar and min(evidence) > _LEANS:
            # Poor judges hardly move with the outputs, so their small move may be the same one.
            stirred = np.sign(own[mover].z) * rest.z > _STIRS
            if stirred and not self._beyond(partial(self._rate, [mover]), peers, _KEENEST):
                return apart
            return Attribution(JUDGE, mover, None, own[mover], Sign.AGAINST_OTHERS)
        odd = max(gaps, key=gaps.__getitem__)
        if gaps[odd] <= bar:
            return None
        # Two judges cannot outvote one that stayed where it was, and one cannot outvote another.
        outvoted = len(judges) > (2 if abs(own[odd].z) > Z else 3)
        if outvoted or (self.rest and abs(own[odd].z) > Z):
            return Attribution(JUDGE, odd, None, own[odd], Sign.AGAINST_OTHERS)
        return apart

    def _together(self, judges: list[str]) -> Attribution | None:
        rate = partial(self._rate, judges)
        moved, truth = self._shift(rate), self._shift(self._truth, weighted=True)
        if abs(moved.z) <= self._bar(_FOR_THE_PANEL):
            clear = abs(truth.z) > self._bar(_FOR_THE_TRUTH)
            return Attribution(OUTPUTS, None, "truth", truth, Sign.WITH_TRUTH) if clear else None
        way, alone = np.sign(moved.z), (judges[0] or None) if len(judges) == 1 else None
        repeated, same_texts = self._on_same_text(rate)
        beyond = way * self._beyond_truth(rate)
        if way * repeated.z > Z:
            return Attribution(JUDGE, alone, None, repeated, Sign.SAME_TEXT)
        if way * truth.z > Z and beyond <= _CONTRADICTS:
            return Attribution(OUTPUTS, None, None, moved, Sign.WITH_TRUTH)
        if beyond > (Z if alone else _CONTRADICTS):
            if alone:
                return Attribution(JUDGE, alone, None, moved, Sign.AGAINST_TRUTH)
            return Attribution(UNCLEAR, None, None, moved, Sign.CONTRADICTED)
        if not alone:
            return Attribution(OUTPUTS, None, None, moved, Sign.TOGETHER)
        if same_texts >= _FEWEST_SAME_TEXTS and self._held_still(rate, moved):
            return Attribution(OUTPUTS, None, None, moved, Sign.NEW_TEXT_ONLY)
        return Attribution(UNCLEAR, alone, None, moved, Sign.ALONE)

    def _held_still(self, rate: Values, moved: Shift) -> bool:
        """Whether the items with the same text clearly moved less than the whole run."""
        gap = moved.after - moved.before
        return bool(
            np.sign(gap) * self._on_same_text(lambda run: rate(run) - gap * (run is self.now))[0].z
            < -Z
        )

    def _noisier(self, judges: list[str]) -> Iterator[Attribution]:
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
                yield Attribution(JUDGE, odd, DISSENT, moves[odd], Sign.AGAINST_OTHERS)
            else:
                yield Attribution(UNCLEAR, None, DISSENT, moves[odd], Sign.APART)
