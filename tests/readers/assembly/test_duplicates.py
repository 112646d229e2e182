"""Two labels from one rater."""

import pytest

from judgecheck_core import load_panel


@pytest.mark.parametrize(
    ("policy", "label", "used"), [("first", "x", 1), ("last", "y", 1), ("repeats", "x", 2)]
)
def test_duplicate_policies(write, policy, label, used):
    panel = load_panel(write("p.csv", "item,rater,label\n1,a,x\n1,a,y\n"), duplicates=policy)
    assert (panel.raters["a"]["1"], panel.receipt.rows_used) == (label, used)
