"""Whether the raters fail together."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.independence import (
    PairErrors,
    WorstPair,
    coincident_error,
    independence,
    rater_errors,
)
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.results import Unavailable, available, needed
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts import grids
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.grids import Cell, heatmap, shown_raters
from judgecheck_core.present.charts.histograms import distribution
from judgecheck_core.present.formats import (
    UNDEFINED,
    count,
    listed,
    needs,
    number,
    p_value,
    span,
    table,
)
from judgecheck_core.stats.significance import LEVEL


def shares_mistakes(pair: PairErrors | WorstPair) -> bool:
    """Whether the two are wrong together more often than chance would give."""
    return pair.excess > ROUNDING


def any_shared_mistakes(analysis: Analysis) -> bool:
    shared = available(coincident_error(analysis))
    return shared is not None and any(map(shares_mistakes, shared.pairs))


def independence_sentence(analysis: Analysis) -> str:
    worth = independence(analysis)
    if isinstance(worth, Unavailable):
        return needs(worth)
    if worth.effective_raters is None:
        return f"Shared errors cannot be measured: {worth.reason}."
    shared, effective = needed(coincident_error(analysis)), number(worth.effective_raters, 1)
    fair = truth_sample(analysis).fair
    where = "" if fair else " on the items with truth, which are not a fair sample of the panel"
    # The estimate falls with any correlation, also that of raters who are wrong on different items.
    understated = (
        f" The figure of {effective} effective judges is too harsh, since it also counts raters "
        "who are wrong on different items as alike."
    )
    if not any(map(shares_mistakes, shared.pairs)):
        said = f"No two raters are wrong together more often than chance would give{where}."
        return said + understated * (effective != number(worth.raters, 1))
    who = "raters that can be compared" if worth.excluded_raters else "raters"
    who = "votes on an item" if analysis.view.panel.crowd else who
    said = f"The {worth.raters:.3g} {who} are worth {effective} independent ones{where}"
    if not fair or worth.null_efficiency is None or worth.p_value is None:
        return f"{said}."
    phis = [pair.phi for pair in shared.pairs if pair.phi is not None]
    opposed = (worth.saturated or -min(phis) > max(phis)) and (shared.permutation_p or 1) > LEVEL
    unclear = "There is no clear sign that the raters make the same mistakes."
    if worth.p_value <= LEVEL and opposed:
        return unclear + understated
    chance = number(worth.null_efficiency.median * worth.raters, 1)
    ending = "They tend to make the same mistakes." if worth.p_value <= LEVEL else unclear
    return f"{said}; raters with unrelated mistakes would score about {chance} here. {ending}"


def absence_sentences(analysis: Analysis) -> list[str]:
    """Why each rater that has no part in the figures has none."""
    errors, reasons = needed(rater_errors(analysis)), defaultdict(list)
    for name in needed(independence(analysis)).excluded_raters:
        own = errors.grid[:, errors.panel.rater_names.index(name)]
        right, wrong = (own == 0).any(), (own == 1).any()
        if right and not wrong:
            reason = "made no mistakes on the items with truth, so there are none to share"
        elif wrong and not right:
            reason = "got every item with truth wrong, so there is no pattern to compare"
        else:
            reason = "had no partner with both right and wrong answers on enough of the same items"
        reasons[reason].append(name)
    return [f"Not counted here: {listed(names)} {reason}." for reason, names in reasons.items()]


def pair_sentence(analysis: Analysis, pair: PairErrors) -> str:
    names, gap = f"{pair.a} and {pair.b}", f"{abs(pair.excess):,.1f}"
    both = f"{names} are both wrong on {count(pair.both_wrong, 'item')}"
    if not pair.both_wrong:
        return f"{names} are never wrong on the same item."
    if gap == number(0, 1):
        return f"{both}, about as many as chance would give."
    if not shares_mistakes(pair):
        return f"{both}, {gap} fewer than chance would give."
    said, shared = f"{both}, {gap} more than chance would give.", needed(coincident_error(analysis))
    worst, p = shared.worst_pair, shared.permutation_p
    if worst is None or (worst.a, worst.b) != (pair.a, pair.b):
        return said
    said += " No pair is further above chance." * (len(shared.pairs) > 1)
    if p is None:
        return said
    luck = "Luck is an unlikely cause" if p <= LEVEL else "Luck could explain it"
    return f"{said} {luck} ({p_value(p)})."


def pairs_from_worst(analysis: Analysis) -> list[PairErrors]:
    measured = (pair for pair in needed(coincident_error(analysis)).pairs if pair.phi is not None)
    return sorted(measured, key=lambda pair: -pair.excess)


def independence_table(analysis: Analysis, intervals: bool = True) -> pd.DataFrame:
    worth = needed(independence(analysis))
    interval = headline_intervals(analysis).effective_raters if intervals else None
    null = worth.null_efficiency
    band = (
        f"{number(null.low * worth.raters)} to {number(null.high * worth.raters)}"
        if null
        else UNDEFINED
    )
    rows: list[tuple[str, float | None, str]] = [
        ("Effective judges", worth.effective_raters, span(interval)),
        ("Estimate from the average pair", worth.effective_raters_kish, UNDEFINED),
        ("Estimate from the strongest pattern", worth.effective_raters_eigen, UNDEFINED),
        ("If mistakes were unrelated", null.median * worth.raters if null else None, band),
        ("Chance of so low a figure", worth.p_value, UNDEFINED),
        ("Overlap of mistakes", worth.mean_phi, UNDEFINED),
    ]
    return table(
        [{"Figure": name, "Value": value, "95% range": text} for name, value, text in rows]
    )


def error_pair_table(analysis: Analysis) -> pd.DataFrame:
    shared = needed(coincident_error(analysis))
    rows = [
        {
            "Rater": pair.a,
            "With": pair.b,
            "Overlap of mistakes": pair.phi,
            "Both wrong": pair.both_wrong,
            "Above chance": pair.excess,
            "Items": pair.n,
        }
        for pair in sorted(shared.pairs, key=lambda pair: -pair.excess)
    ]
    return table(rows)


def _phi_cells(analysis: Analysis) -> list[Cell]:
    shared = available(coincident_error(analysis))
    return [(p.a, p.b, p.phi, p.n) for p in shared.pairs if p.phi is not None] if shared else []


def phi_heatmap(analysis: Analysis) -> Chart | None:
    names, cells = needed(rater_errors(analysis)).panel.rater_names, _phi_cells(analysis)
    worst, marked = needed(coincident_error(analysis)).worst_pair, None
    if worst and shares_mistakes(worst) and len(cells) > 1:
        marked = worst.a, worst.b, "the pair with the most shared mistakes beyond chance"
    return heatmap(cells, names, "Overlap of mistakes", True, marked) if cells else None


def error_map(analysis: Analysis) -> Chart:
    errors = needed(rater_errors(analysis))
    order, note = shown_raters(_phi_cells(analysis), errors.panel.rater_names)
    cells, total = items.error_map(errors, order)
    shown = cells["Item"].nunique()
    thinned = f"{shown} of {total:,} items shown, evenly from hardest to easiest."
    return grids.error_map(cells, order, [note, thinned * (shown < total)])


def null_chart(analysis: Analysis) -> Chart | None:
    worth = needed(independence(analysis))
    null = worth.null_efficiency
    if null is None or null.values is None or not worth.effective_raters:
        return None
    return distribution(
        null.values * worth.raters,
        (null.low * worth.raters, null.high * worth.raters),
        "Effective judges, if mistakes were unrelated",
        {"This panel": worth.effective_raters},
    )


def _blocks(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    if len(analysis.view.panel.rater_names) < 2:
        return
    lead, shared = independence_sentence(analysis), available(coincident_error(analysis))
    absent = tuple(absence_sentences(analysis)) if shared else ()
    if shared is None or (worst := shared.worst_pair) is None:
        yield Block("Independence", lead, absent)
        return
    points, frames = absent, {"": independence_table(analysis, intervals)}
    if shares_mistakes(worst):
        points += (
            pair_sentence(analysis, pairs_from_worst(analysis)[0]),
            "Items that are hard for everyone also cause shared mistakes.",
        )
        pairs = error_pair_table(analysis)
        frames["Pairs that fail together most"] = pairs[pairs["Above chance"] > ROUNDING].head(5)
    yield Block("Independence", lead, points, frames, partial(phi_heatmap, analysis))


TOPIC = Topic(
    _blocks,
    tables={"independence": independence_table, "error_pairs": error_pair_table},
    charts={"phi": phi_heatmap, "errors": error_map, "independence": null_chart},
)
