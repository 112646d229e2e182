"""A panel's policies, each with its verdicts on items that it was not fitted on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from judgecheck_core.analysis.estimate import MOST_LEARNED_LABELS, estimate_or_count
from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.flags import rater_flags
from judgecheck_core.analysis.loss import (
    constant_loss,
    costs,
    label_tally,
    loss_of,
    mean_loss,
    ranked_raters,
    watched_labels,
)
from judgecheck_core.analysis.quantities import Quantity, Verdicts, distances, share_of, verdicts_of
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import FEWEST_LABELS
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.steps import step
from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import (
    AtLeast,
    Gold,
    Judge,
    LeastExpectedLoss,
    Median,
    Policy,
    PolicyKind,
    WeightedVote,
)
from judgecheck_core.stats.selection import loss_of_the_pick
from judgecheck_core.stats.significance import Z

FOLDS = 5
_MOST_GOLD, _MOST_RIVALS, _MANY_JUDGES = 20_000, 100, 10
# Losses cannot be told apart within a standard error, which counts as no less and no more than
# these. They are points of balanced accuracy, and are scaled to any other loss.
_NEGLIGIBLE, _TOO_MUCH = 0.01, 0.03
_RARE_DRAWS, _MOST_QUORUMS = 0.02, 25


@dataclass(frozen=True, eq=False)
class Candidate:
    """A policy, and the raters whose votes it takes."""

    policy: Policy
    """As fitted on all the truth."""
    raters: tuple[str, ...]
    """In the panel's order."""
    verdicts: str | Verdicts | None
    """What its figures are of. For a policy that learns, its verdicts on held-out items."""
    eligible: bool = True
    """One that is not is there for comparison."""


@once
def _gold_rows(analysis: Analysis) -> Ints:
    panel = analysis.view.voters
    assert panel.truth is not None
    rows = np.flatnonzero((panel.truth.codes >= 0) & (panel.ratings_per_item > 0))
    return np.sort(np.random.default_rng(analysis.settings.seed).permutation(rows)[:_MOST_GOLD])


@once
def gold(analysis: Analysis, raters: tuple[str, ...]) -> Gold:
    panel, rows = analysis.view.voters, _gold_rows(analysis)
    assert panel.truth is not None
    gaps = distances(panel)
    return Gold(
        evidence(analysis, raters).on(rows),
        panel.truth.codes[rows],
        truth_sample(analysis).mass_on(rows),
        np.vstack([gaps, gaps.max(axis=0)]) / (gaps.max() or 1),
        np.array(costs(analysis)),
    )


@once
def scorable(analysis: Analysis) -> bool:
    """Whether the truth can score policies at all."""
    view = analysis.view
    if (
        isinstance(view.graded, Unavailable)
        or view.mismatched
        or not truth_sample(analysis).fair_within_labels
    ):
        return False
    return bool(
        label_tally(analysis).any() and (view.voters.with_raters(view.voting).grid >= 0).any()
    )


def learnable(analysis: Analysis) -> bool:
    """Whether it can also teach one."""
    return (
        scorable(analysis)
        and truth_sample(analysis).teaches
        and len(_gold_rows(analysis)) >= FEWEST_LABELS
        and len(analysis.view.voters.labels) <= MOST_LEARNED_LABELS
    )


@once
def _folds(analysis: Analysis, raters: tuple[str, ...]) -> tuple[list[tuple[Gold, Evidence]], Ints]:
    """For each fold, the truth outside it and its distinct evidence; and each item's place."""
    rows, units = _gold_rows(analysis), analysis.view.resampler.clusters
    # A cluster stays whole, unless there are too few to fill the folds.
    if units is None or len(np.unique(units[rows])) < FOLDS:
        units = np.arange(len(analysis.view.panel.items))
    folds = np.arange(units.max() + 1) % FOLDS
    labelled = np.unique(units[rows])
    folds[labelled] = (
        np.random.default_rng(analysis.settings.seed).permutation(len(labelled)) % FOLDS
    )
    folds, whole = folds[units], gold(analysis, raters)
    parts: list[tuple[Gold, Evidence]] = []
    places = np.empty(len(folds), dtype=np.int32)
    for fold in range(FOLDS):
        within = np.flatnonzero(folds == fold)
        said, own = evidence(analysis, raters).merged(within)
        places[within] = own + sum(len(each.grid) for _, each in parts)
        parts.append((whole.part(folds[rows] != fold), said))
    return parts, places


