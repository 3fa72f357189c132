"""Streams tables into sufficient statistics, and accounts for every column and row that it leaves out."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from causalrates.data.conditions import split_rows
from causalrates.data.covariates import Covariate, Survey, covariates_of, informative
from causalrates.data.dataset import Block, Dataset
from causalrates.data.measurements import Measurements
from causalrates.data.roles import Roles, assign_roles, match_columns
from causalrates.data.statistics import Moments, Statistics
from causalrates.data.tables import Chunk, Selection, Table, frame_table
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find
from causalrates.numerics.regression import COLLINEAR, chain_residuals

MOST_CONDITIONS = 10_000
KEPT_BYTES = 200_000_000  # rows up to this size stay in memory; more are read again when they are needed
Key = tuple[str, tuple[int, ...]]  # a condition's label in lower case, and its targets from last to first
SizeCheck = Callable[[int], None]


class _Piece(NamedTuple):
    """The complete rows that one condition has in one chunk."""

    key: Key
    values: np.ndarray  # a row for each variable, and then for each column of the covariates
    source: str
    rows: Any


def _opened(table: Table, selection: Selection) -> tuple[Roles, Iterator[Chunk]]:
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
        roles, chunks = _opened(table, selection)
        surveys = surveys or [Survey(name, kind) for _, name, kind in roles.covariates]
        for chunk in chunks:
            for survey, (position, _, _) in zip(surveys, roles.covariates, strict=True):
                survey.add(table, chunk, position)
    return covariates_of(surveys)


class _Pass:
    """One reading of all the tables. Columns in `skipped` do not count towards missing cells."""

    def __init__(self, tables: Sequence[Table], selection: Selection, check: SizeCheck, skipped: Sequence[int]) -> None:
        self.tables, self.selection, self.check, self.skipped = tables, selection, check, list(skipped)
        self.names: list[str] = []
        self.covariates = _surveyed(tables, selection)
        self.moments: dict[Key, Moments] = {}
        self.labels: dict[Key, str] = {}
        self.incomplete: Counter[Key] = Counter()
        self.nameless = 0
        self._kept: list[_Piece] | None = []

    def _pieces(self) -> Iterator[_Piece]:
        for table in self.tables:
            roles, chunks = _opened(table, self.selection)
            if not self.names:
                self.names = list(roles.variables)
                self.measurements = Measurements(self.names, self.selection)
            positions = match_columns(self.names, self.tables[0].source, table, roles)
            self.nameless = max(self.nameless, roles.nameless)
            for chunk in chunks:
                values = self.measurements.read(table, chunk, roles, positions)
                self.check(int(self.measurements.varying.sum()))
                blank = np.isnan(values).all(axis=0)
                for covariate, (position, _, _) in zip(self.covariates, roles.covariates, strict=True):
                    values = np.vstack([values, covariate.read(table, chunk, position)])
                values[self.skipped] = 0.0
                for label, targets, rows in split_rows(table, chunk, roles, self.names):
                    label = (table.source if len(self.tables) > 1 else "") if label is None else label
                    key, own = self._key(label, targets), values[:, rows]
                    complete = ~np.isnan(own).any(axis=0)
                    self.incomplete[key] += int((~complete).sum()) - (0 if targets else int(blank[rows].sum()))
                    if complete.all():
                        yield _Piece(key, own, table.source, chunk.rows[rows])
                    elif complete.any():
                        yield _Piece(key, own[:, complete], table.source, chunk.rows[rows][complete])

    def _key(self, label: str, targets: frozenset[int]) -> Key:
        key = label.casefold(), tuple(sorted(targets, reverse=True))
        self.labels.setdefault(key, label or "+".join(self.names[node] for node in sorted(targets)) or "observational")
        if len(self.labels) > MOST_CONDITIONS:
            raise InputError(f"There are more than {MOST_CONDITIONS} conditions. Is that the right condition column?")
        return key

    def run(self) -> "_Pass":
        size = 0
        for piece in self._pieces():
            moments = Moments.of(piece.values.T)
            self.moments[piece.key] = self.moments[piece.key].joined(moments) if piece.key in self.moments else moments
            size += piece.values.nbytes
            if self._kept is not None and size <= KEPT_BYTES:
                self._kept.append(piece)
            else:
                self._kept = None
        return self

    def blocks(self, keys: Sequence[Key], columns: Sequence[int]) -> Iterator[Block]:
        """The rows again, with their conditions numbered as in `keys`."""
        positions = {key: index for index, key in enumerate(keys)}
        again = _Pass(self.tables, self.selection, self.check, self.skipped)
        for key, values, source, rows in self._kept or again._pieces():
            yield Block(positions[key], (values if len(values) == len(columns) else values[columns]).T, source, rows)


def _refuse_collinear(variables: Sequence[str], covariates: Sequence[str], total: Moments) -> None:
    """Covariates may be collinear among themselves, but must leave each variable some variance of its own."""
    names = [*variables, *covariates]
    order = np.roll(np.arange(len(names)), len(covariates))
    left, ranks = (part[:, 0] for part in chain_residuals(total.scatter[None], order))
    if total.rows <= ranks[len(covariates)] + len(variables) + 1:
        return  # so few rows are collinear whatever the variables
    determined = left <= COLLINEAR * total.scatter.diagonal()[order]
    for step in range(len(covariates), len(names)):
        if not determined[step]:
            continue
        node, earlier = order[step], order[:step][~determined[:step]]
        scales = np.sqrt(total.scatter.diagonal())
        correlation = total.scatter / np.outer(scales, scales)
        weights = np.linalg.solve(correlation[np.ix_(earlier, earlier)], correlation[earlier, node])
        sources = listed(names[other] for other in earlier[abs(weights) > 1e-5])
        raise InputError(
            f"The covariance is singular: column {names[node]} is exactly collinear with {sources} in every row. "
            "Leave one of them out with --ignore (ignore=)."
        )


def _total(moments: Sequence[Moments]) -> Moments:
    total = moments[0]
    for more in moments[1:]:
        total = total.joined(more)
    return total


def reduce_tables(tables: Sequence[Table], selection: Selection, check: SizeCheck = lambda size: None) -> Dataset:
    """`check` sees the number of columns that vary so far, so that it can refuse before all is read."""
    headers = [*chain.from_iterable(table.header for table in tables), *selection.rename.values()]
    for name in selection.ignore:
        if all(find(name, [header]) is None for header in headers):
            raise InputError(f"There is no column {name!r} to ignore. {suggestion(name, dict.fromkeys(headers))}")
    read = _Pass(tables, selection, check, ()).run()
    idle = ~read.measurements.varying
    if (idle & read.measurements.gaps).any():
        read = _Pass(tables, selection, check, np.flatnonzero(idle).tolist()).run()
    for index, place in read.measurements.not_positive.items():
        if not idle[index]:
            raise InputError(f"The value in {place} is not positive, so it has no logarithm.")
    for key, count in read.incomplete.items():
        if count and key not in read.moments:
            gappy = listed([*np.array(read.names)[read.measurements.gaps & ~idle], *selection.adjust])
            raise InputError(f"Every row of the condition {read.labels[key]!r} has a missing cell; see {gappy}.")

    keys = sorted(read.moments)
    moments = tuple(read.moments[key] for key in keys)
    varies = _total(moments).scatter.diagonal() > 0 if keys else np.zeros(0, dtype=bool)
    kept = np.flatnonzero(varies[: len(read.names)]).tolist()
    constant = [node for node in range(len(read.names)) if node not in kept]
    if len(kept) < 2:
        raise InputError(
            f"At least two columns must vary over the complete rows, and {len(kept)} of {len(read.names)} do."
        )
    for node in constant:
        if any(node in targets for _, targets in keys):
            raise InputError(f"{read.names[node]} is a target, but its column is constant. Give the values it took.")
    notes = []
    if constant:
        names = listed((read.names[node] for node in constant), 40)
        notes.append(f"Constant or empty columns set aside: {len(constant)} ({names}).")
    adjusting, idle_covariates = informative(read.covariates, varies[len(read.names) :])
    if idle_covariates:
        notes.append(f"Constant covariates set aside: {listed(idle_covariates)}.")
    if read.nameless:
        notes.append(f"Columns without a name set aside: {read.nameless}.")
    if lost := read.incomplete.total():
        where = listed(f"{read.incomplete[key]} in {read.labels[key]}" for key in keys if read.incomplete[key])
        notes.append(f"Rows with missing cells left out: {lost} ({where}).")
    labels = tuple(read.labels[key] for key in keys)
    targets = np.array([[node in own for node in range(len(read.names))] for _, own in keys])
    columns = kept + [len(read.names) + column for column in adjusting]
    titles = [*read.names, *(title for covariate in read.covariates for title in covariate.columns)]
    if len(columns) < len(titles):
        moments = tuple(Moments(n, mean[columns], scatter[np.ix_(columns, columns)]) for n, mean, scatter in moments)
    chosen = tuple(titles[column] for column in columns)
    statistics = Statistics(
        chosen[: len(kept)], labels, targets[:, kept].copy(), moments, tuple(notes), chosen[len(kept) :]
    )
    return Dataset(checked(statistics), partial(read.blocks, keys, columns))


def checked(statistics: Statistics) -> Statistics:
    _refuse_collinear(statistics.names, statistics.covariates, _total(statistics.moments))
    return statistics


def dataset_of(
    data: pd.DataFrame | Statistics | Dataset, selection: Selection, check: SizeCheck = lambda size: None
) -> Dataset:
    """The data set of a DataFrame, with a warning for whatever was left out. Reduced data pass through."""
    if isinstance(data, Statistics | Dataset):
        if selection != Selection():
            raise InputError("Columns cannot be chosen or declared once data are reduced to statistics.")
        dataset = data if isinstance(data, Dataset) else Dataset(checked(data))
        check(len(dataset.statistics.names))
        return dataset
    dataset = reduce_tables([frame_table(data)], selection, check)
    for note in dataset.statistics.notes:
        warnings.warn(note, stacklevel=3)
    return dataset
