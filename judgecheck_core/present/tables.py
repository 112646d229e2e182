"""A report's tables on agreement, errors and raters."""

from collections.abc import Mapping

import pandas as pd

from judgecheck_core.analysis.sections.consensus import positive_share
from judgecheck_core.analysis.sections.independence import CoincidentError, Independence
from judgecheck_core.analysis.sections.pairs import Groups, PairKappa
from judgecheck_core.analysis.sections.validity import Validity, ValidityIntervals
from judgecheck_core.model.results import Coefficient, Interval, Receipt
from judgecheck_core.present.formats import UNDEFINED, number, span, table
from judgecheck_core.report import Report, available


def coefficients(report: Report, intervals: bool) -> pd.DataFrame:
    found = report.agreement
    bounds = report._headline_intervals if intervals else None

    def row(name: str, figure: Coefficient, interval: Interval | None = None) -> dict[str, object]:
        reading = figure.reason or figure.interpretation or ""
        return {
            "Figure": name,
            "Value": figure.value,
            "95% interval": span(interval),
            "Reading": reading,
            "Items": figure.n,
        }

    gated = found.name_free or found
    kind = ", name-free" if found.name_free else ""
    level = gated.krippendorff_alpha.level
    rows = [
        row(
            f"Krippendorff's alpha ({level}{kind})",
            gated.krippendorff_alpha,
            bounds.krippendorff_alpha if bounds else None,
        ),
        row(f"Fleiss' kappa{kind}", gated.fleiss_kappa, bounds.fleiss_kappa if bounds else None),
        row("Raw agreement", found.raw_agreement),
        row("Gwet's AC1", found.gwet_ac1),
    ]
    others = {
        "by the systems' names": found if found.name_free else None,
        "abstentions as missing": None if report._view.drops_abstentions else found.decided,
        "abstentions as a label": found.abstentions_as_category,
    }
    for name, other in others.items():
        if other:
            rows += [
                row(f"Alpha, {name}", other.krippendorff_alpha),
                row(f"Fleiss, {name}", other.fleiss_kappa),
            ]
    for form, value in found.icc.forms.items() if found.icc else ():
        assert found.icc is not None
        rows.append(
            row(
                form,
                Coefficient(
                    value, found.icc.n, 0, reason=None if value is not None else found.icc.reason
                ),
            )
        )
    return table(rows)


def pairs(found: tuple[PairKappa, ...]) -> pd.DataFrame:
    ranked = sorted(found, key=lambda pair: -2 if pair.on_scale is None else pair.on_scale)[::-1]
    rows = [
        {
            "Rater": pair.a,
            "With": pair.b,
            "Kappa": pair.kappa,
            "Linear kappa": pair.linear_kappa,
            "Quadratic kappa": pair.quadratic_kappa,
            "Name-free kappa": pair.name_free_kappa,
            "Same label": pair.agreement,
            "Items": pair.n,
            "Note": pair.reason or "",
        }
        for pair in ranked
    ]
    return table(rows, ["Same label"])


def groups(found: Groups) -> pd.DataFrame:
    return table(
        [
            {
                "Pairs": "Within a group",
                "Mean kappa": found.within_kappa,
                "Count": found.within_pairs,
            },
            {
                "Pairs": "Between groups",
                "Mean kappa": found.between_kappa,
                "Count": found.between_pairs,
            },
        ]
    )


def side_by_side(parts: Mapping[str, Report], heading: str) -> pd.DataFrame:
    """A row for each criterion, or for each slice."""
    rows = []
    positives = {part._view.votes.positive for part in parts.values() if part._view.votes} - {None}
    passing = f"Majority says {positives.pop()}" if len(positives) == 1 else "Majority is positive"
    for name, part in parts.items():
        counts = available(part.consensus_counts)
        gated, alpha = part._gated, part._alpha_interval
        rows.append(
            {
                heading: name,
                "Alpha": alpha.point,
                "95% interval": span(alpha),
                "Fleiss' kappa": gated.coefficient(gated.fleiss).value,
                "Items": len(part.panel.items),
                "SPLIT": counts["SPLIT"] if counts else None,
                passing: positive_share(part._view),
            }
        )
    return table(rows, [passing])


