"""What the gates ask for, and whether they are met."""

from judgecheck_core.analysis.gates import Gate
from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.blocks import Block, Tone
from judgecheck_core.present.formats import listed
from judgecheck_core.present.topics.policy import policy_name


def asked_for(settings: Settings) -> str:
    least = [
        form.format(value)
        for form, value in (
            ("an accuracy of {:g}%", settings.min_accuracy and 100 * settings.min_accuracy),
            ("a pass rate of {:g}%", settings.min_pass_rate and 100 * settings.min_pass_rate),
            ("an agreement of {:g}", settings.fail_under),
            ("{:g} effective judges", settings.min_effective),
            ("a coverage of {:g}%", settings.min_coverage and 100 * settings.min_coverage),
        )
        if value is not None
    ]
    least[:0] = [
        f"a recall of {100 * n:g}% for “{label}”" for label, n in settings.min_recall.items()
    ]
    end = "the lower end of each interval" if settings.gate_on == "lower" else "the estimate"
    said = [f"It asks for at least {listed(least)}, by {end}."] if least else []
    if settings.candidate:
        wanted = f"at most {settings.margin:g} behind" if settings.margin else "ahead of"
        said.append(f"It asks that {settings.candidate} be surely {wanted} {settings.against}.")
    return " ".join(said)


def gate_block(outcome: Gate, analysis: Analysis) -> Block:
    asked = asked_for(analysis.settings)
    decided = None if outcome.passed or analysis.criteria else decision(analysis)
    if decided and decided.action == "use" and (policy := decided.policy):
        if policy.raters != analysis.view.voting and policy.kind in ("judge", "majority"):
            kept = listed(policy.raters)
            asked += f" It is on the whole panel; to gate {kept} alone, leave the others out."
        elif policy.kind not in ("judge", "majority") and (
            outcome.min_recall or outcome.min_accuracy
        ):
            asked += f" It reads the plain majority, and not {policy_name(policy)}."
    tone: Tone = "good" if outcome.passed else "bad"
    return Block(
        "Gate",
        "PASSED" if outcome.passed else "FAILED",
        (asked, *(each.text for each in sorted(outcome.findings, key=lambda e: -e.severity))),
        tone=tone,
    )
