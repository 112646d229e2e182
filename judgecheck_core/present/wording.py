"""The plain sentence that answers each question."""

from judgecheck_core.analysis.sections.advice import Advice, SubPanels
from judgecheck_core.analysis.sections.humans import Humans
from judgecheck_core.analysis.sections.pass_rate import PassRates
from judgecheck_core.analysis.sections.triage import DROP, REVIEW
from judgecheck_core.model.results import Coefficient, Interval, Unavailable
from judgecheck_core.present.formats import count, listed, number, percent, span
from judgecheck_core.report import Report, available
from judgecheck_core.stats.planning import items_to_settle

METHODS = {
    "majority": "majority vote",
    "best-judge": "best single judge",
    "weighted-vote": "weighted vote",
    "dawid-skene": "Dawid-Skene",
}


def needs(section: Unavailable) -> str:
    return f"This needs {section.needs}."


def headline_alpha(report: Report) -> Coefficient:
    return (report.agreement.name_free or report.agreement).krippendorff_alpha


def scope(report: Report) -> str:
    view = report._view
    raters = count(len(view.panel.rater_names), "rater")
    if view.covers == "judges":
        raters = f"{len(view.judges)} judges (the people are read separately)"
    truth = view.panel.truth
    known = 0 if truth is None else int((truth.codes >= 0).sum())
    weighted = "weighted " if view.weights is not None else ""
    truths = f"{weighted}truth on {known:,}" if known else "no truth"
    return f"{count(len(view.panel.items), 'item')}, {raters}, {truths}"


def agreement(report: Report) -> str:
    alpha, raw = headline_alpha(report), report.agreement.raw_agreement.value
    if alpha.value is None:
        return f"Agreement cannot be measured: {alpha.reason}."
    same = "" if raw is None else f" Two raters give the same label {percent(raw)} of the time."
    if raw is not None and report.settings.ordered:
        same = f" Near misses earn credit; scores are identical {percent(raw)} of the time."
    return (
        f"Agreement is {alpha.interpretation}: alpha is {number(alpha.value)}, where 0 is chance "
        f"and 1 is perfect.{same}"
    )


def accuracy(report: Report) -> str | None:
    if (found := report.majority_accuracy) is None:
        return None
    graded = list(available(report.validity) or ())
    who = graded[0] if len(graded) == 1 else "The majority vote"
    exactly = " exactly" if report.settings.ordered and report.settings.threshold is None else ""
    return (
        f"{who} matches the truth{exactly} on {percent(found.point)} of items (95%: "
        f"{span(found, share=True)})."
    )


def independence(report: Report) -> str:
    found = report.independence
    if isinstance(found, Unavailable):
        return needs(found)
    if found.effective_raters is None:
        return f"Shared errors cannot be measured: {found.reason}."
    who = "votes on an item" if report._view.panel.crowd else "raters"
    said = (
        f"The {found.raters:.3g} {who} are worth {number(found.effective_raters, 1)} "
        "independent ones"
    )
    if not report._view.representative:
        return f"{said} on the items with truth, which are not a fair sample of the panel."
    if found.null_efficiency is None or found.p_value is None:
        return f"{said}."
    chance = number(found.null_efficiency.median * found.raters, 1)
    ending = "Their errors are linked." if found.p_value <= 0.05 else "No link shows."
    return f"{said}; truly independent raters would score about {chance} here. {ending}"


def disputes(counts: dict[str, int]) -> str:
    items = count(sum(counts.values()), "item")
    if counts["SPLIT"]:
        return f"SPLIT: {counts['SPLIT']:,} of {items} have no majority, so a person should decide."
    return f"No item is SPLIT, but {counts['MAJORITY']:,} of {items} have a dissenting vote."


def uncertainty(report: Report) -> str:
    alpha = report._headline_intervals.krippendorff_alpha
    if alpha.low is None:
        return f"There is no interval: {alpha.reason}."
    return (
        f"From {count(alpha.n, 'item')}, alpha is {number(alpha.point)}; the true value probably "
        f"lies from {span(alpha)}."
    )


def against_threshold(interval: Interval, threshold: float | None) -> str:
    said = f"{number(interval.point)}, from {span(interval)}."
    if threshold is None or interval.point is None:
        return said
    side = "above" if interval.point >= threshold else "below"
    more = items_to_settle(interval, threshold)
    if more == 0:
        return f"{said} Clearly {side} {threshold:g}."
    remedy = f"About {count(more, 'more item')} would settle it." if more else "It sits on it."
    return f"{said} Too close to {threshold:g} to call. {remedy}"


def raters(report: Report) -> str:
    triage = report.triage
    if isinstance(triage, Unavailable):
        return needs(triage)
    drop, review = ([n for n, t in triage.items() if t.recommendation == r] for r in (DROP, REVIEW))
    said = [f"Drop or down-weight {listed(drop)}."] if drop else []
    said += [f"Take a closer look at {listed(review)}."] if review else []
    said += _trailing(report, drop)
    unchecked = isinstance(report.validity, Unavailable) or not report._view.representative
    clean = f"No rater is skewed, evasive{'' if unchecked else ', often wrong'} or redundant."
    caveat = ["Without a fair sample of truth, accuracy is not checked."] if unchecked else []
    return " ".join([*(said or [clean]), *caveat])


