"""The likelihood-ratio test of DAGs against the saturated model."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from causalrates.confidence.null_law import tail_probabilities
from causalrates.data.statistics import Conditions, Statistics, mean_treatment, pool
from causalrates.errors import InputError, listed
from causalrates.graphs.dags import Dag
from causalrates.numerics.regression import COLLINEAR, chain_residuals, residuals

CALIBRATIONS = ("exact", "chi2")


def check_level(level: float, calibration: str) -> None:
    if not 0 < level < 1:
        raise InputError(f"level is the confidence, between 0 and 1 (such as 0.95), not {level}.")
    if calibration not in CALIBRATIONS:
        raise InputError(f"calibration must be 'exact' or 'chi2', not {calibration!r}.")


@dataclass(frozen=True)
class NullLaws:
    """The statistic's law for each DAG on one design. A DAG enters by the residual degrees of its nodes."""

    saturated: np.ndarray  # (rows, residual degrees) of each regression
    rows: np.ndarray  # of each node

    @classmethod
    def observational(cls, variables: int, rows: int) -> "NullLaws":
        """With means known to be zero."""
        return cls(np.array([(rows, rows - k) for k in range(variables)], dtype=float), np.full(variables, float(rows)))

    def constraints(self, degrees: np.ndarray) -> np.ndarray:
        """ν: the parameters of the saturated model, less those of each DAG."""
        saturated = (self.saturated[:, 0] - self.saturated[:, 1] + 1).sum()
        return (saturated - self.rows.sum() - np.count_nonzero(self.rows) + degrees @ np.ones(len(self.rows))).astype(
            int
        )

    def p_values(
        self,
        degrees: np.ndarray,
        statistics: np.ndarray,
        calibration: str,
        laws: np.ndarray | None = None,
        floor: float = 0.0,
    ) -> np.ndarray:
        """Equal natural numbers in `laws` promise equal laws. A p-value below `floor` may be given as 0."""
        if calibration == "chi2":
            from scipy.special import chdtrc

            constraints = self.constraints(degrees)
            return np.where(constraints > 0, chdtrc(np.maximum(constraints, 1), statistics), 1.0)
        laws = np.arange(len(statistics)) if laws is None else laws
        # Two sorts, the second a radix sort on small integers, are several times quicker than lexsort.
        order, tails = np.argsort(statistics), np.empty(len(statistics))
        order = order[np.argsort(laws[order].astype(np.min_scalar_type(laws.max(initial=0))), kind="stable")]
        degrees = degrees.take(order, axis=0)
        tails[order] = tail_probabilities(self.saturated, self.rows, degrees, laws[order], statistics[order], floor)
        return tails

    def critical_value(self, degrees: np.ndarray, level: float, calibration: str, steps: int = 10) -> float:
        """The largest statistic that retains a DAG, from above; each step narrows it sixteenfold."""
        if not self.constraints(degrees):
            return np.inf

        def passes(statistics: np.ndarray) -> int:
            stack, laws = np.tile(degrees, (len(statistics), 1)), np.zeros(len(statistics), dtype=int)
            return int((self.p_values(stack, statistics, calibration, laws, 1 - level) >= 1 - level).sum())

        ladder = float(self.constraints(degrees)) * 1.5 ** np.arange(40)
        passed = passes(ladder)
        low, high = ladder[passed - 1] if passed else 0.0, ladder[passed]
        for _ in range(steps):
            grid = np.linspace(low, high, 17)
            passed = passes(grid[1:-1])
            low, high = grid[passed], grid[passed + 1]
        return float(high)


@functools.lru_cache(maxsize=4096)
def observational_critical_value(in_degrees: tuple[int, ...], rows: int, level: float, calibration: str) -> float:
    """With means known to be zero, as in the paper's studies."""
    laws = NullLaws.observational(len(in_degrees), rows)
    return laws.critical_value(rows - np.array(in_degrees, dtype=float), level, calibration)


