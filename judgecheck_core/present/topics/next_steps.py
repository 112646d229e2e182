"""What to do next, and on which page."""

from dataclasses import dataclass

from judgecheck_core.analysis.changes.within import runs_within
from judgecheck_core.analysis.overall import overall
from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.analysis.sections.decision import FEWEST_TO_DECIDE, decision
from judgecheck_core.analysis.sections.independence import coincident_error
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.scorecard import further_labels, weakest_first
from judgecheck_core.analysis.sections.scores import mark_misleads, scores, scores_lead
from judgecheck_core.analysis.sections.systems import contenders, leads_clearly, systems
from judgecheck_core.analysis.sections.triage import triage
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.sections.warnings import unfinished, warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import Unavailable, available
from judgecheck_core.present.formats import count, listed, number
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.independence import shares_mistakes
from judgecheck_core.present.topics.policy import policy_name
from judgecheck_core.present.topics.raters import worst_first
from judgecheck_core.stats.significance import LEVEL


@dataclass(frozen=True)
class Step:
    page: str
    text: str


def next_steps(analysis: Analysis) -> list[Step]:
    view = analysis.view
    steps = [Step("Run", "Resume the run, to get a verdict.")] * bool(unfinished(analysis))
    codes = {warning.code for warning in warnings(analysis)}
    if codes & {"no-overlap", "rows-left-out", "numbers-as-names", "unmarked-people"}:
        steps.append(Step("Load", "Check how the files were read; the warnings say what to fix."))
    counts, triaged = (
        available(class_counts(analysis)),
        worst_first(analysis) if available(triage(analysis)) else {},
    )
    if (compared := runs_within(analysis)) and compared.changed:
        steps.append(Step("Changes", "See each judge's figures from run to run."))
    if ranked := available(systems(analysis)):
        if ranked.uncorrected and view.people and view.judges and view.panel.truth is None:
            todo = "Count the people's labels as truth, to correct the ranking."
        elif ranked.uncorrected:
            todo = "Label some answers, to correct the ranking for the judges' errors."
        elif leads_clearly(ranked):
            todo = "Read the questions on which the systems differ."
        elif all(system.labelled == system.n for system in ranked.ranking):
            todo = "Add more questions, to settle which system leads."
        else:
            todo = "Label more answers, to settle which system leads."
        steps.append(Step("Systems", todo))
    if scores_lead(analysis) or mark_misleads(analysis):
        if available(scores(analysis)):
            steps.append(Step("Raters", "See how well each judge's scores follow the truth."))
        if not available(scores(analysis)) or not truth_sample(analysis).fair:
            steps.append(Step("Review", "Label a random sample, to learn whose scores are right."))
        steps.append(Step("Load", "Give each judge a pass mark, to turn its scores into votes."))
    elif counts is None:
        steps.append(Step("Load", "Set a pass mark, to turn the scores into votes."))
    elif truth_sample(analysis).n and not truth_sample(analysis).fair:
        steps.append(Step("Review", "Label a random audit, so that the truth is a fair sample."))
    elif isinstance(validity(analysis), Unavailable) and view.people and view.judges:
        steps.append(Step("People and bias", "See how each judge compares with the people."))
    elif isinstance(validity(analysis), Unavailable):
        steps.append(Step("Review", "Label a sample of the items, to learn who is right."))
    own, decided = view.voting, decision(analysis)
    if decided.more_labels:
        steps.append(Step("Review", f"Label about {decided.more_labels:,} more items."))
    if decided.candidate and len(decided.candidate.raters) == 1:
        steps.append(
            Step("Raters", f"Read the items that {policy_name(decided.policy)} gets wrong.")
        )
    if decided.candidate and decided.action == "use":
        steps.append(Step("Advice", "Take these labels, and save the rule for your next run."))
    if flagged := [n for n, t in triaged.items() if t.flags and n in own]:
        steps.append(Step("Raters", f"Decide what to do about {listed(flagged, 3)}."))
    shared = available(coincident_error(analysis))
    if (
        shared
        and shared.worst_pair
        and shares_mistakes(shared.worst_pair)
        and (shared.permutation_p or 1) <= LEVEL
    ):
        pair = f"{shared.worst_pair.a} and {shared.worst_pair.b}"
        steps.append(Step("Independence", f"Read the items that {pair} both get wrong."))
    if bias_sentences(analysis):
        steps.append(Step("People and bias", "See the size of each judge's biases."))
    alpha = headline_intervals(analysis).krippendorff_alpha
    if alpha.low is not None and alpha.high is not None and alpha.high - alpha.low > 0.2:
        width = number((alpha.high - alpha.low) / 2)
        unit = "clusters" if alpha.clusters else "items"
        steps.append(
            Step("Uncertainty", f"Add {unit}: the agreement is known only to within {width}.")
        )
    if counts and counts["SPLIT"] and not any(step.page == "Review" for step in steps):
        steps.append(Step("Review", f"Read the {count(counts['SPLIT'], 'SPLIT item')}."))
    if len(view.panel.rater_names) > 1:
        steps.append(Step("Agreement", "See which raters differ, and on which items."))
    steps.append(Step("Report", "Share the report, and set a gate in CI."))
    first_of_page = {step.page: step for step in reversed(steps)}
    return [step for step in steps if step is first_of_page[step.page]][:3]


def managers_step(whole: Analysis) -> str:
    """What to approve or ask for, which needs no page of the dashboard."""
    criteria, summed = [whole.criteria[name] for name in weakest_first(whole)], overall(whole)
    analysis = criteria[0] if criteria else whole
    decided, ranked = decision(analysis), available(systems(summed or analysis))
    if unfinished(whole):
        return "Have the team finish the run, before anyone acts on it."
    if decided.basis == "reading":
        return "Have the owner of this data answer the doubts above, before anyone acts on it."
    if (compared := runs_within(whole)) and compared.changed:
        return "Have the team confirm what changed, before this run is compared with earlier ones."
    winners = {contenders(own)[0].name for each in criteria if (own := available(systems(each)))}
    if len(winners) > 1 and not (summed and ranked and leads_clearly(ranked)):
        return (
            f"Decide which criterion matters most: {listed(sorted(winners), 3)} each lead on some."
        )
    if ranked and (ranked.uncorrected or not leads_clearly(ranked)):
        needed = (
            "a random sample of the answers labelled"
            if ranked.uncorrected
            else "more answers judged and labelled"
        )
        return f"Hold the choice of system, and have {needed}."
    if ranked:
        return f"Choose {contenders(ranked)[0].name}."
    if decided.action == "use" and len({decision(each).policy for each in criteria}) > 1:
        return (
            "Approve each criterion's own judge or vote, and have people check a sample of "
            "each run."
        )
    if decided.action == "use":
        return (
            f"Approve {policy_name(decided.policy)}, and have people check a sample of each new "
            "run."
        )
    if decided.action == "do-not-rely" and any(decision(c).action == "use" for c in criteria):
        return "Approve the judges where the scorecard trusts them, and keep people on the rest."
    if decided.action == "do-not-rely":
        return "Keep people deciding these items, and have the judges improved or replaced."
    if decided.basis in ("scores", "pass-mark"):
        return "Have the team agree on a pass mark for each judge, and send a new summary."
    more = further_labels(whole)
    asked = f"{more:,} more" if more else f"{decided.more_labels or FEWEST_TO_DECIDE:,}"
    return f"Have people label about {asked} random items, and decide then."
