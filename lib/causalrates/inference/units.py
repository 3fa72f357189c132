"""The variables as scores and engines see them, and the way back to the user's order and units."""

from dataclasses import dataclass

import numpy as np

from causalrates.data.statistics import Conditions, Statistics, standardised
from causalrates.models.linear import LinearModel
from causalrates.scores.protocol import Parameters


@dataclass(frozen=True)
class Standardised:
    """The columns in alphabetical order, so that ties and random draws do not depend on the user's order."""

    names: tuple[str, ...]  # in the user's order
    order: list[int]  # the user's position of each node
    conditions: Conditions
    centres: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, statistics: Statistics, rescale: bool = True, has_squares: bool = False) -> "Standardised":
        """The variables' squares, if they are the last covariates, are put in the same order."""
        names = statistics.names
        order = sorted(range(len(names)), key=lambda node: (names[node].casefold(), names[node]))
        rows, targeted, means, scatters = statistics.conditions
        columns = np.array(statistics.columns_with(order))
        if has_squares:
            columns[-len(order) :] = columns[-len(order) :][order]
        conditions = Conditions(
            rows, targeted.take(order, 1), means.take(columns, 1), scatters.take(columns, 1).take(columns, 2)
        )
        if rescale:
            return cls(names, order, *standardised(conditions))
        return cls(names, order, conditions, np.zeros(conditions.means.shape[1]), np.ones(conditions.means.shape[1]))

    def to_nodes(self, matrices: np.ndarray) -> np.ndarray:
        return matrices[..., self.order, :][..., self.order]

    def to_users(self, matrices: np.ndarray) -> np.ndarray:
        back = np.argsort(self.order)
        return matrices[..., back, :][..., back]

    def models(self, drawn: Parameters) -> LinearModel:
        """A stack of models in the user's order and units."""
        centres, scales = self.centres[: len(self.order)], self.scales[: len(self.order)]
        weights, back = drawn.weights * (scales / scales[:, None]), np.argsort(self.order)
        intercepts = centres + scales * drawn.intercepts - centres @ weights
        variances = drawn.variances * scales**2
        return LinearModel(self.names, self.to_users(weights), variances[:, back], intercepts[:, back])
