"""Finds the header and the decimal mark in the first rows of a table as people save it."""

import re
import statistics
from collections.abc import Iterable, Sequence

from causalrates.data.values import MISSING
from causalrates.errors import InputError

SAMPLE_ROWS = 1000
_NUMERIC = re.compile(r"[+\-−]?[\d.,' \xa0\u202f]*\d[.,]?([eE][+-]?\d+)?")
_COULD_BE_GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,]\d{3})+")


def is_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell.strip()))


def header_row(rows: Sequence[Sequence[str]], source: str) -> int:
    """The position of the header: the fullest row of names above the first full row of numbers."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    numeric = [sum(map(is_numeric, row)) for row in rows]
    if max(numeric, default=0) < 2:
        raise InputError(f"There is no table with two or more columns of numbers in {source}.")
    usual = statistics.median_low(count for count, numbers in zip(filled, numeric, strict=True) if numbers >= 2)
    first = next(index for index, numbers in enumerate(numeric) if numbers >= 2 and 2 * filled[index] > usual)
    names = [index for index in range(first + 1) if _is_names(rows[index]) and 2 * filled[index] > usual]
    if first in names and len(names) > 1:
        names.remove(first)  # a row of data with much text
    fullest = [index for index in names if filled[index] == max(filled[other] for other in names)]
    if not fullest:
        raise InputError(
            f"There is no header above the numbers in row {first + 1} of {source}. Add the columns' names."
        )
    if len(fullest) > 1 and all(filled[fullest[-2] : fullest[-1]]):
        raise InputError(
            f"Rows {fullest[-2] + 1} and {fullest[-1] + 1} of {source} could both be the header. Delete a row of "
            "units, or leave an empty row below a title."
        )
    return fullest[-1]


def _is_names(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    counted = cells == [str(index) for index in range(len(cells))]  # as pandas names columns by default
    return counted or 2 * sum(not is_numeric(cell) and cell.casefold() not in MISSING for cell in cells) > len(cells)


def decimal_mark(cells: Iterable[str], likely: str, source: str) -> str:
    """The mark that the cells prove. Where all could be digit groups, such as 1,234, only `likely` is accepted."""
    proven: dict[str, int] = {".": 0, ",": 0}
    doubtful: dict[str, str] = {}
    for cell in map(str.strip, cells):
        if is_numeric(cell) and (marks := re.findall("[.,]", cell)):
            if _COULD_BE_GROUPED.fullmatch(cell) and len(set(marks)) == 1:
                doubtful.setdefault(marks[-1], cell)
            else:
                proven[marks[-1]] += 1
    if any(proven.values()):
        return max(proven, key=proven.__getitem__)
    for mark, cell in doubtful.items():
        if mark != likely:
            raise InputError(
                f"In {source}, {cell} could be a decimal or a whole number. If it is a decimal, say so with "
                f"--decimal '{mark}'; if not, save the file without digit groups."
            )
    return likely
