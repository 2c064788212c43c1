"""How much a betting interval stakes. This decides its width, and never its validity.

Any stake is valid if it is chosen from the past, and is below the one that could
lose everything.
"""

import numpy as np

from noisypac._util.types import Bools, Floats

#: The largest share of the wealth that one factor may lose.
MOST_AT_RISK = 0.99
#: The sums begin as if this many rounds had been seen, with a fair judge.
PRIOR_ROUNDS = 8


class Gamblers:
    """One gambler for each candidate, who bets that the mean is above it.

    There are `budget` rounds on a table of `size` rows, which may be infinite. The
    variance of the cheap scores counts `inflation` times, and 0 means to ignore them.
    """

    def __init__(self, n: int, budget: int, size: float, inflation: float) -> None:
        self._budget, self._size, self._inflation = budget, size, inflation
        # Sums of x², d² and xd, where x is a gain and d a cheap score's offset,
        # and the sum of the residuals x - λd.
        self._sums = np.outer([2.0, 2, 1, 0], np.ones(n))

    def bet(
        self, t: int, price: Floats, centre: Floats, deficit: Floats
    ) -> tuple[Floats, Floats]:
        """The stakes s and weights λ after t rounds, with log(1/αW) still to win."""
        xx, dd, xd, lead = self._sums
        # If the price is right, a score in [0, 1] has variance at most m(1 - m).
        shrink = np.minimum(1, (t + PRIOR_ROUNDS) * price * (1 - price) / xx)
        cross, spread = shrink * xd, dd * (self._inflation or np.inf)
        weight = np.minimum(np.maximum(cross / spread, 0), 1)
        squares = shrink * xx - weight * (2 * cross - weight * dd * self._inflation)

        # Aim to reach 1/α just at the budget, as Voráček and Orabona (2025) do.
        left = self._budget - t
        rounds = left * (1 + (left - 1) / (self._size - self._budget + 1))
        aimed = np.sqrt(2 * deficit * (t + PRIOR_ROUNDS) / (rounds * squares))
        # Get there sooner against a candidate that is plainly too low.
        bold = (lead - 1.5 * np.sqrt(squares)) / squares
        ruin = 1 / np.maximum(price + weight * (1 - centre), weight * centre)
        stake = np.maximum(aimed, np.minimum(bold, ruin / 2))
        return np.minimum(stake, MOST_AT_RISK * ruin), weight

    def learn(self, gain: Floats, offset: Floats, weight: Floats) -> None:
        self._sums += gain**2, offset**2, gain * offset, gain - weight * offset

    def keep(self, playing: Bools) -> None:
        self._sums = self._sums[:, playing]
