"""Streams tables into sufficient statistics, and accounts for every column and row that it leaves out."""

import functools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from causalrates.data.collinearity import refuse_collinear
from causalrates.data.covariates import informative
from causalrates.data.dataset import Dataset
from causalrates.data.measurements import parse
from causalrates.data.passes import Key, Pass, SizeCheck, opened
from causalrates.data.screens import is_screen, screen_table
from causalrates.data.statistics import Moments, Statistics
from causalrates.data.summaries.watch import Watch
from causalrates.data.tables import CellError, Selection, Table, frame_table
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find

KEPT_BYTES = 200_000_000  # rows up to this size stay in memory; more wait in a temporary file
NEARLY_EMPTY = 0.25  # a column with fewer cells than this share of the fullest one's would cost most rows
TOLERABLE_LOSS = 0.05  # up to this share of rows is left out, even by a caller who could use their cells
NOTABLE_LOSS = 0.1  # from this share of rows lost, the columns that cost them are named


def _watched(table: Table, selection: Selection, whole: bool) -> Watch:
    """Read a table for its summary rows alone."""
    roles, chunks = opened(table, selection)
    positions = list(roles.variables.values())
    watch = Watch(table, roles, positions, whole)
    for chunk in chunks:
        watch.add(chunk, parse(table, chunk, positions))
    watch.close()
    return watch


def _read_without_summaries(tables: Sequence[Table], selection: Selection, check: SizeCheck) -> Pass:
    """Most tables have no summary row, and are read once."""
    try:
        read = Pass(tables, selection, check).run(KEPT_BYTES)
        watches = read.watches
        if not any(watch.found for watch in watches):
            return read
    except CellError:  # the word Total, for one, is no number and no target
        watches = [_watched(table, selection, whole=False) for table in tables]
        if not any(watch.found for watch in watches):
            raise
    watches = [_watched(watch.table, selection, whole=True) if watch.may_be_more else watch for watch in watches]
    return Pass([watch.cleared() for watch in watches], selection, check).run(KEPT_BYTES)


def _nearly_empty(read: Pass) -> np.ndarray:
    """A variable that was chosen by name, or that is a target, stays whatever it costs."""
    filled = read.measured - read.gaps[: len(read.names)]
    sparse = read.measurements.varying & (filled < NEARLY_EMPTY * filled.max()) & (read.selection.columns is None)
    sparse[[node for key in read.labels for node in key.targets]] = False
    return sparse


def _gappy(read: Pass) -> str:
    """The columns whose missing cells cost rows, worst first."""
    free = range(len(read.names)) if read.keep_gaps else read.skipped
    gaps = {name: read.gaps[node] for node, name in enumerate(read.names) if node not in free}
    start = len(read.names)
    for covariate in read.covariates:
        gaps[covariate.name] = read.gaps[start]
        start += len(covariate.columns)
    return listed(f"{name} ({gaps[name]:,})" for name in sorted(gaps, key=lambda name: -gaps[name]) if gaps[name])


def _refuse_unusable(read: Pass, idle: np.ndarray) -> None:
    for node, place in read.measurements.not_positive.items():
        if not idle[node]:
            raise InputError(
                f"The value in {place} is not positive, so it has no logarithm. For counts with zeros, add "
                "--pseudocount 1 (pseudocount=1). If it marks missing cells, give it to --missing (missing=)."
            )
    for key, count in read.incomplete.items():
        if count and key not in read.moments:
            where = _gappy(read) or "its rows"
            raise InputError(
                f"Every row of the condition {read.labels[key]!r} has a missing cell; see {where}. Leave out "
                "those rows, or leave out a column with --ignore (ignore=)."
            )


def _row_notes(read: Pass, keys: Sequence[Key]) -> Iterator[str]:
    if lost := read.incomplete.total():
        where = listed(f"{read.incomplete[key]} in {read.labels[key]}" for key in keys if read.incomplete[key])
        yield f"Rows with missing cells left out: {lost} ({where})."
        if lost >= NOTABLE_LOSS * read.measured and _gappy(read):
            yield f"The missing cells are in {_gappy(read)}. To keep the rows, give a column to --ignore (ignore=)."
    if read.unmeasured:
        yield f"Rows without any measurement left out: {read.unmeasured}."
    if comments := +read.comments:
        where = listed(f"{count} in {source}" for source, count in comments.items())
        yield f"Lines that start with # skipped: {where}."
    if outside := sorted({name for key in keys for name in key.outside}):
        yield (
            f"Targets that are not analysed: {len(outside)} ({listed(outside)}). Their rows form conditions of their "
            "own, in which any variable may have moved."
        )
    targeted = [read.moments[key].rows for key in keys if key.targets or key.outside]
    if targeted and max(targeted) == 1 and len(keys) > len(targeted):
        yield "Each target is named in one row only. If a label stands for the rows below it too, fill it down."


def _total(moments: Sequence[Moments]) -> Moments:
    return functools.reduce(Moments.joined, moments)


def _varying(read: Pass, keys: Sequence[Key]) -> np.ndarray:
    """Whether each column takes two values in the complete rows."""
    means = np.array([read.moments[key].mean for key in keys]).reshape(-1, len(read.titles))
    spreads = np.array([read.moments[key].scatter.diagonal() for key in keys]).reshape(means.shape)
    return (spreads > 0).any(axis=0) | (means != means[:1]).any(axis=0)


