"""DeepEval's test runs."""

from judgecheck_core.readers.exports.rows import Numbered, Rows

_SHOWN = ("input", "actualOutput", "expectedOutput")


def read(records: Numbered, rows: Rows) -> None:
    run = records[0][1].get("testRunData", records[0][1])
    cases = run["testCases"] + run.get("conversationalTestCases", [])
    names = [case["name"] for case in cases]
    named = len(set(names)) == len(names)
    for line, case in enumerate(cases, 1):
        item = case["name"] if named else f"{case['name']}/{case.get('order', line)}"
        rows.describe(line, item, {key: case.get(key) for key in _SHOWN})
        for metric in (case.get("metricsData") or []) + (case.get("classifications") or []):
            # A metric without a threshold has only a score, and a classification has a label.
            passed = {True: "pass", False: "fail"}.get(metric.get("success"), metric.get("score"))
            judge = metric.get("evaluationModel") or "deepeval"
            details = {"error": metric.get("error"), "reasoning": metric.get("reason")}
            rows.rate(line, item, judge, metric["name"], metric.get("label", passed), **details)
