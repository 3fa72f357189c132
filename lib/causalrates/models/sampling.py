"""The one sampler of sufficient statistics. Its cost does not depend on the number of rows.

A batch of scatter matrices Σ x xᵀ is packed with one row per entry and one column per replicate:
the diagonal first, then the pairs (0, 1), (0, 2), ..., (1, 2), ...
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from causalrates.models.linear import Law
from causalrates.numerics.jit import helper, kernel

TILE = 250  # replicates drawn together; part of the definition of the random streams


@functools.cache
def packed_entries(variables: int) -> np.ndarray:
    """The (row, column) of each packed entry."""
    pairs = [(a, b) for a in range(variables) for b in range(a + 1, variables)]
    return np.array([(a, a) for a in range(variables)] + pairs)


def unpack(packed: np.ndarray) -> np.ndarray:
    """Packed scatter matrices as an array of shape (replicates, d, d)."""
    variables = math.isqrt(2 * len(packed))
    rows, columns = packed_entries(variables).T
    position = np.empty((variables, variables), dtype=int)
    position[rows, columns] = position[columns, rows] = np.arange(len(packed))
    return np.ascontiguousarray(packed.T[:, position])


@helper
def _draw_factor(rng: np.random.Generator, rows: np.ndarray, shifted: bool, factor: np.ndarray) -> None:
    """Bartlett's factor, in factor[column, entry, replicate], and in a last column the noise of the mean.

    With fewer rows than dimensions the later columns are zero. Normals come before gammas, so that
    one stream gives nearly the same noise at any number of rows.
    """
    rank = factor.shape[1]
    for column in range(rank + shifted):
        for entry in range(column + 1 if column < rank else 0, rank):
            for replicate in range(len(rows)):
                factor[column, entry, replicate] = rng.standard_normal()
    for column in range(rank):
        for replicate in range(len(rows)):
            degrees = rows[replicate] - shifted - column
            if degrees > 0:
                factor[column, column, replicate] = math.sqrt(2 * rng.standard_gamma(degrees / 2))
            else:
                for entry in range(rank):
                    factor[column, entry, replicate] = 0.0


@kernel
def _add_scatter(
    rng: np.random.Generator,
    mean: np.ndarray,
    loading: np.ndarray,
    rows: np.ndarray,
    entries: np.ndarray,
    total: np.ndarray,
) -> None:
    variables, rank = loading.shape
    shifted = False
    for value in mean:
        shifted |= value != 0
    factor = np.zeros((rank + 1, rank, TILE))
    vectors = np.empty((variables, TILE))
    counts = np.empty(TILE, dtype=np.int64)
    for start in range(0, total.shape[1], TILE):
        size = min(TILE, total.shape[1] - start)
        for replicate in range(size):
            counts[replicate] = rows[start + replicate if len(rows) > 1 else 0]
        _draw_factor(rng, counts[:size], shifted, factor)
        for column in range(rank + shifted):
            for variable in range(variables):
                vector, shift = vectors[variable], mean[variable] if column == rank else 0.0
                for replicate in range(size):
                    vector[replicate] = shift * math.sqrt(counts[replicate]) if shift else 0.0
                for entry in range(column if column < rank else 0, rank):
                    weight, noise = loading[variable, entry], factor[column, entry]
                    if weight:
                        for replicate in range(size):
                            vector[replicate] += weight * noise[replicate] * (counts[replicate] > 0)
            for index in range(len(entries)):
                left, right = vectors[entries[index, 0]], vectors[entries[index, 1]]
                sums = total[index, start : start + size]
                for replicate in range(size):
                    sums[replicate] += left[replicate] * right[replicate]


def draw_scatter(rng: np.random.Generator, law: Law, rows: int | np.ndarray, replicates: int) -> np.ndarray:
    """Packed Σ x xᵀ over `rows` rows of a law. `rows` may differ between replicates, and may be 0."""
    entries = packed_entries(len(law.mean))
    total = np.zeros((len(entries), replicates))
    counts = np.array(rows, dtype=np.int64, ndmin=1)
    if counts.any():
        _add_scatter(rng, law.mean, law.loading, counts, entries, total)
    return total


def draw_mixture(
    rng: np.random.Generator, laws: Sequence[Law], shares: Sequence[float], rows: int, replicates: int
) -> np.ndarray:
    """Packed Σ x xᵀ when each row comes from one of several laws."""
    if len(laws) == 1:
        return draw_scatter(rng, laws[0], rows, replicates)
    counts = rng.multinomial(rows, np.divide(shares, math.fsum(shares)), size=replicates)
    return sum(draw_scatter(rng, law, counts[:, index], replicates) for index, law in enumerate(laws))  # type: ignore[return-value]


def draw_moments(rng: np.random.Generator, law: Law, rows: int, replicates: int) -> tuple[np.ndarray, np.ndarray]:
    """Sample means (replicates, d) and scatters about them (replicates, d, d). Each replicate may have its law."""
    rank = law.loading.shape[-1]
    if not rank:
        means = np.broadcast_to(law.mean, (replicates, law.mean.shape[-1]))
        return means, np.zeros((*means.shape, means.shape[1]))
    noise = rng.standard_normal((replicates, rank, 1)) / math.sqrt(rows)
    white = unpack(draw_scatter(rng, Law(np.zeros(rank), np.eye(rank)), rows - 1, replicates))
    return law.mean + (law.loading @ noise)[..., 0], law.loading @ white @ np.swapaxes(law.loading, -1, -2)
