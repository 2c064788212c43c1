"""The best conjunction as an integer program, for samples with few zeros.

A conjunction rejects a row when it holds one of the row's zeros. If positive rows
have about one zero each, then each variable has a price of its own, and the task
is to cover the negative rows cheaply. Linear programming bounds that well.
"""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from noisypac._types import Bools, Counts
from noisypac.learners.conjunction._result import BestConjunction, needed

#: The most zeros in distinct rows. On more, the solver is too slow to help.
MAX_ZEROS = 20_000


@dataclass(frozen=True)
class Covering:
    """The zeros of each distinct positive and negative row, and its copies."""

    positive: Bools
    positive_copies: Counts
    negative: Bools
    negative_copies: Counts

    def solve(self, deadline: float) -> BestConjunction:
        """Solve the integer program, or do as well as the time allows."""
        result = self._program(deadline)
        useful, optimal = self.negative.sum(axis=0) > 0, result.status == 0
        chosen = useful & (False if result.x is None else result.x[: len(useful)] > 0.5)
        tries = [chosen] if optimal else [chosen, useful]
        chosen = min(map(self._thinned, tries), key=self._disagreements)
        variables = tuple(np.flatnonzero(chosen).tolist())
        nodes = max(1, result.mip_node_count or 0)
        return BestConjunction(variables, self._disagreements(chosen), optimal, nodes)

    def _thinned(self, chosen: Bools) -> Bools:
        zeros = np.hstack([self.positive.T[chosen], self.negative.T[chosen]])
        worth = np.concatenate([-self.positive_copies, self.negative_copies])
        kept = chosen.copy()
        kept[chosen] = needed(zeros, worth)
        return kept

    def _disagreements(self, chosen: Bools) -> int:
        lost = self.positive_copies @ self.positive[:, chosen].any(axis=1)
        missed = self.negative_copies @ ~self.negative[:, chosen].any(axis=1)
        return int(lost + missed)

    def _program(self, deadline: float) -> Any:
        """Solve with a 0/1 unknown for each variable, and one for each mistake."""
        # Loading these would double the time that importing the package takes.
        from scipy import optimize, sparse

        n = self.positive.shape[1]
        alone = self.positive.sum(axis=1) == 1
        prices = self.positive_copies[alone] @ self.positive[alone]
        shared, shared_copies = self.positive[~alone], self.positive_copies[~alone]
        # A negative must be covered if missing it costs more than one of its zeros.
        dearest = self.positive_copies @ self.positive
        cheap = self.negative & (dearest < self.negative_copies[:, None])
        must = cheap.sum(axis=1) > 0
        costs = np.concatenate([prices, shared_copies, self.negative_copies[~must]])

        # Each negative has sum(zeros) + missed >= 1, and each zero of a shared
        # positive has lost - zero >= 0.
        covered, cover = np.nonzero(self.negative)
        optional = np.flatnonzero(~must)
        loser, zero = np.nonzero(shared)
        links = len(must) + np.arange(len(zero))
        missed = n + len(shared) + np.arange(len(optional))
        i = np.concatenate([covered, optional, links, links]).astype(np.int32)
        j = np.concatenate([cover, missed, n + loser, zero]).astype(np.int32)
        signs = np.repeat([1.0, -1.0], [len(i) - len(zero), len(zero)])
        least = np.repeat([1.0, 0.0], [len(must), len(zero)])
        matrix = sparse.csc_array((signs, (i, j)), shape=(len(least), len(costs)))

        # The solver can be late in looking at its clock. So it gets a little less
        # time than there is, and a thread in which to stop after we have left.
        seconds = min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX / 2)
        run = partial(
            optimize.milp,
            costs,
            integrality=np.ones(len(costs), int),
            bounds=optimize.Bounds(0, 1),
            constraints=optimize.LinearConstraint(matrix, lb=least),
            options={"time_limit": max(0.9 * seconds, seconds - 1), "mip_rel_gap": 0},
        )
        if matrix.nnz < 1000:  # so small that the solver is punctual
            return run()
        worker = ThreadPoolExecutor(1)
        job = worker.submit(run)
        worker.shutdown(wait=False)
        try:
            return job.result(seconds)
        except TimeoutError:
            return SimpleNamespace(status=1, x=None, mip_node_count=None)


def as_covering(X: Bools, y: Bools) -> Covering | None:
    """The sample as a covering problem, unless it has many zeros."""
    n = X.shape[1]
    copies: Counter[tuple[bool, bytes]] = Counter()
    step = 2**18 // n + 1
    for start in range(0, len(X), step):
        rows, labels = X[start : start + step], y[start : start + step]
        # Copies usually come in runs, which are quicker to find than to hash.
        changes = labels[1:] != labels[:-1]
        changes[np.flatnonzero(rows[1:] != rows[:-1]) // n] = True
        ends = np.append(np.flatnonzero(changes), len(rows) - 1)
        keys = np.ascontiguousarray(rows[ends]).view(f"V{n}").ravel().tolist()
        runs = np.diff(ends, prepend=-1).tolist()
        for label, key, run in zip(labels[ends].tolist(), keys, runs, strict=True):
            copies[label, key] += run
        if len(copies) > MAX_ZEROS:
            return None

    distinct = np.frombuffer(b"".join(key for _, key in copies), bool).reshape(-1, n)
    positive = np.array([label for label, _ in copies])
    zeros, counts = ~distinct, np.fromiter(copies.values(), np.int64)
    if np.count_nonzero(zeros) > MAX_ZEROS:
        return None
    return Covering(
        zeros[positive], counts[positive], zeros[~positive], counts[~positive]
    )


def has_few_zeros(rows: Bools) -> bool:
    """Whether the rows have about one zero each, or fewer."""
    return bool(rows.size - np.count_nonzero(rows) < 1.25 * len(rows))
