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
from sklearn.metrics import f1_score

from noisypac import (
    audit,
    audit_difference,
    audit_mean,
    audit_ranking,
    checks_needed,
    count_interval,
    plan_checks,
)

TRUTH = np.arange(60) % 2
PREDICTED = TRUTH ^ (np.arange(60) % 5 == 0)
NOISY = TRUTH ^ (np.arange(60) % 7 == 0)
CHECKED = np.arange(60) % 3 == 0
PLAN = plan_checks(60, 20, rng=0, focus=PREDICTED != NOISY, drawn=CHECKED)
Pet = enum.Enum("Pet", "CAT DOG")


def planned(*given, **options):
    return audit(*given, plan=PLAN, **options)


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
    return planned(*columns())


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
    assert np.allclose(report.f1(1), f1_score(truth == 1, first == 1))
    assert report.estimate == np.mean(first != truth)
    mistakes = stats.binomtest(int(np.sum(first != truth)), 900)
    assert np.allclose(report.error_on_new_rows, mistakes.proportion_ci())
    gap = np.mean(first != truth) - np.mean(second != truth)
    assert np.allclose(audit_difference(first, second, labels, truth).difference, gap)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_focused_plan_covers_at_all_looks_over_all_draws(classes):
    truth = np.array([1, 1, 0, 1, 0, 0, 1, 2, 0, 1]) % classes
    first = np.array([1, 1, 1, 0, 0, 2, 1, 1, 0, 0]) % classes
    second = np.array([0, 1, 0, 1, 2, 0, 0, 2, 1, 0]) % classes
    labels = np.array([1, 0, 1, 1, 0, 1, 2, 2, 0, 0]) % classes
    hits, error = np.sum((first == 1) & (truth == 1)), np.mean(first != truth)
    true = [error, hits / np.sum(first == 1), hits / np.sum(truth == 1)]
    true += [f1_score(truth == 1, first == 1), error - np.mean(second != truth)]
    true.append(np.mean(second != truth))
    strata = map(np.flatnonzero, (first == labels, first != labels))
    missed = []
    for a, b in itertools.product(*(itertools.combinations(s, 3) for s in strata)):
        drawn = np.isin(range(10), a + b)
        plan = plan_checks(10, 6, rng=0, focus=first != labels, drawn=drawn)
        options, ever = {"plan": plan, "delta": 0.4}, False
        for answered in a[:2], a + b[:1], a + b:
            gold = reveal(truth, answered)
            report = audit(first, labels, gold, **options)
            ends = [report.error, report.precision(1), report.recall(1), report.f1(1)]
            ends.append(
                audit_difference(first, second, labels, gold, **options).difference
            )
            ends.append(audit(second, labels, gold, **options).error)
            low, high = np.transpose(ends)
            ever |= (true < low - 1e-12) | (high + 1e-12 < true)
        missed.append(ever)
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
    report = planned(*columns(names))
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
    assert planned(*map(wrap, columns(names))) == expected


@pytest.mark.parametrize("blank", [np.nan, pd.NA, pd.NaT, "", " ", "\xa0"])
def test_blanks_as_people_leave_them(blank, expected):
    assert planned(*columns(blank=blank)) == expected


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("names", [("cat", "dog"), (0, 1)])
def test_a_csv(read, names, expected):
    lines = [",".join(map(str, row)) for row in zip(*columns(names, ""), strict=True)]
    sheet = read(io.StringIO("\n".join(["model,label,gold", *lines])))
    assert planned(sheet["model"], sheet["label"], sheet["gold"]) == expected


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
        planned(*given)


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
        planned(*given)


def test_the_classes_are_those_of_the_labels_or_those_declared():
    _, labels, gold = columns()
    assert planned(["cat"] * 60, labels, gold).naive_error == NOISY.mean()
    with pytest.raises(ValueError, match=r"'dog' in row 3 of gold .* classes="):
        planned(["cat"] * 60, ["cat"] * 60, gold)
    report = planned(["cat"] * 60, ["cat"] * 60, gold, classes=["cat", "dog"])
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
        planned(predictions, labels, gold)
    assert planned(predictions, labels, gold, classes=names) == expected
    assert planned(predictions, pd.Categorical(labels), gold) == expected


def test_shuffled_identifiers_are_not_paired_by_position():
    predictions, labels, gold = (pd.Series(x, range(100, 160)) for x in columns())
    for name in str, "id {}".format, lambda i: i + 1:
        with pytest.raises(ValueError, match=r"gold have .*different"):
            planned(predictions, labels, gold[::-1].rename(name))


