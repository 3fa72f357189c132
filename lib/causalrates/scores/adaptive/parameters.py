"""Draws of a node's weights, noise and intercept under the adaptive model, given its parents and its reading."""

import math

import numpy as np

from causalrates.numerics.jit import helper, kernel
from causalrates.scores.adaptive.readings import Readings
from causalrates.scores.protocol import NodeDraws


@helper
def _cholesky(matrix: np.ndarray, family: np.ndarray, lower: np.ndarray) -> None:
    for a in range(len(family)):
        for b in range(a + 1):
            value = matrix[family[a], family[b]]
            for earlier in range(b):
                value -= lower[a, earlier] * lower[b, earlier]
            lower[a, b] = value / lower[b, b] if b < a else math.sqrt(max(value, 1e-14 * matrix[family[a], family[a]]))


@kernel
def draw_regressions(
    readings: Readings, chosen: np.ndarray, node: int, parents: np.ndarray, rng: np.random.Generator, drawn: NodeDraws
) -> None:
    """Fill `drawn`, solving on the parents alone.

    The prior that compares graphs takes its scale from the data. Using it here too would count them twice and
    narrow the intervals, so it is replaced by its flat limit, under which a weight has the t law of least squares.
    """
    variables = parents.shape[1]
    family, lower = np.empty(variables, dtype=np.int64), np.empty((variables, variables))
    for draw, reading in enumerate(chosen):
        size = 0
        for other in range(variables):
            if parents[draw, other]:
                family[size], size = other, size + 1
        family[size] = node
        _cholesky(readings.matrices[reading], family[: size + 1], lower)
        degrees = max(readings.degrees[reading] - size, 1.0)
        noise = lower[size, size] / math.sqrt(2 * rng.standard_gamma(degrees / 2))
        intercept = readings.centres[reading, node]
        intercept += noise * math.sqrt(readings.centre_variances[reading]) * rng.standard_normal()
        for a in range(size - 1, -1, -1):
            value = lower[size, a] + noise * rng.standard_normal()
            for later in range(a + 1, size):
                value -= lower[later, a] * drawn.weights[draw, family[later]]
            drawn.weights[draw, family[a]] = value / lower[a, a]
            intercept -= value / lower[a, a] * readings.centres[reading, family[a]]
        drawn.variances[draw], drawn.intercepts[draw] = noise**2, intercept
