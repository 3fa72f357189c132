"""The papers' model: the BGe score, with hard interventions. A node is scored on the rows that leave it alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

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
def score_table(conditions: Conditions, per_condition: bool, prior: Hyperparameters) -> tuple[np.ndarray, float]:
    """The gain of each node from each parent set, and the log evidence of the empty DAG that they add to."""
    variables = conditions.means.shape[1]
    table = np.empty((variables, 1 << (variables - 1)))
    sizes = np.zeros(1 << variables, dtype=np.uint8)
    log_dets, constants = np.zeros(1 << variables), np.empty(variables)
    done = np.zeros(variables, dtype=np.bool_)
    empty = 0.0
    for first in range(variables):
        if done[first]:
            continue
        matrix, rows, volume = pool(conditions, first, per_condition, prior.mean_strength)
        log_dets[0] = 0.0
        for node in range(variables):
            matrix[node, node] += prior.ridge
            log_total = math.log(matrix[node, node])
            for subset in range(1 << node):
                log_dets[subset + (1 << node)] = log_dets[subset] + log_total
                sizes[subset + (1 << node)] = sizes[subset] + 1
        minors = correlation_minors(matrix)
        for subset in range(len(minors)):
            log_dets[subset] += log(minors[subset])
        for size in range(variables):
            constants[size] = gain_constant(
                rows, prior.shape + size / 2, prior.shape, size, prior.ridge, 1 / prior.ridge
            )
        for node in range(first, variables):
            if _same_rows(conditions.targeted, first, node):
                done[node] = True
                empty += log_evidence_alone(rows, prior.shape, prior.ridge, matrix[node, node]) - volume / 2
                scores, log_total = table[node], math.log(matrix[node, node])
                fill_log_unexplained(minors, node, scores)
                for column in range(len(scores)):
                    parents = with_gap(column, node)
                    size = sizes[parents]
                    shape = prior.shape + size / 2
                    scores[column] = gain(
                        constants[size], rows, shape, prior.shape, log_total, log_dets[parents], scores[column]
                    )
    return table, empty


@dataclass(eq=False)
class TextbookScore(RegressionScore):
    conditions: Conditions
    per_condition: bool
    prior: Hyperparameters

    def __post_init__(self) -> None:
        self.variables = self.conditions.targeted.shape[1]
        self.baseline = sum(
            log_evidence_alone(rows, self.prior.shape, self.prior.ridge, matrix[node, node]) - volume / 2
            for node, (matrix, rows, volume) in enumerate(self._pooled)
        )

    @cached_property
    def _pooled(self) -> list[tuple[np.ndarray, float, float]]:
        """For each node: R with its ridge, the rows, and what the prior on the means costs."""
        by_rows: dict[bytes, tuple[np.ndarray, float, float]] = {}
        for node, targeted in enumerate(self.conditions.targeted.T):
            if targeted.tobytes() not in by_rows:
                matrix, rows, volume = pool(self.conditions, node, self.per_condition, self.prior.mean_strength)
                by_rows[targeted.tobytes()] = matrix + self.prior.ridge * np.eye(len(matrix)), rows, volume
        return [by_rows[targeted.tobytes()] for targeted in self.conditions.targeted.T]

    def local(self, node: int, parents: Sequence[int]) -> float:
        (matrix, rows, _), (base, ridge, _) = self._pooled[node], self.prior
        family, shape = [*parents, node], base + len(parents) / 2
        log_pivots = 2 * np.log(np.linalg.cholesky(matrix[np.ix_(family, family)]).diagonal())
        log_total = math.log(matrix[node, node])
        constant = gain_constant(rows, shape, base, len(parents), ridge, 1 / ridge)
        return float(gain(constant, rows, shape, base, log_total, log_pivots[:-1].sum(), log_pivots[-1] - log_total))

    def table(self) -> np.ndarray:
        return score_table(self.conditions, self.per_condition, self.prior)[0]

    def draw_node(self, node: int, parents: np.ndarray, rng: np.random.Generator) -> NodeDraws:
        matrix, rows, _ = self._pooled[node]
        weights, variances = draw_regression(matrix, rows, self.prior.shape, node, parents, rng)
        intercepts = draw_intercepts(self.conditions, self.per_condition, self.prior, node, weights, variances, rng)
        return NodeDraws(weights, variances, intercepts)

    def regressions(self) -> Regressions:
        (base, ridge, _), sizes = self.prior, np.arange(self.variables)
        stacks = {id(matrix): matrix[None] for matrix, _, _ in self._pooled}
        constants = {
            rows: np.array(
                [gain_constant(rows, base + size / 2, base, size, ridge, 1 / ridge) for size in range(self.variables)]
            )
            for rows in {rows for _, rows, _ in self._pooled}
        }
        matrices, terms, powers = [], [], []
        for node, (matrix, rows, _) in enumerate(self._pooled):
            matrices.append(stacks[id(matrix)])
            terms.append((constants[rows] - sizes / 2 * math.log(matrix[node, node]))[None])
            powers.append(np.array([base + rows / 2]))
        return Regressions.of(matrices, terms, powers, 0.5)
