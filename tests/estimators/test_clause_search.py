import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noisypac import Clauses, Sample, shortest_description
from noisypac.instances import planted_formula
from tests.tables import planted

CUBE = np.indices([2] * 10).reshape(10, -1).T == 1


def literal_score(formula, X, y, penalty):
    """The score of a list of clauses on four variables, with k = 2."""

    def bits(flags):
        counts = [c for c in (flags.sum(), (~flags).sum()) if c]
        return sum(c * math.log2(len(flags) / c) for c in counts)

    says = np.all([np.ones(len(y)), *(clause(X) for clause in formula)], axis=0)
    labels = bits(says != y) if np.mean(says != y) < 0.5 else len(y)
    if says.all() or not says.any() or y[says].mean() >= y[~says].mean():
        labels = min(labels, bits(y[says]) + bits(y[~says]) + math.log2(len(y)) / 2)
    r = len(formula)
    names = sum(math.log2(2 * {1: 8, 2: 24}[len(c.variables)]) for c in formula)
    return labels + penalty * (names + math.log2((r + 1) * (r + 2) / math.factorial(r)))


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.integers(1, 300), st.sampled_from([0.5, 1, 2]))
def test_no_add_drop_or_swap_improves_the_literal_score(seed, m, penalty):
    rng = np.random.default_rng(seed)
    X, clauses = rng.random((m, 4)) < 0.5, Clauses(4, 2)
    y = planted_formula(4, 2, 2, rng=rng)(X) ^ (rng.random(m) < 0.1)
    sample = Sample.from_arrays(X, y)
    found = shortest_description(clauses, sample, penalty=penalty, rng=rng)
    formula, y = list(found.formula), y ^ found.negated
    assert found.bits == pytest.approx(literal_score(formula, X, y, penalty))
    for base in [formula, *combinations(formula, max(len(formula) - 1, 0))]:
        for other in [base, *([*base, c] for c in clauses if c not in base)]:
            assert literal_score(other, X, y, penalty) > found.bits - 0.011


@pytest.mark.parametrize("negated", [False, True])
@pytest.mark.parametrize("rates", [(0.4, 0.4), (0.45, 0.05), (0.05, 0.45)])
@pytest.mark.parametrize("m", [10**6, 10**12])
def test_a_planted_formula_is_recovered_from_counts(negated, rates, m):
    rng = np.random.default_rng(3)
    target = planted_formula(10, 3, 5, rng=rng)
    chances = np.where(target(CUBE), 1 - rates[0], rates[1])
    counts = rng.multinomial(m, np.append(chances, 1 - chances) / 1024).reshape(2, -1)
    sample = Sample(CUBE, *counts[:: -1 if negated else 1])
    found = shortest_description(target.clauses, sample, rng=rng)
    assert found.negated == negated
    assert np.array_equal(found(CUBE), target(CUBE) ^ negated)


def test_rows_and_their_counts_give_one_answer():
    rng = np.random.default_rng(4)
    counts = rng.poisson(np.where(CUBE[:, 0] | CUBE[:, 1], [[3], [1]], [[1], [3]]))
    X = np.repeat(np.vstack([CUBE, CUBE]), counts.ravel(), axis=0)
    y = np.repeat([True, False], counts.sum(axis=1))
    table, rows = (
        shortest_description(Clauses(10, 2), sample, rng=0)
        for sample in (Sample(CUBE, *counts), Sample.from_arrays(X, y))
    )
    assert repr(table) == repr(rows)


def test_a_pocket_where_the_rare_label_is_still_a_minority_is_not_a_rule():
    positives = np.where(CUBE[:, 0], 30, 2)
    sample = Sample(CUBE, positives, 100 - positives)
    assert not shortest_description(Clauses(10, 2), sample, rng=0)(CUBE).any()


def test_a_formula_has_at_most_thirty_clauses():
    points = np.vstack([np.ones(40, bool), ~np.eye(40, dtype=bool)])
    sample = Sample(points, [10**4] + [0] * 40, [0] + [100] * 40)
    assert len(shortest_description(Clauses(40, 1), sample, rng=0).formula) == 30


@pytest.mark.parametrize(
    ("n", "sample", "penalty", "message"),
    [
        (1, Sample([[0]], [0], [0]), 1, "sample.size .* got 0"),
        (1, Sample([[0]], [10**13], [0]), 1, "sample.size must be at most"),
        (1, Sample([[0]], [[1], [1]], [[1], [1]]), 1, "a single sample"),
        (1, Sample([[0]], [1], [1]), 0, "penalty .* got 0"),
        (2, Sample([[0]], [1], [1]), 1, "each of the 2 variables"),
        (245, Sample(*np.ones((3, 10**6), int)), 1, "M = 19,488,770 .* is 4,878,048"),
    ],
)
def test_bad_arguments_are_named(n, sample, penalty, message):
    with pytest.raises(ValueError, match=message):
        shortest_description(Clauses(n, 3), sample, penalty=penalty, rng=0)


@pytest.mark.parametrize("seed", [500, 514, 544])
def test_a_search_that_leaves_a_pattern_goes_on(seed):
    # On these tables the first restarts all end in a local optimum.
    problem = planted(10**5, 0.3, seed)
    sample = Sample.from_arrays(problem.X, problem.y)
    found = shortest_description(Clauses(20, 3), sample, rng=0)
    assert np.array_equal(found(problem.X_test), problem.y_test)
