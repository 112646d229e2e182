"""What Dawid-Skene makes of the raters, without truth."""

import pandas as pd

from judgecheck_core.analysis.sections.estimates import DawidSkeneFit, estimates
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import needed
from judgecheck_core.present.blocks import Topic
from judgecheck_core.present.formats import span, table


def estimate_rows(fit: DawidSkeneFit) -> pd.DataFrame:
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
                "Better than guessing by": (fit.youden or {}).get(name),
            }
        )
    return table(rows, ["Est. accuracy", "Est. sensitivity", "Est. specificity"])


def prevalence_rows(fit: DawidSkeneFit) -> pd.DataFrame:
    bounds = fit.prevalence_intervals or {}
    rows = [
        {"Label": name, "Est. share": share, "95% interval": span(bounds.get(name), True)}
        for name, share in zip(fit.classes, fit.class_prior, strict=True)
    ]
    return table(rows, ["Est. share"])


def posterior_rows(fit: DawidSkeneFit, majority: dict[str, str | None]) -> pd.DataFrame:
    labels = fit.labels
    columns = {"item": list(labels), "label": list(labels.values())}
    columns["majority"] = [majority[item] or "(tie)" for item in labels]
    return pd.DataFrame(columns).join(
        fit.posterior.add_prefix("posterior of ").reset_index(drop=True)
    )


def _estimate_table(analysis: Analysis) -> pd.DataFrame:
    return estimate_rows(needed(estimates(analysis, False, 0)))


TOPIC = Topic(tables={"estimates": _estimate_table})
