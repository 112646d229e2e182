"""Error rates estimated without truth."""

import pytest
from pytest import approx

from judgecheck_core import InputError, fit_dawid_skene, simulate_panel
from tests.helpers.panels import codes


def test_dawid_skene_recovers_known_judges_within_its_intervals():
    rates = {"a": (0.9, 0.8), "b": (0.7, 0.9), "c": (0.8, 0.75), "contrary": (0.3, 0.3)}
    fit = fit_dawid_skene(
        simulate_panel(rates, items=4000, prevalence=0.4, missing=0.1), bootstrap=100
    )
    for name, (sensitivity, specificity) in rates.items():
        assert (fit.sensitivity[name], fit.specificity[name]) == approx(
            (sensitivity, specificity), abs=0.035
        )
        bounds = fit.accuracy_intervals[name]["pass"]
        assert bounds.holds(fit.sensitivity[name])
        assert 0.02 < bounds.high - bounds.low < 0.1
    assert fit.prevalence_intervals["pass"].holds(0.4)
    assert [(each.code, "contrary" in each.message) for each in fit.warnings] == [
        ("worse-than-chance", True)
    ]


def test_dawid_skene_says_when_it_cannot_know():
    assert "too-few-raters" in codes(fit_dawid_skene(simulate_panel([(0.9, 0.9)] * 2)).warnings)
    stopped = fit_dawid_skene(simulate_panel([(0.7, 0.7)] * 3), max_iter=2)
    assert ("not-converged" in codes(stopped.warnings), stopped.n_iter, stopped.converged) == (
        True,
        2,
        False,
    )
    with pytest.raises(InputError, match="overlap"):
        fit_dawid_skene({"a": {1: "x"}, "b": {2: "y"}})
    with pytest.raises(InputError, match="two classes"):
        fit_dawid_skene({"a": {1: "x"}, "b": {1: "x"}})
