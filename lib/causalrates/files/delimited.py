"""CSV and TSV files, read in a stream."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from causalrates.data.tables import Chunk, Table
from causalrates.errors import InputError
from causalrates.files.layout import SAMPLE_ROWS, decimal_mark, header_row


def _not_text(path: Path) -> InputError:
    return InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8', or as .xlsx.")


def read_lines(path: Path, most: int | None = None) -> list[str]:
    with io.TextIOWrapper(pa.input_stream(path), encoding="utf-8-sig", newline="") as text:
        try:
            lines = list(islice(text, most))
        except UnicodeDecodeError:
            raise _not_text(path) from None
    if any("\0" in line for line in lines):
        raise _not_text(path)
    return lines


def split_lines(lines: list[str], path: Path) -> tuple[str, list[list[str]], list[int]]:
    """The separator, the rows, and the line on which each ends.

    Commas come late among the candidates, since they also stand inside numbers.
    """
    for separator in "\t;|, ":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
        try:
            parsed = [(row, reader.line_num) for row in reader]
        except csv.Error as error:
            raise InputError(f"Line {reader.line_num} of {path} cannot be read: {error}.") from None
        widths = [len(row) for row, _ in parsed if any(cell.strip() for cell in row)]
        if 2 * sum(width > 1 for width in widths) > len(widths):
            return separator, [row for row, _ in parsed], [end for _, end in parsed]
    raise InputError(f"{path} is empty, or its columns are not separated by commas, semicolons or tabs.")


def _chunks(path: Path, separator: str, skipped_lines: int, width: int) -> Iterator[Chunk]:
    blank: list[int] = []
    misfits: list[Any] = []

    def on_misfit(row: Any) -> str:
        if row.text.strip(f' \t"\x1a{separator}') and not row.text.startswith("#"):
            misfits.append(row)
            return "error"
        blank.append(row.number)
        return "skip"

    names = [str(index) for index in range(width)]
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=1 << 22, skip_rows=skipped_lines, column_names=names
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_misfit
    )
    as_text = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
    )
    line = skipped_lines
    try:
        with pyarrow.csv.open_csv(path, reading, parsing, as_text) as reader:
            for batch in reader:
                lines = np.arange(line + 1, line + 1 + batch.num_rows + len(blank))
                lines = lines[~np.isin(lines, blank)][: batch.num_rows]
                line = int(lines.max(initial=line))
                yield Chunk(batch.columns, lines)
    except pa.ArrowInvalid as error:
        if misfits:
            row = misfits[0]
            raise InputError(
                f"Row {row.number} of {path} has {row.actual_columns} cells, and the header has {width}: "
                f"{row.text[:60]!r}. Quote any cell that holds the separator, and delete notes below the table."
            ) from None
        raise (_not_text(path) if "UTF8" in str(error) else InputError(f"{path} cannot be read: {error}")) from None


def delimited_table(path: Path, decimal: str | None) -> Table:
    separator, rows, ends = split_lines(read_lines(path, SAMPLE_ROWS), path)
    top = header_row(rows, str(path))
    header = [re.sub(r"\s+", " ", name).strip() for name in rows[top]]
    body = [row for row in rows[top + 1 :] if any(cell.strip() for cell in row)]
    if not body:
        raise InputError(f"There are no rows in {path}.")
    width = Counter(map(len, body)).most_common(1)[0][0]
    # A separator at the end of each line, or of the header alone, makes no column.
    if not any(cell.strip() for row in [header, *body] for cell in row[min(width, len(header)) :]):
        header = (header + [""] * width)[:width]
    mark = decimal or decimal_mark(chain.from_iterable(body), "," if separator == ";" else ".", str(path))
    return Table(str(path), header, lambda: _chunks(path, separator, ends[top], len(header)), mark)
