"""Verdicts between two answers."""

import pandas as pd
import pytest

from judgecheck_core import load_panel
from tests.helpers.panels import as_json


@pytest.mark.parametrize("system", ["alpha", "zeta"])
def test_pairwise_rows_follow_their_order_column_their_map_and_their_gold(system):
    # This judge always picks what it sees first.
    rows = [
        (n, *names, "j", "Left one", order, system)
        for n in range(6)
        for names, order in (((system, "m"), "original"), (("m", system), "swapped"))
    ]
    frame = pd.DataFrame(
        rows, columns=["question_id", "model_a", "model_b", "judge", "winner", "order", "gold"]
    )
    found = as_json(frame, map={"Left one": "model_a"})
    assert (found["validity"]["j"]["accuracy"], found["position"]["j"]["firstBoth"]) == (1, 6)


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
