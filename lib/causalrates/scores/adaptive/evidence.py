"""A node's evidence under each reading, and the mixture over readings.

This is the BGe score with the scale matrix T = ridge · R / n taken from the data's own matrix R. The determinants of
the parents then cancel, and with k parents and the shape a = α + k/2 the evidence of n degrees of freedom is

    π^(−n/2) · Γ(a + n/2)/Γ(a) · (1 + n/ridge)^(−a − k/2) · (1 + ridge/n)^(−n/2) · residual^(−n/2).
"""

import math

import numpy as np

from causalrates.numerics.elementary import exp, log
from causalrates.numerics.jit import helper, kernel
from causalrates.numerics.subsets import residuals_by_subset, subset_workspace
from causalrates.scores.adaptive.readings import Readings
from causalrates.scores.conjugate import log_evidence_alone, log_gamma_ratio
from causalrates.scores.prior import Hyperparameters


@kernel
def size_terms(readings: Readings, node: int, prior: Hyperparameters) -> tuple[np.ndarray, float]:
    """For each reading and number of parents: the log of weight times evidence, if the parents explain nothing.

    They are relative to the best reading without parents, whose value is returned too.
    """
    count, variables = readings.matrices.shape[:2]
    terms, best = np.empty((count, variables)), -np.inf
    for reading in range(count):
        degrees, total = readings.degrees[reading], readings.matrices[reading, node, node]
        terms[reading, 0] = readings.log_weights[reading]
        if degrees > 0:
            scale = prior.ridge * total / degrees
            terms[reading, 0] += log_evidence_alone(degrees, prior.shape, scale, total + scale)
        best = max(best, terms[reading, 0])
    for reading in range(count):
        degrees = readings.degrees[reading]
        terms[reading, 0] -= best
        # Each parent adds ½ to the shape, and Γ(x + 1) = x Γ(x) gives every second ratio of gammas for free.
        gammas = log_gamma_ratio(prior.shape + 0.5, prior.shape, degrees) - log_gamma_ratio(
            prior.shape + 0.5, prior.shape, 0.0
        )
        occam = math.log1p(degrees / prior.ridge)
        for size in range(1, variables):
            terms[reading, size] = terms[reading, size - 1] + gammas - occam
            gammas = log(1 + degrees / (2 * prior.shape + size - 1)) - gammas
    return terms, best


@helper
def _set_sizes(count: int) -> np.ndarray:
    sizes = np.zeros(count, dtype=np.uint8)
    for column in range(1, count):
        sizes[column] = sizes[column >> 1] + (column & 1)
    return sizes


@kernel
def fill_mixture(readings: Readings, node: int, terms: np.ndarray, scores: np.ndarray) -> None:
    """The node's row of the table of scores. `terms` are its `size_terms`."""
    work, sizes = subset_workspace(readings.matrices.shape[1]), _set_sizes(len(scores))
    sums, penalties = np.zeros(len(scores)), np.empty(len(scores))
    scores[:] = -np.inf  # until the end, the largest term; `sums` are in units of it
    for reading in range(len(terms)):
        residuals = residuals_by_subset(readings.matrices[reading], node, work)
        inverse_total, power = 1 / residuals[0], readings.degrees[reading] / 2
        for column in range(len(scores)):
            penalties[column] = terms[reading, sizes[column]]
        for column in range(len(scores)):
            value = penalties[column] - power * log(max(residuals[column] * inverse_total, 1e-14))
            ratio = exp(-abs(value - scores[column]))
            sums[column] = sums[column] * ratio + 1 if value > scores[column] else sums[column] + ratio
            scores[column] = max(value, scores[column])
    for column in range(len(scores)):
        scores[column] += log(sums[column])
