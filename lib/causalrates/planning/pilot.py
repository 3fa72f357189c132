"""What a pilot brings to a plan beside its posterior: its rows, its covariates and its misfit."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from causalrates.confidence.verdict import Examiner
from causalrates.data.statistics import pool, standardised
from causalrates.errors import InputError
from causalrates.inference.result import Posterior
from causalrates.models.linear import Intervention, LinearModel, target_matrix
from causalrates.planning.batches import AnalysisSettings
from causalrates.scores.adaptive.misfit import FEWEST_EFFECTIVE_ROWS, curvature, slope_differences

MOST_COVARIATES = 30  # columns, which are simulated like variables
REJECTED_BELOW = 0.001  # the p-value of a pilot's test of fit


class Pilot:
    """The rows in hand, which the final analysis will use again."""

    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self.statistics = posterior, posterior.statistics
        if posterior.imputed_cells:
            raise InputError('A pilot\'s imputed cells would count as measured. Fit it with engine="exact".')
        if (columns := len(self.statistics.covariates)) > MOST_COVARIATES:
            raise InputError(
                f"Plans are limited to {MOST_COVARIATES} columns of covariates, one for each level of a factor, and "
                f"the pilot has {columns}. Give batches as the condition column instead."
            )
        # Conditions with the same targets come from a condition column, in which new rows will have a new label.
        self.has_batches = len(np.unique(self.statistics.targets, axis=0)) < len(self.statistics.targets)

    def rows_joined_by(self, interventions: Sequence[Intervention]) -> np.ndarray:
        """For each experiment, the pilot's rows in the condition that its samples will join."""
        same = (target_matrix(interventions, self.statistics.names)[:, None] == self.statistics.targets).all(axis=2)
        return np.asarray(same @ self.statistics.conditions.rows * (not self.has_batches))

    @cached_property
    def misfit_cause(self) -> str | None:
        """The "slopes" or "curvature" that will temper the final analysis, even if the pilot is too small for that."""
        posterior = self.posterior
        if posterior.misfit is not None:
            return posterior.misfit.cause
        if posterior.model != "adaptive" or self.statistics.rows > FEWEST_EFFECTIVE_ROWS:
            return None
        conditions, dag = posterior.standardised.conditions, posterior.standardised.to_nodes(posterior.best_graph)
        variables, squares_from = len(dag), len(dag) + len(self.statistics.covariates)
        adjusted = np.zeros((variables, conditions.means.shape[1]), dtype=bool)
        adjusted[:, variables:squares_from] = True
        found = {"slopes": slope_differences(conditions, dag, adjusted).overstatement}
        if adjusted.shape[1] > squares_from:
            found["curvature"] = curvature(conditions, dag, adjusted).overstatement
        cause = max(found, key=found.__getitem__)
        return cause if found[cause] > 1 else None

    @cached_property
    def most_effective_rows(self) -> float:
        """A real misfit's statistic grows in proportion to the rows, so tempering takes back whatever they add."""
        return math.inf if self.misfit_cause is None else max(self.posterior.effective_rows, FEWEST_EFFECTIVE_ROWS)

    def share_at(self, rows: float) -> float:
        """The weight that each row will keep, when there are so many in all."""
        return min(1.0, self.most_effective_rows / rows)

    @cached_property
    def p_value(self) -> float | None:
        """Of the most probable DAG's test of fit, or None if it implies nothing to test."""
        posterior, means = self.posterior, AnalysisSettings.of(self.posterior).means
        means = "per-condition" if means == "auto" else means
        examiner = Examiner(posterior.dataset, 1 - REJECTED_BELOW, posterior.model, means)
        return examiner.verdict(posterior.best_graph).p_value

    @property
    def is_rejected(self) -> bool:
        return self.p_value is not None and self.p_value < REJECTED_BELOW

    @cached_property
    def _covariate_slopes(self) -> np.ndarray:
        """[node, covariate, variable]: each variable's regression on the covariates, in the node's own rows."""
        conditions, _, scales = standardised(self.statistics.conditions)
        variables = len(self.statistics.names)
        matrices = np.array([pool(conditions, node, True, 1.0)[0] for node in range(variables)])
        slopes = np.linalg.pinv(matrices[:, variables:, variables:], 1e-10) @ matrices[:, variables:, :variables]
        return np.asarray(slopes * scales[:variables] / scales[variables:, None])

    @cached_property
    def _covariate_model(self) -> LinearModel:
        """The covariates' means and covariance in the pilot, as the regression of each on those before it."""
        conditions, centres, scales = standardised(self.statistics.conditions)
        own = slice(len(self.statistics.names), None)
        means, rows = conditions.means[:, own], conditions.rows
        correlation = (conditions.scatters[:, own, own].sum(axis=0) + (rows * means.T) @ means) / (rows.sum() - 1)
        factor = scales[own, None] * np.linalg.cholesky(correlation + 1e-9 * np.eye(len(correlation)))
        weights = np.triu(-np.linalg.inv(factor / factor.diagonal()).T, 1)
        intercepts = centres[own] - centres[own] @ weights
        return LinearModel(self.statistics.covariates, weights, factor.diagonal() ** 2, intercepts)

    def with_covariates(self, truths: LinearModel) -> LinearModel:
        """A stack of draws, with the covariates as further variables that act on all others as in the pilot."""
        if not self.statistics.covariates:
            return truths
        covariates, (count, variables) = self._covariate_model, truths.variances.shape
        size = variables + len(covariates.names)
        # A node's coefficients are those of its residual, given the drawn weights.
        slopes = np.einsum("jcv,rvj->rcj", self._covariate_slopes, np.eye(variables) - truths.weights)
        weights, (variances, intercepts) = np.zeros((count, size, size)), np.empty((2, count, size))
        weights[:, :variables, :variables], weights[:, variables:, :variables] = truths.weights, slopes
        weights[:, variables:, variables:] = covariates.weights
        variances[:, :variables], variances[:, variables:] = truths.variances, covariates.variances
        drawn_at = self.posterior.standardised.centres[variables:size]
        intercepts[:, :variables] = truths.intercepts - drawn_at @ slopes
        intercepts[:, variables:] = covariates.intercepts
        return LinearModel((*truths.names, *covariates.names), weights, variances, intercepts)
