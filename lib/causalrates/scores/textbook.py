"""The papers' model: the BGe score, with hard interventions. A node is scored on the rows that leave it alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from causalrates.data.statistics import Conditions, pool
from causalrates.numerics.bits import with_gap
from causalrates.numerics.elementary import log
from causalrates.numerics.jit import helper, kernel
from causalrates.numerics.minors import correlation_minors, fill_log_unexplained
from causalrates.scores.conjugate import gain, gain_constant, log_evidence_alone
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.protocol import NodeDraws
from causalrates.scores.regressions import Regressions, RegressionScore
from causalrates.scores.textbook_parameters import draw_intercepts, draw_regression

# `means="auto"` gives each condition its own means only beyond this log Bayes factor.
DECISIVE = math.log(100)


@helper
def _same_rows(targeted: np.ndarray, a: int, b: int) -> bool:
    for index in range(len(targeted)):
        if targeted[index, a] != targeted[index, b]:
            return False
    return True


@kernel
def _fill_scores(matrix: np.ndarray, rows: float, nodes: np.ndarray, prior: Hyperparameters, table: np.ndarray) -> None:
    """The rows of the table for nodes that share one R, which has its ridge."""
    variables = len(matrix)
    sizes, log_dets = np.zeros(1 << variables, dtype=np.uint8), np.zeros(1 << variables)
    for node in range(variables):
        log_total = math.log(matrix[node, node])
        for subset in range(1 << node):
            log_dets[subset + (1 << node)] = log_dets[subset] + log_total
            sizes[subset + (1 << node)] = sizes[subset] + 1
    minors, constants = correlation_minors(matrix), np.empty(variables)
    for subset in range(len(minors)):
        log_dets[subset] += log(minors[subset])
    for size in range(variables):
        constants[size] = gain_constant(rows, prior.shape + size / 2, prior.shape, size, prior.ridge, 1 / prior.ridge)
    for node in range(variables):
        if nodes[node]:
            scores, log_total = table[node], math.log(matrix[node, node])
            fill_log_unexplained(minors, node, scores)
            for column in range(len(scores)):
                parents = with_gap(column, node)
                size = sizes[parents]
                shape = prior.shape + size / 2
                scores[column] = gain(
                    constants[size], rows, shape, prior.shape, log_total, log_dets[parents], scores[column]
                )


@kernel
def score_table(conditions: Conditions, per_condition: bool, prior: Hyperparameters) -> tuple[np.ndarray, float]:
    """The gain of each node from each parent set, and the log evidence of the empty DAG that they add to.

    This is `TextbookScore` for kernels that score many data sets, which have no covariates.
    """
    variables = conditions.targeted.shape[1]
    if conditions.means.shape[1] != variables:
        raise ValueError("Covariates need TextbookScore.")
    table, empty = np.empty((variables, 1 << (variables - 1))), 0.0
    done, alike = np.zeros(variables, dtype=np.bool_), np.empty(variables, dtype=np.bool_)
    for first in range(variables):
        if not done[first]:
            matrix, rows, volume = pool(conditions, first, per_condition, prior.mean_strength)
            for node in range(variables):
                matrix[node, node] += prior.ridge
                alike[node] = _same_rows(conditions.targeted, first, node)
                if alike[node]:
                    done[node] = True
                    empty += log_evidence_alone(rows, prior.shape, prior.ridge, matrix[node, node]) - volume / 2
            _fill_scores(matrix, rows, alike, prior, table)
    return table, empty


class Pooled(NamedTuple):
    """The rows that leave a node alone."""

    matrix: np.ndarray  # R, with its ridge
    rows: float  # less one for each covariate
    volume: float  # twice what the means and the covariates' coefficients cost in evidence
    means: np.ndarray  # of each condition, at the covariates' zero


def _pooled(conditions: Conditions, node: int, per_condition: bool, prior: Hyperparameters) -> Pooled:
    """The covariates' coefficients are integrated out under a flat prior."""
    variables, means = conditions.targeted.shape[1], conditions.means
    matrix, rows, volume = pool(conditions, node, per_condition, prior.mean_strength)
    if len(matrix) > variables:
        values, vectors = np.linalg.eigh(matrix[variables:, variables:])
        kept = values > 1e-10 * max(values.max(), 1.0)  # covariates may be collinear, or constant in these rows
        slopes = vectors[:, kept] / values[kept] @ vectors[:, kept].T @ matrix[variables:, :variables]
        matrix = matrix[:variables, :variables] - matrix[:variables, variables:] @ slopes
        means = means[:, :variables] - means[:, variables:] @ slopes
        rows, volume = rows - float(kept.sum()), volume + float(np.log(2 * np.pi * values[kept]).sum())
    return Pooled(matrix + prior.ridge * np.eye(variables), rows, volume, means)


