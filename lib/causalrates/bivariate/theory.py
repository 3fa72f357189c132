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
    """The rate D at which a rival's posterior odds fall, as exp(−N·D).

    Args:
        truth: The true structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        eta: The share of observational rows, or an array of shares.
        rival: The rival structure. By default the one with the edge reversed.

    Returns:
        D12 under S1 and D21 under S2; with `rival="S3"`, D13 and D23. Zero under S3. It has the shape of `eta`.

    Example:
        >>> round(exponent("S1", 1.0, [1, 1], 1.5, 0.5), 3)
        0.309

    Source:
        Paper A, equations (8), (47), (53) and (54).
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
    """The same rate, counted in interventional rows alone.

    Args:
        truth: The true structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        eta: The share of observational rows, below 1, or an array of shares.

    Returns:
        D(η)/(1 − η), in the shape of `eta`.

    Example:
        >>> round(float(exponent_per_intervention("S1", 1.0, [1, 1], 1.5, 0.5)), 2)
        0.62

    Source:
        Paper A, Remark 6.
    """
    return exponent(truth, w, variances, y, eta) / (1 - np.asarray(eta))


def mixing_helps(w: float, variances: Sequence[float], y: float) -> bool:
    """Condition (10): whether D12 has its maximum inside (0, 1)."""
    first, second = variances
    return w * w * (second - y * y) / (w * w * y * y + first) > math.log1p(w * w * second / first)


def best_eta(truth: str, w: float, variances: Sequence[float], y: float) -> float:
    """The share of observational rows with the largest exponent.

    Args:
        truth: The true structure: "S1" or "S2".
        w: The weight of the edge, not 0.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).

    Returns:
        A share from 0 to 1. It is 0 under S1 when observation does not help.

    Example:
        >>> round(best_eta("S1", 1.0, [1, 4], 0.5), 4)
        0.288

    Source:
        Paper A, condition (10) and the maximum of `exponent`.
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
    """How far the log odds against the truth scatter about −N·D.

    Args:
        truth: The true structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        eta: The share of observational rows.

    Returns:
        V such that their variance is N·V, to first order. Zero under S3.

    Example:
        >>> round(log_odds_variance("S1", 1.0, [1, 1], 1.5, 1.0), 9) == 0  # observation cannot tell S1 from S2
        True

    Source:
        It is the variance of one row's log-likelihood ratio against the closest rival; paper A gives only the mean.
    """
    if position(truth) == 2:
        return 0.0
    shares = np.array([eta, 1 - eta])
    conditions = Design(model(truth, w, variances), design(y), "zero")
    return float((shares * conditions.log_ratio_moments(DAGS[CLOSEST_RIVAL[truth]], shares)[1]).sum())


def observational_limit(truth: str, w: float, variances: Sequence[float], prior: BivariatePrior | None = None) -> float:
    """The limit of the true structure's posterior without interventions.

    Args:
        truth: The true structure: "S1", "S2" or "S3".
        w: The weight of the edge. S3 ignores it.
        variances: The noise variances (τ1², τ2²).
        prior: A `bivariate.Prior`. The default is BGe.

    Returns:
        A probability: ½ under BGe if there is an edge, and 1 under S3.

    Example:
        >>> lopsided = BivariatePrior([3, 2, 4, 2.5, 3, 3], 0.7, 2)
        >>> round(observational_limit("S1", 0.8, [1.3, 0.7], lopsided), 5)
        0.95421

    Source:
        Paper A, Theorem 3.1 and Remark 1, corrected as docs/papers.md says.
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
    """The log odds of S1 and of S2 to S3, scaled and shifted so that each tends to χ²₁ under S3.

    Args:
        sx: Σx₁², Σx₂² and Σx₁x₂ over the observational rows, of shape (replicates, 3).
        sy: The same over the interventional rows.
        n: The number of observational rows.
        m: The number of interventional rows.
        variances: The true noise variances (τ1², τ2²).
        y: The value of the intervention do(X2 = y).
        prior: A `bivariate.Prior`. The default is BGe.

    Returns:
        An array of shape (replicates, 2), for S1 and S2.

    Example:
        >>> from causalrates import bivariate
        >>> sx, sy = bivariate.simulate("S3", 0, [1, 1], 1.5, n=10**6, m=10**6, replicates=10**5, seed=1)
        >>> chi_squared_statistics(sx, sy, 10**6, 10**6, [1, 1], 1.5).mean(axis=0).round(1).tolist()
        [1.0, 1.0]

    Source:
        Paper A, Remark 4, corrected as docs/papers.md says.
    """
    prior = prior or BivariatePrior()
    return 2 * pairwise_log_odds(sx, sy, n, m, prior)[:2].T + chi_squared_shifts(variances, y, n, m, prior)
