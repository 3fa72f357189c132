"""Parses the rows of a delimited file, a block of lines at a time.

Arrow parses a regular block. Any other goes to Python's slower parser, which accounts for every line.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from causalrates.data.tables import Chunk
from causalrates.errors import InputError
from causalrates.numerics.threads import read_ahead, thread_count
from causalrates.reading.headers import is_comment, is_numeric
from causalrates.reading.text import open_text

BLOCK_CHARACTERS = 1 << 23
BYTES_FOR_A_THREAD = 1 << 21
CELL_LINES = 200  # the most that a quoted cell may run on for, past the end of a block
ALIGNED = "  "  # as a separator: any run of spaces and tabs
_EMPTY_NUMBERS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "NULL", "null", "*"]


def _single_spaced(line: str) -> str:
    return " ".join(line.split())


def parsed_rows(lines: Iterable[str], separator: str, path: Path, above: int = 0) -> Iterator[tuple[list[str], int]]:
    """Each row, and the number of the line on which it ends."""
    if separator == ALIGNED:
        lines = (_single_spaced(line) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=separator[0] != " ")
    line = above
    try:
        for row in reader:
            line = above + reader.line_num
            yield row, line
    except csv.Error as error:
        raise InputError(f"Row {line + 1} of {path} cannot be read: {error}. Is a quotation mark left open?") from None


def _line_count(block: str) -> int:
    return block.count("\n") + (not block.endswith("\n"))


def _blocks(text: IO[str]) -> Iterator[str]:
    while block := text.read(BLOCK_CHARACTERS):
        parts = [block, "" if block.endswith("\n") else text.readline()]
        quotes = sum(part.count('"') for part in parts if '"' in part)
        if quotes % 2:  # inside a quoted cell
            for line in islice(text, CELL_LINES):
                parts.append(line)
                if line.count('"') % 2:
                    break
        yield "".join(parts)


@dataclass(frozen=True)
class Body:
    """The rows below the header of a delimited file."""

    path: Path
    separator: str
    above: int  # lines
    width: int
    numeric: Sequence[int]  # columns that are expected to hold plain numbers
    decimal: str
    has_comments: bool  # False if the rows themselves start with #

    def _regular(self, block: str, first: int) -> Chunk | None:
        if self.separator == ALIGNED:
            block = "\n".join(map(_single_spaced, block.split("\n")))
        quoted = '"' in block
        if quoted and self.separator[0] != " " and f'{self.separator} "' in block:
            return None  # Arrow would keep the quotation marks
        # In Arrow's own memory, since its threads could not free Python's while the interpreter exits.
        data, names = pa.scalar(block, pa.large_string()).as_buffer(), [str(index) for index in range(self.width)]
        parts = min(thread_count(), 1 + len(data) // BYTES_FOR_A_THREAD)
        reading = ReadOptions(use_threads=parts > 1, block_size=len(data) // parts + 1, column_names=names)
        parsing = ParseOptions(delimiter=self.separator[0], ignore_empty_lines=False, newlines_in_values=quoted)
        for numeric in (self.numeric, ()):
            types = dict.fromkeys(names, pa.string()) | {names[index]: pa.float64() for index in numeric}
            converting = ConvertOptions(
                column_types=types, null_values=_EMPTY_NUMBERS, decimal_point=self.decimal, check_utf8=False
            )
            with suppress(pa.ArrowInvalid):
                table = read_csv(data, reading, parsing, converting)
                if quoted and table.num_rows != _line_count(block):
                    return None
                columns = [
                    column.to_numpy() if pa.types.is_floating(column.type) else column.combine_chunks()
                    for column in table.columns
                ]
                return Chunk(columns, np.arange(table.num_rows) + first)
        return None

    def _refuse_open_quote(self, row: Sequence[str], line: int) -> None:
        """A quotation mark that is never closed makes one cell of the rows below it."""
        for cell in row:
            _, *more = cell.split("\n")
            for swallowed in (text.split(self.separator[0]) for text in more):
                if len(swallowed) >= self.width and sum(map(is_numeric, swallowed)) >= 2:
                    raise InputError(
                        f"Row {line} of {self.path} opens a quotation mark that runs on into the rows below it: "
                        f"{cell[:60]!r}. Close it, or delete it."
                    )

    def _irregular(self, block: str, first: int) -> Chunk:
        rows, lines, comments = [], [], []
        texts = [line + "\n" for line in block.removesuffix("\n").split("\n")]
        end = first - 1
        for row, last in parsed_rows(texts, self.separator, self.path, first - 1):
            line, end = end + 1, last
            if last > line:
                self._refuse_open_quote(row, line)
            if not any(cell.strip(" \t\x1a") for cell in row):
                continue
            if len(row) >= self.width and not any(map(str.strip, row[self.width :])):
                rows.append(row[: self.width])
                lines.append(line)
            elif self.has_comments and is_comment(row):
                comments.append(line)
            else:
                raise InputError(
                    f"Row {line} of {self.path} has {len(row)} cells, and the header has {self.width}: "
                    f"{texts[line - first].strip()[:60]!r}. Quote any cell that holds the separator, mark missing "
                    "cells with NA, and delete notes below the table."
                )
        return Chunk([pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)], np.array(lines), comments)

    def chunks(self) -> Iterator[Chunk]:
        return read_ahead(self._chunks())

    def _chunks(self) -> Iterator[Chunk]:
        with open_text(self.path) as text:
            for _ in range(self.above):
                text.readline()
            first = self.above + 1
            for block in _blocks(text):
                chunk = self._regular(block, first)
                yield chunk or self._irregular(block, first)
                first += len(chunk.rows) if chunk else _line_count(block)
