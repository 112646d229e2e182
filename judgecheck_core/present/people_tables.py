"""A report's tables on people and biases."""

from collections.abc import Mapping

import pandas as pd

from judgecheck_core.analysis.sections.bias import Length, Position, SelfPreference
from judgecheck_core.analysis.sections.calibration import Calibration
from judgecheck_core.analysis.sections.humans import AltTest, Humans
from judgecheck_core.analysis.sections.retest import Retest
from judgecheck_core.model.results import Probe
from judgecheck_core.present.formats import UNDEFINED, span, table
from judgecheck_core.report import Report, available


def matches(humans: Humans) -> pd.DataFrame:
    rows: list[dict[str, object]] = []
    for name, judge in humans.judges.items():
        same = judge.with_ties and judge.without_ties and judge.with_ties.n == judge.without_ties.n
        for ties, match in (
            ("left out", judge.without_ties),
            ("counted", None if same else judge.with_ties),
        ):
            if match:
                rows.append(
                    {
                        "Judge": name,
                        "Ties": ties,
                        "Same label": match.agreement,
                        "Same label, 95%": span(match.agreement_interval, True),
                        "Kappa": match.kappa,
                        "Kappa, 95%": span(match.kappa_interval),
                        "Name-free kappa": match.name_free_kappa.point
                        if match.name_free_kappa
                        else None,
                        "Items": match.n,
                    }
                )
    return table(rows, ["Same label"])


def matches_by_slice(report: Report) -> pd.DataFrame:
    parts = [(name, available(part.humans)) for name, part in report.slices.items()]
    frames = [matches(humans).assign(Slice=name) for name, humans in parts if humans]
    rows = [{"Slice": row["Slice"], **row} for frame in frames for row in frame.to_dict("records")]
    return table(rows, ["Same label"])  # type: ignore[arg-type]


def replaces(test: AltTest) -> str:
    if test.passed is None:
        return f"untested: {test.reason}"
    return "yes" if test.passed else "not proven" if test.unproven else "no"


def alt_test(humans: Humans) -> pd.DataFrame:
    rows = [
        {
            "Judge": name,
            "Can replace an annotator": replaces(test),
            "Winning rate": test.winning_rate,
            "Advantage probability": test.advantage_probability,
            "People tested": len(test.p_values),
            "Quadratic kappa": judge.concordance.point if judge.concordance else None,
            "Items": test.n,
        }
        for name, judge in humans.judges.items()
        for test in [judge.alt_test]
    ]
    return table(rows, ["Winning rate", "Advantage probability"])


def position(found: Mapping[str, Position]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Changed": each.inconsistency,
            "95% interval": span(each.interval, True),
            "First slot won twice": each.first_both,
            "Second slot won twice": each.second_both,
            "Changes favouring the first": span(each.first_slot_share, True),
            "Pairs": each.n,
        }
        for name, each in found.items()
    ]
    return table(rows, ["Changed"])


def length(found: Mapping[str, Length]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Picks the longer": each.prefers_longer,
            "The truth does": each.truth_prefers_longer,
            "Excess": each.excess.point,
            "95% interval": span(each.excess, True),
            "Pairs": each.excess.n,
        }
        for name, each in found.items()
    ]
    return table(rows, ["Picks the longer", "The truth does", "Excess"])


def self_preference(found: Mapping[str, SelfPreference]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Own model": each.system,
            "Excess": each.excess.point,
            "95% interval": span(each.excess, True),
            "Items": each.excess.n,
        }
        for name, each in found.items()
    ]
    return table(rows, ["Excess"])


def retest(found: Mapping[str, Retest]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Same label": each.agreement,
            "Kappa": each.kappa,
            "95% interval": span(each.interval),
            "Items": each.n,
        }
        for name, each in found.items()
    ]
    return table(rows, ["Same label"])


def changed_labels(found: Mapping[str, Retest]) -> pd.DataFrame:
    return table(
        [
            {"Rater": name, "Item": change.item, "First": change.first, "Second": change.second}
            for name, each in found.items()
            for change in each.changed or ()
        ]
    )


def calibration(found: Mapping[str, Calibration]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Calibration error": each.ece,
            "Brier score": each.brier,
            "Items": each.n,
            "Note": each.reason or "",
        }
        for name, each in found.items()
    ]
    return table(rows)


def probes(found: Mapping[str, Mapping[str, Probe]]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Probe": probe,
            "Changed": each.changed.point,
            "95% interval": span(each.changed, True),
            "Above a plain repeat": span(each.excess, True),
            "Net gain": each.gain.point if each.gain else None,
            "Bias": {True: "found", False: "not found", None: UNDEFINED}[each.found],
            "Items": each.changed.n,
        }
        for name, own in found.items()
        for probe, each in own.items()
    ]
    return table(rows, ["Changed", "Net gain"])
