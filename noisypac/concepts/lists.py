"""Decision lists."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from noisypac._util.checks import check_int, quote
from noisypac._util.types import Bools
from noisypac.concepts.rules import BitRule


@dataclass(frozen=True)
class DecisionList(BitRule):
    """The rule that gives a point the label of the first test that it passes.

    These are the lists of Rivest (1987) in which each test reads one bit.

    Parameters
    ----------
    items : sequence of (variable, value, label)
        In order: if the column `variable` has this `value`, give this `label`.
    default : bool
        The label of a point that passes no test.

    Examples
    --------
    >>> rule = DecisionList([(1, 0, 0), (0, 1, 1)], default=0)
    >>> print(rule.describe(["thick", "damp"]))
    if ¬damp then 0, else if thick then 1, else 0
    >>> rule([[1, 0], [1, 1], [0, 1]])
    array([False,  True, False])
    """

    items: tuple[tuple[int, bool, bool], ...]
    default: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", tuple(map(_item, self.items)))
        object.__setattr__(self, "default", _bit("default", self.default))

    def __call__(self, X: ArrayLike) -> Bools:
        rows = self._read(X, self._width)
        labels = np.full(len(rows), self.default)
        for variable, value, label in reversed(self.items):
            labels[rows[:, variable] == value] = label
        return labels

    def describe(self, names: list[str] | tuple[str, ...]) -> str:
        """The list in words, given the `names` of the columns."""
        check_int("len(names)", len(names), self._width)
        tests = (
            f"if {'' if value else '¬'}{names[variable]} then {label:d}, else "
            for variable, value, label in self.items
        )
        return f"{''.join(tests)}{self.default:d}"

    @property
    def _width(self) -> int:
        return max((variable + 1 for variable, _, _ in self.items), default=0)


def _item(item: tuple[int, bool, bool]) -> tuple[int, bool, bool]:
    try:
        variable, value, label = item
    except (TypeError, ValueError):
        raise ValueError(
            f"an item must be (variable, value, label), got {quote(item)}"
        ) from None
    column = check_int("a variable", variable, 0)
    return column, _bit("a value", value), _bit("a label", label)


def _bit(name: str, value: object) -> bool:
    if value not in (0, 1):
        raise ValueError(f"{name} must be 0 or 1, got {quote(value)}")
    return bool(value)
