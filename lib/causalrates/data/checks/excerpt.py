"""A bounded part of a data set, for the checks that need rows side by side."""

import math
from typing import NamedTuple

import numpy as np

from causalrates.data.dataset import Dataset

MOST_CELLS = 4_000_000
RUN = 200  # consecutive rows that are taken or left together, so that neighbours stay neighbours


class Excerpt(NamedTuple):
    tables: list[np.ndarray]  # of each condition, in the user's order: a row for each column of the data
    hashes: np.ndarray  # of some rows, chosen by the hash itself, so that a row's copies are chosen with it


def _hashes(variables: np.ndarray) -> np.ndarray:
    mixed = np.zeros(variables.shape[1], dtype=np.uint64)
    for column in variables:
        mixed = (mixed ^ (column + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def excerpt_of(dataset: Dataset) -> Excerpt:
    """All rows of a small data set, and evenly spaced runs of a large one."""
    assert dataset.blocks is not None
    statistics, variables = dataset.statistics, len(dataset.statistics.names)
    step = math.ceil(statistics.rows * (variables + len(statistics.covariates)) / MOST_CELLS)
    parts: list[list[np.ndarray]] = [[] for _ in statistics.labels]
    seen, hashes = [0] * len(parts), []
    for condition, values, _, _ in dataset.blocks():
        own = _hashes(values.T[:variables])
        hashes.append(own if step == 1 else own[own % np.uint64(step) == 0])
        runs = (seen[condition] + np.arange(len(values))) // RUN
        parts[condition].append(values.T if step == 1 else values.T[:, runs % step == 0])
        seen[condition] += len(values)
    return Excerpt([np.concatenate(part, axis=1) for part in parts], np.concatenate(hashes))


def distinct_counts(ordered: np.ndarray) -> np.ndarray:
    """The number of distinct values in each sorted row."""
    return 1 + np.count_nonzero(np.diff(ordered), axis=1)
