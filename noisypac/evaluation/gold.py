"""Exact intervals from noisy labels and a few gold ones, whatever the noise."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from noisypac import tails
from noisypac._util.checks import check_between
from noisypac._util.classes import BLANK
from noisypac._util.search import least_integer
from noisypac._util.types import Ints, Seed
from noisypac.evaluation._sheet import Sheet, read_columns
from noisypac.evaluation.holdout import Interval
from noisypac.evaluation.reports import Audit, AuditDifference
from noisypac.evaluation.strata import allocate, check_delta, limits

#: The share of delta that pays for the step from these rows to new ones.
NEW_ROWS_SHARE = 0.2


def rows_to_check(
    predictions: ArrayLike,
    labels: ArrayLike,
    budget: int,
    *,
    classes: Iterable[Hashable] | None = None,
    rng: Seed,
) -> Ints:
    """The positions of the rows to give a gold label, for `audit`.

    The rows where prediction and label disagree are one stratum, and the rest are
    the other. Each is sampled uniformly, and the budget is shared in proportion to
    the square roots of their sizes.

    Parameters
    ----------
    predictions, labels, classes
        As for `audit`.
    budget : int
        How many rows you can check. If the table has fewer, you get them all.
    rng : int or numpy.random.Generator
        A seed or a generator.

    Returns
    -------
    ndarray of int
        Positions from 0, as ``iloc`` takes them. They are in random order, so the first
        so many will do too, if that number does not depend on what the rows show.

    Examples
    --------
    >>> predictions, labels = ["cat"] * 1000, ["dog"] * 100 + ["cat"] * 900
    >>> rows = rows_to_check(predictions, labels, 40, rng=0)
    >>> len(rows), int(sum(rows < 100))
    (40, 10)
    """
    return _unchecked(predictions, labels, classes).draw(budget, rng)


def audit(
    predictions: ArrayLike,
    labels: ArrayLike,
    gold: ArrayLike,
    *,
    classes: Iterable[Hashable] | None = None,
    delta: float = 0.05,
) -> Audit:
    """Exact intervals for a classifier's error, from noisy labels and a few gold ones.

    Each contains the truth with probability at least ``1 - delta``, at any sample
    size and with any number of classes. Nothing is assumed about the noise. The gold
    labels must be right, and their rows must be drawn at random: by `rows_to_check`
    with these predictions, or uniformly from the whole table. Picking rows by hand,
    skipping hard ones, or checking until the interval pleases voids the guarantee.

    Parameters
    ----------
    predictions, labels : array_like
        The classifier's answer and the noisy label of each row. Lists, arrays, and
        pandas, polars or Arrow columns will do, holding any hashable values. Rows are
        paired by position. As in Python, True, 1 and 1.0 are one class.
    gold : array_like
        The true label of each checked row. Elsewhere it is missing: a null such as
        None or NaN, a masked entry, or blank text. No word, not even "NA", is missing.
    classes : iterable, optional
        Every class. The default is the values in `labels`, with any others that it
        declares as a pandas Categorical or a polars Enum.
    delta : float, default 0.05
        The probability that an interval misses, at least 1e-9.

    Returns
    -------
    Audit
        The error on these rows and on new ones, with methods for precision and
        recall. It prints as a table.

    Raises
    ------
    ValueError
        If a value is none of the classes, or if two undeclared classes differ only
        in case or spacing, or as 1 from "1". Pandas indexes that would pair the rows
        otherwise are refused too.

    See Also
    --------
    checks_needed, audit_difference, count_interval

    Examples
    --------
    >>> truth = ["cat"] * 800 + ["dog"] * 200
    >>> predictions = ["cat"] * 900 + ["dog"] * 100
    >>> labels = ["dog"] * 100 + truth[100:]
    >>> gold = [None] * 1000
    >>> for row in rows_to_check(predictions, labels, 150, rng=0):
    ...     gold[row] = truth[row]
    >>> report = audit(predictions, labels, gold)
    >>> report
                         noisy labels say     95% interval
    error on these rows            20.00%  6.80% to 12.20%
    error on new rows              20.00%  4.82% to 15.43%
    150 of 1,000 rows have a gold label.
    >>> low, high = report.error
    >>> low <= 0.1 <= high < report.naive_error
    True
    """
    delta = check_delta(delta)
    codes, columns = read_columns(
        classes, predictions=predictions, labels=labels, gold=gold
    )
    sheet = Sheet(codes, *columns)
    is_mistake = sheet.is_checked & (sheet.predictions != sheet.gold)
    sizes, checked, found = (
        sheet.sizes,
        *map(sheet.tally, (sheet.is_checked, is_mistake)),
    )
    N = int(sizes.sum())

    low, high = limits(sizes, checked, found, delta)
    # Among independent rows the number of mistakes is binomial.
    counts = limits(sizes, checked, found, delta * (1 - NEW_ROWS_SHARE))
    lower, upper = tails.clopper_pearson(counts, N, alpha=delta * NEW_ROWS_SHARE / 2)
    return Audit(
        error=Interval(low / N, high / N),
        error_on_new_rows=Interval(float(lower[0]), float(upper[1])),
        naive_error=int(sizes[0]) / N,
        sizes=tuple(sizes.tolist()),
        checked=tuple(checked.tolist()),
        mistakes=tuple(found.tolist()),
        delta=delta,
        _sheet=sheet,
    )


def audit_difference(
    first: ArrayLike,
    second: ArrayLike,
    labels: ArrayLike,
    gold: ArrayLike,
    *,
    classes: Iterable[Hashable] | None = None,
    delta: float = 0.05,
) -> AuditDifference:
    """An exact interval for the first classifier's error minus the second's.

    It contains the difference on these rows with probability at least ``1 - delta``.
    Only the rows where the two differ matter. The gold rows may come from
    `rows_to_check` with either classifier, on the whole table or on just those rows,
    or from a uniform draw, or from several of these. If there are only two
    classes, the true label of every row must be one of the two.

    Parameters
    ----------
    first, second : array_like
        The predictions of the two classifiers.
    labels, gold, classes, delta
        As for `audit`.

    Examples
    --------
    >>> labels = [1] * 500 + [0] * 500
    >>> first, second = [1] * 480 + [0] * 520, [1] * 600 + [0] * 400
    >>> gold = [label if row % 4 == 0 else None for row, label in enumerate(labels)]
    >>> audit_difference(first, second, labels, gold)
                          noisy labels say      95% interval
    first error − second            -8.00%  -9.80% to -5.80%
    They differ on 120 rows, of which 30 have a gold label.
    The first is better on these rows.
    """
    delta = check_delta(delta)
    codes, (a, b, noisy, true) = read_columns(
        classes, first=first, second=second, labels=labels, gold=gold
    )
    sheet, differ = Sheet(codes, a, noisy, true), a != b
    if len(codes) <= 2:  # where they differ, exactly one of them is right
        low, high = (
            2 * n - differ.sum() for n in sheet.count(true == b, differ, delta)
        )
    else:
        # A label that sides with neither was sampled at a rate of its own.
        sides = (noisy == a) | (noisy == b)
        parts = [part for part in (differ & sides, differ & ~sides) if part.any()]
        low = high = 0
        for part in parts:
            share = delta / (2 * len(parts))
            won, lost = (sheet.count(true == x, part, share) for x in (a, b))
            low, high = low + lost.low - won.high, high + lost.high - won.low
    return AuditDifference(
        difference=Interval(int(low) / len(a), int(high) / len(a)),
        naive_difference=int(np.sum(a != noisy) - np.sum(b != noisy)) / len(a),
        differing=int(differ.sum()),
        checked=int(np.sum(differ & sheet.is_checked)),
        delta=delta,
    )


def checks_needed(
    predictions: ArrayLike,
    labels: ArrayLike,
    width: float,
    *,
    noise: float = 0.5,
    classes: Iterable[Hashable] | None = None,
    delta: float = 0.05,
) -> int:
    """The budget for `rows_to_check` that should narrow the error to a given width.

    It is a forecast, since the width depends on what the gold labels say. A wrong
    forecast costs width, and never coverage.

    Parameters
    ----------
    predictions, labels, classes, delta
        As for `audit`.
    width : float
        The distance wanted between the two ends of ``Audit.error``.
    noise : float, default 0.5
        Your guess at the share of wrong labels, from 0 to 1/2. The forecast
        supposes that the gold labels overturn this share in each stratum. The
        default is the most cautious, and good labels need far fewer checks.

    Examples
    --------
    >>> predictions, labels = ["cat"] * 1000, ["dog"] * 200 + ["cat"] * 800
    >>> checks_needed(predictions, labels, 0.2)
    96
    >>> checks_needed(predictions, labels, 0.2, noise=0.05)
    40
    """
    width = check_between("width", width, 0, 1, "[)")
    noise = check_between("noise", noise, 0, 0.5, "[]")
    delta, sizes = check_delta(delta), _unchecked(predictions, labels, classes).sizes
    N = int(sizes.sum())

    def is_enough(budget: int) -> bool:
        checked = allocate(sizes, budget, np.zeros(2, int))
        overturned = np.ceil(noise * checked).astype(int)
        found = np.array([checked[0] - overturned[0], overturned[1]])
        low, high = limits(sizes, checked, found, delta)
        return bool(high - low <= width * N)

    return least_integer(is_enough, N, resolution=0.01) or N


def _unchecked(
    predictions: ArrayLike, labels: ArrayLike, classes: Iterable[Hashable] | None
) -> Sheet:
    codes, (said, noisy) = read_columns(classes, predictions=predictions, labels=labels)
    return Sheet(codes, said, noisy, np.full(len(noisy), BLANK))
