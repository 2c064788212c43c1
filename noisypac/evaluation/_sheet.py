"""A test set in the codes of its classes, split into the two strata of an audit."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from noisypac._util.checks import check_int, check_rng
from noisypac._util.classes import BLANK, encode, find_classes, read_declared
from noisypac._util.columns import read_column
from noisypac._util.frames import check_aligned
from noisypac._util.types import Bools, Ints, Seed
from noisypac.evaluation.holdout import Interval
from noisypac.evaluation.strata import allocate, limits


def read_columns(
    classes: Iterable[Hashable] | None, **given: Any
) -> tuple[dict[Hashable, int], list[Ints]]:
    """The code of each class, and each column in those codes.

    One column is named ``labels``. One may be named ``gold``, and only it may have
    missing entries. The others are predictions.
    """
    check_aligned(**given)
    columns = {name: read_column(name, cells) for name, cells in given.items()}
    if not (length := len(columns["labels"].complete().present)):
        raise ValueError("labels must have at least one row, got none")
    if classes is None:
        listed = find_classes([columns["labels"]], "list both in classes=")
    else:
        listed = read_declared("classes", classes)

    codes = []
    for name, column in columns.items():
        blank = ". Put None in the rows that are unchecked" * (name == "gold")
        if len(column.present) != length:
            raise ValueError(
                f"{name} must have an entry for each of the {length:,} labels, "
                f"got {len(column.present):,}{blank}"
            )
        remedy = f"Write each class in one way, or list them all in classes={blank}"
        codes.append(encode(column if blank else column.complete(), listed, remedy))
    return {value: code for code, value in enumerate(listed)}, codes


@dataclass(frozen=True, eq=False)
class Sheet:
    """The three columns, in the codes of their classes."""

    classes: dict[Hashable, int]
    predictions: Ints
    labels: Ints
    gold: Ints

    @cached_property
    def agrees(self) -> Bools:
        return np.equal(self.predictions, self.labels)

    @cached_property
    def is_checked(self) -> Bools:
        return np.not_equal(self.gold, BLANK)

    @property
    def sizes(self) -> Ints:
        return self.tally(np.ones_like(self.agrees))

    def tally(self, among: Bools) -> Ints:
        """How many of these rows disagree with the noisy label, and how many agree."""
        agreeing = np.count_nonzero(among & self.agrees)
        return np.array([np.count_nonzero(among) - agreeing, agreeing])

    def count(self, marked: Bools, among: Bools, delta: float) -> Interval:
        """Limits on how many rows `among` are `marked`, as the checked ones show."""
        seen = among & self.is_checked
        sizes, checked, found = map(self.tally, (among, seen, seen & marked))
        return limits(sizes, checked, found, delta)

    def draw(self, budget: int, rng: Seed) -> Ints:
        """Unchecked rows, drawn uniformly from each stratum and then shuffled."""
        budget, generator = check_int("budget", budget, 0), check_rng(rng)
        shares = allocate(self.sizes, budget, self.tally(self.is_checked))
        rows = [
            generator.choice(np.flatnonzero(stratum & ~self.is_checked), n, False)
            for stratum, n in zip([~self.agrees, self.agrees], shares, strict=True)
        ]
        return generator.permutation(np.concatenate(rows))
