"""How far intercepts may move: between any two conditions, and at a target that is shifted.

Each spread is a prior variance in units of the node's noise variance, beside its prior weight.
"""

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.numerics.jit import kernel

INTERCEPT_SPREADS = {
    "auto": np.array([(0, 0.5), (1, 0.4), (1e3, 0.05), (1e6, 0.05)]),
    "shared": np.array([(0.0, 1.0)]),
    "per-condition": np.array([(1, 0.8), (1e3, 0.1), (1e6, 0.1)]),
}
SHIFT_SPREADS = np.array([(4, 0.8), (1e3, 0.1), (1e6, 0.1)])
ALWAYS_TRIED = 4.0
WIDEST_OVER_SEPARATION = 50.0  # a spread that is wider than this many times the data's own is not worth computing


@kernel
def widest_spread(conditions: Conditions) -> float:
    """The widest spread that these data could call for.

    No intercept of any regression moves by more noise sd than the Mahalanobis distance of its condition's mean.
    """
    rows, _, means, scatters = conditions
    count, size = means.shape
    total = rows.sum()
    within, gaps = np.zeros((size, size)), np.empty((count, size))
    for a in range(size):
        centre = 0.0
        for index in range(count):
            centre += rows[index] * means[index, a] / total
            for b in range(size):
                within[a, b] += scatters[index, a, b] / total
        for index in range(count):
            gaps[index, a] = means[index, a] - centre
        within[a, a] += 1e-12
    distances = np.zeros(count)
    for pivot in range(size):
        variance = max(within[pivot, pivot], 1e-12)
        for index in range(count):
            distances[index] += gaps[index, pivot] ** 2 / variance
        for a in range(pivot + 1, size):
            slope = within[pivot, a] / variance
            for b in range(a, size):
                within[a, b] -= slope * within[pivot, b]
            for index in range(count):
                gaps[index, a] -= slope * gaps[index, pivot]
    return max(ALWAYS_TRIED, WIDEST_OVER_SEPARATION * distances.max())
