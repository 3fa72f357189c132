"""Exact posterior draws of the weights, variances and intercepts, given sampled DAGs."""

import numpy as np

from causalrates.data.statistics import Conditions, pool
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.protocol import Parameters


def draw_parameters(
    conditions: Conditions, per_condition: bool, prior: Hyperparameters, dags: np.ndarray, rng: np.random.Generator
) -> Parameters:
    """Under the textbook model, in the units of `conditions`.

    With a mean per condition, a node's intercept is that of the condition with the fewest targets
    among those that leave it alone.
    """
    count, variables = dags.shape[:2]
    weights, variances, intercepts = np.zeros((count, variables, variables)), *np.zeros((2, count, variables))
    identity = np.eye(variables)
    for node in range(variables):
        matrix, rows, _ = pool(conditions, node, per_condition, prior.mean_strength)
        matrix += prior.ridge * identity
        parents = dags[:, :, node]
        # Non-parents get an identity block, so that all samples go through one batched solve.
        among = np.where(parents[:, :, None] & parents[:, None, :], matrix, identity)
        whitening = np.linalg.inv(np.linalg.cholesky(among))
        explained = (whitening @ (parents * matrix[node])[:, :, None])[..., 0]
        shape = prior.shape + (parents.sum(axis=1) + rows) / 2
        variances[:, node] = (matrix[node, node] - (explained**2).sum(axis=1)) / (2 * rng.standard_gamma(shape))
        spread = np.sqrt(variances[:, node])
        noisy = explained + spread[:, None] * rng.standard_normal((count, variables))
        weights[:, :, node] = parents * (noisy[:, None, :] @ whitening)[:, 0]

        used = np.flatnonzero(~conditions.targeted[:, node])
        if per_condition:
            used = used[np.argsort(conditions.targeted[used].sum(axis=1), kind="stable")[:1]]
        sums = conditions.rows[used] @ conditions.means[used]
        precision = conditions.rows[used].sum() + prior.mean_strength
        centre = (sums[node] - weights[:, :, node] @ sums) / precision
        intercepts[:, node] = centre + spread * rng.standard_normal(count) / np.sqrt(precision)
    return Parameters(weights, variances, intercepts)
