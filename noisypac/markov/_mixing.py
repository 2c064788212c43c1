"""How fast a chain forgets its start. Rounding always counts against the chain."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from noisypac._types import Floats
from noisypac.markov._matrix import power, product, rounding, squares

# The oscillation within one block of steps is computed at this many points.
_GRID = 32
# ln(2l|X|/δ) in a typical use. It weighs a smaller β against a larger ψ.
_TYPICAL_LOG = 15
# The entries of the squares that `Distances` keeps, though it keeps at least four.
_KEPT_ENTRIES = 2**23


class MixingConstants(NamedTuple):
    """Constants with ``|P**i (x, y) - π(y)| <= beta * exp(-psi * i)`` for all i."""

    beta: float
    psi: float


def _farthest(rows: Floats, law: Floats) -> float:
    """The largest total variation distance from a row to `law`."""
    return float(np.abs(rows - law).sum(axis=1).max()) / 2


def distance(matrix: Floats, law: Floats, n: int) -> float:
    """An upper bound on Δ(n)."""
    rows = None
    for bit, square in squares(matrix):
        if bit > n:
            break
        # Δ never increases, and from here on more steps add only rounding.
        margin = rounding(len(law), bit)
        if (reached := _farthest(square, law)) <= margin:
            return min(1.0, reached + margin)
        if n & bit:
            rows = square if rows is None else product(rows, square)
    rows = np.eye(len(law)) if rows is None else rows
    return min(1.0, _farthest(rows, law) + rounding(len(law), n))


class Distances:
    """Δ(n) as computed, for a search that asks again and again.

    All the ones in n must be among its first four binary digits.
    """

    def __init__(self, matrix: Floats, law: Floats) -> None:
        self._matrix, self._law = matrix, law
        self._known: dict[int, float] = {}
        # The last few squares. They are replaced whole, so threads may share them.
        self._squares = {1: matrix}

    def __call__(self, n: int) -> tuple[float, float]:
        """The value, and the most that rounding can have changed it."""
        if n not in self._known:
            kept = self._squares
            kept = dict(kept) if n & -n >= min(kept) else {1: self._matrix}
            while 2 * (top := max(kept)) <= n:
                kept[2 * top] = product(kept[top], kept[top])
                if len(kept) > max(4, _KEPT_ENTRIES // self._matrix.size):
                    del kept[min(kept)]
            rows = reduce(product, (rows for bit, rows in kept.items() if n & bit))
            self._known[n], self._squares = _farthest(rows, self._law), kept
        return self._known[n], rounding(len(self._law), n)


def mixing_time(matrix: Floats, law: Floats, tolerance: float) -> int:
    """The least n >= 1 at which Δ(n) is surely at most `tolerance`."""

    def mixed(n: int, rows: Floats) -> bool:
        return _farthest(rows, law) + rounding(len(law), n) <= tolerance

    too_short = []
    for n, square in squares(matrix):
        if mixed(n, square):
            break
        if rounding(len(law), n) > tolerance:
            raise ValueError(
                f"tolerance={tolerance:g} is too small for this chain: it is not "
                f"reached in {n:,} steps, and by then rounding may exceed it"
            )
        too_short.append((n, square))
    n, rows = too_short.pop() if too_short else (0, matrix)
    for bit, square in reversed(too_short):
        if not mixed(n + bit, longer := product(rows, square)):
            n, rows = n + bit, longer
    return n + 1


def constants(matrix: Floats) -> MixingConstants:
    """The better of the certificates from one step and from a long block."""
    for block, rows in squares(matrix):
        if _farthest(rows, rows[0]) <= 1e-3 + 8 * rounding(len(rows), block):
            break
    found = [_certificate(matrix, k, q) for k, q in {1: matrix, block: rows}.items()]
    if not any(found):
        raise ValueError(
            f"the chain is too nearly reducible or periodic to certify: it has not "
            f"mixed after {block:,} steps, and rounding hides what happens later"
        )
    return min(
        filter(None, found), key=lambda c: (math.log(c.beta) + _TYPICAL_LOG) / c.psi
    )


def _certificate(matrix: Floats, block: int, rows: Floats) -> MixingConstants | None:
    """The constants that follow from ``rows = P**block``, if those rows overlap."""
    from scipy.spatial.distance import pdist  # slow to import

    size = len(matrix)
    contraction = pdist(rows, "cityblock").max(initial=0) / 2
    contraction += 2 * rounding(size, block)
    if contraction >= 1:
        return None
    psi = -math.log(contraction) / block * (1 - 1e-12)

    # The oscillation never increases, so a stride's first value covers it all.
    stride = max(1, block // _GRID)
    leap, rows, beta = power(matrix, stride), np.eye(size), 0.0
    for first in range(0, block, stride):
        oscillation = np.ptp(rows, axis=0).max() + 2 * rounding(size, first)
        beta = max(beta, oscillation * math.exp(psi * (first + stride - 1)))
        rows = product(rows, leap)
    return MixingConstants(float(beta), psi)


def spectral_gap(matrix: Floats, law: Floats) -> float:
    """A lower bound on the second smallest eigenvalue of ``I - (P + P*)/2``."""
    if len(matrix) == 1:
        return 1.0
    # Summing the chances of leaving avoids the cancellation in 1 - P(x, x).
    moves = matrix - np.diag(matrix.diagonal())
    leaving, root = moves.sum(axis=1), np.sqrt(law)
    scaled = root[:, None] * moves / root
    gap = np.linalg.eigvalsh(np.diag(leaving) - (scaled + scaled.T) / 2)[1]
    margin = 2 * leaving.max() * rounding(len(matrix), 1)
    if gap <= 2 * margin:
        raise ValueError(
            f"the chain is too nearly reducible: its spectral gap is below "
            f"{3 * margin:.2g}, where rounding hides it"
        )
    return float(gap - margin)
