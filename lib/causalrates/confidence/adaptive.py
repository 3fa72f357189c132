"""The default test. It assumes nothing about what an intervention does to its target, and compares no variances.

The statistic has two independent parts. One tests the DAG's independences within each group of conditions. The
other tests that each node has the same slopes in all groups that leave it alone (Chow 1960).
"""

import math
from typing import NamedTuple

import numpy as np

from causalrates.confidence.ratio import ENDLESS_ROWS, Family, LikelihoodRatio, Untestable, band
from causalrates.confidence.scatters import Fits, ParentSets, Scatter, scatter_of
from causalrates.confidence.testing import NullLaws
from causalrates.data.statistics import Statistics
from causalrates.errors import listed

SMALLEST_TAIL = 1e-300
KNOTS = 256  # at which the χ² scores of a long table are computed; those between are interpolated
BEYOND_DOUBT = 15.0  # on the scale of χ: a p-value near 1e-100, past which no score needs to be accurate


class Group(NamedTuple):
    """Conditions with one covariance matrix: all those without a target, or a single one with targets."""

    label: str
    conditions: np.ndarray
    scatter: Scatter
    targeted: np.ndarray


def groups_of(statistics: Statistics, means: str) -> list[Group]:
    has_targets = statistics.targets.any(axis=1)
    members = [np.flatnonzero(~has_targets), *np.flatnonzero(has_targets)[:, None]]
    return [
        Group(
            listed((statistics.labels[index] for index in own), most=3),
            own,
            scatter_of(statistics.conditions, own, means),
            statistics.targets[own[0]],
        )
        for own in members
        if len(own)
    ]


def _scores(log_ratios: np.ndarray, compared: np.ndarray | float, degrees: np.ndarray | float) -> np.ndarray:
    """The χ² values that have the p-values of F tests, each given as the log of a ratio of sums of squares."""
    from scipy.special import chdtri, fdtrc

    tails = fdtrc(compared, degrees, np.expm1(np.minimum(log_ratios, 600)) * degrees / compared)
    # The second is never above the score, and takes over where the tail underflows.
    return np.maximum(chdtri(compared, np.maximum(tails, SMALLEST_TAIL)), (degrees - 0.5) * log_ratios)


