"""Parquet files, read in a stream."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from causalrates.data.tables import Chunk, Column, Table, chunk_rows, joined_targets
from causalrates.errors import InputError, listed
from causalrates.numerics.threads import read_ahead

_NUMBERS = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean
_TEXTS = pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view, pa.types.is_null
_LISTS = pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list


def _is_any(kind: pa.DataType, tests: Iterable[Callable[[pa.DataType], bool]]) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return any(test(kind) for test in tests)


def _is_readable(kind: pa.DataType) -> bool:
    if _is_any(kind, _LISTS):  # such as several targets
        return _is_any(kind.value_type, _TEXTS)
    return _is_any(kind, (*_NUMBERS, *_TEXTS, pa.types.is_temporal))


def _column(array: pa.Array) -> Column:
    if _is_any(array.type, _NUMBERS):
        return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    if _is_any(array.type, _LISTS):
        return pa.array([joined_targets(cell or ()) for cell in array.to_pylist()], pa.string())
    return array.cast(pa.string())


def parquet_table(path: Path) -> Table:
    import pyarrow.parquet as pq

    try:
        schema = pq.read_schema(path)
    except pa.ArrowException as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from None
    unreadable = {position: str(field.type) for position, field in enumerate(schema) if not _is_readable(field.type)}
    readable = [name for position, name in enumerate(schema.names) if position not in unreadable]

    def chunks() -> Iterator[Chunk]:
        done = 0
        try:
            with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
                for batch in file.iter_batches(chunk_rows(len(schema)), columns=readable if unreadable else None):
                    columns = [_column(array) for array in batch.columns]
                    for position in unreadable:
                        columns.insert(position, np.full(batch.num_rows, np.nan))
                    yield Chunk(columns, np.arange(batch.num_rows) + done + 1)
                    done += batch.num_rows
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} cannot be read as Parquet: {error}") from None

    # pandas stores a DataFrame's index as columns, and says which they are.
    described = schema.pandas_metadata or {}
    index = described.get("index_columns", ())
    levels = [column["field_name"] for column in described.get("columns", ()) if column["pandas_type"] == "categorical"]
    nested = listed(schema.names[position] for position in unreadable)
    return Table(
        str(path),
        [name.strip() for name in schema.names],
        lambda: read_ahead(chunks()),
        factors=frozenset(position for position, name in enumerate(schema.names) if name in levels),
        annotations=frozenset(position for position, name in enumerate(schema.names) if name in index),
        unreadable=unreadable,
        notes=[f"Nested or binary columns set aside: {len(unreadable)} ({nested})."] if unreadable else [],
    )
