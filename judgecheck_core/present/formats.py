"""Numbers and users' text, as they are written for people."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from judgecheck_core.model.messages import with_flags
from judgecheck_core.model.results import Interval, Unavailable

UNDEFINED = "–"
MOST_ROWS = 40
_JOINER = "\u2060"


def number(value: float | None, digits: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:z.{digits}f}"


def percent(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    # 99.6% is not all, and 0.4% is not none.
    near_an_end = 0.995 <= value < 1 or 0 < value < 0.005
    return f"{value:z.1%}" if near_an_end else f"{value:z.0%}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def bounds(interval: Interval) -> str:
    return "no interval" if interval.low is None else f"95%: {span(interval)}"


def span(interval: Interval | None, share: bool = False) -> str:
    if interval is None or interval.low is None:
        return UNDEFINED
    write = percent if share else number
    low, high = write(interval.low), write(interval.high)
    ends = interval.low, interval.high
    # Rounding must not make a narrow interval look like none, nor one that clears zero touch it.
    for digits in range(1 if share else 3, 7):
        first, last = (float(each.rstrip("%")) for each in (low, high))
        if first == last or (0 in (first, last) and not interval.holds(0)):
            low, high = (format(each, f"z.{digits}{'%' if share else 'f'}") for each in ends)
    before = interval.without_rulings
    return f"{low} to {high}" + ("" if before is None else f"; {write(before)} without rulings")


def with_span(interval: Interval, share: bool = True) -> str:
    """A figure and its interval, as in "85% (80% to 90%)"."""
    point = percent(interval.point) if share else number(interval.point)
    return point if interval.low is None else f"{point} ({span(interval, share)})"


def signed_parts(gap: Interval, share: bool) -> tuple[str, str]:
    """A difference and its interval, as in "+3.3 points" and "+0.9 to +5.7"."""
    scale, digits, unit = (100, 1, " points") if share else (1, 2, "")
    if gap.point is None or gap.low is None or gap.high is None:
        return UNDEFINED if gap.point is None else f"{scale * gap.point:+z.{digits}f}{unit}", ""
    figures = [scale * each for each in (gap.point, gap.low, gap.high)]
    while digits < 7 and not gap.holds(0) and 0 in (round(each, digits) for each in figures):
        digits += 1
    point, low, high = (f"{each:+z.{digits}f}" for each in figures)
    return f"{point}{unit}", f"{low} to {high}"


def signed(gap: Interval, share: bool) -> str:
    point, ends = signed_parts(gap, share)
    return f"{point} ({ends})" if ends else point


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def file_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{-(-size // 1000):,} kB"


def listed(names: Iterable[str], most: int = 4) -> str:
    names = list(names)
    if len(names) > most + 1:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def needs(section: Unavailable) -> str:
    return f"This needs {section.lacks}."


def literal(text: str) -> str:
    """Markdown that shows the text as it is: no markup, link, mention, emoji code or formula."""
    text = " ".join(with_flags(text).split())
    text = re.sub(r"(:(?=[^\s\d])|@|www(?=\.)|#(?=\d))", rf"\1{_JOINER}", text)
    return re.sub(r"[\\`*_\[\]<>#|~$&!]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", text)


def printable(text: str) -> str:
    """One line, without the control characters that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", with_flags(text))


def _is_blank(cell: Any) -> bool:
    return cell in (UNDEFINED, "") if isinstance(cell, str) else bool(pd.isna(cell))


def table(rows: Sequence[dict[str, Any]], shares: Sequence[str] = ()) -> pd.DataFrame:
    """`shares` names the columns to show as percentages. Columns with nothing in them go."""
    filled = {name for row in rows for name, cell in row.items() if not _is_blank(cell)}
    frame = pd.DataFrame([{name: row[name] for name in row if name in filled} for row in rows])
    frame.attrs["shares"] = tuple(shares)
    return frame


def shortened(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    more = len(frame) - MOST_ROWS
    return frame.head(MOST_ROWS), f"{more:,} more rows are in the JSON report." if more > 0 else ""


def cells(frame: pd.DataFrame) -> list[list[str]]:
    """The header, then every row, as text."""

    def written(name: str, value: Any) -> str:
        if pd.isna(value):
            return UNDEFINED
        if name in frame.attrs.get("shares", ()):
            return f"{value:z.1%}"
        return number(value, 3) if isinstance(value, float) else str(value)

    rows = frame.astype(object).itertuples(index=False)
    return [list(frame.columns), *([*map(written, frame.columns, row)] for row in rows)]


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula."""

    def guarded(value: Any) -> Any:
        risky = isinstance(value, str) and re.match(r"'*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky and not re.fullmatch(r"-[\d.]+", value) else value

    safe = frame.astype(object).map(guarded).rename(columns=guarded)
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def good_end(better: str) -> str:
    return f"{better.capitalize()}er is better."
