"""Links that are only the shadow of a curve.

Two variables that each follow the square of a third are correlated with each other and not with it. A linear
model joins them, at any number of rows, unless both are adjusted for that square.
"""

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.graphs.dags import Dag, parents_of
from causalrates.numerics.regression import residuals
from causalrates.scores.adaptive.misfit import FEWEST_DEGREES, within_conditions

# Values of χ² on one degree of freedom: with a chance of 1e-6, and of 0.001.
BEYOND_DOUBT, NEGLIGIBLE = 23.9, 10.8


def shared_curves(conditions: Conditions, dag: Dag, adjusted: np.ndarray) -> np.ndarray:
    """Whether the row's node needs the square of the column's variable, since that explains one of its links away.

    The squares are the last columns of `conditions`.
    """
    variables, size = len(dag), adjusted.shape[1]
    needed, thirds = np.zeros_like(dag), np.arange(variables)
    for node in np.flatnonzero(dag.any(axis=0)):
        scatter, degrees = within_conditions(conditions, node)
        # A row for each third variable: the node's regressors, and that variable.
        linear = adjusted[node] | np.eye(variables, size, dtype=bool)
        linear[:, :variables] |= dag[:, node]
        linear[:, node] = False
        curved = linear | np.eye(variables, size, size - variables, dtype=bool)
        left, ranks = residuals(scatter, np.full(2 * variables, node), np.vstack([linear, curved]))
        straight, bent = np.maximum(left.reshape(2, variables), 1e-300)
        degrees_left = degrees - ranks[variables:, 0]
        matters = (degrees_left >= FEWEST_DEGREES) & (degrees_left * np.log(straight / bent) > BEYOND_DOUBT)
        for parent in parents_of(dag, node):
            candidates = thirds[matters & (thirds != node) & (thirds != parent)]
            if len(candidates):
                without = curved[candidates] & (np.arange(size) != parent)
                unlinked = residuals(scatter, np.full(len(candidates), node), without)[0][:, 0]
                explaining = candidates[degrees_left[candidates] * np.log(unlinked / bent[candidates]) < NEGLIGIBLE]
                if len(explaining):
                    needed[[node, parent], explaining[np.argmin(bent[explaining])]] = True
    return needed
