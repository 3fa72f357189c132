"""Reads the variables of each chunk as numbers, and stops at anything that is not a measurement."""

import re
from collections.abc import Sequence

import numpy as np

from causalrates.data.roles import Roles
from causalrates.data.tables import Chunk, Selection, Table
from causalrates.data.values import labels, named_targets, numbers
from causalrates.errors import InputError

_DESIGN_NAME = re.compile(r"(?i)(int|do|(intervention[ _]?)?targets?|interventions?|intervened|regime|condition)")


def _undeclared(place: str, cell: object) -> InputError:
    return InputError(
        f"{cell!r} in {place} looks like an intervention target, but that column was not declared. Name it with "
        "--target-column (target=), or --condition-column (condition=), or leave it out with --ignore (ignore=)."
    )


class Measurements:
    """Remembers across chunks and files what tells a constant column from a variable."""

    def __init__(self, names: Sequence[str], selection: Selection) -> None:
        self.names, self.selection = names, selection
        self.lowest, self.highest = np.full((2, len(names)), np.nan)
        self.gaps = np.zeros(len(names), dtype=bool)
        self.not_positive: dict[int, str] = {}
        self._texts: dict[int, tuple[str, str]] = {}
        self._codes: dict[str, float] = {}

    @property
    def varying(self) -> np.ndarray:
        return self.lowest < self.highest

    def _watch_for_design(self, table: Table, chunk: Chunk, name: str, position: int, roles: Roles) -> None:
        """Stop at a column that names variables, or that is called `target` or the like and holds codes."""
        column = chunk.columns[position]
        if not isinstance(column, np.ndarray):
            cells, codes = labels(column)
            known = [*roles.variables, *roles.unchosen]
            for code, cell in enumerate(cells[:200]):
                if re.search(r"[^\d\s.,eE+-]", cell) and named_targets(cell, known):
                    raise _undeclared(table.place(position, chunk.rows[np.argmax(codes == code)]), cell)
        if _DESIGN_NAME.fullmatch(name) and (name in roles.unchosen or self.selection.columns is None):
            values, _ = numbers(column, table.decimal)
            filled = np.flatnonzero(np.isfinite(values))
            if len(filled) and (values[filled] % 1 == 0).all():
                for row in filled[values[filled] != self._codes.setdefault(name.casefold(), values[filled[0]])]:
                    raise _undeclared(table.place(position, chunk.rows[row]), int(values[row]))

    def _refuse_text(self, table: Table, chunk: Chunk, index: int, position: int, text: np.ndarray) -> None:
        """Let a column pass only while it holds one and the same word throughout."""
        cells, codes = labels(chunk.columns[position])
        for row in text[np.sort(np.unique(codes[text], return_index=True)[1])[:2]]:
            found = cells[codes[row]], table.place(position, chunk.rows[row])
            if self._texts.setdefault(index, found)[0] != found[0] and np.isnan(self.lowest[index]):
                raise InputError(
                    f"{found[1][0].upper()}{found[1][1:]} holds {found[0]!r}: the column is text. Leave it out with "
                    "--ignore (ignore=), or name it with --condition-column (condition=) if it labels conditions."
                )

    def read(self, table: Table, chunk: Chunk, roles: Roles, positions: Sequence[int]) -> np.ndarray:
        """One row of floats per variable, with NaN for missing cells."""
        if roles.target is None:
            for name, position in roles.unchosen.items():
                column = chunk.columns[position]
                if _DESIGN_NAME.fullmatch(name) or len(numbers(column, table.decimal)[1]):
                    self._watch_for_design(table, chunk, name, position, roles)
        values = np.empty((len(positions), len(chunk.rows)))
        texts = []
        for index, position in enumerate(positions):
            values[index], text = numbers(chunk.columns[position], table.decimal)
            if len(text) or _DESIGN_NAME.fullmatch(self.names[index]):
                self._watch_for_design(table, chunk, self.names[index], position, roles)
            if len(text):
                texts.append((index, position, text))
        lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        self.lowest, self.highest = np.fmin(self.lowest, lowest), np.fmax(self.highest, highest)
        self.gaps |= np.isnan(values).any(axis=1)
        for index, position, text in texts:
            self._refuse_text(table, chunk, index, position, text)
        for index, (cell, place) in self._texts.items():
            if not np.isnan(self.lowest[index]):
                raise InputError(f"{cell!r} in {place} is not a number. Correct the cell, or leave it empty.")
        for index in np.flatnonzero(np.fmax(highest, -lowest) > 1e150).tolist():
            row = np.argmax(abs(values[index]) > 1e150)
            kind = "infinite" if np.isinf(values[index, row]) else "too large to square"
            raise InputError(f"The value in {table.place(positions[index], chunk.rows[row])} is {kind}.")
        if self.selection.log:
            # Held back, since the column may turn out to be a constant zero.
            for index in np.flatnonzero(lowest <= 0).tolist():
                row = np.argmax(values[index] <= 0)
                self.not_positive.setdefault(index, table.place(positions[index], chunk.rows[row]))
            np.log(values, out=values, where=values > 0)
        return values
