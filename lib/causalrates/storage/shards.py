"""Shards of simulated statistics, and tables about them, as Parquet files that say what they hold."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from causalrates.errors import InputError
from causalrates.storage.atomic import whole
from causalrates.storage.provenance import FORMAT_VERSION, provenance

_KEY = b"causalrates"


@dataclass(frozen=True)
class Identity:
    """What a file holds: its kind of content, its study's settings and its replicates.

    `in_full` writes out the defaults of stored settings, which a file need not have done.
    """

    content: str
    settings: dict[str, Any]
    first: int
    stop: int
    in_full: Callable[[dict[str, Any]], dict[str, Any]] = dict

    def record(self) -> dict[str, Any]:
        return {"content": self.content, "spec": self.settings, "first": self.first, "stop": self.stop}

    def matches(self, stored: Mapping[str, Any]) -> bool:
        try:
            return {**stored, "spec": self.in_full(stored["spec"])} == self.record()
        except (KeyError, InputError):
            return False


def span_of(path: Path) -> tuple[int, int]:
    first, stop = path.stem.split("-")
    return int(first), int(stop)


def _schema(columns: Mapping[str, pa.DataType], holds: Identity, sources: Sequence[Any] = ()) -> pa.Schema:
    return pa.schema(columns, metadata={_KEY: json.dumps(provenance(holds.record()) | {"made_from": sources})})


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
            if expected is not None and not expected.matches(record.get("settings", {})):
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


def write_tables(
    path: Path,
    holds: Identity,
    columns: Mapping[str, pa.DataType],
    groups: Iterable[Sequence[Mapping[str, Any]]],
    sources: Sequence[Path] = (),
) -> None:
    """Rows, a group at a time. The file records which code and versions made its `sources`."""
    makers = {json.dumps({key: record[key] for key in ("library", "versions")}) for record in map(record_of, sources)}
    schema = _schema(columns, holds, [json.loads(maker) for maker in sorted(makers)])
    with whole(path) as partial, pq.ParquetWriter(partial, schema, write_page_checksum=True) as writer:
        for rows in groups:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def read_tables(path: Path, expected: Identity | None = None) -> Iterator[pa.Table]:
    """The groups of rows, as they were written."""
    with _opened(path, expected) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, use_threads=False)
