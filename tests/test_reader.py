"""Every public call reads a column, and picks a frame's columns, in the same way."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import noisypac as pac
from noisypac import Clauses, FiniteClass, FiniteDistribution, MarkovChain, Sample
from noisypac.estimators import KCNFClassifier

N = 40
WORDS, BITS = ["dry", "wet"] * 20, [0, 1] * 20
ROWS = np.array([BITS, BITS]).T

#: Ways to hold a column, in which None marks the missing cell.
FORMS = {
    "list": list,
    "objects": lambda x: np.array(x, object),
    "masked": lambda x: np.ma.array(
        [v or x[0] for v in x], mask=[v is None for v in x]
    ),
    "pandas": pd.Series,
    "nullable": lambda x: pd.Series(x).convert_dtypes(),
    "categorical": pd.Categorical,
    "polars": pl.Series,
    "one column": lambda x: pl.DataFrame({"x": x}),
    "arrow": pa.array,
    "dictionary": lambda x: pa.chunked_array([pa.array(x).dictionary_encode()]),
    "null in the dictionary": lambda x: pa.array(x).dictionary_encode("encode"),
    "pandas dictionary": lambda x: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(x).dictionary_encode())
    ),
}

#: Calls on one column of classes, given the same as a clean list.
ON_CLASSES = {
    "predictions": lambda x, clean: pac.audit(x, clean, clean),
    "labels": lambda x, clean: pac.audit(clean, x, clean),
    "second": lambda x, clean: pac.audit_difference(clean, x, clean, clean),
    "ranking": lambda x, clean: pac.audit_ranking({0: x, 1: clean}, clean, clean),
    "budget": lambda x, clean: pac.checks_needed(x, clean, 0.5),
    "chain": lambda x, _: MarkovChain.fit(x).states,
    "memory": lambda x, clean: pac.certify_memory(x, states=clean[:2], delta=0.1).bound,
    "fit": lambda x, _: KCNFClassifier(1).fit(ROWS, x).predict(ROWS).tolist(),
    "score": lambda x, clean: KCNFClassifier(1).fit(ROWS, clean).score(ROWS, x),
}
ON_BITS = {
    "sample": lambda x, _: Sample.from_arrays(ROWS, x).positives.tolist(),
    "parity": lambda x, _: pac.best_parity(ROWS, x),
    "threshold": lambda x, clean: pac.best_threshold(x, clean).rule,
    "weights": lambda x, _: pac.label_weights(x, rates=None).tolist(),
}
CASES = [(name, WORDS) for name in ON_CLASSES]
CASES += [(name, BITS) for name in ON_CLASSES | ON_BITS]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def with_cell(clean, cell):
    return [*clean[:5], cell, *clean[6:]]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("name", "clean"), CASES)
def test_every_form_gives_one_result_and_shows_its_nulls(name, clean, form):
    call, form = (ON_CLASSES | ON_BITS)[name], FORMS[form]
    assert call(form(clean), clean) == call(clean, clean)
    with pytest.raises(ValueError, match=r"no missing entry, .*(row 5|\[5)"):
        call(form(with_cell(clean, None)), clean)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("clean", [WORDS, BITS])
def test_a_null_in_gold_is_an_unchecked_row(clean, form):
    plan = pac.plan_checks(N, 24, rng=0, drawn=np.arange(N) < 24)
    report = pac.audit(clean, clean, FORMS[form](clean[:24] + [None] * 16), plan=plan)
    assert (sum(report.checked), sum(report.mistakes)) == (24, 0)


@pytest.mark.parametrize("name", ON_CLASSES)
@pytest.mark.parametrize("cell", ["", " ", "Wet", "wet "])
def test_blank_text_and_twins_are_refused_by_the_index(name, cell):
    column = pd.Series(with_cell(WORDS, cell), range(100, 140))
    with pytest.raises(ValueError, match="row 105"):
        ON_CLASSES[name](column, WORDS)


@pytest.mark.parametrize(
    "cells",
    [list(ROWS), pl.Series(ROWS), pl.Series(ROWS.tolist()), pa.array([{"a": 1}] * N)],
)
def test_cells_that_hold_arrays_are_refused_and_not_taken_for_missing(cells):
    with pytest.raises(TypeError, match=r"hashable|one value in each cell"):
        pac.audit(BITS, BITS, cells)


def test_a_polars_column_of_arrays_serves_as_points():
    assert np.array_equal(Sample.from_arrays(pl.Series(ROWS), BITS).points, ROWS)


X = pd.DataFrame(np.random.default_rng(0).random((200, 4)) < 0.5, columns=[*"abcd"])
Y = X.b.to_numpy()
COLUMNS = FiniteClass(map(str, range(4)), lambda rows: rows.T)
ASK = partial(pac.learn_from_queries, tolerance=0.1, eta_b=0)

LEARNERS = {
    "consistent": partial(pac.consistent, COLUMNS),
    "minimum": partial(pac.minimum_disagreement, COLUMNS),
    "cost": partial(pac.minimum_cost, COLUMNS, rates=None),
    "conjunction": pac.best_conjunction,
    "elimination": pac.solve_parity,
    "transform": pac.best_parity,
    "BKW": partial(pac.bkw_parity, blocks=2, rng=0),
    "list": partial(ASK, partial(pac.query_decision_list, n=4)),
    "own learner": partial(
        ASK, lambda ask: np.vectorize(lambda x: x[1], signature="(n)->()")
    ),
    "halfspace": partial(pac.perspectron, steps=500, rng=0),
}
for family in Clauses(4, 1), Clauses(4, 1, names=[*"dcba"]):
    LEARNERS |= {
        f"{name} on {family.names[0]}": partial(learn, family, **options)
        for name, learn, options in [
            ("V", pac.eliminate_clauses, {}),
            ("V′", pac.screen_clauses, {"epsilon": 0.1, "eta_b": 0.1}),
            ("W", pac.rank_clauses, {"delta": 0.1}),
            ("U", pac.weigh_clauses, {"delta": 0.1, "rng": 0}),
            ("description", pac.shortest_description, {"rng": 0}),
        ]
    }


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch]
)
@pytest.mark.parametrize("learn", LEARNERS.values(), ids=LEARNERS)
def test_a_fitted_rule_picks_its_columns_by_name_or_refuses(learn, make):
    def frame(names):
        return make(X.assign(z=~X.b, note=None)[[*names]].to_dict("list"))

    for fit in learn(frame("abcd"), Y), learn(Sample.from_arrays(frame("abcd"), Y)):
        for rule in fit, fit.rule:
            assert np.array_equal(rule(frame(["note", *"zdabc"])), Y)
            assert Sample.from_arrays(frame("zdabc"), Y).disagreements(rule) == 0
            assert np.array_equal(
                FiniteClass.from_rules({"": rule})(frame("dabc")), [Y]
            )
            law = FiniteDistribution(frame("dabc"))
            assert pac.NoisyOracle(law, lambda x: x[:, 2], eta=0).error(rule) == 0
            with pytest.raises(ValueError, match=r"named each of \['b'\]"):
                rule(frame("azcd"))
            with pytest.raises(ValueError, match="each of the 4 variables"):
                rule(np.ones((3, 5), bool))


def test_the_classifier_reads_the_names_in_a_record_batch():
    model = KCNFClassifier(1).fit(pa.record_batch(X), Y)
    assert "b" in model.rule_.split()
    assert np.array_equal(model.predict(pa.record_batch(X[[*"dabc"]])), Y)


def test_a_threshold_remembers_its_column():
    fit = pac.best_threshold(X[["b"]], Y)
    assert np.array_equal(fit(X), Y)
    with pytest.raises(ValueError, match=r"named each of \['b'\]"):
        fit(X[["a"]])


def test_named_clauses_read_the_columns_of_their_names():
    with pytest.raises(ValueError, match=r"named each of \['B', 'A', 'C', 'D'\]"):
        pac.eliminate_clauses(Clauses(4, 1, names=[*"BACD"]), X, Y)
    assert str(pac.eliminate_clauses(Clauses(2, 1, names=[*"ba"]), X, Y)) == "b"
    numbered = X.set_axis(["x4", "x3", "x2", "x1"], axis=1)
    assert str(pac.eliminate_clauses(Clauses(4, 1), numbered, Y)) == "x3"
    assert np.array_equal(Clauses(4, 1).formula("x3")(numbered), Y)


def test_columns_that_were_named_by_numbers_are_not_read_by_position():
    fit = pac.best_parity(X[["a", "b"]].set_axis([1, 2], axis=1), Y)
    with pytest.raises(ValueError, match=r"named each of \['2'\]"):
        fit(X[["a", "b"]].set_axis([0, 1], axis=1))


def test_a_sample_keeps_its_names_through_a_pickle():
    sample = pickle.loads(pickle.dumps(Sample.from_arrays(X[[*"dabc"]], Y)))
    assert sample.disagreements(pac.best_parity(X, Y)) == 0
    assert repr(sample.points) == repr(X[[*"dabc"]].to_numpy())
    assert type(sample.points.sum()) is np.int64


# The user's own rules may read any number.
BAD_CELLS = [(name, np.nan) for name in LEARNERS]
BAD_CELLS += [(name, np.inf) for name in [*LEARNERS][3:] if name != "own learner"]


@pytest.mark.parametrize(("name", "cell"), BAD_CELLS)
def test_a_bad_cell_is_named_by_the_index_and_the_header(name, cell):
    frame = X.astype(float)
    frame.loc[5, "c"] = cell
    with pytest.raises(ValueError, match=r"\['c'\].* row 5|row 5 of .*\['c'\]"):
        LEARNERS[name](frame[::-1], Y)