def _trailing(report: Report, dropped: list[str]) -> list[str]:
    """The least accurate rater, where its interval lies wholly below the best one's."""
    usable = report._view.representative and not report._view.panel.crowd
    bounds = {n: each.accuracy for n, each in ((usable and report._rater_intervals) or {}).items()}
    ranked = sorted(
        (n for n in bounds if bounds[n].low is not None), key=lambda n: bounds[n].point or 0
    )
    if len(ranked) < 2 or ranked[0] in dropped:
        return []
    worst, best = bounds[ranked[0]], bounds[ranked[-1]]
    if (worst.high or 1) >= (best.low or 0):
        return []
    return [
        f"{ranked[0]} is clearly less accurate than {ranked[-1]}: {percent(worst.point)} against "
        f"{percent(best.point)}."
    ]


def people(humans: Humans) -> str:
    tested = {
        n: j.alt_test.passed for n, j in humans.judges.items() if j.alt_test.passed is not None
    }
    passed = [name for name, passes in tested.items() if passes]
    ceiling = humans.ceiling
    among = f"The people agree with each other at alpha {number(ceiling.value)}."
    if ceiling.value is None:
        among = f"The people's agreement with each other is undefined: {ceiling.reason}."
    if not humans.judges:
        return f"{among} There is no judge to compare with them."
    if not tested:
        return f"{among} Too few labels overlap to say whether a judge could replace them."
    if passed:
        return (
            f"{listed(passed)} can stand in for an annotator, by the alternative annotator test. "
            f"{among}"
        )
    if close := [name for name in tested if humans.judges[name].alt_test.unproven]:
        return (
            f"{listed(close)} may be as good as an annotator, but there are too few labels from "
            f"each person to pass the alternative annotator test. {among}"
        )
    who = f"{listed(tested)} cannot" if len(tested) == 1 else "No judge can"
    return f"{who} stand in for an annotator, by the alternative annotator test. {among}"


def biases(report: Report) -> list[str]:
    """Only those that are clear of their intervals."""
    reference = "the truth does" if report._view.panel.truth else "the people do"
    found = [
        f"{name} changes {percent(each.inconsistency)} of its verdicts when the answers swap "
        "places."
        for name, each in (available(report.position) or {}).items()
        if (each.interval.low or 0) > 0.1
    ]
    found += [
        f"{name} prefers the longer answer more often than {reference}."
        for name, each in (available(report.length) or {}).items()
        if (each.excess.low or 0) > 0
    ]
    found += [
        f"{name} favours answers by {each.system}, its own model."
        for name, each in (available(report.self_preference) or {}).items()
        if (each.excess.low or 0) > 0
    ]
    return found + [
        f"{name} is moved by the {probe} probe."
        for name, probes in (available(report.probes) or {}).items()
        for probe, each in probes.items()
        if each.found
    ]


def best_vote(advice: Advice) -> str:
    name, accuracy = METHODS[advice.recommended], advice.recommended_accuracy
    if accuracy is None:
        return f"Use the {name} labels for now. To compare the ways of voting, {advice.reason}."
    best = next(each.accuracy or 0 for each in advice.methods if each.name == advice.recommended)
    lead = min(best, accuracy.point or 0) - (advice.methods[0].accuracy or 0)
    if advice.recommended != "majority" and lead < 0.01:
        return (
            f"The {name} labels are right on about {percent(accuracy.point)} of items "
            f"({span(accuracy, share=True)}). A plain majority does about as well."
        )
    majority = f", against {percent(advice.methods[0].accuracy)} for a plain majority"
    return (
        f"Use the {name} labels: expect about {percent(accuracy.point)} to be right "
        f"({span(accuracy, share=True)}){majority * (advice.recommended != 'majority')}."
    )


def sub_panel(found: SubPanels) -> str:
    team = found.recommended
    if team is None:
        return f"To choose a smaller panel, {found.reason}."
    if len(team.raters) == len(found.without) - 1:
        return "Keep them all: every smaller panel that was tried is measurably less accurate."
    kind = "smallest" if team.price is None else "cheapest"
    return (
        f"The {kind} panel that is about as accurate as the best one found is "
        f"{listed(team.raters, 9)}. Allowing for luck in that choice, expect it to be right on "
        f"{percent(team.accuracy.point)} of items ({span(team.accuracy, share=True)})."
    )


def pass_rate(rates: PassRates) -> str:
    name, rate = ("The majority", rates.panel) if rates.panel else next(iter(rates.raters.items()))
    said = f"{name} passes {percent(rate.judged)} of the items."
    if rate.corrected.point is None:
        return f"{said} That cannot be corrected: {rate.reason}."
    sampled = "by class" if rate.method == "rogan-gladen" else "at random"
    return (
        f"{said} The true rate is about {percent(rate.corrected.point)} "
        f"({span(rate.corrected, share=True)}), if the truth was sampled {sampled}."
    )
