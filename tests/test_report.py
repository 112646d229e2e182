"""A report as a notebook uses it."""

import ast
import copy
import inspect
import pickle
import subprocess
import sys
from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import nbclient
import nbformat
import pytest

import judgecheck_core
from judgecheck_core import (
    InputError,
    JudgecheckError,
    Panel,
    Report,
    build_report,
    load_panel,
    report_html,
    report_json,
)
from judgecheck_core.model.settings import DECLARED, Settings
from scripts import make_options
from tests.helpers.degenerate import DEGENERATE, MARKUP
from tests.helpers.panels import report_of
from tests.helpers.paths import ROOT, SAMPLES


def test_the_summary_holds_the_headline_figures_as_numbers():
    report = report_of({"a": "PPFF" * 5, "b": "PPFP" * 5, "c": "PPFF" * 5}, truth="PFFF" * 5)
    summary = report.summary()
    assert list(summary.columns) == ["value", "low", "high", "n"]
    assert summary.loc["Majority's accuracy", ["value", "n"]].tolist() == [0.75, 20]
    # Pairs agree 5 times in 6, and chance gives (7/12)² + (5/12)².
    assert summary.loc["Fleiss' kappa", "value"] == pytest.approx((5 / 6 - 74 / 144) / (70 / 144))


@pytest.mark.parametrize("name", [*DEGENERATE, "code-review", "pairwise", "rubric-scores"])
def test_every_table_and_chart_on_offer_can_be_had(write, name):
    content, options = DEGENERATE.get(name, (None, {}))
    source = write("p.csv", content) if content else SAMPLES / name
    report = build_report(load_panel(source, **options), draws=50)
    assert all(len(report.table(table)) for table in report.table_names)
    assert all(report.chart(chart).to_dict() for chart in report.chart_names)
    assert "Verdict" in str(report)
    assert not any(text in report._repr_html_() for text in MARKUP if "<" in text)


def test_criteria_are_stacked_in_tables_and_kept_apart_in_charts():
    report = build_report(load_panel(SAMPLES / "rubric-scores", scale="ordinal"))
    assert set(report.table("raters")["Criterion"]) == set(report.criteria)
    assert set(report.summary().index.get_level_values(0)) == set(report.criteria)
    with pytest.raises(InputError, match=r"criteria\[name\]"):
        report.chart("kappa")


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(InputError, match="These are: agreement, pairs"):
        report_of({"a": "PF", "b": "PF"}).table("kappa")


@pytest.mark.parametrize(
    "reach",
    [
        lambda r: r.independence.effective_raters,
        lambda r: r.validity["a"],
        lambda r: list(r.validity),
        lambda r: r.table("validity"),
        lambda r: r.chart("phi"),
        lambda r: r.chart("accuracy"),
    ],
)
def test_reaching_into_a_missing_section_says_what_the_data_lacks(reach):
    with pytest.raises(AttributeError, match="It needs truth") as raised:
        reach(report_of({"a": "PF", "b": "PP"}))
    assert isinstance(raised.value, JudgecheckError)


def test_a_report_and_its_sections_survive_pickling():
    report = build_report(load_panel(SAMPLES / "code-review"), fail_under=0.6, advice=True)
    before = report_json(report)
    assert report_json(pickle.loads(pickle.dumps(report))) == before
    assert report_json(copy.deepcopy(report)) == before
    for section in (report.triage, report.humans, report.warnings):
        assert pickle.loads(pickle.dumps(section)) == section


def test_report_html_is_what_the_command_writes(cli, tmp_path):
    cli("report", SAMPLES / "healthy", "--html", tmp_path / "r.html")
    page = report_html(build_report(load_panel(SAMPLES / "healthy")))
    written = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (page.split("<svg")[0], page.count("<svg")) == (written.split("<svg")[0], 5)


def test_altair_loads_only_for_a_chart():
    script = (
        "import sys, judgecheck_core as j;"
        f"r = j.build_report(j.load_panel({str(SAMPLES / 'healthy')!r}));"
        "r.summary(), r.table_names, r.chart_names, r._repr_html_();"
        "assert 'altair' not in sys.modules; r.chart('kappa'); assert 'altair' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def result_types(hint, seen):
    if is_dataclass(hint) and hint not in (*seen, Panel, Settings):
        seen.append(hint)
        for inner in get_type_hints(hint).values():
            result_types(inner, seen)
    for inner in get_args(hint):
        result_types(inner, seen)
    return seen


def test_everything_public_has_a_docstring():
    public = [getattr(judgecheck_core, name) for name in judgecheck_core.__all__]
    members = {name: each for name, each in inspect.getmembers(Report) if name[0] != "_"}
    results = result_types(type(load_panel([[1, 1]]).receipt), [])
    for each in members.values():
        if hasattr(each, "compute"):
            result_types(get_type_hints(each.compute)["return"], results)
    assert len(results) > 30
    bare = [each for each in (*public, *members.values()) if not each.__doc__]
    for result in results:
        body = ast.parse(inspect.getsource(result)).body[0].body
        bare += [result] * (not isinstance(body[0], ast.Expr))
        bare += [
            (result, line.target.id)
            for line, below in zip(body, [*body[1:], None], strict=True)
            if isinstance(line, ast.AnnAssign) and not isinstance(below, ast.Expr)
        ]
    assert bare == []


def test_editors_see_every_setting():
    assert make_options.PATH.read_text(encoding="utf-8") == make_options.source()
    options = get_type_hints(load_panel)["options"]
    assert (
        set(get_type_hints(get_args(options)[0]))
        == set(DECLARED)
        == {each.name for each in fields(Settings)}
    )
    assert (ROOT / "judgecheck_core/py.typed").exists()


def test_the_worked_example_runs_as_a_notebook(tmp_path):
    book = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    nbclient.execute(book, cwd=tmp_path)
    shown = [output.get("data", {}) for cell in book.cells for output in cell.get("outputs", ())]
    assert any("<b>Verdict.</b>" in each.get("text/html", "") for each in shown)
    assert sum("vega" in str(each) for each in shown) == 2
    assert "lenient" in (tmp_path / "report.html").read_text(encoding="utf-8")
