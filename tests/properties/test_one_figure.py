"""Every output gives one value for each quantity, and none that the truth cannot support."""

import json
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from judgecheck_core import build_report, load_panel, report_json
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.model.ratings import Truth
from judgecheck_core.present.formats import percent
from judgecheck_core.present.render.text import text_report
from tests.helpers.paths import SAMPLES

PANELS = {
    "healthy": (SAMPLES / "healthy", {}),
    "code-review": (SAMPLES / "code-review", {}),
    "prompt-versions": (SAMPLES / "prompt-versions", {}),
    "one judge": (SAMPLES / "prompt-versions", {"raters": ["v2-rubric"]}),
    "systems": (SAMPLES / "systems", {}),
    "weekly-runs": (SAMPLES / "weekly-runs", {}),
    "trivia-systems": ("panels/trivia-systems", {}),
    "judgebench": ("panels/judgebench", {"positive_label": "A>B"}),
    "open-qa": ("studies/open-qa", {}),
    "relevance": ("studies/summary-failures", {"criterion": "relevance"}),
}
# {how the labels are picked: the kind of sample that this gives}
KINDS = {
    "all": ("complete", "random"),
    "random": ("random",),
    "weighted": ("weighted",),
    "by-votes": ("by-votes",),
    "by-class": ("by-class",),
    "by-hand": ("by-hand",),
    "unanswered": ("unknown",),
    "none": ("none",),
}
GATES = {"min_accuracy": 0.5, "min_pass_rate": 0.1, "advice": True, "draws": 100}


def picked(panel, how):
    codes, rng = panel.truth.codes, np.random.default_rng(1)
    judge = panel.rater_names.index((panel.settings.raters or panel.rater_names)[0])
    flagged = panel.grid[:, judge] == np.bincount(panel.grid[:, judge] + 1)[1:].argmax()
    usual = min(150 / (codes >= 0).sum(), 0.6)
    by_votes = np.where(flagged, usual / 4, 1)
    chances = {
        "random": usual,
        "weighted": np.where(flagged, usual, min(2 * usual, 1)),
        "by-votes": by_votes,
        "unanswered": by_votes,
        "by-class": np.where(codes == np.bincount(codes[codes >= 0]).argmax(), usual / 2, usual),
        "by-hand": usual,
    }.get(how, 1.0)
    kept = np.where(rng.random(len(codes)) < chances, codes, -1)
    truth = Truth(kept, 1 / chances if how == "weighted" else None)
    return replace(panel, truth=None if how == "none" else truth)


def cases():
    small = ("code-review", "systems", "weekly-runs", "healthy")
    return [
        (name, how)
        for name in PANELS
        for how in KINDS
        # Their truth is too little to pick from again.
        if name not in small or how in ("all", "by-hand", "none")
    ]


def column(report, table, key, value):
    if table not in report.table_names or value not in (frame := report.table(table)):
        return {}
    return dict(zip(frame[key], frame[value], strict=True))


def charted(report, chart):
    if chart not in report.chart_names:
        return {}
    rows = [row for data in report.chart(chart).to_dict()["datasets"].values() for row in data]
    return {row["Name"]: row["Value"] for row in rows if {"Name", "Value"} <= row.keys()}


def sightings(report, found):
    """{quantity: {where it stands: its value}}"""
    seen = defaultdict(dict)

    def see(quantity, place, *path, within=found):
        for step in path:
            within = within.get(step) if within else None
        if within is not None and within == within:
            seen[quantity][place] = within

    summary = report.summary()["value"].to_dict()
    methods = {each["name"]: each for each in found.get("advice", {}).get("methods", ())}
    see("majority", "consensus", "consensus", "majorityAccuracy", "point")
    see("majority", "assisted", "assisted", "majorityAccuracy", "point")
    see("majority", "gate", "gate", "accuracy")
    see("majority", "summary", "Majority's accuracy", within=summary)
    see("majority", "advice", "majority", "accuracy", within=methods)
    for each in found.get("advice", {}).get("subPanels", {}).get("without", ())[:1]:
        see("majority", "without", "accuracy", within=each)
    see("true rate", "panel", "panelPassRate", "corrected", "point")
    see("true rate", "assisted", "assisted", "passRate", "point")
    see("true rate", "shares", "assisted", "labelShares", found["positiveLabel"], "point")
    see("true rate", "gate", "gate", "passRate")
    see("true rate", "summary", "Corrected pass rate", within=summary)
    see("true rate", "chart", "(the truth)", within=charted(report, "pass_rate"))
    see("judged", "consensus", "consensus", "positiveShare")
    see("judged", "panel", "panelPassRate", "judged")
    tables = {
        (measure, table): column(report, table, "Rater", measure.capitalize())
        for measure in ("accuracy", "recall", "precision")
        for table in ("raters", "validity")
    }
    rates, dots = column(report, "pass_rate", "Rater", "Corrected"), charted(report, "accuracy")
    for rater in found["raters"]:
        see("true rate", rater, "passRate", rater, "corrected", "point")
        see("true rate", f"{rater} in the table", rater, within=rates)
        see(("accuracy", rater), "triage", "triage", rater, "agreementWithTruth")
        see(("accuracy", rater), "chart", rater, within=dots)
        for (measure, table), values in tables.items():
            see((measure, rater), table + " table", rater, within=values)
            see((measure, rater), "validity", "validity", rater, measure)
            see((measure, rater), "interval", "intervals", "validity", rater, measure, "point")
            see((measure, rater), "assisted", "assisted", measure, rater, "point")
    if (best := found.get("bestRater")) and best["measure"] == "accuracy":
        see(("accuracy", best["name"]), "best", "observed", "point", within=best)
    decided = found["decision"]
    see("decision", "decision", "accuracy", "point", within=decided)
    see("decision", "advice", "advice", "recommendedAccuracy", "point")
    see(
        "decision", "method", found.get("advice", {}).get("recommended"), "accuracy", within=methods
    )
    for each in (decided, *decided["alternatives"]):
        if each.get("policy", {}).get("kind") == "judge":
            (rater,), positive = each["policy"]["raters"], found["positiveLabel"]
            see(("accuracy", rater), "decision", "accuracy", "point", within=each)
            see(("recall", rater), "decision", "recall", positive, "point", within=each)
    return seen


@pytest.mark.parametrize(("name", "how"), cases())
def test_each_quantity_has_one_value(shared, name, how):
    path, options = PANELS[name]
    stated = {"truth_sample": how} if how.startswith("by-") else {}
    report = build_report(picked(load_panel(shared / path, **options), how), **GATES | stated)
    found = json.loads(report_json(report))
    seen = sightings(report, found)
    assert found["truthSample"]["kind"] in KINDS[how]
    assert {q: places for q, places in seen.items() if np.ptp([*places.values()]) > 1e-12} == {}

    text = " ".join(text_report(analysis_of(report)).split())
    quoted = set(re.findall(r"true (?:pass )?rate is about ([\d.]+%)", text))
    assert quoted <= {percent(each) for each in seen["true rate"].values()}
    if how in ("all", "random", "weighted", "by-votes"):
        assert min(len(seen["majority"]), len(seen["true rate"])) >= 3
        return
    assert not seen["majority"]
    assert bool(seen["true rate"]) <= (how == "by-class")
    assert "assisted" not in found
    assert not found["gate"]["passed"]
    ranking = found.get("systems", {}).get("ranking", ())
    assert all(each["corrected"]["point"] is None for each in ranking)
