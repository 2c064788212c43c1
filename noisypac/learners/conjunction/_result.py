"""What a search for the best conjunction returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from noisypac import _checks
from noisypac._types import Bools, Counts


@dataclass(frozen=True)
class BestConjunction:
    """The conjunction that a search found. Call it on rows to label them.

    Attributes
    ----------
    variables : tuple of int
        The columns that must all be 1 for a row to be positive, in increasing
        order. With none, every row is positive.
    disagreements : int
        The number of examples that it contradicts.
    optimal : bool
        Whether the search proved that no conjunction contradicts fewer.
    nodes : int
        The nodes of the search tree that were opened, as a measure of work that
        does not depend on the speed of the machine.
    """

    variables: tuple[int, ...]
    disagreements: int
    optimal: bool
    nodes: int

    def __call__(self, X: ArrayLike) -> Bools:
        rows, width = bit_table(X), max(self.variables, default=-1) + 1
        if rows.shape[1] < width:
            raise ValueError(
                f"X must have at least {width} columns, got shape {rows.shape}"
            )
        return np.asarray(rows[:, list(self.variables)].all(axis=1))


@dataclass
class Incumbent:
    """The best conjunction so far, which the methods of a search share."""

    variables: tuple[int, ...]
    disagreements: int
    nodes: int = 0

    def offer(self, variables: Iterable[int], disagreements: int) -> None:
        """Keep the conjunction of these variables, if it is better."""
        if disagreements < self.disagreements:
            self.variables = tuple(sorted(map(int, variables)))
            self.disagreements = disagreements

    def result(self, X: Bools, y: Bools, *, optimal: bool) -> BestConjunction:
        """The conjunction, without the variables that save no disagreement."""
        zeros = ~X.T[list(self.variables)]
        kept = needed(zeros, np.where(y, -1, 1))
        wrong = int(np.count_nonzero(zeros[kept].any(axis=0) == y))
        variables = tuple(compress(self.variables, kept))
        return BestConjunction(variables, wrong, optimal, self.nodes)


def needed(zeros: Bools, worth: Counts) -> Bools:
    """Drop each variable in turn, unless that would add disagreements.

    `zeros` has a row for each variable, and `worth` is the disagreements saved by
    rejecting each example. Variables that reject few negatives are dropped first.
    """
    kept, hits = np.ones(len(zeros), bool), zeros.sum(axis=0, dtype=np.int32)
    rejected = [row.nonzero()[0] for row in zeros]
    for j in np.argsort(
        [np.count_nonzero(worth[r] > 0) for r in rejected], stable=True
    ):
        rows = rejected[j]
        if worth[rows] @ (hits[rows] == 1) <= 0:
            kept[j] = False
            hits[rows] -= 1
    return kept


def bit_table(X: ArrayLike) -> Bools:
    rows = _checks.bits("X", X)
    if rows.ndim != 2:
        raise ValueError(
            f"X must have a row for each example and a column for each variable, "
            f"got shape {rows.shape}"
        )
    return rows
