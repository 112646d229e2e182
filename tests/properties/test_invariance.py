"""What must change no figure."""

import os
import subprocess
import sys

import pytest
from pytest import approx

from judgecheck_core import load_panel
from tests.helpers.panels import as_json, figures, random_grid, raters_of
from tests.helpers.paths import SAMPLES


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