def likelihood_ratios(scatters: np.ndarray, rows: float, dags: Sequence[Dag]) -> np.ndarray:
    """Λ of each DAG (first axis) on each of a stack of observational scatter matrices."""
    variables = scatters.shape[-1]
    families = sorted({(node, tuple(dag[:, node])) for dag in dags for node in range(variables)})
    nodes, parents = (np.array(part) for part in zip(*families, strict=True))
    left = dict(zip(families, residuals(scatters, nodes, parents)[0], strict=True))
    saturated = chain_residuals(scatters, np.arange(variables))[0]
    ratios = np.ones((len(dags), len(scatters)))
    for ratio, dag in zip(ratios, dags, strict=True):
        for node in range(variables):
            ratio *= left[node, tuple(dag[:, node])] / saturated[node]
    return rows * np.log(np.maximum(ratios, 1.0))


class Families(NamedTuple):
    """For each node (first axis) and candidate parent set: its term of Λ and its residual degrees."""

    terms: np.ndarray
    degrees: np.ndarray


class LikelihoodRatio:
    """The saturated model gives each condition its own regression of the free variables on the targets."""

    def __init__(self, statistics: Statistics, means: str) -> None:
        self.per_condition, self.mean_strength = mean_treatment(means, ("shared", "per-condition", "zero"))
        self.conditions, self.intercept = statistics.conditions, int(means != "zero")
        self.names = statistics.names
        self.baseline = np.zeros(len(self.names))  # each node's term under the saturated model
        regressions = [self._saturate(index, label) for index, label in enumerate(statistics.labels)]
        self.laws = NullLaws(np.concatenate(regressions), self.conditions.rows @ ~self.conditions.targeted)

    def _saturate(self, index: int, label: str) -> np.ndarray:
        rows, targeted = self.conditions.rows[index], self.conditions.targeted[index]
        free = np.flatnonzero(~targeted)
        if not len(free):
            return np.empty((0, 2))
        alone = Conditions(*(part[index : index + 1] for part in self.conditions))
        matrix = pool(alone, free[0], False, self.mean_strength)[0]
        left, ranks = chain_residuals(matrix[None], np.concatenate([np.flatnonzero(targeted), free]))
        left, ranks = left[-len(free) :, 0], ranks[-len(free) :, 0]
        needed = int(ranks[0]) + self.intercept + len(free)
        where = f"the condition {label!r}" if len(self.conditions.rows) > 1 else "the data"
        if rows < needed:
            raise InputError(
                f"Too few rows: the test needs at least {needed} in {where}, and there are {rows:.0f}. "
                "Add rows or choose fewer columns; `posterior` works with any number of rows."
            )
        if singular := [self.names[node] for node in free[left <= COLLINEAR * matrix.diagonal()[free]]]:
            raise InputError(
                f"The covariance is singular in {where}: {listed(singular)} is constant there, or a linear "
                "function of other columns. Leave it out, or declare it as a target if it was set."
            )
        self.baseline[free] += rows * np.log(left / rows)
        return np.column_stack([np.full(len(free), rows), rows - self.intercept - ranks])

    def families(self, graphs: np.ndarray) -> Families:
        """Of each node in each of a stack of graphs, which need not be acyclic."""
        terms, degrees = np.zeros((2, len(self.names), len(graphs)))
        for node in np.flatnonzero(self.laws.rows):
            matrix, rows, _ = pool(self.conditions, node, self.per_condition, self.mean_strength)
            left, ranks = residuals(matrix[None], np.full(len(graphs), node), graphs[:, :, node].copy())
            groups = np.count_nonzero(~self.conditions.targeted[:, node]) if self.per_condition else self.intercept
            terms[node] = rows * np.log(left[:, 0] / rows) - self.baseline[node]
            degrees[node] = rows - groups - ranks[:, 0]
        return Families(terms, degrees)
