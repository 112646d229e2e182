"""Code that follows the released manual still runs."""

import json
from dataclasses import FrozenInstanceError, fields

import pandas as pd
import pytest

import judgecheck_core
from judgecheck_core import InputError, JudgecheckError, build_report, load_panel, report_json
from tests.helpers.released import RELEASED, surface
from tests.helpers.surface import ANY_DEFAULT, parameters

OPTIONS = surface()["options"]
EVERY_OPTION = {name: option["given"] for name, option in OPTIONS.items()}


@pytest.fixture
def scores():
    """Ratings to which every option applies."""
    frame = pd.read_csv(RELEASED / "criteria.csv")
    return frame.assign(topic=frame["item"].str[:2])


def changed_settings(report, want):
    settings = json.loads(report_json(report))["settings"]
    return [
        name for name, option in OPTIONS.items() if settings.get(option["key"], ...) != option[want]
    ]


def test_every_name_is_still_exported():
    exported = [name for name in judgecheck_core.__all__ if hasattr(judgecheck_core, name)]
    assert set(surface()["names"]) <= set(exported)
    assert InputError.__mro__.index(JudgecheckError) < InputError.__mro__.index(Exception)


@pytest.mark.parametrize("name", surface()["parameters"])
def test_every_call_still_binds_as_it_did(name):
    then, now = surface()["parameters"][name], parameters(name)
    # `**options` may be spelt out; the tests of the options cover what it took.
    then = {key: how for key, how in then.items() if how[0] != "VAR_KEYWORD"}
    positional = [key for key, (kind, *_) in then.items() if kind == "POSITIONAL_OR_KEYWORD"]
    assert list(now)[: len(positional)] == positional
    for key, (kind, *default) in then.items():
        kind_now, *default_now = now[key]
        assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), key
        if default:
            assert default_now, key
            assert default in (default_now, [ANY_DEFAULT]), key
    required = [key for key, (kind, *default) in now.items() if not default and "VAR" not in kind]
    assert set(required) <= set(then)


def test_load_panel_takes_every_option(scores):
    assert changed_settings(build_report(load_panel(scores, **EVERY_OPTION)), "kept") == []


def test_build_report_takes_every_option(scores):
    shaping = {name: EVERY_OPTION[name] for name in OPTIONS if OPTIONS[name]["shapes_panel"]}
    report = build_report(load_panel(scores, **shaping), **EVERY_OPTION)
    assert changed_settings(report, "kept") == []


def test_every_option_keeps_its_default_also_when_given_as_none(scores):
    for options in ({}, dict.fromkeys(OPTIONS)):
        assert changed_settings(build_report(load_panel(scores, **options)), "default") == []


@pytest.mark.parametrize(
    "name", ["fleiss_kappa", "krippendorff_alpha", "majority_vote", "fit_dawid_skene"]
)
def test_the_plain_functions_take_the_options_too(scores, name):
    function = getattr(judgecheck_core, name)
    assert function(scores, **EVERY_OPTION) == function(load_panel(scores, **EVERY_OPTION))


def test_every_format_can_still_be_named(scores):
    with pytest.raises(InputError) as refusal:
        load_panel(scores, format="unheard-of")
    assert [name for name in surface()["formats"] if name not in str(refusal.value)] == []


def test_results_keep_the_members_that_the_manual_names():
    panel = load_panel(RELEASED / "people.csv")
    report = build_report(panel, fail_under=0.1, draws=20)
    documented = [
        (panel, "name items rater_names raters labels criteria receipt to_frame"),
        (report, "summary table_names table chart_names chart criteria slices pass_rates gate"),
        (report, "consensus consensus_counts majority_accuracy warnings agreement groups triage"),
        (
            report,
            "validity assisted scores best_rater head_to_head weak_spots systems independence",
        ),
        (report, "coincident_error intervals humans position length self_preference retest"),
        (report, "calibration probes advice"),
        (report.gate, "passed"),
        (report.best_rater, "name"),
        (report.warnings[0], "code message"),
        (report.majority_accuracy, "point low high n"),
        (report.systems, "needs"),
        (judgecheck_core.fleiss_kappa(panel), "value n reason"),
        (judgecheck_core.cohens_kappa([0, 1], [0, 1]), "kappa"),
        (judgecheck_core.fit_dawid_skene(panel), "labels posterior warnings"),
        (judgecheck_core.plan_review(panel, 5), "items truth"),
        (judgecheck_core.compare_runs([panel, panel]), "changed notes runs"),
    ]
    assert [n for each, names in documented for n in names.split() if not hasattr(each, n)] == []


def test_sections_are_frozen_dataclasses():
    report = build_report(load_panel(RELEASED / "people.csv"), fail_under=0.1, draws=20)
    for section in (report.agreement, report.independence, report.gate, report.triage["alder"]):
        with pytest.raises(FrozenInstanceError):
            setattr(section, fields(section)[0].name, None)
