"""The readings of one node: each says what interventions did to it, and how far its intercept moves.

Under a reading the node's rows reduce to one matrix, from which any parent set's evidence follows.
"""

import math
from typing import NamedTuple

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.numerics.jit import helper, kernel
from causalrates.scores.adaptive.spreads import SHIFT_SPREADS
from causalrates.scores.adaptive.targets import (
    fewest_targets,
    knock_down_factors,
    log_evidence_when_set,
    usual_variance,
)

# The target is cut from its parents; is moved; is moved and multiplied, as by a knock-down; or is left as it was.
HARD, SHIFT, SCALED, NONE = range(4)
KIND_WEIGHTS = (0.5, 0.25, 0.15, 0.1)
LOG_TWO_PI = math.log(2 * math.pi)


class Readings(NamedTuple):
    """The reading is on the first axis."""

    kinds: np.ndarray
    spreads: np.ndarray  # of the intercepts between conditions
    log_weights: np.ndarray  # the prior weight, times all of the evidence that does not depend on the parents
    degrees: np.ndarray  # the rows, less one for the intercept and one for each covariate
    matrices: np.ndarray  # the variables' scatter, once intercepts and covariates are integrated out
    centres: np.ndarray  # the point through which the regression passes under plain observation
    centre_variances: np.ndarray  # of the node's entry in it, in units of the noise variance


@helper
def _pool(
    conditions: Conditions, node: int, spreads: np.ndarray, factors: np.ndarray, matrix: np.ndarray, centre: np.ndarray
) -> tuple[float, float, float]:
    """Pool conditions whose intercepts are a common one plus normal noise of these spreads. NaN leaves one out.

    The node's column is first divided by `factors`. Returns the rows, the log of the determinant that the
    intercepts cost, and the variance of the centre.
    """
    rows, targeted, means, scatters = conditions
    size = len(matrix)
    matrix[:], centre[:] = 0.0, 0.0
    gaps = np.empty(size)
    total = precision = log_determinant = 0.0
    for index in range(len(rows)):
        if math.isnan(spreads[index]):
            continue
        weight, inverse = rows[index] / (1 + rows[index] * spreads[index]), 1 / factors[index]
        share = weight / (precision + weight)
        for a in range(size):
            gaps[a] = means[index, a] * (inverse if a == node else 1.0) - centre[a]
            centre[a] += share * gaps[a]
        for a in range(size):
            between, own = precision * share * gaps[a], inverse if a == node else 1.0
            for b in range(size):
                matrix[a, b] += scatters[index, a, b] * own + between * gaps[b]
            matrix[a, node] += scatters[index, a, node] * own * (inverse - 1)
        total, precision = total + rows[index], precision + weight
        log_determinant += math.log(rows[index] / weight)
    if total == 0:
        return 0.0, 0.0, 1.0
    reference = fewest_targets(targeted, node)
    own_share = 1 - 1 / (1 + rows[reference] * spreads[reference])
    for a in range(size):
        centre[a] += own_share * (means[reference, a] - centre[a])
    centre_variance = own_share / rows[reference] + (1 - own_share) ** 2 / precision
    return total, log_determinant + math.log(precision), centre_variance


@helper
def _adjust(matrix: np.ndarray, centre: np.ndarray, covariates: np.ndarray) -> tuple[int, float]:
    """Integrate the covariates' coefficients out under a flat prior. Returns their rank and log determinant."""
    rank, log_determinant = 0, 0.0
    if len(covariates):
        diagonal = np.diag(matrix)
        for pivot in covariates:
            if matrix[pivot, pivot] > 1e-10 * diagonal[pivot] + 1e-12:
                column, offset = matrix[pivot].copy(), centre[pivot]
                rank, log_determinant = rank + 1, log_determinant + math.log(column[pivot])
                for a in range(len(matrix)):
                    slope = column[a] / column[pivot]
                    centre[a] -= slope * offset
                    for b in range(len(matrix)):
                        matrix[a, b] -= slope * column[b]
    return rank, log_determinant


