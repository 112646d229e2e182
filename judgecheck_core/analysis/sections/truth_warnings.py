"""What a reader should know about the truth, and the question of how it was picked."""

from collections.abc import Iterator

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.findings import Finding, Remedy, Severity
from judgecheck_core.model.ratings import Truth
from judgecheck_core.model.settings import DECLARED

_ANSWERS = tuple(
    Remedy(DECLARED["truth_sample"].wording[kind], {"truth_sample": kind})
    for kind in ("by-votes", "by-class", "by-hand")
)
_UNCORRECTED = (
    "Figures against the truth describe the labelled items only, raise no flags and pass no gate."
)


def truth_findings(analysis: Analysis) -> Iterator[Finding]:
    view, sample = analysis.view, truth_sample(analysis)
    if sample.kind == "unknown":
        yield Finding(
            "truth-not-representative",
            f"The labelled items do not look like a random sample: {sample.imbalance}. How were "
            "they picked? Nothing is corrected until you say.",
            severity=Severity.DOUBT,
            remedies=_ANSWERS,
        )
    elif sample.kind == "by-hand":
        cause = f"The labelled items were picked by hand. {_UNCORRECTED}"
        yield Finding("truth-not-representative", cause, "Label a random sample.")
    elif left := len(sample.unreached):
        yield Finding(
            "truth-not-representative",
            f"No label stands for {left:,} of the items, on which the judges vote unlike they do "
            f"on the labelled ones. {_UNCORRECTED}",
            "Label a few of them, chosen at random.",
            count=left,
        )
    elif sample.kind == "by-class":
        yield Finding(
            "truth-by-class",
            "The labelled items were picked by their own label, so accuracy and precision hold "
            "for that mix only. Recall and the true pass rate hold for all items.",
        )
    if view.settings.truth_from_humans and view.uploaded.truth is not None:
        cause = "The label that most people gave is used in place of the given truth."
        yield Finding("truth-replaced", cause)
    if view.panel.truth is not None and sample.fair_within_labels:
        yield from _of_unsettled(view.panel.truth)


def _of_unsettled(truth: Truth) -> Iterator[Finding]:
    skipped = truth.unsettled["label"] < 0
    if conflicts := truth.unsettled["item"][~skipped].nunique():
        yield Finding(
            "truth-unsettled",
            f"The annotators differ on {conflicts:,} items. Each counts as their split vote.",
            "Rule on them, under Review.",
            count=conflicts,
        )
    if skips := int(skipped.sum()):
        yield Finding(
            "truth-unsettled",
            f"The annotators skipped {skips:,} of the items. The intervals of accuracy, recall "
            "and the pass rate allow for any label on those.",
            "Label them, to narrow the intervals.",
            count=skips,
        )
