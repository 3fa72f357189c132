"""What a target's own column says in a condition that intervened on it."""

import math

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.numerics.jit import helper
from causalrates.scores.conjugate import log_evidence_alone

VALUE_SPREADS = (5.0, 1e3, 1e6)  # of the value to which a target is set, in units of its variance there
SCALE_PRIOR = 0.75  # of the half-normal law of minus the log of a knock-down's factor
MOST_SCALE = 0.8  # real conditions differ this much in spread anyway, which must not vote on directions
LEAST_SCALE = 0.05  # a target that keeps less of its spread has been set, not scaled


@helper
def _log_evidence_of_values(rows: float, mean: float, scatter: float, usual: float) -> float:
    """Of values from a normal law of their own, whose variance is a priori of the order of the `usual` one."""
    best, total = -np.inf, 0.0
    for spread in VALUE_SPREADS:
        squares = usual / 2 + scatter + rows * mean**2 / (1 + rows * spread)
        value = log_evidence_alone(rows, 1.5, usual / 2, squares) - math.log1p(rows * spread) / 2
        total = total * math.exp(min(best - value, 0.0)) + math.exp(min(value - best, 0.0))
        best = max(best, value)
    return best + math.log(total / len(VALUE_SPREADS))


@helper
def _explained_by_covariates(scatter: np.ndarray, node: int, covariates: np.ndarray) -> tuple[float, int]:
    """The part of the node's scatter that the covariates explain, and their rank."""
    work, rank = scatter.copy(), 0
    for pivot in covariates:
        if work[pivot, pivot] > 1e-10 * scatter[pivot, pivot]:
            rank += 1
            column = work[pivot].copy()
            for a in range(len(work)):
                for b in range(len(work)):
                    work[a, b] -= column[a] * column[b] / column[pivot]
    return scatter[node, node] - max(work[node, node], 0.0), rank


@helper
def log_evidence_when_set(conditions: Conditions, index: int, node: int, covariates: np.ndarray, usual: float) -> float:
    """Of a target that is cut from its parents. Without this factor, hard and shift could not be compared."""
    rows, mean, scatter = conditions.rows[index], conditions.means[index, node], conditions.scatters[index]
    alone = _log_evidence_of_values(rows, mean, scatter[node, node], usual)
    if not len(covariates):
        return alone
    # A covariate such as sequencing depth may still act on what is measured. That has even odds, and Zellner's prior.
    explained, rank = _explained_by_covariates(scatter, node, covariates)
    left = scatter[node, node] - explained * rows / (rows + 1)
    adjusted = _log_evidence_of_values(rows, mean, left, usual) - rank / 2 * math.log1p(rows)
    return max(alone, adjusted) + math.log((1 + math.exp(-abs(alone - adjusted))) / 2)


@helper
def fewest_targets(targeted: np.ndarray, node: int) -> int:
    """The condition that is nearest to plain observation, among those that leave the node alone; else −1."""
    best, fewest = -1, targeted.shape[1]
    for index in range(len(targeted)):
        count = 0
        for other in range(targeted.shape[1]):
            count += targeted[index, other]
        if not targeted[index, node] and count < fewest:
            best, fewest = index, count
    return best


@helper
def usual_variance(conditions: Conditions, node: int) -> tuple[float, float]:
    """The node's variance within the conditions nearest to plain observation, and its degrees of freedom.

    Where they show none, it is that of the standardised column, on no degrees.
    """
    rows, targeted, _, scatters = conditions
    reference, scatter, degrees = fewest_targets(targeted, node), 0.0, 0.0
    for index in range(len(rows)):
        alike = reference >= 0 and rows[index] > 1
        for other in range(targeted.shape[1]):
            alike = alike and targeted[index, other] == targeted[reference, other]
        if alike:
            scatter, degrees = scatter + scatters[index, node, node], degrees + rows[index] - 1
    return (scatter / degrees, degrees) if scatter > 0 and degrees >= 3 else (1.0, 0.0)


@helper
def knock_down_factors(conditions: Conditions, node: int, usual: float, degrees: float, factors: np.ndarray) -> float:
    """Fill in by how much each condition multiplies the node, weights and noise alike. Returns their log evidence.

    The node's parents are untouched, so the factor is the ratio of its standard deviations whatever the graph.
    Laplace's method integrates it out. The result includes the Jacobian, and is −∞ unless every intervention
    narrowed the node without fixing it.
    """
    rows, targeted, _, scatters = conditions
    log_evidence, any_scaled = 0.0, False
    for index in range(len(rows)):
        factors[index] = 1.0
        if targeted[index, node] and rows[index] >= 3 and degrees > 0:
            ratio = scatters[index, node, node] / (rows[index] - 1) / usual
            if not LEAST_SCALE**2 < ratio < MOST_SCALE**2:
                return -np.inf
            error = 0.5 / (rows[index] - 1) + 0.5 / degrees  # the variance of the estimate of the log factor
            trust = SCALE_PRIOR**2 / (SCALE_PRIOR**2 + error)
            log_factor = trust * math.log(ratio) / 2
            factors[index], any_scaled = math.exp(log_factor), True
            occam = math.log(2) + (math.log1p(-trust) - (log_factor / SCALE_PRIOR) ** 2) / 2
            log_evidence += occam - rows[index] * log_factor
    return log_evidence if any_scaled else -np.inf
