"""The limits and rates of paper A, with its misprints corrected (see docs/papers.md)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from causalrates.bivariate.evidence import pairwise_log_odds
from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.structures import DAGS, design, gamma, gamma_inverse, gamma_jacobian, model, position
from causalrates.errors import InputError
from causalrates.rates.divergence import Design

CLOSEST_RIVAL = {"S1": "S2", "S2": "S1"}


def exponent(truth: str, w: float, variances: Sequence[float], y: float, eta: Any, rival: str | None = None) -> Any:
    """D12 under S1 and D21 under S2; with `rival="S3"`, D13 and D23. Zero under S3. `eta` may be an array.

    The odds of the rival fall as exp(−N·D). Equations (8), (47), (53) and (54).

    >>> round(exponent("S1", 1.0, [1, 1], 1.5, 0.5), 3)
    0.309
    """
    model(truth, w, variances)
    (first, second), eta = variances, np.asarray(eta, dtype=float)
    if not ((eta >= 0) & (eta <= 1)).all():
        raise InputError(f"eta is a share of the rows, between 0 and 1, not {eta}.")
    to_empty = rival is not None and position(rival) == 2
    if truth == "S3" or rival == truth:
        rate = 0 * eta
    elif truth == "S1":
        rate = np.log1p(w * w * (eta * second + (1 - eta) * y * y) / first) / 2
        rate = rate if to_empty else rate - eta / 2 * math.log1p(w * w * second / first)
    else:
        rate = eta / 2 * math.log1p(w * w * first / second)
        pooled = eta * (w * w * first + second) + (1 - eta) * y * y
        rate = rate if to_empty else rate + np.log1p(-(eta**2) * w * w * first / np.where(pooled, pooled, 1)) / 2
    return np.maximum(rate, 0.0) if eta.ndim else max(float(rate), 0.0)


def exponent_per_intervention(truth: str, w: float, variances: Sequence[float], y: float, eta: Any) -> Any:
    """D(η)/(1 − η), the rate in the number of interventional rows; Remark 6."""
    return exponent(truth, w, variances, y, eta) / (1 - np.asarray(eta))


def mixing_helps(w: float, variances: Sequence[float], y: float) -> bool:
    """Condition (10): whether D12 has its maximum inside (0, 1)."""
    first, second = variances
    return w * w * (second - y * y) / (w * w * y * y + first) > math.log1p(w * w * second / first)


def best_eta(truth: str, w: float, variances: Sequence[float], y: float) -> float:
    """The observational share with the largest exponent.

    >>> round(best_eta("S1", 1.0, [1, 4], 0.5), 4)
    0.288
    """
    if position(truth) == 2 or not w:
        raise InputError("Without an edge the posterior concentrates polynomially at every η, so none is best.")
    if truth == "S2":
        from scipy.optimize import minimize_scalar

        def loss(eta: float) -> float:
            return -exponent(truth, w, variances, y, eta)

        return float(minimize_scalar(loss, bounds=(0, 1), method="bounded", options={"xatol": 1e-10}).x)
    if not mixing_helps(w, variances, y):
        return 0.0
    first, second = variances
    return 1 / math.log1p(w * w * second / first) - (w * w * y * y + first) / (w * w * (second - y * y))


def log_odds_variance(truth: str, w: float, variances: Sequence[float], y: float, eta: float) -> float:
    """V such that the log odds against S1 or S2 have variance N·V, to first order."""
    if position(truth) == 2:
        return 0.0
    shares = np.array([eta, 1 - eta])
    conditions = Design(model(truth, w, variances), design(y), "zero")
    return float((shares * conditions.log_ratio_moments(DAGS[CLOSEST_RIVAL[truth]], shares)[1]).sum())


def observational_limit(truth: str, w: float, variances: Sequence[float], prior: BivariatePrior | None = None) -> float:
    """The limit of the true structure's posterior without interventions; Theorem 3.1 and Remark 1.

    >>> round(observational_limit("S1", 0.8, [1.3, 0.7], BivariatePrior([3, 2, 4, 2.5, 3, 3], 0.7, 2)), 5)
    0.95421
    """
    if position(truth) == 2:
        return 1.0
    prior, theta = prior or BivariatePrior(), (w, variances[0], variances[1])
    under_first = theta if truth == "S1" else gamma_inverse(theta)
    pushed = prior.log_density("S2", gamma(under_first)) + math.log(gamma_jacobian(under_first))
    odds = prior.log_density("S1", under_first) - pushed
    return (1 + math.tanh((odds if truth == "S1" else -odds) / 2)) / 2


def chi_squared_shifts(variances: Sequence[float], y: float, n: int, m: int, prior: BivariatePrior) -> np.ndarray:
    """What is added to twice the log odds of S1, and of S2, to S3 to give χ²₁ in the limit."""
    (first, second), theta = variances, (0.0, variances[0], variances[1])
    information = np.array([(n * second + m * y * y) / first, n * first / second])
    ratios = np.array([prior.log_density(rival, theta) - prior.log_density("S3", theta) for rival in ("S1", "S2")])
    return np.array([math.log(value / (2 * math.pi)) if value else -math.inf for value in information]) - 2 * ratios


def chi_squared_statistics(
    sx: np.ndarray,
    sy: np.ndarray,
    n: int,
    m: int,
    variances: Sequence[float],
    y: float,
    prior: BivariatePrior | None = None,
) -> np.ndarray:
    """Remark 4's statistic, corrected, for S1 and S2 in each replicate. Each tends to χ²₁ under S3."""
    prior = prior or BivariatePrior()
    return 2 * pairwise_log_odds(sx, sy, n, m, prior)[:2].T + chi_squared_shifts(variances, y, n, m, prior)
