"""Exit codes, flags, the settings file, drift and the written reports."""

import csv
import io
import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from judgecheck_core.present.verdict import verdict

import judgecheck_core
from judgecheck_core import build_report, load_panel
from judgecheck_core.present.formats import csv_bytes, percent
from judgecheck_core.present.render.config_file import config_toml
from scripts.make_samples import write_samples
from tests.degenerate import DEGENERATE, MARKUP
from tests.helpers import SAMPLES, ratings, report_of

HEALTHY = SAMPLES / "healthy"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([], 0),
        (["--fail-under", "0.6"], 0),
        (["--fail-under", "0.99"], 1),
        (["--min-effective", "5"], 1),
        (["--fail-unde", "0.99"], 2),
        (["--fail", "0.99"], 2),
        (["--fail-under", "nan"], 2),
        (["--fail-under", "60"], 2),
        (["--draws", "0"], 2),
        (["--raters", "nobody"], 2),
        (["--by", "nothing"], 2),
        (["--cluster", "nothing"], 2),
        (["--truth", "absent.csv"], 2),
        (["--map", "x"], 2),
        (["--truth-from-humans"], 2),
        (["--html", "/absent/r.html"], 2),
    ],
)
def test_exit_codes(cli, arguments, code):
    ran = cli("report", HEALTHY, *arguments)
    assert ran.code == code
    assert bool(ran.out) == (code != 2)
    assert ("Error" in ran.err) == (code == 2)


def test_an_unforeseen_failure_exits_2_without_a_traceback(cli, monkeypatch):
    monkeypatch.delenv("JUDGECHECK_DEBUG")
    monkeypatch.setattr("judgecheck_core.cli.report.build_report", lambda _: 1 / 0)
    ran = cli("report", HEALTHY)
    assert (ran.code, ran.err.count("\n")) == (2, 1)


def test_versions(cli):
    assert cli("version").out == f"{judgecheck_core.__version__}\n"
    assert cli("--version").out == f"judgecheck {judgecheck_core.__version__}\n"


def test_sections_that_need_more_say_so(cli):
    found = cli("report", SAMPLES / "no-truth", "--json", "--no-items").json
    assert not {"validity", "independence", "intervals", "gate"} & found.keys()
    assert "truth" in found["unavailable"]["independence"]
    assert "items" not in found["consensus"]


def test_the_settings_file_repeats_the_flags(cli, write):
    groups = write("g.json", '{"alder": "x", "birch": "x", "elm": "y"}')
    flags = [
        "--raters",
        "[abe]*",
        "--map",
        "fail=no",
        "--fail-under",
        0.5,
        "--seed",
        3,
        "--groups",
        groups,
    ]
    direct = cli("report", HEALTHY, "--json", *flags)
    options = {
        "raters": ["[abe]*"],
        "map": {"fail": "no"},
        "fail_under": 0.5,
        "seed": 3,
        "groups": json.loads(groups.read_text()),
    }
    config = write("c.toml", config_toml(load_panel(HEALTHY, **options).settings))
    assert cli("report", HEALTHY, "--json", "--config", config).out == direct.out
    assert cli("report", HEALTHY, "--config", config, "--fail-under", 0.99).code == 1


@pytest.mark.parametrize(
    "content", ["fail-undre = 0.9", "fail-under = '0.9'", "version = 2", "=", "truth = 3"]
)
def test_a_wrong_settings_file_cannot_turn_a_gate_off(cli, write, content):
    assert cli("report", HEALTHY, "--config", write("c.toml", content)).code == 2


def test_check_names_what_moved_and_why(cli, write, tmp_path):
    folder = shutil.copytree(HEALTHY, tmp_path / "renamed")
    saved = cli(
        "report", HEALTHY, "--json", "--intervals", "--seed", 5, "--raters", "[abc]*", "--advice"
    ).json
    path = write("saved.json", json.dumps(saved))
    same = cli("report", folder, "--check", path)
    assert (same.code, "The data is the same" in same.err) == (0, True)
    assert cli("report", folder, "--check", path, "--seed", 6).code == 2

    saved["agreement"]["fleissKappa"]["value"] += 1e-6
    tampered = cli("report", folder, "--check", write("other.json", json.dumps(saved)))
    assert (
        tampered.code,
        "The data is the same" in tampered.err,
        "agreement.fleissKappa.value" in tampered.err,
    ) == (1, True, True)

    (folder / "ratings.csv").write_text(
        (folder / "ratings.csv").read_text().replace("alder,pass", "alder,fail", 1)
    )
    changed = cli("report", folder, "--check", path)
    assert (
        changed.code,
        "The data changed" in changed.err,
        "pairwiseKappa.alder|birch.kappa" in changed.err,
    ) == (1, True, True)


def test_markup_stays_text_in_every_report(cli, write, tmp_path):
    html, markdown = tmp_path / "r.html", tmp_path / "r.md"
    ran = cli(
        "report", write("p.csv", DEGENERATE["markup"][0]), "--html", html, "--markdown", markdown
    )
    assert (ran.code, "\x1b" in ran.out) == (0, False)
    page = BeautifulSoup(html.read_text(), "html.parser")
    assert not page.select("script, img, image, a, link, iframe")
    assert len(page.select("svg")) >= 3
    assert MARKUP[1] in page.get_text()
    assert not any(
        mark in markdown.read_text().replace("\\<", "")
        for mark in ("<img", "![", "**b**", "http://")
    )


