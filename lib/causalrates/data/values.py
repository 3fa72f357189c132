"""From cells to numbers, labels and targets."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causalrates.data.tables import Column
from causalrates.names import find

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "*", ".", "-", "?")
_CONTROLS = ("control", "ctrl", "non-targeting", "non_targeting", "nontargeting", "ntc", "unperturbed", "untreated")
NO_TARGET = (*MISSING, *_CONTROLS, "0", "obs", "observation", "observational", "observed")
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"


def numbers(column: Column, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """The values, with NaN for a missing cell or for text, and the positions of the cells that hold text."""
    nowhere = np.empty(0, dtype=int)
    if isinstance(column, np.ndarray):
        return column, nowhere
    if decimal == ".":
        try:
            return column.cast(pa.float64()).to_numpy(zero_copy_only=False), nowhere
        except pa.ArrowInvalid:
            pass
    cells = pc.replace_substring(pc.utf8_trim_whitespace(column.fill_null("")), "−", "-")
    # Digit groups are read only beside a decimal mark, since 1,234 alone could be either.
    groups = r"[,' \x{a0}\x{202f}]" if decimal == "." else r"[.' \x{a0}\x{202f}]"
    grouped = pc.match_substring_regex(cells, rf"^[+-]?\d{{1,3}}({groups}\d{{3}})+[{decimal}]\d+$")
    if pc.any(grouped).as_py():
        cells = pc.if_else(grouped, pc.replace_substring_regex(cells, groups, ""), cells)
    written = cells
    if decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "x"), ",", ".")
    numeric = pc.match_substring_regex(cells, _NUMBER)
    readable = pc.or_(numeric, pc.is_in(pc.ascii_lower(written), pa.array(MISSING)))
    values = pc.if_else(numeric, cells, pa.scalar(None, cells.type)).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False), np.flatnonzero(~readable.to_numpy(zero_copy_only=False))


def labels(column: Column) -> tuple[list[str], np.ndarray]:
    """The distinct cells as trimmed text, and which of them each row holds."""
    if isinstance(column, np.ndarray):
        values, codes = np.unique(column, return_inverse=True)
        return ["" if np.isnan(value) else f"{value:.15g}" for value in values], codes
    encoded = column.fill_null("").dictionary_encode()
    return [text.strip() for text in encoded.dictionary.to_pylist()], encoded.indices.to_numpy()


def named_targets(cell: str, names: Sequence[str], control: Sequence[str] = ()) -> list[int] | None:
    """The variables in a target cell, or None if it holds anything else. Names may themselves hold + or ,

    >>> named_targets("CD4+ + b", ["b", "CD4+"]), named_targets("none", ["b"]), named_targets("z", ["b"])
    ([1, 0], [], None)
    """

    def single(part: str) -> list[int] | None:
        if (node := find(part, names)) is not None:
            return [node]
        return [] if part.strip().casefold() in NO_TARGET or find(part, control) is not None else None

    if (whole := single(cell)) is not None:
        return whole
    for separator in reversed(list(re.finditer("[+,;]", cell))):
        first = single(cell[: separator.start()])
        if first is not None and (rest := named_targets(cell[separator.end() :], names, control)) is not None:
            return [*first, *rest]
    return None
