"""Mechanical Turk's exports."""

import json

import pandas as pd
import pytest

from judgecheck_core import load_panel
from tests.helpers.exports import rows


@pytest.mark.parametrize("packed", [False, True])
def test_mturk_forms(write, packed):
    def row(worker, mood):
        ticks = {each: each == mood for each in ("glad", "sad")}
        answers = {f"Answer.mood.{k}": v for k, v in ticks.items()} | {"Answer.stars": 3}
        if packed:
            answers = {"Answer.taskAnswers": json.dumps([{"mood": ticks, "stars": 3}])}
        return {"HITId": "h", "WorkerId": worker} | answers

    table = pd.DataFrame([row("w1", "glad"), row("w2", "sad")]).to_csv(index=False)
    assert {
        name: rows(each) for name, each in load_panel(write("b.csv", table)).criteria.items()
    } == {
        "mood": {"w1": "glad", "w2": "sad"},
        "stars": {"w1": "3", "w2": "3"},
    }
