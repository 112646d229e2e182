"""Separators, ragged rows, remarks and totals."""

import csv
import io

import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.readers.formats.delimited import read_delimited
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog


def read(content):
    log = ReadLog()
    frame = read_delimited(Source("p.csv", content.encode()), log).frame
    return frame, [(note.kind, note.lines) for note in log.notes]


def written(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Results, run 3\n\n"])
@pytest.mark.parametrize(
    "cell",
    [
        "See:\nint n = f(a, b);\n\tfree(p);\nreturn n;",
        "| check | result |\n|---|---|\n| facts | fine |",
        'x = "1"; y, z\n' * 12_000 + "end",
        "2,5",
        "a|b|c",
    ],
    ids=["code", "table", "long", "decimal comma", "label set"],
)
def test_what_cells_hold_does_not_choose_the_separator(separator, title, cell):
    rows = [[f"q{n}", "pass", cell] for n in range(6)]
    frame, _ = read(title + written([["item", "label", "why"], *rows], separator))
    assert frame.to_numpy().tolist() == rows


def test_one_column_is_not_split_by_a_rare_comma():
    labels = ["pass"] * 20 + ["pass, mostly"]
    assert read("\n".join(["label", *labels]))[0].to_dict("list") == {"label": labels}


@pytest.mark.parametrize("line", [2, 30, 20_000])
@pytest.mark.parametrize("end", ["", ","])
@pytest.mark.parametrize("extra", [",z", ",,,,z"])
def test_a_ragged_row_is_left_out_wherever_it_lies(line, end, extra):
    rows = ["item,a,b", *(f"q{n},x,y" for n in range(20_000))]
    rows[line - 1] += extra
    frame, notes = read("".join(f"{row}{end}\n" for row in rows))
    assert (frame.shape, notes) == ((19_999, 3), [("malformed", (line,))])


@pytest.mark.parametrize("remarks", [1, 9])
def test_a_remark_drops_nothing(remarks):
    rows = [[f"q{n}", "x", "y", f"see {n}" * (n < remarks)] for n in range(10)]
    frame, notes = read(written([["Question", "a", "b", ""], *rows]))
    assert (list(frame), notes) == (["Question", "a", "b", "(unnamed)3"], [])
    assert frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("space", ["", " "])
def test_lines_count_breaks_in_cells(space):
    frame, _ = read(f'item,why\n1,{space}"a,\nb"\n\n2,c')
    assert frame["why"].to_dict() == {2: "a,\nb", 5: "c"}


@pytest.mark.parametrize("row", ['2,"x,y', '2,x,"y', '"2,x,y'])
def test_an_open_quote_is_named(row):
    with pytest.raises(InputError, match="line 3 has a quote that never closes"):
        read(f"item,a,b\n1,x,y\n{row}\n3,x,y\n")


@pytest.mark.parametrize(
    ("last", "stays"),
    [
        ("Average delivery time for parcels?,1,1,", True),
        ("Count the vowels in banana,2,5,", True),
        ("Total cost of ownership,4,4,", True),
        ("Average,3,3,", False),
        ("Median score,3,3,", False),
        ("Average across the questions,3,3,", False),
        ("Total points given,30,30,", False),
        ("Total,30,30,looks right", False),
        ("Yhteensä,30,30,", False),
    ],
)
def test_totals_go_and_questions_stay(last, stays):
    rows = "".join(f"What is {n}?,{n % 5 + 1},{5 - n % 5},\n" for n in range(10))
    frame, notes = read(f"Question,a,b,\n{rows}{last}\n")
    assert (len(frame), notes) == ((11, []) if stays else (10, [("title", (12,))]))


def test_twenty_thousand_columns():
    header = ["rater", *(f"item-{n}" for n in range(20_000))]
    rows = [[rater, *["pass", "fail"] * 10_000] for rater in "abc"]
    frame, _ = read(written([header, *rows]))
    assert (list(frame), frame.to_numpy().tolist()) == (header, rows)


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_the_only_padded_cell_is_trimmed_far_down_a_file(space):
    rows = "".join(f"{n:0100},yes\n" for n in range(12_000))
    source = Source("p.csv", f"item,label\n{rows}last,{space}no\n".encode())
    frame = read_delimited(source, ReadLog()).frame
    assert (frame.index[-1], *frame.iloc[-1]) == (12_002, "last", "no")


@pytest.mark.parametrize("ragged", [False, True])
@pytest.mark.parametrize("text", ["x" * 200, '"' + "x\n" * 100 + '"'])
def test_a_file_that_is_read_by_threads_keeps_its_order_and_its_lines(write, ragged, text):
    rows = [f"q{n:05},{'pass' if n % 3 else 'fail'},pass,{text}" for n in range(21_000)]
    rows[-2] += ",more" * ragged
    panel = load_panel(write("large.csv", "\n".join(["item,gpt,claude,answer", *rows])))
    assert len(panel.items) == 21_000 - ragged
    assert [panel.raters["gpt"][item] for item in ("q20996", "q20997")] == ["pass", "fail"]
    lines = [note.lines for note in panel.receipt.notes if note.kind == "malformed"]
    assert lines == [(2 + 20_998 * (1 + text.count("\n")),)] * ragged
