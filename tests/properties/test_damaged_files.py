"""Any bytes give a report or a clear error."""

import json
import os
import random
import re

from judgecheck_core import InputError, build_report, report_json
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.render.text import text_report
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from tests.helpers.files import LAYOUTS
from tests.helpers.paths import SAMPLES
from tests.helpers.schema import VALIDATOR

ROUNDS = int(os.environ.get("JUDGECHECK_FUZZ_ROUNDS", "8"))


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
                outcomes.add(bool(text_report(analysis_of(report))))
            except InputError as error:
                outcomes.add(not str(error))
            except Exception as error:
                raise AssertionError(f"{name}, round {round_}") from error
    assert outcomes == {True, False}
