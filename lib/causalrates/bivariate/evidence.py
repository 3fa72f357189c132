"""The exact posterior over the three structures (Theorems G.1 and G.2), in log space."""

import numpy as np

from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.structures import check_counts, position
from causalrates.errors import InputError
from causalrates.numerics.elementary import exp, log, log1p
from causalrates.numerics.jit import kernel
from causalrates.scores.conjugate import gain, gain_constant, log_evidence_alone


@kernel
def _log_odds(
    sx: np.ndarray, sy: np.ndarray, n: float, m: float, alpha: tuple[float, ...], two_beta: float, lam: float
) -> np.ndarray:
    """Rows: the log odds of S1 to S3, of S2 to S3, and of S1 to S2. None is a difference of large numbers."""
    a1, a2, a3, a4, a5, a6 = alpha
    first = gain_constant(n + m, a1, a5, 1, two_beta, lam) + gain_constant(n, a2, a6, 0, two_beta, lam)
    second = gain_constant(n + m, a3, a5, 0, two_beta, lam) + gain_constant(n, a4, a6, 1, two_beta, lam)
    odds = np.empty((3, sx.shape[1]))
    for index in range(sx.shape[1]):
        x12, y12 = sx[2, index], sy[2, index]
        # X1 is an effect in all rows, X2 in the observational ones.
        effect1, cause2 = sx[0, index] + sy[0, index] + two_beta, sx[1, index] + sy[1, index] + 1 / lam
        effect2, cause1 = sx[1, index] + two_beta, sx[0, index] + 1 / lam
        explained2 = x12 * x12 / (effect2 * cause1)
        left1, left2 = log1p(-(x12 + y12) * (x12 + y12) / (effect1 * cause2)), log1p(-explained2)
        total1, total2 = log(effect1), log(effect2)
        # The terms in n/2 are kept apart, since they may cancel between S1 and S2.
        rest1 = gain(first, m, a1, a5, total1, log(cause2), left1) + gain(0.0, n, a2, a6, total2, 0.0, 0.0)
        rest2 = gain(second, 0.0, a4, a6, total2, log(cause1), left2) + gain(0.0, n, a3, a5, total1, 0.0, 0.0)
        more1, more2 = sy[0, index] + (two_beta - 1 / lam), sy[1, index] + (1 / lam - two_beta)
        growth = more1 * effect2 + more2 * cause1 + more1 * more2
        drop = (explained2 * growth - y12 * (2 * x12 + y12)) / (effect1 * cause2)
        from_increments = log1p(drop / (1 - explained2))
        difference = from_increments if abs(left1 - left2) < -1e-4 * left2 else left1 - left2
        odds[0, index] = rest1 - n / 2 * left1
        odds[1, index] = rest2 - n / 2 * left2
        odds[2, index] = rest1 - rest2 - n / 2 * difference
    return odds


@kernel
def _normalise(odds13: np.ndarray, odds23: np.ndarray, odds12: np.ndarray) -> None:
    """Turn the odds into log posteriors in place, working relative to the best structure."""
    for index in range(len(odds12)):
        one, two, between = odds13[index], odds23[index], odds12[index]
        third_best, first_better = max(one, two) <= 0, between >= 0
        a = one if third_best else min(between, 0.0)
        b = two if third_best else min(-between, 0.0)
        c = 0.0 if third_best else -(one if first_better else two)
        total = log1p(exp(min(a, b)) + exp(max(a, b) if third_best else c))
        odds13[index], odds23[index], odds12[index] = a - total, b - total, c - total


