"""Exact posterior draws of a node's weights, variance and intercept under the textbook model."""

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.scores.prior import Hyperparameters


def draw_regression(
    matrix: np.ndarray, rows: float, shape: float, node: int, parents: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and noise variances, for each boolean row of parents. `matrix` is the node's R, with its ridge."""
    sizes = parents.sum(axis=1)
    # Each draw's parents come first. Smaller sets are padded with an identity block, so that one solve serves all.
    members = np.argsort(~parents, axis=1, kind="stable")[:, : max(sizes.max(), 1)]
    real = np.take_along_axis(parents, members, axis=1)
    among = matrix[members[:, :, None], members[:, None, :]]
    among = np.where(real[:, :, None] & real[:, None, :], among, np.eye(members.shape[1]))
    whitening = np.linalg.inv(np.linalg.cholesky(among))
    explained = (whitening @ (real * matrix[node, members])[:, :, None])[..., 0]
    variances = (matrix[node, node] - (explained**2).sum(axis=1)) / (2 * rng.standard_gamma(shape + (sizes + rows) / 2))
    noise = np.take_along_axis(rng.standard_normal(parents.shape), members, axis=1)
    noisy, weights = explained + np.sqrt(variances)[:, None] * noise, np.zeros(parents.shape)
    np.put_along_axis(weights, members, real * (noisy[:, None, :] @ whitening)[:, 0], axis=1)
    return weights, variances


def draw_intercepts(
    conditions: Conditions,
    per_condition: bool,
    prior: Hyperparameters,
    node: int,
    weights: np.ndarray,
    variances: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """With a mean per condition, that of the condition with the fewest targets among those that leave it alone."""
    used = np.flatnonzero(~conditions.targeted[:, node])
    if per_condition:
        used = used[np.argsort(conditions.targeted[used].sum(axis=1), kind="stable")[:1]]
    sums = conditions.rows[used] @ conditions.means[used]
    precision = conditions.rows[used].sum() + prior.mean_strength
    centres = (sums[node] - weights @ sums) / precision
    return centres + np.sqrt(variances) * rng.standard_normal(len(weights)) / np.sqrt(precision)
