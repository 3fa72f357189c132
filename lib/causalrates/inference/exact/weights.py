"""From a table of local scores to the weights that the sum takes, by the prior over graphs."""

import math

import numpy as np

from causalrates.graphs.packing import parent_masks
from causalrates.inference.protocol import GraphPrior
from causalrates.numerics.bits import with_gap
from causalrates.numerics.jit import kernel


@kernel
def restrict(table: np.ndarray, required: np.ndarray, forbidden: np.ndarray) -> None:
    """Give no weight to parent sets that lack a required parent or hold a forbidden one (masks per node)."""
    for node in range(len(table)):
        if required[node] or forbidden[node]:
            for column in range(table.shape[1]):
                parents = with_gap(column, node)
                if required[node] & ~parents or forbidden[node] & parents:
                    table[node, column] = -np.inf


def weighed(table: np.ndarray, prior: GraphPrior) -> np.ndarray:
    """The same table, with each parent set's log prior weight added."""
    if prior.edge_odds != 1:
        table += np.bitwise_count(np.arange(table.shape[1])) * math.log(prior.edge_odds)
    if prior.knowledge:
        restrict(table, parent_masks(prior.knowledge.required), parent_masks(prior.knowledge.forbidden))
    return table
