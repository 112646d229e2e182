"""How far the raters agree, and on which items."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from judgecheck_core.analysis.sections.agreement import (
    agreement,
    gated_coefficients,
    headline_alpha,
)
from judgecheck_core.analysis.sections.consensus import (
    class_counts,
    item_consensus,
    majority_accuracy,
    positive_share,
)
from judgecheck_core.analysis.sections.groups import groups
from judgecheck_core.analysis.sections.intervals import alpha_interval, headline_intervals
from judgecheck_core.analysis.sections.pairs import PairKappa
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.messages import flag
from judgecheck_core.model.results import Coefficient, Interval, Unavailable, available, needed
from judgecheck_core.model.systems import system_fields
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.grids import heatmap
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import count, listed, number, percent, span, table
from judgecheck_core.present.topics.raters import accuracy_name
from judgecheck_core.stats.consensus import SPLIT

# The JSON keeps the textbook's words, whose "fair" sounds like praise.
_STRENGTH = {
    "poor": "very weak",
    "fair": "weak",
    "substantial": "strong",
    "near perfect": "very strong",
}


def strength(figure: Coefficient) -> str:
    word = figure.interpretation or ""
    return _STRENGTH.get(word, word)


def agreement_sentence(analysis: Analysis) -> str:
    alpha, raw = headline_alpha(analysis), agreement(analysis).raw_agreement.value
    if alpha.value is None:
        return f"Agreement cannot be measured: {alpha.reason}."
    if analysis.view.panel.unmarked:
        return (
            f"On which items belong on top, agreement is {strength(alpha)}: alpha is "
            f"{number(alpha.value)}, where 0 is chance and 1 is perfect. The scores themselves "
            "are not compared, since their scales may differ."
        )
    same = "" if raw is None else f" Two raters give the same label {percent(raw)} of the time."
    if raw is not None and analysis.settings.ordered:
        same = f" Near misses earn credit; scores are identical {percent(raw)} of the time."
    return (
        f"Agreement is {strength(alpha)}: alpha is {number(alpha.value)}, where 0 is chance "
        f"and 1 is perfect.{same}"
    )


def disputes_sentence(counts: dict[str, int]) -> str:
    items = count(sum(counts.values()), "item")
    if counts["SPLIT"]:
        return f"SPLIT: {counts['SPLIT']:,} of {items} have no majority, so a person should decide."
    if not counts["MAJORITY"]:
        alone = "has more than one vote" if not counts["UNANIMOUS"] else "is disputed"
        return f"None of the {items} {alone}. Labels would show how often the votes are wrong."
    return f"No item is SPLIT, but {counts['MAJORITY']:,} of {items} have a dissenting vote."


def coefficient_table(analysis: Analysis, intervals: bool = True) -> pd.DataFrame:
    agreed = agreement(analysis)
    bounds = headline_intervals(analysis) if intervals else None

    def row(name: str, figure: Coefficient, interval: Interval | None = None) -> dict[str, object]:
        reading = figure.reason or strength(figure)
        return {
            "Figure": name,
            "Value": figure.value,
            "95% interval": span(interval),
            "Reading": reading,
            "Items": figure.n,
        }

    gated = agreed.name_free or agreed
    kind = ", on the winner" if agreed.name_free else ""
    level = gated.krippendorff_alpha.level
    rows = [
        row(
            f"Krippendorff's alpha ({level}{kind})",
            gated.krippendorff_alpha,
            bounds.krippendorff_alpha if bounds else None,
        ),
        row(f"Fleiss' kappa{kind}", gated.fleiss_kappa, bounds.fleiss_kappa if bounds else None),
        row("Raw agreement", agreed.raw_agreement),
        row("Gwet's AC1", agreed.gwet_ac1),
    ]
    others = {
        "by the systems' names": agreed if agreed.name_free else None,
        "abstentions as missing": None if analysis.view.drops_abstentions else agreed.decided,
        "abstentions as a label": agreed.abstentions_as_category,
    }
    for name, other in others.items():
        if other:
            rows += [
                row(f"Alpha, {name}", other.krippendorff_alpha),
                row(f"Fleiss, {name}", other.fleiss_kappa),
            ]
    for form, value in agreed.icc.forms.items() if agreed.icc else ():
        assert agreed.icc is not None
        rows.append(
            row(
                form,
                Coefficient(
                    value, agreed.icc.n, 0, reason=None if value is not None else agreed.icc.reason
                ),
            )
        )
    return table(rows)


def pair_table(analysis: Analysis) -> pd.DataFrame:
    pairs = agreement(analysis).pairwise_kappa
    ranked = sorted(pairs, key=lambda pair: -2 if pair.on_scale is None else pair.on_scale)[::-1]
    rows = [
        {
            "Rater": pair.a,
            "With": pair.b,
            "Kappa": pair.kappa,
            "Linear kappa": pair.linear_kappa,
            "Quadratic kappa": pair.quadratic_kappa,
            "Kappa on the winner": pair.name_free_kappa,
            "Same label": pair.agreement,
            "Items": pair.n,
            "Note": pair.reason or "",
        }
        for pair in ranked
    ]
    return table(rows, ["Same label"])


def group_table(analysis: Analysis) -> pd.DataFrame:
    grouped = needed(groups(analysis))
    return table(
        [
            {
                "Pairs": "Within a group",
                "Mean kappa": grouped.within_kappa,
                "Count": grouped.within_pairs,
            },
            {
                "Pairs": "Between groups",
                "Mean kappa": grouped.between_kappa,
                "Count": grouped.between_pairs,
            },
        ]
    )


def side_by_side(parts: Mapping[str, Analysis], heading: str) -> pd.DataFrame:
    """A row for each criterion, or for each slice."""
    rows = []
    positives = {part.view.votes.positive for part in parts.values() if part.view.votes} - {None}
    passing = f"Majority says {positives.pop()}" if len(positives) == 1 else "Majority is positive"
    alone = all(len(part.view.panel.rater_names) == 1 for part in parts.values())
    measure = accuracy_name(*parts.values())
    accuracy = measure if alone else f"Majority's {measure.lower()}"
    for name, part in parts.items():
        counts = available(class_counts(part))
        gated, alpha = gated_coefficients(part), alpha_interval(part)
        right = majority_accuracy(part)
        rows.append(
            {
                heading: name,
                "Alpha": alpha.point,
                "95% interval": span(alpha),
                "Fleiss' kappa": gated.coefficient(gated.fleiss).value,
                "Items": len(part.panel.items),
                "SPLIT": counts["SPLIT"] if counts else None,
                passing: positive_share(part.view)[0],
                accuracy: right.point if right else None,
                f"{measure}, 95%": span(right, share=True),
            }
        )
    return table(rows, [passing, accuracy])


def slice_table(analysis: Analysis) -> pd.DataFrame:
    return side_by_side(_slices(analysis), "Slice")


def slice_caution(analysis: Analysis, place: str = "section") -> str | None:
    """Rates side by side look like a ranking, which the judges' errors may reverse."""
    if all(positive_share(part.view)[0] is None for part in analysis.slices.values()):
        return None
    said = "The majority's rate in each slice is not corrected for the judges' errors."
    if (analysis.settings.by or "").casefold() in map(str.casefold, system_fields(analysis.panel)):
        return f"{said} To compare the systems, see the Systems {place}."
    return said


