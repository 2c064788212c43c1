import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest

from noisypac import independence_test


def test_the_pvalue_is_that_of_all_permutations():
    votes = np.array([[0, 1, 0, 1]] * 2 + [[1, 0, 0, 0]] + [[1, 1, 1, 1]] * 3)
    first, second = votes[:, 0] != votes[:, 1], votes[:, 2] != votes[:, 3]
    overlaps = [np.sum(first & order) for order in itertools.permutations(second)]
    result = independence_test(votes)
    assert result.contested == 2
    assert result.pvalue == pytest.approx(np.mean(np.array(overlaps) >= 2))
    assert result.expected == pytest.approx(np.mean(overlaps))


def test_independent_labellers_of_unequal_skill_are_seldom_rejected():
    rng = np.random.default_rng(0)
    truth = rng.random((300, 200, 1)) < 0.2
    tables = truth ^ (rng.random((300, 200, 7)) < np.linspace(0.05, 0.4, 7))
    assert sum(independence_test(t).pvalue <= 0.1 for t in tables) <= 58


@pytest.mark.parametrize(
    "wrap", [np.array, np.ndarray.tolist, pd.DataFrame, pl.DataFrame]
)
def test_hard_rows_are_detected_in_any_table(wrap):
    wrong = np.random.default_rng(0).random((600, 33)) < np.repeat(
        [[0.1], [0.4]], 300, 0
    )
    votes = wrap(np.where(wrong, "cat", "dog"))
    assert independence_test(votes, classes=["dog", "cat"]).pvalue < 1e-20


@pytest.mark.parametrize(
    ("votes", "message"),
    [
        ([[0, 1, 1]], "at least 4"),
        ([[0, 1, 1, None]], "missing"),
        ([["a", "a", "b", "a"]], "'a' in row 0.* classes="),
        (pd.DataFrame(np.eye(4)).assign(id=range(4)), r"2 in row 2 of votes\['id'\]"),
    ],
)
def test_bad_tables_are_refused(votes, message):
    with pytest.raises(ValueError, match=message):
        independence_test(votes)


def test_only_declared_classes_are_votes():
    votes = pd.DataFrame([[*"abab"], [*"bbab"], ["a", "NA", "a", "a"]])
    with pytest.raises(ValueError, match="'NA' in row 2"):
        independence_test(votes, classes=["a", "b"])
    with pytest.raises(ValueError, match="classes="):
        independence_test(votes.astype("category"))
    declared = votes.astype(pd.CategoricalDtype(["a", "b", "NA"]))
    assert independence_test(declared) == independence_test(
        votes, classes=declared[0].cat.categories
    )
