"""The pass rate by each judge and by the majority, beside the true one."""

from collections.abc import Iterator
from dataclasses import dataclass

from judgecheck_core.analysis.estimate import assisted_truth, estimate
from judgecheck_core.analysis.loss import skill
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.consensus import positive_share
from judgecheck_core.analysis.sections.scores import misfits
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable, available

_FEWEST_OF_A_CLASS = 10
_NEEDS_A_PASS = Unavailable(
    f"the label that means a pass ({flag('positive_label')}, or {flag('threshold')})"
)


@dataclass(frozen=True)
class PassRate:
    """The share of items that pass."""

    judged: float | None
    """The share of its verdicts that are a pass, on all the items that it judged."""
    n: int
    """The items that `judged` is on."""
    corrected: Interval
    """The rate that the truth would give, which is the same whoever judged."""
    method: str
    """count, assisted, rogan-gladen or none."""
    sampling: str
    """How the labelled items are said to have been picked."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class PassRates:
    """Pass rates, corrected with the truth at hand."""

    raters: dict[str, PassRate]
    """By each rater's verdicts."""
    panel: PassRate | None
    """By the majority's."""
    warnings: tuple[Finding, ...]
    """Reasons to doubt them."""


def pass_label(view: View) -> str | None:
    """The good label, unless the user has chosen another to count."""
    votes = view.votes
    if votes is None or votes.positive is None or view.settings.positive_label:
        return votes.positive if votes else None
    return view.meaning.good or votes.positive


def pass_rate_estimate(analysis: Analysis) -> Interval | Unavailable:
    panel = analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    if panel.positive is None:
        return _NEEDS_A_PASS
    return estimate(analysis, Quantity("share", label=pass_label(analysis.view)))


def true_pass_rate(analysis: Analysis) -> Interval | None:
    found = available(pass_rate_estimate(analysis))
    return found if found and found.point is not None else None


@once
def pass_rates(analysis: Analysis) -> PassRates | Unavailable:
    """The share of items that pass, as judged and corrected for the judges' errors."""
    view, sample, true = analysis.view, truth_sample(analysis), pass_rate_estimate(analysis)
    if isinstance(view.graded, Unavailable):
        return view.graded
    if view.graded.positive is None:
        return _NEEDS_A_PASS
    method = "assisted" if assisted_truth(analysis) else "count" if sample.fair else "rogan-gladen"
    if isinstance(true, Unavailable):
        method, true = "none", Interval(None, None, None, sample.n, reason=f"it needs {true.needs}")

    def rate(raters: tuple[str, ...]) -> PassRate:
        judged, n = positive_share(view, raters, pass_label(view))
        reason = true.reason or (None if n else "it gave no verdict")
        return PassRate(judged, n, true, method, analysis.settings.truth_sample, reason)

    raters = {name: rate((name,)) for name in view.graded.rater_names}
    whole = rate(view.voting) if len(raters) > 1 else None
    return PassRates(raters, whole, tuple(_warnings(analysis, view.graded)))


def _warnings(analysis: Analysis, panel: Panel) -> Iterator[Finding]:
    assert panel.truth is not None
    known = panel.truth.codes[panel.truth.codes >= 0]
    passes = int((known == panel.code(panel.positive)).sum())
    few = min(passes, len(known) - passes) < _FEWEST_OF_A_CLASS
    if few and len(known) < len(panel.items) and true_pass_rate(analysis):
        yield Finding(
            "small-gold-class",
            f"Fewer than {_FEWEST_OF_A_CLASS} passes or fails have truth, so the true pass rate "
            "is rough.",
        )
    if analysis.view.mismatched or not truth_sample(analysis).fair_within_labels:
        return
    # A pass mark that does not fit has a warning of its own, and is no fault of the judge.
    own = {
        name: skill(analysis, name) for name in panel.rater_names if name not in misfits(analysis)
    }
    poor = [name for name, lead in own.items() if lead is not None and lead <= ROUNDING]
    if poor:
        said = f"No better than chance at telling the labels apart: {first_few(poor)}."
        yield Finding("worse-than-chance", said)
