"""The decision in words, with its chart. The Overview and every report open with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Literal

from judgecheck_core.analysis.changes.within import runs_within
from judgecheck_core.analysis.estimate import true_labels
from judgecheck_core.analysis.loss import balancing_costs, watched_labels
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.sections.agreement import headline_alpha
from judgecheck_core.analysis.sections.decision import (
    FEWEST_TO_DECIDE,
    Basis,
    Decision,
    ahead_of,
    decision,
    dependable,
    flattered_judge,
    option,
    plain_rival,
    rivals,
    scarce_label,
)
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.independence import independence
from judgecheck_core.analysis.sections.pass_rate import pass_rates, true_pass_rate
from judgecheck_core.analysis.sections.scorecard import applicability
from judgecheck_core.analysis.sections.scores import misfits, scores
from judgecheck_core.analysis.sections.systems import Systems, contenders, leads_clearly, systems
from judgecheck_core.analysis.sections.triage import triage
from judgecheck_core.analysis.sections.warnings import open_doubts, unfinished
from judgecheck_core.analysis.sections.weak_spots import weak_spots
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEARLY_ALL
from judgecheck_core.model.results import Unavailable, available, needed
from judgecheck_core.present.blocks import Block, Tone
from judgecheck_core.present.formats import count, listed, number, percent, span
from judgecheck_core.present.topics.agreement import agreement_sentence, strength
from judgecheck_core.present.topics.best_rater import spot_sentence
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.headline import key_figures
from judgecheck_core.present.topics.independence import independence_sentence
from judgecheck_core.present.topics.judge_chart import MOST_SHOWN, chart_of_the_judges
from judgecheck_core.present.topics.people import people_sentence
from judgecheck_core.present.topics.policy import (
    members_sentences,
    mistakes_clause,
    policy_name,
    precision_sentences,
    short_policy_name,
)
from judgecheck_core.present.topics.raters import raters_sentence
from judgecheck_core.present.topics.receipt import NO_VERDICT_YET
from judgecheck_core.present.topics.scores import scores_headline, scores_sentences
from judgecheck_core.present.topics.systems import ranking_chart, systems_lead, systems_points

TITLE = "Verdict"
_LOPSIDED_FROM = 3
_TONES: dict[str, Tone] = {
    "use": "mixed",
    "label-more": "mixed",
    "do-not-rely": "bad",
    "unknown": "unknown",
}


def opens_with(analysis: Analysis) -> Literal["changes", "systems", "judges"]:
    """The latest change, or the systems' ranking, or else what to do with the judges."""
    if decision(analysis).basis == "reading" and open_doubts(analysis):
        return "judges"
    if (compared := runs_within(analysis)) and compared.changed:
        return "changes"
    return "systems" if available(systems(analysis)) else "judges"


@once
def opening_answer(analysis: Analysis, most_points: int | None = None, beside: str = "") -> Block:
    """`beside` takes the place of the line on the judges, under another subject's answer."""
    subject, beside = opens_with(analysis), beside or "On the judges: " + judges_lead(analysis)
    block = (
        _of_the_systems(analysis, needed(systems(analysis)), beside)
        if subject == "systems"
        else on_the_judges(analysis, most_points)
    )
    if changes := changes_within(analysis, beside):
        if subject == "changes":
            return changes
        block = replace(block, points=(*block.points, changes.lead))
    return block


def changes_within(analysis: Analysis, beside: str) -> Block | None:
    """The comparison of the panel's own runs, as an opening. `beside` is the line on the judges."""
    if (compared := runs_within(analysis)) is None or compared.doubts:
        return None
    from judgecheck_core.present.topics.changes import change_block

    changes = change_block(compared)
    return replace(changes, title=TITLE, points=(beside, *changes.points[:3]))


def _of_the_systems(analysis: Analysis, ranked: Systems, beside: str) -> Block:
    headline, *rest = systems_lead(ranked)
    if not (clear := leads_clearly(ranked)):
        second = contenders(ranked)[0] is not ranked.ranking[0]
        headline += f" {'That place' if second else 'The winner'} is not settled."
    caveats = systems_points(analysis)[:2]
    points = filter(None, (" ".join(rest), beside, *caveats, *bias_sentences(analysis)[:1]))
    tone: Tone = "good" if clear and not ranked.uncorrected else "mixed"
    chart = partial(ranking_chart, analysis, MOST_SHOWN)
    return Block(TITLE, headline, tuple(points), chart=chart, tone=tone)


def with_its_basis(block: Block, analysis: Analysis) -> Block:
    points = (*block.points, f"Based on {scope(analysis)}.")
    return replace(block, points=points, figures=partial(key_figures, analysis))


