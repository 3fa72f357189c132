"""Opens a user's file as a table, whatever its format."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from causalrates.data.tables import CHUNK_ROWS, Chunk, Column, Table
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find
from causalrates.reading.delimited import delimited_table
from causalrates.reading.headers import SAMPLE_ROWS, decimal_mark, header_row

SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".xlsb", ".ods")


def require_file(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is a folder; name the files in it." if path.is_dir() else f"There is no file {path}.")
    return path


def cell_text(cell: Any, decimal: str = ".") -> str:
    return repr(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else str(cell)


def sheet_rows(path: Path, sheet: str | None) -> list[list[Any]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}") from None
    if sheet is not None:
        if (index := find(sheet, list(sheets))) is None:
            raise InputError(f"{path} has no sheet {sheet!r}. {suggestion(sheet, sheets)}")
        return list(sheets.values())[index]
    tables = [
        name
        for name, rows in sheets.items()
        if sum(sum(isinstance(cell, int | float) for cell in row) > 1 for row in rows[:SAMPLE_ROWS]) > 1
    ]
    tables = tables or [name for name, rows in sheets.items() if rows]
    if len(tables) > 1:
        raise InputError(f"{path} has data on several sheets: {listed(tables)}. Choose one with --sheet.")
    return sheets[tables[0]] if tables else []


def _spreadsheet_table(path: Path, sheet: str | None, decimal: str | None) -> Table:
    rows = sheet_rows(path, sheet)
    top = header_row([[cell_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]], str(path))
    typed = (cell for row in rows[top + 1 : SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    mark = decimal or decimal_mark(typed, ".", str(path))

    def column(cells: Sequence[Any]) -> Column:
        if all(isinstance(cell, int | float) or cell == "" for cell in cells):
            return np.array([np.nan if cell == "" else cell for cell in cells], dtype=float)
        return pa.array([cell_text(cell, mark) for cell in cells])

    chunk = Chunk([column(cells) for cells in zip(*rows[top + 1 :], strict=True)], np.arange(top + 1, len(rows)) + 1)
    return Table(str(path), [" ".join(cell_text(name).split()) for name in rows[top]], lambda: iter([chunk]), mark)


def _parquet_table(path: Path) -> Table:
    import pyarrow.parquet as pq

    def column(array: pa.Array) -> Column:
        kinds = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean
        if any(kind(array.type) for kind in kinds):
            return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if pa.types.is_list(array.type):  # such as several targets
            return pa.array(["+".join(map(str, cell or ())) for cell in array.to_pylist()])
        return array.cast(pa.string())

    def chunks() -> Iterator[Chunk]:
        done = 0
        try:
            with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
                for batch in file.iter_batches(CHUNK_ROWS):
                    yield Chunk([column(array) for array in batch.columns], np.arange(batch.num_rows) + done + 1)
                    done += batch.num_rows
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} cannot be read as Parquet: {error}") from None

    try:
        return Table(str(path), [name.strip() for name in pq.read_schema(path).names], chunks)
    except pa.ArrowException as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from None


def open_table(path: Path, sheet: str | None = None, decimal: str | None = None) -> Table:
    ending = require_file(path).suffix.lower()
    if ending in SPREADSHEETS:
        return _spreadsheet_table(path, sheet, decimal)
    return _parquet_table(path) if ending in (".parquet", ".pq") else delimited_table(path, decimal)
