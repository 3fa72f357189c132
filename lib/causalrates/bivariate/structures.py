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
    """The parameters under S2 with the same observational law as θ under S1; equation (2).

    >>> gamma((1.0, 1.0, 1.0))
    (0.5, 2.0, 0.5)
    """
    w, first, second = theta
    total = w * w * second + first
    return w * second / total, total, first * second / total


def gamma_inverse(theta: Theta) -> Theta:
    """The parameters under S1 with the same observational law as θ under S2."""
    w, second, first = gamma((theta[0], theta[2], theta[1]))
    return w, first, second


def gamma_jacobian(theta: Theta) -> float:
    """The absolute determinant of the derivative of γ at θ."""
    return theta[2] / gamma(theta)[1]


def mle(structure: str, sx: np.ndarray, sy: np.ndarray, n: int, m: int) -> np.ndarray:
    """(w, τ1², τ2²) for each replicate; Lemmas A.1 and A.4."""
    (x1, x2, x12), (all1, all2, all12) = np.asarray(sx).T, np.add(sx, sy).T
    fits = (
        lambda: (all12 / all2, (all1 - all12**2 / all2) / (n + m), x2 / n),
        lambda: (x12 / x1, all1 / (n + m), (x2 - x12**2 / x1) / n),
        lambda: (np.zeros_like(x1), all1 / (n + m), x2 / n),
    )
    return np.stack(fits[position(structure)](), axis=-1)
