"""For kinds that store no data: draws replicates, measures them at once, and keeps each one's outcomes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from causalrates.errors import InputError
from causalrates.studies.study import Study


class Measurement(NamedTuple):
    replicate: int
    cell: int
    outcome: str
    value: float
    yes_or_no: bool
    centre: float
    scale: float


def measure(part: Study, first: int, stop: int) -> Iterator[Measurement]:
    """Block by block, so that the order is the same however the replicates are cut into shards."""
    cells = [(point.settings, cell) for point in part.points for cell in point.cells]
    evaluators = [part.kind.outcomes(*each) for each in cells]
    for start in range(first, stop, part.kind.block_size):
        block = part.block(start, min(start + part.kind.block_size, stop))
        for number, ((settings, cell), evaluator) in enumerate(zip(cells, evaluators, strict=True)):
            for name, (given, centre, scale) in evaluator(part.kind.simulate(settings, cell, block)).items():
                values = np.atleast_1d(given)
                if values.shape != (block.size,) or np.isinf(values).any():
                    raise InputError(f"The outcome {name!r} must have one finite value or NaN for each replicate.")
                for replicate, value in enumerate(values.astype(float).tolist(), start):
                    if not math.isnan(value):
                        yield Measurement(replicate, number, name, value, values.dtype == bool, centre, scale)
