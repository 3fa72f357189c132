"""The law of the log odds at a finite size, by quadrature over the five variates on which the data depend."""

import functools

import numpy as np
from scipy.special import gammaincinv, ndtr, ndtri

from causalrates.bivariate.structures import design
from causalrates.models.linear import LinearModel

NODES = 2**15
_SCORES = np.linspace(-4.5, 4.5, 181)  # the nodes reach ±4.2


@functools.cache
def _normal_scores() -> np.ndarray:
    """Sobol's points, moved to the middles of their cells, as five rows of standard normal scores."""
    from scipy.stats import qmc

    return ndtri(qmc.Sobol(5, scramble=False).random(NODES) + 0.5 / NODES).T


def _chi_squared(degrees: int, scores: np.ndarray) -> np.ndarray:
    """Quantiles of χ². Their cube root is nearly straight in the normal score, so a short table serves."""
    if degrees <= 0:
        return np.zeros_like(scores)
    return np.interp(scores, _SCORES, np.cbrt(2 * gammaincinv(degrees / 2, ndtr(_SCORES)))) ** 3


def statistics_at_nodes(truth: LinearModel, y: float, n: int, m: int) -> tuple[np.ndarray, np.ndarray]:
    """`sx` and `sy` as `simulate` gives them, at equally weighted nodes. Every size has the same nodes.

    In the observational rows X1 is a regression on X2. The sums then follow from the length of X2, and from the
    lengths of the noise along X2 and across it. In the interventional rows the constant takes the place of X2.
    """
    along, along_set, length, across, across_set = _normal_scores()
    observed, intervened = (truth.law(condition) for condition in design(y))
    (variance1, covariance), (_, variance2) = observed.covariance
    slope = covariance / variance2
    noise = variance1 - slope * covariance
    norm2 = np.sqrt(variance2 * _chi_squared(n, length))
    projected = slope * norm2 + np.sqrt(noise) * along * (n > 0)
    sx = [projected**2 + noise * _chi_squared(n - 1, across), norm2**2, projected * norm2]

    noise = intervened.covariance[0, 0]
    projected = np.sqrt(m) * intervened.mean[0] + np.sqrt(noise) * along_set * (m > 0)
    sy = [projected**2 + noise * _chi_squared(m - 1, across_set), np.full(NODES, m * y * y), projected * np.sqrt(m) * y]
    return np.transpose(sx), np.transpose(sy)
