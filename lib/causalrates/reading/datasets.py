"""From the settings of an analysis to the data set in its files."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from causalrates.data.dataset import Dataset
from causalrates.data.reduction import SizeCheck, dataset_of, reduce_tables
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Chunk, Selection, Table, TableOptions
from causalrates.errors import InputError
from causalrates.names import locate
from causalrates.progress import Progress, silent
from causalrates.reading.matrices import looks_like_covariance, mirrored, read_square, read_tetrad_covariance
from causalrates.reading.tables import SPREADSHEETS, open_table, require_file

SMALL_FILE = 1 << 20  # bytes; anything larger is no covariance matrix that could be analysed


def _from_covariance(names: list[str], matrix: np.ndarray, rows: int, selection: Selection) -> Statistics:
    if selection.log or selection.target or selection.condition or selection.adjust:
        raise InputError("A covariance matrix has no rows, so it takes no logarithm, target, condition or covariate.")
    for old, new in selection.rename.items():
        names[locate(old, names, "the renaming")] = new
    chosen = [locate(name, names, "the chosen columns") for name in dict.fromkeys(selection.columns or names)]
    ignored = {locate(name, names, "the ignored columns") for name in selection.ignore}
    chosen = [node for node in chosen if node not in ignored]
    if len(chosen) < 2:
        raise InputError("At least two variables are needed.")
    return Statistics.from_covariance([names[node] for node in chosen], matrix[np.ix_(chosen, chosen)], rows)


def _reporting(table: Table, progress: Progress) -> Table:
    def chunks() -> Iterator[Chunk]:
        rows = 0
        for chunk in table.chunks():
            rows += len(chunk.rows)
            progress(f"Read {rows:,} rows of {table.source}", None)
            yield chunk

    return replace(table, chunks=chunks)


def load_dataset(spec: Mapping[str, Any], check: SizeCheck, progress: Progress = silent) -> Dataset:
    """`spec` has the keys of an analysis in the config."""
    files = [{"path": file} if isinstance(file, str) else file for file in spec["files"]]
    paths = [require_file(Path(file["path"])) for file in files]
    for index, path in enumerate(paths):
        if any(path.samefile(earlier) for earlier in paths[:index]):
            raise InputError(f"{path} is given twice, which would count its rows twice.")
    selection = Selection(
        spec.get("target_column"),
        spec.get("condition_column"),
        **{key: spec[key] for key in TableOptions.__annotations__ if key in spec},
    )

    is_text = paths[0].suffix.lower() not in (*SPREADSHEETS, ".parquet", ".pq")
    covariance = read_tetrad_covariance(paths[0]) if is_text else None
    if covariance is None and "covariance_rows" in spec:
        names, matrix = read_square(open_table(paths[0], spec.get("sheet"), spec.get("decimal")))
        covariance = names, mirrored(matrix), int(spec["covariance_rows"])
    if covariance is not None:
        if len(files) > 1 or files[0].get("targets"):
            raise InputError("A covariance matrix must be the only file, and has no targets.")
        return dataset_of(_from_covariance(*covariance, selection), Selection(), check)

    tables = []
    for path, file in zip(paths, files, strict=True):
        table, targets = open_table(path, spec.get("sheet"), spec.get("decimal")), file.get("targets", "")
        if path.stat().st_size < SMALL_FILE and looks_like_covariance(table):
            raise InputError(f"{path} looks like a covariance matrix. Give its sample size with --covariance-rows.")
        # Short names read better as labels of conditions, but must stay distinct.
        source = path.name if sum(other.name.casefold() == path.name.casefold() for other in paths) == 1 else str(path)
        table = replace(table, source=source, targets=targets if isinstance(targets, str) else "+".join(targets))
        tables.append(_reporting(table, progress))
    return reduce_tables(tables, selection, check)
