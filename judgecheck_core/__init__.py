"""Tells you whether a panel of LLM judges can be trusted. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judgecheck_core.analysis.sections.estimates import DawidSkeneFit
    from judgecheck_core.analysis.sections.pairs import PairKappa
    from judgecheck_core.api import (
        cohens_kappa,
        fit_dawid_skene,
        fleiss_kappa,
        krippendorff_alpha,
        majority_vote,
        plan_review,
        simulate_panel,
    )
    from judgecheck_core.model.errors import InputError, JudgecheckError
    from judgecheck_core.model.panel import Panel
    from judgecheck_core.model.results import Coefficient, Interval, Unavailable
    from judgecheck_core.readers.load import load_panel
    from judgecheck_core.report import Report, build_report, report_html, report_json
    from judgecheck_core.runs import compare_runs
    from judgecheck_core.version import __version__

__all__ = [
    "Coefficient",
    "DawidSkeneFit",
    "InputError",
    "Interval",
    "JudgecheckError",
    "PairKappa",
    "Panel",
    "Report",
    "Unavailable",
    "__version__",
    "build_report",
    "cohens_kappa",
    "compare_runs",
    "fit_dawid_skene",
    "fleiss_kappa",
    "krippendorff_alpha",
    "load_panel",
    "majority_vote",
    "plan_review",
    "report_html",
    "report_json",
    "simulate_panel",
]
_HOMES = ("version", "model.errors", "model.results", "report", "api", "runs")


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command starts before pandas is loaded."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
