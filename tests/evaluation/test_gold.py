import datetime
import enum
import io
import itertools
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from noisypac import (
    audit,
    audit_difference,
    checks_needed,
    count_interval,
    rows_to_check,
)

TRUTH = np.arange(60) % 2
PREDICTED = TRUTH ^ (np.arange(60) % 5 == 0)
NOISY = TRUTH ^ (np.arange(60) % 7 == 0)
CHECKED = np.arange(60) % 3 == 0
Pet = enum.Enum("Pet", "CAT DOG")


def columns(names=("cat", "dog"), blank=None):
    gold = [names[t] if c else blank for t, c in zip(TRUTH, CHECKED, strict=True)]
    return [names[p] for p in PREDICTED], [names[y] for y in NOISY], gold


def table(classes, rows, rng):
    """The truth, two classifiers, and labels that share the first one's mistakes."""
    truth = rng.integers(classes, size=rows)
    first, second, labels = (
        np.where(rng.random(rows) < 0.35, rng.integers(classes, size=rows), truth)
        for _ in range(3)
    )
    return truth, first, second, np.where(rng.random(rows) < 0.3, first, labels)


def reveal(truth, rows):
    return np.where(np.isin(np.arange(len(truth)), rows), truth, np.nan)


@pytest.fixture(scope="module")
def expected():
    return audit(*columns())


def test_the_report_holds_the_counts_and_their_limits(expected):
    strata = PREDICTED != NOISY, PREDICTED == NOISY
    masks = True, CHECKED, CHECKED & (PREDICTED != TRUTH)
    counts = [tuple(np.sum(s & mask) for s in strata) for mask in masks]
    assert [expected.sizes, expected.checked, expected.mistakes] == counts
    assert expected.error == tuple(end / 60 for end in count_interval(*counts))
    assert expected.naive_error == strata[0].mean()
    low, high = count_interval(*counts, delta=0.04)
    ends = stats.beta.ppf([0.005, 0.995], [low, high + 1], [61 - low, 60 - high])
    assert np.allclose(expected.error_on_new_rows, ends)


@pytest.mark.parametrize("classes", [2, 3, 40])
def test_with_every_row_checked_every_figure_is_exact(classes):
    truth, first, second, labels = table(classes, 900, np.random.default_rng(1))
    report, hits = audit(first, labels, truth), np.sum((first == 1) & (truth == 1))
    assert np.allclose(report.error, np.mean(first != truth))
    assert np.allclose(report.precision(1), hits / np.sum(first == 1))
    assert np.allclose(report.recall(1), hits / np.sum(truth == 1))
    gap = np.mean(first != truth) - np.mean(second != truth)
    assert np.allclose(audit_difference(first, second, labels, truth).difference, gap)


@pytest.mark.parametrize("classes", [2, 3])
def test_every_figure_covers_over_all_draws_of_the_gold_rows(classes):
    truth = np.array([1, 1, 0, 1, 0, 0, 1, 2, 0, 1]) % classes
    first = np.array([1, 1, 1, 0, 0, 2, 1, 1, 0, 0]) % classes
    second = np.array([0, 1, 0, 1, 2, 0, 0, 2, 1, 0]) % classes
    labels = np.array([1, 0, 1, 1, 0, 1, 2, 2, 0, 0]) % classes
    hits, error = np.sum((first == 1) & (truth == 1)), np.mean(first != truth)
    true = [error, hits / np.sum(first == 1), hits / np.sum(truth == 1)]
    true.append(error - np.mean(second != truth))
    strata = map(np.flatnonzero, (first == labels, first != labels))
    missed = []
    for a, b in itertools.product(*(itertools.combinations(s, 3) for s in strata)):
        gold = reveal(truth, a + b)
        report = audit(first, labels, gold, delta=0.4)
        gap = audit_difference(first, second, labels, gold, delta=0.4).difference
        low, high = np.transpose(
            [report.error, report.precision(1), report.recall(1), gap]
        )
        missed.append((true < low - 1e-12) | (high + 1e-12 < true))
    assert np.mean(missed, axis=0).max() <= 0.4


