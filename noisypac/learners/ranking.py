"""Learner W, which ranks the clauses and keeps the best first part of the list."""

import math
from dataclasses import dataclass

import numpy as np

from noisypac import _checks
from noisypac._bitsets import (
    Bitsets,
    all_false,
    false_literals,
    is_listed,
    pack,
    unpack,
)
from noisypac._types import Counts, Floats
from noisypac.concepts.clauses import CNF, Clauses, Ints, assignments
from noisypac.learners.falsified import clause_counts
from noisypac.sample import Sample

# The machine words in a block of clauses, few enough to stay in cache.
_BLOCK = 2**17


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The output of learner W, and its working.

    For a batch of samples, each field has one row to a trial.

    Attributes
    ----------
    formula : CNF
        The output. Its method `CNF.simplified` makes it easier to read.
    scores : ndarray, shape (M,)
        Each clause's score, which is minus infinity if nothing falsifies it.
    order : ndarray, shape (M,)
        The numbers of the clauses, from the lowest score to the highest.
    disagreements : ndarray, shape (M + 1,)
        Entry j counts the examples that the first j clauses, taken as a
        formula, contradict.
    """

    formula: CNF
    scores: Floats
    order: Ints
    disagreements: Counts

    def __repr__(self) -> str:
        if self.order.ndim == 2:
            return f"Ranking({self.formula!r})"
        return f"Ranking({self.formula!r}, {self.disagreements.min():,} disagreements)"


def rank_clauses(clauses: Clauses, sample: Sample, *, delta: float) -> Ranking:
    """Learner W: sort the clauses, and keep the prefix with the fewest disagreements.

    The score of a clause is ``Z₀₊/Z₀ - √(ln(3M/δ) / (2Z₀))``, in the terms of
    `clause_counts`. Equal scores keep the order of `clauses`, and the shortest
    of the best prefixes is the output.

    If the target is a k-CNF formula and every label is flipped with one
    probability below 1/2, then `bounds.sharp.kcnf` examples make the output good
    with probability at least ``1 - delta``. The learner needs no bound on the
    noise and no tolerance.

    Parameters
    ----------
    clauses : Clauses
        The M clauses to choose from.
    sample : Sample
        Its points are rows of bits. A batch has the limit of `clause_counts`.
    delta : float
        The probability allowed for the output to be bad.

    Examples
    --------
    >>> points = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> sample = Sample(points, positives=[2, 2, 8, 8], negatives=[8, 8, 2, 2])
    >>> found = rank_clauses(Clauses(2, 1), sample, delta=0.05)
    >>> found, found.disagreements
    (Ranking(CNF(x1), 8 disagreements), array([20,  8, 14, 20, 20]))
    """
    level = math.log(3 * len(clauses)) - math.log(_checks.fraction("delta", delta))
    counts = clause_counts(clauses, sample)
    falsified = counts.falsified.astype(float)
    widths = np.sqrt(level / (2 * np.maximum(falsified, 1)))
    scores = np.where(falsified > 0, counts.h - widths, -np.inf)
    order = np.argsort(scores, axis=-1, kind="stable")

    unseen = int((falsified == 0).sum(axis=-1).min(initial=len(clauses)))
    wrong = _prefix_disagreements(clauses, sample, order, unseen)
    kept = np.arange(len(clauses)) < wrong.argmin(axis=-1, keepdims=True)
    chosen = np.empty_like(kept)
    np.put_along_axis(chosen, order, kept, axis=-1)
    return Ranking(CNF(clauses, chosen), scores, order, wrong)


def _prefix_disagreements(
    clauses: Clauses, sample: Sample, order: Ints, start: int
) -> Counts:
    """F for each prefix in each trial, if the first `start` clauses reject nothing.

    A point's prediction changes once, at the first clause that it falsifies. We
    go down the list with 64 points to a word, and drop the words that are done.
    """
    rows = assignments(sample.points, clauses.n)
    plus, minus = sample.positives, sample.negatives
    if listed := is_listed(plus, minus):
        sets = Bitsets(rows, plus, minus)
        false, accepted, gain = sets.false, sets.false[:1].copy(), sets.margins
    else:
        gain = np.atleast_2d(plus - minus)
        false, accepted = false_literals(pack(rows)), pack((gain != 0).T)
    orders = np.atleast_2d(order)
    steps = np.zeros((len(orders), len(clauses) + 1), np.result_type(plus, minus))
    steps[:, 0] = minus.sum(axis=-1)

    words, length = np.arange(accepted.shape[1]), 32
    while (live := accepted.any(axis=0)).any():
        if live.mean() < 0.75:
            false, accepted = false.compress(live, 1), accepted.compress(live, 1)
            words = words[live]
        length = min(2 * length, _BLOCK // accepted.size + 1)
        block = orders[:, start : start + length]
        vetoes = all_false(false, clauses.literals(block).reshape(*block.shape, -1))
        added = steps[:, start + 1 : start + 1 + length]

        rejected = np.bitwise_or.reduce(vetoes, axis=1) & accepted
        trial, word = np.nonzero(rejected)
        fresh = np.bitwise_or.accumulate(vetoes[trial, :, word], axis=1)
        fresh &= rejected[trial, word, None]
        fresh[:, 1:] ^= fresh[:, :-1]
        if listed:  # the bits of a word are all worth the same
            added[0] = gain[words[word]] @ np.bitwise_count(fresh)
        else:
            hit, place = np.nonzero(fresh)
            which, bit = np.divmod(np.flatnonzero(unpack(fresh[hit, place])), 64)
            trial, point = trial[hit][which], 64 * words[word[hit]][which] + bit
            np.add.at(added, (trial, place[which]), gain[trial, point])

        accepted ^= rejected
        start += length
    return steps.cumsum(axis=1).reshape(*order.shape[:-1], -1)