@pytest.mark.parametrize(
    "declare", [pd.Categorical, lambda x, names: pl.Series(x, dtype=pl.Enum(names))]
)
def test_a_class_that_only_gold_has_can_be_declared(declare, expected):
    given = columns()
    given[2][3] = "fox"
    report = planned(*(declare(x, ["cat", "dog", "fox"]) for x in given))
    assert sum(report.mistakes) == sum(expected.mistakes) + 1


def test_a_reordered_index_is_refused():
    predictions, labels, gold = map(pd.Series, columns())
    with pytest.raises(ValueError, match="different orders"):
        audit(predictions, labels, gold[::-1])
    with pytest.raises(ValueError, match="different orders"):
        audit(predictions, labels, gold, where=labels[::-1] == "cat")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0], [1, 0], [1]), "gold must have an entry for each of the 2 rows"),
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
    done = PREDICTED != NOISY
    plan = plan_checks(60, done.sum(), rng=0, focus=done, drawn=done)
    report = audit(PREDICTED, NOISY, reveal(TRUTH, plan.rows), plan=plan)
    known = report.mistakes[0]
    assert report.error == (known / 60, (known + report.sizes[1]) / 60)
    more = plan_checks(60, done.sum() + 10, rng=0, focus=done, drawn=done)
    assert done[more.rows].tolist() == [True] * done.sum() + [False] * 10


def test_an_empty_stratum_needs_no_check():
    plan = plan_checks(60, 20, rng=0, focus=[False] * 60)
    report = audit(NOISY, NOISY, reveal(NOISY, plan.rows), plan=plan)
    assert report.checked == (0, 20)
    assert report.error.low == 0 < report.error.high < 0.2


@pytest.mark.parametrize(
    ("gold", "plan", "message"),
    [
        (reveal(TRUTH, PLAN.rows), None, "only 20 of 60 .* plan=.* drawn="),
        (reveal(TRUTH, range(20)), PLAN, "did not ask for 13 .* in row 1 of gold"),
        (np.where(CHECKED, TRUTH, 0), PLAN, "did not ask for 40"),
        (TRUTH, plan_checks(61, 20, rng=0), "plan is for 61 rows, got 60"),
        (
            reveal(TRUTH, []),
            plan_checks(60, 9, rng=0, among=CHECKED),
            "40 rows.*where=",
        ),
    ],
)
def test_gold_that_the_plan_does_not_vouch_for_is_refused(gold, plan, message):
    with pytest.raises(ValueError, match=message):
        audit(PREDICTED, NOISY, gold, plan=plan)
    with pytest.raises(ValueError, match=message):
        audit_mean(NOISY, gold, plan=plan)


@pytest.mark.parametrize(("focus", "skipped"), [(None, 2), (PREDICTED != NOISY, 12)])
def test_skipped_rows_are_counted_and_reported(focus, skipped):
    plan = plan_checks(60, 30, rng=0, focus=focus)
    gold = reveal(TRUTH, np.delete(plan.rows[:20], [3, 7]))
    report = audit(PREDICTED, NOISY, gold, plan=plan)
    assert report.skipped == skipped
    assert f"Rows skipped: {skipped}." in repr(report)
    assert ("10 more to check" in repr(report)) == (focus is None)


def test_a_class_with_no_gold_label_has_no_estimate_of_its_recall():
    plan = plan_checks(60, 9, rng=0)
    recall = audit(PREDICTED, NOISY, reveal(0 * TRUTH, plan.rows), plan=plan).recall(1)
    assert np.isnan(recall.estimate)
    assert recall == (0, 1)


def test_skipping_every_mistake_does_not_hide_them():
    truth = np.arange(2000) % 4 == 0
    said, plan = np.zeros(2000, bool), plan_checks(2000, 400, rng=0)
    gold = np.where(truth, np.nan, reveal(truth, plan.rows))
    report = audit(said, said, gold, plan=plan, classes=[0, 1], delta=1e-6)
    assert report.error.low == 0
    assert report.error.high > 0.25


@pytest.mark.parametrize("is_focused", [False, True])
def test_estimates_correct_the_noisy_labels_for_any_model_and_slice(is_focused):
    truth, first, second, labels = table(3, 20_000, np.random.default_rng(3))
    plan = plan_checks(
        20_000, 2000, rng=0, focus=first != labels if is_focused else None
    )
    gold, where = reveal(truth, plan.rows), np.arange(20_000) % 3 > 0
    for model in first, second:
        report = audit(model, labels, gold, plan=plan, where=where, delta=1e-6)
        exact = audit(model[where], labels[where], truth[where])
        assert report.error.low < exact.estimate < report.error.high
        assert abs(report.estimate - exact.estimate) < 0.05
        found, true = (pd.DataFrame(x.by_class()) for x in (report, exact))
        assert true.estimate.between(found.low, found.high).all()
        assert np.allclose(found.estimate, true.estimate, atol=0.08)
        assert np.allclose(found.naive, true.naive)
        assert (found.high - found.low).max() < 0.3
    assert report.classes[1] == tuple(
        np.sum(x[where] == 1) for x in (second, labels, gold)
    )


