"""How near a rival DAG comes to the truth, and how often a confidence set will therefore retain it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from causalrates.confidence.testing import check_level, likelihood_ratios, observational_critical_value
from causalrates.graphs.dags import Dag, as_dag, edges_of, in_degrees, parents_of, variables_of


def _exact_residual(covariance: np.ndarray, dag: Dag, node: int) -> Fraction:
    index = [*parents_of(dag, node), node]
    block = covariance[np.ix_(index, index)]
    while len(block) > 1:
        block = block[1:, 1:] - np.outer(block[1:, 0], block[0, 1:]) / block[0, 0]
    return block[0, 0]


def equivalence_order(truth: Any, rival: Any) -> float:
    """The c for which weights of size δ put the truth at a distance of order δᶜ from the rival (Evans 2020).

    The divergence is evaluated in exact arithmetic at a tiny δ, with generic weights, so no tolerance enters.

    Args:
        truth, rival: model strings, or any other notation of `check_dag` that has names.

    Returns:
        A whole number, or infinity when the rival contains the truth.

    >>> equivalence_order("[X][Y][Z|X:Y]", "[X][Z|X][Y|Z]")
    2
    """
    names, bits = variables_of(truth, rival), 200
    true_dag, rival_dag = as_dag(truth, names), as_dag(rival, names)
    effects = np.full((len(names), len(names)), Fraction(0), dtype=object)
    generic = np.random.default_rng(0)
    for edge in edges_of(true_dag):
        effects[edge] = Fraction(int(generic.integers(2**19, 2**20)), 2 ** (20 + bits))
    for via in range(len(names)):
        effects += np.outer(effects[:, via], effects[via])
    effects += np.eye(len(names), dtype=int)
    covariance = effects.T @ effects  # its determinant is 1
    excess = math.prod(_exact_residual(covariance, rival_dag, node) for node in range(len(names))) - Fraction(1)
    if not excess:
        return math.inf
    return round((excess.denominator.bit_length() - excess.numerator.bit_length()) / (2 * bits))


def divergence(covariance: np.ndarray, rival: Dag) -> float:
    """KL(truth ‖ the nearest member of the rival): Λ/2n at the true covariance."""
    return float(likelihood_ratios(np.array(covariance, dtype=float)[None], 0.5, [rival])[0, 0])


def cox_wermuth(covariance: np.ndarray, dag: Dag) -> tuple[np.ndarray, np.ndarray]:
    """The maximum-likelihood (A, Δ) of a DAG, with Σ⁻¹ = Aᵀ exp(−Δ) A, for one covariance or a stack.

    A[i, j] is minus the coefficient of parent j in the regression of i; Δ holds log residual variances.
    """
    coefficients = np.zeros_like(covariance) + np.eye(len(dag))
    for node in range(len(dag)):
        parents = parents_of(dag, node)
        among = covariance[..., parents, :]
        coefficients[..., node, parents] = -np.linalg.solve(among[..., parents], among[..., [node]])[..., 0]
    return coefficients, np.log(((coefficients @ covariance) * coefficients).sum(-1))


def projection(covariance: np.ndarray, rival: Dag) -> np.ndarray:
    """The member of a rival DAG's model that is nearest to the truth in Kullback–Leibler divergence.

    Args:
        covariance: the true one.
        rival: a boolean matrix whose row is the cause.

    Returns:
        That member's covariance, from the regression of each node on its parents (see `cox_wermuth`).

    >>> projection(np.array([[1, 0.5], [0.5, 2]]), np.zeros((2, 2), dtype=bool)).round(9).tolist()
    [[1.0, 0.0], [0.0, 2.0]]
    """
    coefficients, log_variances = cox_wermuth(covariance, rival)
    inverse = np.linalg.inv(coefficients)
    return inverse * np.exp(log_variances) @ inverse.T


def predicted_retention(
    covariance: np.ndarray, rival: Dag, rows: int, level: float = 0.95, calibration: str = "exact"
) -> float:
    """How often a confidence set from observational rows will retain a rival DAG.

    Args:
        covariance, rival: as in `projection`.
        rows: n.
        level, calibration: as in `confidence_set`. A test calibrated by χ² rejects more than it should at small n,
            which is allowed for by scaling.

    Returns:
        The chance that a noncentral χ² with parameter 2n·KL stays below the χ² critical value, which is the test's
        limit under local alternatives (docs/confidence.md).

    >>> round(predicted_retention(np.array([[1, 0.2], [0.2, 1]]), np.zeros((2, 2), dtype=bool), rows=100), 2)
    0.48
    """
    from scipy.special import chdtri, chndtr

    check_level(level, calibration)
    constraints = math.comb(len(rival), 2) - int(rival.sum())
    if not constraints:
        return 1.0
    used, exact = (
        observational_critical_value(in_degrees(rival), rows, level, each) for each in (calibration, "exact")
    )
    critical = chdtri(constraints, 1 - level) * used / exact
    return float(chndtr(critical, constraints, min(2 * rows * divergence(covariance, rival), 1e8)))


def mixture_covariance(covariances: Sequence[np.ndarray], shares: Sequence[float]) -> np.ndarray:
    return sum(share * part for share, part in zip(shares, covariances, strict=True)) / math.fsum(shares)  # type: ignore[return-value]
