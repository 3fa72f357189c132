"""Users' text in spreadsheets stays text."""

import re

import pandas as pd

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guarded(cell: object) -> object:
    """An apostrophe before text that a spreadsheet would run as a formula.

    >>> guarded("=A1"), unguarded(guarded("=A1")), guarded(-1.5)
    ("'=A1", '=A1', -1.5)
    """
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_csv(table: pd.DataFrame) -> str:
    texts = {
        name: column.map(guarded)
        for name, column in table.items()
        if column.dtype.kind not in "fiub" and any(guarded(cell) is not cell for cell in column.unique())
    }
    return table.assign(**texts).rename(columns=guarded).to_csv(index=False, lineterminator="\n")
