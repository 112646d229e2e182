"""Whether a judge can stand in for people."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.sections.humans import Humans, humans
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import listed, number, span, table


def people_sentence(compared: Humans) -> str:
    tested = compared.whose_result_is("yes", "not proven", "no")
    ceiling = compared.ceiling
    among = (
        f"The people agree with each other at alpha {number(ceiling.value)}, where 1 is perfect."
    )
    if ceiling.value is None:
        among = f"The people's agreement with each other is undefined: {ceiling.reason}."
    if not compared.judges:
        return f"{among} There is no judge to compare with them."
    if not tested:
        return f"{among} Too few labels overlap to say whether a judge could replace them."
    if passed := compared.whose_result_is("yes"):
        return (
            f"{listed(passed)} can stand in for an annotator, matching the other people about as "
            f"well as a person does. {among}"
        )
    if close := compared.whose_result_is("not proven"):
        return (
            f"{listed(close)} may be as good as an annotator, but there are too few labels from "
            f"each person to prove it. {among}"
        )
    who = f"{listed(tested)} cannot" if len(tested) == 1 else "No judge can"
    why = "a person matches the other people better"
    if all(compared.judges[name].near_chance for name in tested):
        why = "the match with the people is hardly better than chance"
    return f"{who} stand in for an annotator: {why}. {among}"


def match_table(analysis: Analysis) -> pd.DataFrame:
    compared = needed(humans(analysis))
    rows: list[dict[str, object]] = []
    for name, judge in compared.judges.items():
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
                        "Kappa on the winner": match.name_free_kappa.point
                        if match.name_free_kappa
                        else None,
                        "Items": match.n,
                    }
                )
    return table(rows, ["Same label"])


def match_table_by_slice(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {"Slice": name, **{str(column): value for column, value in row.items()}}
        for name, part in analysis.slices.items()
        if available(humans(part))
        for row in match_table(part).to_dict("records")
    ]
    return table(rows, ["Same label"])


def alt_test_table(analysis: Analysis) -> pd.DataFrame:
    compared = needed(humans(analysis))
    rows = [
        {
            "Judge": name,
            "Can replace an annotator": judge.replaces + f": {test.reason}" * (test.passed is None),
            "People it surely matches": test.winning_rate,
            "As good as a person on": test.advantage_probability,
            "People tested": len(test.p_values),
            "Quadratic kappa": judge.concordance.point if judge.concordance else None,
            "Items": test.n,
        }
        for name, judge in compared.judges.items()
        for test in [judge.alt_test]
    ]
    return table(rows, ["People it surely matches", "As good as a person on"])


def people_chart(analysis: Analysis) -> Chart | None:
    compared = needed(humans(analysis))
    if not compared.judges:
        return None
    rows: dict[str, Interval] = {}
    for name, judge in compared.judges.items():
        if judge.concordance:
            rows[name] = judge.concordance
        elif (
            analysis.panel.pairwise
            and judge.with_ties
            and judge.without_ties
            and judge.with_ties.n != judge.without_ties.n
        ):
            rows[f"{name}, ties counted"] = judge.with_ties.kappa_interval
            rows[f"{name}, ties left out"] = judge.without_ties.kappa_interval
        elif judge.without_ties:
            rows[name] = judge.without_ties.kappa_interval
    measure = "Kappa" if analysis.panel.values is None else "Quadratic kappa"
    ceiling = ("People with each other (alpha)", compared.ceiling.interval)
    return forest(rows, f"Agreement with the people ({measure.lower()})", reference=ceiling)


def one_judge_beside_people(analysis: Analysis) -> bool:
    """Then the question is how that judge compares with them."""
    return len(analysis.view.judges) == 1 and bool(analysis.view.people)


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if compared := available(humans(analysis)):
        makers = {
            "Against the label that most people gave": match_table,
            "Can a judge replace an annotator?": alt_test_table,
            f"By {analysis.settings.by}": match_table_by_slice,
        }
        allowance = (
            "A judge is cheaper than a person, so it may trail one by "
            f"{analysis.settings.epsilon:g} "
            "and still pass: 0.1 suits a crowd, 0.15 skilled annotators and 0.2 experts. This is "
            "the alternative annotator test."
        )
        frames, chart = tables_of(analysis, makers), partial(people_chart, analysis)
        yield Block("People", people_sentence(compared), (allowance,), frames, chart)


TOPIC = Topic(
    _blocks,
    tables={"people": match_table, "alt_test": alt_test_table},
    charts={"people": people_chart},
    leads=one_judge_beside_people,
)
