"""Totals, means and their like are set aside, and true rows are not."""

import numpy as np
import pandas as pd
import pytest

from causalrates.data import tables
from causalrates.data.reduction import _watched
from loading import assert_holds, reduced, written

_rng = np.random.default_rng(3)
EXACT = pd.DataFrame(_rng.normal(size=(60, 4)).cumsum(axis=1) + np.array([10, 20, 8, 30]), columns=list("abcd"))
FRAME = EXACT.round(3)
TARGETED = FRAME.assign(t=np.repeat(["", "a", "b"], 20))


def below(frame, *kinds, digits=12):
    return pd.concat([frame, frame[list("abcd")].agg(list(kinds)).round(digits)], ignore_index=True)


@pytest.mark.parametrize("digits", [3, 12])
@pytest.mark.parametrize(
    "kinds", ["sum", "mean", "std", "var", "sem", "median", "mean std", "count median mean sem min max", "sum mean"]
)
def test_unlabelled_rows_below_and_above(kinds, digits):
    table = below(FRAME, *kinds.split(), digits=digits)
    for frame in (table, table[::-1]):
        data = reduced(frame)
        assert_holds(data, FRAME)
        assert f"set aside: {len(kinds.split())} (row 6" in data.notes[0]


AWKWARD = {
    "describe": pd.concat([FRAME, FRAME.describe().round(1)]),
    "summed before rounding": pd.concat([FRAME, EXACT.agg(["sum", "mean"]).round(3)], ignore_index=True),
    "a mean that includes the total": below(below(FRAME, "sum"), "mean"),
    "sums beside means": pd.concat([FRAME, FRAME.agg(dict.fromkeys("abcd", "sum") | {"b": "mean"}).to_frame().T]),
    "a stale total": pd.concat([FRAME[:30], FRAME[:30].sum().to_frame("Total").T * 1.5, FRAME[30:]]),
    "a rough mean": pd.concat([FRAME, FRAME[:55].mean().round(1).to_frame("Mittelwert").T]),
    "beside a constant": below(FRAME, "mean", "std").assign(k=1),
    "after an empty row": below(FRAME.reindex(range(62)), "sum"),
    "sorted to the top": below(FRAME, "sum").sort_values("a", ascending=False),
    "a label among the numbers": below(FRAME, "sum")
    .astype({"a": object})
    .replace({"a": {FRAME["a"].sum().round(12): "Sum:"}}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_summaries(tmp_path, name):
    assert_holds(reduced(AWKWARD[name]), FRAME)
    assert_holds(written(tmp_path, AWKWARD[name].to_csv()), FRAME)


def test_summaries_beside_targets_logarithms_gaps_and_row_numbers():
    table = below(TARGETED, "sum", "std")
    assert_holds(reduced(table, "t"), TARGETED, "t")
    table.loc[60:, "t"] = ["Total", "SD"]
    data = reduced(table, "t", log=True)
    assert_holds(data, np.log(FRAME).assign(t=TARGETED["t"]), "t")
    assert data.notes == ("Summary rows of the data set aside: 2 (row 60 is 'Total', row 61 is 'SD').",)
    gappy = FRAME.mask(np.eye(60, 4, dtype=bool))
    assert_holds(reduced(below(gappy, "mean", "std")), FRAME[4:])
    assert reduced(below(FRAME, "sum").reset_index()).rows == 60
    assert reduced(below(EXACT.astype("float32"), "sum", "mean")).rows == 60


def test_benchpress_with_a_total_or_level_counts(tmp_path):
    flagged = FRAME.assign(flag=np.arange(60) % 2)
    content = pd.concat([flagged, flagged.agg(["sum"])]).to_csv(index=False).replace("flag", "b")
    assert [moments.rows for moments in written(tmp_path, content).moments] == [30, 30]
    codes = pd.DataFrame(np.random.default_rng(0).integers([2, 3, 4, 2], size=(90, 4)))
    assert written(tmp_path, "a,b,c,a\n2,3,4,2\n" + codes.to_csv(index=False, header=False)).rows == 90


@pytest.mark.parametrize("kinds", [["sum"], ["mean", "std"]])
@pytest.mark.parametrize("size", [4, 20])
def test_subtotals(kinds, size):
    groups = [below(FRAME[start : start + size], *kinds, digits=3) for start in range(0, 60, size)]
    grand = FRAME.agg(kinds).round(3)
    assert_holds(reduced(pd.concat([*groups, grand], ignore_index=True)), FRAME)


@pytest.mark.parametrize("chunk_rows", [1499, 6001, 10**6])
def test_long_tables_are_searched_as_they_stream(monkeypatch, chunk_rows):
    monkeypatch.setattr(tables, "CHUNK_ROWS", chunk_rows)
    frame = pd.DataFrame(np.random.default_rng(1).normal(5, size=(6000, 4)), columns=list("abcd"))
    table = below(frame, "sum", "mean", "std", "max")
    grouped = pd.concat([below(frame[start : start + 1000], "sum") for start in range(0, 6000, 1000)])
    for summarised in (table, table[::-1], grouped):
        assert_holds(reduced(summarised), frame)


def plain_table(rng):
    """Coarse, skewed, sparse, tied or sorted: whatever brings a true row close to a summary."""
    rows, width = int(rng.choice([6, 12, 30, 100, 400])), int(rng.choice([2, 3, 5, 20]))
    shared = rng.normal(size=(rows, 1)) * rng.choice([0, 1, 30])
    values = shared + rng.standard_t(rng.choice([1.5, 50]), size=(rows, width))
    values = [
        values.round(rng.integers(0, 4)),
        values.cumsum(axis=0).round(1),
        np.exp(values / values.std()).round(rng.integers(0, 3)),
        rng.poisson(rng.choice([0.2, 3, 50]) * rng.gamma(1, size=(rows, 1)), size=(rows, width)),
        values > 0,
        (values / values.std()).round().clip(-2, 2) + 3,
    ][rng.integers(6)].astype(float)
    frame = pd.DataFrame(values[np.argsort(values[:, 0] * rng.integers(-1, 2), kind="stable")])
    # These levels are ratings and a state, not summaries.
    return frame.assign(word=rng.choice(["good", "average", "SD", "max"], rows, p=[0.94, 0.02, 0.02, 0.02]))


def mistaken(seeds):
    selection = tables.Selection(ignore="word")
    frames = ((seed, plain_table(np.random.default_rng(seed))) for seed in seeds)
    return {
        seed: found for seed, frame in frames if (found := _watched(tables.frame_table(frame), selection, False).found)
    }


def test_true_rows_stay():
    assert not mistaken(range(300))


@pytest.mark.slow
def test_true_rows_stay_in_many_tables():
    """At the stated rate of 1 in 10,000 tables, more than 9 in 30,000 has a chance of 0.1%."""
    assert len(mistaken(range(100_000, 130_000))) <= 9
