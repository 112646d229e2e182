"""A report follows a left-out rater, and says so."""

from tests.helpers.paths import SAMPLES

PANEL = SAMPLES / "code-review"


def test_each_written_report_names_the_rater_only_as_left_out(cli, tmp_path):
    files = [tmp_path / "report.md", tmp_path / "report.html"]
    ran = cli(
        "report",
        PANEL,
        "--leave-out",
        "birch",
        "--advice",
        "--markdown",
        files[0],
        "--html",
        files[1],
    )
    for report in (ran.out, *(file.read_text() for file in files)):
        evidence = " ".join(report.split()).partition("What was read")[0]
        assert evidence.count("birch") == evidence.count("birch left out") == 1


def test_leaving_out_gives_the_figures_of_keeping_the_rest(cli):
    left = cli("report", PANEL, "--json", "--leave-out", "cedar-*").json
    kept = cli("report", PANEL, "--json", *(f"--raters={name}" for name in left["raters"])).json
    assert left["raters"] == ["alder", "birch", "elm", "hazel"]
    assert {key for key in left | kept if left[key] != kept[key]} == {"settings", "fingerprint"}


def test_a_typo_and_an_empty_panel_are_refused(cli):
    assert "matches no rater" in cli("report", PANEL, "--leave-out", "brich").err
    assert "leaves no rater" in cli("report", PANEL, "--leave-out", "*").err
