"""What must hold for any panel, and for any bytes."""

import json
import os
import random
import re
import subprocess
import sys

import jsonschema
import pytest
from pytest import approx

from judgecheck_core import InputError, build_report, load_panel, report_json
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.render.html import html_report
from judgecheck_core.present.render.text import markdown_report, text_report
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from scripts.make_schema import PATH, schema
from tests.degenerate import DEGENERATE
from tests.helpers import SAMPLES, as_json, figures, random_grid, raters_of
from tests.test_reading import LAYOUTS

ROUNDS = int(os.environ.get("JUDGECHECK_FUZZ_ROUNDS", "8"))
VALIDATOR = jsonschema.Draft202012Validator(json.loads(PATH.read_text()))
EVERYTHING = {
    "fail_under": 0.5,
    "min_effective": 1.5,
    "min_coverage": 0.5,
    "advice": True,
    "draws": 50,
}


def test_the_shipped_schema_is_current_and_can_fail():
    assert PATH.read_text() == schema()
    report = as_json(SAMPLES / "healthy")
    report["agreement"]["fleissKappa"]["value"] = "high"
    assert not VALIDATOR.is_valid(report)


def unexplained_nulls(value, path=""):
    optional = ("positiveLabel", "abstentionLabel", "consensusLabel", "rater")
    if isinstance(value, list):
        return [found for each in value for found in unexplained_nulls(each, path)]
    if (
        not isinstance(value, dict)
        or "reason" in value
        or path.endswith((".settings", ".advice.labels"))
    ):
        return []
    own = [f"{path}.{key}" for key, each in value.items() if each is None and key not in optional]
    return own + [
        found for key, each in value.items() for found in unexplained_nulls(each, f"{path}.{key}")
    ]


@pytest.mark.parametrize("name", [*DEGENERATE, "code-review", "pairwise", "rubric-scores"])
def test_any_panel_gives_every_output(write, name):
    content, options = DEGENERATE.get(name, (None, {}))
    report = build_report(
        load_panel(write("p.csv", content) if content else SAMPLES / name, **options), **EVERYTHING
    )
    found = json.loads(report_json(report), parse_constant=pytest.fail)
    VALIDATOR.validate(found)
    assert unexplained_nulls(found) == []
    for render in (text_report, markdown_report, html_report):
        assert "Method and limits" in render(report)


@pytest.mark.parametrize("seed", range(5))
def test_order_and_names_change_no_figure(seed):
    grid = random_grid(seed, raters=5, points=3)
    truth, *raters = raters_of(grid).values()
    rows = load_panel(dict(zip("abcd", raters, strict=True))).to_frame()
    found = as_json(rows, truth=truth, intervals=True)
    assert as_json(rows.sample(frac=1, random_state=seed), truth=truth, intervals=True) == found

    renamed = rows.assign(
        item=rows["item"].str[::-1], rater=rows["rater"].map(dict(zip("abcd", "zyxw", strict=True)))
    )
    other = as_json(renamed, truth={item[::-1]: label for item, label in truth.items()})
    for key in ("fleissKappa", "krippendorffAlpha", "gwetAc1"):
        assert other["agreement"][key] == approx(found["agreement"][key])
    assert other["independence"]["effectiveRaters"] == approx(
        found["independence"]["effectiveRaters"]
    )
    assert (other["validity"]["z"]["kappa"], other["consensus"]["counts"]) == (
        approx(found["validity"]["a"]["kappa"]),
        found["consensus"]["counts"],
    )
    assert other["fingerprint"] != found["fingerprint"]


def test_a_slice_is_the_report_on_its_own_items():
    panel = load_panel(SAMPLES / "no-truth")
    rows = panel.to_frame()
    alone = as_json(rows[rows["item"].map(panel.fields["topic"]) == "billing"])
    assert (
        figures(as_json(SAMPLES / "no-truth", by="topic")["slices"]["billing"])["agreement"]
        == alone["agreement"]
    )


@pytest.mark.parametrize("sample", ["code-review", "pairwise"])
def test_the_same_bytes_under_any_hash_seed(sample):
    command = [
        sys.executable,
        "-m",
        "judgecheck_core",
        "report",
        SAMPLES / sample,
        "--json",
        "--intervals",
        "--advice",
    ]
    assert (
        len(
            {
                subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
                for seed in "12"
            }
        )
        == 1
    )


SPLINTERS = [
    b",",
    b";",
    b'"',
    b"\n",
    b"\r",
    b"{",
    b"]",
    b"null",
    b"[]",
    b"{}",
    b"NaN",
    b"1e999",
    b"\xff",
    b"\\ud800",
    b"label",
    b"item",
    b"gold",
    b"order",
    b"weight",
    b"criterion",
    b"-1",
    b" ",
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 4, 6, 40])
        word = rng.choice(list(re.finditer(rb'"[^"]*"|\w+', data[:20_000])) or [None])
        if word and rng.random() < 0.6:
            start, end = word.span()
        data = (
            data[:start]
            + rng.choice([*SPLINTERS, b"", data[rng.randrange(start + 1) : start][:80]])
            + data[end:]
        )
    return data


def test_damaged_files_give_a_report_or_a_clear_error(shared):
    """JUDGECHECK_FUZZ_ROUNDS sets a longer run."""
    seeds = {
        name: content.encode() if isinstance(content, str) else content
        for name, content in LAYOUTS.items()
    }
    files = [
        *shared.glob("exports/*/*"),
        *shared.glob("cases/*.csv"),
        SAMPLES / "pairwise/votes.csv",
    ]
    seeds |= {
        f"{p.parent.name}-{p.name}": p.read_bytes()[
            : 6000 if p.suffix in (".csv", ".jsonl") else None
        ]
        for p in files
    }
    outcomes = set()
    for round_ in range(ROUNDS):
        for name, data in sorted(seeds.items()):
            rng = random.Random(f"{name}{round_}")
            settings = Settings(
                draws=20,
                advice=True,
                intervals=True,
                scale=rng.choice(["nominal"] * 3 + ["ordinal"]),
            )
            try:
                report = build_report(read_panel([Source(name, mutated(data, rng))], settings))
                VALIDATOR.validate(json.loads(report_json(report)))
                outcomes.add(bool(text_report(report)))
            except InputError as error:
                outcomes.add(not str(error))
            except Exception as error:
                raise AssertionError(f"{name}, round {round_}") from error
    assert outcomes == {True, False}
