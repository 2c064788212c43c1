"""Each kind of column, as users really have it."""

import io
import pickle
import re
import uuid
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from noisypac.estimators import ColumnWarning, KCNFClassifier

pytestmark = pytest.mark.filterwarnings("error")

N = 1200
rng = np.random.default_rng(0)
NOISE = pd.DataFrame({"z": rng.random(N)})
DAYS = pd.Series(pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 900, N), "D"))
WAITS = pd.Series(pd.to_timedelta(rng.integers(0, 6000, N), "min"))
MASSES = pd.Series(rng.integers(50_000, 90_000, N))
SIZES = ["small", "medium", "large", "huge"]
SIZE = pd.Series(pd.Categorical(rng.choice(SIZES, N), SIZES, ordered=True))


def learn(X, y):
    """A model that reproduces the labels, and its conditions."""
    model = KCNFClassifier(random_state=0).fit(X, np.asarray(y))
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), y)
    return model, model.rule_table_["condition"][:-1]


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X,
        lambda X: X.astype({"day": "M8[ns]"}),
        lambda X: X.astype({"day": "M8[s]"}),
        lambda X: X.astype({"day": object}),
        lambda X: X.assign(day=X.day.dt.date),
        lambda X: X.assign(day=X.day.dt.tz_localize("Asia/Tokyo")),
        lambda X: pl.from_pandas(X).cast({"day": pl.Date}),
        pa.Table.from_pandas,
    ],
)
def test_dates_are_compared_and_printed_as_dates(form):
    X = form(NOISE.assign(day=DAYS))
    assert learn(X, DAYS >= "2021-09-01")[1] == ["day ≥ 2021-09-01"]


MOMENTS = NOISE.assign(at=(pd.Timestamp("2020") + WAITS).dt.tz_localize("Asia/Tokyo"))
LATE = pd.Timedelta(hours=81) <= WAITS


def through_csv(X, **options):
    return pd.read_csv(io.StringIO(X.to_csv(index=False)), **options)


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X,
        lambda X: X.astype(object),
        lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
        pa.Table.from_pandas,
        through_csv,
        pl.from_pandas,
        lambda X: pl.read_csv(pl.from_pandas(X).write_csv().encode()),
    ],
)
@pytest.mark.parametrize("zone", ["Asia/Tokyo", "UTC", "America/Lima"])
def test_a_moment_is_the_same_in_every_time_zone(form, zone):
    model, conditions = learn(MOMENTS, LATE)
    assert conditions == ["at ≥ 2020-01-04 09:00 Asia/Tokyo"]
    X = form(MOMENTS.assign(at=MOMENTS["at"].dt.tz_convert(zone)))
    assert np.array_equal(model.predict(X), LATE)
    assert np.array_equal(learn(X, LATE)[0].predict(MOMENTS), LATE)


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_a_day_starts_at_midnight_in_its_own_zone(backend):
    hours = pd.Series(pd.date_range("2020-03", periods=N, freq="h", tz="Europe/Oslo"))
    X = hours.to_frame("at").convert_dtypes(dtype_backend=backend)
    assert learn(X, hours.dt.month > 3)[1] == ["at ≥ 2020-04-01"]


def test_text_with_summer_and_winter_offsets_is_read_in_utc():
    X = NOISE.assign(at=DAYS.dt.tz_localize("UTC").dt.tz_convert("Europe/Oslo"))
    model, _ = learn(through_csv(X), y := DAYS >= "2021-09-01")
    assert np.array_equal(model.predict(X), y)


def test_dates_with_a_zone_and_without_are_not_compared():
    naive = MOMENTS.assign(at=MOMENTS["at"].dt.tz_localize(None))
    with pytest.raises(TypeError, match=r"at must have a time zone.* got none"):
        learn(MOMENTS, LATE)[0].predict(naive)
    with pytest.raises(TypeError, match=r"at must have no time zone.* Asia/Tokyo"):
        learn(naive, LATE)[0].predict(MOMENTS)
    with pytest.raises(ValueError, match=r"in all rows or none.* row 9"):
        learn(pd.concat([MOMENTS[:9], naive[9:]]), LATE)


def test_a_missing_date_is_missing():
    days = DAYS.where(NOISE.z < 0.9)
    X = days.to_frame("day")
    assert learn(X, days.isna())[1] == ["day is missing"]
    assert learn(X, days < "2020-07")[1] == ["day < 2020-07-01"]
    late = "day ≥ 2022-01-01 or day is missing"
    assert learn(X, days.isna() | (days >= "2022"))[1] == [late]
    assert learn(X, days >= "2022")[1] == ["day ≥ 2022-01-01"]


