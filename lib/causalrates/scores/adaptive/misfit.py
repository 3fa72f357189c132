"""How badly a pilot DAG fits, and how many rows the data are therefore worth.

With many rows, slight curvature or drift would become a certain edge. As with overdispersion, the excess of a
test statistic over its degrees of freedom says by what factor the evidence is overstated.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from causalrates.data.statistics import Conditions
from causalrates.graphs.dags import Dag
from causalrates.numerics.regression import residuals

FEWEST_EFFECTIVE_ROWS = 1000
FEWEST_DEGREES = 10  # in a condition whose slopes are compared
CHANCE = 0.001  # of tempering data that fit, for each of the two statistics


class ChiSquared(NamedTuple):
    """A statistic and its degrees of freedom, node by node."""

    statistics: np.ndarray
    degrees: np.ndarray

    @property
    def overstatement(self) -> float:
        degrees = self.degrees.sum()
        return float(1 + max(0, self.statistics.sum() - chdtri(degrees, CHANCE)) / degrees) if degrees else 1.0


@dataclass(frozen=True)
class Misfit:
    """Why the rows count for less than their number."""

    cause: str  # "slopes" that differ between conditions, or "curvature"
    node: int  # where it is largest
    overstatement: float
    share: float  # of its weight that each row keeps


def _regress(scatters: np.ndarray, node: int, *regressors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return residuals(scatters, np.full(len(regressors), node), np.array(regressors))


def slope_difference(conditions: Conditions, node: int, regressors: np.ndarray) -> tuple[float, float]:
    """Wald's test that the node has the same coefficients in all conditions that leave it alone, and its degrees."""
    family = np.append(np.flatnonzero(regressors), node)
    scatters, last = np.ascontiguousarray(conditions.scatters[:, family[:, None], family]), len(family) - 1
    (left,), (ranks,) = _regress(scatters, last, family != node)
    degrees = conditions.rows - 1 - ranks
    used = ~conditions.targeted[:, node] & (degrees >= FEWEST_DEGREES) & (left > 0)
    if used.sum() < 2:
        return 0.0, 0.0
    precisions = (degrees[used] - 2) / left[used]
    common, rank = _regress(np.tensordot(precisions, scatters[used], 1)[None], last, family != node)
    return common.item() - precisions @ left[used], ranks[used].sum() - rank.item()


def slope_differences(conditions: Conditions, dag: Dag, adjusted: np.ndarray) -> ChiSquared:
    found = ChiSquared(*np.zeros((2, len(dag))))
    for node in np.flatnonzero(dag.any(axis=0)).tolist():
        regressors = adjusted[node].copy()
        regressors[: len(dag)] = dag[:, node]
        found.statistics[node], found.degrees[node] = slope_difference(conditions, node, regressors)
    return found


def within_conditions(conditions: Conditions, node: int) -> tuple[np.ndarray, float]:
    """The scatter within the conditions that leave a node alone, as a stack of one, and its degrees of freedom."""
    free = ~conditions.targeted[:, node]
    return np.tensordot(free, conditions.scatters, 1)[None], float((conditions.rows[free] - 1).sum())


def curvature(conditions: Conditions, dag: Dag, adjusted: np.ndarray) -> ChiSquared:
    """The test that its parents' squares, which are the last columns of `conditions`, tell nothing about a node."""
    found = ChiSquared(*np.zeros((2, len(dag))))
    for node in np.flatnonzero(dag.any(axis=0)).tolist():
        linear = adjusted[node].copy()
        linear[: len(dag)] = dag[:, node]
        curved = linear.copy()
        curved[-len(dag) :] |= dag[:, node]
        scatter, degrees = within_conditions(conditions, node)
        left, ranks = (part[:, 0] for part in _regress(scatter, node, linear, curved))
        if degrees - ranks[1] >= FEWEST_DEGREES and left[1] > 0:
            found.statistics[node] = (degrees - ranks[1]) * np.log(left[0] / left[1])
            found.degrees[node] = ranks[1] - ranks[0]
    return found


def measure_misfit(conditions: Conditions, dag: Dag, adjusted: np.ndarray, has_squares: bool) -> Misfit | None:
    """None if the rows count in full."""
    rows = conditions.rows.sum()
    if rows <= FEWEST_EFFECTIVE_ROWS:
        return None
    tests = {"slopes": slope_differences(conditions, dag, adjusted)}
    if has_squares:
        tests["curvature"] = curvature(conditions, dag, adjusted)
    cause, test = max(tests.items(), key=lambda item: item[1].overstatement)
    if test.overstatement == 1:
        return None
    share = max(1 / test.overstatement, FEWEST_EFFECTIVE_ROWS / rows)
    return Misfit(cause, int(np.argmax(test.statistics - test.degrees)), test.overstatement, float(share))


def tempered(conditions: Conditions, share: float) -> Conditions:
    """The same means and covariances, from this share of the rows."""
    return conditions._replace(rows=share * conditions.rows, scatters=share * conditions.scatters)
