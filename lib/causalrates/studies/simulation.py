"""Draws a range of replicates of every cell of a study."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from causalrates.models.sampling import draw_mixture, packed_entries
from causalrates.numerics.streams import stream
from causalrates.studies.blocks import batches
from causalrates.studies.cells import Cell, cells_of
from causalrates.studies.specs import Spec

Batch = tuple[int, np.ndarray]  # a cell's number, and one column of packed scatter matrices per replicate


def column_names(cell: Cell) -> list[str]:
    """`c1_0_2` is Σ x₀x₂ over the rows of condition 1."""
    return [f"c{index}_{a}_{b}" for index in range(len(cell.sources)) for a, b in packed_entries(cell.variables)]


def simulate(design: Spec, first: int, stop: int) -> Iterator[Batch]:
    for number, cell in enumerate(cells_of(design)):
        for bounds in batches(first, stop, cell.width):
            drawn = np.empty((len(cell.sources), cell.width // len(cell.sources), bounds[-1] - bounds[0]))
            for start, end in pairwise(bounds):
                rng = stream(design["seed"], design["study"], cell.key, start)
                for part, (rows, laws, shares) in zip(drawn, cell.sources, strict=True):
                    part[:, start - bounds[0] : end - bounds[0]] = draw_mixture(rng, laws, shares, rows, end - start)
            yield number, drawn.reshape(cell.width, -1)
