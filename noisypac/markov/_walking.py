"""Walking a chain step by step, at a cost per step that its size does not affect."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from noisypac._types import Counts, Floats

# The most states drawn at once, which bounds the memory.
_BLOCK = 2**16
# The number of walks side by side at which NumPy's cost per call is small.
_BATCH = 512
# The steps in a segment.
_SEGMENT = 32
# The most slots for segments that a state starts with.
_MOST_SHARE = 32
# The slots that busy states may add.
_SPARE_SLOTS = 2**15
# The moves of a sticky chain that are drawn at once.
_MOVES = 2**12


def seconds(steps: int, trials: int) -> float:
    """Roughly how long walking takes."""
    return steps * min(trials * 3e-8, 4e-6 + trials * 2e-8)


def _are_few(trials: int, length: int) -> bool:
    """Whether joining each walk together from segments is the quicker way."""
    return trials < min(_BATCH / 2, 1.5 * math.sqrt(length))


class Walker:
    """Walker's alias tables, for all rows of a transition matrix.

    Each row is cut into equally likely cells. A cell yields its own state with
    probability `keep`, and otherwise one other state, its alias.
    """

    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.n_states = matrix, len(matrix)
        self.width = width = int(np.count_nonzero(matrix, axis=1).max())
        order = np.argsort(matrix, axis=1, kind="stable")[:, -width:]
        mass = width * np.take_along_axis(matrix, order, axis=1).ravel()
        own = order.ravel()
        self.keep, alias = np.ones(len(own)), own.copy()

        # The heaviest cell fills up the lightest, until it needs filling itself.
        low = width * np.arange(self.n_states)
        high = low + width - 1
        for _ in range(width - 1):
            spent = mass[high] < 1
            cell = np.where(spent, high, low)
            low, high = low + ~spent, high - spent
            self.keep[cell], alias[cell] = mass[cell], own[high]
            mass[high] -= 1 - mass[cell]
        self.outcomes = np.column_stack([own, alias]).astype(np.int16).ravel()

    def path(
        self, length: int, start: int, trials: int, rng: np.random.Generator
    ) -> Counts:
        """The states of each walk, one walk to a row."""
        states = np.empty((trials, length), np.int64)
        for walks, time, block in self._blocks(length, start, trials, rng):
            states[walks, time : time + len(block)] = block.T
        return states

    def visits(
        self, length: int, start: int, trials: int, rng: np.random.Generator
    ) -> Counts:
        """Each walk's number of visits to each state."""
        counts = np.zeros((trials, self.n_states), np.int64)
        for walks, _, block in self._blocks(length, start, trials, rng):
            cells = block + self.n_states * np.arange(block.shape[1])
            np.add.at(counts[walks].reshape(-1), cells.ravel(), 1)
        return counts

    def _blocks(
        self, length: int, start: int, trials: int, rng: np.random.Generator
    ) -> Iterator[tuple[slice, int, Counts]]:
        """Some of the walks, a time, and their states from then on, a time to a row."""
        if length == 0:
            return
        if _are_few(trials, length):
            yield from self._lone_blocks(length, start, trials, rng)
            return
        for first in range(0, trials, 4 * _BATCH):
            size = min(4 * _BATCH, trials - first)
            walks, block = slice(first, first + size), np.full((1, size), start)
            yield walks, 0, block
            for time in range(1, length, _BLOCK // size):
                block = self.advance(block[-1], min(_BLOCK // size, length - time), rng)
                yield walks, time, block

    def _lone_blocks(
        self, length: int, start: int, trials: int, rng: np.random.Generator
    ) -> Iterator[tuple[slice, int, Counts]]:
        """The same, one walk at a time. A sticky chain's rests are drawn whole."""
        mover, leaving = self._moves
        demand = length * trials * (leaving.mean() if mover else 1)
        stock = _Stock(mover or self, min(_SEGMENT, math.isqrt(length)), demand, rng)
        for walk in range(trials):
            time, state = 0, start
            while left := length - time:
                ahead = stock.advance(state, min(left, _MOVES if mover else _BLOCK))
                states, state = np.append(state, ahead[:-1]), int(ahead[-1])
                blocks = _rested(states, leaving, left, rng) if mover else [states]
                for block in blocks:
                    yield slice(walk, walk + 1), time, block[:, None]
                    time += len(block)

    @cached_property
    def _moves(self) -> tuple["Walker | None", Floats]:
        """A sticky chain without its rests, and the chance that each rest ends."""
        moves = self.matrix - np.diag(self.matrix.diagonal())
        moves += np.diag(~moves.any(axis=1))  # an absorbing state moves to itself
        leaving = np.minimum(1, moves.sum(axis=1))
        is_sticky = leaving.min() < 1 / 3
        return Walker(moves / leaving[:, None]) if is_sticky else None, leaving

    def advance(self, states: Counts, steps: int, rng: np.random.Generator) -> Counts:
        """The next states of independent walks from `states`, a time to a row."""
        coins = rng.random((steps, len(states)))
        coins *= self.width
        block = coins.astype(np.int64)
        coins -= block
        for cells, coin in zip(block, coins, strict=True):
            cells += states * self.width
            cells[:] = self.outcomes[2 * cells + (coin >= self.keep[cells])]
            states = cells
        return block


def _rested(
    states: Counts, leaving: Floats, most: int, rng: np.random.Generator
) -> Iterator[Counts]:
    """Blocks in which each state lasts a geometric time, up to `most` in all."""
    ends = np.minimum(rng.geometric(leaving[states]), most).cumsum().clip(max=most)
    for time in range(0, ends[-1], _BLOCK):
        yield states.repeat(np.diff(ends.clip(time, time + _BLOCK), prepend=time))


class _Stock:
    """Short walks, drawn side by side and then joined into one long walk.

    Each state has a linked list of slots, whose segments start there. A segment
    is chosen by its start alone and is used once, so the joined walk is exact.
    """

    def __init__(
        self, walker: Walker, steps: int, demand: float, rng: np.random.Generator
    ) -> None:
        """Stock segments of that many steps, for about `demand` steps in all."""
        self.walker, self.steps, self.rng = walker, steps, rng
        # A slow chain may wander anywhere, so every state gets an equal share.
        self.share = 1 + int(min(demand / steps / walker.n_states, _MOST_SHARE))
        most = self.share * walker.n_states + _SPARE_SLOTS
        self.segments = np.empty((most, steps), np.int16)
        self.owners, self.links = np.empty((2, most), np.int32)
        self.sizes, self.firsts = np.full((2, walker.n_states), [[0], [-1]])
        self.used: list[int] = []
        self._restock()

    def advance(self, state: int, steps: int) -> Counts:
        """The next states of one walk from `state`."""
        pieces, left = [], -(-steps // self.steps)
        ends, links = self.segments[:, -1].data, self.links.data
        while True:
            used, heads = [], self.heads
            for _ in range(left):
                if (slot := heads[state]) < 0:
                    break
                used.append(slot)
                heads[state], state = links[slot], ends[slot]
            pieces.append(self.segments.take(used, axis=0))
            self.used += used
            if not (left := left - len(used)):
                return np.concatenate(pieces).ravel()[:steps]
            self._restock()

    def _restock(self) -> None:
        """Draw the used segments afresh, and add slots if they ran out too soon."""
        stale = np.array(self.used, np.intp)
        hits = np.bincount(self.owners[stale], minlength=len(self.sizes))
        wanted = np.maximum(3 * hits * (len(stale) < _BATCH), self.share)
        if np.maximum(wanted, self.sizes).sum() > len(self.owners):
            self.sizes[:], self.firsts[:], stale = 0, -1, stale[:0]
        stale = np.append(stale, self._grow(wanted))
        for first in range(0, len(stale), 4 * _BATCH):
            some = stale[first : first + 4 * _BATCH]
            drawn = self.walker.advance(self.owners[some], self.steps, self.rng)
            self.segments[some] = drawn.T
        self.heads, self.used = self.firsts.tolist(), []

    def _grow(self, wanted: Counts) -> Counts:
        """Lengthen the lists that are shorter than wanted, and give the new slots."""
        short = np.flatnonzero(wanted > self.sizes)
        growth, taken = wanted[short] - self.sizes[short], self.sizes.sum()
        added: Counts = taken + np.arange(growth.sum())
        lasts = taken + growth.cumsum() - 1
        self.owners[added], self.links[added] = short.repeat(growth), added + 1
        self.links[lasts] = self.firsts[short]
        self.firsts[short], self.sizes[short] = lasts + 1 - growth, wanted[short]
        return added
