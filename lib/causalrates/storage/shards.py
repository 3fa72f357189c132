"""Shards of simulated statistics and their summaries, as Parquet files that say what they hold."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from causalrates.errors import InputError
from causalrates.storage.atomic import whole
from causalrates.storage.provenance import FORMAT_VERSION, provenance
from causalrates.studies.summary import Summaries, Summary

_KEY = b"causalrates"
_SUMMARY_COLUMNS = {
    "cell": pa.int32(),
    "outcome": pa.string(),
    **dict.fromkeys(("centre", "scale", "lowest", "highest"), pa.float64()),
    "count": pa.int64(),
    **dict.fromkeys(("total", "squares"), pa.string()),  # whole numbers of any size
    **dict.fromkeys(("bins", "heights"), pa.list_(pa.int64())),
}
Identity = Mapping[str, Any]  # what a file holds: its kind, its study's settings and its replicates


def identity(content: str, spec: Mapping[str, Any], first: int, stop: int) -> Identity:
    return {"content": content, "spec": spec, "first": first, "stop": stop}


def span_of(path: Path) -> tuple[int, int]:
    first, stop = path.stem.split("-")
    return int(first), int(stop)


def _schema(columns: Mapping[str, pa.DataType], holds: Identity, sources: Sequence[Any] = ()) -> pa.Schema:
    return pa.schema(columns, metadata={_KEY: json.dumps(provenance(holds) | {"made_from": sources})})


def record_of(path: Path) -> dict[str, Any]:
    return json.loads(pq.read_schema(path).metadata[_KEY])


@contextlib.contextmanager
def _opened(path: Path, expected: Identity | None) -> Iterator[pq.ParquetFile]:
    """A file that is damaged or is not the expected one is set aside, so that the next run makes it again."""
    path.stat()  # a file that is missing is not damaged
    try:
        with pq.ParquetFile(path, page_checksum_verification=True, memory_map=False, pre_buffer=False) as file:
            record = json.loads((file.schema_arrow.metadata or {}).get(_KEY, b"{}"))
            if record.get("format_version", 0) > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer causalrates. Upgrade to read it.")
            if expected is not None and record.get("settings") != json.loads(json.dumps(expected)):
                raise ValueError("it belongs to another study, other settings or other replicates")
            yield file
    except (InputError, PermissionError):
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        if expected is None:
            raise InputError(f"{path} cannot be read: {error}") from None
        path.replace(path.with_suffix(".rejected"))
        raise InputError(
            f"{path} is damaged or foreign ({str(error).strip()}), and was not used. It has been renamed to "
            f"{path.with_suffix('.rejected').name}; run the workflow again to make it anew."
        ) from None


def _wrap(values: np.ndarray, kind: pa.DataType) -> pa.Array:
    # pa.array would import pandas, which takes longer than a small shard does.
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def write_shard(path: Path, holds: Identity, names: Sequence[str], drawn: Iterable[tuple[int, np.ndarray]]) -> None:
    columns = {"cell": pa.int32()} | dict.fromkeys(names, pa.float64())
    schema = pa.schema([field.with_nullable(False) for field in pa.schema(columns)], _schema({}, holds).metadata)
    batches = iter(drawn)
    first = next(batches)
    # Random floats do not compress, and trying costs more than drawing them. Fixed targets' sums do.
    fixed = ["cell", *(name for name, row in zip(names, first[1], strict=True) if row[0] == row[-1])]
    options = {"compression": dict.fromkeys(fixed, "snappy"), "use_dictionary": False, "write_statistics": False}
    with whole(path) as partial, pq.ParquetWriter(partial, schema, write_page_checksum=True, **options) as writer:
        for cell, packed in chain([first], batches):
            cells = _wrap(np.full(packed.shape[1], cell, dtype=np.int32), pa.int32())
            writer.write_batch(pa.record_batch([cells, *(_wrap(row, pa.float64()) for row in packed)], schema=schema))


def read_shard(path: Path, expected: Identity | None = None) -> Iterator[np.ndarray]:
    """The batches as they were written, each with a row per stored statistic."""
    with _opened(path, expected) as file:
        names = file.schema_arrow.names[1:]
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, names, use_threads=False)
            yield np.array([np.from_dlpack(column.chunk(0)) for column in table.combine_chunks().columns])


def write_summaries(path: Path, holds: Identity, summaries: Summaries, sources: Sequence[Path] = ()) -> None:
    rows = [
        vars(summary) | {"cell": cell, "outcome": outcome, "total": str(summary.total), "squares": str(summary.squares)}
        for (cell, outcome), summary in summaries.items()
    ]
    makers = {json.dumps({key: record[key] for key in ("library", "versions")}) for record in map(record_of, sources)}
    schema = _schema(_SUMMARY_COLUMNS, holds, [json.loads(maker) for maker in sorted(makers)])
    with whole(path) as partial:
        pq.write_table(pa.Table.from_pylist(rows, schema), partial, write_page_checksum=True)


def read_summaries(path: Path, expected: Identity | None = None) -> Summaries:
    with _opened(path, expected) as file:
        rows = file.read(use_threads=False).to_pylist()
    summaries = {}
    for row in rows:
        key = row.pop("cell"), row.pop("outcome")
        row |= {name: int(row[name]) for name in ("total", "squares")}
        summaries[key] = Summary(**row | {name: np.array(row[name], dtype=np.int64) for name in ("bins", "heights")})
    return summaries
