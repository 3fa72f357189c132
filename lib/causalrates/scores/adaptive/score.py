"""The adaptive score, as engines and the result take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from causalrates.data.statistics import Conditions
from causalrates.numerics.minors import correlation_minors, fill_log_unexplained
from causalrates.numerics.regression import residuals
from causalrates.numerics.threads import in_parallel
from causalrates.scores.adaptive.evidence import fill_mixture, size_terms
from causalrates.scores.adaptive.misfit import slope_difference
from causalrates.scores.adaptive.parameters import draw_regressions
from causalrates.scores.adaptive.readings import Readings, readings_of
from causalrates.scores.adaptive.spreads import INTERCEPT_SPREADS, widest_spread
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.protocol import NodeDraws
from causalrates.scores.regressions import Regressions, RegressionScore

THREADS_FROM = 14  # variables
HEAVIEST_TAILS = 4  # degrees of freedom; two conditions would give a weight the Cauchy law, which has no mean
CHANCE_OF_WIDENING = 0.05  # the intervals of a node whose slopes are the same in all conditions


def sparse_edge_odds(variables: int) -> float:
    """The default prior odds of an edge. Most DAGs are dense, so even odds would find edges in noise."""
    return min(1.0, 2.5 / (variables - 1))


@dataclass(eq=False)
class AdaptiveScore(RegressionScore):
    """`adjusted[node, column]` says whether a column of `conditions` is a covariate of that node."""

    conditions: Conditions
    adjusted: np.ndarray
    means: str
    prior: Hyperparameters

    def __post_init__(self) -> None:
        self.variables = self.conditions.targeted.shape[1]
        spreads, widest = INTERCEPT_SPREADS[self.means], widest_spread(self.conditions)
        self.readings: list[Readings] = []
        shared: dict[bytes, Readings] = {}  # nodes that are never a target have the same readings
        for node, covariates in enumerate(self.adjusted):
            key = covariates.tobytes() + (b"%d" % node if self.conditions.targeted[:, node].any() else b"")
            if key not in shared:
                shared[key] = readings_of(self.conditions, node, np.flatnonzero(covariates), spreads, widest)
            self.readings.append(shared[key])
        sized = [size_terms(readings, node, self.prior) for node, readings in enumerate(self.readings)]
        self.size_terms, self.baseline = [terms for terms, _ in sized], sum(best for _, best in sized)

    def log_weights(self, node: int, parents: np.ndarray) -> np.ndarray:
        """Of each reading (column), given each boolean row of parents."""
        readings = self.readings[node]
        left = residuals(readings.matrices, np.full(len(parents), node), parents)[0]
        unexplained = np.maximum(left / readings.matrices[:, node, node], 1e-14)
        return self.size_terms[node].T[parents.sum(axis=1)] - readings.degrees / 2 * np.log(unexplained)

    def local(self, node: int, parents: Sequence[int]) -> float:
        chosen = np.isin(np.arange(self.variables), parents)
        return float(np.logaddexp.reduce(self.log_weights(node, chosen[None])[0]))

    def table(self) -> np.ndarray:
        table, first = np.empty((self.variables, 1 << (self.variables - 1))), self.readings[0]
        if len(first.kinds) == 1 and all(readings is first for readings in self.readings):
            # All nodes share one matrix. Its minors serve them all, and equivalent DAGs tie to the last bits.
            minors = correlation_minors(first.matrices[0])
            sizes = np.bitwise_count(np.arange(table.shape[1]))
            for node, scores in enumerate(table):
                fill_log_unexplained(minors, node, scores)
                scores *= -first.degrees[0] / 2
                scores += self.size_terms[node][0].take(sizes)
            return table

        def fill(node: int) -> None:
            fill_mixture(self.readings[node], node, self.size_terms[node], table[node])

        in_parallel(fill, range(self.variables), self.variables >= THREADS_FROM)
        return table

    def reading_probabilities(self, node: int, parents: np.ndarray) -> np.ndarray:
        """Of each of the node's readings (column), given each boolean row of parents."""
        logs = self.log_weights(node, parents)
        return np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))

    def draw_readings(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One for each boolean row of parents."""
        if len(self.readings[node].kinds) == 1:
            return np.zeros(len(parents), dtype=np.int64)
        below = self.reading_probabilities(node, parents).cumsum(axis=1)[:, :-1]
        return (rng.random((len(parents), 1)) > below).sum(axis=1)

    def _widening(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each draw, the factor on the weights' errors where their conditions disagree.

        A weight is then known only as well as a mean of so many conditions (Hartung and Knapp 2001).
        """
        regressors = self.adjusted[node].copy()
        regressors[: self.variables] = usual = parents.mean(axis=0) > 0.5
        if usual.any() and len(self.conditions.rows) > 1:
            statistic, degrees = slope_difference(self.conditions, node, regressors)
            if degrees and statistic > chdtri(degrees, CHANCE_OF_WIDENING):
                tails = max(degrees, HEAVIEST_TAILS)
                return np.sqrt(np.maximum(statistic / degrees * tails / rng.chisquare(tails, len(parents)), 1.0))
        return np.ones(len(parents))

    def draw_node(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> NodeDraws:
        chosen = self.draw_readings(node, parents, rng)
        drawn = NodeDraws(np.zeros(parents.shape), *np.empty((2, len(parents))))
        draw_regressions(self.readings[node], chosen, node, parents, self._widening(node, parents, rng), rng, drawn)
        return drawn

    def regressions(self) -> Regressions:
        matrices, powers = ([own.matrices for own in self.readings], [own.degrees / 2 for own in self.readings])
        return Regressions.of(matrices, self.size_terms, powers, 0.0)