def test_a_blank_cell_is_missing():
    X = pd.DataFrame({"clay": rng.choice(["red", "white", "black", "", " "], N)})
    model, conditions = learn(X, y := X.clay.str.strip() == "")
    assert conditions == ["clay is missing"]
    assert np.array_equal(model.predict(X.where(~y)), y)


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize("limit", ["3 days", "81 hours", "5555 minutes"])
def test_durations_are_printed_in_a_natural_unit(form, limit):
    waits = pd.Series(pd.to_timedelta(np.arange(6000), "min"))
    y = waits > pd.Timedelta(limit)
    assert learn(form(waits.to_frame("wait")), y)[1] == [f"wait > {limit}"]


@pytest.mark.parametrize(
    "X",
    [
        SIZE.to_frame("size"),
        pl.DataFrame({"size": list(SIZE)}, {"size": pl.Enum(SIZES)}),
    ],
)
def test_ordered_categories_keep_their_order(X):
    model, conditions = learn(X, SIZE >= "huge")
    assert conditions == ["size ≥ huge"]
    assert list(model.predict(pd.DataFrame({"size": SIZES}))) == [0, 0, 0, 1]
    assert learn(X, SIZE >= "large")[1] == ["size ≥ large"]


def test_an_ordered_category_that_no_row_had_keeps_its_place():
    X = SIZE[SIZE < "huge"].to_frame("size")
    model, _ = learn(X, X["size"] >= "large")
    assert list(model.predict(pd.DataFrame({"size": SIZES}))) == [0, 0, 1, 1]


def test_numbered_categories_are_listed_in_order():
    X = pd.DataFrame({"shelf": pd.Categorical(rng.integers(1, 13, N))})
    assert learn(X, X.shelf.isin([2, 9, 10]))[1] == ["shelf in {2, 9, 10}"]


FORMS = {
    "typed": lambda X: X,
    "floats": lambda X: X.astype(float),
    "text": lambda X: through_csv(X, dtype=str),
    "polars text": lambda X: pl.from_pandas(X).cast(pl.String),
}


@pytest.mark.parametrize("fitted", FORMS)
@pytest.mark.parametrize("asked", FORMS)
def test_predict_reads_the_same_numbers_in_another_dtype(fitted, asked):
    X = NOISE.assign(doors=MASSES % 4 + 2)
    model, _ = learn(FORMS[fitted](X), y := (X.z > 0.5) & (X.doors > 3))
    assert np.array_equal(model.predict(FORMS[asked](X)), y)


def test_the_choice_in_fit_binds_predict():
    X = pd.DataFrame({"zip": rng.choice(["02134", "10001", "60601"], N)})
    model, conditions = learn(X, X.zip == "10001")
    assert conditions == ["zip = 10001"]
    assert model.predict(X[X.zip != "02134"]).sum() == np.sum(X.zip == "10001")
    with pytest.raises(TypeError, match=r"row 0 of zip, which must be of the type"):
        model.predict(through_csv(X))


@pytest.mark.parametrize(
    "codes",
    [["0", "1", "2", "3+"], ["1.1", "1.10", "2"], ["1_2", "3", "4"], ["4B", "4A", "5"]],
)
def test_text_stays_text_if_a_cast_would_lose_something(codes):
    X = pd.DataFrame({"x": rng.choice(codes, N)})
    with warnings.catch_warnings(action="ignore" if "1.10" in codes else "error"):
        assert learn(X, X.x == codes[1])[1] == [f"x = {codes[1]}"]


@pytest.mark.parametrize("stray", ["?", "n/a", "nan", "inf", "#DIV/0!", "1,250", "$3"])
@pytest.mark.parametrize("form", [lambda x: x.astype(str), lambda x: x.astype(object)])
def test_a_stray_among_numbers_or_dates_is_refused_by_name(stray, form):
    for cells in MASSES, DAYS:
        X = form(cells).where(cells.index != 5, stray).to_frame("x")[::-1]
        with pytest.raises(ValueError, match=re.escape(f"{stray!r} in row 5 of x")):
            learn(X, NOISE.z > 0.75)
    with pytest.raises(ValueError, match=re.escape(f"{stray!r} in row 0 of z")):
        learn(NOISE, NOISE.z > 0.75)[0].predict(NOISE.assign(z=stray))


def test_a_set_of_categories_is_one_condition():
    states = pd.Series(rng.choice([f"s{i:02}" for i in range(40)], N))
    chosen = sorted(states.unique()[:12])
    X, y = NOISE.assign(state=states), states.isin(chosen) & (NOISE.z > 0.25)
    assert learn(X, y)[1] == [f"z > 0.25 and state in {{{', '.join(chosen)}}}"]


