"""Rows that break the model give the clean data's answer with what was set aside named, or a message."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalrates import InputError, posterior
from causalrates.data import tables
from causalrates.data.checks import excerpt
from causalrates.data.checks.rows import checked_rows
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from oracles import frame_of, random_weights

CHAIN = np.eye(4, k=1) * 0.8


def chain(rng, n=300):
    return frame_of(rng, CHAIN, [(n, {})]).drop(columns="target")


def checked(frame, **options):
    return checked_rows(dataset_of(frame, Selection(**options))).statistics


def assert_answer_without(frame, lost, named, **options):
    with pytest.warns(UserWarning, match=named):
        found = posterior(frame, **options)
    assert found.statistics.rows == len(frame) - len(lost)
    assert abs(found.edges - posterior(frame.drop(lost), **options).edges).to_numpy().max() < 1e-9


@pytest.mark.parametrize("n", [12, 40, 3000])
@pytest.mark.parametrize("columns", [["b"], ["a", "d"], list("abcd")])
def test_one_wild_row(rng, n, columns):
    frame = chain(rng, n)
    frame.loc[5, columns] = 1000.0
    assert_answer_without(frame, [5], r"1 wild row set aside.*row 5 of the data \(. = 1000\)")


def test_a_value_that_is_wild_only_beside_the_others(rng):
    frame = frame_of(rng, CHAIN, [(300, {})], variances=[1, 1e-4, 1, 1]).drop(columns="target")
    frame.loc[9, ["a", "b"]] = 1.0, -0.8
    assert_answer_without(frame, [9], "row 9")


def test_a_wild_row_among_fewer_rows_than_variables(rng):
    frame = pd.DataFrame(rng.normal(size=(10, 12)))
    frame.loc[3, [0, 1]] = 300.0
    assert_answer_without(frame, [3], "row 3")


@pytest.mark.parametrize("share", [0.01, 0.15])
@pytest.mark.parametrize("codes", [[-999], [99], [-999, -998, 999]])
def test_codes_for_missing_cells(rng, share, codes):
    frame, holes = chain(rng), rng.random((300, 4)) < share * np.array([1, 0, 1, 0])
    frame = frame.mask(holes, rng.choice(codes, (300, 4)))
    assert_answer_without(frame, np.flatnonzero(holes.any(axis=1)), r"= -?99")


def test_a_code_is_named_when_it_fills_several_cells_of_a_row(rng):
    frame = chain(rng)
    frame.loc[:4, ["a", "b", "d"]] = -999
    assert_answer_without(frame, range(5), r"row 0 of the data \(. = -999\)")


def test_a_code_in_most_rows_stops_the_run(rng):
    frame = chain(rng)
    frame.loc[:200, "c"] = -999
    with pytest.raises(InputError, match=r"c = -999.*--missing"):
        posterior(frame)


def test_normal_rows_pass_whole_whatever_the_design(rng):
    changed = 0
    for _ in range(300):
        conditions = [(int(rng.integers(8, 200)), {})] + [(int(rng.integers(1, 40)), {node: 100.0}) for node in (0, 2)]
        frame = frame_of(rng, random_weights(rng, 4), conditions, spread=rng.choice([0, 1]))
        changed += checked(frame, target="target").rows != len(frame)
    assert changed < 5  # two rules at 0.001 each: five or more of 300 has a chance of 0.0004


def test_clusters_rare_levels_and_long_tails_are_measurements(rng):
    rare, group = (rng.random((2, 3000)) < [[0.004], [0.3]]).astype(float)
    assert checked(chain(rng, 3000).assign(rare=rare, group=group, d=lambda own: own["d"] + 50 * group)).rows == 3000
    assert checked(pd.DataFrame(rng.exponential(size=(3000, 4)))).rows > 2980


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("copied", [300, 60])
def test_repeated_rows_stop_the_run(rng, shuffled, copied):
    frame = chain(rng).round(2)
    twice = pd.concat([frame, frame[:copied]], ignore_index=True)
    twice = twice.sample(frac=1, random_state=0) if shuffled else twice
    with pytest.raises(InputError, match=f"{copied / 300:.0%} of the distinct rows are repeated.*--trust-rows"):
        posterior(twice)
    assert posterior(twice, trust_rows=True).statistics.rows == 300 + copied


@pytest.mark.parametrize("step", [0.25, 1, 3])
@pytest.mark.parametrize("n", [50, 5000])
def test_coarse_measurements_may_repeat(rng, step, n):
    assert checked((chain(rng, n) / step).round()).rows > 0.99 * n


@pytest.mark.parametrize("numbers", [np.arange(300), 1e9 + 0.5 * np.arange(300), np.cumsum(1 + np.arange(300) % 3)])
def test_a_row_number_stops_the_run(rng, numbers):
    with pytest.raises(InputError, match=r"'id' only counts the rows.*--ignore"):
        posterior(chain(rng).assign(id=numbers).sort_values("a"))


def test_numbers_that_restart_stop_the_run_but_doses_do_not(rng):
    frame = frame_of(rng, CHAIN, [(50, {}), (50, {0: 1.0})], spread=1.0)
    with pytest.raises(InputError, match="'id' only counts"):
        posterior(frame.assign(id=np.arange(100) % 50), "target")
    assert checked(chain(rng, 50).assign(a=np.arange(50), target="a"), target="target").rows == 50


@pytest.mark.parametrize(("n", "memory"), [(80, 1.0), (300, 1.0), (300, 0.8), (5000, 0.7)])
def test_time_series_stop_the_run(rng, n, memory):
    series = rng.normal(size=(n, 4))
    for row in range(1, n):
        series[row] += memory * series[row - 1]
    with pytest.raises(InputError, match="The rows depend on each other"):
        posterior(pd.DataFrame(series))


@given(st.integers(0, 10**6), st.sampled_from([25, 60, 1000]), st.sampled_from("abcd"), st.booleans())
def test_sorted_rows_pass(seed, n, key, hidden):
    rng = np.random.default_rng(seed)
    frame = frame_of(rng, 2 * random_weights(rng, 4, 0.9), [(n, {}), (n, {1: 2.0})], spread=1.0)
    options = {"target": "target", "ignore": [key] if hidden and key != "b" else []}
    assert checked(frame.sort_values(key), **options).rows == checked(frame, **options).rows


def test_rows_sorted_along_a_curve_pass(rng):
    x = np.sort(rng.uniform(-2, 2, 500))
    assert (
        checked(
            pd.DataFrame(np.column_stack([x, x**2, np.exp(x), np.abs(x)]) + [0, 1, 1, 1] * rng.normal(0, 0.3, (500, 4)))
        ).rows
        == 500
    )


def test_large_data_are_checked_from_an_excerpt(rng, monkeypatch):
    monkeypatch.setattr(excerpt, "MOST_CELLS", 4000)
    monkeypatch.setattr(tables, "CHUNK_ROWS", 700)
    frame = chain(rng, 5000)
    with pytest.raises(InputError, match="repeated"):
        checked(pd.concat([frame, frame]))
    with pytest.raises(InputError, match="depend on each other"):
        checked(frame.cumsum())
    frame.loc[4321, "c"] = -999
    assert_answer_without(frame, [4321], "row 4321")
