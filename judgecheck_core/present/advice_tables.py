"""A report's tables on what to do with the panel."""

import pandas as pd

from judgecheck_core.analysis.sections.advice import Advice, SubPanels
from judgecheck_core.analysis.sections.comparison import Comparison
from judgecheck_core.analysis.sections.estimates import DawidSkeneFit
from judgecheck_core.analysis.sections.pass_rate import PassRates
from judgecheck_core.present.formats import span, table
from judgecheck_core.present.wording import METHODS


def methods(advice: Advice) -> pd.DataFrame:
    rows = [
        {
            "Method": METHODS[each.name] + (" (recommended)" * (each.name == advice.recommended)),
            "Held-out accuracy": each.accuracy,
            "95% interval": span(each.interval, True),
        }
        for each in advice.methods
    ]
    return table(rows, ["Held-out accuracy"])


def by_size(found: SubPanels) -> pd.DataFrame:
    rows = [
        {
            "Size": len(team.raters),
            "Held-out accuracy": team.accuracy.point,
            "95% interval": span(team.accuracy, True),
            "Effective judges": team.effective_raters,
            "Price": team.price,
            "Adds": team.raters[-1],
        }
        for team in found.by_size
    ]
    return table(rows, ["Held-out accuracy"])


def without(found: SubPanels) -> pd.DataFrame:
    rows = [
        {
            "Without": each.rater or "(nobody: the whole panel)",
            "Majority's accuracy": each.accuracy,
            "Alpha": each.alpha,
            "Effective judges": each.effective_raters,
        }
        for each in found.without
    ]
    return table(rows, ["Majority's accuracy"])


def pass_rates(rates: PassRates) -> pd.DataFrame:
    named = [*([("(the majority)", rates.panel)] if rates.panel else []), *rates.raters.items()]
    rows = [
        {
            "Rater": name,
            "As judged": rate.judged,
            "Corrected": rate.corrected.point,
            "95% interval": span(rate.corrected, True),
            "Method": rate.reason or rate.method,
            "With truth": rate.corrected.n,
        }
        for name, rate in named
    ]
    return table(rows, ["As judged", "Corrected"])


def estimates(fit: DawidSkeneFit) -> pd.DataFrame:
    others = [name for name in fit.classes if name != fit.positive]
    negative = others[0] if fit.positive and len(others) == 1 else ""
    rows = []
    for name in fit.judges:
        bounds = (fit.accuracy_intervals or {}).get(name, {})
        rows.append(
            {
                "Rater": name,
                "Est. accuracy": fit.accuracy[name],
                "Est. sensitivity": (fit.sensitivity or {}).get(name),
                "Sensitivity, 95%": span(bounds.get(fit.positive or ""), True),
                "Est. specificity": (fit.specificity or {}).get(name),
                "Specificity, 95%": span(bounds.get(negative), True),
                "Youden's J": (fit.youden or {}).get(name),
            }
        )
    return table(rows, ["Est. accuracy", "Est. sensitivity", "Est. specificity"])


def prevalence(fit: DawidSkeneFit) -> pd.DataFrame:
    bounds = fit.prevalence_intervals or {}
    rows = [
        {"Label": name, "Est. share": share, "95% interval": span(bounds.get(name), True)}
        for name, share in zip(fit.classes, fit.class_prior, strict=True)
    ]
    return table(rows, ["Est. share"])


def posteriors(fit: DawidSkeneFit, majority: dict[str, str | None]) -> pd.DataFrame:
    labels = fit.labels
    columns = {"item": list(labels), "label": list(labels.values())}
    columns["majority"] = [majority[item] or "(tie)" for item in labels]
    return pd.DataFrame(columns).join(
        fit.posterior.add_prefix("posterior of ").reset_index(drop=True)
    )


def comparison(found: Comparison) -> pd.DataFrame:
    rows = [
        {
            "Figure": shift.figure,
            "Rater": shift.rater or "(the panel)",
            "Before": shift.before,
            "After": shift.after,
            "Change": shift.change.point,
            "95% interval": span(shift.change),
            "Clear of zero": "yes" if shift.clear else "no",
        }
        for shift in found.shifts
    ]
    return table(rows)