def held_out(
    analysis: Analysis, raters: tuple[str, ...], predict: Callable[[Gold, Evidence], Floats]
) -> tuple[Floats, Ints]:
    """What was learned without each fold makes of it, and each item's row of that."""
    folds, places = _folds(analysis, raters)
    return np.concatenate([predict(train, said) for train, said in folds]), places


@once
def _distinct_evidence(analysis: Analysis, raters: tuple[str, ...]) -> tuple[Evidence, Ints]:
    return evidence(analysis, raters).merged(np.arange(len(analysis.view.voters.items)))


def candidate(analysis: Analysis, policy: Policy, raters: tuple[str, ...]) -> Candidate:
    if len(raters) == 1:
        return Candidate(Judge(), raters, raters[0])
    if policy.learns:
        scores = held_out(analysis, raters, lambda train, test: policy.fit(train).predict(test))
        return Candidate(policy.fit(gold(analysis, raters)), raters, Verdicts.of_scores(*scores))
    if policy.kind == "majority" and raters == analysis.view.voting:
        return Candidate(policy, raters, None)
    said, places = _distinct_evidence(analysis, raters)
    return Candidate(policy, raters, Verdicts.of_scores(policy.predict(said), places))


def plain_vote(analysis: Analysis) -> Policy:
    return Median() if analysis.view.voters.scaled else Policy()


def kept_judges(analysis: Analysis) -> tuple[str, ...]:
    """Those that are not to be dropped, unless that leaves none."""
    voting, flagged = analysis.view.voting, rater_flags(analysis)
    return tuple(name for name in voting if not flagged[name].droppable) or voting


def _votes(analysis: Analysis) -> Iterator[Candidate]:
    everyone, kept, panel = analysis.view.voting, kept_judges(analysis), analysis.view.voters
    whole = candidate(analysis, Policy(), everyone)
    plain = (
        whole
        if kept == everyone and not panel.scaled
        else candidate(analysis, plain_vote(analysis), kept)
    )
    if plain is not whole:
        yield replace(whole, eligible=False)
    if len(kept) > 1:
        quorum = _best_quorum(analysis, kept)
        verdicts = verdicts_of(analysis, plain.verdicts)
        drawn = (verdicts.given.max(axis=1) < 1)[verdicts.kinds].mean()
        # A majority that is often drawn is no rule to follow, where a quorum can say what to do.
        yield replace(plain, eligible=not quorum or drawn <= _RARE_DRAWS)
        if quorum and (
            drawn or mean_loss(analysis, quorum.verdicts) != mean_loss(analysis, plain.verdicts)
        ):
            yield quorum
    if learnable(analysis):
        yield candidate(analysis, WeightedVote(), everyone)
        yield candidate(analysis, LeastExpectedLoss(), everyone)


def _best_quorum(analysis: Analysis, raters: tuple[str, ...]) -> Candidate | None:
    panel, labels = analysis.view.voters, watched_labels(analysis)
    if labels is None or panel.crowd:
        return None
    watched, other = map(panel.labels.index, labels)
    quorums = np.unique(np.linspace(1, len(raters), _MOST_QUORUMS).round()).astype(int).tolist()
    tried = (candidate(analysis, AtLeast(watched, other, votes), raters) for votes in quorums)
    return min(tried, key=lambda each: mean_loss(analysis, each.verdicts))


