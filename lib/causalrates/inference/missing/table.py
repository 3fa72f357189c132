"""A table with missing cells, held in memory, and its completions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from causalrates.data.dataset import Block, Dataset, moments_of
from causalrates.errors import InputError

MOST_CELLS = 20_000_000


@dataclass(frozen=True, slots=True)
class _Row:
    """Prints as the user's name for a row, and remembers which of its cells are missing."""

    name: object
    holes: np.ndarray

    def __str__(self) -> str:
        return str(self.name)


def _dataset(like: Dataset, blocks: list[Block]) -> Dataset:
    statistics = replace(like.statistics, moments=moments_of(blocks, len(like.statistics.labels)))
    return Dataset(statistics, lambda: iter(blocks))


def blocks_of(dataset: Dataset) -> list[Block]:
    """Condition by condition."""
    assert dataset.blocks is not None
    return sorted(dataset.blocks(), key=lambda block: block.condition)


def filled_with_medians(gappy: Dataset) -> Dataset:
    """A first completion. Its rows remember their holes, through any check that sets some of them aside."""
    if gappy.statistics.rows * len(gappy.statistics.names) > MOST_CELLS:
        raise InputError(
            f"Missing cells are imputed in tables of up to {MOST_CELLS:,} cells. Choose fewer columns, or delete the "
            "incomplete rows."
        )
    blocks, filled = blocks_of(gappy), []
    overall = np.nanquantile(np.vstack([block.values for block in blocks]), 0.5, axis=0, method="lower")
    for _, group in groupby(blocks, key=lambda block: block.condition):
        own = list(group)
        ordered = np.sort(np.vstack([block.values for block in own]), axis=0)  # NaN comes last
        counts = np.count_nonzero(~np.isnan(ordered), axis=0)
        medians = np.where(counts > 0, ordered[(counts - 1) // 2, np.arange(len(counts))], overall)
        for block in own:
            holes = np.isnan(block.values)
            rows = np.array([_Row(name, missing) for name, missing in zip(block.rows, holes, strict=True)])
            filled.append(block._replace(values=np.where(holes, medians, block.values), rows=rows))
    return _dataset(gappy, filled)


def holes_of(block: Block) -> np.ndarray:
    """Of a block of a completion."""
    return np.array([row.holes for row in block.rows])


def with_values(completion: Dataset, values: np.ndarray) -> Dataset:
    """Another completion, from values in the order of `blocks_of`."""
    blocks = blocks_of(completion)
    parts = np.split(values, np.cumsum([len(block.rows) for block in blocks])[:-1])
    return _dataset(completion, [block._replace(values=part) for block, part in zip(blocks, parts, strict=True)])


def complete_rows(completion: Dataset) -> Dataset | None:
    """The rows that had no missing cell. None if they leave a condition empty, or a variable constant."""

    def whole() -> Iterator[Block]:
        for block in blocks_of(completion):
            if (kept := ~holes_of(block).any(axis=1)).any():
                yield block._replace(values=block.values[kept], rows=block.rows[kept])

    blocks = list(whole())
    if len({block.condition for block in blocks}) < len(completion.statistics.labels):
        return None
    varies = np.ptp(np.vstack([block.values for block in blocks]), axis=0) > 0
    return _dataset(completion, blocks) if varies[: len(completion.statistics.names)].all() else None
