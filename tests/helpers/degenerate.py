"""Panels at the edges: {name: (CSV, options)}."""

import pandas as pd

MARKUP = [
    "![x](http://127.0.0.1:9/m.png)",
    "</script><img src=http://127.0.0.1:9/h.png onerror=alert(1)>",
    "=1+1",
    "**b** :red[r] $x$ | `c` :smile: \x1b[31m",
]


def long(rows, *more):
    return pd.DataFrame(rows, columns=["item", "rater", "label", *more]).to_csv(index=False)


def _marked_up():
    rows = [
        (
            f"{MARKUP[n % 4]} {n}",
            MARKUP[r],
            MARKUP[(n + (n % (r + 3) == 0)) % 3],
            MARKUP[n % 3],
            MARKUP[r],
            MARKUP[1],
            MARKUP[n % 2],
            0.7,
            "human" * (r == 3),
        )
        for n in range(24)
        for r in range(4)
    ]
    return long(rows, "gold", "vendor", "reasoning", MARKUP[0], "confidence", "kind")


DEGENERATE = {
    "one rater": (long([(n, "a", "xy"[n % 2], "x") for n in range(12)], "gold"), {}),
    "one item": (long([(1, r, "pass", "fail") for r in "abc"], "gold"), {}),
    "one label": (long([(n, r, "pass", "pass") for n in range(12) for r in "abc"], "gold"), {}),
    "no overlap": (long([(n, "ab"[n % 2], "xy"[n // 6], "x") for n in range(12)], "gold"), {}),
    "all abstentions": (
        long([(n, r, "NEEDS_INVESTIGATION", "TP") for n in range(12) for r in "abc"], "gold"),
        {"abstain_as": "missing"},
    ),
    "partial truth": (
        long(
            [
                (n, r, "01"[(n + n // 3 * (r == "b")) % 2], "1" if n < 2 else "")
                for n in range(30)
                for r in "ab"
            ],
            "gold",
        ),
        {},
    ),
    "a silent rater": (
        long(
            [
                (n, r, "" if r == "c" else "01"[n % 2], "01"[n // 2 % 2])
                for n in range(12)
                for r in "abc"
            ],
            "gold",
        ),
        {},
    ),
    "200 raters": (
        long(
            [
                (n, f"r{(n * 7 + r) % 200}", "xy"[(n + r // 3) % 2], "xy"[n % 2])
                for n in range(300)
                for r in range(4)
            ],
            "gold",
        ),
        {},
    ),
    "long names": (
        long(
            [
                ("i" * 300 + str(n), r * 300, "xy"[(n + (r == "a") * (n // 4)) % 2] * 40)
                for n in range(12)
                for r in "abc"
            ]
        ),
        {},
    ),
    "only people": (
        long([(n, r, "xy"[n % 2], "human") for n in range(12) for r in "ab"], "kind"),
        {"truth_from_humans": True},
    ),
    "continuous": (
        long(
            [
                (n, r, n / 7 + len(r) / 3, n / 7, "human" * (len(r) > 2))
                for n in range(40)
                for r in ("a", "bb", "ccc", "dddd")
            ],
            "gold",
            "kind",
        ),
        {"scale": "interval"},
    ),
    "continuous, cut": (
        long([(n, r, n / 7 + len(r) / 3, n / 7) for n in range(40) for r in ("a", "bb")], "gold"),
        {"scale": "ratio", "threshold": 3},
    ),
    "ordinal, abstaining": (
        long(
            [
                (n, r, "123?"[(n + n // 5 * len(r)) % 4], "123"[n % 3])
                for n in range(40)
                for r in ("a", "bb")
            ],
            "gold",
        ),
        {"scale": "ordinal", "abstain": "?"},
    ),
    "an empty criterion": (
        long(
            [(n, r, n % 3 if c == "b" else "", c) for n in range(12) for r in "xy" for c in "ab"],
            "criterion",
        ),
        {"scale": "ordinal"},
    ),
    "markup": (_marked_up(), {"by": MARKUP[0], "judge_key": "rater"}),
}
