"""Reads the variables of each chunk as numbers, and stops at anything that is not a measurement."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from causalrates.data.roles import Roles
from causalrates.data.tables import CellError, Chunk, Selection, Table
from causalrates.data.targets import TargetNames
from causalrates.data.values import labels, numbers

LARGEST = 1e150  # anything larger cannot be squared
_DESIGN_NAME = re.compile(r"(?i)(int|do|(intervention[ _]?)?targets?|interventions?|intervened|regime|condition)")
_WORD = re.compile(r"[^\d\s.,eE+-]")


class Parsed(NamedTuple):
    values: np.ndarray  # a row of floats for each variable, with NaN for a missing cell or for text
    texts: dict[int, np.ndarray]  # for each variable that has any, the cells that hold text


def parse(table: Table, chunk: Chunk, positions: Sequence[int]) -> Parsed:
    parsed = Parsed(np.empty((len(positions), len(chunk.rows))), {})
    for index, position in enumerate(positions):
        parsed.values[index], text = numbers(chunk.columns[position], table.notation)
        if len(text):
            parsed.texts[index] = text
    return parsed


def _undeclared(place: str, cell: object) -> CellError:
    return CellError(
        f"{cell!r} in {place} looks like an intervention target, but that column was not declared. Name it with "
        "--target-column (target=), or --condition-column (condition=), or leave it out with --ignore (ignore=)."
    )


@lru_cache(maxsize=1)
def _target_names(names: tuple[str, ...]) -> TargetNames:
    return TargetNames(names)


class Measurements:
    """Remembers across chunks and files what tells a constant or an empty column from a variable."""

    def __init__(self, names: Sequence[str], selection: Selection) -> None:
        self.names, self.selection = names, selection
        self.lowest, self.highest = np.full((2, len(names)), np.nan)
        self.not_positive: dict[int, str] = {}
        self._named_like_design = {index for index, name in enumerate(names) if _DESIGN_NAME.fullmatch(name)}
        self._texts: dict[int, tuple[str, str]] = {}
        self._codes: dict[str, float] = {}

    @property
    def varying(self) -> np.ndarray:
        return self.lowest < self.highest

    def _watch_for_design(self, table: Table, chunk: Chunk, name: str, position: int, roles: Roles) -> None:
        """Stop at a column that names other columns, or that is called `target` or the like and holds codes."""
        column = chunk.columns[position]
        if not isinstance(column, np.ndarray):
            cells, codes = labels(column)
            known = _target_names((*roles.variables, *roles.unchosen, *table.unread))
            for code, cell in enumerate(cells[:200]):
                if _WORD.search(cell) and set(known.within(cell) or ()) - {name}:
                    raise _undeclared(table.place(position, chunk.rows[np.argmax(codes == code)]), cell)
        if _DESIGN_NAME.fullmatch(name) and (name in roles.unchosen or self.selection.columns is None):
            values, _ = numbers(column, table.notation)
            filled = np.flatnonzero(np.isfinite(values))
            if len(filled) and (values[filled] % 1 == 0).all():
                for row in filled[values[filled] != self._codes.setdefault(name.casefold(), values[filled[0]])]:
                    raise _undeclared(table.place(position, chunk.rows[row]), int(values[row]))

    def _refuse_text(self, table: Table, chunk: Chunk, index: int, position: int, text: np.ndarray) -> None:
        """Let a column pass only while it holds one and the same word throughout."""
        cells, codes = labels(chunk.columns[position])
        name = self.names[index]
        for row in text[np.sort(np.unique(codes[text], return_index=True)[1])[:2]]:
            cell, place = cells[codes[row]], table.place(position, chunk.rows[row])
            if self._texts.setdefault(index, (cell, place))[0] != cell and np.isnan(self.lowest[index]):
                raise CellError(
                    f"C{place[1:]} holds {cell!r}: the column is text. For groups, such as sex or batch, adjust "
                    f"for it with --adjust {name} (adjust=), or name it with --condition-column (condition=) if they "
                    f"are conditions. If it is an identifier or a remark, leave it out with --ignore {name} (ignore=)."
                )

    def _refuse_text_among_numbers(self) -> None:
        for index, (cell, place) in self._texts.items():
            if np.isnan(self.lowest[index]):
                continue
            if cell == self.names[index]:
                raise CellError(f"The header is repeated in {place}. Delete that row, or give each table its own file.")
            raise CellError(
                f"{cell!r} in {place} is not a number. Correct the cell or leave it empty. If it marks missing cells, "
                f"give it to --missing (missing=). If the column is an identifier, leave it out with --ignore "
                f"{self.names[index]} (ignore=)."
            )

    def checked(self, table: Table, chunk: Chunk, roles: Roles, positions: Sequence[int], parsed: Parsed) -> np.ndarray:
        """The values to analyse, which are the logarithms if those were asked for."""
        values = parsed.values
        if roles.target is None:
            for name, position in roles.unchosen.items():
                if _DESIGN_NAME.fullmatch(name) or len(numbers(chunk.columns[position], table.notation)[1]):
                    self._watch_for_design(table, chunk, name, position, roles)
        for index in sorted({*parsed.texts, *self._named_like_design}):
            self._watch_for_design(table, chunk, self.names[index], positions[index], roles)
        lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        self.lowest, self.highest = np.fmin(self.lowest, lowest), np.fmax(self.highest, highest)
        for index, text in parsed.texts.items():
            self._refuse_text(table, chunk, index, positions[index], text)
        self._refuse_text_among_numbers()
        for index in np.flatnonzero(np.fmax(highest, -lowest) > LARGEST).tolist():
            row = np.argmax(abs(values[index]) > LARGEST)
            kind = "infinite" if np.isinf(values[index, row]) else "too large to square"
            raise CellError(f"The value in {table.place(positions[index], chunk.rows[row])} is {kind}.")
        if not self.selection.log:
            return values
        values = values + self.selection.pseudocount
        # Held back, since the column may turn out to be a constant zero.
        for index in np.flatnonzero(lowest + self.selection.pseudocount <= 0).tolist():
            row = np.argmax(values[index] <= 0)
            self.not_positive.setdefault(index, table.place(positions[index], chunk.rows[row]))
        return np.log(values, out=values, where=values > 0)
