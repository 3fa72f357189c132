"""Wild rows: those with a mistyped value or a code such as −999, and those far from all others jointly.

A test over all rows comes first, so that data without any such row lose none.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, stdtrit

from causalrates.data.checks.excerpt import distinct_counts
from causalrates.data.dataset import Block, Dataset
from causalrates.data.statistics import Moments, Statistics

Rule = Callable[[Block], np.ndarray]  # which of its rows are wild

FALSE_ALARM = 0.001  # the chance that a rule fires on normal data
TRIMMED_TAIL = 1e-4  # once it has fired, the share of normal rows that go too
LEAST_INFLUENCE, GROSS_INFLUENCE = 1 / 3, 2.0  # trimming rows with less is not worth the bias that it may leave
LONG_TAILED_SHARE = 0.03
FAR = 8.0  # robust standard deviations
MOST_STRAYS = 0.05  # more far values than this share are a cluster, unless they are one code
FEW_DOSES = 10  # values of a target that count as settings, of which a rare one is no stray
MAD_TO_SD, MAD_EFFICIENCY = 1.4826, 0.37


def _centres_and_spreads(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median and the MAD of each row's distinct values. A code counts once, however often it stands."""
    columns, counts = np.arange(len(ordered)), distinct_counts(ordered)
    distinct = ordered
    if (counts < ordered.shape[1]).any():
        distinct = np.sort(np.where(np.diff(ordered, prepend=np.nan) == 0, np.inf, ordered))
    centres = (distinct[columns, (counts - 1) // 2] + distinct[columns, counts // 2]) / 2
    return centres, MAD_TO_SD * np.sort(abs(distinct - centres[:, None]))[columns, counts // 2]


def far_cells(statistics: Statistics, ordered: list[np.ndarray]) -> Rule | None:
    """Judges each column alone, and so works in conditions with few rows. `ordered` is the excerpt, sorted."""
    variables, degrees = len(statistics.names), statistics.conditions.rows - 1
    if not degrees.any():
        return None
    centres, spreads = (np.array(part) for part in zip(*map(_centres_and_spreads, ordered), strict=True))
    weights = degrees[:, None] * ~statistics.targets
    spreads = np.maximum(spreads, np.sqrt((weights * spreads**2).sum(axis=0) / np.maximum(weights.sum(axis=0), 1)))
    by_chance = -stdtrit(MAD_EFFICIENCY * degrees.sum(), FALSE_ALARM / (2 * statistics.rows * variables))
    # Among very many rows one stray does no harm, while trimming a long tail would leave a bias that shows.
    code_reach, stray_reach = (
        max(least, by_chance) * spreads for least in (FAR, max(FAR, 0.6 * statistics.rows**0.25))
    )
    bounds = {}
    for side in (-1, 1):
        reach = stray_reach.copy()
        for index, table in enumerate(ordered):
            if table.shape[1] > 1:
                ends = table[:, :2] if side < 0 else table[:, :-3:-1]
                is_code = ends[:, 0] == ends[:, 1]
                strays = (side * (table - centres[index][:, None]) > reach[index][:, None]).sum(axis=1)
                reach[index, strays > max(2, MOST_STRAYS * table.shape[1])] = np.inf
                reach[index, is_code] = code_reach[index, is_code]
        bounds[side] = centres + side * reach

    def rule(block: Block) -> np.ndarray:
        values = block.values[:, :variables]
        return ((values < bounds[-1][block.condition]) | (values > bounds[1][block.condition])).any(axis=1)

    return rule


def _whitening(scatter: np.ndarray) -> np.ndarray:
    """Columns that turn centred rows into coordinates whose squares sum to the leverage."""
    scales = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), 1.0))
    values, vectors = np.linalg.eigh(scatter / np.outer(scales, scales))
    return vectors[:, values > 1e-12] / np.sqrt(values[values > 1e-12]) / scales[:, None]


