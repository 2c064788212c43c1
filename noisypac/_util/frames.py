"""The names of a data frame's rows and columns, and pairing by them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from noisypac._util.checks import listing, quote


class NamedPoints(np.ndarray):
    """Points that were read from a frame, with the names of its columns and rows.

    A selection of rows keeps its names, and anything else is a plain array.
    """

    columns: tuple[Any, ...] = ()
    row_names: Any = None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        if isinstance(key, tuple) or np.ndim(part) != self.ndim or np.ndim(key) > 1:
            return part
        rows = self.row_names
        return with_names(part, self.columns, None if rows is None else rows[key])

    def __array_wrap__(self, array: Any, _: Any = None, scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if scalar else np.asarray(array)

    def __reduce__(self) -> Any:
        return with_names, (np.asarray(self), self.columns, self.row_names)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def with_names(points: Any, columns: tuple[Any, ...], row_names: Any = None) -> Any:
    """The points as `NamedPoints`, if there are any names."""
    if not columns and row_names is None:
        return points
    named = points.view(NamedPoints)
    named.columns, named.row_names = columns, row_names
    return named


def _as_frame(table: Any) -> Any:
    """A data frame as a narwhals frame, and anything else as it stands."""
    arrow = nw.dependencies.get_pyarrow()
    if arrow and isinstance(table, arrow.RecordBatch):
        table = arrow.table(table)
    return nw.from_native(table, eager_only=True, pass_through=True)


def frame_columns(table: Any) -> list[Any] | None:
    """The columns of a data frame as narwhals series, or None for anything else."""
    if nw.dependencies.is_pandas_dataframe(table):  # whose names may repeat
        table = table.set_axis(range(table.shape[1]), axis=1)
    frame = _as_frame(table)
    return list(frame.iter_columns()) if isinstance(frame, nw.DataFrame) else None


def frame_header(table: Any) -> tuple[Any, ...]:
    """The names of the columns, or none if they have no names."""
    if isinstance(getattr(table, "columns", None), list):  # Arrow's holds the data
        table = _as_frame(table)
    return tuple(getattr(table, "columns", ()))


def frame_index(value: Any) -> Any:
    """The index of a pandas series or frame, and None for anything else."""
    tests = nw.dependencies.is_pandas_dataframe, nw.dependencies.is_pandas_series
    if not hasattr(value, "loc") or not any(test(value) for test in tests):
        return value.row_names if isinstance(value, NamedPoints) else None
    return value.index.get_level_values(0) if value.index.nlevels == 1 else value.index


def row_name(index: Any, position: int) -> str:
    """A row as a message names it: by the index, if there is one."""
    label = position if index is None else index[position : position + 1].tolist()[0]
    return f"row {quote(label) if isinstance(label, str) else label}"


def column_places(header: Sequence[Any], names: Sequence[Any]) -> list[int] | None:
    """Where the columns of these `names` are, or None if they go by position."""
    have, wanted = list(map(str, header)), list(map(str, names))
    if not have or not wanted or have == wanted:
        return None
    counts = Counter(have)
    unclear = [name for name in wanted if counts[name] != 1]
    if not unclear and len(set(wanted)) == len(wanted):
        places = {name: i for i, name in enumerate(have)}
        return [places[name] for name in wanted]
    # pandas' own numbers are no names, unless numbers are asked for.
    if list(header) == list(range(len(names))) and not isinstance(names[0], int):
        return None
    raise ValueError(
        f"the table must have exactly one column named each of "
        f"{listing(unclear or wanted)}, got the columns {listing(header)}. Rename "
        f"them, or pass an array to go by position"
    )


def pick_columns(table: Any, names: Sequence[Any]) -> Any:
    """The columns of these `names` in a frame. Other tables must have that many."""
    if (places := column_places(frame_header(table), names)) is None:
        if names and getattr(table, "shape", ())[1:] not in [(), (len(names),)]:
            raise ValueError(
                f"the table must have a column for each of the {len(names):,} "
                f"variables {listing(names)}, got shape {table.shape}"
            )
        return table
    if isinstance(table, NamedPoints):
        return with_names(table[:, places], tuple(names), table.row_names)
    if frame_index(table) is not None:
        return table.iloc[:, places]
    return _as_frame(table)[:, places].to_native()


def check_aligned(**arguments: Any) -> None:
    """Refuse to pair rows by position, if pandas indexes say otherwise.

    Two indexes must be equal, unless one just numbers the rows and the other is no
    reordering of it. The values of `points` count as an index, as in ``value_counts``.
    """
    for (first, a), (second, b) in combinations(arguments.items(), 2):
        ours, theirs = frame_index(a), frame_index(b)
        if theirs is None or (theirs.equals(ours) and theirs.names == ours.names):
            continue
        relation, remedy = _relation(ours, theirs), f"{second}.loc[{first}.index]"
        by_value = first == "points" and _relation(_as_index(a), theirs)
        if by_value == "shuffled" or (by_value == "equal" and relation == "different"):
            relation, remedy = by_value, f"{second}.loc[points]"
            remedy = f"points={second}.index.to_frame()" if np.ndim(a) > 1 else remedy
        if relation == "shuffled":
            fault = f"the same labels in different orders. Pass {remedy}"
        elif relation == "different" and _has_labels(ours) and _has_labels(theirs):
            shown = " and ".join(listing(index.tolist(), 3) for index in (ours, theirs))
            fault = f"different indexes, {shown}. Give them the same one"
        else:
            continue
        raise ValueError(
            f"{first} and {second} have {fault}, with labels of one type, to pair them "
            f"by label, or pass {second}.to_numpy() to pair them by position"
        )


def _has_labels(index: Any) -> bool:
    numbers = nw.dependencies.get_pandas().RangeIndex
    return index is not None and not index.equals(numbers(len(index)))


def _as_index(points: Any) -> Any:
    with suppress(TypeError, ValueError):  # as for images, or unhashable points
        rows = points if isinstance(points, list | tuple) else np.asarray(points)
        frame = nw.dependencies.get_pandas().DataFrame(rows)
        return frame.set_index(list(frame)).index
    return None


def _relation(a: Any, b: Any) -> str:
    """Whether two indexes are "equal", "shuffled" or "different". 7 is "7"."""
    if a is None or (len(a), a.nlevels) != (len(b), b.nlevels):
        return "different"
    if a.dtype != b.dtype:
        with suppress(TypeError, ValueError):
            a, b = map(nw.dependencies.get_pandas().to_numeric, (a, b))
    if not (a.isin(b).all() and b.isin(a).all()):
        return "different"
    return "equal" if a.equals(b) or list(a) == list(b) else "shuffled"
