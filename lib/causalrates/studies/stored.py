"""A study's Parquet files: what each must hold, and its summaries and outcomes as columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from causalrates.storage.shards import Identity, read_tables, write_tables
from causalrates.studies.settings import Config
from causalrates.studies.study import Study
from causalrates.studies.summary import Summaries, Summary

_SUMMARY_COLUMNS = {
    "cell": pa.int32(),
    "outcome": pa.string(),
    **dict.fromkeys(("centre", "scale", "lowest", "highest"), pa.float64()),
    "count": pa.int64(),
    **dict.fromkeys(("total", "squares"), pa.string()),  # whole numbers of any size
    **dict.fromkeys(("bins", "heights"), pa.list_(pa.int64())),
}
_OUTCOME_COLUMNS = {
    "replicate": pa.int64(),
    "cell": pa.int32(),
    "outcome": pa.string(),
    "value": pa.float64(),
    "yes_or_no": pa.bool_(),
    **dict.fromkeys(("centre", "scale"), pa.float64()),
}
_ROWS_AT_ONCE = 50_000


def identity(content: str, study: Study, first: int, stop: int) -> Identity:
    """Of a file of "statistics", "outcomes" or "summaries"."""
    view: Callable[[Study], Config] = Study.simulation_record if content == "statistics" else Study.evaluation_record

    def in_full(stored: Config) -> Config:
        same_kind = stored["kind"] == study.kind_name
        return view(Study.from_record(stored)) if same_kind else stored

    return Identity(content, view(study), first, stop, in_full)


def write_summaries(path: Path, holds: Identity, summaries: Summaries, sources: Sequence[Path] = ()) -> None:
    rows = [
        vars(summary) | {"cell": cell, "outcome": outcome, "total": str(summary.total), "squares": str(summary.squares)}
        for (cell, outcome), summary in summaries.items()
    ]
    write_tables(path, holds, _SUMMARY_COLUMNS, [rows], sources)


def read_summaries(path: Path, expected: Identity | None = None) -> Summaries:
    summaries = {}
    for table in read_tables(path, expected):
        for row in table.to_pylist():
            key = row.pop("cell"), row.pop("outcome")
            row |= {name: int(row[name]) for name in ("total", "squares")}
            row |= {name: np.array(row[name], dtype=np.int64) for name in ("bins", "heights")}
            summaries[key] = Summary(**row)
    return summaries


def write_outcomes(path: Path, holds: Identity, measurements: Iterable[Sequence[object]]) -> None:
    def groups() -> Iterator[list[dict[str, object]]]:
        rows = (dict(zip(_OUTCOME_COLUMNS, each, strict=True)) for each in measurements)
        while group := list(islice(rows, _ROWS_AT_ONCE)):
            yield group

    write_tables(path, holds, _OUTCOME_COLUMNS, groups())
