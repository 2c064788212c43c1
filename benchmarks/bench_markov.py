"""Paths and visits of a Markov chain, beside QuantEcon's compiled walk."""

import subprocess
import sys

import numpy as np
import quantecon

from benchmarks.harness import compare
from noisypac import MarkovChain
from noisypac.instances import chains

TRIALS, STEPS = 1000, 10_000


def random_chains(n_states):
    """One chain in both libraries, with QuantEcon's walk compiled already."""
    weights = np.linspace(0.5, 1.5, n_states)  # so that π is far from uniform
    P = np.random.default_rng(n_states).dirichlet(weights, n_states)
    peer = quantecon.MarkovChain(P)
    peer.simulate_indices(2, init=0)
    return MarkovChain(P), peer


def same_shares(ours, theirs):
    """Whether two tables of visits agree, to within eight standard deviations."""
    a, b = np.atleast_2d(ours).sum(axis=0), np.atleast_2d(theirs).sum(axis=0)
    return a.sum() == b.sum() and np.all(np.abs(a - b) < 8 * np.sqrt(a + b))


def same_paths(ours, theirs):
    visits = np.bincount(ours.ravel()), np.bincount(theirs.ravel())
    return ours.shape == theirs.shape and same_shares(*visits)


def one_long_path(n_states):
    chain, peer = random_chains(n_states)
    return compare(
        f"Visits of one path: {n_states} states, 10⁸ steps",
        lambda: chain.visit_counts(10**8, start=0, rng=1),
        "QuantEcon and bincount",
        lambda: np.bincount(peer.simulate_indices(10**8, init=0, random_state=2)),
        same=same_shares,
    )


def walks(n_states, steps, trials):
    chain, peer = random_chains(n_states)
    return compare(
        f"Paths: {n_states:,} states, {trials:,} of {steps:,} steps",
        lambda: chain.path(steps, start=0, rng=1, trials=trials),
        "QuantEcon",
        lambda: peer.simulate_indices(steps, init=0, num_reps=trials, random_state=2),
        same=same_paths,
    )


def slow_paths(name, chain, steps=10**6, trials=1):
    peer = quantecon.MarkovChain(chain.transition_matrix.copy())
    peer.simulate_indices(2, init=0)

    def rests_and_moves(paths):
        return np.bincount(np.diff(paths).ravel() != 0)

    return compare(
        f"Paths: {name}, {trials:,} of {steps:,} steps",
        lambda: chain.path(steps, start=0, rng=1, trials=trials),
        "QuantEcon",
        lambda: peer.simulate_indices(steps, init=0, num_reps=trials, random_state=2),
        same=lambda *paths: same_shares(*map(rests_and_moves, paths)),
    )


def in_a_new_process(module, call):
    script = (
        f"import numpy as np, {module}\n"
        "P = np.random.default_rng(0).dirichlet(np.linspace(0.5, 1.5, 1000), 1000)\n"
        f"print(*np.bincount({module}.MarkovChain(P).{call}.ravel()))"
    )
    return np.array(
        subprocess.check_output([sys.executable, "-c", script]).split(), int
    )


def comparisons():
    yield one_long_path(16)
    yield one_long_path(64)

    chain, peer = random_chains(1000)

    def their_visits():
        paths = peer.simulate_indices(STEPS, init=0, num_reps=TRIALS, random_state=2)
        return [np.bincount(path, minlength=1000) for path in paths]

    yield compare(
        f"Visits of {TRIALS:,} paths: 1,000 states, {STEPS:,} steps",
        lambda: chain.visit_counts(STEPS, start=0, rng=1, trials=TRIALS),
        "QuantEcon and bincount",
        their_visits,
        same=same_shares,
    )
    yield walks(1000, STEPS, TRIALS)
    yield compare(
        "The same in a new process, with imports and compilation",
        lambda: in_a_new_process(
            "noisypac", f"path({STEPS}, start=0, rng=1, trials={TRIALS})"
        ),
        "QuantEcon",
        lambda: in_a_new_process(
            "quantecon", f"simulate_indices({STEPS}, init=0, num_reps={TRIALS})"
        ),
        same=same_shares,
    )
    yield walks(16, STEPS, TRIALS)
    yield walks(1000, 10**6, 1)
    yield walks(16, 10**6, 1)
    sticky = chains.sticky(np.full(1000, 0.001), stay=0.999)
    yield slow_paths("1,000 very sticky states", sticky)
    cycle = chains.lazy_cycle(1000)
    for steps, trials in (STEPS, TRIALS), (10**6, 1), (STEPS, 1):
        yield slow_paths("a lazy cycle of 1,000 states", cycle, steps, trials)
    yield slow_paths("a lazy cycle of 4,000 states", chains.lazy_cycle(4000))
