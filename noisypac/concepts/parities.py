"""Parities."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from noisypac._util.checks import check_int, check_type
from noisypac._util.types import Bools
from noisypac.concepts.rules import BitRule


@dataclass(frozen=True)
class Parity(BitRule):
    """The rule that is true where an odd number of the columns in `variables` are 1.

    Examples
    --------
    >>> Parity((0, 2))([[1, 0, 1], [1, 1, 0]])
    array([False,  True])
    """

    variables: tuple[int, ...]

    def __post_init__(self) -> None:
        columns = sorted(check_int("a variable", j, 0) for j in self.variables)
        if len(set(columns)) < len(columns):
            raise ValueError(f"variables must all differ, got {columns}")
        object.__setattr__(self, "variables", tuple(columns))

    def __call__(self, X: ArrayLike) -> Bools:
        rows = self._read(X, max(self.variables, default=-1) + 1)
        return np.asarray(np.logical_xor.reduce(rows[:, list(self.variables)], axis=1))

    def distance(self, target: "Parity", distribution: Any) -> float:
        """The chance of differing from the parity `target`, on `IndependentBits`.

        Examples
        --------
        >>> Parity((0, 2)).distance(Parity((0,)), IndependentBits([0.5, 0.5, 0.25]))
        0.25
        """
        theirs = check_type("target", target, Parity).variables
        width = max(self.variables + theirs, default=-1) + 1
        check_int("the number of bits", len(distribution.p), width)
        differing = sorted(set(self.variables) ^ set(theirs))
        return float(1 - np.prod(1 - 2 * distribution.p[differing])) / 2
