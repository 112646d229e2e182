"""The frozen panels on which the first release's surface was recorded."""

import json
from functools import cache

import judgecheck_core as public
from tests.helpers.paths import ROOT, STORED

RELEASED = ROOT / "tests/promises/released"


def results():
    """{name: what the public API gives}. Between them, the reports have every section."""
    people = public.load_panel(RELEASED / "people.csv")
    panels = [
        people,
        public.load_panel(RELEASED / "pairwise.csv"),
        public.load_panel(RELEASED / "criteria.csv", scale="ordinal", criterion="tone"),
        public.load_panel(STORED / "run"),
    ]
    options = {"fail_under": 0.1, "draws": 20}
    return {
        "load_panel": panels,
        "build_report": [
            *(public.build_report(panel, **options) for panel in panels),
            public.build_report(people, by="topic", abstain_as="missing", **options),
        ],
        "build_report of criteria": [
            public.build_report(public.load_panel(RELEASED / "criteria.csv"), **options)
        ],
        "fleiss_kappa": [public.fleiss_kappa(people)],
        "krippendorff_alpha": [public.krippendorff_alpha(people)],
        "cohens_kappa": [public.cohens_kappa(people.raters["alder"], people.raters["birch"])],
        "fit_dawid_skene": [public.fit_dawid_skene(people, bootstrap=5)],
        "simulate_panel": [public.simulate_panel([(0.9, 0.8)] * 2, items=10)],
        "Unavailable": [public.Unavailable("truth")],
    }


@cache
def surface():
    return json.loads((RELEASED / "surface.json").read_text(encoding="utf-8"))


def by_path(part):
    """{path: the names found there}"""
    return {path: names.split() for names, paths in surface()[part].items() for path in paths}
