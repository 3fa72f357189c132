"""Opens a user's file as a table, whatever its format."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from causalrates.data.tables import Chunk, Column, Notation, Table
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find
from causalrates.reading.delimited import delimited_table
from causalrates.reading.headers import SAMPLE_ROWS, Layout, find_header, is_numeric, notation_of, sample_size
from causalrates.reading.parquet import parquet_table

SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
ANNDATA = ".h5ad"


def require_file(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is a folder; name the files in it." if path.is_dir() else f"There is no file {path}.")
    return path


def cell_text(cell: Any, decimal: str = ".") -> str:
    return repr(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else str(cell)


def _filled_down(sheet: Any) -> list[list[Any]]:
    """A cell that is merged over several rows holds for each of them. A workbook stores it in the first alone."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def _refuse_merged_ods(path: Path) -> None:
    """The library reports merged cells for .xlsx and .xls only."""
    with zipfile.ZipFile(path) as book:
        if re.search(rb'number-rows-spanned="(?!1")', book.read("content.xml")):
            raise InputError(f"{path} has cells that are merged over several rows. Save it as .xlsx.")


def sheet_rows(path: Path, sheet: str | None) -> list[list[Any]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: _filled_down(book.get_sheet_by_name(name)) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}") from None
    if path.suffix.lower() == ".ods":
        _refuse_merged_ods(path)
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


def _spreadsheet_table(path: Path, layout: Layout) -> Table:
    rows = sheet_rows(path, layout.sheet)
    size = (layout.header_row or 0) + max(100, sample_size(len(rows[0]) if rows else 0))
    header, above, notes = find_header([list(map(cell_text, row)) for row in rows[:size]], str(path), layout.header_row)
    body = rows[above:]
    if layout.decimal:
        notation = Notation(layout.decimal, settled=True)
    else:
        # Only numbers that were typed as text have a decimal mark. A stored 930 still casts doubt on a typed 1.013.
        typed = [row for row in body if any(isinstance(cell, str) and is_numeric(cell) for cell in row)]
        shown = [
            [cell if isinstance(cell, str) else cell_text(cell, "?") for cell in row]
            for row in ([*body[:size], *typed[:size]] if typed else [])
        ]
        notation = notation_of(shown, (), True, str(path))

    def column(cells: Sequence[Any]) -> Column:
        if all(isinstance(cell, int | float) or cell == "" for cell in cells):
            return np.array([np.nan if cell == "" else cell for cell in cells], dtype=float)
        return pa.array([cell_text(cell, notation.decimal) for cell in cells])

    chunk = Chunk([column(cells) for cells in zip(*body, strict=True)], np.arange(above, len(rows)) + 1)
    return Table(str(path), header, lambda: iter([chunk]), notation, notes=notes)


def open_table(path: Path, layout: Layout | None = None) -> Table:
    ending = require_file(path).suffix.lower()
    if ending in PARQUET:
        return parquet_table(path)
    return (_spreadsheet_table if ending in SPREADSHEETS else delimited_table)(path, layout or Layout())


def is_text(path: Path) -> bool:
    return path.suffix.lower() not in (*SPREADSHEETS, *PARQUET, ANNDATA)
