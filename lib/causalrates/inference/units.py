"""The variables as scores and engines see them, and the way back to the user's order and units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.data.statistics import Conditions, Statistics, standardised
from causalrates.graphs.packing import parents_in
from causalrates.inference.draws import ModelDraws
from causalrates.scores.protocol import LinearScore, NodeDraws


def alphabetical(names: Sequence[str]) -> list[int]:
    return sorted(range(len(names)), key=lambda node: (names[node].casefold(), names[node]))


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
        order = alphabetical(names)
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

    def draws(self, scores: Sequence[LinearScore], dags: np.ndarray, rng: np.random.Generator) -> ModelDraws:
        """Parameters for a stack of `packed` DAGs, in the user's order and units.

        There are several scores where cells were imputed, and each serves an equal part of the DAGs.
        """
        variables, users = len(self.order), np.array(self.order)
        centres, scales = self.centres[:variables], self.scales[:variables]
        variances, intercepts = np.empty((2, len(dags), variables))
        edges = []
        for node, own in enumerate(self.order):
            parents = parents_in(dags, node)
            parts = zip(scores, np.array_split(parents, min(len(scores), len(dags))), strict=False)
            each = [score.draw_node(node, part, rng) for score, part in parts]
            drawn, (draws, causes) = NodeDraws(*map(np.concatenate, zip(*each, strict=True))), np.nonzero(parents)
            weights = drawn.weights[draws, causes] * (scales[node] / scales[causes])
            through_parents = np.bincount(draws, weights * centres[causes], len(dags))
            intercepts[:, own] = centres[node] + scales[node] * drawn.intercepts - through_parents
            variances[:, own] = drawn.variances * scales[node] ** 2
            edges.append((draws, users[causes], np.full(len(draws), own), weights))
        draws, causes, effects, weights = map(np.concatenate, zip(*edges, strict=True))
        return ModelDraws(self.names, draws, causes, effects, weights, variances, intercepts)
