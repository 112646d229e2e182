"""One criterion from run to run: each run's changes since the quiet runs before it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from judgecheck_core.analysis.changes.aligned import Aligned, Series, align, same_truth
from judgecheck_core.analysis.changes.blame import (
    ACCURACY,
    COVERAGE,
    DISSENT,
    JUDGE,
    OUTPUTS,
    UNCLEAR,
    Attribution,
    Inquiry,
    Sign,
)
from judgecheck_core.analysis.changes.figures import run_figures
from judgecheck_core.analysis.changes.results import Change, Comparison, Run
from judgecheck_core.analysis.changes.verdicts import changed_verdicts
from judgecheck_core.analysis.changes.window import Window, at_the_earlier_mix, on_shared_items
from judgecheck_core.analysis.contest import MEAN_SCORE, PASS_RATE
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.arrays import defined_mean, figure
from judgecheck_core.model.findings import Finding, Severity
from judgecheck_core.model.messages import flag
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.steps import counted

_MOST_QUIET_RUNS, _FIRST_RUNS, _FEWEST_ITEMS = 20, 3, 20
_WOULD_SETTLE = (
    "To settle the cause, judge some earlier outputs again, or, if nobody has touched the "
    f"judges, say so with {flag('fixed_judges')}."
)
_EITHER = "Either it was changed, or it treats these outputs differently."
# For each sign: the kind of evidence, and its words.
_EVIDENCE = {
    Sign.BLANKS: (None, "Look for failed calls."),
    Sign.SAME_TEXT: ("same-outputs", "That is on the same outputs."),
    Sign.AGAINST_TRUTH: ("truth", f"The truth does not explain that. {_EITHER}"),
    Sign.AGAINST_OTHERS: ("other-judges", f"The other judges do not explain that. {_EITHER}"),
    Sign.TOGETHER: ("other-judges", "The judges moved together."),
    Sign.WITH_TRUTH: ("truth", "The truth shows it."),
    Sign.NEW_TEXT_ONLY: ("same-outputs", "The judge held still on the same outputs."),
    Sign.DECLARED: ("declared", "The judges were declared to be the same."),
    Sign.ALONE: (None, _WOULD_SETTLE),
    Sign.APART: (None, f"The judges moved apart. {_WOULD_SETTLE}"),
    Sign.CONTRADICTED: (None, f"The judges moved together, and the truth did not. {_WOULD_SETTLE}"),
    Sign.OLD_TRUTH: (
        None,
        "Most judges left the truth at once, and it is the same as before. If the outputs are "
        "new, they need their own truth. Include their text to settle the cause.",
    ),
}
# Each with the name of the figure that it was found on.
_Found = list[tuple[str, Attribution]]


def matching_note(text: str) -> Finding:
    return Finding("runs-matched", text, severity=Severity.NOTE)


def follow(
    analyses: Mapping[str, Analysis], names: Mapping[str, str], settings: Settings, criteria: int
) -> Comparison:
    series = align(analyses, names, settings.by)
    measure, meant = next(iter(series.figures)), series.runs[-1].analysis.view.meaning
    good = (-1 if meant.lower_is_better else 1) * (measure in (PASS_RATE, MEAN_SCORE))
    follower = _Follower(series, settings, criteria * len(series.figures), good, series.runs[:1])
    runs, notes = [run_figures(series, series.runs[0], settings.by)], list(series.notes)
    for before, now in counted(list(pairwise(series.runs)), "Comparing run"):
        runs.append(follower.next_run(before, now, runs[-1]))
        notes += _notes_on(before, now)
    if series.runs[0].texts is None and any(run.shared_items for run in runs):
        notes.append(
            "The runs share ids, but no text of the outputs, so it is not known whether those are "
            "the same. A column such as output or response would tell."
            + " They share their truth too, which is right only if the outputs are the same."
            * same_truth(*series.runs[-2:])
        )
    changed, found = bool(runs[-1].changes and not runs[-1].accepted), map(matching_note, notes)
    better = {1: "high", -1: "low"}.get(good)
    return Comparison(changed, tuple(runs), tuple(found), measure, better=better, series=series)


def _newcomers(before: Aligned, now: Aligned) -> list[str]:
    return [name for name in now.judges if name not in before.judges and not now.panel.crowd]


def _notes_on(before: Aligned, now: Aligned) -> Iterator[str]:
    if len(now.items) < len(before.items) / 4:
        yield (
            f"{now.name} has far fewer items than {before.name}: {len(now.items):,} against "
            f"{len(before.items):,}. Check that it is whole."
        )
    hint = f" If it only has a new name, say so with {flag('rename', 'OLD=NEW')}."
    for name in _newcomers(before, now):
        said = f"{now.name}: {name} is new, so it is held against nothing yet."
        yield said + hint * (not set(before.judges) <= set(now.judges))


def _gone(before: Aligned, now: Aligned) -> Iterator[Change]:
    new = _newcomers(before, now)
    hint = f" Or it is now named {' or '.join(new[:3])}." * bool(new)
    for name in () if now.panel.crowd else before.judges:
        if name not in now.judges:
            had = float((before.of(name) >= 0).mean())
            said = (
                f"{name} has verdicts in {before.name}, and none in this run: it was dropped, or "
                f"all its calls failed.{hint}"
            )
            yield Change(UNCLEAR if new else JUDGE, name, COVERAGE, had, 0.0, said, evidence=None)


@dataclass
class _Follower:
    series: Series
    settings: Settings
    inquiries: int
    # The sign of a better value, and 0 where neither is.
    good: int
    quiet: list[Aligned]
    # The runs in which these judges changed, and nothing else.
    alike: dict[frozenset[str], list[Aligned]] = field(default_factory=dict)

    def next_run(self, before: Aligned, now: Aligned, last: Run) -> Run:
        window, allowed_for, grown = self._window(self.quiet, now)
        earlier = () if last.accepted else last.changes
        began = {_kind(each): each.since or last.name for each in earlier}
        moves = self._moves(window, earlier) or self._drift(now) or self._lost(before, now, earlier)
        moves = [replace(each, since=began.get(_kind(each))) for each in moves]
        if moves and all(each.cause == JUDGE for each in moves):
            self.alike.setdefault(frozenset(each.rater or "" for each in moves), []).append(now)
        if not moves and len(now.items) < min(len(before.items) / 4, _FEWEST_ITEMS):
            said = f"It has only {len(now.items)} items, too few to show that nothing changed."
            sizes = len(before.items), len(now.items)
            moves = [Change(UNCLEAR, None, "items", *sizes, said, evidence=None)]
        if accepted := now.name in self.settings.accept_change:
            self.quiet, self.alike = [now], {}
        elif not moves:
            shared = set(now.judges).intersection(*(run.judges for run in self.quiet))
            continues = (now.panel.crowd or shared) and not grown
            self.quiet = [*self.quiet, now] if continues else [now]
        same, differs = changed_verdicts(before, now)
        return replace(
            run_figures(self.series, now, self.settings.by),
            changes=(*moves, *_gone(before, now)),
            shared_items=int((same >= 0).sum()),
            changed_items=int(differs.any(axis=1).sum()),
            accepted=accepted or None,
            allowed_for=tuple(allowed_for) or None,
        )

    def _drift(self, now: Aligned) -> list[Change]:
        first = self.quiet[: min(len(self.quiet) // 2, _FIRST_RUNS)]
        if not first:
            return []
        (name, values), *_ = self.series.figures.items()
        window = self._window(first, now)[0]
        found = Inquiry(window, values, self.inquiries, self.settings.fixed_judges).drift()
        changes = [self._change(name, found, "")] if found else []
        slowly = f" It has moved little by little since {first[-1].name}."
        return [replace(each, message=each.message + slowly) for each in changes]

    def _lost(self, before: Aligned, now: Aligned, earlier: tuple[Change, ...]) -> list[Change]:
        """To lose a gain is a change, even where nobody had accepted that gain."""

        def gain(change: Change) -> float:
            moved = (change.after or 0) - (change.before or 0)
            return self.good * moved * (change.cause != JUDGE and change.figure != DISSENT)

        if not any(gain(each) > 0 for each in earlier):
            return []
        return [each for each in self._moves(self._window([before], now)[0], ()) if gain(each) < 0]

    def _window(self, quiet: list[Aligned], now: Aligned) -> tuple[Window, list[str], bool]:
        """With what it allows for, and whether the items are so many others as to start afresh."""
        window, added, dropped = on_shared_items(quiet[-_MOST_QUIET_RUNS:], now)
        leading, said = next(iter(self.series.figures.values())), []
        rate = window.stacked([defined_mean(leading[run.said]) for run in window.every])
        if added or dropped:
            others = (f"{n:,} {how}" for n, how in ((added, "added"), (dropped, "dropped")) if n)
            said.append(
                f"Only the {int(window.latest.sum()):,} items that recur are "
                f"compared, and not the {' or the '.join(others)}."
            )
        window, mixed = at_the_earlier_mix(window, rate.astype(float), self.settings.by)
        if mixed:
            said.append(f"The mix of {mixed} has shifted, so it is compared at the earlier mix.")
        return window, said, added > len(now.items) / 20

    def _against(self, window: Window, suspects: list[str]) -> _Found:
        found = []
        for place, (name, values) in enumerate(self.series.figures.items()):
            inquiry = Inquiry(window, values, self.inquiries, self.settings.fixed_judges)
            own = inquiry.attributions(suspects)
            own += inquiry.in_segments(list(own), self.good * (not place))
            found += [(name, each) for each in own]
        return found

    def _moves(self, window: Window, earlier: tuple[Change, ...]) -> list[Change]:
        """One move may show in the shares of several labels. The clearest stands for all."""
        suspects = [e.rater for e in earlier if e.rater and e.cause == JUDGE and not e.field]
        found = self._against(window, suspects)
        changed = frozenset(each.judge or "" for _, each in found if each.cause == JUDGE)
        changed = changed if changed in self.alike else changed.intersection(suspects)
        blamed = _named(found)
        # A judge that changed some runs ago, and has held since, can show that the outputs moved.
        if changed in self.alike and all(each.cause != OUTPUTS for _, each in found):
            later = self._against(self._window(self.alike[changed], window.now)[0], [])
            if outputs := [pair for pair in later if pair[1].cause == OUTPUTS]:
                named = changed | {each.judge for _, each in later if each.cause == JUDGE}
                found = [
                    (name, each)
                    for name, each in found
                    if each.cause == JUDGE
                    and (each.judge in named or each.sign is not Sign.AGAINST_OTHERS)
                ] + outputs
                blamed = _named(later)
        found.sort(key=lambda p: (bool(p[1].segment), p[1].cause == UNCLEAR, -abs(p[1].moved.z)))
        clearest: dict[object, Change] = {}
        for name, each in found:
            clearest.setdefault((each.judge, each.segment), self._change(name, each, blamed))
        return list(clearest.values())

    def _change(self, followed: str, found: Attribution, blamed: str) -> Change:
        name = f"true {followed}" if found.figure == "truth" else found.figure or followed
        series, before, after = self.series, found.moved.before, found.moved.after
        scored = followed == MEAN_SCORE and found.figure not in (COVERAGE, ACCURACY)
        if scored:
            zero = series.scale[0] * (found.figure == DISSENT)
            before, after = series.shown(before) - zero, series.shown(after) - zero
        whose = f"the {name} of {found.judge}" if found.judge else f"the {name}"
        if blamed and not (found.judge or found.figure):
            whose = f"leaving out {blamed}, {whose}"
        within, value = found.segment[0] if found.segment else None, None
        if found.segment:
            value = series.segments[found.segment[0]][found.segment[1]]
            whose = f"where {within} is {value}, {whose}"
        form, (evidence, words) = "z.2f" if scored else "z.0%", _EVIDENCE[found.sign]
        said = f"{whose[0].upper()}{whose[1:]} went from {before:{form}} to {after:{form}}."
        repeats = found.segment and found.cause == UNCLEAR
        said += f" {words}" * ((found.sign is not Sign.BLANKS or after < before) and not repeats)
        ends = figure(before), figure(after)
        return Change(
            found.cause,
            found.judge,
            name,
            *ends,
            said,
            evidence=evidence,
            field=within,
            value=value,
        )


def _kind(change: Change) -> tuple[object, ...]:
    """What a change that lasts has in common from run to run."""
    rose = (change.after or 0) > (change.before or 0)
    return change.cause, change.rater, change.field, change.value, rose and change.cause != JUDGE


def _named(found: _Found) -> str:
    names = sorted({each.judge for _, each in found if each.judge and not each.segment})
    return " and ".join(names) if len(names) <= 2 else f"the {len(names)} judges that changed"
