"""Turns the values of an outcome into a summary."""

import math

import numpy as np

from causalrates.numerics.jit import kernel
from causalrates.studies.kind import Outcome
from causalrates.studies.summary import BIN_SHIFT, HALF, ONE_BITS, UNIT_BITS, Summary


@kernel
def _tally(
    values: np.ndarray, centre: float, scale: float, bounds: np.ndarray, heights: np.ndarray, one: int, shift: int
) -> np.ndarray:
    """Fill the histogram, and return each block's sum and sum of squares."""
    sums, half = np.zeros((2, len(bounds) - 1)), len(heights) // 2
    for block in range(len(bounds) - 1):
        total = squares = 0.0
        for value in values[bounds[block] : bounds[block + 1]]:
            z = (value - centre) / scale
            total, squares = total + z, squares + z * z
            step = min(int(np.float64(1 + abs(z)).view(np.int64) - one) >> shift, half - 1)
            heights[half + (step ^ -np.int64(z < 0))] += 1
        sums[0, block], sums[1, block] = total, squares
    return sums


def summarise(outcome: Outcome, bounds: list[int]) -> Summary:
    """`bounds` are those of the blocks that the values come from. Sums are rounded block by block."""
    values, centre, scale = outcome
    if values.dtype == bool:
        hits = int(np.count_nonzero(values)) << UNIT_BITS
        return Summary(count=len(values), total=hits, squares=hits)
    heights = np.zeros(2 * HALF, dtype=np.int64)
    values = np.ascontiguousarray(values, dtype=float)
    sums = _tally(values, float(centre), float(scale), np.subtract(bounds, bounds[0]), heights, ONE_BITS, BIN_SHIFT)
    total, squares = (sum(int(math.ldexp(value, UNIT_BITS)) for value in row) for row in sums.tolist())
    bins = np.flatnonzero(heights)
    return Summary(centre, scale, len(values), total, squares, values.min(), values.max(), bins, heights[bins])
