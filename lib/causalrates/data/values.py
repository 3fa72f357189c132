"""From cells to numbers and labels."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from causalrates.data.tables import Column, Notation

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "*", ".", "-", "?")
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_SPACERS = r"'’ \x{a0}\x{202f}\x{2009}"  # these group digits, and are never a decimal mark
_NOWHERE = np.empty(0, dtype=int)


def _without_groups(cells: pa.Array, notation: Notation) -> pa.Array:
    """1,234.5 and 1 234 have one reading. 1,234 is whole only where the decimal mark is settled as a point."""
    decimal, other = notation.decimal, "," if notation.decimal == "." else "."

    def written(groups: str, ending: str) -> pa.Array:
        return pc.match_substring_regex(cells, rf"^[+-]?[1-9]\d{{0,2}}([{groups}]\d{{3}})+{ending}$")

    with_fraction = written(other + _SPACERS, rf"[{decimal}]\d+")
    grouped = pc.or_(with_fraction, written(_SPACERS, ""))
    if notation.settled:
        whole = written(other, "")
        # A lone 1,234 among fractions such as 0.567 is more likely a slip of the finger.
        fractions = pc.sum(pc.match_substring(cells, decimal)).as_py()
        if not fractions or pc.any(with_fraction).as_py():
            grouped = pc.or_(grouped, whole)
    if not pc.any(grouped).as_py():
        return cells
    return pc.if_else(grouped, pc.replace_substring_regex(cells, f"[{other}{_SPACERS}]", ""), cells)


def _parsed(column: pa.Array, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    if notation.decimal == ".":
        with suppress(pa.ArrowInvalid):
            column[:8].cast(pa.float64())  # a column of words fails here, at a fraction of the cost
            return column.cast(pa.float64()).to_numpy(zero_copy_only=False), _NOWHERE
    cells = pc.replace_substring(pc.utf8_trim_whitespace(column.fill_null("")), "−", "-")
    lower = pc.utf8_lower(cells)
    missing = pc.is_in(lower, pa.array([*MISSING, *(code.strip().lower() for code in notation.missing)]))
    truth = pc.index_in(lower, pa.array(["false", "true"]))
    if truth.null_count < len(truth) and pc.all(pc.or_(missing, truth.is_valid())).as_py():
        return truth.cast(pa.float64()).to_numpy(zero_copy_only=False), _NOWHERE
    cells = _without_groups(cells, notation)
    if notation.decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "x"), ",", ".")
    numeric = pc.match_substring_regex(cells, _NUMBER)
    values = pc.if_else(numeric, cells, pa.scalar(None, cells.type)).cast(pa.float64())
    readable = pc.or_(numeric, missing).to_numpy(zero_copy_only=False)
    return values.to_numpy(zero_copy_only=False), np.flatnonzero(~readable)


def numbers(column: Column, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    """The values, with NaN for a missing cell or for text, and the positions of the cells that hold text."""
    values, text = (column, _NOWHERE) if isinstance(column, np.ndarray) else _parsed(column, notation)
    for code in notation.missing:
        with suppress(ValueError):  # a code that is a word is dealt with already
            number = float(code.replace(",", ".").replace("−", "-"))
            # A table may have stored the code in single precision.
            stored = float(np.float32(number)) if abs(number) < 1e38 else number
            values = np.where((values == number) | (values == stored), np.nan, values)
    return values, text


def labels(column: Column) -> tuple[list[str], np.ndarray]:
    """The distinct cells as trimmed text, and which of them each row holds."""
    if isinstance(column, np.ndarray):
        values, codes = np.unique(column, return_inverse=True)
        return ["" if np.isnan(value) else f"{value:.15g}" for value in values], codes
    encoded = column.fill_null("").dictionary_encode()
    return [text.strip() for text in encoded.dictionary.to_pylist()], encoded.indices.to_numpy()
