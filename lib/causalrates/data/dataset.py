"""A data set: its statistics, and its rows again for whatever needs more than those."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from causalrates.data.statistics import Moments, Statistics


class Block(NamedTuple):
    """Some rows of one condition, in the order in which the user has them."""

    condition: int  # its position in the statistics
    values: np.ndarray  # (rows, variables and then covariates); not to be written to
    source: str  # the table, for messages
    rows: Any  # what the user calls each row; indexed by position


@dataclass(frozen=True)
class Dataset:
    """`blocks()` goes through exactly the rows that `statistics` counts, and may be called again and again.

    It is None where there are no rows, as for a covariance matrix. With `has_gaps`, the rows have NaN in the missing
    cells of variables, and only the names, labels, targets and counts of rows in `statistics` mean anything.
    """

    statistics: Statistics
    blocks: Callable[[], Iterator[Block]] | None = None
    has_gaps: bool = False

    def select(self, variables: Sequence[int]) -> "Dataset":
        """The same rows with these variables only, in this order. Covariates stay."""
        statistics, blocks = self.statistics.select(variables), self.blocks
        if blocks is None:
            return Dataset(statistics)
        columns = self.statistics.columns_with(variables)

        def chosen() -> Iterator[Block]:
            return (block._replace(values=block.values[:, columns]) for block in blocks())

        return replace(self, statistics=statistics, blocks=chosen)

    def noting(self, *notes: str) -> "Dataset":
        return replace(self, statistics=replace(self.statistics, notes=(*self.statistics.notes, *notes)))


def moments_of(blocks: Iterable[Block], conditions: int) -> tuple[Moments, ...]:
    """Of each condition, all of which must have rows."""
    found: dict[int, Moments] = {}
    for block in blocks:
        moments = Moments.of(block.values)
        found[block.condition] = found[block.condition].joined(moments) if block.condition in found else moments
    return tuple(found[condition] for condition in range(conditions))
