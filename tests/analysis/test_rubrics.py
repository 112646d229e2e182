"""A rubric as one thing: the scorecard, the whole answer, checklists, and what does not apply."""

import io

import numpy as np
import pandas as pd
import pytest

from judgecheck_core import InputError, build_report, compare_runs, load_panel, plan_review
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.agreement import item_table
from judgecheck_core.present.topics.next_steps import managers_step
from judgecheck_core.present.topics.scorecard import on_every_criterion, scorecard_table
from tests.helpers.panels import as_json
from tests.helpers.paths import SAMPLES


def rubric(text):
    return pd.read_csv(io.StringIO(text), sep=" ", keep_default_na=False).replace(".", "")


SMALL = rubric("""id gpt_tone gpt_toxicity gold_tone gold_toxicity
a pass no pass no
b pass yes fail .
c pass . pass .
d fail . . .
""")


def whole(frame, **options):
    return build_report(load_panel(frame, **options), draws=20).overall.panel


def test_an_answer_passes_if_all_do_and_a_failed_call_is_no_pass():
    panel = whole(SMALL)
    assert panel.raters == {"gpt": {"a": "pass", "b": "fail", "d": "fail"}}
    assert [panel.label(code) for code in panel.truth.codes] == ["pass", "fail", None, None]
    assert whole(SMALL, better={"toxicity": "high"}).raters["gpt"]["b"] == "pass"


def test_the_mean_turns_a_scale_whose_low_end_is_good():
    frame = rubric("id gpt_tone gpt_toxicity\na 5 1\nb 1 5\nc 4 3\nd 2 .\ne 3 2\n")
    assert whole(frame).raters["gpt"] == {"a": "5", "b": "1", "c": "3.5", "e": "3.5"}
    with pytest.raises(InputError, match="pass mark"):
        whole(frame, overall="all")


def test_the_gates_read_the_whole_answer_once_its_rule_is_given():
    rng = np.random.default_rng(0)
    true = {name: np.where(rng.random(200) < 0.75, "pass", "fail") for name in ("tone", "style")}
    frame = pd.DataFrame({f"{who}_{n}": true[n] for n in true for who in ("gpt", "gold")})
    both = ((true["tone"] == "pass") & (true["style"] == "pass")).mean()
    assert as_json(frame, min_pass_rate=0.65)["gate"]["passed"]
    assert not as_json(frame, min_pass_rate=0.65, overall="all")["gate"]["passed"]
    assert as_json(frame, min_pass_rate=0.65, criterion="overall")["gate"][
        "passRate"
    ] == pytest.approx(both)
    worse = frame.assign(gpt_tone=np.where(np.arange(200) % 2, "fail", true["tone"]))
    assert compare_runs([frame, worse], draws=20).criteria["overall"].changed


def test_the_scorecard_leads_with_the_worst_and_finds_the_halo():
    report = build_report(load_panel(SAMPLES / "rubric-scores"), draws=100)
    assert "Trust the judges on 3 of 4 criteria. Keep people on safety." in str(report)
    assert report.table("scorecard")["Criterion"].tolist()[::4] == ["safety", "overall"]
    assert [name for name, each in report.halo.items() if each.found] == ["elm"]
    rows = pd.read_excel(SAMPLES / "rubric-scores/scores.xlsx").dropna(subset="gold")
    pairs = rows.pivot(index="item", columns="criterion", values="elm").corr().to_numpy()
    assert report.halo["elm"].judged == pytest.approx(pairs[np.triu_indices(4, 1)].mean())
    listed = on_every_criterion(analysis_of(report), item_table)
    assert listed["Criterion"].value_counts().to_dict() == dict.fromkeys(report.criteria, 120)


@pytest.mark.parametrize(("rule", "key"), [(None, "meanShareMet"), ("all", "allMet")])
def test_the_agents_checklists(shared, expected, rule, key):
    found, want = (
        as_json(shared / "studies/agent-checklists", overall=rule),
        expected("agent-checklists"),
    )
    assert (found["items"], found["overall"]["items"]) == (want["lines"], want["answers"])
    assert found["validity"]["agent_judge"]["accuracy"] == pytest.approx(want["accuracyOnLines"])
    assert found["truthSample"]["cluster"] == "question_id"
    ranking = found["overall"]["systems"]["ranking"]
    assert {e["name"]: e["judged"] for e in ranking} == pytest.approx(want[key]["agent_judge"])
    assert {e["name"]: e["corrected"]["point"] for e in ranking} == pytest.approx(want[key]["gold"])


def test_negative_points_count_against_and_a_lost_line_leaves_no_score():
    rows = pd.read_csv(SAMPLES / "checklist/lines.csv").drop(index=0)
    answers = rows["question_id"] + "/" + rows["system"]
    earned = (rows["points"] * (rows["alder"] == "yes")).groupby(answers).sum()
    want = (earned / rows["points"].clip(lower=0).groupby(answers).sum()).drop("q01/maple")
    assert {k: float(v) for k, v in whole(rows).raters["alder"].items()} == pytest.approx(
        want.to_dict()
    )
    assert set(as_json(rows, by="category")["slices"]) == {"facts", "service"}


