"""A recovery study's tidy tables, from its replicates a thousand at a time."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalrates.graphs.accuracy import BIN_EDGES
from causalrates.studies.fitting import StudyOutcomes
from causalrates.studies.kinds.recovery.columns import ALL_WORLDS, BIN_COUNTS, COUNTS, MEANS, SHARES
from causalrates.studies.kinds.recovery.ratios import Ratios
from causalrates.studies.kinds.recovery.settings import RecoverySettings
from causalrates.studies.kinds.recovery.sweeps import columns_of

_BINS = range(len(BIN_EDGES) - 1)
Chunk = dict[str, np.ndarray]  # by outcome, with a row for each cell and a column for each replicate


@dataclass(frozen=True)
class OutcomeLayout:
    """The rows of the tables: each cell, and then each group of cells that differ only in their world."""

    labels: pd.DataFrame
    groups: np.ndarray  # of each cell
    baselines: np.ndarray  # the row that has the same data as each row, and the baseline method

    @classmethod
    def of(cls, settings: RecoverySettings, cells: pd.DataFrame) -> "OutcomeLayout":
        of_worlds = ["world", *columns_of(settings.worlds.values())]
        groups = _numbered(cells.drop(columns=of_worlds))
        pooled = cells.drop(columns=of_worlds).drop_duplicates().assign(world=ALL_WORLDS)
        labels = pd.concat([cells, pooled], ignore_index=True)
        data_sets = _numbered(labels.drop(columns=["method", *columns_of(settings.methods.values())]))
        candidates = np.flatnonzero(labels["method"] == (settings.baseline or next(iter(settings.methods))))
        # Of a baseline with lists, the first values.
        firsts = np.unique(data_sets[candidates], return_index=True)[1]
        return cls(labels, groups, candidates[firsts][data_sets])

    def with_groups(self, values: np.ndarray) -> np.ndarray:
        """Worlds share their streams, so they are summed within each replicate before any standard error."""
        sums = np.zeros((self.groups.max() + 1, *values.shape[1:]))
        np.add.at(sums, self.groups, values)
        return np.concatenate([values, sums])


def _numbered(labels: pd.DataFrame) -> np.ndarray:
    return labels.groupby(list(labels), sort=False, dropna=False).ngroup().to_numpy()


def _chunks(measured: StudyOutcomes) -> Iterator[Chunk]:
    parts, outcomes = measured.study.parts, measured.cells["outcome"].unique()
    cells = sum(len(part.cells) for part in parts.values())
    for frames in zip(*map(measured.replicates, parts), strict=True):
        values = np.concatenate([frame[outcomes].to_numpy(float) for frame in frames]).T.reshape(
            len(outcomes), cells, -1
        )
        absent = np.full(values.shape[1:], np.nan)
        yield defaultdict(absent.view, zip(outcomes, values, strict=True))


def _fractions(chunk: Chunk, baselines: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """The top and the bottom of everything that the tables show."""
    for name in (*COUNTS, *MEANS):
        yield name, chunk[name], ~np.isnan(chunk[name])
    for name in MEANS:
        difference = chunk[name] - chunk[name][baselines]
        yield f"{name} difference", difference, ~np.isnan(difference)
    for name, (top, bottom) in SHARES.items():
        yield name, chunk[top], chunk[bottom]
    for number in _BINS:
        pairs, probability, edges = (chunk[f"{name}_{number}"] for name in BIN_COUNTS)
        yield f"probability {number}", probability, pairs
        yield f"frequency {number}", edges, pairs


def _recovery(labels: pd.DataFrame, ratios: dict[str, Ratios]) -> pd.DataFrame:
    columns = {name: ratios[name].top.astype(int) for name in COUNTS}
    for name in (*MEANS, *SHARES):
        columns |= {name: ratios[name].estimate, f"{name}_std_error": ratios[name].std_error}
    return labels.join(pd.DataFrame(columns))


def _in_order(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Each row's entries together, without those that no replicate informs."""
    table = pd.concat(tables).sort_index(kind="stable")
    return table[table["pairs"] > 0].astype({"pairs": int}).reset_index(drop=True)


def _differences(layout: OutcomeLayout, ratios: dict[str, Ratios]) -> pd.DataFrame:
    labels = layout.labels.assign(baseline=layout.labels["method"].to_numpy()[layout.baselines])
    tables = []
    for name in MEANS:
        each = ratios[f"{name} difference"]
        table = labels.assign(outcome=name, pairs=each.bottom, difference=each.estimate, std_error=each.std_error)
        tables.append(table[layout.baselines != table.index])
    return _in_order(tables)


def _calibration(labels: pd.DataFrame, ratios: dict[str, Ratios]) -> pd.DataFrame:
    tables = []
    for number in _BINS:
        claimed, real = ratios[f"probability {number}"], ratios[f"frequency {number}"]
        table = labels.assign(bin_from=BIN_EDGES[number], bin_to=BIN_EDGES[number + 1], pairs=real.bottom)
        tables.append(table.assign(probability=claimed.estimate, frequency=real.estimate, std_error=real.std_error))
    return _in_order(tables)


def _report_failures(recovery: pd.DataFrame) -> None:
    for method, (answered, failures, timeouts) in recovery.groupby("method", sort=False)[list(COUNTS)].sum().iterrows():
        if failures or timeouts:
            print(
                f"The method {method} answered {answered} times, failed {failures} times and ran out of time "
                f"{timeouts} times. Its means are of the answers alone. The logs of its jobs have the reasons.",
                file=sys.stderr,
            )


def recovery_tables(settings: RecoverySettings, measured: StudyOutcomes) -> dict[str, pd.DataFrame]:
    cells = pd.DataFrame([cell.label for cell in measured.study.all_cells()])
    layout, ratios = OutcomeLayout.of(settings, cells), defaultdict[str, Ratios](Ratios)
    for chunk in _chunks(measured):
        for name, *fraction in _fractions(chunk, layout.baselines[: len(cells)]):
            ratios[name].add(*(layout.with_groups(np.nan_to_num(each)) for each in fraction))
    table = _recovery(layout.labels, ratios)
    recovery, overall = table[: len(cells)], table[len(cells) :]
    _report_failures(recovery)
    return {
        "recovery": recovery,
        "overall": overall.drop(columns=["world", *columns_of(settings.worlds.values())]).reset_index(drop=True),
        "differences": _differences(layout, ratios),
        "calibration": _calibration(layout.labels, ratios),
        # A bin's counts are left out where it is empty, so their means would mislead.
        "cells": measured.cells[~measured.cells["outcome"].str.startswith(BIN_COUNTS)],
    }
