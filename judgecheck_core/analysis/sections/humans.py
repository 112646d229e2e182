"""Judges against people, beside how well the people agree with each other."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD, View, mirror, plurality_of, tie_code
from judgecheck_core.model.arrays import MISSING, Floats, Ints, defined_mean, figure
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.model.steps import step
from judgecheck_core.stats import alt_test
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.sums import share

Replaces = Literal["yes", "not proven", "no", "untested"]
_TELLING_FROM = 0.2


@dataclass(frozen=True)
class Ceiling:
    """How well the people agree with each other."""

    value: float | None
    """Their alpha."""
    n: int
    """The items that two or more people labelled."""
    interval: Interval
    """The interval of `value`."""
    name_free: Interval | None = None
    """For pairwise verdicts, an alpha that does not depend on the systems' names."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class Match:
    """A judge against the label that most people gave."""

    n: int
    """The items that both labelled."""
    agreement: float | None
    """How often they give the same label."""
    kappa: float | None
    """That agreement, beyond chance."""
    agreement_interval: Interval
    """The interval of `agreement`."""
    kappa_interval: Interval
    """The interval of `kappa`."""
    name_free_kappa: Interval | None = None
    """For pairwise verdicts, a kappa that does not depend on the systems' names."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class AltTest:
    """The alternative annotator test: can this judge replace one of the people?"""

    winning_rate: float | None
    """The share of the people whom the judge is shown to match or beat."""
    advantage_probability: float | None
    """How often the judge is at least as near the other people as a person is."""
    passed: bool | None
    """Whether the winning rate is a half or more."""
    epsilon: float
    """How far the judge may trail a person."""
    n: int
    """The items with labels from the judge and two people."""
    p_values: dict[str, float]
    """For each person who was tested."""
    people_left_out: int
    """The people with too few items to test."""
    keeps_up_with: float | None = None
    """The share of people whose lead is under epsilon, whether or not that is significant."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class JudgeAgainstPeople:
    """One judge, held against the people."""

    alt_test: AltTest
    """Whether it can replace one of them."""
    with_ties: Match | None = None
    """Against their vote, counting ties as a label."""
    without_ties: Match | None = None
    """Against their vote, leaving ties out."""
    concordance: Interval | None = None
    """On an ordered scale: quadratic kappa against the people's mean score."""

    @property
    def kappa(self) -> float | None:
        """With the people, on the panel's scale. None where all give one label throughout."""
        if self.concordance:
            return self.concordance.point
        return self.with_ties.kappa if self.with_ties else None

    @property
    def near_chance(self) -> bool:
        """Where one label is rare, a judge that never gives it keeps up with any person."""
        return self.kappa is not None and self.kappa < _TELLING_FROM

    @property
    def replaces(self) -> Replaces:
        """The test's result. It is not proven where only evidence is lacking."""
        test = self.alt_test
        if test.passed is None:
            return "untested"
        if self.near_chance or not (test.passed or (test.keeps_up_with or 0) >= 0.5):
            return "no"
        return "yes" if test.passed and self.kappa is not None else "not proven"


@dataclass(frozen=True)
class Humans:
    """The judges, held against the people."""

    people: int
    """How many people there are."""
    ceiling: Ceiling
    """How well they agree with each other."""
    judges: dict[str, JudgeAgainstPeople]
    """Each judge against them."""

    def whose_result_is(self, *results: Replaces) -> tuple[str, ...]:
        """These judges, the nearest to the people first."""
        found = [name for name, each in self.judges.items() if each.replaces in results]
        found.sort(key=lambda name: -(self.judges[name].alt_test.advantage_probability or 0))
        return tuple(found)


