"""A run's folder as a panel."""

from tests.helpers.judges import FAKES
from tests.helpers.paths import SAMPLES


def test_scores_become_an_ordinal_panel(cli, write, tmp_path):
    out = tmp_path / "out"
    given = [
        SAMPLES / "no-truth/items.csv",
        "--judges",
        write("j.toml", FAKES),
        "--rubric",
        write("r.md", "Score."),
    ]
    assert cli("run", *given, "--scores", "1-5", "--out", out).code == 0
    found = cli("report", out, "--config", out / "judgecheck.toml", "--json", "--by", "topic").json
    assert (found["labels"], found["agreement"]["krippendorffAlpha"]["level"]) == (
        list("12345"),
        "ordinal",
    )
