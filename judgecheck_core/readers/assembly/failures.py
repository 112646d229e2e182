"""Failed calls, however they were written down. They are no verdict."""

import re

import pandas as pd

from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.names import plain

# No rubric has a label like these.
_OF_A_PROVIDER = (
    r"\W*(\w*(error|exception)\W+(code|status|http)?\W*[45]\d\d\b|traceback \(most recent"
    r"|(\w*(error|exception)\W+)?(rate.?limit(ed|error| exceeded| reached)"
    r"|api.?(call.?)?(error|fail)"
    r"|(api|read|connect)\w*(timeout|connection)\w*|request (timed out|failed)|http [45]\d\d\b"
    r"|too many requests|internal server error|service unavailable|overloaded.?error))"
)
_SURELY = re.compile(_OF_A_PROVIDER, re.IGNORECASE)
# A list of kinds of fault might have these, so they fail only beside a few other labels.
_LIKELY = re.compile(
    r"\W*((error|exception)(:.*|\W*)|\w+(error|exception):.*|err|(pars(e|ing)|json|judge|llm)"
    r"\w*?.?(error|fail(ed|ure)?)\W*|(failed|unable).to.parse.*|could.not.parse.*|unpars(e?able|ed)"
    r"|time.?out|timed.?out|rate.?limit|invalid.(json|response|output)|no.(response|verdict))\W*",
    re.IGNORECASE | re.DOTALL,
)
_MOST_OTHER_LABELS = 5
_STATUS = re.compile(
    r"error|exception|timeout|timedout|ratelimit|unpars|invalid(json|resp|outp)|(parse|api|call)\w*fail"
    r"|^(skipped|cancell?ed|refus(ed|al)|cutoff|draft|discarded|aborted|contentfilter|(http)?[45]\d\d)$"
)
_NOT_AN_ERROR = (
    "",
    "false",
    "0",
    "0.0",
    "none",
    "null",
    "no",
    "nan",
    "na",
    "n/a",
    "ok",
    "-",
    "{}",
    "[]",
)


def failed_labels(spellings: set[str], meant: set[str]) -> set[str]:
    """`meant` are the spellings that the label set or the truth shows to be labels."""
    surely = {each for each in spellings - meant if _SURELY.match(each)}
    likely = {each for each in spellings - meant if _LIKELY.fullmatch(each)}
    others = {each.casefold() for each in spellings - surely - likely if each[:1].isalpha()}
    return surely | likely if len(others) <= _MOST_OTHER_LABELS else surely


def failed_rows(rows: pd.DataFrame) -> "pd.Series[bool]":
    failed = pd.Series(False, rows.index)
    if "status" in rows:
        statuses = {status: plain(status) for status in rows["status"].unique()}
        words = set(statuses.values())
        # Beside "passed", "failed" is the verdict again, not a failed call.
        also = set() if {"passed", "pass"} & words else {"failed", "failure"}
        failures = [
            s
            for s, key in statuses.items()
            if key in also or (_STATUS.search(key) and key != "noerror")
        ]
        failed |= rows["status"].isin(failures)
    if "error" in rows:
        failed |= ~rows["error"].str.casefold().isin(_NOT_AN_ERROR)
    if "reasoning" in rows:
        brief = rows["reasoning"][
            rows["reasoning"].str.match(r"\W*\w*(error|exception|traceback)", case=False)
        ]
        failed |= rows["reasoning"].isin([each for each in brief.unique() if _SURELY.match(each)])
    return failed


def without_failures(
    rows: pd.DataFrame, failed: "pd.Series[bool]", gathered: Gathered
) -> pd.DataFrame:
    message = (
        "A failed call, a skip or a draft, and so no verdict. If the status or error column "
        "means something else, give it another role."
    )
    return gathered.leave_out(rows, failed, "no-verdict", message)
