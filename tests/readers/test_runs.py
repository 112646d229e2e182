"""A column of runs or dates, with cells that name no run."""

import pandas as pd
import pytest

from judgecheck_core import InputError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_parts
from judgecheck_core.readers.run_names import runs_among
from judgecheck_core.readers.runs import split_runs

DATES = ["2026-03-02"] * 12 + ["2026-03-09"] * 12


def items_by_run(weeks):
    rows = "".join(f"q{n},{week},pass,fail\n" for n, week in enumerate(weeks))
    source = Source("runs.csv", f"item,week,gpt,claude\n{rows}".encode())
    runs = split_runs(read_parts([source], Settings())[1], Settings())
    return {name: len(panel.items) for name, panel in runs.items()}


@pytest.mark.parametrize(
    ("weeks", "stray"),
    [
        (DATES, "n/a"),
        (DATES, "TBD"),
        (DATES, "ask Ana"),
        (DATES, "2026-13-45"),
        ([f"2026-03-0{2 + n // 12}T10:{n:02}" for n in range(24)], "late"),
        (["9"] * 12 + ["10"] * 12, "soon"),
        (["old"] * 12 + ["new"] * 12, "?"),
    ],
)
def test_stray_text_is_named_with_its_line(weeks, stray):
    with pytest.raises(InputError) as refusal:
        items_by_run([*weeks[:3], stray, *weeks[3:]])
    assert f"runs.csv: 1 rows have no week, from line 5. They say {stray!r}" in str(refusal.value)


@pytest.mark.parametrize(
    ("weeks", "sizes"),
    [
        ([*DATES, "2026-03-16"], {"2026-03-02": 12, "2026-03-09": 12, "2026-03-16": 1}),
        (["baseline"] * 4 + DATES, {"baseline": 4, "2026-03-02": 12, "2026-03-09": 12}),
        (["old"] * 12 + ["new"] * 12 + ["NEW"], {"old": 12, "new": 13}),
        (["old", "old", "new", "new"], {"old": 2, "new": 2}),
    ],
)
def test_a_short_or_worded_run_is_no_stray(weeks, sizes):
    assert items_by_run(weeks) == sizes


def test_a_panels_own_runs_are_not_known_beside_a_placeholder():
    assert list(runs_among(pd.DataFrame({"week": DATES}))) == ["2026-03-02", "2026-03-09"]
    assert runs_among(pd.DataFrame({"week": DATES + ["n/a"] * 12})) == {}