@dataclass(eq=False)
class TextbookScore(RegressionScore):
    conditions: Conditions
    per_condition: bool
    prior: Hyperparameters

    def __post_init__(self) -> None:
        self.variables = self.conditions.targeted.shape[1]
        self._shared: dict[bytes, Pooled] = {}  # by the conditions in which a node is a target
        self._keys = [targeted.tobytes() for targeted in self.conditions.targeted.T]
        for node, key in enumerate(self._keys):
            if key not in self._shared:
                self._shared[key] = _pooled(self.conditions, node, self.per_condition, self.prior)
        self._pooled = [self._shared[key] for key in self._keys]
        self.baseline = sum(
            log_evidence_alone(rows, self.prior.shape, self.prior.ridge, matrix[node, node]) - volume / 2
            for node, (matrix, rows, volume, _) in enumerate(self._pooled)
        )

    def local(self, node: int, parents: Sequence[int]) -> float:
        (matrix, rows, _, _), (base, ridge, _) = self._pooled[node], self.prior
        family, shape = [*parents, node], base + len(parents) / 2
        log_pivots = 2 * np.log(np.linalg.cholesky(matrix[np.ix_(family, family)]).diagonal())
        log_total = math.log(matrix[node, node])
        constant = gain_constant(rows, shape, base, len(parents), ridge, 1 / ridge)
        return float(gain(constant, rows, shape, base, log_total, log_pivots[:-1].sum(), log_pivots[-1] - log_total))

    def table(self) -> np.ndarray:
        table = np.empty((self.variables, 1 << (self.variables - 1)))
        for key, pooled in self._shared.items():
            _fill_scores(pooled.matrix, pooled.rows, np.array([own == key for own in self._keys]), self.prior, table)
        return table

    def draw_node(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> NodeDraws:
        matrix, rows, _, means = self._pooled[node]
        adjusted = self.conditions._replace(means=means)
        weights, variances = draw_regression(matrix, rows, self.prior.shape, node, parents, rng)
        intercepts = draw_intercepts(adjusted, self.per_condition, self.prior, node, weights, variances, rng)
        return NodeDraws(weights, variances, intercepts)

    def regressions(self) -> Regressions:
        (base, ridge, _), sizes = self.prior, np.arange(self.variables)
        stacks = {key: pooled.matrix[None] for key, pooled in self._shared.items()}
        constants = {
            rows: np.array(
                [gain_constant(rows, base + size / 2, base, size, ridge, 1 / ridge) for size in range(self.variables)]
            )
            for rows in {pooled.rows for pooled in self._pooled}
        }
        matrices, terms, powers = [], [], []
        for node, (matrix, rows, _, _) in enumerate(self._pooled):
            matrices.append(stacks[self._keys[node]])
            terms.append((constants[rows] - sizes / 2 * math.log(matrix[node, node]))[None])
            powers.append(np.array([base + rows / 2]))
        return Regressions.of(matrices, terms, powers, 0.5)
