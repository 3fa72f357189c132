"""The likelihood-ratio test of a cell's rivals, for many replicates at once. Means are known to be zero."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from causalrates.confidence.geometry import divergence, mixture_covariance, predicted_retention
from causalrates.confidence.testing import NullLaws, likelihood_ratios, observational_critical_value
from causalrates.graphs.dags import Dag, in_degrees
from causalrates.models.linear import target_matrix
from causalrates.numerics.regression import chain_residuals, residuals
from causalrates.studies.kinds.retention.settings import RetentionSettings
from causalrates.studies.scatters import ScatterCell


class Observed:
    """The paper's test, on one condition without targets."""

    def __init__(self, cell: ScatterCell, rivals: Mapping[str, Dag], level: float) -> None:
        self.rows, laws, shares = cell.sources[0]
        self.rivals, self.level = rivals, level
        self.covariance = mixture_covariance([law.covariance for law in laws], shares)

    def statistics(self, scatters: np.ndarray) -> np.ndarray:
        """Λ of each rival (first axis) in each replicate, from scatters of shape (replicates, conditions, d, d)."""
        return likelihood_ratios(scatters[:, 0], self.rows, list(self.rivals.values()))

    def critical_value(self, rival: str, calibration: str) -> float:
        return observational_critical_value(in_degrees(self.rivals[rival]), self.rows, self.level, calibration)

    def divergence(self, rival: str) -> float:
        return divergence(self.covariance, self.rivals[rival])

    def predicted_retention(self, rival: str, calibration: str) -> float:
        return predicted_retention(self.covariance, self.rivals[rival], self.rows, self.level, calibration)


class Intervened:
    """The test of `confidence_set`, on several conditions.

    The saturated model gives each condition its own regression of the free variables on the targets. A DAG gives
    each variable one regression, over all conditions that leave it free.
    """

    def __init__(self, cell: ScatterCell, rivals: Mapping[str, Dag], level: float, targeted: np.ndarray) -> None:
        self.rows, self.free, self.rivals, self.level = cell.rows, ~targeted, rivals, level
        self.node_rows = self.rows @ self.free
        moments = [
            mixture_covariance([law.covariance + np.outer(law.mean, law.mean) for law in laws], shares)
            for _, laws, shares in cell.sources
        ]
        self.expected = (self.rows[:, None, None] * moments)[None]
        # Targets that are set to constants are collinear. The ranks are the same in every replicate as here.
        saturated = [
            (rows, rows - rank)
            for condition, rows in enumerate(self.rows)
            for rank in self._saturated(self.expected, condition)[1][:, 0]
        ]
        self.laws = NullLaws(np.array(saturated, dtype=float), self.node_rows)
        ranks = self._of_rivals(self.expected)[1]
        self.degrees = dict(zip(rivals, self.node_rows - ranks, strict=True))
        self._critical_values: dict[tuple[str, str], float] = {}

    def _saturated(self, scatters: np.ndarray, condition: int) -> tuple[np.ndarray, np.ndarray]:
        """The residuals and ranks of a condition's free variables, each on the targets and the earlier ones."""
        free = self.free[condition]
        order = np.concatenate([np.flatnonzero(~free), np.flatnonzero(free)])
        left, ranks = chain_residuals(np.ascontiguousarray(scatters[:, condition]), order)
        return left[free[order]], ranks[free[order]]

    def _of_rivals(self, scatters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Σ n log(RSS/n) of each rival in each replicate, and the rank of each node's parents in the first."""
        dags = np.array(list(self.rivals.values()))
        terms, ranks = np.zeros((len(dags), len(scatters))), np.zeros(dags.shape[:2])
        for node in np.flatnonzero(self.node_rows):
            parents, chosen = np.unique(dags[:, :, node], axis=0, return_inverse=True)
            pooled = scatters[:, self.free[:, node]].sum(axis=1)
            left, own_ranks = residuals(pooled, np.full(len(parents), node), parents)
            terms += (self.node_rows[node] * np.log(left / self.node_rows[node]))[chosen]
            ranks[:, node] = own_ranks[chosen, 0]
        return terms, ranks

    def statistics(self, scatters: np.ndarray) -> np.ndarray:
        saturated = sum(
            rows * np.log(self._saturated(scatters, condition)[0] / rows).sum(axis=0)
            for condition, rows in enumerate(self.rows)
        )
        return np.maximum(self._of_rivals(scatters)[0] - saturated, 0.0)

    def critical_value(self, rival: str, calibration: str) -> float:
        if (rival, calibration) not in self._critical_values:
            value = self.laws.critical_value(self.degrees[rival], self.level, calibration)
            self._critical_values[rival, calibration] = value
        return self._critical_values[rival, calibration]

    @cached_property
    def _noncentralities(self) -> dict[str, float]:
        return dict(zip(self.rivals, self.statistics(self.expected)[:, 0].tolist(), strict=True))

    def divergence(self, rival: str) -> float:
        return self._noncentralities[rival] / (2 * math.fsum(self.rows))

    def predicted_retention(self, rival: str, calibration: str) -> float:
        """As `geometry.predicted_retention`: a noncentral χ², scaled for a test that is calibrated by χ²."""
        from scipy.special import chdtri, chndtr

        if not (constraints := int(self.laws.constraints(self.degrees[rival]))):
            return 1.0
        scaling = self.critical_value(rival, calibration) / self.critical_value(rival, "exact")
        critical = chdtri(constraints, 1 - self.level) * scaling
        return float(chndtr(critical, constraints, min(self._noncentralities[rival], 1e8)))


def ratio_test(settings: RetentionSettings, cell: ScatterCell) -> Observed | Intervened:
    if settings.observational:
        return Observed(cell, settings.rival_dags, settings.level)
    targeted = target_matrix([each.intervention for each in settings.conditions], settings.variables)
    return Intervened(cell, settings.rival_dags, settings.level, targeted)
