"""Layouts and spellings that must agree, and input that must be refused."""

import io
import json
import zipfile

import pandas as pd
import pytest

from judgecheck_core import InputError, build_report, load_panel
from judgecheck_core.model import limits
from tests.helpers import SAMPLES, as_json, codes, figures, ratings

RATERS = {
    "gpt": {"q1": "pass", "q2": "fail", "q3": "pass", "q4": "fail"},
    "zoë": {"q1": "pass", "q2": "pass", "q4": "fail"},
}
WANT = {(item, rater, label) for rater, own in RATERS.items() for item, label in own.items()}
LONG = pd.DataFrame(sorted(WANT), columns=["item", "rater", "label"])
WIDE = LONG.pivot(index="item", columns="rater", values="label").reset_index()
RECORDS = LONG.to_dict("records")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(frame, **how):
    buffer = io.BytesIO()
    frame.to_excel(buffer, index=False, **how)
    return buffer.getvalue()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


FOLDER = {
    f"p/verdicts-{r}.jsonl": lines({"findingId": i, "label": x} for i, x in own.items())
    for r, own in RATERS.items()
}
LAYOUTS = {
    "long.csv": LONG.to_csv(index=False),
    "indexed.csv": LONG.to_csv(),
    "long.tsv": LONG.to_csv(index=False, sep="\t"),
    "renamed.csv": LONG.set_axis(["Sample ID", "Annotator", "Verdict"], axis=1).to_csv(index=False),
    "row-ids.csv": LONG.rename(columns={"item": "task"}).rename_axis("id").to_csv(),
    "concatenated.csv": LONG[:3].to_csv(index=False) + LONG[3:].to_csv(index=False),
    "wide.csv": WIDE.to_csv(index=False),
    "any-id.csv": WIDE.rename(columns={"item": "Frage"}).to_csv(index=False),
    "with-text.csv": WIDE.assign(
        answer=[f"A long answer, number {n}" for n in range(4)], length=[80, 95, 300, 41]
    ).to_csv(index=False),
    "with-total.csv": WIDE.to_csv(index=False) + "Total,4,3\n",
    "fenced.csv": f"```csv\n{WIDE.to_csv(index=False)}```\n",
    "rows.csv": LONG.pivot(index="rater", columns="item", values="label").to_csv(),
    "long.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"note": "x", "data": RECORDS}),
    "mapping.json": json.dumps(RATERS),
    "columns.json": json.dumps(LONG.to_dict("list")),
    "lines-inside.json": lines(RECORDS),
    "long.jsonl": lines(RECORDS),
    "wide.jsonl": WIDE.to_json(orient="records", lines=True),
    "long.parquet": LONG.to_parquet(),
    "wide.parquet": WIDE.set_index("item").to_parquet(),
    "wide.xlsx": workbook(WIDE, startrow=3, startcol=2),
    "folder.zip": zipped(
        FOLDER | {"__MACOSX/p/._x.jsonl": "\0", "p/.DS_Store": "\0", "p/notes.md": "x"}
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_agree(write, name):
    assert ratings(load_panel(write(name, LAYOUTS[name]))) == WANT


@pytest.mark.parametrize("data", [RATERS, LONG, WIDE, WIDE.set_index("item"), [LONG[:3], LONG[3:]]])
def test_data_in_memory(data):
    assert ratings(load_panel(data)) == WANT


SAVINGS = {
    "semicolons, Windows": lambda f: f.to_csv(
        index=False, sep=";", decimal=",", lineterminator="\r\n"
    ).encode("cp1252"),
    "Unicode text": lambda f: f.to_csv(index=False, sep="\t").encode("utf-16"),
    "title and blank rows": lambda f: (
        "Export of May\n\nOwner:,QA\n" + f.to_csv(index=False) + ",,\n\n"
    ).encode("utf-8-sig"),
    "upper-case header": lambda f: (
        f.rename(
            columns=lambda n: (
                n.upper() if n in ("item", "label", "rater", "winner", "findingId") else n
            )
        )
        .to_csv(index=False)
        .encode()
    ),
    "shuffled, quoted": lambda f: (
        f.sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(index=False, quoting=1).encode()
    ),
    "Excel": workbook,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
def test_samples_saved_again_give_the_same_report(write, tmp_path, sample, saving):
    readers = {
        ".csv": pd.read_csv,
        ".xlsx": pd.read_excel,
        ".jsonl": lambda path: pd.read_json(path, lines=True, precise_float=True),
        ".json": lambda path: pd.DataFrame(json.loads(path.read_text())["verdicts"]),
    }
    for path in (SAMPLES / sample).iterdir():
        if path.suffix in readers:
            write(
                f"again/{path.stem}.{'xlsx' if saving == 'Excel' else 'csv'}",
                SAVINGS[saving](readers[path.suffix](path)),
            )
    clean, again = as_json(SAMPLES / sample), as_json(tmp_path / "again")
    assert figures(again) == figures(clean)
    assert again["fingerprint"] == clean["fingerprint"]


def test_number_spellings_are_one_label_and_one_id(write):
    panel = load_panel(write("p.csv", "item;a;b;c\n1;1;1.0;1,0\n2,0;0;0.00;-0\n"))
    assert (panel.labels, list(panel.items), panel.grid.tolist()) == (
        ("0", "1"),
        ["1", "2"],
        [[1, 1, 1], [0, 0, 0]],
    )


def test_dressing_and_thousands_change_no_label():
    spellings = [
        "pass",
        "Pass.",
        "**pass**",
        "\uff50ass",
        "1200.5",
        "1,200.5",
        "1.200,5",
        "1 200,5",
        "#DIV/0!",
        "A",
        "A*",
    ]
    assert len(load_panel({"a": dict(enumerate(spellings))}).labels) == 4


def test_zero_and_none_are_labels():
    panel = load_panel({"a": {1: 0, 2: "None", 3: None, 4: "n/a", 5: float("nan")}})
    assert panel.raters == {"a": {"1": "0", "2": "None"}}


def test_lookalike_ids_stay_apart_with_a_warning():
    found = as_json({"a": {"007": "x", "8": "y"}, "b": {"7": "x", "8": "y"}})
    assert (found["items"], "lookalike-ids" in codes(found["warnings"])) == (3, True)


def test_files_join_on_the_item_with_counts(write):
    judges = write("judges.csv", "id,gpt,claude\n1,pass,pass\n2,fail,pass\n3,fail,fail\n")
    person = write("lead.csv", "id,correct\n1,Pass\n2,Fail\n9,Fail\n")
    topics = write("topics.csv", "id,hard\n1,yes\n2,no\n3,no\n")
    panel = load_panel([judges, person, topics])
    assert (panel.rater_names, list(panel.fields)) == (("claude", "gpt", "lead"), ["hard"])
    said = [note.message for note in panel.receipt.notes if note.kind == "unmatched"]
    assert [each[:39] for each in said] == ["2 items match another file and 1 do not"] * 2


def test_nested_keys_and_criteria_columns(write):
    rows = [
        {"meta": {"n": n}, "by": who, "out": {"ok": n % 2, "kind": "ab"[n // 2]}}
        for n in range(4)
        for who in "xy"
    ]
    path = write("p.jsonl", lines(rows))
    panel = load_panel(path, item_key="meta.n", judge_key="by", label_key="out.ok,out.kind")
    assert panel.criteria["out.kind"].raters["x"] == {"0": "a", "1": "a", "2": "b", "3": "b"}
    with pytest.raises(InputError, match="never pooled"):
        _ = panel.raters


def test_reasons_beside_rater_columns_are_not_raters_or_fields(write):
    panel = load_panel(
        write("p.csv", "id,a,a_reason,b,b_confidence\n1,pass,fine,fail,0.5\n2,fail,bad,fail,0.9\n")
    )
    assert (panel.rater_names, list(panel.fields)) == (("a", "b"), [])
    assert panel.details["reasoning"].tolist() == ["fine", "", "bad", ""]


@pytest.mark.parametrize(
    ("policy", "label", "used"), [("first", "x", 1), ("last", "y", 1), ("repeats", "x", 2)]
)
def test_duplicate_policies(write, policy, label, used):
    panel = load_panel(write("p.csv", "item,rater,label\n1,a,x\n1,a,y\n"), duplicates=policy)
    assert (panel.raters["a"]["1"], panel.receipt.rows_used) == (label, used)


def test_a_failed_call_is_no_verdict_and_its_retry_counts(write):
    content = "item,rater,label,status,error\n1,a,fail,error,\n1,a,pass,ok,\n"
    content += "2,a,fail,,timeout\n3,a,fail,ok,\n"
    assert load_panel(write("p.csv", content)).raters == {"a": {"1": "pass", "3": "fail"}}


def test_every_row_is_accounted_for_by_line(write):
    content = 'Title\n\nitem,rater,label,note\n1,a,x,"two\nlines"\n2,a,zzz,\n'
    content += ",a,x,\n3,a,x,too,many\n4,a,,\n1,a,x,\n"
    receipt = load_panel(write("p.csv", content), labels="x,y").receipt
    assert sorted((note.lines, note.kind) for note in receipt.notes) == [
        ((1,), "title"),
        ((6,), "unknown-label"),
        ((7,), "malformed"),
        ((8,), "malformed"),
        ((9,), "no-verdict"),
        ((10,), "duplicate"),
    ]
    assert (receipt.rows_read, receipt.rows_used) == (6, 1)


def test_pairwise_rows_align_whatever_the_order(write):
    content = (
        "question_id,model_a,model_b,judge,winner\n1,x,y,j,model_a\n1,y,x,k,model_b\n"
        "2,y,x,j,model_a\n2,x,y,k,tie "
        "(bothbad)\n"
    )
    assert load_panel(write("p.csv", content)).raters == {
        "j": {"1/x/y": "first", "2/x/y": "second"},
        "k": {"1/x/y": "first", "2/x/y": "tie"},
    }


CONTINUOUS = "item,a,b\n" + "".join(f"q{n},{n / 37:.3f},{n / 41:.3f}\n" for n in range(30))
REFUSALS = [
    ("p.csv", "", {}, "holds no rows"),
    ("p.csv", "item,rater,label\n", {}, "holds no rows"),
    ("p.csv", b"\x00\x01\x02", {}, "not text"),
    ("p.csv", 'item,a,b\n1,"x,y\n2,x,y\n', {}, "quote that never closes"),
    ("p.csv", "item,a,a\n1,x,y\n", {}, "more than one column named 'a'"),
    ("p.csv", "q1,pass,fail\nq2,pass,pass\nq3,fail,fail\n", {}, "no header row"),
    ("p.csv", "item,rater,helpful,safe\n1,a,1,2\n1,b,2,2\n", {}, "--label-key"),
    ("p.csv", "item,label,gpt,claude\n1,x,x,y\n2,y,y,y\n", {}, "--truth-key label"),
    ("p.csv", "item,model,label\n1,m,x\n1,n,x\n", {}, "--judge-key model"),
    ("p.csv", "item,a,b\n1,x,y\n", {"judge_key": "whom"}, "no file has a column 'whom'"),
    ("p.csv", "item,a,b\n1,x,y\n2,y,x\n", {"positive_label": "z"}, "not among the labels"),
    ("p.csv", "item,a,b\n1,x,y\n2,y,x\n", {"labels": "p,q"}, "No row holds a usable label"),
    ("p.csv", "item,a,b,gold\n1,x,y,p\n2,y,x,q\n", {}, "--map"),
    ("p.csv", "item,rater,label,gold\n1,a,x,x\n1,b,y,y\n", {}, "given twice"),
    ("p.csv", "item;a;b\n1;1,000;2\n2;2;2\n", {}, "thousands"),
    ("p.csv", "item,a,b\n1,-1,2\n2,2,2\n", {"scale": "ratio"}, "0 or more"),
    ("p.csv", "item,a,b\n1,x,x\n", {"format": "excel"}, "--format must be"),
    ("p.csv", "item,a,b\n1,x,x\n", {"scael": "ordinal"}, "Did you mean scale"),
    ("p.csv", CONTINUOUS, {}, "--scale interval"),
    (
        "p.csv",
        "item,criterion,rater,label\n1,c,a,x\n1,d,a,x\n",
        {"truth": {"1": "x"}},
        "without a criterion",
    ),
    (
        "p.csv",
        "item,rater,label\n1,a,x\n",
        {"truth": pd.DataFrame({"item": [1], "label": ["x"], "weight": [-1]})},
        "above 0",
    ),
    ("p.json", '{"a": [1,\n', {}, "line 2"),
    ("p.json", '{"q1": {"a": "x"}, "q2": {"a": "y"}}', {}, "--format wide"),
    ("p.json", '{"a": {"q1": "x", "q1": "y"}}', {}, "two different values"),
    ("p.json", "[" * 100_000, {}, "nested"),
    ("p.jsonl", '{"a":' * 60 + "1" + "}" * 60, {}, "nesting"),
    ("p.jsonl", "item,label\n1,x\n", {}, "line 1"),
    ("p.xlsx", "not a workbook", {}, "damaged"),
    ("p.xls", "old", {}, "Save it as .xlsx"),
    ("p.parquet", "PAR1", {}, "Parquet"),
    ("p.zip", zipped({"a.md": "x"}), {}, "No data file"),
]


@pytest.mark.parametrize(
    ("name", "content", "options", "words"), REFUSALS, ids=[each[-1] for each in REFUSALS]
)
def test_refusals_name_the_cause(write, name, content, options, words):
    with pytest.raises(InputError) as refusal:
        load_panel(write(name, content), **options)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("limit", "value"),
    [("RATERS", 1), ("RATINGS", 6), ("LABELS", 1), ("GRID_CELLS", 7), ("BYTES", 50)],
)
def test_limits_are_enforced(write, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"the limit is {value}"):
        load_panel(write("p.csv", LAYOUTS["long.csv"]))


@pytest.mark.parametrize("name", ["p.zip", "p.xlsx", "p.eval"])
def test_an_archive_is_refused_by_its_unpacked_size(write, monkeypatch, name):
    monkeypatch.setattr(limits, "BYTES", 100_000)
    with pytest.raises(InputError, match="once unpacked"):
        load_panel(write(name, zipped({"p.csv": "0" * 1_000_000})))


def test_reading_options_belong_to_load_panel():
    with pytest.raises(InputError, match="give scale to load_panel"):
        build_report(load_panel(RATERS), scale="ordinal")
