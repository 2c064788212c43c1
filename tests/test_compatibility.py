"""Every name and call form in the reference of version 1.0.0 still works."""

import inspect
import pkgutil
from pathlib import Path

import pytest

import noisypac as pac

LINES = Path(__file__).with_name("names-1.0.0.txt").read_text().splitlines()


def parameters(function):
    found = inspect.signature(function).parameters
    return {name: p for name, p in found.items() if name != "self"}


def positional(found):
    return [name for name, p in found.items() if p.kind < p.VAR_POSITIONAL]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.partition("(")[0])
def test_a_documented_name_takes_the_same_arguments(line):
    name, _, signature = line.partition("(")
    thing = pkgutil.resolve_name(f"noisypac.{name}")
    if not signature:
        return
    old, new = parameters(eval(f"lambda {signature[:-1]}: None")), parameters(thing)
    assert set(old) <= set(new)
    assert positional(new)[: len(positional(old))] == positional(old)
    for key, p in new.items():
        if key in old:
            assert p.kind in (old[key].kind, p.POSITIONAL_OR_KEYWORD)
            assert old[key].default in (p.empty, ..., p.default)
        elif not key.startswith("_") and key != "prefix":  # only W makes a Ranking
            assert p.default is not p.empty or p.kind == p.VAR_POSITIONAL


def test_attributes_set_on_instances_remain():
    rare = pac.instances.RarePoints(5, 2, epsilon=0.1)
    assert {"clauses", "n_rare", "oracle"} <= set(dir(rare))
    rare = pac.instances.RareClauses(6, 2, epsilon=0.1, case=1)
    wanted = {"clauses", "target", "distribution", "correct", "important", "harmful"}
    assert wanted <= set(dir(rare))
    assert pac.Clauses(3, 2).starts == (0, 6, 18)