@kernel
def _log_sums(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sums = np.empty(len(first))
    for index in range(len(sums)):
        sums[index] = max(first[index], second[index]) + log1p(exp(-abs(first[index] - second[index])))
    return sums


def pairwise_log_odds(sx: np.ndarray, sy: np.ndarray, n: int, m: int, prior: BivariatePrior) -> np.ndarray:
    """Rows: the log odds of S1 to S3, of S2 to S3, and of S1 to S2. Columns: replicates."""
    check_counts(n, m)
    if np.shape(sx) != np.shape(sy) or np.ndim(sx) != 2 or np.shape(sx)[1] != 3:
        raise InputError(f"sx and sy must both have shape (replicates, 3), not {np.shape(sx)} and {np.shape(sy)}.")
    x, y = (np.require(np.transpose(part), float, ["C", "W"]) for part in (sx, sy))
    return _log_odds(x, y, float(n), float(m), prior.alpha, 2.0 * prior.beta, float(prior.lam))


def log_posterior(sx: np.ndarray, sy: np.ndarray, n: int, m: int, prior: BivariatePrior | None = None) -> np.ndarray:
    """The log posterior of the three structures, under a uniform prior over them.

    Args:
        sx: Σx₁², Σx₂² and Σx₁x₂ over the observational rows, of shape (replicates, 3).
        sy: The same over the interventional rows.
        n: The number of observational rows.
        m: The number of interventional rows.
        prior: A `bivariate.Prior`. The default is BGe.

    Returns:
        log P(S1), log P(S2) and log P(S3), of shape (replicates, 3).

    Example:
        >>> from causalrates import bivariate
        >>> sx, sy = bivariate.simulate("S1", 1, [1, 1], 1.5, n=500, m=500, replicates=1, seed=1)
        >>> np.exp(log_posterior(sx, sy, 500, 500)).round(3).tolist()
        [[1.0, 0.0, 0.0]]

    Source:
        Paper A, Theorems G.1 and G.2.
    """
    odds = pairwise_log_odds(sx, sy, n, m, prior or BivariatePrior())
    _normalise(*odds)
    return odds.T


def log_odds_against(
    truth: str, sx: np.ndarray, sy: np.ndarray, n: int, m: int, prior: BivariatePrior | None = None
) -> np.ndarray:
    """The log odds against one structure, accurate where 1 − P underflows.

    Args:
        truth: The structure in question: "S1", "S2" or "S3".
        sx: Σx₁², Σx₂² and Σx₁x₂ over the observational rows, of shape (replicates, 3).
        sy: The same over the interventional rows.
        n: The number of observational rows.
        m: The number of interventional rows.
        prior: A `bivariate.Prior`. The default is BGe.

    Returns:
        log((1 − P)/P) for each replicate, where P is the posterior of `truth`.

    Example:
        >>> from causalrates import bivariate
        >>> sx, sy = bivariate.simulate("S1", 1, [1, 1], 1.5, n=10**8, m=10**8, replicates=1, seed=1)
        >>> round(float(log_odds_against("S1", sx, sy, 10**8, 10**8)[0]) / 2e8, 2)
        -0.31

    Source:
        Paper A, Theorems G.1 and G.2.
    """
    index, (odds13, odds23, odds12) = position(truth), pairwise_log_odds(sx, sy, n, m, prior or BivariatePrior())
    if index == 0:
        return _log_sums(-odds12, -odds13)
    return _log_sums(odds12, -odds23) if index == 1 else _log_sums(odds13, odds23)


def log_evidence(sx: np.ndarray, sy: np.ndarray, n: int, m: int, prior: BivariatePrior | None = None) -> np.ndarray:
    """The log marginal likelihood of each structure. To compare structures at large N, use `log_posterior`.

    Args:
        sx: Σx₁², Σx₂² and Σx₁x₂ over the observational rows, of shape (replicates, 3).
        sy: The same over the interventional rows.
        n: The number of observational rows.
        m: The number of interventional rows.
        prior: A `bivariate.Prior`. The default is BGe.

    Returns:
        An array of shape (replicates, 3), for S1, S2 and S3.

    Example:
        >>> from causalrates import bivariate
        >>> sx, sy = bivariate.simulate("S1", 1, [1, 1], 1.5, n=50, m=0, replicates=1, seed=1)
        >>> s1, s2, _ = log_evidence(sx, sy, 50, 0)[0]
        >>> bool(np.isclose(s1, s2))  # BGe cannot tell the direction from observation
        True

    Source:
        Paper A, Theorems G.1 and G.2.
    """
    prior = prior or BivariatePrior()
    odds, two_beta = pairwise_log_odds(sx, sy, n, m, prior), 2.0 * prior.beta
    odds[2] = 0
    independent = [
        log_evidence_alone(float(n + m), prior.alpha[4], two_beta, x[0] + y[0] + two_beta)
        + log_evidence_alone(float(n), prior.alpha[5], two_beta, x[1] + two_beta)
        for x, y in zip(sx, sy, strict=True)
    ]
    return (odds + independent).T