def _dataset(read: Pass, sparse: np.ndarray, notes: list[str]) -> Dataset:
    keys = sorted(read.moments)
    varies = _varying(read, keys)
    kept = np.flatnonzero(varies[: len(read.names)]).tolist()
    constant = np.flatnonzero(~varies[: len(read.names)] & ~sparse).tolist()
    if len(kept) < 2:
        cause = f"At least two columns must vary over the complete rows, and {len(kept)} of {len(read.names)} do."
        raise InputError(" ".join([cause, *notes]))
    for node in constant:
        if any(node in key.targets for key in keys):
            raise InputError(f"{read.names[node]} is a target, but its column is constant. Give the values it took.")
    if constant:
        names = listed((read.names[node] for node in constant), 40)
        notes.append(f"Constant or empty columns set aside: {len(constant)} ({names}).")
    adjusting, idle_covariates = informative(read.covariates, varies[len(read.names) :])
    if idle_covariates:
        notes.append(f"Constant covariates set aside: {listed(idle_covariates)}.")
    if read.nameless:
        notes.append(f"Columns without a name set aside: {read.nameless}.")
    notes += _row_notes(read, keys)

    columns = kept + [len(read.names) + column for column in adjusting]
    moments = tuple(read.moments[key] for key in keys)
    if len(columns) < len(read.titles):
        moments = tuple(Moments(n, mean[columns], scatter[np.ix_(columns, columns)]) for n, mean, scatter in moments)
    statistics = Statistics(
        names=tuple(read.names[node] for node in kept),
        labels=tuple(read.labels[key] for key in keys),
        targets=np.array([[node in key.targets for node in kept] for key in keys]),
        moments=moments,
        notes=tuple(notes),
        covariates=tuple(read.titles[column] for column in columns[len(kept) :]),
    )
    blocks = functools.partial(read.blocks, keys, columns)
    return Dataset(statistics, blocks, has_gaps=True) if read.keep_gaps else Dataset(checked(statistics), blocks)


def _gaps_are_costly(read: Pass) -> bool:
    complete, partial = sum(moments.rows for moments in read.moments.values()), read.partial.total()
    return partial > TOLERABLE_LOSS * (complete + partial) or any(key not in read.moments for key in +read.partial)


def reduce_tables(
    tables: Sequence[Table], selection: Selection, check: SizeCheck = lambda size: None, keep_gaps: bool = False
) -> Dataset:
    """`check` sees the number of columns that vary so far, so that it can refuse before all is read.

    With `keep_gaps`, rows with missing cells are kept if leaving them out would be costly; see `Dataset.has_gaps`.
    """
    headers = [*chain.from_iterable([*table.header, *table.unread] for table in tables), *selection.rename.values()]
    for name in selection.ignore:
        if name not in headers and all(find(name, [header]) is None for header in headers):
            raise InputError(f"There is no column {name!r} to ignore. {suggestion(name, dict.fromkeys(headers))}")
    if selection.missing:
        tables = [replace(table, notation=table.notation._replace(missing=selection.missing)) for table in tables]
    read = _read_without_summaries(tables, selection, check)
    notes = list(dict.fromkeys(note for table in read.tables for note in table.notes))

    sparse = _nearly_empty(read)
    if sparse.any():
        filled = (f"{read.names[node]} has {read.measured - read.gaps[node]}" for node in np.flatnonzero(sparse))
        notes.append(
            f"Nearly empty columns set aside: {listed(filled)} of {read.measured} cells. To analyse only the rows "
            "that have them, choose them with --columns (columns=)."
        )
    idle = ~read.measurements.varying | sparse
    if read.gaps[: len(idle)][idle].any():
        read = Pass(read.tables, selection, check, np.flatnonzero(idle).tolist()).run(KEPT_BYTES)
    if keep_gaps and _gaps_are_costly(read):
        read = Pass(read.tables, selection, check, read.skipped, keep_gaps=True).run(KEPT_BYTES)
    _refuse_unusable(read, idle)
    return _dataset(read, sparse, notes)


def checked(statistics: Statistics) -> Statistics:
    refuse_collinear(statistics.names, statistics.covariates, _total(statistics.moments))
    return statistics


def refuse_screen_options(selection: Selection) -> None:
    if selection.normalise or selection.layer:
        raise InputError(
            "--normalise (normalise=) and --layer (layer=) are for AnnData. For counts in a table, use --log with "
            "--pseudocount 1, and adjust for the logarithm of each row's total."
        )


def dataset_of(
    data: pd.DataFrame | Statistics | Dataset | Any,
    selection: Selection,
    check: SizeCheck = lambda size: None,
    keep_gaps: bool = False,
) -> Dataset:
    """The data set of a DataFrame or an AnnData, with a warning for what was left out. Reduced data pass through."""
    if isinstance(data, Statistics | Dataset):
        if selection != Selection():
            raise InputError("Columns cannot be chosen or declared once data are reduced to statistics.")
        dataset = data if isinstance(data, Dataset) else Dataset(checked(data))
        if dataset.has_gaps and not keep_gaps:
            raise InputError("These data were read with their missing cells, which this analysis cannot use.")
        check(len(dataset.statistics.names))
        return dataset
    if is_screen(data):
        table = screen_table(data, selection)
    else:
        refuse_screen_options(selection)
        table = frame_table(data)
    dataset = reduce_tables([table], selection, check, keep_gaps)
    for note in dataset.statistics.notes:
        warnings.warn(note, stacklevel=3)
    return dataset
