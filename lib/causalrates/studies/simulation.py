"""Draws the stored statistics of a range of replicates."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from causalrates.studies.blocks import batches
from causalrates.studies.study import Study

Batch = tuple[int, np.ndarray]  # a cell's number, and a column of statistics for each replicate


def simulate(part: Study, first: int, stop: int) -> Iterator[Batch]:
    designs = [part.points[numbers[0]] for numbers in part.same_data]
    cells = ((point, cell) for point in designs for cell in point.cells)
    for number, (point, cell) in enumerate(cells):
        for bounds in batches(first, stop, len(part.columns)):
            drawn = [part.kind.simulate(point.settings, cell, part.block(*span)) for span in pairwise(bounds)]
            joined = drawn[0] if len(drawn) == 1 else np.concatenate(drawn, axis=1)
            yield number, np.ascontiguousarray(joined, dtype=float).reshape(len(part.columns), bounds[-1] - bounds[0])
