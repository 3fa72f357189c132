"""Reads tables as the command does, and compares what it read with plain rows."""

import numpy as np
import pandas as pd
import pytest

from causalrates.data.reduction import reduce_tables
from causalrates.data.tables import Selection, frame_table
from causalrates.reading.datasets import load_dataset
from oracles import ROOT

CASES = ROOT / "tests" / "cases" / "tables"


def read(path, **spec):
    return load_dataset({"files": [str(path)], **spec}, lambda size: None).statistics


def written(folder, content, name="data.csv", **spec):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read(folder / name, **spec)


def reduced(frame, *roles, **options):
    return reduce_tables([frame_table(frame)], Selection(*roles, **options)).statistics


def assert_holds(statistics, frame, target=None):
    """The names, and each condition's targets, rows, means and covariances, are those that pandas gives."""
    numbers = frame.drop(columns=[target] if target else [])
    assert statistics.names == tuple(numbers.columns)
    groups = dict(list(numbers.groupby(frame[target] if target else pd.Series("", frame.index))))
    found = {"+".join(statistics.targets_of(index)): moments for index, moments in enumerate(statistics.moments)}
    assert len(statistics.moments) == len(groups) and found.keys() == groups.keys()
    for label, rows in groups.items():
        scale = abs(rows.to_numpy(dtype=float)).max()
        assert found[label].rows == len(rows)
        assert found[label].mean == pytest.approx(rows.mean().to_numpy(), abs=1e-12 * scale)
        assert found[label].scatter / len(rows) == pytest.approx(np.cov(rows.T, ddof=0), abs=1e-12 * scale**2)