def scope(analysis: Analysis) -> str:
    view = analysis.view
    raters = count(len(view.panel.rater_names), "rater")
    if view.covers == "judges":
        raters = f"{len(view.judges)} judges (the people are read separately)"
    if view.left_out:
        raters += f" ({listed(view.left_out, 8)} left out)"
    known = truth_sample(analysis).n
    weighted = "weighted " if truth_sample(analysis).weights is not None else ""
    truths = f"{weighted}truth on {known:,}" if known else "no truth"
    items = count(len(view.panel.items), "line" if view.panel.checklist else "item")
    if grouped := view.clustering:
        items += f" in {len(grouped.names):,} clusters by {grouped.field}"
    return "an unfinished run on " * bool(unfinished(analysis)) + f"{items}, {raters}, {truths}"


@once
def on_the_judges(analysis: Analysis, most_points: int | None = None) -> Block:
    """Points past `most_points` are not worked out."""
    decided = decision(analysis)
    tone = "good" if dependable(analysis) else _TONES[decided.action]
    points: Iterable[str] = _of_the_policy(analysis, decided) if decided.candidate else ()
    if decided.basis in ("scores", "pass-mark"):
        points = scores_sentences(analysis) if available(scores(analysis)) else []
        tone = scores_headline(analysis)[0] if decided.basis == "scores" else tone
    elif not unfinished(analysis):
        points = chain(points, _of_the_panel(analysis, decided))
    chart, lead = partial(chart_of_the_judges, analysis), judges_lead(analysis)
    return Block(TITLE, lead, tuple(islice(points, most_points)), chart=chart, tone=tone)


def judges_lead(analysis: Analysis) -> str:
    """The decision as one sentence."""
    decided = decision(analysis)
    return _HEADLINES[decided.basis](analysis, decided)


def _by_truth(analysis: Analysis, decided: Decision) -> str:
    name, several = policy_name(decided.policy), len(analysis.view.voting) > 1
    if decided.action == "use":
        return f"Use {name}: it {mistakes_clause(analysis, decided)}."
    if decided.action == "do-not-rely":
        who = f"these judges. Even the best choice, {name}," if several else f"{name}: it"
        return f"Do not rely on {who} {mistakes_clause(analysis, decided)}."
    labelled, scarce = truth_sample(analysis).n, scarce_label(analysis)
    verb = (
        "Label"
        if labelled + (decided.more_labels or 0) <= len(analysis.panel.items)
        else "Add and label"
    )
    why = f"{count(labelled, 'label')} cannot"
    if scarce and labelled >= FEWEST_TO_DECIDE:
        why = f"with “{scarce[0]}” on {scarce[1]} of the labelled items, the truth cannot"
    if len(true_labels(analysis)) < 2:
        why = f"with “{true_labels(analysis)[0]}” on every labelled item, the truth cannot"
    what = "which judge to use" if several else f"whether {name} can be trusted"
    return f"{verb} about {decided.more_labels:,} more items first: {why} tell {what}."


def _by_people(analysis: Analysis, decided: Decision) -> str:
    if decided.action == "use":
        assert decided.policy is not None
        biased = ", but it has biases to guard against" * bool(
            bias_sentences(analysis, decided.policy.raters)
        )
        return (
            f"{policy_name(decided.policy)} can replace an "
            f"annotator{biased or ' on items like these'}."
        )
    first, *others = analysis.view.judges
    if decided.action == "label-more":
        return (
            f"{'No judge is' if others else f'{first} is not'} proven to replace these annotators."
        )
    return f"{'No judge can' if others else f'{first} cannot'} replace these annotators."


def _by_agreement(analysis: Analysis, decided: Decision) -> str:
    if decided.action == "unknown":
        return _UNKNOWN
    if decided.action == "do-not-rely":
        return "Do not rely on this panel yet: its raters disagree too often."
    first, *others = analysis.view.voting
    if not others:
        return f"{step_to_truth(analysis)}: whether {first} is right is not known."
    alpha = headline_alpha(analysis)
    return (
        f"{step_to_truth(analysis)}: the raters' agreement is {strength(alpha)}, but whether they "
        "are right is not known."
    )


def step_to_truth(analysis: Analysis) -> str:
    """People who have labelled already need not be asked to."""
    if analysis.view.people and analysis.view.judges and analysis.view.panel.truth is None:
        return "Use the people's vote as truth first"
    return "Label a sample first"


def _by_reading(analysis: Analysis, _: Decision) -> str:
    if doubt := unfinished(analysis):
        return f"{doubt.cause} There is no verdict yet."
    if open_doubts(analysis):
        return NO_VERDICT_YET
    return _UNKNOWN


