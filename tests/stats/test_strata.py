"""Whether the votes explain which items were labelled."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from judgecheck_core.stats.sampling import effective_size
from judgecheck_core.stats.strata import Feature, best_split, recover_strata


@pytest.mark.parametrize("in_class", [65, 66, 35, 34])
def test_a_skewed_sample_is_noticed_where_the_g_test_says(in_class):
    classes, known = np.repeat([0, 1], 500), np.zeros(1000)
    known[500 - in_class : 600 - in_class] = 1
    table = [[in_class, 500 - in_class], [100 - in_class, 400 + in_class]]
    want = stats.chi2_contingency(table, correction=False, lambda_=0)
    split = best_split([Feature(classes)], known, None)
    assert (split.evidence, split.clear) == (approx(want.statistic), want.pvalue < 0.001)
    assert split.clear == (in_class in (66, 34))


def test_weights_undo_a_stratified_choice():
    classes, known = np.repeat([0, 1, 2], [600, 300, 100]), np.zeros(1000)
    known[[*range(20), *range(600, 620), *range(900, 940)]] = 1
    assert best_split([Feature(classes)], known, None).clear
    assert not best_split([Feature(classes)], known * np.array([30, 15, 2.5])[classes], None).clear
    assert effective_size(np.array([1.0, 1, 2])) == approx(16 / 6)


def test_labels_by_whole_clusters_are_not_accused():
    rng, clusters, accused = np.random.default_rng(0), np.repeat(np.arange(40), 50), np.zeros(2)
    for _ in range(200):
        votes = [Feature((rng.random(2000) < rng.beta(1, 1, 40)[clusters]).astype(int))]
        labelled = np.isin(clusters, rng.choice(40, 8, replace=False)) * 1.0
        accused += [best_split(votes, labelled, each).clear for each in (None, clusters)]
    assert accused[0] > 40
    assert accused[1] <= 2


def test_the_strata_of_two_judges_flags_are_recovered():
    rng = np.random.default_rng(1)
    first, second, unused = rng.random((3, 4000)) < 0.15
    labelled = first | (rng.random(4000) < np.where(second, 0.5, 0.05))
    features = [Feature(each.astype(int)) for each in (unused, first, second)]
    strata = recover_strata(features, labelled, None)
    assert (
        len(set(strata)) == len(set(zip(strata, first * 2 + (second & ~first), strict=True))) == 3
    )


def test_a_judge_that_saw_only_the_labelled_items_explains_nothing():
    labelled = np.arange(1000) < 100
    split = best_split([Feature(np.where(labelled, np.arange(1000) % 2, -1))], labelled * 1.0, None)
    assert split.evidence == 0