@pytest.mark.parametrize("figure", ["precision", "recall", "f1"])
def test_each_figure_is_wider_on_new_rows(figure):
    truth, first, _, labels = table(2, 400, np.random.default_rng(4))
    for plan in None, plan_checks(400, 300, rng=0):
        gold = reveal(truth, plan.rows) if plan else truth
        measure = getattr(audit(first, labels, gold, plan=plan), figure)
        assert np.ptp(measure(1)) < np.ptp(measure(1, new_rows=True)) < 0.25


def test_a_ranking_is_each_difference_at_a_share_of_delta():
    truth, first, second, labels = table(3, 900, np.random.default_rng(5))
    models = pd.DataFrame({"first": first, "true": truth, "twin": first})
    plan = plan_checks(900, 80, rng=0, among=models.nunique(axis=1) > 1)
    gold = reveal(truth, plan.rows)
    for form in models, pl.from_pandas(models), models.to_dict("list"):
        ranking = audit_ranking(form, labels, gold, plan=plan, delta=0.03)
        assert ranking.ranks == {"true": (1, 1), "first": (2, 3), "twin": (2, 3)}
    for (a, b), gap in ranking.differences.items():
        pair = audit_difference(
            models[a], models[b], labels, gold, plan=plan, delta=0.01
        )
        assert np.allclose(gap, pair.difference)
    with pytest.raises(ValueError, match="could not draw"):
        audit_difference(first, second, labels, gold, plan=plan)


def test_a_mean_takes_any_bounds_and_blank_verdicts():
    rng = np.random.default_rng(6)
    truth = rng.choice([-1, 0, 1], 3000, p=[0.2, 0.3, 0.5])
    verdicts = np.where(rng.random(3000) < 0.1, np.nan, np.maximum(truth, 0))
    plan = plan_checks(3000, 300, rng=0)
    gold = reveal(truth, plan.rows)
    report = audit_mean(verdicts, gold, plan=plan, bounds=(-1, 1), delta=1e-4)
    assert report.mean.low < truth.mean() < report.mean.high < report.naive_mean
    halved = audit_mean((verdicts + 1) / 2, (gold + 1) / 2, plan=plan, delta=1e-4)
    assert np.allclose(
        report.mean_on_new_rows, 2 * np.array(halved.mean_on_new_rows) - 1
    )
    assert f"left {np.isnan(verdicts).sum()} of the rows blank" in repr(report)


@pytest.mark.parametrize(
    ("verdicts", "options", "message"),
    [
        (["pass", 0], {}, "numbers, got 'pass' in row 0 of verdicts"),
        ([0, 5], {}, r"bounds=\(0, 1\), got 5 in row 1"),
        ([0, 1], {"bounds": (1, 0)}, r"bounds\[1\] must"),
        ([0, 1], {"plan": plan_checks(2, 2, rng=0, focus=[0, 1])}, "no focus"),
    ],
)
def test_bad_scores_are_named(verdicts, options, message):
    with pytest.raises(ValueError, match=message):
        audit_mean(verdicts, [0, 1], **options)


def test_the_forecast_buys_its_width():
    truth, first, _, labels = table(2, 1500, np.random.default_rng(2))
    budget = checks_needed(first, labels, 0.15)
    plans = [plan_checks(1500, budget, rng=i, focus=first != labels) for i in range(20)]
    ends = [audit(first, labels, reveal(truth, p.rows), plan=p).error for p in plans]
    widths = np.ptp(ends, axis=1)
    assert 0.09 < widths.mean() <= widths.max() <= 0.15
    assert checks_needed(first, labels, 0.15, noise=0.05) < budget / 2


def test_the_table_rounds_outwards_and_keeps_text_as_text():
    report = planned(*columns(("<b>x</b>", "a|*b*")))
    row = repr(report).splitlines()[1].replace("%", "").split()
    naive, low, high = (float(row[i]) / 100 for i in (-1, -4, -2))
    assert naive == pytest.approx(report.naive_error, abs=1e-4)
    assert 0 <= report.error.low - low < 1e-4
    assert 0 <= high - report.error.high < 1e-4
    assert r"| \<b>x\</b> | precision |" in report.by_class()._repr_markdown_()
    assert r"| a\|\*b\* | recall |" in report.by_class()._repr_markdown_()
    assert r"'\<b>x\</b>': " in report._repr_markdown_()
