"""Covariance matrices: Tetrad's files, squares with a header, and triangles."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from operator import not_
from pathlib import Path

import numpy as np
import pyarrow as pa

from causalrates.data.tables import Notation, Table
from causalrates.data.values import numbers
from causalrates.errors import InputError
from causalrates.reading.blocks import ALIGNED, parsed_rows
from causalrates.reading.headers import Layout, Rows, is_numeric, notation_of
from causalrates.reading.matrices import Matrix, read_square
from causalrates.reading.tables import is_text, open_table
from causalrates.reading.text import read_lines

_SAMPLE_SIZE = re.compile(r'"?(\d+)"?[\s,;]*')


def _mirrored(matrix: np.ndarray) -> np.ndarray:
    """Complete a matrix of which one triangle is given."""
    return np.where(np.isnan(matrix), matrix.T, matrix)


def _cells(lines: Sequence[str], separator: str, path: Path) -> list[list[str]]:
    """The cells of each line that has any, up to its last filled one."""
    rows = [[cell.strip() for cell in row] for row, _ in parsed_rows(lines, separator, path)]
    return [list(dropwhile(not_, reversed(row)))[::-1] for row in rows if any(row)]


def _matrix(rows: Rows, path: Path, layout: Layout) -> np.ndarray | None:
    """From the rows of a square, or of its lower or upper triangle. None if they are no such thing."""
    size, lengths = len(rows), [len(row) for row in rows]
    lower = np.tri(size, dtype=bool)
    given = next((mask for mask in (lower, lower.T, lower | True) if mask.sum(axis=1).tolist() == lengths), None)
    if given is None or size < 2 or not all(is_numeric(cell) for row in rows for cell in row):
        return None
    # A column of a triangle means nothing, so all the cells are judged together.
    cells = [cell for row in rows for cell in row]
    if layout.decimal:
        notation = Notation(layout.decimal, settled=True)
    else:
        notation = notation_of([[cell] for cell in cells if cell not in ("0", "1")], (), True, str(path))
    matrix = np.full((size, size), np.nan)
    matrix[given] = numbers(pa.array(cells), notation)[0]
    return _mirrored(matrix)


def _named_matrix(lines: Sequence[str], path: Path, layout: Layout) -> Matrix | None:
    """Names above the rows, before each row, or both. Titles may come first."""
    for separator in (*"\t;,", ALIGNED):
        rows = _cells(lines, separator, path)
        body = list(takewhile(lambda row: is_numeric(row[-1]), reversed(rows)))[::-1]
        if len(body) < 2:
            continue
        header = list(filter(None, rows[-len(body) - 1])) if len(rows) > len(body) else []
        beside = [row[0] for row in body]
        if header[-len(body) :] == beside or (len(header) < len(body) and not any(map(is_numeric, beside))):
            header, body = beside, [row[1:] for row in body]
        if len(header) == len(set(header)) == len(body) and (matrix := _matrix(body, path, layout)) is not None:
            return header, matrix
    return None


def read_tetrad_covariance(path: Path, layout: Layout) -> tuple[list[str], np.ndarray, int] | None:
    """An optional /covariance line, the number of rows, the names, and the matrix. None for any other file."""
    start = [line.strip() for line in read_lines(path, 20) if line.strip()]
    declared = bool(start) and start[0].lower().startswith("/covariance")
    start = start[declared:]
    size = _SAMPLE_SIZE.fullmatch(start[0]) if len(start) > 2 else None
    if size is not None:
        names = max(len(_cells(start[1:2], separator, path)[0]) for separator in (*"\t;,", ALIGNED))
        # A table under the title 2026 has more rows than names.
        lines = [line for line in read_lines(path, 2 * names + 20) if line.strip()][declared + 1 :]
        if (found := _named_matrix(lines, path, layout)) is not None and len(lines) == len(found[0]) + 1:
            return *found, int(size[1])
        declared |= is_numeric(start[2]) and len(start[2].split()) == 1 and start[2].count(",") < min(2, names - 1)
    if declared:
        raise InputError(
            f"In {path}, the number of rows and a line of names must be followed by a lower triangle or a square of "
            "numbers, with a row for each name."
        )
    return None


def _is_ragged(path: Path) -> bool:
    lines = [line.strip() for line in read_lines(path, 8) if line.strip()]
    return len({len(re.findall(r"[\s,;]+", line)) for line in lines[-4:]}) > 2


def read_covariance(path: Path, layout: Layout) -> Matrix:
    if is_text(path) and layout.header_row is None and (found := _named_matrix(read_lines(path), path, layout)):
        return found
    try:
        names, matrix = read_square(open_table(path, layout))
    except InputError:
        if not (is_text(path) and _is_ragged(path)):
            raise
        raise InputError(
            f"{path} is neither a square nor a triangle. Below the names, a triangle has a row for each name, which "
            "holds plain numbers alone, one more or one fewer than the row above, the diagonal included."
        ) from None
    return names, _mirrored(matrix)


def _is_covariance(matrix: np.ndarray) -> bool:
    return bool(np.allclose(matrix, matrix.T, atol=0) and (matrix.diagonal() > 0).all())


def looks_like_covariance(table: Table) -> bool:
    try:
        return _is_covariance(_mirrored(read_square(table)[1]))
    except InputError:
        return False


def is_triangle(path: Path, layout: Layout) -> bool:
    """Of a text file that is no table, since its rows differ in length."""
    if not _is_ragged(path) or path.stat().st_size > 1e7:
        return False
    found = _named_matrix(read_lines(path, 2000), path, layout)
    return found is not None and _is_covariance(found[1])
