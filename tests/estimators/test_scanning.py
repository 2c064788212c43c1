from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from noisypac.estimators.encoding import Feature
from noisypac.estimators.growing import RuleSearch
from noisypac.estimators.rule import Condition, Question, Table
from noisypac.estimators.scanning import Scanner

SEEDS = st.integers(0, 10**6)


def random_table(rng, rows=200):
    """Three ordered columns, one of them with gaps, and two unordered ones."""
    features, codes = {}, {}
    shapes = [(2, 0, True), (90, 0, True), (7, 1, True), (6, 1, False), (3, 0, False)]
    for i, (size, spare, ordered) in enumerate(shapes):
        codes[i] = rng.integers(size + spare, size=rows)
        counts = np.bincount(codes[i], minlength=size + 1).astype(float)
        gaps = bool(ordered and counts[-1])
        features[i] = Feature("", "", ordered, np.arange(size), counts, size, gaps)
    return Table(features, codes, rng.random(rows) < 0.4, rng.exponential(size=rows))


def literally(table, condition):
    (column, cut, missing, members), answer = condition
    feature = table.features[column]
    return np.array(
        [
            (c in members if members else missing if c == feature.size else c >= cut)
            == answer
            for c in table.codes[column]
        ]
    )


def tally(table, rows):
    return [table.weights[rows & (table.labels == label)].sum() for label in (0, 1)]


@given(SEEDS)
def test_a_scan_counts_what_each_condition_covers(seed):
    table = random_table(rng := np.random.default_rng(seed))
    rows = rng.random(200) < rng.choice([0, 0.1, 1])
    found = Scanner(table).scan(rows, True, None)
    for i in rng.integers(len(found.bits), size=20):
        holds = literally(table, condition := found.condition(i))
        assert np.array_equal(table.holds(condition), holds)
        assert found.tallies[i] == pytest.approx(tally(table, rows & holds), abs=1e-9)
        question = condition.question
        price = table.features[question.column].prices[
            len(question.members) or question.cut
        ]
        assert found.bits[i] == price


@given(SEEDS)
def test_a_scan_holds_the_best_set_of_each_size(seed):
    table = random_table(np.random.default_rng(seed))
    found = Scanner(table).scan(np.ones(200, bool), True, 0.5)
    offered = [found.condition(i) for i in range(len(found.bits))]

    def lead(condition):
        return np.diff(tally(table, table.holds(condition)))[0]

    for size in (1, 2, 3):
        sets = [Question(3, members=m) for m in combinations(range(6), size)]
        every = [Condition(q, answer) for q in sets for answer in (False, True)]
        assert max(every, key=lead) in offered


@given(SEEDS)
def test_the_prices_of_a_columns_questions_are_those_of_a_code(seed):
    for feature in random_table(np.random.default_rng(seed)).features.values():
        chances = 2.0**-feature.prices
        if feature.ordered:
            total = (1 + feature.gaps) * chances[:-1].sum() + chances[-1]
        else:
            sets = (combinations(range(feature.size), s) for s in range(len(chances)))
            total = sum(len(list(s)) * c for s, c in zip(sets, chances, strict=True))
        assert total == pytest.approx(1)


@given(SEEDS, st.booleans(), st.booleans())
def test_the_bits_of_every_cut_are_those_of_the_rule_with_that_cut(seed, label, two):
    table = random_table(np.random.default_rng(seed))
    search = RuleSearch(table, label, k=2, penalty=1, two_rates=two)

    def terms(cut):  # the question has opposite answers in two terms
        question, other = Question(2, cut, missing=True), Question(0, 1)
        pairs = [[Condition(question, a), Condition(other, a)] for a in (True, False)]
        return frozenset(map(frozenset, pairs))

    expected = [
        search.score(terms(c)) - search.rule_bits(terms(c)) for c in range(1, 7)
    ]
    assert search.cut_bits(terms(3), Question(2, 3, True)) == pytest.approx(expected)
