"""Covariates reach the statistics as pandas would code them, whatever the order or the chunks of the rows."""

import numpy as np
import pandas as pd
import pytest

from causalrates import InputError
from causalrates.data import tables
from causalrates.data.reduction import reduce_tables
from causalrates.data.tables import Selection, frame_table

_rng = np.random.default_rng(2)
VARIABLES = pd.DataFrame(_rng.lognormal(size=(60, 3)), columns=list("abc"))
SITE, AGE, CODES = _rng.choice(["west", "none", "East"], 60), _rng.normal(size=60), _rng.choice([1, 2, 10], 60)


def reduced(frame, **options):
    return reduce_tables([frame_table(frame)], Selection(**options))


@pytest.mark.parametrize("chunk_rows", [1, 7, 60])
def test_covariates_follow_the_variables_and_are_not_logged(monkeypatch, chunk_rows):
    monkeypatch.setattr(tables, "CHUNK_ROWS", chunk_rows)
    frame = VARIABLES.assign(site=SITE, age=AGE, day=CODES).sample(frac=1, random_state=chunk_rows)
    data = reduced(frame, adjust=["age", "site", "day"], log=True)
    assert data.statistics.names == ("a", "b", "c")
    assert data.statistics.covariates == ("age", "site=none", "site=west", "day=2", "day=10")
    expected = np.column_stack([np.log(VARIABLES), AGE, SITE == "none", SITE == "west", CODES == 2, CODES == 10])
    assert data.statistics.moments[0].scatter == pytest.approx(np.cov(expected.T) * 59)
    assert np.vstack([block.values for block in data.blocks()]) == pytest.approx(expected[frame.index])


@pytest.mark.parametrize(
    ("name", "values", "entry", "columns"),
    [
        ("age", np.arange(60) % 40, "age", 1),
        ("Batch_ID", np.arange(60) % 30, "Batch_ID", 29),
        ("day", np.arange(60) % 30, "factor(day)", 29),
        ("day", pd.Categorical(np.arange(60) % 30), "day", 29),
        ("day", CODES, "numeric(day)", 1),
    ],
)
def test_codes_are_levels_and_quantities_are_not(name, values, entry, columns):
    assert len(reduced(VARIABLES.assign(**{name: values}), adjust=entry).statistics.covariates) == columns


def test_missing_constant_and_collinear_covariates():
    frame = VARIABLES.assign(site=SITE, again=SITE, lab="x", age=AGE)
    frame.loc[0, "site"], frame.loc[1, "age"] = None, np.nan
    data = reduced(frame, adjust=["site", "again", "lab", "age"], condition="again").statistics
    assert data.rows == 58 and len(data.covariates) == 5 and len(data.labels) == 3
    assert "set aside: lab" in data.notes[0] and "left out: 2" in data.notes[1]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (VARIABLES.assign(z=SITE, d=VARIABLES["a"] + (SITE == "west")), "d is exactly collinear with z=west, a"),
        (VARIABLES.assign(z=[*AGE[1:], "old"]), "'old' in column 'z', row 59 .* not a number"),
        (pd.concat([VARIABLES] * 4).assign(z=[f"s{row}" for row in range(240)]), "more than 200 levels in z"),
        (VARIABLES, r"no column 'z' \(to adjust for\)"),
    ],
)
def test_bad_covariates_name_the_cause(frame, cause):
    with pytest.raises(InputError, match=cause):
        reduced(frame, adjust="z")


def test_control_labels_mean_no_target():
    frame = VARIABLES.assign(t=["ctrl", "non-targeting", "DMSO", "b+ctrl", "dmso+b", "b"] * 10)
    data = reduced(frame, target="t", control="DMSO").statistics
    assert data.labels == ("observational", "b") and [moments.rows for moments in data.moments] == [30, 30]
    with pytest.raises(InputError, match=r"Unknown target 'DMSO'.*--control"):
        reduced(frame, target="t")
