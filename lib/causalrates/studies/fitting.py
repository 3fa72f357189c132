"""What the fits of all kinds of study share: what they are given, the table of cells, and weighted lines."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from causalrates.errors import InputError
from causalrates.storage.shards import span_of
from causalrates.studies.aggregation import files_by_part
from causalrates.studies.kind import Cell
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries

Numbers = Sequence[float] | np.ndarray
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}
REPLICATES_AT_ONCE = 1000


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
class StudyOutcomes:
    """What a kind's `fit` is given, at one point of the grid.

    `cells` has a row per cell and outcome, with its mean, standard error and quantiles, and `summaries` has
    the histograms behind it.
    """

    study: Study
    cells: pd.DataFrame
    summaries: Summaries
    outcome_files: Mapping[str, Sequence[Path]]
    first_cells: Mapping[str, int]  # where this point's cells start in the files of each part

    def replicates(self, part: str = "") -> Iterator[pd.DataFrame]:
        """The outcomes of one part, where the kind keeps them: a row for each cell and replicate.

        The columns are the cell's label, `replicate`, and each outcome, which is NaN where it is missing and
        1 or 0 for yes or no. They come `REPLICATES_AT_ONCE` replicates at a time, whatever the shards, so
        `zip` pairs two parts in flat memory.
        """
        labels = pd.DataFrame([cell.label for cell in self.study.parts[part].cells])
        labels.index += self.first_cells[part]
        names = self.cells["outcome"].unique().tolist()
        for first in range(0, self.study.replicates, REPLICATES_AT_ONCE):
            stop = min(first + REPLICATES_AT_ONCE, self.study.replicates)
            files = [path for path in self.outcome_files[part] if span_of(path)[0] < stop and first < span_of(path)[1]]
            within = [("replicate", ">=", first), ("replicate", "<", stop), ("cell", "in", list(labels.index))]
            long = pd.concat([pd.read_parquet(path, filters=within) for path in files])
            every_row = pd.MultiIndex.from_product([labels.index, range(first, stop)], names=["cell", "replicate"])
            wide = long.pivot(index=["cell", "replicate"], columns="outcome", values="value")
            wide = wide.reindex(index=every_row, columns=names).reset_index("replicate")
            yield labels.join(wide).reset_index(drop=True)


def summaries_by_point(study: Study, summaries: Summaries) -> list[Summaries]:
    """Each with its cells numbered from 0, as if the point were a study of its own."""
    places = {cell: (point, own) for point, cells in enumerate(study.cell_numbers) for own, cell in enumerate(cells)}
    split: list[Summaries] = [{} for _ in study.grid]
    for (cell, outcome), summary in summaries.items():
        point, own = places[cell]
        split[point][own, outcome] = summary
    return split


def _first_cells(study: Study, point: Study) -> dict[str, int]:
    return {
        name: part.first_cells[[each.label for each in part.grid].index(point.label)]
        for name, part in study.parts.items()
        if name in point.parts
    }


def _labelled(table: pd.DataFrame, label: dict[str, Any], numbers: Sequence[int]) -> pd.DataFrame:
    """With a point's values as the first columns, after the cell's number in the whole study."""
    table = table.copy()
    if "cell" in table:
        table["cell"] = np.take(numbers, table["cell"])
    for name, value in reversed(label.items()):
        if name not in table:  # a kind may give the column itself
            table.insert(int(list(table)[:1] == ["cell"]), name, value)
    return table


def fitted_tables(study: Study, summaries: Summaries, outcome_files: Sequence[Path] = ()) -> dict[str, pd.DataFrame]:
    """The kind's own tables, and "cells". Each point of the grid is fitted on its own."""
    files = files_by_part(study, outcome_files) if outcome_files else {}
    pieces: dict[str, list[pd.DataFrame]] = {name: [] for name in (*study.kind.tables, "cells")}
    for point, own, numbers in zip(study.points, summaries_by_point(study, summaries), study.cell_numbers, strict=True):
        cells = cell_table(point.all_cells(), own)
        measured = StudyOutcomes(point, cells, own, files, _first_cells(study, point))
        tables = {"cells": cells, **study.kind.fit(point.settings, measured)}
        for name, piece in pieces.items():
            if name not in tables:
                raise InputError(f"The fit of {study.kind_name} must return the table {name!r}, which it names.")
            piece.append(_labelled(tables[name], point.label, numbers))
    return {name: pd.concat(piece, ignore_index=True) for name, piece in pieces.items()}
