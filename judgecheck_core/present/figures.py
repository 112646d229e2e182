"""A report's charts, for the dashboard and the HTML file. None where there is no data."""

from judgecheck_core.analysis.sections import items
from judgecheck_core.model.results import Interval
from judgecheck_core.present import charts
from judgecheck_core.present.charts import Chart
from judgecheck_core.report import Report, available


def kappa_name(report: Report) -> str:
    if report.panel.values is not None:
        return "Quadratic kappa"
    return "Name-free kappa" if report.panel.pairwise else "Kappa"


def kappa_heatmap(report: Report) -> Chart | None:
    cells = [(p.a, p.b, p.on_scale, p.n) for p in report.agreement.pairwise_kappa]
    if all(cell[2] is None for cell in cells):
        return None
    return charts.heatmap(cells, report._view.panel.rater_names, kappa_name(report))


def phi_cells(report: Report) -> list[charts.Cell]:
    shared = available(report.coincident_error)
    return [(p.a, p.b, p.phi, p.n) for p in shared.pairs if p.phi is not None] if shared else []


def phi_heatmap(report: Report) -> Chart | None:
    cells, errors = phi_cells(report), available(report._errors)
    return (
        charts.heatmap(cells, errors.panel.rater_names, "Phi", warm=True)
        if cells and errors
        else None
    )


def error_map(report: Report) -> Chart | None:
    if (errors := available(report._errors)) is None:
        return None
    order = charts.shown_raters(phi_cells(report), errors.panel.rater_names)
    return charts.error_map(items.error_map(errors, order), order)


def accuracy(report: Report) -> Chart | None:
    bounds = {name: each.accuracy for name, each in (report._rater_intervals or {}).items()}
    busiest = sorted(bounds, key=lambda name: -bounds[name].n)[: charts.MOST_RATERS]
    ranked = {name: bounds[name] for name in sorted(busiest, key=lambda n: -(bounds[n].point or 0))}
    return charts.forest(ranked, "Accuracy, with its 95% interval", share=True) if ranked else None


def against_people(report: Report) -> Chart | None:
    humans = available(report.humans)
    if humans is None or not humans.judges:
        return None
    rows: dict[str, Interval] = {}
    for name, judge in humans.judges.items():
        if judge.concordance:
            rows[name] = judge.concordance
        elif (
            report.panel.pairwise
            and judge.with_ties
            and judge.without_ties
            and judge.with_ties.n != judge.without_ties.n
        ):
            rows[f"{name}, ties counted"] = judge.with_ties.kappa_interval
            rows[f"{name}, ties left out"] = judge.without_ties.kappa_interval
        elif judge.without_ties:
            rows[name] = judge.without_ties.kappa_interval
    measure = "Kappa" if report.panel.values is None else "Quadratic kappa"
    ceiling = ("People with each other (alpha)", humans.ceiling.interval)
    return charts.forest(rows, f"{measure} with the people", reference=ceiling)


def calibration(report: Report) -> Chart | None:
    found = available(report.calibration)
    return (
        charts.reliability(found) if found and any(each.bins for each in found.values()) else None
    )
