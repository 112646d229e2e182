"""Lists, arrays, Series and NumPy's scalars go in wherever they make sense."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from judgecheck_core import (
    InputError,
    build_report,
    cohens_kappa,
    fit_dawid_skene,
    fleiss_kappa,
    krippendorff_alpha,
    load_panel,
    majority_vote,
    report_json,
    simulate_panel,
)
from tests.helpers.files import LONG

A, B = [1, 0, 1, 1, 0, 2, 2], [1, 1, 1, 0, 0, 2, 0]


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pd.Categorical, pd.array])
def test_two_columns_of_labels_are_paired_by_place(kind):
    assert cohens_kappa(kind(A), kind(B)).kappa == approx(cohen_kappa_score(A, B))
    assert cohens_kappa(kind(A), B).n == 7


def test_series_are_paired_by_item():
    assert cohens_kappa(pd.Series(A), pd.Series(B)[::-1]).kappa == approx(cohen_kappa_score(A, B))


def test_a_missing_label_leaves_its_item_out():
    pair = cohens_kappa([*A, None, 1], np.array([*B, 1, np.nan]))
    assert (pair.n, pair.kappa) == (7, approx(cohen_kappa_score(A, B)))


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (A, B[:3], "differ in length"),
        (pd.Series(A)[::-1], B, "cannot be paired"),
        ("10", "11", "Cannot read"),
    ],
)
def test_labels_that_cannot_be_paired_are_refused(a, b, words):
    with pytest.raises(InputError, match=words):
        cohens_kappa(a, b)


def test_an_array_has_a_row_for_each_item():
    # Half of the pairs agree, and chance gives (3/8)² + (5/8)² = 17/32.
    grid = np.array([[1, 1], [1, 1], [0, 1], [0, 0]])
    for given in (grid, grid.tolist(), {"a": grid[:, 0], "b": list(grid[:, 1])}):
        assert fleiss_kappa(given).value == approx((3 / 4 - 17 / 32) / (1 - 17 / 32))
    assert majority_vote(grid) == {"0": "1", "1": "1", "2": None, "3": "0"}
    assert build_report(load_panel(grid, truth=[1, 0, 0, 0])).validity["rater-1"].accuracy == 0.5


def test_numpy_and_pandas_values_are_options_like_any_other():
    labels = LONG["label"].unique()
    ours = load_panel(
        LONG,
        labels=labels,
        seed=np.int64(1),
        fail_under=np.float32(0.5),
        strict=np.True_,
        raters=LONG["rater"].unique(),
        prices=pd.Series({"a": 2}),
    )
    plain = load_panel(
        LONG,
        labels=list(labels),
        seed=1,
        fail_under=0.5,
        strict=True,
        raters=list(LONG["rater"].unique()),
        prices={"a": 2.0},
    )
    assert report_json(build_report(ours)) == report_json(build_report(plain))
    scores = krippendorff_alpha(
        {"a": A, "b": B}, labels=np.array([0, 1, 2, np.nan]), scale="ordinal"
    )
    assert scores == krippendorff_alpha({"a": A, "b": B}, scale="ordinal")


def test_the_simulator_and_the_fit_take_numpy_values():
    rates = [[0.9, 0.8], [0.8, 0.8], [0.7, 0.9]]
    ours = simulate_panel(
        np.array(rates),
        items=np.int64(50),
        prevalence=np.float32(0.25),
        labels=np.array([0, 1]),
        seed=np.int64(2),
    )
    plain = simulate_panel(rates, items=50, prevalence=0.25, labels=("0", "1"), seed=2)
    assert ours.raters == plain.raters
    assert fit_dawid_skene(ours, bootstrap=np.int64(5)) == fit_dawid_skene(plain, bootstrap=5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seed": 1.5}, "--seed must be a whole number"),
        ({"seed": True}, "--seed must be a whole number"),
        ({"threshold": float("nan")}, "--threshold must be a number"),
        ({"fail_under": 2}, "between -1 and 1"),
        ({"scale": "likert"}, "one of nominal, ordinal"),
        ({"labels": {"low", "high"}}, "must be a list"),
        ({"fail_undr": 1}, "Did you mean fail-under"),
    ],
)
def test_a_wrong_option_says_what_it_must_be(options, words):
    with pytest.raises(InputError, match=words):
        load_panel(LONG, **options)