def triage(report: Report) -> pd.DataFrame:
    valid = available(report.validity) or {}
    rows = [
        {
            "Rater": name,
            "Advice": each.recommendation or "no labels",
            "Flags": "; ".join(_brief(flag) for flag in each.flags),
            "Accuracy": each.agreement_with_truth,
            "Kappa, truth": valid[name].kappa if name in valid else None,
            "Kappa, others": each.mean_redundancy,
            "Coverage": each.coverage,
            "Leaning": "" if each.split_leaning == "balanced" else each.split_leaning.split()[0],
        }
        for name, each in (available(report.triage) or {}).items()
    ]
    return table(rows, ["Accuracy", "Coverage"])


def _brief(flag: str) -> str:
    return flag if flag.startswith("REDUNDANT") else flag.split(" (")[0]


def validity(
    found: dict[str, Validity], intervals: dict[str, ValidityIntervals] | None
) -> pd.DataFrame:
    differs = any(each.called_on_decided != each.called for each in found.values())
    rows = []
    for name, each in found.items():
        bounds = intervals[name] if intervals else None
        rows.append(
            {
                "Rater": name,
                "Items": each.n,
                "Accuracy": each.accuracy,
                "Accuracy, 95%": span(bounds.accuracy, True) if bounds else UNDEFINED,
                "Coverage": each.coverage,
                "Recall": each.recall,
                "Recall, 95%": span(bounds.recall, True) if bounds else UNDEFINED,
                "Precision": each.precision,
                "Precision, 95%": span(bounds.precision, True) if bounds else UNDEFINED,
                "On decided": each.precision_on_decided if differs else None,
                "Specificity": each.specificity,
                "F1": each.f1,
                "Quadratic kappa": each.quadratic_kappa,
            }
        )
    return table(rows, ["Accuracy", "Coverage", "Recall", "Precision", "On decided", "Specificity"])


def independence(found: Independence, interval: Interval | None) -> pd.DataFrame:
    null = found.null_efficiency
    band = (
        f"{number(null.low * found.raters)} to {number(null.high * found.raters)}"
        if null
        else UNDEFINED
    )
    rows: list[tuple[str, float | None, str]] = [
        ("Effective judges (the lower of the next two)", found.effective_raters, span(interval)),
        ("By mean correlation (Kish)", found.effective_raters_kish, UNDEFINED),
        ("By the largest eigenvalue", found.effective_raters_eigen, UNDEFINED),
        ("Independent raters would score", null.median * found.raters if null else None, band),
        ("p, against independent raters", found.p_value, UNDEFINED),
        ("Mean error correlation (phi)", found.mean_phi, UNDEFINED),
    ]
    return table(
        [{"Figure": name, "Value": value, "95% range": text} for name, value, text in rows]
    )


def error_pairs(found: CoincidentError) -> pd.DataFrame:
    rows = [
        {
            "Rater": pair.a,
            "With": pair.b,
            "Phi": pair.phi,
            "Both wrong": pair.both_wrong,
            "Above chance": pair.excess,
            "Items": pair.n,
        }
        for pair in sorted(found.pairs, key=lambda pair: -pair.excess)
    ]
    return table(rows)


def consensus(report: Report) -> pd.DataFrame:
    rows = [
        {"Item": each.finding_id, "Consensus": each.consensus, "Label": each.consensus_label}
        | {
            f"Vote of {rater}": label
            for rater, label in each.labels.items()
            if not report.panel.crowd
        }
        for each in available(report.consensus) or ()
    ]
    return pd.DataFrame(rows)


def notes(receipt: Receipt) -> pd.DataFrame:
    rows = [
        {
            "File": note.file,
            "What happened": note.message,
            "Count": note.count,
            "Lines": ", ".join(map(str, note.lines[:8])) + (", …" if len(note.lines) > 8 else ""),
        }
        for note in receipt.notes
    ]
    return table(rows)
