"""Reading observed paths, whose states may be of any type."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from noisypac._util.checks import check_int, listing
from noisypac._util.classes import encode, find_classes, read_declared
from noisypac._util.columns import read_column
from noisypac._util.limits import MAX_STATES
from noisypac._util.types import Counts, Ints


class NotEnoughData(ValueError):
    """The path has seen too little of some state to support any answer."""


def read_paths(
    states: Iterable[Hashable] | None, **paths: ArrayLike
) -> tuple[list[Ints], list[Any]]:
    """Each path as state numbers, and the states, all of which must be visited.

    Without `states`, they are the values seen: sorted, or in their category's order.
    """
    columns = [read_column(name, path).complete() for name, path in paths.items()]
    check_int(f"len({columns[0].name})", max(len(c.values) for c in columns), 2)
    seen = {value for column in columns for value in column.distinct[0]}
    if states is None:
        check_int("the number of states", len(seen), 1, MAX_STATES)
        names = [s for s in find_classes(columns, "list both in states=") if s in seen]
        names = names if all(c.is_ordered for c in columns) else _sorted(names)
    else:
        names = read_declared("states", states)
        check_int("the number of states", len(names), 1, MAX_STATES)
    numbers = [encode(c, names, "List every state in states=") for c in columns]
    if unseen := [state for state in names if state not in seen]:
        raise NotEnoughData(
            f"not enough data: in {sum(map(len, numbers)):,} steps the chain never "
            f"visits {listing(unseen)}, so nothing limits how long it stays there"
        )
    return numbers, names


def read_path(path: ArrayLike, states: Iterable[Hashable]) -> tuple[Ints, int]:
    """One path as state numbers, and how many `states` were declared."""
    [numbers], names = read_paths(read_declared("states", states), path=path)
    return numbers, len(names)


def count_steps(path: Ints, n_states: int) -> Counts:
    """Entry (x, y) is the number of steps from x to y."""
    steps = np.bincount(path[:-1] * n_states + path[1:], minlength=n_states**2)
    return steps.reshape(n_states, n_states)


def _sorted(states: list[Any]) -> list[Any]:
    try:
        return sorted(states)
    except TypeError:
        raise TypeError(
            f"the states {listing(states)} have no order, so list them in states="
        ) from None
