"""CSV, TSV and space-separated files: works out their form from the first lines, and then streams them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from causalrates.data.tables import Notation, Table
from causalrates.data.values import MISSING
from causalrates.errors import InputError
from causalrates.names import find
from causalrates.reading.blocks import ALIGNED, Body, parsed_rows
from causalrates.reading.headers import (
    SAMPLE_ROWS,
    Layout,
    Rows,
    find_header,
    is_comment,
    is_names,
    is_numeric,
    notation_of,
    sample_size,
)
from causalrates.reading.text import open_text, read_lines

SAMPLE_CHARACTERS = 100_000
_MARKED = re.compile(r"\d[.,]\d")
_PLAIN = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")


def _filled(rows: Rows) -> list[Sequence[str]]:
    return [row for row in rows if any(map(str.strip, row))]


def _has_numbers(row: Sequence[str]) -> bool:
    return len(list(islice(filter(_PLAIN.fullmatch, map(str.strip, row)), 2))) == 2


def _merit(rows: Rows, separator: str) -> int:
    """0 if the separator splits few rows, and more if it yields numbers and a header of their width."""
    rows = _filled(rows)
    rows = [row for row in rows if not is_comment(row)] or rows
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return 0
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if separator == " " and ("" in rows[0][1:] or any(len(row) != width for row in rows[1:])):
        return 0  # the spaces align columns, and two of them enclose no empty cell
    if 2 * sum(map(_has_numbers, rows)) < len(rows):
        return 1
    return 2 + any(len(row) > 1 and abs(len(row) - width) <= 1 and is_names(row) for row in rows[:100])


def split_lines(lines: list[str], path: Path) -> tuple[str, list[list[str]], list[int]]:
    """The separator, the rows, and the line on which each ends.

    Commas come late among the candidates, since they also stand inside numbers.
    """
    best = None
    for separator in (*"\t;|, ", ALIGNED):
        if separator != ALIGNED and not any(separator in line for line in lines):
            continue
        parsed = list(parsed_rows(lines, separator, path))
        rows = [row for row, _ in parsed]
        merit = _merit(rows, separator)
        if merit > (best[0] if best else 0):
            best = merit, (separator, rows, [end for _, end in parsed])
        if merit == 3:
            break
    if best is None:
        raise InputError(f"{path} is empty, or its columns are not separated by commas, semicolons, tabs or spaces.")
    return best[1]


def _first_lines(path: Path, least: int) -> list[str]:
    """Fewer of a wide table's lines, unless a long preamble comes first."""
    lines = read_lines(path, least + 40)
    if sum(map(len, lines)) > SAMPLE_CHARACTERS:
        return lines
    return read_lines(path, least + max(40, min(SAMPLE_ROWS, SAMPLE_CHARACTERS // max(map(len, lines), default=1))))


def _marked_rows(path: Path, separator: str, above: int, most: int) -> Iterator[list[str]]:
    """Rows further down with a point or a comma among their digits. None is sought where a comma separates cells."""
    if separator != ",":
        with open_text(path) as text:
            lines = (
                line for line in islice(text, above, None) if ("." in line or "," in line) and _MARKED.search(line)
            )
            yield from (row for row, _ in parsed_rows(islice(lines, most), separator, path))


def _has_row_names(header: Sequence[str], body: Rows, quoted: bool, separator: str) -> bool:
    """R's write.table leaves out the name above the rows' names.

    In a CSV the extra cell may be the rest of an unquoted 1,234, so there R's quotation marks must show too.
    """
    names = [row[0] for row in body if len(row) == len(header) + 1]
    distinct = len(set(names)) == len(names) and all(name.isdigit() or not is_numeric(name) for name in names)
    return distinct and (quoted or separator != ",")


def _plain_columns(header: Sequence[str], body: Rows, labels: Sequence[str]) -> list[int]:
    """The columns that Arrow may parse as numbers at once, which is faster than by way of text."""
    worded = {find(name, header) for name in labels}
    columns = zip(*(row for row in body if len(row) == len(header)), strict=True)
    return [
        position
        for position, cells in enumerate(columns)
        if position not in worded
        and any(cells)
        and all(_PLAIN.fullmatch(cell) or cell.casefold() in MISSING for cell in map(str.strip, cells))
    ]


def delimited_table(path: Path, layout: Layout) -> Table:
    lines = _first_lines(path, layout.header_row or 0)
    separator, rows, ends = split_lines(lines, path)
    header, above, notes = find_header(rows, str(path), layout.header_row)
    body = _filled(rows[above:])
    if not body:
        raise InputError(f"There are no rows in {path}.")
    has_comments = 2 * sum(map(is_comment, body)) < len(body)
    body = [row for row in body if not (has_comments and is_comment(row))]
    width = Counter(map(len, body)).most_common(1)[0][0]
    if header and re.fullmatch(r"#( .*)?", header[0]) and has_comments:  # as numpy.savetxt writes it
        if header[0] != "#":
            header[0] = header[0][2:]
        elif len(header) == width + 1:
            del header[0]
    # A separator at the end of each line, or of the header alone, makes no column.
    if not any(cell.strip() for row in [header, *body] for cell in row[min(width, len(header)) :]):
        header = (header + [""] * width)[:width]
    lines_above = ends[above - 1] if above else 0
    if width == len(header) + 1 and _has_row_names(header, body, lines[lines_above].startswith('"'), separator):
        header = ["", *header]

    size = sample_size(width)
    if layout.decimal:
        notation = Notation(layout.decimal, settled=True)
    else:
        later = _marked_rows(path, separator, lines_above, 10 * size)
        notation = notation_of(body[:size], chain(body[size:], later), separator != ";", str(path))
    numeric = _plain_columns(header, body[:size], layout.labels)
    rest = Body(path, separator, lines_above, len(header), numeric, notation.decimal, has_comments)
    return Table(str(path), header, rest.chunks, notation, notes=notes)