def test_a_formula_stays_text_in_a_spreadsheet_and_reads_back(write):
    frame = pd.DataFrame({"item": ["@a", "-1", "'=b"], "rater": "+r", "label": "=1+1"})
    cells = list(csv.reader(io.StringIO(csv_bytes(frame).decode())))[1:]
    assert cells == [["'@a", "'+r", "'=1+1"], ["-1", "'+r", "'=1+1"], ["''=b", "'+r", "'=1+1"]]
    assert ratings(load_panel(write("p.csv", csv_bytes(frame)))) == set(
        frame.itertuples(index=False, name=None)
    )


def test_rounding_never_claims_all_or_none():
    assert [percent(share) for share in (0, 0.004, 0.5, 0.996, 1, None)] == [
        "0%",
        "0.4%",
        "50%",
        "99.6%",
        "100%",
        "–",
    ]


def test_fit_agree_and_simulate(cli, tmp_path):
    made, labels = tmp_path / "made.csv", tmp_path / "labels.jsonl"
    judges = [
        "--judges",
        "0.9:0.9,0.8:0.7,0.7:0.85",
        "--items",
        3000,
        "--prevalence",
        0.3,
        "--missing",
        0.1,
    ]
    simulated = cli("simulate", *judges, "--out", made, "--json").json
    assert simulated["class_prior"][1] == pytest.approx(0.3, abs=0.04)
    assert "True sensitivity" in cli("simulate", *judges).out
    fit = cli(
        "fit", made, "--positive", "faulty", "--bootstrap", 30, "--labels-out", labels, "--json"
    ).json
    assert fit["sensitivity"] == pytest.approx(simulated["sensitivity"])
    assert list(fit["bootstrap"]) == [
        "n_boot",
        "level",
        "accuracy_ci",
        "prevalence_ci",
        "sensitivity_ci",
        "specificity_ci",
    ]
    assert list(json.loads(labels.read_text().splitlines()[0])) == [
        "item",
        "label",
        "p",
        "majority",
    ]
    agree = cli("agree", made, "--json").json
    assert list(agree) == ["fleiss_kappa", "judges", "pairwise_cohen_kappa", "warnings"]
    assert agree["pairwise_cohen_kappa"][0][1] == agree["pairwise_cohen_kappa"][1][0] > 0.3
    assert [
        cli("simulate", "--judges", bad).code for bad in ("0.9", "2:1,1:1", "a:b", "nan:1,1:1")
    ] == [2] * 4


@pytest.mark.parametrize("name", DEGENERATE)
def test_fit_and_agree_on_degenerate_panels(cli, write, name):
    path = write("p.csv", DEGENERATE[name][0])
    for command in (["fit", "--bootstrap", 5], ["fit", "--json"], ["agree"], ["agree", "--json"]):
        ran = cli(*command, path)
        assert (ran.code == 0 and ran.out) or (ran.code == 2 and "Error: " in ran.err)


def test_the_library_loads_no_dashboard():
    code = (
        "import judgecheck_core, judgecheck_core.cli, sys; print({'streamlit', 'altair', "
        "'openai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_samples_come_from_their_generator(tmp_path):
    write_samples(tmp_path)
    for folder in tmp_path.iterdir():
        assert (
            build_report(load_panel(folder)).fingerprint
            == build_report(load_panel(SAMPLES / folder.name)).fingerprint
        )


def test_each_sample_tells_its_story():
    review, healthy, pairwise = (
        build_report(load_panel(SAMPLES / name)) for name in ("code-review", "healthy", "pairwise")
    )
    assert (review.triage["hazel"].flags[0][:6], review.triage["elm"].flags[0][:8]) == (
        "SKEWED",
        "ABSTAINS",
    )
    worst = review.coincident_error.worst_pair
    assert (worst.a, worst.b, verdict(review).tone, verdict(healthy).tone) == (
        "cedar-large",
        "cedar-small",
        "mixed",
        "good",
    )
    assert pairwise.position["birch"].first_slot_share.low > 0.8
    assert pairwise.length["cedar"].excess.low > 0


def test_the_verdict_weighs_the_majoritys_accuracy():
    truth = "PF" * 100
    wrong = "FP" * 100
    raters = {
        name: truth[: 40 * n] + wrong[:40] + truth[40 * n + 40 :] for n, name in enumerate("abcde")
    }
    found = verdict(report_of(raters, truth=truth))
    assert (found.tone, "matches the truth on 100%" in found.findings[1]) == ("mixed", True)


def test_agreement_alone_never_earns_trust():
    votes = {"a": "PF" * 50, "b": "PF" * 45 + "FP" * 5}
    assert verdict(report_of(votes)).tone == "mixed"
    assert verdict(report_of(votes, truth="FP" * 50)).tone == "bad"
    assert verdict(report_of({"a": "PF", "b": "PF"})).tone == "unknown"
    stamps = {"a": "P" * 40, "b": "P" * 40}
    assert verdict(report_of(stamps)).tone == "unknown"
    assert verdict(report_of(stamps, truth="PF" * 20)).tone == "bad"
