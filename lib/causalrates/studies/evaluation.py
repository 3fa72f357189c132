"""Applies a study's method to simulated statistics, and summarises the outcomes."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from causalrates.numerics.jit import kernel
from causalrates.studies.blocks import batches
from causalrates.studies.cells import Cell, cells_of
from causalrates.studies.specs import Spec
from causalrates.studies.summary import BIN_SHIFT, HALF, ONE_BITS, UNIT_BITS, Summaries, Summary, merge


class Outcome(NamedTuple):
    """One value per replicate. `centre` and `scale` say roughly where values lie, to place the histogram."""

    values: np.ndarray
    centre: float = 0.0
    scale: float = 1.0


Evaluator = Callable[[np.ndarray], dict[str, Outcome]]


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
    values, centre, scale = outcome
    if values.dtype == bool:
        hits = int(np.count_nonzero(values)) << UNIT_BITS
        return Summary(count=len(values), total=hits, squares=hits)
    heights = np.zeros(2 * HALF, dtype=np.int64)
    values = np.ascontiguousarray(values)
    sums = _tally(values, centre, scale, np.subtract(bounds, bounds[0]), heights, ONE_BITS, BIN_SHIFT)
    total, squares = (sum(int(math.ldexp(value, UNIT_BITS)) for value in row) for row in sums.tolist())
    bins = np.flatnonzero(heights)
    return Summary(centre, scale, len(values), total, squares, values.min(), values.max(), bins, heights[bins])


def evaluate(
    spec: Spec, evaluator: Callable[[Spec, Cell], Evaluator], first: int, stop: int, drawn: Iterable[np.ndarray]
) -> Summaries:
    """`evaluator` comes from the `outcomes` module of the study's kind, and `drawn` from `simulate`."""
    summaries: Summaries = {}
    source = iter(drawn)
    for number, cell in enumerate(cells_of(spec)):
        outcomes_of = evaluator(spec, cell)
        for bounds in batches(first, stop, cell.width):
            outcomes = outcomes_of(next(source))
            merge(summaries, {(number, name): summarise(outcome, bounds) for name, outcome in outcomes.items()})
    return summaries
