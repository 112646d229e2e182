"""Public exports of people's labels."""

import pytest
from pytest import approx

from judgecheck_core import krippendorff_alpha
from tests.helpers.panels import as_json


@pytest.mark.parametrize(
    ("name", "alpha"),
    [
        ("prodigy/annotations.jsonl", 0.464147),
        ("mturk/batch.xlsx", 0.030596),
        ("generic/coherence-long.csv", 0.128966),
    ],
)
def test_real_peoples_labels(export, name, alpha):
    assert krippendorff_alpha(export(name)).value == approx(alpha, abs=5e-7)


def test_a_stray_label_gets_a_warning(shared):
    (warning,) = as_json(shared / "exports/mturk/batch.xlsx")["warnings"]
    assert (warning["code"], "'5'" in warning["message"]) == ("rare-label", True)
