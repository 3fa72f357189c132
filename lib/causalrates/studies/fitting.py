"""What the fits of all kinds of study share: weighted lines, and the table of cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from causalrates.studies.cells import Cell
from causalrates.studies.specs import Spec
from causalrates.studies.summary import Summaries

Numbers = Sequence[float] | np.ndarray
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}


class Line(NamedTuple):
    slope: float
    std_error: float


def fit_line(x: Numbers, y: Numbers, errors: Numbers) -> Line:
    """Least squares with an intercept, for independent points with known standard errors.

    >>> fit_line([0, 1, 2], [5, 7, 9], [1, 1, 1]).slope
    2.0
    """
    if len(set(x)) < 2:
        return Line(math.nan, math.nan)
    weights = 1 / np.maximum(errors, 1e-15) ** 2
    gaps = np.subtract(x, math.fsum(weights * x) / math.fsum(weights))
    spread = math.fsum(weights * gaps**2)
    return Line(math.fsum(weights * gaps * np.subtract(y, y[0])) / spread, 1 / math.sqrt(spread))


def cell_table(cells: Sequence[Cell], summaries: Summaries) -> pd.DataFrame:
    """A row per cell and outcome."""
    records = []
    for (number, outcome), summary in summaries.items():
        record = {"cell": number, **cells[number].label, "outcome": outcome, "replicates": summary.count}
        record |= {"mean": summary.mean, "std_error": summary.std_error, "deviation": summary.deviation}
        if len(summary.bins):
            record |= {name: summary.quantile(share) for name, share in QUANTILES.items()}
            record["median_std_error"] = summary.median_std_error
        records.append(record)
    return pd.DataFrame(records)


@dataclass(frozen=True)
class Results:
    """A finished study, as figures and claims read it."""

    spec: Spec
    rates: pd.DataFrame
    cells: pd.DataFrame
    summaries: Summaries

    def outcome(self, name: str) -> pd.DataFrame:
        return self.cells[self.cells["outcome"] == name]
