"""Sentences that once said more, or less, than the figures do."""

import re

import pandas as pd
import pytest

from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.analysis.sections.items import side_by_side
from judgecheck_core.present.glossary import TERMS
from judgecheck_core.present.render.text import markdown_report
from judgecheck_core.present.topics.advice import sub_panel_sentence
from judgecheck_core.present.topics.agreement import agreement_sentence
from judgecheck_core.present.topics.bias import bias_sentences
from tests.helpers.panels import report_of
from tests.helpers.paths import SAMPLES

TRUTH = "PF" * 50


def wrong_on(items):
    return "".join("FP"[n % 2] if n in items else TRUTH[n] for n in range(len(TRUTH)))


def independence_of(**mistakes):
    report = report_of({name: wrong_on(own) for name, own in mistakes.items()}, TRUTH, draws=20)
    text = markdown_report(analysis_of(report))
    return report, text.partition("# Independence")[2].partition("# What was read")[0]


@pytest.mark.parametrize("second", [range(40, 80), range(37, 77)])
def test_judges_who_err_on_different_items_do_not_share_mistakes(second):
    report, said = independence_of(a=range(40), b=second)
    assert report.independence.p_value <= 0.05
    assert "No two raters are wrong together more often than chance" in said
    assert not re.search("same mistakes|fail together|further above", said)


def test_one_chance_overlap_does_not_make_opposed_judges_alike():
    _, said = independence_of(a=range(40), b=range(40, 80), c=[0, 1, 2, 50, 90])
    assert "no clear sign" in said
    assert "Luck could explain it" in said


def test_twins_share_mistakes_and_a_faultless_judge_is_explained():
    _, said = independence_of(a=range(20), b=range(20), faultless=())
    assert "tend to make the same mistakes" in said
    # By chance, 20% of 20 mistakes would be shared.
    assert "a and b are both wrong on 20 items, 16.0 more than chance" in said
    assert "faultless made no mistakes" in said


def test_an_alpha_of_three_tenths_is_weak_in_words_and_fair_in_the_json():
    report = report_of({"a": TRUTH, "b": wrong_on(range(34))})
    assert agreement_sentence(analysis_of(report)).startswith("Agreement is weak")
    assert report.table("agreement")["Reading"][0] == "weak"
    assert report.agreement.krippendorff_alpha.interpretation == "fair"


def test_the_worst_position_bias_is_named_first():
    rows = [
        {"item": f"i{n}", "rater": rater, "order": order, "label": label}
        for rater, changes in zip("abcdefg", range(30, 100, 10), strict=True)
        for n in range(100)
        for order, label in (("original", "A"), ("swapped", "B" if n < changes else "A"))
    ]
    (said,) = bias_sentences(analysis_of(build_report(load_panel(pd.DataFrame(rows)))))
    assert said.startswith("g changes 90% of its verdicts")
    assert "f, e, d and 3 more" in said


def test_a_warning_names_the_least_coverage_first():
    raters = {name: TRUTH[: 88 - n] for n, name in enumerate("abcdefg")} | {"whole": TRUTH}
    (said,) = (each.message for each in report_of(raters).warnings if "only part" in each.message)
    assert "g (82%), f (83%), e (84%), d (85%), c (86%) and 2 more" in said


def test_prices_that_miss_a_judge_are_set_aside_aloud():
    raters = {"dear": TRUTH, "cheap": TRUTH, "new": wrong_on(range(30))}
    report = report_of(raters, TRUTH, prices={"dear": 9, "cheap": 2})
    assert report.advice.sub_panels.recommended.price is None
    assert "Prices were not used, since there is none for new." in sub_panel_sentence(
        analysis_of(report)
    )


def test_a_download_has_the_votes_that_its_table_has_no_room_for():
    listing = side_by_side(load_panel({"a": {"x": "yes"}, "b": {"x": "no"}}), [0], ("a",))
    assert listing.whole().to_dict("records") == [{"Item": "x", "a": "yes", "Vote of b": "no"}]


@pytest.mark.parametrize("sample", ["healthy", "pairwise"])
def test_a_report_keeps_the_jargon_for_its_terms(sample):
    report = build_report(load_panel(SAMPLES / sample, draws=20))
    said = markdown_report(analysis_of(report)).partition("# Terms")[0]
    jargon = "name-free|kish|eigen|exchangeable|ppi\\+|wilson|advantage prob|winning rate|no link"
    assert not re.findall(jargon, said.lower())
    assert all(text[0].isupper() and text.endswith(".") for text in TERMS.values())
