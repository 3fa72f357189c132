"""Scores in a form that kernels can evaluate for any parent set, with no table.

A node's score is the log of a sum over regressions. With k parents P that leave the share u of its scatter
unexplained, one regression on the matrix R gives

    terms[k] − power · log u − conjugacy · (log det R[P] + k log u).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from causalrates.numerics.elementary import exp, log
from causalrates.numerics.jit import lean
from causalrates.scores.protocol import LinearScore

LEAST_UNEXPLAINED = 1e-14  # rounding leaves no digits below this


class Regressions(NamedTuple):
    first: np.ndarray  # node j has the regressions from first[j] up to first[j + 1]
    matrix_of: np.ndarray  # each regression's place in `matrices`, which nodes may share
    terms: np.ndarray
    powers: np.ndarray
    matrices: np.ndarray
    diagonals: np.ndarray  # of the matrices, side by side in memory
    conjugacy: float  # ½ where the prior has a fixed scale, and 0 where it has the data's

    @classmethod
    def of(
        cls, matrices: Sequence[np.ndarray], terms: Sequence[np.ndarray], powers: Sequence[np.ndarray], conjugacy: float
    ) -> "Regressions":
        """From a stack of each for every node. Nodes that share matrices must pass the same object."""
        distinct = {id(stack): stack for stack in matrices}
        starts = dict(zip(distinct, np.cumsum([0, *map(len, distinct.values())]), strict=False))
        matrix_of = np.concatenate([starts[id(stack)] + np.arange(len(stack)) for stack in matrices])
        joined, first = np.concatenate(list(distinct.values())), np.cumsum([0, *map(len, matrices)])
        diagonals = np.diagonal(joined, axis1=1, axis2=2).copy()
        return cls(first, matrix_of, np.concatenate(terms), np.concatenate(powers), joined, diagonals, conjugacy)

    def weakened(self, share: float) -> "Regressions":
        """As if from this share of the rows, while each parent costs what it did, so that graphs stay sparse."""
        return self._replace(terms=self.terms - (1 - share) * self.terms[:, :1], powers=share * self.powers)


class RegressionScore(LinearScore, Protocol):
    def regressions(self) -> Regressions:
        """They give the same numbers as `local`."""


@lean
def family_score(scores: Regressions, node: int, family: np.ndarray, size: int, work: np.ndarray) -> float:
    """The node's score with the first `size` entries of `family` as its parents. `work` is a square matrix."""
    family[size] = node
    best, total = -np.inf, 0.0
    for regression in range(scores.first[node], scores.first[node + 1]):
        matrix, log_determinant, left = scores.matrices[scores.matrix_of[regression]], 0.0, 0.0
        # R = L D Lᵀ row by row, with L below the diagonal of `work`, 1/D on it, and L D in its last row.
        scaled = work[len(work) - 1]
        for a in range(size + 1):
            row, left = matrix[family[a]], matrix[family[a], family[a]]
            for b in range(a):
                value = row[family[b]]
                for earlier in range(b):
                    value -= scaled[earlier] * work[b, earlier]
                scaled[b], work[a, b] = value, value * work[b, b]
                left -= value * work[a, b]
            left = max(left, LEAST_UNEXPLAINED * row[family[a]])
            work[a, a] = 1 / left
            if scores.conjugacy and a < size:
                log_determinant += math.log(left)
        log_unexplained = math.log(left / matrix[node, node])
        value = scores.terms[regression, size] - scores.powers[regression] * log_unexplained
        value -= scores.conjugacy * (log_determinant + size * log_unexplained)
        if regression == scores.first[node]:
            best, total = value, 1.0
        elif value > best:
            best, total = value, total * math.exp(best - value) + 1
        elif value > best - 40:
            total += math.exp(value - best)
    return best if total == 1 else best + math.log(total)


@lean
def _partial_out(
    matrix: np.ndarray,
    node: int,
    family: np.ndarray,
    size: int,
    work: np.ndarray,
    variances: np.ndarray,
    covariances: np.ndarray,
) -> float:
    """Take the parents out of every variable's variance and its covariance with the node. Returns log det R[P]."""
    log_determinant = 0.0
    for a in range(size):
        parent, row = family[a], work[a]
        for other in range(len(row)):
            row[other] = matrix[parent, other]
        for b in range(a):
            earlier, weight = work[b], work[b, parent]
            for other in range(len(row)):
                row[other] -= weight * earlier[other]
        pivot = max(row[parent], LEAST_UNEXPLAINED * matrix[parent, parent])
        log_determinant += math.log(pivot)
        scale, of_node = 1 / math.sqrt(pivot), row[node] / math.sqrt(pivot)
        for other in range(len(row)):
            row[other] *= scale
            variances[other] -= row[other] * row[other]
            covariances[other] -= row[other] * of_node
    return log_determinant


@lean
def addition_scores(
    scores: Regressions, node: int, family: np.ndarray, size: int, work: np.ndarray, rows: np.ndarray
) -> None:
    """Put in rows[0] the node's score with each variable as one more parent. It needs five rows to work in."""
    best, totals, values, variances, covariances = rows[0], rows[1], rows[2], rows[3], rows[4]
    first, stop = scores.first[node], scores.first[node + 1]
    for regression in range(first, stop):
        matrix, diagonal = scores.matrices[scores.matrix_of[regression]], scores.diagonals[scores.matrix_of[regression]]
        for other in range(len(best)):
            variances[other], covariances[other] = diagonal[other], matrix[node, other]
        log_determinant = _partial_out(matrix, node, family, size, work, variances, covariances)
        constant = scores.terms[regression, size + 1] - scores.conjugacy * log_determinant
        power, left, inverse = (
            scores.powers[regression] + scores.conjugacy * (size + 1),
            variances[node],
            1 / diagonal[node],
        )
        for other in range(len(best)):
            variances[other] = max(variances[other], LEAST_UNEXPLAINED * diagonal[other])
            unexplained = (left - covariances[other] * covariances[other] / variances[other]) * inverse
            values[other] = constant - power * log(max(unexplained, LEAST_UNEXPLAINED))
        if scores.conjugacy:
            for other in range(len(best)):
                values[other] -= scores.conjugacy * log(variances[other])
        if regression == first:
            for other in range(len(best)):
                best[other], totals[other] = values[other], 1.0
        else:
            for other in range(len(best)):
                ratio = exp(-abs(values[other] - best[other]))
                totals[other] = totals[other] * ratio + 1 if values[other] > best[other] else totals[other] + ratio
                best[other] = max(best[other], values[other])
    if stop - first > 1:
        for other in range(len(best)):
            best[other] += log(totals[other])
