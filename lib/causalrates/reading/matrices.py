"""Square tables with names: covariance matrices and adjacency matrices."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from causalrates.data.tables import Chunk, Column, Table
from causalrates.data.values import labels, numbers
from causalrates.errors import InputError
from causalrates.names import locate
from causalrates.reading.tables import cell_text
from causalrates.storage.spreadsheets import unguarded

Matrix = tuple[list[str], np.ndarray]


def _chunks(table: Table) -> list[Chunk]:
    """All of a table that could be square. A long one is refused before it is read to its end."""
    chunks, filled = [], 0
    for chunk in table.chunks():
        if len(chunk.rows):
            chunks.append(chunk)
            filled += int((~np.isnan(numbers(chunk.columns[-1], table.notation)[0])).sum())
        if filled > len(table.header) and len(chunks) > 1:
            raise InputError(f"{table.source} is not square: it has more rows than its {len(table.header)} columns.")
    if not chunks:
        raise InputError(f"There are no rows in {table.source}.")
    return chunks


def _joined(parts: Sequence[Column], table: Table) -> Column:
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    texts = [
        [cell_text(cell, table.notation.decimal) for cell in part.tolist()] if isinstance(part, np.ndarray) else part
        for part in parts
    ]
    return pa.concat_arrays([pa.array(part, pa.string()) for part in texts])


def read_square(table: Table) -> Matrix:
    """Rows are matched to columns by name where a column names them. Empty cells are NaN."""
    chunks = _chunks(table)
    columns = [_joined(parts, table) for parts in zip(*(chunk.columns for chunk in chunks), strict=True)]
    chunk = Chunk(columns, np.concatenate([chunk.rows for chunk in chunks]))
    parsed = [numbers(column, table.notation) for column in chunk.columns]
    worded = [index for index, (values, text) in enumerate(parsed) if len(text) and np.isnan(values).all()]
    naming = min(worded, key=lambda index: bool(table.header[index]), default=None)
    positions = [index for index, name in enumerate(table.header) if name and index not in worded]
    if not positions:
        raise InputError(f"There are no columns of numbers in {table.source}.")
    for position in positions:
        for row in parsed[position][1]:
            raise InputError(f"The cell in {table.place(position, chunk.rows[row])} is not a number.")
    names = [unguarded(table.header[position]) for position in positions]
    values = np.column_stack([parsed[position][0] for position in positions])
    filled = ~np.isnan(values).all(axis=1)
    if filled.sum() != len(names) or len(set(names)) != len(names):
        raise InputError(
            f"{table.source} is not square: it has {filled.sum()} rows and {len(set(names))} distinct columns."
        )
    if naming is None:
        return names, values[filled]
    cells, codes = labels(chunk.columns[naming])
    order = [
        locate(unguarded(cells[code]), names, f"the names of the rows of {table.source}") for code in codes[filled]
    ]
    if len(set(order)) != len(names):
        raise InputError(f"Two rows of {table.source} have the same name.")
    return names, values[filled][np.argsort(order)]
