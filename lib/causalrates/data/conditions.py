"""Sorts the rows of a table into conditions, each with its set of targets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from causalrates.data.roles import Roles
from causalrates.data.tables import CellError, Chunk, Selection, Table
from causalrates.data.targets import TargetNames
from causalrates.data.values import labels, numbers


class ConditionRows(NamedTuple):
    """The rows that one condition has in a chunk."""

    label: str | None  # None without a condition column
    targets: frozenset[int]  # among the variables
    outside: frozenset[str]  # targets that are not analysed
    rows: np.ndarray | slice


class _Source(NamedTuple):
    """A column that tells conditions apart: its distinct cells, and which of them each row holds."""

    cells: list[str]
    codes: np.ndarray
    position: int


class Splitter:
    def __init__(self, table: Table, roles: Roles, names: Sequence[str], selection: Selection) -> None:
        self.table, self.roles = table, roles
        self.nodes = {name: node for node, name in enumerate(names)}
        self.known = TargetNames([*names, *roles.others], selection.control, selection.unmeasured)
        self.everywhere = self.known.read(table.targets, f"the targets of {table.source}")
        self._read: dict[str, list[str]] = {}

    def _indicator(self, chunk: Chunk, name: str, position: int) -> _Source:
        values, text = numbers(chunk.columns[position], self.table.notation._replace(missing=()))
        for row in [*text, *np.flatnonzero(~np.isnan(values) & (values != 0) & (values != 1))]:
            raise CellError(f"The indicator in {self.table.place(position, chunk.rows[row])} must be 0 or 1.")
        return _Source(["", name], (values == 1).astype(int), position)

    def _targets(self, chunk: Chunk, source: _Source, row: int) -> list[str]:
        cell = source.cells[source.codes[row]]
        if cell not in self._read:
            self._read[cell] = self.known.read(cell, self.table.place(source.position, chunk.rows[row]))
        return self._read[cell]

    def _group(self, label: str | None, targets: Sequence[str], rows: np.ndarray | slice) -> ConditionRows:
        inside = frozenset(self.nodes[name] for name in targets if name in self.nodes)
        return ConditionRows(label, inside, frozenset(name for name in targets if name not in self.nodes), rows)

    def groups(self, chunk: Chunk) -> Iterator[ConditionRows]:
        """In the order of their first rows."""
        target, condition = self.roles.target, self.roles.condition
        sources = [] if target is None else [_Source(*labels(chunk.columns[target]), target)]
        sources += [self._indicator(chunk, name, position) for name, position in self.roles.indicators.items()]
        if not sources and condition is None:
            yield self._group(None, self.everywhere, slice(None))
            return
        named = None if condition is None else _Source(*labels(chunk.columns[condition]), condition)
        first, *others = sources if named is None else [named, *sources]
        groups = first.codes.astype(np.int64)
        for source in others:
            groups = np.unique(groups * len(source.cells) + source.codes, return_inverse=True)[1]
        order = np.argsort(groups, kind="stable")
        for rows in sorted(np.split(order, np.flatnonzero(np.diff(groups[order])) + 1), key=lambda rows: rows[0]):
            targets = [name for source in sources for name in self._targets(chunk, source, rows[0])]
            label = None if named is None else named.cells[named.codes[rows[0]]]
            yield self._group(label, self.everywhere + targets, rows)
