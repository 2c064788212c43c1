"""The sample size of learner W."""

from decimal import Context, Decimal

from noisypac import _checks
from noisypac.bounds._exact import round_up
from noisypac.concepts.clauses import n_clauses
from noisypac.concepts.shattering import sauer_bound


def kcnf(n: int, k: int, *, epsilon: float, delta: float, eta_b: float) -> int:
    """Examples enough for learner W, which is `rank_clauses` with the same `delta`.

    The size is ``2 (√(M S ln(3M/δ) / ε) + 2 √ln(3·2**M/δ))² / (ε (1-2η_b)²)``.
    There are M clauses, and every point falsifies ``S = Σ C(n, j)`` of them. It is
    also enough for any k-CNF formula that has no more disagreements than W's
    output. It is not enough for algorithm V′.

    It assumes that the target is a k-CNF formula, that the examples are
    independent, and that each label is flipped with one probability η ≤ `eta_b`.
    The arguments are those of `paper.kcnf`.

    Examples
    --------
    >>> f"{kcnf(10, 2, epsilon=0.1, delta=0.05, eta_b=0.2):.2e}"
    '6.01e+07'
    """
    return round_up(
        _size,
        n_clauses(n, k),
        sauer_bound(k, n) - 1,
        _checks.fraction("epsilon", epsilon),
        _checks.fraction("delta", delta),
        _checks.noise_bound(eta_b),
    )


def _size(
    clauses: Decimal, falsified: Decimal, epsilon: Decimal, delta: Decimal, eta: Decimal
) -> Decimal:
    ranking = clauses * falsified * _log(3 * clauses / delta) / epsilon
    choosing = clauses * _log(Decimal(2)) + _log(3 / delta)
    root = ranking.sqrt() + 2 * choosing.sqrt()
    return 2 * root**2 / (epsilon * (1 - 2 * eta) ** 2)


def _log(x: Decimal) -> Decimal:
    """The logarithm, rounded up to 40 digits. Thousands of digits would be slow."""
    context = Context(40)
    return context.next_plus(context.ln(x))