@pytest.mark.parametrize(
    "names",
    [
        (0, 1),
        (False, True),
        (-1.0, 2.5),
        (b"a", b"b"),
        ("none", "NA"),
        ((1, 2), (2, 1)),
        tuple(Pet),
        (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)),
        (2**70, 2**70 + 1),
    ],
)
def test_labels_of_any_type(names, expected):
    report = audit(*columns(names))
    assert report == expected
    assert report.recall(names[1]) == expected.recall("dog")


@pytest.mark.parametrize("names", [("cat", "dog"), (0, 1), (False, True)])
@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        np.array,
        pd.Series,
        pd.Categorical,
        pd.DataFrame,
        pl.Series,
        lambda x: pd.Series(x).convert_dtypes(),
        lambda x: pd.Series(x).convert_dtypes(dtype_backend="pyarrow"),
        lambda x: np.ma.masked_array(x, [v is None for v in x]),
    ],
)
def test_columns_of_any_kind(wrap, names, expected):
    assert audit(*map(wrap, columns(names))) == expected


@pytest.mark.parametrize("blank", [np.nan, pd.NA, pd.NaT, "", " ", "\xa0"])
def test_blanks_as_people_leave_them(blank, expected):
    assert audit(*columns(blank=blank)) == expected


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("names", [("cat", "dog"), (0, 1)])
def test_a_csv(read, names, expected):
    lines = [",".join(map(str, row)) for row in zip(*columns(names, ""), strict=True)]
    sheet = read(io.StringIO("\n".join(["model,label,gold", *lines])))
    assert audit(sheet["model"], sheet["label"], sheet["gold"]) == expected


@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize(
    ("names", "others", "shown"),
    [
        (("cat", "dog"), ("Cat", "Dog"), "'Cat'"),
        (("cat", "dog"), ("cat", "dog "), "'dog '"),
        (("neg", "pos"), ("neg", "positive"), "'positive'"),
        ((0, 1), ("0", "1"), "'0'"),
        ((False, True), ("FALSE", "TRUE"), "'FALSE'"),
        ((0, 1), ("no", "yes"), "'no'"),
        ((0, 1), (1, 2), "2"),
        ((0, 1), (-1, 1), "-1"),
        ((0, 1), (0.2, 0.9), "0.2"),
        (("a", "b"), (b"a", b"b"), "b'a'"),
    ],
)
def test_a_column_in_another_spelling_is_shown(column, names, others, shown):
    given = list(columns(names))
    given[column] = columns(others)[column]
    with pytest.raises(ValueError, match=shown):
        audit(*given)


@pytest.mark.parametrize(
    ("column", "slip"),
    [
        (0, "dgo"),
        (0, "dogs"),
        (0, "I think dog"),
        (0, "NA"),
        (1, "DOG"),
        (1, "d og"),
        (2, "dg"),
        (2, "?"),
        (2, "none"),
        (2, "NA"),
        (2, "-"),
    ],
)
def test_one_slip_is_shown(column, slip):
    given = columns()
    given[column][3] = slip
    with pytest.raises(ValueError, match=re.escape(repr(slip))):
        audit(*given)


def test_the_classes_are_those_of_the_labels_or_those_declared():
    _, labels, gold = columns()
    assert audit(["cat"] * 60, labels, gold).naive_error == NOISY.mean()
    with pytest.raises(ValueError, match=r"'dog' in row 3 of gold .* classes="):
        audit(["cat"] * 60, ["cat"] * 60, gold)
    report = audit(["cat"] * 60, ["cat"] * 60, gold, classes=["cat", "dog"])
    assert sum(report.mistakes) == 10


def test_a_gold_answer_of_none_is_an_answer():
    labels = ["yes", "no"] * 100
    gold = ["none"] * 50 + labels[50:]
    report = audit(labels, labels, gold, classes=["yes", "no", "none"])
    assert report.error == (0.25, 0.25)


@pytest.mark.parametrize("names", [("a", "A"), ("a", "a "), (1, "1"), ("1", "1.0")])
def test_twins_are_two_classes_only_if_declared(names, expected):
    predictions, labels, gold = columns(names)
    with pytest.raises(ValueError, match=r"differ only in case.* classes="):
        audit(predictions, labels, gold)
    assert audit(predictions, labels, gold, classes=names) == expected
    assert audit(predictions, pd.Categorical(labels), gold) == expected