def chi_squared_scores(log_ratios: np.ndarray, compared: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """`_scores`, which are smooth and nearly linear, so that a table over all parent sets can interpolate them."""
    if len(log_ratios) <= 8 * KNOTS:
        return _scores(log_ratios, compared, degrees)
    scores = np.empty(len(log_ratios))
    designs = degrees * (compared.max() + 1) + compared
    for design in np.unique(designs):
        own = np.flatnonzero(designs == design)
        q, f = compared[own[0]], degrees[own[0]]
        # Evenly on the scale of χ, whose standard deviation is about 0.7 whatever q is.
        roots = np.linspace(max(math.sqrt(q) - 5, 0), math.sqrt(q) + BEYOND_DOUBT, KNOTS)
        knots = roots**2 / (f + q / 2)
        knots = np.unique([0, *knots, *np.geomspace(knots[-1], 2 * max(knots[-1], log_ratios[own].max()), 16)])
        scores[own] = np.interp(log_ratios[own], knots, _scores(knots, q, f))
    return scores


class AdaptiveRatio(LikelihoodRatio):
    """A variable that is constant in a group counts as set there. A group with no saturated model still has slopes."""

    def __init__(self, statistics: Statistics, means: str) -> None:
        super().__init__(statistics, means)
        self.groups = groups_of(statistics, means)
        self.ties = len(self.groups) == 1
        self.has_saturated_model = self._saturate_groups()
        self.saturated = [
            group.scatter for group, has in zip(self.groups, self.has_saturated_model, strict=True) if has
        ]
        self.sees_missing_edges = bool(self.saturated)
        self.weights = np.array([own.rows * own.varying for own in self.saturated]).reshape(-1, self.variables).T
        self.laws = self._laws_with(self.weights)
        self.leaves_alone = np.array([group.scatter.varying & ~group.targeted for group in self.groups])
        self._pooled: dict[bytes, Scatter] = {}

    def _saturate_groups(self) -> list[bool]:
        saturated, too_small, jointly_set = [False] * len(self.groups), [], []
        for index, (label, _, scatter, targeted) in enumerate(self.groups):
            if (targeted & scatter.varying).sum() > 1:
                jointly_set.append(label)  # whoever set them may have made them depend on each other
                continue
            where = f"the condition {label!r}" if len(self.groups) > 1 else "the data"
            measured = scatter.varying if scatter.varying.any() else ~scatter.varying
            try:
                self._saturate(scatter, np.empty(0, dtype=int), np.flatnonzero(measured), where)
                saturated[index] = True
            except Untestable:
                if len(self.groups) == 1:
                    raise
                too_small.append(label)
        reasons = {"with too few rows or collinear columns": too_small, "with several targets that vary": jointly_set}
        self.notes += [
            f"Conditions {reason} test the slopes but not the missing edges: {listed(labels)}."
            for reason, labels in reasons.items()
            if labels
        ]
        return saturated

    def _slope_test(self, node: int, parents: ParentSets, separate: Fits) -> tuple[np.ndarray, np.ndarray]:
        """The χ² scores of common slopes against `separate` ones, and their degrees of freedom."""
        # Nodes that are never a target share one sum, which at 500 variables saves a gigabyte.
        if (key := self.leaves_alone[:, node].tobytes()) not in self._pooled:
            groups = [self.groups[index] for index in np.flatnonzero(self.leaves_alone[:, node])]
            if self.means == "per-condition":  # each group keeps its intercepts and its covariates' coefficients
                self._pooled[key] = Scatter(*map(sum, zip(*(group.scatter for group in groups), strict=True)))  # type: ignore[arg-type]
            else:
                chosen = np.concatenate([group.conditions for group in groups])
                self._pooled[key] = scatter_of(self.statistics.conditions, chosen, self.means)
        common = parents.regress(self._pooled[key], node)
        compared = np.where(separate.left > 0, np.maximum(common.degrees - separate.degrees, 0.0), 0.0)
        scores, used = np.zeros(len(parents)), compared > 0
        log_ratios = np.log(np.maximum(common.left[used] / separate.left[used], 1.0))
        scores[used] = chi_squared_scores(log_ratios, compared[used], separate.degrees[used])
        return scores, compared

    def family(self, node: int, parents: ParentSets) -> Family:
        nothing = np.zeros(len(parents))
        terms, degrees = nothing - self.baseline[node], []
        separate = Fits(nothing, nothing)
        for index, (_, _, scatter, _) in enumerate(self.groups):
            fits = parents.regress(scatter, node) if scatter.varying[node] else Fits(nothing, nothing)
            if self.has_saturated_model[index]:
                degrees.append(fits.degrees)
                if scatter.varying[node]:
                    terms += scatter.rows * np.log(fits.left / scatter.rows)
            if self.leaves_alone[index, node]:
                separate = Fits(separate.left + fits.left, separate.degrees + fits.degrees)
        if self.leaves_alone[:, node].sum() < 2:
            return Family(terms, degrees, nothing)
        scores, compared = self._slope_test(node, parents, separate)
        return Family(terms + scores, degrees, compared)

    def band_design(self, edges: int) -> tuple[NullLaws, np.ndarray]:
        degrees = np.zeros_like(self.weights)
        for column, scatter in enumerate(self.saturated):
            measured = int(scatter.varying.sum())
            elsewhere = math.comb(self.variables, 2) - math.comb(measured, 2)  # edges that may touch a constant
            degrees[scatter.varying, column] = scatter.degrees - band(measured, edges - elsewhere)
        return self.laws, np.append(degrees, ENDLESS_ROWS)