class _Distances:
    """Mahalanobis distances in one condition, given the columns that are not normal by design."""

    def __init__(self, moments: Moments, given: np.ndarray) -> None:
        self.moments, self.given = moments, given
        self.joint, self.of_given = _whitening(moments.scatter), _whitening(moments.scatter[np.ix_(given, given)])
        self.rank, self.degrees = self.joint.shape[1] - self.of_given.shape[1], moments.rows - 1 - self.joint.shape[1]

    def shares(self, values: np.ndarray) -> np.ndarray:
        """Each row's share of the scatter. For normal rows it is Beta(rank/2, degrees/2) (Wilks 1963)."""
        centred = values - self.moments.mean
        joint, given = (
            np.einsum("ij,ij->i", z, z) for z in (centred @ self.joint, centred[:, self.given] @ self.of_given)
        )
        return (joint - given) / np.maximum(1 - 1 / self.moments.rows - given, 1e-6)

    def limit(self, tail: float, harmless: float) -> float:
        """The share that normal rows exceed with the chance `tail`, or that of a `harmless` squared distance."""
        if self.rank < 1 or self.degrees < 3:
            return np.inf
        return max(1 - float(betaincinv(self.degrees / 2, self.rank / 2, tail)), min(harmless / self.moments.rows, 0.5))


class RowDistances:
    """Judges whole rows, and so finds a value that is ordinary for its column but not beside the others."""

    def __init__(self, dataset: Dataset, ordered: list[np.ndarray]) -> None:
        self.dataset, self.rows, self._conditions = dataset, dataset.statistics.rows, []
        for moments, table, targets in zip(
            dataset.statistics.moments, ordered, dataset.statistics.targets, strict=True
        ):
            half = table.shape[1] // 2
            mostly_one_value = (table[:, half:] == table[:, : table.shape[1] - half]).any(axis=1)
            given = np.ones(len(moments.mean), dtype=bool)
            given[: len(table)] = mostly_one_value | (distinct_counts(table) <= np.where(targets, FEW_DOSES, 2))
            self._conditions.append(_Distances(moments, given))

    def _beyond(self, tail: float, influence: float) -> Rule:
        # A row can move a z statistic by about its squared distance over √rows, which is its influence.
        limits = [each.limit(tail, influence * math.sqrt(self.rows)) for each in self._conditions]
        return lambda block: self._conditions[block.condition].shares(block.values) > limits[block.condition]

    def _count(self, rule: Rule) -> int:
        assert self.dataset.blocks is not None
        return sum(int(rule(block).sum()) for block in self.dataset.blocks())

    def rule(self, gross_only: bool) -> Rule | None:
        """None unless some row is farther out than any should be among so many."""
        alarm = self._beyond(FALSE_ALARM / self.rows, GROSS_INFLUENCE if gross_only else LEAST_INFLUENCE)
        if not self._count(alarm):
            return None
        return alarm if gross_only else self._beyond(TRIMMED_TAIL, LEAST_INFLUENCE)

    def has_long_tails(self) -> bool:
        """Whether rows crowd the last percent of the normal law, as they do not when a few are simply wrong."""
        return self._count(self._beyond(0.01, 0.0)) > LONG_TAILED_SHARE * self.rows


def strangest_cell(statistics: Statistics, block: Block, row: int) -> int:
    """The variable that makes a row wild: one that is far out in its own column, or else the worst predicted."""
    variables, moments = len(statistics.names), statistics.moments[block.condition]
    centres, spreads = _centres_and_spreads(np.sort(block.values.T[:variables]))
    alone = abs(block.values[row, :variables] - centres) / np.where(spreads > 0, spreads, np.inf)
    if alone.max() > FAR:
        return int(alone.argmax())
    scales = np.sqrt(np.where(moments.scatter.diagonal() > 0, moments.scatter.diagonal(), 1.0))
    precision = np.linalg.inv(moments.scatter / np.outer(scales, scales) + 1e-3 * np.eye(len(scales)))
    surprises = abs(precision @ ((block.values[row] - moments.mean) / scales)) / np.sqrt(precision.diagonal())
    return int(surprises[:variables].argmax())