def test_of_two_categories_the_rule_names_the_one_that_it_means():
    X = pd.DataFrame({"member": rng.choice(["no", "yes"], N, p=[0.3, 0.7])})
    assert learn(X, X.member == "no")[1] == ["member = no"]


@pytest.mark.parametrize(
    ("cells", "y", "condition"),
    [
        (DAYS.dt.strftime("%Y-%m-%d"), DAYS >= "2022", "x ≥ 2022-01-01"),
        (DAYS.dt.strftime("%Y-%m-%dT%H:%M:%SZ"), DAYS >= "2022", "x ≥ 2022-01-01"),
        (MASSES.astype(str), MASSES > 80_000, "x > 80000"),
        ((MASSES / 1000).map(" {:.3f}".format), MASSES > 80_000, "x > 80"),
    ],
)
def test_text_that_casts_is_read_as_numbers_or_dates(cells, y, condition):
    assert learn(NOISE.assign(x=cells), y)[1] == [condition]


def test_a_file_read_as_text_gives_the_rule_of_the_typed_table():
    X = NOISE.assign(day=DAYS, mass=MASSES.where(NOISE.z > 0.1))
    y = (X.mass > 60_000) & (X.day < "2022") & (X.z < 0.9)
    model, conditions = learn(through_csv(X, dtype=str), y)
    assert conditions == learn(X, y)[1]
    assert np.array_equal(model.predict(X), y)


def test_a_few_codes_with_a_letter_are_not_measurements():
    X = pd.DataFrame({"form": rng.choice(["1A", "2A", "3A"], N)})
    assert learn(X, X.form == "2A")[1] == ["form = 2A"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (DAYS.dt.strftime("%d/%m/%Y"), "pandas.to_datetime, with dayfirst=True"),
        (DAYS.dt.strftime("%B %d, %Y"), "pandas.to_datetime"),
        (WAITS.astype(str), "to_timedelta"),
        (MASSES.map("{:,}".format), "pandas.to_numeric"),
        ((MASSES // 1000).map("{}%".format), "each value is a category.* any units"),
        ((MASSES // 1000).map("{:06}".format), "dtype category"),
        ((DAYS + WAITS).dt.time, "to_timedelta"),
        ([uuid.UUID(int=i**12) for i in range(N)], "occurs once"),
        ([None if i % 5 else f"remark {i}" for i in range(N)], "occurs once"),
        ([f"remark {i}" if i % 99 else i for i in range(N)], "occurs once.* Drop it"),
        (7, "one value"),
        (np.nan, "is empty"),
    ],
)
def test_a_column_of_no_use_is_named_and_does_not_stop_the_fit(cells, message):
    with pytest.warns(ColumnWarning, match=f"^x .*{message}"):
        assert learn(NOISE.assign(x=cells), NOISE.z > 0.75)[1] == ["z > 0.75"]


@pytest.mark.parametrize("name", ["rank", "key", "customer_id", "Unnamed: 0"])
@pytest.mark.parametrize("dtype", [int, float, str])
def test_distinct_whole_numbers_are_kept_and_warned_of_if_used(name, dtype):
    X = NOISE.assign(**{name: (rank := rng.permutation(N)).astype(dtype)})
    assert learn(X, NOISE.z > 0.75)[1] == ["z > 0.75"]
    with pytest.warns(ColumnWarning, match=f"uses {name}, .* an ID") as caught:
        assert learn(X, rank > 900)[1] == [f"{name} > 900"]
    assert caught[0].filename == __file__


@pytest.mark.parametrize("name", ["key", "id"])
def test_a_measurement_is_not_an_id(name):
    X = NOISE.assign(**{name: MASSES})
    assert learn(X, MASSES > 80_000)[1] == [f"{name} > 80000"]


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_unseen_categories_in_the_rule_are_warned_of(method):
    X = pd.DataFrame(rng.choice(["Yes", "No"], (N, 2)), columns=["used", "idle"])
    ask = getattr(learn(X, X.used == "Yes")[0], method)
    ask(X.assign(idle=X.idle.str.lower()))
    with pytest.warns(ColumnWarning, match="used is in the rule.* saw") as seen:
        ask(X.assign(used=X.used.str.lower()))
    assert seen[0].filename == __file__
    with pytest.warns(ColumnWarning, match="in 1 of its 1,200 cells.* 'yes ' in row 0"):
        ask(X.assign(used=["yes ", *X.used[1:]]))