_UNKNOWN = "This data cannot yet say whether the panel can be trusted."
_HEADLINES: dict[Basis, Callable[[Analysis, Decision], str]] = {
    "truth": _by_truth,
    "people": _by_people,
    "agreement": _by_agreement,
    "unfair-truth": lambda analysis, _: (
        "Say how the labelled items were picked: they do not look like a random sample."
        if truth_sample(analysis).kind == "unknown"
        else "Label a random sample first: the truth so far does not stand for all the items."
    ),
    "scores": lambda analysis, _: scores_headline(analysis)[1],
    "pass-mark": lambda analysis, _: (
        f"The pass mark does not fit the scale of {listed(misfits(analysis), 2)}."
    ),
    "reading": _by_reading,
}


def few_to_catch(analysis: Analysis) -> Iterator[str]:
    recall = decision(analysis).recall or {}
    watched = watched_labels(analysis) if recall else None
    caught = recall.get(watched[0]) if watched else None
    if watched and caught and caught.n < FEWEST_TO_DECIDE:
        yield (
            f"Only {caught.n} labelled items are “{watched[0]}”, so it may catch "
            f"{span(caught, share=True)} of those."
        )


def _of_the_policy(analysis: Analysis, decided: Decision) -> Iterator[str]:
    assert decided.policy is not None
    name, raters = policy_name(decided.policy), decided.policy.raters
    if differing := [each for n, each in (applicability(analysis) or {}).items() if n in raters]:
        most = max(each.point or 0 for each in differing)
        who = (
            "A judge and the people differ on up to"
            if raters[1:]
            else "It and the people differ on"
        )
        yield f"{who} {percent(most)} of the items as to whether this applies."
    yield from few_to_catch(analysis)
    if decided.action in ("use", "do-not-rely"):
        yield from precision_sentences(analysis, decided)
    else:
        yield f"So far {name} {mistakes_clause(analysis, decided)}."
    overall = decided.balanced_accuracy or decided.distance
    if overall and overall.without_rulings is not None:
        what, write = (
            ("balanced accuracy", percent) if decided.balanced_accuracy else ("distance", number)
        )
        yield (
            f"Its {what} is {write(overall.point)}, and {write(overall.without_rulings)} "
            "without rulings."
        )
    yield from members_sentences(analysis, decided.policy)
    if len(raters) == 1 and (answered := analysis.view.answered[raters[0]]) < NEARLY_ALL:
        yield f"It answers only {percent(answered)} of the items, and a skip counts as a miss."
    if decided.action != "label-more":
        yield from _of_the_rivals(analysis, decided)
    if (true := true_pass_rate(analysis)) and len(analysis.view.voting) == 1:
        judged = needed(pass_rates(analysis)).raters[raters[0]].judged
        yield (
            f"It passes {percent(judged)} of the items, and the true pass rate is about "
            f"{percent(true.point)} ({span(true, share=True)})."
        )
    spots = [each for each in available(weak_spots(analysis)) or () if (each.rater,) == raters]
    yield from (spot_sentence(analysis, each) for each in spots[:1])


def _of_the_rivals(analysis: Analysis, decided: Decision) -> Iterator[str]:
    """What the reader might have used instead: the plain vote, or one judge."""
    judges = (each for each in rivals(analysis) if each.policy.kind == "judge")
    assert decided.policy is not None
    alone = decided.policy.kind == "judge"
    other = plain_rival(analysis) if alone else next(judges, None)
    if rival := other and option(analysis, other, resampled=False):
        who = short_policy_name(rival.policy)
        who = who if alone else f"The best single judge, {who},"
        close = " That is no clear gain for the cost." if alone else " That lead may be luck."
        yield f"{who} {mistakes_clause(analysis, rival)}.{close * ahead_of(rival, decided)}"
    if (flattered := flattered_judge(analysis)) and flattered != rival and flattered.accuracy:
        yield (
            f"{policy_name(flattered.policy)} is right more often "
            f"({percent(flattered.accuracy.point)}), "
            f"but it {mistakes_clause(analysis, flattered)}."
        )


def _of_the_panel(analysis: Analysis, decided: Decision) -> Iterator[str]:
    view, compared = analysis.view, available(humans(analysis))
    used = decided.policy.raters if decided.policy and decided.action == "use" else view.voting
    if compared and (decided.action, decided.basis) != ("do-not-rely", "truth"):
        yield people_sentence(compared)
    if len(view.panel.rater_names) > 1 and not (decided.basis == "truth" and len(used) == 1):
        yield agreement_sentence(analysis)
        # A rare label is hard for every judge, which looks like shared mistakes.
        even = scorable(analysis) and max(balancing_costs(analysis)) < _LOPSIDED_FROM
        if (
            even
            and truth_sample(analysis).fair
            and not isinstance(independence(analysis), Unavailable)
        ):
            yield independence_sentence(analysis)
        if available(triage(analysis)) and not view.panel.crowd:
            yield raters_sentence(analysis, 2)
    yield from bias_sentences(analysis, used)[:3]
