"""The best conjunction, beside two general solvers."""

from functools import partial

import networkx as nx
import numpy as np
from ortools.sat.python import cp_model
from scipy import optimize, sparse

from benchmarks.harness import Comparison, compare, timed
from noisypac import IndependentBits, NoisyOracle, best_conjunction
from noisypac.instances import vertex_cover_sample

PEER_SECONDS, SAMPLES = 8, 3

# Variables, examples, the chance of a 1, the target's length, and the noise rate.
NOISY = [
    (20, 500, 0.5, 3, 0.1),
    (20, 500, 0.5, 3, 0.2),
    (20, 500, 0.8, 4, 0.2),
    (40, 2000, 0.5, 3, 0.2),
    (60, 500, 0.5, 3, 0.2),
    (60, 5000, 0.5, 3, 0.2),
    (60, 5000, 0.9, 5, 0.2),
    (60, 5000, 0.8, 3, 0.3),
    # A target that is seldom true, and rows so full that they suit HiGHS.
    (60, 500, 0.5, 6, 0.1),
    (20, 500, 0.95, 5, 0.2),
    (60, 500, 0.95, 8, 0.2),
    (200, 1000, 0.99, 10, 0.2),
    (60, 5000, 0.95, 8, 0.2),
]
GRAPHS = {
    "the karate club": nx.karate_club_graph(),
    "Les Misérables": nx.les_miserables_graph(),
    "a 12 × 12 grid": nx.grid_2d_graph(12, 12),
    "a random cubic graph on 100 vertices": nx.random_regular_graph(3, 100, seed=0),
    "a random graph with 50 vertices, 250 edges": nx.gnm_random_graph(50, 250, seed=0),
}


def merged(X, y):
    """The zeros and the copies of the distinct positive and negative rows."""
    return [np.unique(~rows, axis=0, return_counts=True) for rows in (X[y], X[~y])]


def highs(X, y):
    """The fewest disagreements found, and whether they are proved fewest."""
    (positive, plus), (negative, minus) = merged(X, y)
    n = X.shape[1]
    row, zero = np.nonzero(positive)
    x, lost = (sparse.eye_array(size, format="csr") for size in (n, len(plus)))
    matrix = sparse.block_array(
        [
            [-x[zero], lost[row], None],
            [sparse.csr_array(negative * 1.0), None, sparse.eye_array(len(minus))],
        ]
    )
    result = optimize.milp(
        np.concatenate([np.zeros(n), plus, minus]),
        integrality=np.arange(matrix.shape[1]) < n,
        bounds=(0, 1),
        constraints=(matrix, np.repeat([0, 1], [len(row), len(minus)]), np.inf),
        options={"time_limit": PEER_SECONDS},
    )
    return len(y) if result.x is None else round(result.fun), result.status == 0


def cp_sat(X, y):
    """The same, from clauses."""
    (positive, plus), (negative, minus) = merged(X, y)
    model = cp_model.CpModel()
    x = [model.new_bool_var("") for _ in X.T]
    wrong = [model.new_bool_var("") for _ in range(len(plus) + len(minus))]
    for zeros, lost in zip(positive, wrong, strict=False):
        model.add_bool_and(~x[j] for j in np.flatnonzero(zeros)).only_enforce_if(~lost)
    for zeros, missed in zip(negative, wrong[len(plus) :], strict=True):
        model.add_bool_or(missed, *(x[j] for j in np.flatnonzero(zeros)))
    model.minimize(cp_model.LinearExpr.weighted_sum(wrong, [*plus, *minus]))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = PEER_SECONDS
    status = solver.solve(model)
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    fewest = round(solver.objective_value) if found else len(y)
    return fewest, status == cp_model.OPTIMAL


class Unfinished(Comparison):
    """A comparison in which the peer sometimes ran out of time."""

    def __str__(self):
        start, _, ratio = super().__str__().rpartition(" | ")
        return f"{start} | at least {ratio}"


def on_noisy_rows(n, m, p, k, eta):
    """The mean times on a few samples, against the faster solver on each."""
    oracle = NoisyOracle(IndependentBits([p] * n), lambda x: x[:, :k].all(1), eta=eta)
    runs = [one_sample(*oracle.examples(m, rng=seed)) for seed in range(SAMPLES)]
    ours, theirs, proved, names = zip(*runs, strict=True)
    kind = Comparison if all(proved) else Unfinished
    work = f"Best conjunction: n = {n}, m = {m:,}, {p:.0%} ones, {k} needed, η = {eta}"
    return kind(work, " or ".join(sorted(set(names))), np.mean(ours), np.mean(theirs))


def one_sample(X, y):
    """Our time, and the faster solver's time, whether it finished, and its name."""
    best, ours = timed(partial(best_conjunction, X, y))
    assert best.optimal
    runs = []
    for name, peer in {"HiGHS": highs, "CP-SAT": cp_sat}.items():
        (fewest, proved), seconds = timed(partial(peer, X, y), budget=0.3)
        assert fewest == best.disagreements if proved else fewest >= best.disagreements
        runs.append((seconds, proved, name))
    return ours, *min(runs)


def on_a_graph(name, graph):
    X, y = vertex_cover_sample(graph.nodes, graph.edges)
    ends = nx.incidence_matrix(graph).T
    return compare(
        f"Best conjunction: the vertex-cover sample of {name}",
        lambda: best_conjunction(X, y),
        "HiGHS on the graph itself",
        lambda: optimize.milp(
            np.ones(len(graph)),
            integrality=1,
            bounds=(0, 1),
            constraints=(ends, 1, np.inf),
        ),
        same=lambda a, b: a.optimal and a.disagreements == round(b.fun),
    )


def comparisons():
    for setting in NOISY:
        yield on_noisy_rows(*setting)
    for name, graph in GRAPHS.items():
        yield on_a_graph(name, graph)