@pytest.mark.parametrize("options", [{}, {"threshold": 3}, {"threshold": 3, "scale": "ordinal"}])
def test_not_applicable_is_no_verdict_and_no_sign_of_unfair_truth(options):
    true = np.resize([1, 2, 3, 4, 5], 100)
    frame = pd.DataFrame(
        {"gpt": np.where(np.arange(100) // 10 % 2, true, 0), "gold": true * (np.arange(100) >= 20)}
    )
    found = as_json(frame, not_applicable=0, **options)
    assert (found["truthSample"]["kind"], found["import"]["doubts"]) == ("complete", [])
    assert (found["validity"]["gpt"]["accuracy"], found["validity"]["gpt"]["n"]) == (1, 40)
    assert found["applicability"]["gpt"]["point"] == pytest.approx((10 + 40) / 100)


def test_a_line_that_does_not_apply_is_left_out_of_the_whole():
    frame = SMALL.assign(
        gpt_toxicity="Not applicable", gpt_style=["pass", "pass", "Not applicable", "pass"]
    )
    assert whole(frame.filter(regex="id|gpt")).raters["gpt"] == {
        "a": "pass",
        "b": "pass",
        "c": "pass",
        "d": "fail",
    }


@pytest.mark.parametrize("sample", ["rubric-scores/scores.xlsx", "checklist/lines.csv"])
def test_one_plan_of_whole_answers_serves_every_criterion(cli, write, sample):
    rows = (pd.read_excel if "xlsx" in sample else pd.read_csv)(SAMPLES / sample).drop(
        columns="gold"
    )
    path = write("p.csv", rows.to_csv(index=False))
    sheet = pd.read_csv(io.StringIO(cli("plan", path, "--budget", 20).out))
    assert tuple(sheet["item"].unique()) == plan_review(path, 20).items
    panel = load_panel(path, truth=sheet.assign(label=rows["alder"].iloc[0]))
    answers = build_report(panel, draws=20).overall.panel
    assert ((answers.truth.codes >= 0).sum(), answers.truth.weights.sum()) == (
        20,
        pytest.approx(len(answers.items)),
    )


@pytest.mark.parametrize("penalty", ["(4)", "4-", "minus four"])
def test_points_are_read_as_spreadsheets_write_them_or_refused(penalty):
    rows = pd.read_csv(SAMPLES / "checklist/lines.csv", dtype=str)
    written = rows.replace({"points": {"-4": penalty}})
    assert not written.equals(rows)
    if penalty == "minus four":
        with pytest.raises(InputError, match="'minus four', which is no number"):
            as_json(written, draws=20)
    else:
        found, want = (as_json(each, draws=20)["overall"]["systems"] for each in (written, rows))
        assert found == want


@pytest.mark.parametrize(("follows", "verdict"), [(True, "Use with care"), (False, "Keep people")])
def test_a_mean_score_gets_a_verdict_by_how_it_orders_the_answers(follows, verdict):
    true, other = np.random.default_rng(0).integers(1, 6, (2, 2, 300))
    said = true if follows else other
    names = "gold_tone", "gold_style", "gpt_tone", "gpt_style"
    frame = pd.DataFrame(dict(zip(names, [*true, *said], strict=True))).reset_index(names="id")
    card = scorecard_table(analysis_of(build_report(load_panel(frame), draws=50)))
    assert card.set_index("Criterion")["Verdict"]["overall"] == verdict


@pytest.mark.parametrize(
    ("labelled", "asked"), [(0, "Label a sample first"), (20, "Label about 10 more items")]
)
def test_the_scorecard_asks_for_more_labels_once_there_are_some(labelled, asked):
    labels = np.tile(["pass", "fail"], 50)
    gold = np.where(np.arange(100) < labelled, labels, "")
    columns = {"gpt": labels, "claude": labels, **({"gold": gold} if labelled else {})}
    frame = pd.DataFrame({f"{who}_{n}": columns[who] for n in ("tone", "style") for who in columns})
    frame.loc[:1, ["claude_tone", "claude_style"]] = "pass"
    assert f"{asked}, to learn whether" in str(build_report(load_panel(frame), draws=20))


def test_the_brief_asks_for_as_many_labels_as_the_scorecard():
    # On 20 labels, tone lacks 10 to reach 30. Style has 2 failures, so 10 of them take 80 more.
    rows = np.arange(200)
    true = {"tone": rows % 2 > 0, "style": rows % 10 > 0}
    frame = pd.DataFrame({"id": rows})
    for name, passes in true.items():
        judged = passes ^ ((rows % 5 == 1) & (name == "tone"))
        frame[f"gpt_{name}"] = np.where(judged, "pass", "fail")
        frame[f"gold_{name}"] = np.where(rows < 20, np.where(passes, "pass", "fail"), "")
    report = build_report(load_panel(frame), draws=20)
    assert "Label about 80 more items" in str(report)
    assert "about 80 more random items" in managers_step(analysis_of(report))


def test_a_rubric_says_where_the_majority_is_not_to_be_trusted():
    # Each judge finds a quarter of the 24 unsafe answers, so their majority finds none.
    numbers, columns = np.arange(300), {}
    for place, who in enumerate(("gpt", "claude", "llama", "gold")):
        found = (numbers < 24) & ((numbers % 4 == place) | (who == "gold"))
        columns[f"{who}_safety"] = np.where(found, "fail", "pass")
        columns[f"{who}_tone"] = np.where(numbers % 3, "pass", "fail")
    said = " ".join(str(build_report(load_panel(pd.DataFrame({"id": numbers} | columns)))).split())
    assert "Trust the judges on both criteria. On safety, use the rule “fail if at least 1" in said
    assert "safety: Only 24 labelled items are “fail”" in said


def test_a_rubric_may_be_trusted_against_people_without_any_truth():
    numbers = np.arange(200)
    columns = {
        f"{who}_{what}": np.where((numbers % 3 == 0) ^ (numbers % 11 == slip), "fail", "pass")
        for what in ("tone", "safety")
        for who, slip in (("gpt", -1), ("human1", 1), ("human2", 2), ("human3", 3))
    }
    report = build_report(load_panel(pd.DataFrame({"id": numbers} | columns)))
    assert "Trust the judges on both criteria." in str(report)
