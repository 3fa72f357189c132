"""Follows a table as it streams by, and keeps just enough of it to find its summary rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from causalrates.data.measurements import Parsed
from causalrates.data.roles import Roles
from causalrates.data.summaries.arithmetic import Tally
from causalrates.data.summaries.labels import Label, summary_kinds
from causalrates.data.summaries.search import GROUP_ROWS, SummarySearch
from causalrates.data.tables import Chunk, Column, Table, series_column
from causalrates.data.values import labels
from causalrates.errors import listed
from causalrates.names import find

FIRST_CELLS = 100_000  # kept from the top, where the first subtotal is
LAST_ROWS = 100
LABEL_COLUMNS = 8  # a label stands near the left


class _Part(NamedTuple):
    """Some rows of one chunk."""

    chunk: Chunk
    start: int  # the number of rows before the chunk
    rows: np.ndarray
    values: np.ndarray
    worded: list[int]  # the variables' columns in which the chunk has text

    def cut(self, rows: slice) -> "_Part":
        return self._replace(rows=self.rows[rows], values=self.values[rows])


class Watch:
    """With `whole`, every row is kept, so that subtotals are found however far down they are."""

    def __init__(self, table: Table, roles: Roles, positions: Sequence[int], whole: bool = False) -> None:
        self.table, self.roles, self.positions = table, roles, positions
        self.found: dict[int, str] = {}  # by its position in the table, how to describe each summary row
        self.may_be_more = False
        self._room = np.inf if whole else np.clip(FIRST_CELLS // len(positions), 300, GROUP_ROWS)
        self._first: list[_Part] = []
        self._last: list[_Part] = []
        self._middle: Tally | None = None
        self._rows = 0

    def add(self, chunk: Chunk, parsed: Parsed) -> None:
        values, rows = parsed.values.T, np.arange(len(chunk.rows))
        if np.isnan(values[:, 0]).any():
            rows = np.flatnonzero(~np.isnan(values).all(axis=1))
            values = parsed.values[:, rows].T
        part = _Part(chunk, self._rows, rows, values, [self.positions[index] for index in parsed.texts])
        self._rows += len(chunk.rows)
        if taken := int(min(self._room, len(rows))):
            self._first.append(part.cut(slice(taken)))
            self._room -= taken
        if taken < len(rows):
            self._last.append(part.cut(slice(taken, None)))
        while (surplus := sum(len(part.rows) for part in self._last) - LAST_ROWS) > 0:
            oldest = self._last.pop(0)
            with np.errstate(all="ignore"):
                self._middle = Tally.of(oldest.values[:surplus]).joined(self._middle)
            if surplus < len(oldest.rows):
                self._last.insert(0, oldest.cut(slice(surplus, None)))

    def _label_columns(self, part: _Part) -> Iterator[tuple[int, Column]]:
        variables = set(self.positions)
        others = [
            position
            for position, column in enumerate(part.chunk.columns)
            if position not in variables and not isinstance(column, np.ndarray)
        ]
        design = [position for position in others if position in (self.roles.target, self.roles.condition)]
        for position in sorted({*others[:LABEL_COLUMNS], *part.worded, *design}):
            yield position, part.chunk.columns[position].take(part.rows)
        if isinstance(part.chunk.rows, pd.Index) and part.chunk.rows.dtype.kind == "O":
            yield -1, series_column(pd.Series(part.chunk.rows[part.rows].to_flat_index()))

    def _labels(self, parts: Sequence[_Part]) -> dict[int, Label]:
        rows_with: dict[tuple[int, str, str], list[int]] = {}
        of_levels = set()
        done = 0
        for part in parts:
            for position, column in self._label_columns(part):
                cells, codes = labels(column)
                kinds = summary_kinds(cells)
                for code, kind in kinds.items():
                    rows = np.flatnonzero(codes == code) + done
                    rows_with.setdefault((position, cells[code], kind), []).extend(rows.tolist())
                # Among targets or numbers, such a word can be no level.
                if kinds and position != self.roles.target and position not in part.worded:
                    recurring = np.flatnonzero(np.bincount(codes) > 1)
                    if any(cells[code] for code in recurring):
                        of_levels.add(position)
            done += len(part.rows)
        names = [*self.roles.variables, *self.roles.others]
        found: dict[int, Label] = {}
        for (position, text, kind), held in rows_with.items():
            is_target = position == self.roles.target and find(text, names) is not None
            if len(held) <= max(1, done / 4) and not is_target:
                found |= dict.fromkeys(held, Label(text, kind, len(held) == 1, position in of_levels))
        return found

    def close(self) -> None:
        parts, unbroken = self._first + self._last, sum(len(part.rows) for part in self._first)
        self._first, self._last = [], []
        if not parts:
            return
        values = np.concatenate([part.values for part in parts])
        labelled = self._labels(parts)
        with np.errstate(all="ignore"):
            search = SummarySearch(
                values, labelled, len(values) if self._middle is None else unbroken, self._middle
            ).run()
        self.may_be_more = search.has_subtotals and self._middle is not None
        places = [(part, row) for part in parts for row in part.rows.tolist()] if search.found else []
        for index, kind in sorted(search.found.items()):
            part, row = places[index]
            label = f"{labelled[index].text!r}" if index in labelled else f"the {kind}"
            self.found[part.start + row] = f"row {part.chunk.rows[row]} is {label}"

    def cleared(self) -> Table:
        """The table without its summary rows, and with a note that names them."""
        table, dropped = self.table, np.array(list(self.found))
        if not self.found:
            return table

        def chunks() -> Iterator[Chunk]:
            start = 0
            for chunk in table.chunks():
                kept = ~np.isin(np.arange(len(chunk.rows)) + start, dropped)
                start += len(kept)
                yield chunk if kept.all() else chunk.take(np.flatnonzero(kept))

        note = f"Summary rows of {table.source} set aside: {len(dropped)} ({listed(self.found.values())})."
        return replace(table, chunks=chunks, notes=(*table.notes, note))
