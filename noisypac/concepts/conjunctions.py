"""Monotone conjunctions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from noisypac._util.checks import check_int
from noisypac._util.types import Bools
from noisypac.concepts.rules import BitRule


@dataclass(frozen=True)
class Conjunction(BitRule):
    """The rule that is true where all the columns in `variables` are 1.

    Examples
    --------
    >>> Conjunction((0, 2))([[1, 0, 1], [1, 1, 0]])
    array([ True, False])
    """

    variables: tuple[int, ...]

    def __post_init__(self) -> None:
        columns = tuple(check_int("a variable", j, 0) for j in self.variables)
        object.__setattr__(self, "variables", columns)

    def __call__(self, X: ArrayLike) -> Bools:
        rows = self._read(X, max(self.variables, default=-1) + 1)
        return np.asarray(rows[:, list(self.variables)].all(axis=1))
