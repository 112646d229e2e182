"""Names and values as evidence of what a column or a file is, and the questions that remain."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from judgecheck_core import InputError, build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.analysis.sections.warnings import blocking_doubts

N = 40
IDS = [f"q{n}" for n in range(N)]


def votes(truth=0, seed=1):
    right = np.random.default_rng([truth, seed]).random(N) < 0.88
    return np.where((np.random.default_rng(truth).random(N) < 0.6) == right, "pass", "fail")


def sheet(*names, apart=False):
    """Columns that rate one thing or, `apart`, each its own."""
    return pd.DataFrame({"id": IDS} | {c: votes(n * apart, n) for n, c in enumerate(names)})


def cast(panel):
    parts = panel.criteria.values() or [panel]
    return list(panel.rater_names), list(panel.criteria), all(part.truth for part in parts)


@pytest.mark.parametrize(
    ("columns", "judges", "criteria", "truth"),
    [
        (("GPT-4o", "Claude", "Human"), ["Claude", "GPT-4o"], [], True),
        (("gpt4", "claude", "SME verdict"), ["claude", "gpt4"], [], True),
        (
            ("human_tone", "o3_tone", "gpt_tone", "human_style", "o3_style", "gpt_style"),
            ["gpt", "o3"],
            ["style", "tone"],
            True,
        ),
        (("label", "gpt4", "claude"), ["claude", "gpt4"], [], True),
        (
            ("feedback.faithfulness", "feedback.is_concise"),
            ["judge"],
            ["faithfulness", "is_concise"],
            False,
        ),
        (
            ("Correct (o3)", "Polite (o3)", "Correct (Human)", "Polite (Human)"),
            None,
            ["Correct", "Polite"],
            True,
        ),
        (("tone", "style", "gold_tone", "style_gold"), ["judge"], ["style", "tone"], True),
        (("gpt4_cot", "gpt4_direct", "claude_cot", "claude_direct"), None, [], False),
    ],
)
def test_names_count_as_evidence(columns, judges, criteria, truth):
    panel = load_panel(sheet(*columns).assign(label_source="web"))
    found = cast(panel)
    assert (found, panel.receipt.doubts) == ((judges or found[0], criteria, truth), ())


def test_a_lone_person_is_the_truth_in_rows_and_in_files(write):
    wide = sheet("gpt4", "claude", "human")
    long = wide.melt("id", var_name="rater", value_name="label")
    files = [
        write(f"{n}.csv", own[["id", "label"]].to_csv(index=False))
        for n, own in long.groupby("rater")
    ]
    for source in (long, files):
        report = build_report(load_panel(source), draws=20)
        assert list(report.validity) == ["claude", "gpt4"]
        assert report.validity["gpt4"].accuracy == (wide["gpt4"] == wide["human"]).mean()
    assert cast(load_panel(wide, humans="human")) == (["claude", "gpt4", "human"], [], False)


def test_one_judge_agrees_with_its_person_who_is_never_graded():
    wide = sheet("judge", "human")
    report = build_report(load_panel(wide), draws=20)
    right = (wide["judge"] == wide["human"]).mean()
    assert {name: each.accuracy for name, each in report.validity.items()} == {"judge": right}
    assert report.agreement.raw_agreement.value == pytest.approx(right)
    assert "Judge: judge. Truth: human." in str(report)


def test_a_settled_column_and_a_match_column_are_no_raters():
    wide = sheet("annotator1", "annotator2", "annotator3")
    settled = wide.iloc[:, 1:].mode(axis=1)[0]
    panel = load_panel(wide.assign(Usable=settled, match=wide["annotator1"] == settled))
    assert (len(panel.rater_names), list(panel.fields)) == (3, [])


def batch(model, reply):
    return "".join(
        json.dumps({"id": f"r{n}{model}", "custom_id": item, **reply(model, label)}) + "\n"
        for n, (item, label) in enumerate(zip(IDS, votes(seed=len(model)), strict=True))
    )


@pytest.mark.parametrize(
    "reply",
    [
        lambda m, x: {"response": {"body": {"model": m, "choices": [{"message": {"content": x}}]}}},
        lambda m, x: {"result": {"message": {"model": m, "content": [{"text": f"Verdict: {x}"}]}}},
    ],
)
def test_a_batch_apis_reply_names_its_model(write, reply):
    files = [write(f"job{n}.jsonl", batch(m, reply)) for n, m in enumerate(("gpt-5", "sonnet"))]
    assert list(load_panel(files).raters["sonnet"].items()) == sorted(
        zip(IDS, votes(seed=6), strict=True)
    )


def test_a_forms_grid_names_items_and_criteria():
    columns = {f"{asked} [A{n}]": [n % 5 + 1, 3] for asked in ("Clear?", "Kind?") for n in range(6)}
    panel = load_panel(pd.DataFrame({"Timestamp": ["9:01", "9:02"], "Name": ["x", "y"], **columns}))
    assert panel.criteria["Kind?"].raters["x"] == {f"A{n}": str(n % 5 + 1) for n in range(6)}


def test_truth_in_a_folder_has_a_file_for_each_criterion(write, tmp_path):
    write("p/r.csv", sheet("gpt4_tone", "gpt4_style", apart=True).to_csv(index=False))
    for n, name in enumerate(("tone", "style")):
        write(
            f"p/gold/{name}.csv",
            pd.DataFrame({"id": IDS, "label": votes(n, n)}).to_csv(index=False),
        )
    for options in ({}, {"truth": tmp_path / "p/gold"}):
        report = build_report(load_panel(tmp_path / "p", **options), draws=20)
        assert [each.validity["gpt4"].accuracy for each in report.criteria.values()] == [1, 1]


def test_a_close_call_is_asked_and_holds_up_the_decision_and_the_gate(cli, write):
    path = write("p.csv", sheet("keeps_it_short", "names_the_form", apart=True).to_csv(index=False))
    ran = cli("report", path, "--json", "--min-coverage", 0)
    (doubt,) = ran.json["import"]["doubts"]
    assert "judges, or criteria?" in doubt["message"]
    assert (ran.code, ran.json["decision"]["action"]) == (1, "unknown")
    answered = cli("report", path, "--json", "--columns-are", "criterion").json
    assert (len(answered["criteria"]), answered["import"]["doubts"]) == (2, [])


def test_each_answer_about_the_files_works(write):
    tables = {name: sheet("gpt4", "o3").assign(o3=votes(n)) for n, name in enumerate("ab")}
    files = [write(f"{name}.csv", table.to_csv(index=False)) for name, table in tables.items()]
    (doubt,) = load_panel(files).receipt.doubts
    assert re.findall(r"--files-are (\w+)", doubt.fix) == ["system", "run"]
    assert list(load_panel(files, files_are="criterion").criteria) == ["a", "b"]
    assert len(load_panel(files, files_are="system").items) == 2 * N


def test_a_judges_file_without_the_named_column_fails_the_gate(write):
    tables = {"alder": sheet("said"), "birch": sheet("said"), "cedar": sheet().assign(raw=IDS)}
    files = [write(f"{name}.csv", t.assign(n=1).to_csv(index=False)) for name, t in tables.items()]
    report = build_report(load_panel(files, label_key="said"), fail_under=0.1)
    assert ([d.file for d in report.panel.receipt.doubts], report.gate.passed) == (
        ["cedar.csv"],
        False,
    )


@pytest.mark.parametrize(
    "table",
    [
        pd.concat([sheet("gpt4", "o3", apart=bool(n)).assign(week=n) for n in range(2)]),
        pd.DataFrame({"judge": "gpt4", **sheet("tone", "style", "gold")}),
        pd.DataFrame({"judge": ["a", "b"], "accuracy": [1, 2], "clarity": [2, 2]}),
    ],
)
def test_the_advice_of_a_refusal_works(cli, write, table):
    path = write("p.csv", table.to_csv(index=False))
    with pytest.raises(InputError) as refusal:
        load_panel(path)
    advice = re.findall(r"--[a-z-]+ [\w,-]+", str(refusal.value))[-1]
    assert cli("report", path, "--json", "--draws", 20, *shlex.split(advice)).code == 0


def test_the_rubric_study_opens_as_published(shared):
    expected = json.loads((shared / "expected/dialogue-rubric.json").read_text())["criteria"]
    panel = load_panel(shared / "studies/dialogue-rubric")
    assert [each.id for each in panel.receipt.doubts] == ["failure-value:0"]
    for name, part in load_panel(
        shared / "studies/dialogue-rubric", not_applicable=0
    ).criteria.items():
        known = part.truth.codes != part.code(part.abstention)
        right = (part.grid[known, 0] == part.truth.codes[known]).mean()
        assert (known.sum(), right) == (
            expected[name]["n"],
            pytest.approx(expected[name]["accuracy"]),
        )


def test_first_names_beside_models_are_asked_about():
    wide = sheet("GPT-4o", "Claude", "Ana", "Ben")
    asked = build_report(load_panel(wide), draws=20, fail_under=0.1)
    assert (asked.decision.action, asked.gate.passed) == ("unknown", False)
    for answer in ({"humans": ["Ana", "Ben"]}, {"accept": "unmarked-people:raters"}):
        assert "Are Ana" not in str(build_report(load_panel(wide, **answer), draws=20))


@pytest.mark.parametrize(
    ("judge", "person"),
    [
        ("LLM verdict", "QA verdict"),
        ("model_grade", "ta_grade"),
        ("predicted", "annotated"),
        ("gpt4", "spot_check"),
        ("GPT-5", "Radiologist 1"),
    ],
)
def test_a_likely_person_beside_a_judge_is_offered_as_the_truth(judge, person):
    wide = sheet(judge, person)
    asked = build_report(load_panel(wide), draws=20)
    assert asked.decision.action == "unknown"
    assert f"--role {shlex.quote(f'{person}=truth')}" in " ".join(str(asked).split())
    answered = load_panel(wide, role={person: "truth"})
    assert (answered.rater_names, (answered.truth.codes >= 0).sum()) == ((judge,), N)


@pytest.mark.parametrize("others", [("regex",), ("Keyword match",), ("yi-34b",), ("ours", "gold")])
def test_a_baseline_beside_a_judge_is_no_person(others):
    assert "unmarked-people" not in str(build_report(load_panel(sheet("llm", *others)), draws=20))


@pytest.mark.parametrize("ending", ["true", "gt", "truth"])
def test_the_truth_beside_a_prediction_of_the_same_name(ending):
    panel = load_panel(sheet("spam_pred", f"spam_{ending}"))
    assert (panel.rater_names, (panel.truth.codes >= 0).sum()) == (("spam_pred",), N)


def test_an_evaluator_that_is_named_for_a_metric_is_a_criterion():
    rows = [
        (item, name, label)
        for seed, name in enumerate(["Groundedness", "Relevance"])
        for item, label in zip(IDS, votes(seed), strict=True)
    ]
    panel = load_panel(pd.DataFrame(rows, columns=["id", "Evaluator", "verdict"]))
    assert (list(panel.criteria), len(panel.rater_names)) == (["Groundedness", "Relevance"], 1)


@pytest.mark.parametrize("name", ["llmbar", "judgebench", "trivia-systems", "prompt-versions"])
def test_a_public_panel_of_models_gets_a_decision_without_a_question(shared, name):
    assert build_report(load_panel(shared / "panels" / name), draws=20).decision.action == "use"


def test_names_that_share_only_a_provider_are_raters(write):
    names = ["router/llama-8b", "router/llama-70b", "acme/claude-3:zero-shot", "acme/claude-3:cot"]
    rows = "".join(
        f"q{n},{','.join(['pass', 'fail'][(n >> bit) % 2] for bit in range(4))}\n"
        for n in range(32)
    )
    panel = load_panel(write("p.csv", f"item,{','.join(names)}\n{rows}"))
    assert (panel.rater_names, dict(panel.criteria)) == (tuple(sorted(names)), {})


def on_a_sample(wide, *columns):
    return wide.assign(**{name: wide[name].where(wide.index % 2 == 0) for name in columns})


def answered(rows):
    """The panel after the one question about it is answered as offered."""
    asked = build_report(load_panel(rows), draws=20, fail_under=0.01)
    assert not asked.gate.passed
    (doubt,) = blocking_doubts(analysis_of(asked))
    panel = load_panel(rows, **doubt.remedies[0].options)
    assert not blocking_doubts(analysis_of(build_report(panel, draws=20)))
    return panel


@pytest.mark.parametrize("person", ["QA review", "analyst_correct", "mod_is_fine", "Legal team"])
@pytest.mark.parametrize("layout", ["wide", "long"])
def test_a_person_named_by_their_job_who_checks_a_sample_is_offered_as_the_truth(person, layout):
    rows = on_a_sample(sheet("gpt4", "claude", person), person)
    if layout == "long":
        rows = rows.melt("id", var_name="rater", value_name="label").dropna()
    assert cast(answered(rows)) == (["claude", "gpt4"], [], True)


def test_such_a_person_may_check_each_criterion_and_a_lone_judge():
    names = [f"{who} {what}" for who in ("GPT4", "Editor") for what in ("coherence", "fluency")]
    report = build_report(answered(on_a_sample(sheet(*names), *names[2:])), draws=20)
    assert "Judge: GPT4. Criteria: coherence and fluency." in str(report)
    assert [each.truth_sample.n for each in report.criteria.values()] == [20, 20]


@pytest.mark.parametrize("others", [("second pass",), ("RA1", "RA2")])
def test_anyone_else_who_rates_only_a_sample_is_asked_about(others):
    whole = sheet("gpt4", "claude", *others)
    assert build_report(load_panel(whole), draws=20).decision.action == "label-more"
    assert "unmarked-people" in str(build_report(load_panel(on_a_sample(whole, *others)), draws=20))


def test_numbered_screeners_beside_models_are_asked_about():
    report = build_report(load_panel(sheet("gpt4", "o3", "Screener 1", "Screener 2")), draws=20)
    assert "Are Screener 1, Screener 2 people?" in str(report)


def test_a_sample_may_have_words_for_its_gaps():
    assert cast(answered(on_a_sample(sheet("gpt4", "o3", "second"), "second").fillna("NA")))[2]


def test_the_truth_is_not_parted_like_the_judges_beside_it():
    panel = load_panel(sheet("ground_truth", "pred_gpt4", "pred_haiku", "pred_llama"))
    assert cast(panel) == (["pred_gpt4", "pred_haiku", "pred_llama"], [], True)


def test_truth_that_is_on_none_of_the_rated_criteria_is_a_doubt():
    rows = sheet("gpt4", "claude").melt("id", var_name="rater", value_name="label")
    truth = pd.DataFrame({"id": IDS, "criterion": "politeness", "label": votes()})
    (doubt,) = load_panel(rows.assign(criterion="tone"), truth=truth).receipt.doubts
    assert "'politeness', and the ratings are on 'tone'" in doubt.message


def test_of_two_unnamed_columns_the_labels_are_those_on_which_the_files_differ(tmp_path):
    for seed, name in enumerate(("gpt4", "claude")):
        found = np.where(votes(0, seed) == "pass", "Covered", "Excluded")
        rows = {"id": IDS, "Clause": ["Term", "Cap"] * (N // 2), "Assessment": found}
        pd.DataFrame(rows).to_csv(tmp_path / f"{name}.csv", index=False)
    assert load_panel(tmp_path).labels == ("Covered", "Excluded")


def test_a_question_is_a_criterion_whatever_it_ends_in():
    rows = [sheet("Polite?", "Verified ID?").assign(judge=name) for name in ("gpt4", "claude")]
    assert list(load_panel(pd.concat(rows, ignore_index=True)).criteria) == [
        "Polite?",
        "Verified ID?",
    ]


def test_listed_ratings_may_give_their_rater_as_a_name(tmp_path):
    records = [
        {"id": row["id"], "ratings": [{"name": n, "grade": row[n]} for n in ("gpt4", "claude")]}
        for row in sheet("gpt4", "claude").to_dict("records")
    ]
    (tmp_path / "graded.json").write_text(json.dumps(records))
    assert cast(load_panel(tmp_path / "graded.json")) == (["claude", "gpt4"], [], False)


def test_files_of_one_day_are_no_runs(tmp_path):
    for n, name in enumerate(("react_agent", "plan_agent")):
        rows = pd.DataFrame({"id": IDS, "gpt4": votes(n, 1), "claude": votes(n, 2)})
        rows.to_csv(tmp_path / f"{name}_2026-05-19.csv", index=False)
    assert len(build_report(load_panel(tmp_path), draws=20).systems.ranking) == 2


@pytest.mark.parametrize(
    "names",
    [
        ("gpt4_toxic", "gemma_toxic", "llama_toxic", "mod_label"),
        ("Safe to send? (Claude)", "Safe to send? (Gemini)", "Safe to send? (Nurse)"),
    ],
)
def test_columns_on_one_question_are_not_parted_into_criteria(names):
    report = build_report(load_panel(sheet(*names)), draws=20)
    assert (cast(report.panel)[:2], report.decision.action) == ((sorted(names), []), "unknown")


def test_a_persons_column_is_read_on_every_criterion_that_a_judge_has():
    criteria = ["Greeting", "ID verified", "Resolved"]
    theirs, own = ([f"{who} - {each}" for each in criteria] for who in ("Supervisor", "GPT-4o"))
    columns = {name: votes(n % 3, n) for n, name in enumerate([*own, *theirs])}
    panel = answered(on_a_sample(sheet().assign(**columns), *theirs))
    assert cast(panel)[1:] == (criteria, True)


def test_a_long_table_in_its_own_words():
    rng = np.random.default_rng(0)
    rows = [
        {"essay": item, "trait": trait, "scored_by": who, "pts": rng.integers(1, 5), "max_pts": 4}
        for item in IDS
        for trait in ("Evidence", "Thesis")
        for who in ("claude", "gpt4")
    ]
    panel = load_panel(pd.DataFrame(rows).iloc[:, ::-1])
    assert (cast(panel), len(panel.items)) == (
        (["claude", "gpt4"], ["Evidence", "Thesis"], False),
        N,
    )


def test_an_expected_grade_beside_a_grade_is_the_truth():
    rows = sheet("expected_grade", "gpt4", "claude").melt(
        ["id", "expected_grade"], None, "grader", "grade"
    )
    assert cast(load_panel(rows)) == (["claude", "gpt4"], [], True)


def test_a_review_that_most_records_lack(tmp_path):
    records = [
        {"id": item, "llm": {"verdict": said}, "human": None if n % 3 else {"verdict": said}}
        for n, (item, said) in enumerate(zip(IDS, votes(), strict=True))
    ]
    (tmp_path / "log.json").write_text(json.dumps(records))
    panel = load_panel(tmp_path / "log.json")
    assert (panel.people, panel.receipt.doubts) == ({"human.verdict"}, ())


def test_results_by_id_beside_a_heading_and_a_file_with_a_gold_column(tmp_path):
    for seed, name in enumerate(("gpt4", "claude")):
        results = {item: {"verdict": said} for item, said in zip(IDS, votes(0, seed), strict=True)}
        (tmp_path / f"{name}.json").write_text(json.dumps({"prompt": "v3", "results": results}))
    sheet("gold_triage").to_csv(tmp_path / "nurses.csv", index=False)
    assert cast(load_panel(tmp_path)) == (["claude", "gpt4"], [], True)


def test_rows_for_each_model_are_not_items_for_want_of_a_known_name():
    rows = sheet("gpt4", "claude").melt("id", None, "who", "pts").rename(columns={"id": "essay"})
    panel = load_panel(rows)
    assert (cast(panel), len(panel.items)) == ((["claude", "gpt4"], [], False), N)


def test_a_check_of_a_sample_beside_a_row_for_each_judge_is_offered_as_the_truth():
    wide = on_a_sample(sheet("qa_result", "gpt4", "claude"), "qa_result")
    rows = wide.melt(["id", "qa_result"], None, "evaluator", "eval_result")
    (doubt,) = load_panel(rows).receipt.doubts
    assert cast(load_panel(rows, **doubt.remedies[0].options)) == (["claude", "gpt4"], [], True)


def test_the_consensus_of_the_people_is_the_truth():
    wide = sheet("gpt4", "claude", "Reviewer 1", "Reviewer 2", "Reviewer 3")
    panel = load_panel(wide.assign(Consensus=wide.filter(like="Reviewer").mode(axis=1)[0]))
    assert ("Consensus" in panel.rater_names, (panel.truth.codes >= 0).sum()) == (False, N)


def test_a_column_whose_values_name_the_raters():
    rows = sheet("LLM_JUDGE", "HUMAN_QA").melt("id", None, "score_source", "metric_value")
    assert cast(load_panel(rows)) == (["HUMAN_QA", "LLM_JUDGE"], [], True)


def test_a_persons_winner_beside_both_orders():
    wins = sheet("g1_winner", "g2_winner", "human_winner").replace(
        {"pass": "model_1", "fail": "model_2"}
    )
    panel = load_panel(wins.assign(model_1="maple", model_2="rowan", judge="gpt4"))
    assert (panel.details["swapped"].sum(), (panel.truth.codes >= 0).sum()) == (N, N)


def test_a_judge_is_not_held_against_the_truth_of_another_criterion():
    wide = sheet("gold_style", "gold_tone", "gpt_tone", apart=True)
    panel = load_panel(wide)
    truth = [panel.label(code) for code in panel.truth.codes]
    assert truth == wide.set_index("id").loc[panel.items, "gold_tone"].tolist()


@pytest.mark.parametrize("judge", ["qa_bot", "mod_api", "command-r", "verifier_1"])
def test_a_program_that_rates_a_sample_stays_a_judge(judge):
    report = build_report(load_panel(on_a_sample(sheet("gpt4", "o3", judge), judge)), draws=20)
    assert cast(report.panel) == (sorted(["gpt4", "o3", judge]), [], False)
    assert not blocking_doubts(analysis_of(report))


def test_nobody_is_asked_about_where_the_file_gives_the_raters_kinds():
    rows = on_a_sample(sheet("gpt4", "auditor"), "auditor").melt("id", None, "rater", "label")
    report = build_report(load_panel(rows.dropna().assign(kind="llm")), draws=20)
    assert (cast(report.panel)[2], blocking_doubts(analysis_of(report))) == (False, ())


@pytest.mark.parametrize("name", ["expected_output", "actual_answer", "correct_answer"])
def test_the_answer_to_the_task_is_not_taken_for_the_truth_unasked(name):
    answers = {name: np.where(votes(5) == "pass", "yes", "no")}
    assert cast(answered(sheet("gpt4", "o3").assign(**answers))) == (["gpt4", "o3"], [], False)
    beside = answered(sheet("gpt4", "o3", "human").assign(**{name: votes(5)}))
    truth = [beside.label(code) for code in beside.truth.codes]
    assert truth == sheet("gpt4", "o3", "human").set_index("id").human[beside.items].tolist()


@pytest.mark.parametrize(
    "extra",
    [
        {"actual_response": ["yes", "no"]},
        {"scored_by": ["Ann", "Bob"]},
        {"graded_by": ["Ann", "Bob"]},
        {"annotator_type": ["expert", "crowd"]},
    ],
)
@pytest.mark.parametrize("judges", [["gpt4"], ["gpt4", "o3"]])
def test_more_about_the_items_or_the_truth_changes_nobodys_part(extra, judges):
    columns = {name: values * (N // 2) for name, values in extra.items()}
    panel = load_panel(sheet(*judges, "human").assign(**columns))
    assert (cast(panel), panel.people & {*judges}) == (([*judges, "human"][:2], [], True), set())


def test_models_are_not_people_because_an_expert_gave_the_truth():
    rows = sheet("gold", "gpt4", "claude").melt(["id", "gold"], None, "judge", "label")
    assert not load_panel(rows.assign(annotator_type="expert")).people


def test_scores_that_are_unrelated_to_the_judges_may_be_a_poor_judges():
    scores = np.arange(200) % 4
    rows = pd.DataFrame({"id": range(200), "gpt4": scores, "claude": scores})
    assert "tiny-7b" in answered(rows.assign(**{"tiny-7b": np.arange(200) // 4 % 4})).rater_names


def test_a_field_that_shares_a_word_with_the_judges_is_none_of_them():
    scores = np.arange(N) % 5
    rows = sheet().assign(gpt_answer_score=scores, claude_answer_score=scores)
    assert len(load_panel(rows.assign(answer_difficulty=scores[::-1])).rater_names) == 2


@pytest.mark.parametrize("criteria", [["summary", "title"], ["minutes", "agenda"]])
def test_criteria_may_be_named_for_the_texts(criteria):
    whos = ("gpt", "claude", "human")
    columns = {
        f"{who}_{what}_verdict": votes(c, n)
        for c, what in enumerate(criteria)
        for n, who in enumerate(whos)
    }
    assert cast(load_panel(sheet().assign(**columns)))[1:] == (sorted(criteria), True)


def test_criteria_that_apply_to_only_some_items_stay_criteria():
    rows = on_a_sample(sheet("tone", "safety", "llm_accuracy", apart=True), "tone", "safety")
    assert len(load_panel(rows).criteria) == 3


def test_a_consensus_beside_a_row_for_each_judge_is_passed_over():
    rows = sheet("consensus", "gpt4", "o3").melt(["id", "consensus"], None, "rater", "label")
    panel = load_panel(rows)
    assert (cast(panel), panel.receipt.doubts) == ((["gpt4", "o3"], [], False), ())


def test_listed_tags_are_no_ratings(tmp_path):
    tags = [{"name": "topic", "value": "billing"}, {"name": "lang", "value": "en"}]
    records = [row | {"tags": tags} for row in sheet("gpt4", "o3").to_dict("records")]
    (tmp_path / "graded.json").write_text(json.dumps(records))
    panel = load_panel(tmp_path / "graded.json")
    assert (cast(panel), panel.receipt.doubts) == ((["gpt4", "o3"], [], False), ())


def test_success_is_not_assumed_to_be_good():
    attacks = sheet("gpt_jailbreak", "o3_jailbreak").replace({"pass": "success", "fail": "failure"})
    assert analysis_of(build_report(load_panel(attacks))).view.meaning.good != "success"


def test_a_field_that_the_truth_repeats_stays_known_for_the_other_items():
    rows = sheet("gpt4", "o3").assign(topic=["billing", "returns"] * (N // 2))
    truth = rows[["id", "topic"]].assign(label=votes())[:10].replace({"q9": "stray"})
    fields = load_panel(rows, truth=truth).fields
    assert fields["topic"].to_dict() == dict(zip(IDS, rows["topic"], strict=True))


@pytest.mark.parametrize("truth", ["true_rating", "expected_outcome"])
def test_numbered_evals_are_judges_beside_what_is_expected(truth):
    judges = ["eval_label_v1", "eval_label_v2"]
    rows = sheet(truth, *judges).replace({"pass": "factual", "fail": "hallucinated"})
    rows["is_hallucination"] = rows[truth] == "hallucinated"
    assert cast(load_panel(rows))[::2] == (judges, True)


def test_a_judge_type_says_who_is_a_person():
    rows = sheet("gpt4", "alice", "bo").melt("id", None, "judge", "label")
    rows["judge_type"] = np.where(rows["judge"] == "gpt4", "llm", "human")
    assert load_panel(rows).people == {"alice", "bo"}