@once
@step("Scoring each judge and vote")
def candidates(analysis: Analysis) -> tuple[Candidate, ...]:
    """Every policy that the truth can score, the least loss first."""
    voting, kept = analysis.view.voting, kept_judges(analysis)
    names = [name for name in ranked_raters(analysis) if name in voting]
    singles = [] if analysis.view.voters.crowd else names
    judges = [Candidate(Judge(), (n,), n, n in kept or n == names[0]) for n in singles]
    tried = [*judges, *(_votes(analysis) if len(voting) > 1 else ())]
    return tuple(sorted(tried, key=lambda each: mean_loss(analysis, each.verdicts)))


def price(analysis: Analysis, raters: tuple[str, ...]) -> float:
    """Prices count only if every judge has one. Otherwise each costs 1."""
    stated, voting = analysis.settings.prices, analysis.view.voting
    if negative := [name for name in voting if not stated.get(name, 0) >= 0]:
        raise InputError(flag("prices") + f" needs a price of 0 or more for {first_few(negative)}.")
    return (
        round(sum(stated[n] for n in raters), 12) if stated.keys() >= set(voting) else len(raters)
    )


def as_good(
    analysis: Analysis,
    rival: str | Verdicts | None,
    best: str | Verdicts | None,
    handicap: float = 0,
) -> bool:
    """Whether its loss, with any handicap, cannot be told from the best one's."""
    scale = 2 * constant_loss(analysis) or 1.0
    gap = (mean_loss(analysis, rival) + handicap - mean_loss(analysis, best)) / scale
    if not _NEGLIGIBLE < gap <= _TOO_MUCH:
        return gap <= _NEGLIGIBLE
    other = verdicts_of(analysis, best)
    paired = estimate_or_count(analysis, replace(loss_of(analysis, rival), minus=other))
    return paired.low is not None and gap <= paired.margin / Z / scale


@once
def chosen(analysis: Analysis) -> Candidate:
    """Of those that cannot be told from the best, the cheapest, and then the simplest."""
    eligible = [each for each in candidates(analysis) if each.eligible] or [*candidates(analysis)]
    best, kinds = eligible[0].verdicts, get_args(PolicyKind)
    judges = [each for each in eligible if each.policy.kind == "judge"]
    votes = [each for each in eligible if each not in judges and each.policy.kind != "at-least"]
    vote = votes[0] if votes and len(judges) >= _MANY_JUDGES else None

    def will_do(each: Candidate) -> bool:
        if each.verdicts is not best and not as_good(analysis, each.verdicts, best):
            return False
        if vote is None or each not in judges or not as_good(analysis, vote.verdicts, best):
            return True
        # The best of many judges has had luck, where the votes are scored on held-out items.
        return as_good(analysis, each.verdicts, vote.verdicts, luck(analysis, tuple(judges)))

    eligible.sort(key=lambda each: (price(analysis, each.raters), kinds.index(each.policy.kind)))
    return next(filter(will_do, eligible))


@once
def luck(analysis: Analysis, tried: tuple[Candidate, ...]) -> float:
    """How much higher the loss of the best of these is on items that did not pick it."""
    rows = _gold_rows(analysis)
    if len(tried) < 2 or not len(rows):
        return 0.0
    assert analysis.view.voters.truth is not None
    truth = analysis.view.voters.truth.codes[rows]
    shares = (share_of(analysis, Quantity("loss", each.verdicts)) for each in tried[:_MOST_RIVALS])
    losses = np.column_stack([each.values[each.kinds[rows], truth] for each in shares])
    stakes = truth_sample(analysis).mass_on(rows) * np.array(costs(analysis))[truth]
    stakes /= stakes.mean()
    resampler = analysis.view.resampler.on(rows)
    expected = loss_of_the_pick(losses, stakes, np.ones(len(rows)), resampler)
    return max(0.0, float(np.nan_to_num(expected - (stakes @ losses).min() / len(rows))))
