"""CSV and TSV files, read in a stream."""

import csv
import io
import re
import threading
import weakref
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, open_csv

from causalrates.data.tables import Chunk, Table
from causalrates.errors import InputError
from causalrates.reading.headers import SAMPLE_ROWS, decimal_mark, header_row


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


def _batches(path: Path, separator: str, skipped_lines: int, width: int, odd_rows: list[Any]) -> Iterator[Any]:
    """Every cell as text. Rows of another width are skipped, and added to `odd_rows`."""

    def on_odd_row(row: Any) -> str:
        odd_rows.append(row)
        return "skip"

    released = threading.Event()
    weakref.finalize(on_odd_row, released.set)
    names = [str(index) for index in range(width)]
    reading = ReadOptions(use_threads=False, block_size=1 << 22, skip_rows=skipped_lines, column_names=names)
    parsing = ParseOptions(
        delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_odd_row
    )
    as_text = ConvertOptions(column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True)
    try:
        yield from open_csv(path, reading, parsing, as_text)
    except pa.ArrowInvalid as error:
        raise _not_text(path) if "UTF8" in str(error) else InputError(f"{path} cannot be read: {error}") from None
    finally:
        # Arrow lets go of the handler on a thread of its own, which aborts the process if Python is exiting.
        del on_odd_row, parsing
        released.wait(timeout=1)


def _chunks(path: Path, separator: str, skipped_lines: int, width: int) -> Iterator[Chunk]:
    odd_rows: list[Any] = []
    blank: list[int] = []
    line = skipped_lines
    # The closing None lets odd rows after the last batch be seen too.
    for batch in chain(_batches(path, separator, skipped_lines, width, odd_rows), [None]):
        for row in odd_rows:
            if row.text.strip(f' \t"\x1a{separator}') and not row.text.startswith("#"):
                raise InputError(
                    f"Row {row.number} of {path} has {row.actual_columns} cells, and the header has {width}: "
                    f"{row.text[:60]!r}. Quote any cell that holds the separator, and delete notes below the table."
                )
        blank = [number for number in blank if number > line] + [row.number for row in odd_rows]
        odd_rows.clear()
        if batch is not None:
            lines = np.arange(line + 1, line + 1 + batch.num_rows + len(blank))
            lines = lines[~np.isin(lines, blank)][: batch.num_rows]
            line = int(lines.max(initial=line))
            yield Chunk(batch.columns, lines)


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
