"""One pass through the tables: the moments of each condition, and a count of what is missing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from causalrates.data.conditions import ConditionRows, Splitter
from causalrates.data.covariates import Covariate, Survey, covariates_of
from causalrates.data.dataset import Block
from causalrates.data.measurements import Measurements, parse
from causalrates.data.roles import Roles, assign_roles, match_columns
from causalrates.data.statistics import Moments
from causalrates.data.summaries.watch import Watch
from causalrates.data.tables import Chunk, Selection, Table
from causalrates.data.values import labels
from causalrates.errors import InputError
from causalrates.numerics.spool import Spool

MOST_CONDITIONS = 10_000
SizeCheck = Callable[[int], object]


class Key(NamedTuple):
    """What tells one condition from another. Conditions are sorted by it."""

    label: str  # in lower case
    targets: tuple[int, ...]  # from last to first
    outside: tuple[str, ...]  # the targets that are not analysed


class _Piece(NamedTuple):
    """The usable rows that one condition has in one chunk."""

    key: Key
    values: np.ndarray  # a row for each variable, and then for each column of the covariates
    source: str
    rows: Any


def opened(table: Table, selection: Selection) -> tuple[Roles, Iterator[Chunk]]:
    chunks = (chunk for chunk in table.chunks() if len(chunk.rows))
    first = next(chunks, None)
    if first is None:
        raise InputError(f"There are no rows in {table.source}.")
    roles = assign_roles(table, first, selection)
    if not roles.variables:
        raise InputError(f"There are no columns to analyse in {table.source}.")
    return roles, chain([first], chunks)


def _surveyed(tables: Sequence[Table], selection: Selection) -> list[Covariate]:
    surveys: list[Survey] = []
    for table in tables if selection.adjust else ():
        roles, chunks = opened(table, selection)
        surveys = surveys or [Survey(covariate.name, covariate.kind) for covariate in roles.covariates]
        for chunk in chunks:
            for survey, covariate in zip(surveys, roles.covariates, strict=True):
                survey.add(table, chunk, covariate.position)
    return covariates_of(surveys)


def _hold_anything(chunk: Chunk, rows: np.ndarray) -> np.ndarray:
    held = np.zeros(len(rows), dtype=bool)
    for column in chunk.columns:
        cells, codes = labels(column.take(rows))
        held |= np.array([bool(cell) for cell in cells])[codes]
    return held


class Pass:
    """Variables in `skipped` are on their way out, so their missing cells cost no rows.

    With `keep_gaps`, a row stays if it has its covariates and any variable.
    """

    def __init__(
        self,
        tables: Sequence[Table],
        selection: Selection,
        check: SizeCheck,
        skipped: Sequence[int] = (),
        keep_gaps: bool = False,
    ) -> None:
        self.tables, self.selection, self.check, self.skipped = tables, selection, check, list(skipped)
        self.keep_gaps = keep_gaps
        self.covariates = _surveyed(tables, selection)
        self.names: list[str] = []
        self.moments: dict[Key, Moments] = {}
        self.labels: dict[Key, str] = {}
        self.incomplete: Counter[Key] = Counter()
        self.partial: Counter[Key] = Counter()  # the incomplete rows that `keep_gaps` would keep
        self.watches: list[Watch] = []
        self.comments: Counter[str] = Counter()  # lines, by table
        self.measured = 0  # rows with any measurement
        self.unmeasured = 0  # rows without one that are not empty either
        self.nameless = 0

    def _start(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.measurements = Measurements(self.names, self.selection)
        self.titles = [*names, *(title for covariate in self.covariates for title in covariate.columns)]
        self._fillers = np.full(len(self.titles), np.nan)
        self.gaps = np.zeros(len(self.titles), dtype=int)  # in the rows that have any measurement

    def _pieces(self) -> Iterator[_Piece]:
        for table in self.tables:
            roles, chunks = opened(table, self.selection)
            if not self.names:
                self._start(list(roles.variables))
            positions = match_columns(self.names, self.tables[0].source, table, roles)
            self.nameless = max(self.nameless, roles.nameless)
            splitter, watch = Splitter(table, roles, self.names, self.selection), Watch(table, roles, positions)
            for chunk in chunks:
                parsed = parse(table, chunk, positions)
                values = self.measurements.checked(table, chunk, roles, positions, parsed)
                self.check(int(self.measurements.varying.sum()))
                watch.add(chunk, parsed)
                self.comments[table.source] += len(chunk.comments)
                pairs = zip(self.covariates, roles.covariates, strict=True)
                adjusting = [covariate.read(table, chunk, role.position) for covariate, role in pairs]
                yield from self._split(table, chunk, splitter, np.vstack([values, *adjusting]) if adjusting else values)
            watch.close()
            self.watches.append(watch)

    def _split(self, table: Table, chunk: Chunk, splitter: Splitter, values: np.ndarray) -> Iterator[_Piece]:
        missing = np.isnan(values)
        blank = missing[: len(self.names)].all(axis=0)
        self.measured += int((~blank).sum())
        if missing.any():
            self.gaps += missing[:, ~blank].sum(axis=1)
        if self.skipped:
            values = values.copy()
            values[self.skipped], missing[self.skipped] = 0.0, False
        complete = ~missing.any(axis=0)
        usable = complete
        if not complete.all():
            unseen = np.delete(missing[: len(self.names)], self.skipped, axis=0).all(axis=0)
            usable = complete | ~(unseen | missing[len(self.names) :].any(axis=0))
        if self.keep_gaps:
            complete = usable
        unnoticed = blank.copy()
        for group in splitter.groups(chunk):
            key, rows = self._key(table, group), group.rows
            if not complete[rows].all():
                rows = np.arange(len(complete))[rows]
                # An empty row belongs to no condition, unless it names a target.
                lost = rows[~complete[rows] & (~blank[rows] | bool(group.targets))]
                self.incomplete[key] += len(lost)
                self.partial[key] += int(usable[lost].sum())
                unnoticed[lost] = False
                rows = rows[complete[rows]]
            if (own := values[:, rows]).size:
                yield _Piece(key, own, table.source, chunk.rows[rows])
        if unnoticed.any():
            self.unmeasured += int(_hold_anything(chunk, np.flatnonzero(unnoticed)).sum())

    def _key(self, table: Table, group: ConditionRows) -> Key:
        label = group.label
        if label is None:
            label = table.source if len(self.tables) > 1 else ""
        key = Key(label.casefold(), tuple(sorted(group.targets, reverse=True)), tuple(sorted(group.outside)))
        if key not in self.labels:
            targets = [*(self.names[node] for node in reversed(key.targets)), *key.outside]
            self.labels[key] = label or "+".join(targets) or "observational"
        if len(self.labels) > MOST_CONDITIONS:
            raise InputError(f"There are more than {MOST_CONDITIONS} conditions. Is that the right condition column?")
        return key

    def _filled(self, values: np.ndarray) -> np.ndarray:
        """Each gap gets a value that its column has elsewhere, so that a constant column still shows as one."""
        self._fillers = np.where(np.isnan(self._fillers), np.fmin.reduce(values, axis=1), self._fillers)
        return np.where(np.isnan(values), np.nan_to_num(self._fillers)[:, None], values)

    def run(self, kept_bytes: int) -> "Pass":
        self._kept = Spool[_Piece](kept_bytes)
        for piece in self._pieces():
            moments = Moments.of((self._filled(piece.values) if self.keep_gaps else piece.values).T)
            self.moments[piece.key] = self.moments[piece.key].joined(moments) if piece.key in self.moments else moments
            # Files number their rows. Rows with an index come from a DataFrame or a screen, which need no parsing.
            self._kept.add(piece, piece.values.nbytes, may_write=isinstance(piece.rows, np.ndarray))
        return self

    def blocks(self, keys: Sequence[Key], columns: Sequence[int]) -> Iterator[Block]:
        """The rows again, with their conditions numbered as in `keys`."""
        positions = {key: index for index, key in enumerate(keys)}
        pieces = iter(self._kept)
        if not self._kept.is_whole:
            pieces = Pass(self.tables, self.selection, self.check, self.skipped, self.keep_gaps)._pieces()
        for key, values, source, rows in pieces:
            yield Block(positions[key], (values if len(values) == len(columns) else values[columns]).T, source, rows)
