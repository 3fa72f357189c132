"""How far one rival DAG is from the truth, under a mix of conditions."""

from collections.abc import Sequence

import numpy as np

from causalrates.data.statistics import Conditions, mean_treatment, pool
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, parents_of
from causalrates.models.linear import Intervention, LinearModel, target_matrix


class Design:
    """A true model and the conditions under which it can be sampled.

    `means` is "zero" for an analysis that knows the means to be zero, as paper A's does, and "shared"
    for one that estimates an intercept per variable, as `posterior` does under the textbook model.
    """

    def __init__(self, model: LinearModel, interventions: Sequence[Intervention], means: str) -> None:
        _, self.mean_strength = mean_treatment(means, ("shared", "zero"))
        for soft in (each for each in interventions if each.soft_targets):
            raise InputError(
                f"These rates are those of the textbook model, which takes every intervention to be hard and would "
                f"misread {soft.label}. `plan` handles shifts and knock-downs."
            )
        laws = [model.law(intervention) for intervention in interventions]
        self.model, self.interventions, self.means = model, tuple(interventions), means
        self.centres = np.array([law.mean for law in laws])
        self.covariances = np.array([law.covariance for law in laws])
        self.targeted = target_matrix(interventions, model.names)

    def checked(self, shares: Sequence[float] | np.ndarray | None) -> np.ndarray:
        """Shares of the rows that sum to 1; equal ones if none are given."""
        values = np.ones(len(self.interventions)) if shares is None else np.array(shares, dtype=float)
        if values.shape != (len(self.interventions),) or (values < 0).any() or not 0 < values.sum() < np.inf:
            raise InputError("Give one share per condition, none negative and not all zero.")
        return values / values.sum()

    def pooled(self, node: int, shares: np.ndarray) -> tuple[np.ndarray, float]:
        """The moments of the rows that leave a node alone, per row of the whole data, and their share."""
        conditions = Conditions(shares, self.targeted, self.centres, shares[:, None, None] * self.covariances)
        matrix, share, _ = pool(conditions, node, False, self.mean_strength)
        return matrix, share

    def log_ratio_moments(self, rival: Dag, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Per row of each condition, the mean and variance of log(truth / the rival's best fit to this mix).

        The means are Kullback-Leibler divergences. Weighted by the shares they sum to the rival's
        exponent, and they are its gradient.
        """
        model, variables = self.model, len(rival)
        # Residuals of each node as linear forms in (x, 1): the truth's, and the rival's.
        true_forms = np.column_stack([np.eye(variables) - model.weights.T, -(np.zeros(variables) + model.intercepts)])
        forms, variances = true_forms.copy(), model.variances.copy()
        for node in range(variables):
            matrix, share = self.pooled(node, shares)
            if share > 0:
                parents, form = parents_of(rival, node), np.eye(variables)[node]
                form[parents] = -np.linalg.lstsq(matrix[np.ix_(parents, parents)], matrix[parents, node])[0]
                centre = (shares * ~self.targeted[:, node]) @ self.centres / share
                forms[node] = [*form, 0.0 if self.means == "zero" else -form @ centre]
                variances[node] = form @ matrix @ form / share
        free = ~self.targeted
        quadratic = np.einsum("cj,ja,jb->cab", free / variances, forms, forms)
        quadratic -= np.einsum("cj,ja,jb->cab", free / model.variances, true_forms, true_forms)
        centres = np.column_stack([self.centres, np.ones(len(shares))])
        slopes = np.einsum("cab,cb->ca", quadratic, centres)
        turned = quadratic[:, :variables, :variables] @ self.covariances
        means = free @ np.log(variances / model.variances) + np.einsum("caa->c", turned) + (slopes * centres).sum(1)
        linear = np.einsum("ca,cab,cb->c", slopes[:, :variables], self.covariances, slopes[:, :variables])
        return means / 2, np.einsum("cab,cba->c", turned, turned) / 2 + linear

    def exponent(self, rival: Dag, shares: np.ndarray) -> float:
        """The rate per row at which the rival's odds against the truth fall."""
        return max(float(shares @ self.log_ratio_moments(rival, shares)[0]), 0.0)
