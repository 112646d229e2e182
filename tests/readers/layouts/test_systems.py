"""The system under test, as a part of an item's id."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.model.plan import stored_plan
from judgecheck_core.model.systems import lineup_of
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from judgecheck_core.workspace.store import saved_settings, to_save
from tests.helpers.paths import SAMPLES

IDS = ["q1/maple", "q1/rowan", "q2/maple", "q2/rowan"]
ROWS = "q1,maple,pass\nq1,rowan,fail\nq2,maple,fail\nq2,rowan,pass\n"
WIDE = "q1,maple,pass,pass\nq1,rowan,fail,pass\nq2,maple,fail,fail\nq2,rowan,pass,fail\n"


def pairs(panel):
    lineup = lineup_of(panel)
    both = zip(lineup.questions, lineup.systems, strict=True)
    return [f"{lineup.question_ids[question]}/{lineup.names[system]}" for question, system in both]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"r.csv": "question_id,System,a,b\n" + WIDE}, {}),
        ({"r.csv": "id,system,human,judge\n" + WIDE}, {}),
        ({"r.csv": "id,model,a,b\n" + WIDE}, {"system": "Model"}),
        (
            {
                "r.csv": "id,system,label,rater\n"
                + ROWS.replace("\n", ",a\n")
                + ROWS.replace("\n", ",b\n")
            },
            {},
        ),
        ({"a.csv": "id,system,label\n" + ROWS, "b.csv": "id,SYSTEM,label\n" + ROWS}, {}),
        (
            {
                "one.csv": "id,system,gpt,claude\nq1,maple,pass,pass\nq2,maple,fail,fail\n",
                "two.csv": "id,system,gpt,claude\nq1,rowan,fail,pass\nq2,rowan,pass,fail\n",
            },
            {},
        ),
    ],
)
@pytest.mark.parametrize("truth", ["item,label\nq1/rowan,fail\n", "id,{},label\nq1,rowan,fail\n"])
def test_the_system_joins_ids_that_recur(write, files, options, truth):
    column = options.get("system", "system")
    files = files | {
        "truth.csv": truth.format(column),
        "items.csv": f"id,{column},answer\nq2,maple,Hi\n",
    }
    panel = load_panel([write(*each) for each in files.items()], **options)
    assert list(panel.items) == pairs(panel) == IDS
    assert len(panel.rater_names) == 2
    assert list(panel.truth.codes) == [-1, panel.labels.index("fail"), -1, -1]
    assert panel.fields["answer"].dropna().to_dict() == {"q2/maple": "Hi"}


@pytest.mark.parametrize(
    "table",
    [
        "id,system,a,b\nq1,maple,pass,pass\nq2,maple,fail,pass\n",
        "id,system,a,b\nq1,maple,pass,pass\nq2,rowan,fail,pass\n",
        "id,rater,system,label\nq1,a,,pass\nq1,b,,fail\nq2,a,,fail\nq2,b,,fail\n",
        "id,system,checker\nq1,pass,pass\nq2,fail,pass\n",
        "id,rater,system,label\nq1,a,x,pass\nq1,b,y,fail\nq2,a,x,fail\nq2,b,y,fail\n",
    ],
)
def test_ids_that_need_no_system_stay(write, table):
    panel = load_panel(write("r.csv", table))
    assert (list(panel.items), len(panel.rater_names)) == (["q1", "q2"], 2)


def test_a_system_prompt_is_no_system(write):
    table = "id,system,a,b\nq1,You are kind.,pass,pass\nq2,You are brief.,fail,pass\n"
    assert lineup_of(load_panel(write("r.csv", table))) is None


def test_a_system_column_that_no_file_has_is_an_error(write):
    with pytest.raises(InputError, match="no file has a column 'sut'"):
        load_panel(write("r.csv", "id,system,a,b\n" + WIDE), system="sut")


def test_promptfoo_s_prompts_are_systems(write):
    graded = {"componentResults": [{"pass": True, "assertion": {"type": "llm-rubric"}}]}
    results = [
        {"testIdx": test, "promptIdx": place, "provider": {"id": "m"}, "prompt": {"label": label}}
        | {"vars": {"q": "same" if test < 2 else "other"}, "gradingResult": graded}
        for test in range(3)
        for place, label in enumerate(("terse", "warm"))
    ]
    panel = load_panel(write("r.json", json.dumps({"results": {"results": results, "stats": {}}})))
    assert list(panel.items) == ["0/0", "0/1", "1/0", "1/1", "2/0", "2/1"]
    assert pairs(panel) == ["0/m terse", "0/m warm"] * 2 + ["2/m terse", "2/m warm"]


def test_inspect_s_models_are_systems(write):
    def log(model):
        samples = [
            {"id": n, "epoch": 1, "input": n, "output": {"completion": model}}
            | {"scores": {"match": {"value": "C"}}}
            for n in ("q1", "q2")
        ]
        return write(f"{model}.json", json.dumps({"eval": {"model": model}, "samples": samples}))

    assert pairs(load_panel([log("maple"), log("rowan")])) == IDS
    assert list(load_panel(log("maple")).items) == ["q1", "q2"]


@pytest.mark.parametrize(("name", "scale"), [("trivia", {}), ("summary", {"scale": "ordinal"})])
def test_public_panels_need_no_key(shared, name, scale):
    folder = shared / "panels" / f"{name}-systems"
    rows, panel = pd.read_csv(folder / "ratings.csv"), load_panel(folder, **scale)
    assert not panel.receipt.doubts
    for part in panel.criteria.values() or [panel]:
        assert list(part.items) == pairs(part) == sorted({*rows.question_id + "/" + rows.system})


def test_the_sample_s_judges_favour_the_wrong_system():
    ratings, truth = (pd.read_csv(SAMPLES / "systems" / f"{n}.csv") for n in ("ratings", "truth"))
    judged = ((ratings.iloc[:, 2:] == "pass").sum(axis=1) > 2).groupby(ratings.system).mean()
    true = (truth.label == "pass").groupby(truth.system).mean()
    assert (judged.idxmax(), true.idxmax()) == ("laurel", "maple")
    assert min(judged["laurel"], true["maple"]) - true["laurel"] > 0.15


def test_slices_say_that_they_are_not_corrected(cli):
    by_system, by_topic = (
        cli("report", SAMPLES / "systems", "--by", by).out for by in ("system", "topic")
    )
    assert "see the Systems section" in " ".join(by_system.split())
    assert "in each slice is not corrected" in " ".join(by_topic.split())
    assert "see the Systems section" not in " ".join(by_topic.split())


def test_a_table_of_questions_describes_every_answer(write):
    files = {"r.csv": "id,system,a,b\n" + WIDE, "items.csv": "id,question\nq2,Why?\nq1,How?\n"}
    panel = load_panel([write(*each) for each in files.items()])
    assert panel.fields["question"].tolist() == ["How?", "How?", "Why?", "Why?"]


def test_joined_ids_take_their_systems_from_the_truth(write):
    ratings = "item,a,b\n" + WIDE.replace(",maple", "/maple").replace(",rowan", "/rowan")
    truth = "question_id,system,label\nq1,maple,pass\nq2,rowan,fail\n"
    assert pairs(load_panel(write("r.csv", ratings), truth=write("t.csv", truth))) == IDS


def inspect_log(write, name, run, answer, scorer="match", metadata=None):
    samples = [
        {"id": n, "epoch": 1, "input": n, "output": {"completion": answer}, "metadata": metadata}
        | {"scores": {scorer: {"value": "C"}}}
        for n in ("q1", "q2")
    ]
    return write(f"{name}.json", json.dumps({"eval": {"model": "m"} | run, "samples": samples}))


@pytest.mark.parametrize(
    ("runs", "names"),
    [
        ([{"task_args": {"style": s, "k": 1}} for s in "ab"], ("m style=a", "m style=b")),
        ([{"task": "brief"}, {"task": "warm"}], ("m task=brief", "m task=warm")),
        ([{}, {"model_generate_config": {"temperature": 0.5}}], ("m", "m temperature=0.5")),
        ([{"task_args": {"p": f"Say {{x}} {s}"}} for s in "ab"], ("m p=#1", "m p=#2")),
    ],
)
def test_inspect_s_setups_of_one_model_are_systems(write, runs, names):
    panel = load_panel([inspect_log(write, n, run, f"answer {n}") for n, run in enumerate(runs)])
    assert pairs(panel) == [f"{question}/{name}" for question in ("q1", "q2") for name in names]


def test_inspect_s_answers_graded_again_are_one_system(write):
    logs = [inspect_log(write, n, {"task_args": {"by": n}}, "same", n) for n in ("a", "b")]
    assert list(load_panel(logs).items) == ["q1", "q2"]


def test_a_system_prompt_in_inspect_s_metadata_hides_no_model(write):
    kind = {"system": "You are kind."}
    logs = [inspect_log(write, n, {"model": n}, n, metadata=kind) for n in ("maple", "rowan")]
    panel = load_panel(logs)
    assert pairs(panel) == IDS
    assert set(panel.fields["metadata.system"]) == {"You are kind."}


@pytest.mark.parametrize(
    ("providers", "field", "names"),
    [("e", "system", ("maple", "rowan")), ("ab", "vars.system", ("a", "b"))],
)
def test_promptfoo_s_variable_named_system_is_kept(write, providers, field, names):
    graded = {"componentResults": [{"pass": True, "assertion": {"type": "llm-rubric"}}]}
    results = [
        {"testIdx": test, "promptIdx": place, "provider": {"id": provider}}
        | {"vars": {"system": system}, "gradingResult": graded}
        for test, system in enumerate(("maple", "rowan"))
        for place, provider in enumerate(providers)
    ]
    panel = load_panel(write("r.json", json.dumps({"results": {"results": results, "stats": {}}})))
    assert (set(panel.fields[field]), lineup_of(panel).names) == ({"maple", "rowan"}, names)


@pytest.mark.parametrize(
    ("spellings", "name"),
    [(("1", "1.0", "1"), "1"), (("1", "1", "1.0"), "1"), (("1.0", "1.0", "1.0"), "1.0")],
)
def test_numbers_name_systems_however_they_are_written(write, spellings, name):
    a, b, truth = ("id,system,label\n" + ROWS.replace("maple", each) for each in spellings)
    files = {"a.csv": a, "b.csv": b, "truth.csv": truth.partition("q2")[0]}
    panel = load_panel([write(*each) for each in files.items()])
    assert pairs(panel) == [each.replace("maple", name) for each in IDS]


def test_raters_who_each_saw_one_system_are_asked_about(write, cli):
    rows = "q1,a,x,pass\nq1,b,y,fail\nq2,a,x,fail\nq2,b,y,fail\n"
    path = write("r.csv", "id,rater,system,label\n" + rows)
    said = " ".join(cli("report", path).out.split())
    assert "They are systems under test: --system system" in said
    assert "No verdict until" in said
    assert pairs(load_panel(path, system="system")) == ["q1/x", "q1/y", "q2/x", "q2/y"]


def test_inspect_s_models_stay_apart_under_one_system_in_the_metadata(write):
    logs = [inspect_log(write, n, {"model": n}, n, metadata={"system": "rag"}) for n in "ab"]
    assert lineup_of(load_panel(logs)).names == ("rag model=a", "rag model=b")


def test_promptfoo_s_unlabelled_prompt_has_one_number_for_all_providers(write):
    graded = {"componentResults": [{"pass": True, "assertion": {"type": "llm-rubric"}}]}
    results = [
        {"testIdx": 0, "promptIdx": place, "provider": {"id": provider}, "gradingResult": graded}
        for place, provider in enumerate("aabb")
    ]
    panel = load_panel(write("r.json", json.dumps({"results": {"results": results, "stats": {}}})))
    assert pairs(panel) == ["0/a #1", "0/a #2", "0/b #1", "0/b #2"]


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "#REF!"])
def test_a_missing_value_is_no_system(write, cell):
    panel = load_panel(write("r.csv", f"id,system,a,b\n{WIDE}q3,{cell},pass,pass\n"))
    assert lineup_of(panel).names == ("maple", "rowan")


DEALT = "id,rater,system,label\nq1,a,maple,y\nq1,b,rowan,n\nq2,a,rowan,n\nq2,b,maple,n\n"


def test_answers_that_were_dealt_out_among_the_raters_stay_apart(write):
    panel = load_panel(write("r.csv", DEALT))
    assert (pairs(panel), panel.receipt.doubts) == (IDS, ())


def test_a_saved_project_of_such_answers_keeps_its_ids():
    sources, settings = [Source("r.csv", DEALT.encode())], saved_settings({"plan": {"version": 1}})
    for _ in range(2):
        panel = read_panel(sources, settings)
        assert list(panel.items) == ["q1", "q2"]
        assert [each.id for each in panel.receipt.doubts] == ["open-axis:system"]
        settings = saved_settings(to_save(replace(settings, plan=stored_plan(panel.receipt.plan))))


def test_raters_who_spell_the_systems_otherwise_still_rate_one_answer(write):
    rows = "q1,a,maple,y\nq1,b,Maple v1,n\nq2,a,rowan,n\nq2,b,Rowan v1,n\n"
    assert list(load_panel(write("r.csv", "id,rater,system,label\n" + rows)).items) == ["q1", "q2"]