@once
@step("Comparing with the people")
def humans(analysis: Analysis) -> Humans | Unavailable:
    """Each judge against the people, beside how well the people agree with each other."""
    view = analysis.view
    if not view.people or (view.people_are_truth and not view.settings.truth_from_humans):
        return Unavailable(
            "people among the raters ("
            + flag("humans")
            + ", or a column named kind that says human)"
        )
    if view.panel.unmarked:
        return NEEDS_THRESHOLD
    everyone = view.decided(view.everyone)
    people, judges = everyone.with_raters(view.people), everyone.with_raters(view.judges)
    votes, judge_votes = view.as_votes(people), view.as_votes(judges)
    plurality = plurality_of(votes) if votes else None
    found = {}
    for place, name in enumerate(view.judges):
        matches: tuple[Match | None, Match | None] = (None, None)
        if votes and judge_votes and plurality is not None:
            matches = _matches(view, votes, plurality, judge_votes.grid[:, place])
        scores = judges.grid[:, place]
        concordance = None if people.values is None else _concordance(view, people, scores)
        found[name] = JudgeAgainstPeople(_alt_test(view, people, scores), *matches, concordance)
    return Humans(len(view.people), _ceiling(view, people), found)


def _ceiling(view: View, people: Panel) -> Ceiling:
    among = Coefficients(people, view.settings.level)
    alpha = among.coefficient(among.alpha)
    name_free = None
    if (opposites := mirror(people)) is not None:
        name_free = view.resampler.interval(Coefficients(people, opposites=opposites).alpha)
    interval = view.resampler.interval(among.alpha)
    return Ceiling(alpha.value, alpha.n, interval, name_free, alpha.reason)


def _matches(view: View, people: Panel, plurality: Ints, judge: Ints) -> tuple[Match, Match]:
    k, tie = len(people.labels), tie_code(people)
    tie = k if tie is None else tie
    with_ties = np.where((plurality < 0) & (people.grid >= 0).any(axis=1), tie, plurality)
    without_ties = np.where((with_ties == tie) | (judge == tie), MISSING, with_ties)
    opposites = mirror(people)

    def match(theirs: Ints) -> Match:
        table = Crosstab(theirs, judge, k + 1)
        agreement = view.resampler.interval(share(theirs == judge, table.shared))
        kappa = view.resampler.interval(table.kappa())
        name_free = None
        if opposites is not None:
            name_free = view.resampler.interval(table.kappa(np.append(opposites, k)))
        reason = "no items in common, or one label throughout" if kappa.point is None else None
        return Match(table.n, agreement.point, kappa.point, agreement, kappa, name_free, reason)

    return match(with_ties), match(without_ties)


def _concordance(view: View, people: Panel, judge: Ints) -> Interval:
    assert people.values is not None
    scores: Floats = np.append(people.values, np.nan)
    both = np.stack([defined_mean(scores[people.grid]), scores[judge]])
    values, codes = np.unique(np.nan_to_num(both), return_inverse=True)
    first, second = np.where(np.isnan(both), MISSING, codes.reshape(both.shape))
    return view.resampler.interval(Crosstab(first, second, len(values)).quadratic_kappa(values))


def _alt_test(view: View, people: Panel, judge: Ints) -> AltTest:
    epsilon = view.settings.epsilon
    values = None if people.values is None else np.nan_to_num(people.values)
    each = zip(people.rater_names, alt_test.advantages(people.grid, judge, values), strict=True)
    tested = {
        name: advantage for name, advantage in each if len(advantage) >= alt_test.FEWEST_ITEMS
    }
    n = int(np.count_nonzero((judge >= 0) & (people.ratings_per_item >= 2)))
    left_out = len(people.rater_names) - len(tested)
    if not tested:
        reason = f"nobody shares {alt_test.FEWEST_ITEMS} items with the judge and another person"
        return AltTest(None, None, None, epsilon, n, {}, left_out, reason=reason)
    p_values = {name: alt_test.p_value(advantage, epsilon) for name, advantage in tested.items()}
    rate = float(alt_test.benjamini_yekutieli(np.array(list(p_values.values()))).mean())
    probability = figure(np.mean([(advantage >= 0).mean() for advantage in tested.values()]))
    keeps_up = figure(np.mean([-advantage.mean() < epsilon for advantage in tested.values()]))
    return AltTest(rate, probability, rate >= 0.5, epsilon, n, p_values, left_out, keeps_up)
