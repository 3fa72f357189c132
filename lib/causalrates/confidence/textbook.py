"""The textbook test: interventions cut their targets from their parents, and change nothing else."""

from functools import cached_property

import numpy as np

from causalrates.confidence.ratio import ENDLESS_ROWS, Family, LikelihoodRatio, Untestable, band
from causalrates.confidence.scatters import ParentSets, regress, scatter_of
from causalrates.confidence.testing import NullLaws
from causalrates.data.statistics import Statistics
from causalrates.errors import listed


class TextbookRatio(LikelihoodRatio):
    """The saturated model gives each condition its own regression of the free variables on the targets.

    A DAG pools each node over the conditions that leave it alone. A condition with no saturated model is left out.
    """

    def __init__(self, statistics: Statistics, means: str) -> None:
        super().__init__(statistics, means)
        conditions, labels = statistics.conditions, statistics.labels
        free = ~conditions.targeted
        failures: dict[int, Untestable] = {}
        for index in np.flatnonzero(free.any(axis=1)).tolist():
            where = f"the condition {labels[index]!r}" if len(labels) > 1 else "the data"
            scatter = scatter_of(conditions, [index], means)
            try:
                self._saturate(scatter, np.flatnonzero(~free[index]), np.flatnonzero(free[index]), where)
            except Untestable as failure:
                failures[index], free[index] = failure, False
        if failures:
            largest = failures[max(failures, key=lambda index: conditions.rows[index])]
            if not free.any():
                raise largest
            self.notes.append(f"The test leaves out {listed(labels[index] for index in failures)}. {largest}")
        self.pooled = [scatter_of(conditions, free[:, node], means) for node in range(self.variables)]
        self.weights = np.array([[scatter.rows] for scatter in self.pooled])
        self.laws = self._laws_with(self.weights)

    def family(self, node: int, parents: ParentSets) -> Family:
        scatter, nothing = self.pooled[node], np.zeros(len(parents))
        if not scatter.rows:
            return Family(nothing, [nothing], nothing)
        left, degrees = parents.regress(scatter, node)
        return Family(scatter.rows * np.log(left / scatter.rows) - self.baseline[node], [degrees], nothing)

    @cached_property
    def _idle_edges(self) -> int:
        """The most edges of a DAG that can cost no degree of freedom, such as those into a node that is always set."""
        others = ~np.eye(self.variables, dtype=bool)
        ranks = [own.degrees - regress(own, node, others[[node]]).degrees[0] for node, own in enumerate(self.pooled)]
        return int(others.sum() - sum(ranks))

    def band_design(self, edges: int) -> tuple[NullLaws, np.ndarray]:
        # A parent takes least from the statistic where the rows are most, and fewest of them go on intercepts.
        most = self.weights.max()
        spent = min((own.rows - own.degrees for own in self.pooled if own.rows), default=0.0)
        parents = band(self.variables, edges - self._idle_edges)
        # Start from the empty DAG, and give the band's parents to imagined nodes with that design.
        empty = [own.degrees for own in self.pooled]
        saturated = np.array([*self._saturated, *[(most, most - spent)] * self.variables])
        laws = NullLaws(saturated, np.array([*self.weights.ravel(), *[most] * self.variables, ENDLESS_ROWS]))
        return laws, np.array([*empty, *(most - spent - parents), ENDLESS_ROWS])
