"""The search for the best conjunction, and its choice among three methods."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from noisypac import _checks
from noisypac._types import Bools
from noisypac.learners.conjunction._branching import Branching
from noisypac.learners.conjunction._covering import as_covering, has_few_zeros
from noisypac.learners.conjunction._relaxing import UPDATES, relax, update_work
from noisypac.learners.conjunction._result import BestConjunction, Incumbent, bit_table
from noisypac.sample import Sample

# Up to this many variables, branching alone is quick.
_FEW_VARIABLES = 12
# A covering problem with more entries than this goes straight to the solver.
_FEW_ENTRIES = 2**15
# The most zeros for the relaxation, and the most at which it may go first.
_MANY_ZEROS, _FEW_ZEROS = 2 * 10**6, 10**5


def best_conjunction(
    X: ArrayLike, y: ArrayLike, *, time_limit: float = 60
) -> BestConjunction:
    """Find a monotone conjunction that contradicts the fewest examples.

    The problem is NP-hard (Angluin and Laird 1988, Theorem 4), so some samples
    will exhaust any time limit. The result is then the best conjunction found
    so far, and its field ``optimal`` is false.

    Parameters
    ----------
    X : array_like, shape (m, n)
        The points, as 0 and 1 or as Booleans. To allow negated variables, append
        the negated columns.
    y : array_like, shape (m,)
        The labels: False and True, 0 and 1, or -1 and 1.
    time_limit : float, optional
        Seconds from the call until the search stops, or ``math.inf``. The data is
        read in full however short the limit is.

    Returns
    -------
    BestConjunction

    Notes
    -----
    The method is branch and bound on sets of examples held as bits. On rows that
    are mostly ones, it takes turns with a search that is bounded by the linear
    relaxation. A sample with very few zeros is close to a covering problem, and goes
    to SciPy's solver ``milp`` unless those searches soon finish. Should that solver
    overrun, the call still returns on time, and the solver stops soon after in a
    thread of its own. At the end, variables that save no disagreement are dropped.

    The work is slight when one short conjunction stands out from the noise. It
    grows exponentially when many long ones do about equally well.

    Examples
    --------
    >>> X = [[1, 1, 0], [1, 1, 1], [1, 0, 1], [0, 1, 1], [0, 0, 1]]
    >>> best = best_conjunction(X, [1, 1, 0, 0, 1])
    >>> best.variables, best.disagreements, best.optimal
    ((0, 1), 1, True)
    >>> best([[1, 1, 0], [0, 1, 1]])
    array([ True, False])
    """
    seconds = _checks.within("time_limit", time_limit, 0, math.inf, "(]")
    deadline = time.monotonic() + seconds
    sample = Sample.from_arrays(bit_table(X), y)
    return _search(sample.points, sample.positives > 0, deadline)


def _search(X: Bools, y: Bools, deadline: float) -> BestConjunction:
    """Choose the method. The choice rests on work done, and never on the clock."""
    best = Incumbent((), len(y) - int(np.count_nonzero(y)))
    n, zeros = X.shape[1], X.size - int(np.count_nonzero(X))
    work: dict[Iterator[float], float] = {iter(Branching(X, y, best)): 0}
    if 0 < zeros <= min(10 * len(X), X.size / 6, _MANY_ZEROS):
        first = n > _FEW_VARIABLES and zeros <= min(5 * len(X), X.size / 8, _FEW_ZEROS)
        lead = UPDATES * update_work(zeros)
        work[relax(X, y, best)] = -lead if first else 200 + lead

    # The solver suits samples in which each variable has a price of its own. It can
    # also take a sparse problem apart, which the searches cannot.
    is_sparse = zeros <= 8 * n
    if n > _FEW_VARIABLES and (is_sparse or has_few_zeros(X[y])):
        if X.size <= _FEW_ENTRIES and _race(work, deadline, 500):
            return best.result(X, y, optimal=True)
        covering = as_covering(X, y)
        priced = covering and has_few_zeros(~covering.positive)
        if covering and (priced or is_sparse):
            if not priced and _race(work, deadline, 10**5):
                return best.result(X, y, optimal=True)
            solved = covering.solve(deadline)
            if not solved.optimal and best.disagreements < solved.disagreements:
                return best.result(X, y, optimal=False)
            return replace(solved, nodes=best.nodes + solved.nodes)
    return best.result(X, y, optimal=_race(work, deadline, math.inf))


def _race(work: dict[Iterator[float], float], deadline: float, most: float) -> bool:
    """Advance the search that has done the least work, and say if one has finished."""
    while work[search := min(work, key=work.__getitem__)] < most:
        if (done := next(search, None)) is None:
            return True
        work[search] += done
        if time.monotonic() > deadline:
            break
    return False
