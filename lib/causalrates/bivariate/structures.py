"""The three structures, the map γ between the two that have an edge, and their maximum-likelihood fits."""

import math
from collections.abc import Sequence

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import from_edges
from causalrates.models.linear import OBSERVATION, Intervention, LinearModel

STRUCTURES = ("S1", "S2", "S3")
DAGS = {"S1": from_edges([(1, 0)], 2), "S2": from_edges([(0, 1)], 2), "S3": from_edges([], 2)}
NAMES = ("X1", "X2")
Theta = tuple[float, float, float]  # w, τ1², τ2²


def position(structure: str) -> int:
    if structure not in STRUCTURES:
        raise InputError(f"The structure must be S1, S2 or S3, not {structure!r}.")
    return STRUCTURES.index(structure)


def model(structure: str, w: float, variances: Sequence[float]) -> LinearModel:
    """The linear model of a structure. S3 ignores w."""
    if len(variances) != 2 or not all(0 < variance < math.inf for variance in variances) or not math.isfinite(w):
        raise InputError(f"Two positive variances and a finite w are needed, not {list(variances)} and {w}.")
    weights = np.zeros((2, 2))
    if position(structure) < 2:
        weights[(1, 0) if structure == "S1" else (0, 1)] = w
    return LinearModel(NAMES, weights, np.array(variances, dtype=float))


def design(y: float) -> tuple[Intervention, Intervention]:
    return OBSERVATION, Intervention({"X2": y})


def check_counts(n: float, m: float) -> None:
    if not all(0 <= count < 2**62 and count == int(count) for count in (n, m)):
        raise InputError(f"n and m must be whole numbers of rows, not {n} and {m}.")


def gamma(theta: Theta) -> Theta:
    """The map from S1 to S2 that keeps the observational law.

    Args:
        theta: (w, τ1², τ2²) under S1.

    Returns:
        The parameters under S2.

    Example:
        >>> gamma((1.0, 1.0, 1.0))
        (0.5, 2.0, 0.5)

    Source:
        Paper A, equation (2).
    """
    w, first, second = theta
    total = w * w * second + first
    return w * second / total, total, first * second / total


def gamma_inverse(theta: Theta) -> Theta:
    """The map from S2 to S1 that keeps the observational law.

    Args:
        theta: (w, τ1², τ2²) under S2.

    Returns:
        The parameters under S1.

    Example:
        >>> gamma_inverse((0.5, 2.0, 0.5))
        (1.0, 1.0, 1.0)

    Source:
        Paper A, equation (2), inverted.
    """
    w, second, first = gamma((theta[0], theta[2], theta[1]))
    return w, first, second


def gamma_jacobian(theta: Theta) -> float:
    """How `gamma` changes volume, which carries a prior density from S2 to S1.

    Args:
        theta: (w, τ1², τ2²) under S1.

    Returns:
        The absolute determinant of the derivative of γ at θ.

    Example:
        >>> gamma_jacobian((1.0, 1.0, 1.0))
        0.5

    Source:
        Paper A, equation (2), differentiated.
    """
    return theta[2] / gamma(theta)[1]


def mle(structure: str, sx: np.ndarray, sy: np.ndarray, n: int, m: int) -> np.ndarray:
    """The maximum-likelihood fit of one structure.

    Args:
        structure: "S1", "S2" or "S3".
        sx: Σx₁², Σx₂² and Σx₁x₂ over the observational rows, of shape (replicates, 3).
        sy: The same over the interventional rows.
        n: The number of observational rows.
        m: The number of interventional rows.

    Returns:
        (w, τ1², τ2²) for each replicate, of shape (replicates, 3).

    Example:
        >>> from causalrates import bivariate
        >>> sx, sy = bivariate.simulate("S1", 0.8, [1, 1], 1.5, n=10**8, m=10**8, replicates=1, seed=1)
        >>> mle("S1", sx, sy, 10**8, 10**8).round(2).tolist()
        [[0.8, 1.0, 1.0]]

    Source:
        Paper A, Lemmas A.1 and A.4.
    """
    (x1, x2, x12), (all1, all2, all12) = np.asarray(sx).T, np.add(sx, sy).T
    fits = (
        lambda: (all12 / all2, (all1 - all12**2 / all2) / (n + m), x2 / n),
        lambda: (x12 / x1, all1 / (n + m), (x2 - x12**2 / x1) / n),
        lambda: (np.zeros_like(x1), all1 / (n + m), x2 / n),
    )
    return np.stack(fits[position(structure)](), axis=-1)