@helper
def _options(
    targeted: np.ndarray, node: int, intercept_spreads: np.ndarray, widest: float
) -> list[tuple[int, float, float, float]]:
    """Each reading's kind, its spread between conditions, its further spread at the target, and its prior weight."""
    interventions = 0
    for index in range(len(targeted)):
        interventions += targeted[index, node]
    if interventions == len(targeted):
        return [(HARD, 0.0, np.nan, 1.0)]  # there is nothing to compare with, so the user's word stands
    if len(targeted) == 1:
        return [(NONE, 0.0, 0.0, 1.0)]
    options = []
    for spread, weight in intercept_spreads:
        if spread <= widest:
            options.append((NONE, spread, 0.0, weight * (KIND_WEIGHTS[NONE] if interventions else 1.0)))
            if interventions:
                options.append((HARD, spread, np.nan, weight * KIND_WEIGHTS[HARD]))
                for shift, shift_weight in SHIFT_SPREADS:
                    if shift <= widest:
                        options.append((SHIFT, spread, shift, weight * shift_weight * KIND_WEIGHTS[SHIFT]))
                        options.append((SCALED, spread, shift, weight * shift_weight * KIND_WEIGHTS[SCALED]))
    return options


@kernel
def readings_of(
    conditions: Conditions, node: int, covariates: np.ndarray, intercept_spreads: np.ndarray, widest: float
) -> Readings:
    """`covariates` lists the columns that this node is adjusted for."""
    (count, variables), size = conditions.targeted.shape, conditions.means.shape[1]
    options = _options(conditions.targeted, node, intercept_spreads, widest)
    most = len(options)
    kinds, matrices = np.empty(most, dtype=np.int64), np.empty((most, variables, variables))
    numbers, centres = np.empty((4, most)), np.empty((most, variables))
    factors, unscaled, spreads = np.empty(count), np.ones(count), np.empty(count)
    usual, usual_degrees = usual_variance(conditions, node)
    when_set, when_scaled = 0.0, knock_down_factors(conditions, node, usual, usual_degrees, factors)
    for index in range(count):
        if conditions.targeted[index, node]:
            when_set += log_evidence_when_set(conditions, index, node, covariates, usual)
    matrix, centre, found = np.empty((size, size)), np.empty(size), 0
    for kind, spread, further, weight in options:
        log_weight = math.log(weight) + (when_set if kind == HARD else when_scaled if kind == SCALED else 0.0)
        if log_weight == -np.inf:
            continue
        for index in range(count):
            spreads[index] = spread + (further if conditions.targeted[index, node] else 0.0)
        rows, cost, centre_variance = _pool(
            conditions, node, spreads, factors if kind == SCALED else unscaled, matrix, centre
        )
        rank, covariate_cost = _adjust(matrix, centre, covariates)
        integrated = rank + (rows > 0)  # coefficients, each with the prior density of a standard normal at 0
        degrees = max(rows - integrated, 0.0)
        # With few rows for the variables, a ridge keeps regressions from fitting exactly. It fades fast, since it
        # acts as measurement noise and would swamp a small residual.
        ridge = 0.5 * min(1.0, variables / (degrees + 1)) ** 4
        for a in range(variables):
            centres[found, a] = centre[a]
            for b in range(variables):
                matrices[found, a, b] = matrix[a, b]
            matrices[found, a, a] = max(matrix[a, a], 0.0) * (1 + 1e-13) + ridge
        kinds[found], numbers[0, found], numbers[2, found], numbers[3, found] = kind, spread, degrees, centre_variance
        numbers[1, found] = log_weight - (cost + covariate_cost + integrated * LOG_TWO_PI) / 2
        found += 1
    spread_of, log_weights, degrees_of, centre_variances = numbers[0], numbers[1], numbers[2], numbers[3]
    return Readings(
        kinds[:found],
        spread_of[:found],
        log_weights[:found],
        degrees_of[:found],
        matrices[:found],
        centres[:found],
        centre_variances[:found],
    )
