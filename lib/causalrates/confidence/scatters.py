"""The scatter of some conditions about their means and covariates, and regressions on it."""

from typing import NamedTuple, Protocol

import numpy as np

from causalrates.data.statistics import Conditions, mean_treatment, pool
from causalrates.numerics.jit import kernel
from causalrates.numerics.regression import COLLINEAR, residuals

MEANS = ("shared", "per-condition", "zero")
CACHED_BYTES = 300_000_000  # of tables over all subsets


class Scatter(NamedTuple):
    """Over the variables alone. `degrees` is what the intercepts and the covariates leave of the rows."""

    matrix: np.ndarray
    rows: float
    degrees: float

    @property
    def varying(self) -> np.ndarray:
        return self.matrix.diagonal() > 0


def scatter_of(conditions: Conditions, chosen: np.ndarray | list[int], means: str) -> Scatter:
    """Pool the chosen conditions, with one coefficient for each covariate."""
    part = Conditions(*(array[chosen] for array in conditions))
    variables = part.targeted.shape[1]
    matrix, rows, _ = pool(part._replace(targeted=np.zeros_like(part.targeted)), 0, *mean_treatment(means, MEANS))
    spent = {"per-condition": len(part.rows), "shared": min(len(part.rows), 1), "zero": 0}[means]
    totals = matrix.diagonal().copy()
    for covariate in range(len(matrix) - 1, variables - 1, -1):
        pivot, column = matrix[covariate, covariate], matrix[:covariate, covariate]
        matrix = matrix[:covariate, :covariate]
        if pivot > COLLINEAR * totals[covariate] and spent < rows:
            matrix, spent = matrix - np.outer(column, column / pivot), spent + 1
    # What the covariates leave of a variable that they determine is rounding.
    varying = (matrix.diagonal() > COLLINEAR * totals[:variables]) & (spent < rows)
    return Scatter(matrix * np.outer(varying, varying), rows, rows - spent)


class Fits(NamedTuple):
    """Of one node on several parent sets: the residual sums of squares, and their degrees of freedom."""

    left: np.ndarray
    degrees: np.ndarray


def _fits(scatter: Scatter, left: np.ndarray, ranks: np.ndarray) -> Fits:
    degrees = np.maximum(scatter.degrees - ranks, 0.0)
    return Fits(np.where(degrees > 0, np.maximum(left, 0.0), 0.0), degrees)


def regress(scatter: Scatter, node: int, parents: np.ndarray) -> Fits:
    """`parents` has a boolean row for each regression."""
    left, ranks = residuals(scatter.matrix[None], np.full(len(parents), node), np.ascontiguousarray(parents))
    return _fits(scatter, left[:, 0], ranks[:, 0])


def regress_in_turn(scatter: Scatter, order: np.ndarray) -> Fits:
    """Each variable of `order` on those before it."""
    work, floors = scatter.matrix[np.ix_(order, order)], COLLINEAR * scatter.matrix.diagonal()[order]
    left = np.empty(len(order))
    for step, floor in enumerate(floors):
        left[step], column, work = work[0, 0], work[0, 1:], work[1:, 1:]
        if left[step] > floor:
            work -= np.outer(column, column / left[step])
    counts = left > floors
    return _fits(scatter, left, np.cumsum(counts) - counts)


class ParentSets(Protocol):
    """The same number of candidate parent sets for each node."""

    def __len__(self) -> int: ...

    def regress(self, scatter: Scatter, node: int) -> Fits: ...


class ParentsIn:
    """Those that the nodes have in a stack of graphs."""

    def __init__(self, graphs: np.ndarray) -> None:
        self.graphs = graphs

    def __len__(self) -> int:
        return len(self.graphs)

    def regress(self, scatter: Scatter, node: int) -> Fits:
        return regress(scatter, node, self.graphs[:, :, node])


@kernel
def _subset_volumes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each subset, by bit mask: its rank, and the determinant of the correlations of a basis of it."""
    variables = len(matrix)
    volumes, ranks = np.ones(1 << variables), np.zeros(1 << variables, dtype=np.int8)
    # left[a, b, s] is what remains of the later variables' matrix once subset s of the earlier ones is known.
    left = matrix.copy().reshape(variables, variables, 1)
    for step in range(variables):
        size, subsets = variables - step - 1, 1 << step
        inverses = np.zeros(subsets)
        for s in range(subsets):
            volumes[subsets + s], ranks[subsets + s] = volumes[s], ranks[s]
            if left[0, 0, s] > COLLINEAR * matrix[step, step] and matrix[step, step] > 0:
                inverses[s] = 1 / left[0, 0, s]
                volumes[subsets + s] *= left[0, 0, s] / matrix[step, step]
                ranks[subsets + s] += 1
        following = np.empty((size, size, 2 * subsets))
        for a in range(size):
            for b in range(a, size):
                for s in range(subsets):
                    entry = left[a + 1, b + 1, s]
                    following[a, b, s] = entry
                    following[a, b, subsets + s] = entry - left[0, a + 1, s] * inverses[s] * left[0, b + 1, s]
        left = following
    return volumes, ranks


class AllParentSets:
    """Every subset of the other variables, in the order of `numerics.bits`. A matrix may be singular."""

    def __init__(self, variables: int) -> None:
        self.variables = variables
        self._tables: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}

    def __len__(self) -> int:
        return 1 << self.variables - 1

    def regress(self, scatter: Scatter, node: int) -> Fits:
        key = scatter.matrix.tobytes()
        tables = self._tables.get(key) or _subset_volumes(scatter.matrix)
        if len(self._tables) * tables[0].nbytes < CACHED_BYTES:
            self._tables[key] = tables
        # The middle axis is the node's own bit.
        volumes, ranks = (table.reshape(-1, 2, 1 << node) for table in tables)
        unexplained = np.where(ranks[:, 1] > ranks[:, 0], volumes[:, 1] / volumes[:, 0], 0.0)
        return _fits(scatter, scatter.matrix[node, node] * unexplained.ravel(), ranks[:, 0].ravel())
