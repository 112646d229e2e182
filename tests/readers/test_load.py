"""Input that must agree, and input that must be refused."""

import json
import subprocess
import sys
from functools import cache

import pandas as pd
import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.readers.exports.signatures import EXPORTS
from tests.helpers.files import LONG, RATERS, WANT, WIDE, workbook, zipped
from tests.helpers.panels import as_json, figures, ratings
from tests.helpers.paths import SAMPLES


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


@cache
def report_of(sample):
    return as_json(SAMPLES / sample)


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
    clean, again = report_of(sample), as_json(tmp_path / "again")
    assert figures(again) == figures(clean)
    assert again["fingerprint"] == clean["fingerprint"]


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


CONTINUOUS = "item,a,b\n" + "".join(f"q{n},{n / 37:.3f},{n / 41:.3f}\n" for n in range(30))


REFUSALS = [
    ("p.csv", "", {}, "holds no rows"),
    ("p.csv", "item,rater,label\n", {}, "holds no rows"),
    ("p.csv", b"\x00\x01\x02", {}, "not text"),
    ("p.csv", 'item,a,b\n1,"x,y\n2,x,y\n', {}, "quote that never closes"),
    ("p.csv", "item,a,a\n1,x,y\n", {}, "more than one column named 'a'"),
    ("p.csv", "q1,pass,fail\nq2,pass,pass\nq3,fail,fail\n", {}, "no header row"),
    ("p.csv", "item,a,b\n1,x,y\n", {"judge_key": "whom"}, "no file has a column 'whom'"),
    ("p.csv", "item,a,b\n1,x,y\n2,y,x\n", {"positive_label": "z"}, "not among the labels"),
    ("p.csv", "item,a,b\n1,x,y\n2,y,x\n", {"labels": "p,q"}, "No row holds a usable label"),
    ("p.csv", "item,rater,label,gold\n1,a,x,x\n1,b,y,y\n", {}, "given twice"),
    ("p.csv", "item;a;b\n1;1,000;2\n2;2;2\n", {}, "thousands"),
    ("p.csv", "item,a,b\n1,-1,2\n2,2,2\n", {"scale": "ratio"}, "0 or more"),
    ("p.csv", "item,a,b\n1,x,x\n", {"format": "excel"}, "--format must be"),
    ("p.csv", "item,a,b\n1,x,x\n", {"scael": "ordinal"}, "Did you mean scale"),
    ("p.csv", CONTINUOUS + "\nlast,pass,pass\n", {}, "--scale interval"),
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


def test_a_plain_csv_imports_no_other_formats_reader(write):
    path = write("p.csv", "item,gpt,claude\n1,pass,fail\n")
    script = f"import sys, judgecheck_core as j; j.load_panel({str(path)!r}); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    modules = set(ran.stdout.split())
    own = {name.rpartition(".")[2] for name in modules if name.startswith("judgecheck_core")}
    assert "delimited" in own
    assert not own & {"sheets", "parquet", "together", *(name for name, _ in EXPORTS.values())}
    assert not modules & {"openpyxl", "pyarrow.parquet", "tomllib", "clevercsv"}


@pytest.mark.parametrize("name", ["code-review", "weekly-runs"])
def test_a_vendor_or_a_run_is_not_noted_as_unread_labels(name):
    assert not [each for each in load_panel(SAMPLES / name).receipt.notes if each.code == "column"]
