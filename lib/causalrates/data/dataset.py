"""A data set: its statistics, and its rows again for whatever needs more than those."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from causalrates.data.statistics import Statistics


class Block(NamedTuple):
    """Some rows of one condition, in the order in which the user has them."""

    condition: int  # its position in the statistics
    values: np.ndarray  # (rows, variables and then covariates); not to be written to
    source: str  # the table, for messages
    rows: Any  # what the user calls each row; indexed by position


@dataclass(frozen=True)
class Dataset:
    """`blocks()` goes through exactly the rows that `statistics` counts, and may be called again and again.

    It is None where there are no rows, as for a covariance matrix.
    """

    statistics: Statistics
    blocks: Callable[[], Iterator[Block]] | None = None