def test_shuffled_identifiers_are_not_paired_by_position():
    predictions, labels, gold = (pd.Series(x, range(100, 160)) for x in columns())
    for name in str, "id {}".format, lambda i: i + 1:
        with pytest.raises(ValueError, match=r"gold have .*different"):
            audit(predictions, labels, gold[::-1].rename(name))


@pytest.mark.parametrize(
    "declare", [pd.Categorical, lambda x, names: pl.Series(x, dtype=pl.Enum(names))]
)
def test_a_class_that_only_gold_has_can_be_declared(declare, expected):
    given = columns()
    given[2][3] = "fox"
    report = audit(*(declare(x, ["cat", "dog", "fox"]) for x in given))
    assert sum(report.mistakes) == sum(expected.mistakes) + 1


def test_a_reordered_index_is_refused():
    predictions, labels, gold = map(pd.Series, columns())
    with pytest.raises(ValueError, match="different orders"):
        audit(predictions, labels, gold[::-1])
    with pytest.raises(ValueError, match="different orders"):
        rows_to_check(predictions[::-1], labels, 5, rng=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0], [1, 0], [1]), "gold must have an entry for each of the 2"),
        (([1, None], [1, 0], [1, 0]), "predictions must have no missing.* row 1"),
        ((["a", "b"], ["a", " "], ["a", ""]), "labels must have no missing.* row 1"),
        (([], [], []), "at least one row"),
        (([1, 0], [1, 0], {0: 1}), "gold must be a list"),
        (([[1], [0]], [1, 0], [1, 0]), "hashable.* row 0 of predictions"),
        ((np.eye(2), [1, 0], [1, 0]), "predictions must be one column"),
    ],
)
def test_bad_columns_are_named(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        audit(*arguments)


def test_an_unchecked_stratum_widens_the_interval_and_is_checked_next():
    report = audit(PREDICTED, NOISY, np.where(PREDICTED != NOISY, TRUTH, np.nan))
    known = report.mistakes[0]
    assert report.error == (known / 60, (known + report.sizes[1]) / 60)
    assert "where prediction and label agree" in repr(report)
    assert (PREDICTED == NOISY)[report.rows_to_check(10, rng=0)].sum() == 10


def test_an_empty_stratum_needs_no_check():
    report = audit(NOISY, NOISY, reveal(NOISY, rows_to_check(NOISY, NOISY, 20, rng=0)))
    assert report.checked == (0, 20)
    assert report.error.low == 0 < report.error.high < 0.2
    assert "No row" not in repr(report)


@pytest.mark.parametrize("budget", [0, 1, 2, 17, 55, 60, 1000])
def test_the_budget_is_spent_on_distinct_rows(budget):
    rows = rows_to_check(PREDICTED, NOISY, budget, rng=3)
    assert len(set(rows)) == len(rows) == min(budget, 60)
    assert np.array_equal(rows, rows_to_check(PREDICTED, NOISY, budget, rng=3))


def test_rows_are_uniform_within_each_stratum():
    rng = np.random.default_rng(0)
    draws = [rows_to_check(PREDICTED, NOISY, 12, rng=rng) for _ in range(400)]
    counts = np.bincount(np.ravel(draws), minlength=60)
    for stratum in (PREDICTED == NOISY, PREDICTED != NOISY):
        assert stats.chisquare(counts[stratum]).pvalue > 1e-6


def test_the_forecast_buys_its_width():
    truth, first, _, labels = table(2, 1500, np.random.default_rng(2))
    budget = checks_needed(first, labels, 0.15)
    gold = reveal(truth, rows_to_check(first, labels, budget, rng=0))
    assert 0.09 < np.ptp(audit(first, labels, gold).error) <= 0.15
    assert checks_needed(first, labels, 0.15, noise=0.05) < budget / 2


def test_the_table_rounds_outwards_and_keeps_text_as_text():
    report = audit(*columns(("<b>x</b>", "a|*b*")))
    row = repr(report).splitlines()[1].replace("%", "").split()
    naive, low, high = (float(row[i]) / 100 for i in (-4, -3, -1))
    assert naive == pytest.approx(report.naive_error, abs=1e-4)
    assert 0 <= report.error.low - low < 1e-4
    assert 0 <= high - report.error.high < 1e-4
    assert r"| \<b>x\</b> | precision |" in report.by_class()
    assert r"| a\|\*b\* | recall |" in report.by_class()
