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


@helper
def draw_regression(
    matrix: np.ndarray,
    family: np.ndarray,
    degrees: float,
    widening: float,
    rng: np.random.Generator,
    weights: np.ndarray,
) -> float:
    """Of the last of `family` on the others, under a flat prior. Fills in their weights, and returns the noise sd."""
    size, lower = len(family) - 1, np.empty((len(family), len(family)))
    _cholesky(matrix, family, lower)
    noise = lower[size, size] / math.sqrt(2 * rng.standard_gamma(degrees / 2))
    for a in range(size - 1, -1, -1):
        value = lower[size, a] + widening * noise * rng.standard_normal()
        for later in range(a + 1, size):
            value -= lower[later, a] * weights[family[later]]
        weights[family[a]] = value / lower[a, a]
    return noise


@kernel
def draw_regressions(
    readings: Readings,
    chosen: np.ndarray,
    node: int,
    parents: np.ndarray,
    widenings: np.ndarray,
    rng: np.random.Generator,
    drawn: NodeDraws,
) -> None:
    """Fill `drawn`, solving on the parents alone.

    The prior that compares graphs takes its scale from the data. Using it here too would count them twice and
    narrow the intervals, so it is replaced by its flat limit, under which a weight has the t law of least squares.
    """
    family = np.empty(parents.shape[1], dtype=np.int64)
    for draw, reading in enumerate(chosen):
        size, weights, centre = 0, drawn.weights[draw], readings.centres[reading]
        for other in range(len(family)):
            if parents[draw, other]:
                family[size], size = other, size + 1
        family[size] = node
        degrees = max(readings.degrees[reading] - size, 1.0)
        noise = draw_regression(readings.matrices[reading], family[: size + 1], degrees, widenings[draw], rng, weights)
        intercept = centre[node] + noise * math.sqrt(readings.centre_variances[reading]) * rng.standard_normal()
        for parent in family[:size]:
            intercept -= weights[parent] * centre[parent]
        drawn.variances[draw], drawn.intercepts[draw] = noise**2, intercept
