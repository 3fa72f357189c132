"""Finds the header and the decimal mark in the first rows of a table as people save it."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from causalrates.data.tables import Notation
from causalrates.data.values import MISSING
from causalrates.errors import InputError

SAMPLE_ROWS = 1000
SAMPLE_CELLS = 10_000
ENOUGH_PROOF = 500  # cells, of a decimal mark
_NUMERIC = re.compile(r"[+\-−]?[\d.,'’ \xa0\u202f\u2009]*\d[.,]?([eE][+-]?\d+)?")
_COULD_BE_GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
_WHOLE = re.compile(r"[+\-−]?\d{1,3}")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµμun]?(g|m|s|[lL]|mol|M|V|A|Hz|Pa)[23²³]?(/\w+)*|%|°[CF]|h|min|units?|a\.u\.|years?"
)
Rows = Sequence[Sequence[str]]


def _proof(decimal: str, other: str) -> re.Pattern[str]:
    groups = rf"\d{{1,3}}([{other}'’ \xa0\u202f\u2009]\d{{3}})+"
    return re.compile(rf"[+\-−]?((\d*|{groups})[{decimal}]\d+([eE][+-]?\d+)?|[1-9]\d{{0,2}}([{other}]\d{{3}}){{2,}})")


_PROOFS = {".": _proof(".", ","), ",": _proof(",", ".")}  # numbers that can have only this decimal mark


@dataclass(frozen=True)
class Layout:
    """What the user says about a file."""

    sheet: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 if there is none
    labels: Sequence[str] = ()  # columns that are text even where they look like numbers


class Header(NamedTuple):
    names: list[str]
    rows: int  # above the data, the header's own included
    notes: tuple[str, ...] = ()


def sample_size(width: int) -> int:
    """How many rows of a table to judge it by."""
    return max(20, min(SAMPLE_ROWS, SAMPLE_CELLS // max(width, 1)))


def is_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell.strip()))


def is_names(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    counted = cells == [str(index) for index in range(len(cells))]  # as pandas names columns by default
    return counted or 2 * sum(not is_numeric(cell) and cell.casefold() not in MISSING for cell in cells) > len(cells)


def _is_units(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].lstrip().startswith("#")


def _filled_cells(rows: Rows) -> list[int]:
    return [len(row) - list(map(str.strip, row)).count("") for row in rows]


def _first_data_row(rows: Rows, filled: Sequence[int], source: str) -> tuple[int, int]:
    """The first full row of numbers, and how many cells such a row usually fills."""
    with_numbers = [index for index, row in enumerate(rows) if len(list(islice(filter(is_numeric, row), 2))) == 2]
    with_numbers = [index for index in with_numbers if not is_comment(rows[index])] or with_numbers
    if not with_numbers:
        raise InputError(f"There is no table with two or more columns of numbers in {source}.")
    usual = statistics.median_low(filled[index] for index in with_numbers)
    return next(index for index in with_numbers if 2 * filled[index] > usual), usual


def _found_header(rows: Rows, source: str) -> int:
    """The position of the fullest row of names above the first full row of numbers."""
    filled = _filled_cells(rows)
    first, usual = _first_data_row(rows, filled, source)
    names = [index for index in range(first + 1) if is_names(rows[index]) and 2 * filled[index] > usual]
    if first in names and len(names) > 1:
        names.remove(first)  # a row of data with much text
    if not names:
        raise InputError(
            f"There is no header above the numbers in row {first + 1} of {source}. Give --no-header to call the "
            "columns x1, x2 and so on, or give the header's row with --header-row if its names look like numbers."
        )
    # numpy.savetxt writes the header as the last of the comments.
    names = [index for index in names if not is_comment(rows[index])] or names[-1:]
    # The corner above the rows' names may be empty, so it counts for neither of two rivals.
    covered = {index: filled[index] - bool(rows[index][0].strip()) for index in names}
    *rivals, last = [index for index in names if covered[index] == max(covered.values())]
    if _is_units(rows[last]):  # below R's header, which is one cell short
        rivals = [index for index in names if index < last and filled[index] >= filled[last] - 1]
    if rivals and (all(filled[rivals[-1] : last]) or _is_units(rows[last])):
        raise InputError(
            f"Rows {rivals[-1] + 1} and {last + 1} of {source} could both be the header. If one holds units or a "
            "title, delete it, or give the header's row with --header-row."
        )
    return last


def find_header(rows: Rows, source: str, given: int | None = None) -> Header:
    if given == 0:
        filled = _filled_cells(rows)
        first, _ = _first_data_row(rows, filled, source)
        for index in range(first):
            if filled[index] and not is_comment(rows[index]) and len(rows[index]) == len(rows[first]):
                first = index  # data with missing cells; or a header, which is refused as text
                break
        return Header([f"x{column + 1}" for column in range(len(rows[first]))], first)
    if given is not None and given > len(rows):
        raise InputError(f"There is no row {given} among the first {len(rows)} of {source}.")
    top = _found_header(rows, source) if given is None else given - 1
    names = [" ".join(name.split()) for name in rows[top]]
    below = next((index for index in range(top + 1, len(rows)) if any(map(str.strip, rows[index]))), None)
    if below is not None and not any(map(is_numeric, rows[below])) and is_names(rows[below]):
        note = f"Row {below + 1} of {source} has no numbers, and was skipped as units."
        if given is not None or _is_units(rows[below]):
            return Header(names, below + 1, (note,))
    return Header(names, top + 1)


def _votes(rows: Rows) -> tuple[dict[str, int], dict[int, str]]:
    """How many cells prove each mark; and for each column that has one, a cell that could be read both ways."""
    proven = {".": 0, ",": 0}
    doubtful: dict[int, str] = {}
    for row in rows:
        if max(proven.values()) >= ENOUGH_PROOF:
            break
        for column, cell in enumerate(map(str.strip, row)):
            if _COULD_BE_GROUPED.fullmatch(cell):
                doubtful[column] = doubtful.get(column, cell)
            elif "." in cell or "," in cell:
                for mark, proof in _PROOFS.items():
                    proven[mark] += bool(proof.fullmatch(cell))
    return proven, doubtful


def notation_of(rows: Rows, later: Iterable[Sequence[str]], point_is_usual: bool, source: str) -> Notation:
    """The decimal mark that the cells prove. `later` rows are looked at only if the first ones prove nothing.

    Where every mark could be a digit group's, as in 1,234, the user is asked. Only a point is let through, where that
    is the usual decimal mark and the column has no whole number beside it, as 1.013 has in 930.
    """
    proven, doubtful = _votes(rows)
    if not any(proven.values()):
        rows = [*rows, *later]
        proven, doubtful = _votes(rows)
    if any(proven.values()):
        return Notation(max(proven, key=proven.__getitem__), settled=True)
    for column, cell in doubtful.items():
        mark = cell[-4]
        beside_whole = any(_WHOLE.fullmatch(row[column].strip()) for row in rows if column < len(row))
        if mark == "," or not point_is_usual or beside_whole:
            other = "." if mark == "," else ","
            raise InputError(
                f"In {source}, {cell} could be a decimal or a whole number. If it is a decimal, give "
                f"--decimal '{mark}'. If it means {cell.replace(mark, '')}, give --decimal '{other}'."
            )
    return Notation()
