"""What a search for the best conjunction returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from noisypac import _checks
from noisypac._types import Bools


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

    def offer(self, chosen: Bools, disagreements: int) -> None:
        """Keep the conjunction of the chosen variables, if it is better."""
        if disagreements < self.disagreements:
            self.variables = tuple(np.flatnonzero(chosen).tolist())
            self.disagreements = disagreements


def bit_table(X: ArrayLike) -> Bools:
    rows = _checks.bits("X", X)
    if rows.ndim != 2:
        raise ValueError(
            f"X must have a row for each example and a column for each variable, "
            f"got shape {rows.shape}"
        )
    return rows
