"""Square tables with names: covariance matrices and adjacency matrices."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from causalrates.data.tables import Table
from causalrates.data.values import labels, numbers
from causalrates.errors import InputError
from causalrates.names import locate
from causalrates.reading.delimited import read_lines
from causalrates.reading.headers import decimal_mark, is_numeric
from causalrates.storage.spreadsheets import unguarded

Matrix = tuple[list[str], np.ndarray]


def read_square(table: Table) -> Matrix:
    """Rows are matched to columns by name where a column names them. Empty cells are NaN."""
    chunk = next(table.chunks())
    parsed = [numbers(column, table.decimal) for column in chunk.columns]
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


def mirrored(matrix: np.ndarray) -> np.ndarray:
    """Complete a matrix of which one triangle is given."""
    return np.where(np.isnan(matrix), matrix.T, matrix)


def looks_like_covariance(table: Table) -> bool:
    try:
        _, matrix = read_square(table)
    except (InputError, StopIteration):
        return False
    return bool(np.allclose(mirrored(matrix), mirrored(matrix).T, atol=0) and (matrix.diagonal() > 0).all())


def read_tetrad_covariance(path: Path) -> tuple[list[str], np.ndarray, int] | None:
    """The number of rows, the names, and the lower triangle. None if the file is something else."""
    start = [line.split() for line in read_lines(path, 20) if line.strip()][:3]
    if len(start) < 3 or not (len(start[0]) == len(start[2]) == 1 < len(start[1])):
        return None
    if not (start[0][0].isdigit() and is_numeric(start[2][0])):
        return None
    (rows,), names, *triangle = (line.split() for line in read_lines(path) if line.strip())
    cells = [cell for line in triangle for cell in line]
    values, _ = numbers(pa.array(cells), decimal_mark(cells, ".", str(path)))
    if [len(line) for line in triangle] != list(range(1, len(names) + 1)) or np.isnan(values).any():
        raise InputError(f"In {path}, the {len(names)} names must be followed by a lower triangle of numbers.")
    matrix = np.full((len(names), len(names)), np.nan)
    matrix[np.tril_indices(len(names))] = values
    return names, mirrored(matrix), int(rows)