def criteria_table(analysis: Analysis) -> pd.DataFrame:
    return side_by_side(analysis.criteria, "Criterion")


def _slices(analysis: Analysis) -> dict[str, Analysis]:
    return needed(analysis.slices or Unavailable("a field to slice by (" + flag("by") + ")"))


def item_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {"Item": each.finding_id, "Consensus": each.consensus, "Label": each.consensus_label}
        | {
            f"Vote of {rater}": label
            for rater, label in each.labels.items()
            if not analysis.panel.crowd
        }
        for each in available(item_consensus(analysis)) or ()
    ]
    return pd.DataFrame(rows)


def kappa_name(analysis: Analysis) -> str:
    if analysis.panel.values is not None:
        return "Quadratic kappa"
    return "Kappa on the winner" if analysis.panel.pairwise else "Kappa"


def pairs_from_worst(analysis: Analysis) -> list[PairKappa]:
    """The pairs with items in common, from the one that agrees least."""
    comparable = (pair for pair in agreement(analysis).pairwise_kappa if pair.n)
    return sorted(comparable, key=lambda pair: 2 if pair.on_scale is None else pair.on_scale)


def _least_agreeing(analysis: Analysis) -> PairKappa | None:
    """None where no pair agrees less than another."""
    measured = [pair for pair in pairs_from_worst(analysis) if pair.on_scale is not None]
    return measured[0] if measured and measured[0].on_scale != measured[-1].on_scale else None


def least_agreeing_sentence(analysis: Analysis) -> str | None:
    if (pair := _least_agreeing(analysis)) is None:
        return None
    return (
        f"{pair.a} and {pair.b} agree least: their {kappa_name(analysis).lower()} is "
        f"{number(pair.on_scale)}, on {count(pair.n, 'item')}."
    )


def kappa_heatmap(analysis: Analysis) -> Chart | None:
    cells = [(p.a, p.b, p.on_scale, p.n) for p in agreement(analysis).pairwise_kappa]
    if all(cell[2] is None for cell in cells):
        return None
    least = _least_agreeing(analysis)
    marked = (least.a, least.b, "the pair that agrees least") if least else None
    names = analysis.view.panel.rater_names
    return heatmap(cells, names, kappa_name(analysis), marked=marked)


def alpha_chart(parts: Mapping[str, Analysis]) -> Chart:
    alphas = {name: alpha_interval(part) for name, part in parts.items()}
    ranked = sorted(alphas.items(), key=lambda each: each[1].point or 0)
    return forest(dict(ranked), "Agreement (alpha), with its 95% interval")


def slice_chart(analysis: Analysis) -> Chart:
    return alpha_chart(_slices(analysis))


def _blocks(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    if len(analysis.view.panel.rater_names) < 2:
        return
    points = [*filter(None, [least_agreeing_sentence(analysis)])]
    if counts := available(class_counts(analysis)):
        points.append(
            "Items: " + ", ".join(f"{n:,} {name}" for name, n in counts.items() if n) + "."
        )
        if counts["SPLIT"] and not analysis.settings.no_items:
            view = analysis.view
            split = view.panel.items[view.consensus[0] == SPLIT]
            points.append(f"SPLIT, and so in need of a person: {listed(split, 5)}.")
    if decided := agreement(analysis).decided:
        points.append(
            f"{decided.both_abstained:,} of the {decided.agreeing_pairs:,} agreeing pairs of "
            "ratings are two abstentions."
        )
    if caution := slice_caution(analysis):
        points.append(caution)
    makers = {"Pairs": pair_table, "Groups": group_table, f"By {analysis.settings.by}": slice_table}
    frames = {"": coefficient_table(analysis, intervals), **tables_of(analysis, makers)}
    yield Block(
        "Agreement",
        agreement_sentence(analysis),
        tuple(points),
        frames,
        partial(kappa_heatmap, analysis),
    )


TOPIC = Topic(
    _blocks,
    tables={
        "agreement": coefficient_table,
        "pairs": pair_table,
        "groups": group_table,
        "slices": slice_table,
        "items": item_table,
    },
    charts={"kappa": kappa_heatmap, "slices": slice_chart},
)
