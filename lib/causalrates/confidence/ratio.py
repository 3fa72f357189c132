"""What the two tests of a DAG share: a statistic that is a sum over the nodes, and a law that the design fixes."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from causalrates.confidence.scatters import Fits, ParentSets, ParentsIn, Scatter, regress_in_turn
from causalrates.confidence.testing import NullLaws
from causalrates.data.statistics import Statistics
from causalrates.errors import InputError, listed
from causalrates.numerics.regression import COLLINEAR

# On this many rows, the term of a regression that has q more residual degrees is χ² with q degrees of freedom.
ENDLESS_ROWS = 2.0**42


class Family(NamedTuple):
    """One node, with each of its candidate parent sets on the last axis."""

    terms: np.ndarray  # of the statistic
    degrees: list[np.ndarray]  # the residual degrees of each of the node's regressions
    compared: np.ndarray  # the degrees of freedom of the χ² part of the term

    @property
    def constraints(self) -> np.ndarray:
        """What the family adds to the test's degrees of freedom, up to a constant."""
        return sum(self.degrees, self.compared)


class Outcomes(NamedTuple):
    """Of the tests of several DAGs."""

    statistic: np.ndarray
    df: np.ndarray
    p_value: np.ndarray


class Untestable(InputError):
    """Some rows, or all, have no saturated model to test a DAG against."""


def band(variables: int, edges: int) -> np.ndarray:
    """The in-degrees of the DAG that spreads its edges most evenly: first parents for all, then second ones.

    >>> band(4, 4).tolist()
    [0, 1, 1, 2]
    """
    parents = np.zeros(variables, dtype=int)
    for level in range(1, variables):
        gaining = min(max(edges, 0), variables - level)
        parents[variables - gaining :] += 1
        edges -= gaining
    return parents


class LikelihoodRatio(ABC):
    """A test of DAGs on one data set.

    Attributes:
        laws: of the statistic. Their columns are the regressions of each node in turn, and last the χ² part.
        weights: the rows of those regressions, by node.
        ties: whether equivalent DAGs get the same statistic.
        sees_missing_edges: false if no condition has a saturated model.
        notes: what could not be tested.
    """

    laws: NullLaws
    weights: np.ndarray
    ties = True
    sees_missing_edges = True

    def __init__(self, statistics: Statistics, means: str) -> None:
        self.statistics, self.means, self.variables = statistics, means, len(statistics.names)
        self.baseline = np.zeros(self.variables)  # each node's term under the saturated model
        self.notes: list[str] = []
        self._saturated = [(ENDLESS_ROWS, ENDLESS_ROWS)]

    @abstractmethod
    def family(self, node: int, parents: ParentSets) -> Family:
        """The node's part of the test, for each candidate parent set."""

    @abstractmethod
    def band_design(self, edges: int) -> tuple[NullLaws, np.ndarray]:
        """Regressions that take no more from the empty DAG's statistic than those of any DAG with so many edges.

        Returns their laws and their residual degrees, with an empty χ² part. docs/confidence.md has the proof.
        """

    def _saturate(self, scatter: Scatter, given: np.ndarray, free: np.ndarray, where: str) -> None:
        """Add to the saturated model the regression of each free variable on the given and the earlier free ones."""
        tried = free if scatter.degrees >= len(free) else free[:1]  # which is enough to count the rows needed
        fits = Fits(*(part[len(given) :] for part in regress_in_turn(scatter, np.concatenate([given, tried]))))
        if fits.degrees[0] < len(free):
            needed = scatter.rows - fits.degrees[0] + len(free)
            raise Untestable(
                f"Too few rows: the test needs at least {needed:.0f} in {where}, and there are {scatter.rows:.0f}. "
                "Add rows or choose fewer columns; `posterior` works with any number of rows."
            )
        if len(singular := free[fits.left <= COLLINEAR * scatter.matrix.diagonal()[free]]):
            raise Untestable(
                f"The covariance is singular in {where}: {listed(self.statistics.names[node] for node in singular)} "
                "is constant there, or a linear function of other columns. Leave it out, or declare it as a target "
                "if it was set."
            )
        self.baseline[free] += scatter.rows * np.log(fits.left / scatter.rows)
        self._saturated += [(scatter.rows, degrees) for degrees in fits.degrees]

    def _laws_with(self, weights: np.ndarray) -> NullLaws:
        return NullLaws(np.array(self._saturated), np.append(weights, ENDLESS_ROWS))

    def degrees_of(self, families: list[Family], choices: np.ndarray) -> np.ndarray:
        """The argument of `laws` for DAGs that each have a row of `choices`: a parent set's position for each node."""
        chosen = list(zip(families, choices.T, strict=True))
        regressions = [degrees[own] for family, own in chosen for degrees in family.degrees]
        return np.column_stack([*regressions, ENDLESS_ROWS + sum(family.compared[own] for family, own in chosen)])

    def outcomes(
        self,
        statistics: np.ndarray,
        degrees: np.ndarray,
        laws: np.ndarray,
        calibration: str = "exact",
        floor: float = 0.0,
    ) -> Outcomes:
        """`laws` gives each statistic's row of `degrees`. A p-value below `floor` may be given as 0."""
        constraints = self.laws.constraints(degrees)[laws]
        statistics = np.where(constraints > 0, np.maximum(statistics, 0.0), 0.0)
        return Outcomes(statistics, constraints, self.laws.p_values(degrees, statistics, calibration, laws, floor))

    def of_dags(self, dags: np.ndarray, calibration: str = "exact") -> Outcomes:
        """Test each of a stack of DAGs."""
        families = [self.family(node, ParentsIn(dags)) for node in range(self.variables)]
        each = np.arange(len(dags))
        degrees = self.degrees_of(families, np.tile(each, (self.variables, 1)).T)
        return self.outcomes(np.sum([family.terms for family in families], axis=0), degrees, each, calibration)

    def critical_value(
        self, edges: int, constraints: int, level: float, calibration: str = "exact", steps: int = 2
    ) -> float:
        """A statistic above which every DAG with so many edges, and at most so many constraints, is rejected."""
        laws, degrees = self.band_design(edges)
        degrees[-1] += constraints - laws.constraints(degrees)
        return laws.critical_value(degrees, level, calibration, steps, parts=1024)
