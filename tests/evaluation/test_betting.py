"""The betting interval, against enumerations of every order and every sample."""

from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from noisypac import AuditPlan, audit, audit_mean
from noisypac._kernels.stakes import Gamblers
from noisypac.evaluation import betting

NAN = np.nan


def looks(rows, budget, figure):
    """The interval after each round, for rows (true, judge, skipped) in that order."""
    true, judge, skipped = np.transpose(rows)
    plan = AuditPlan(np.arange(len(rows)), budget, len(rows))
    for t in range(1, budget + 1):
        gold = np.where((np.arange(len(rows)) < t) & (skipped == 0), true, NAN)
        yield figure(judge, gold, plan)


@pytest.mark.parametrize(
    "table",
    [
        [(1, 1, 0), (1, 0, 0), (0, 1, 0)] + [(0, 0, 0)] * 3,
        [(1, 0, 0), (0.5, NAN, 0), (0.5, 1, 0), (1, 1, 1), (0, 0, 0), (0, 0, 0)],
    ],
)
def test_it_covers_these_rows_at_all_looks_over_all_orders(table):
    def mean(judge, gold, plan):
        return audit_mean(judge, gold, plan=plan, delta=0.8).mean

    @cache
    def misses(order):
        low, high = np.transpose(list(looks(order, 4, mean)))
        return low.max() > truth, high.min() < truth

    truth = np.mean([row[0] for row in table])
    chances = np.mean([misses(order) for order in permutations(table)], axis=0)
    assert 0 < chances.max() <= 0.4


@pytest.mark.parametrize("method", ["recall", "f1"])
def test_a_ratio_covers_at_all_looks_over_all_orders(method):
    # The prediction is 1 on the first three rows, and is carried as a third bit.
    table = [(1, 1, 1), (1, 0, 1), (0, 1, 1), (1, 1, 0), (1, 0, 0), (0, 0, 0)]
    truth, missed = {"recall": 2 / 4, "f1": 4 / 7}[method], []
    for order in permutations(table, 4):
        true, noisy, said = np.transpose([*order, *sorted(set(table) - set(order))])
        plan, ends = AuditPlan(np.arange(6), 4, 6), []
        for t in range(1, 5):
            gold = np.where(np.arange(6) < t, true, NAN)
            ends.append(
                getattr(audit(said, noisy, gold, plan=plan, delta=0.9), method)(1)
            )
        low, high = np.transpose(ends)
        missed.append([low.max() > truth, high.min() < truth])
    assert 0 < np.mean(missed, axis=0).max() <= 0.45


class Reckless(Gamblers):
    """Bets the most that the theorem allows, and records its wealth's logarithm."""

    def bet(self, t, price, centre, deficit):
        self.deficit = deficit  # which the loop updates in place
        return 0.99 / np.maximum(price + 1 - centre, centre), np.ones(1)


@pytest.mark.parametrize(
    "law",
    [
        {(1, 1): 0.1, (0, 0): 0.7, (0, NAN): 0.2},
        {(1, 0): 0.3, (0, 1): 0.6, (0.5, 1): 0.1},
    ],
)
def test_on_new_rows_the_mean_wealth_is_at_most_one(law):
    theta, mean = sum(y * p for (y, _), p in law.items()), 0
    for sample in product(law, repeat=6):  # three rounds, each with a block of one
        true, judge = np.transpose(sample)
        cheap = np.array([judge, np.where(np.isnan(judge), NAN, 1)])
        controls = betting._controls(cheap, 3, 1, new_rows=True)
        rounds = betting.Rounds(np.array([true[:3], np.ones(3)]), *controls)
        gambler = Reckless(1, 3, np.inf, 2)
        betting._bet(np.array([theta]), rounds, gambler, np.inf, 1e-9)
        wealth = 1e9 * np.exp(-gambler.deficit[0])
        mean += wealth * np.prod([law[row] for row in sample])
    assert 0.5 < mean <= 1 + 1e-9


def test_no_stake_can_lose_everything(rng):
    gamblers = Gamblers(500, 50, 60, 1)
    for t in range(50):
        price, centre = rng.beta(0.2, 0.2, (2, 500)).clip(1e-12, 1 - 1e-12)
        stake, weight = gamblers.bet(t, price, centre, rng.exponential(9, 500))
        assert np.all((stake >= 0) & (weight >= 0))
        assert np.all(stake * (price + weight * (1 - centre)) < 1)
        assert np.all(stake * weight * centre < 1)
        y, f = rng.random((2, 500)) < 0.5
        gamblers.learn(y - price, f - centre, weight)


@pytest.mark.parametrize("ones", [0, 3, 40])
def test_with_no_order_new_rows_get_hoeffdings_limits(ones):
    scores = np.arange(40) < ones
    low, high = audit_mean(scores, scores).mean_on_new_rows
    exact = stats.binomtest(ones, 40).proportion_ci()
    assert low <= exact.low + 1e-9
    assert exact.high - 1e-9 <= high
    for end in {low, high} - {0, 1}:
        divergence = stats.entropy([ones, 40 - ones], [end, 1 - end])
        assert 40 * divergence == pytest.approx(np.log(40))
