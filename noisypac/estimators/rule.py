"""A rule, and the table of codes that it reads.

A rule is an "or" of terms, each an "and" of conditions. That is the negation of a CNF
formula: a term is true exactly where a clause is false.
"""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from noisypac._util.blocks import blocks
from noisypac._util.types import Bools, Floats, Ints
from noisypac.estimators.encoding import Feature


class Question(NamedTuple):
    """Is the code at least `cut`? Or, if there are `members`, is it one of them?"""

    column: int
    cut: int = 0
    missing: bool = False  # what a missing cell answers to a cut
    members: tuple[int, ...] = ()


class Condition(NamedTuple):
    """That a question has this answer."""

    question: Question
    answer: bool


Term: TypeAlias = frozenset[Condition]
Terms: TypeAlias = frozenset[Term]


def in_order(terms: Terms) -> list[Term]:
    return sorted(terms, key=sorted)


class TableRule(NamedTuple):
    """Give `label` where any term holds, and the other label elsewhere."""

    terms: Terms
    label: bool

    @property
    def questions(self) -> list[Question]:
        return sorted({c.question for term in self.terms for c in term})

    @property
    def length(self) -> int:
        """The number of thresholds and categories that it names."""
        return sum(len(q.members) or 1 for term in self.terms for q, _ in term)

    def given(self, question: Question, answer: bool) -> Terms:
        """What is left of the terms, once a question is known to have this answer."""
        true, false = Condition(question, answer), Condition(question, not answer)
        return frozenset(term - {true} for term in self.terms if false not in term)

    def replace(self, swaps: dict[Condition, Condition]) -> "TableRule":
        terms = (frozenset(swaps.get(c, c) for c in term) for term in self.terms)
        return TableRule(frozenset(terms), self.label)

    def for_positive(self, k: int) -> "TableRule":
        """The same rule for the label True, if De Morgan's laws make it no longer."""
        denials = [Condition(q, not a) for term in self.terms for q, a in term]
        if not self.label and len(self.terms) == 1:
            return TableRule(frozenset(frozenset([c]) for c in denials), True)
        if not self.label and 0 < len(self.terms) == len(denials) <= k:
            return TableRule(frozenset([frozenset(denials)]), True)
        return self


class Rows:
    """Columns of codes, each under its position in the user's table."""

    def __init__(
        self, features: dict[int, Feature], codes: dict[int, Ints], length: int
    ) -> None:
        self.features, self.codes, self.length = features, codes, length
        self.holds = lru_cache(256)(self._holds)
        self.any_of = lru_cache(16)(self._any_of)

    def answers(self, question: Question) -> Bools:
        codes, feature = self.codes[question.column], self.features[question.column]
        if question.members:
            return np.isin(codes, question.members)
        if feature.gaps and not question.missing:
            return (codes >= question.cut) & (codes < feature.size)
        return codes >= question.cut

    def _holds(self, condition: Condition) -> Bools:
        return np.equal(self.answers(condition.question), condition.answer)

    def all_of(self, term: Term) -> Bools:
        rows = np.ones(self.length, bool)
        for condition in term:
            rows &= self.holds(condition)
        return rows

    def _any_of(self, terms: Terms) -> Bools:
        rows = np.zeros(self.length, bool)
        for term in terms:
            rows |= self.all_of(term)
        return rows

    def says(self, rule: TableRule) -> Bools:
        return np.equal(self.any_of(rule.terms), rule.label)

    def affirm(self, rule: TableRule) -> TableRule:
        """Of two categories, ask for the one that is meant: "= no" and not "≠ yes"."""
        pairs = [q for q in rule.questions if self.features[q.column].is_pair]
        return rule.replace(
            {
                Condition(q, a): Condition(Question(q.column, members=(int(a),)), True)
                for q in pairs
                for a in (False, True)
            }
        )


class Table(Rows):
    """Rows with a label and a weight each."""

    def __init__(
        self,
        features: dict[int, Feature],
        codes: dict[int, Ints],
        labels: Bools,
        weights: Floats,
    ) -> None:
        super().__init__(features, codes, len(labels))
        self.labels, self.weights = labels, weights
        self._by_label = np.array([weights * ~labels, weights * labels])
        self._is_unweighted = bool(np.all(weights == 1))
        self.totals = self.tally(weights > 0)

    def take(self, rows: Ints, weights: Floats) -> "Table":
        """Some of the rows with new weights, and with questions at the old prices."""
        codes = {i: column[rows] for i, column in self.codes.items()}
        return Table(self.features, codes, self.labels[rows], weights)

    def tally(self, rows: Bools) -> Floats:
        """The weight of the negative and of the positive labels in these rows."""
        return self._by_label @ rows

    def places(self, *bins: NDArray[np.integer]) -> NDArray[np.integer]:
        """For each row, twice each of its `bins` plus its label, for `histogram`."""
        return np.ascontiguousarray((2 * np.array(bins) + self.labels).T)

    def histogram(self, places: NDArray[np.integer], rows: Ints, size: int) -> Floats:
        """The `tally` of each bin in these rows, with shape (size, 2)."""
        counts, width = np.zeros(2 * size), places.shape[1]
        for block in blocks(len(rows), width, max(2**16, 4 * size)):
            some = rows[block]
            weights = None if self._is_unweighted else self.weights[some].repeat(width)
            counts += np.bincount(places.take(some, 0).ravel(), weights, 2 * size)
        return counts.reshape(size, 2)
