"""Rows with missing cells are handed on whole to a caller who can use them."""

import numpy as np
import pandas as pd
import pytest

from causalrates.data import reduction
from causalrates.data.tables import Selection, frame_table

FRAME = pd.DataFrame(np.random.default_rng(5).lognormal(size=(100, 4)), columns=["a", "b", "c", "z"])


def kept(frame, **options):
    return reduction.reduce_tables([frame_table(frame)], Selection(**options), keep_gaps=True)


@pytest.mark.parametrize("kept_bytes", [0, 10**6])
def test_costly_gaps_are_kept(monkeypatch, kept_bytes):
    monkeypatch.setattr(reduction, "KEPT_BYTES", kept_bytes)
    frame = FRAME.copy()
    frame.loc[:29, "a"], frame.loc[98, ["a", "b", "c"]], frame.loc[99, "z"] = np.nan, np.nan, np.nan
    data = kept(frame.assign(k=[np.nan, 1] * 50, rare=FRAME["a"][:5]), adjust="z", log=True)
    assert data.has_gaps and data.statistics.names == ("a", "b", "c") and data.statistics.rows == 98
    expected = np.log(frame).assign(z=frame["z"])[:98]
    assert np.array_equal(np.vstack([block.values for block in data.blocks()]), expected, equal_nan=True)
    assert np.isfinite(data.statistics.moments[0].scatter).all()
    assert "Rows with missing cells left out: 1 (1 in observational)." in data.statistics.notes


def test_a_few_gaps_are_left_out_unless_a_condition_would_go():
    frame = FRAME.assign(a=FRAME["a"][5:])
    assert not kept(frame).has_gaps and kept(frame).statistics.rows == 95
    data = kept(frame.assign(t=["b"] * 2 + [""] * 98), target="t")
    assert data.has_gaps and [moments.rows for moments in data.statistics.moments] == [98, 2]
