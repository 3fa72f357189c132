"""Links that are only the shadow of a curve.

Two variables that each follow the square of a third are correlated with each other and not with it. A linear
model joins them, at any number of rows, unless both are adjusted for that square.
"""

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.graphs.dags import Dag, ancestry, parents_of
from causalrates.graphs.equivalence import essential_graph
from causalrates.numerics.regression import residuals
from causalrates.scores.adaptive.misfit import FEWEST_DEGREES, within_conditions

# Values of χ² on one degree of freedom: with a chance of 1e-6, and of 0.001.
BEYOND_DOUBT, NEGLIGIBLE = 23.9, 10.8


def _log_residuals(scatter: np.ndarray, node: int, regressors: np.ndarray) -> np.ndarray:
    left = residuals(scatter, np.full(len(regressors), node), regressors)[0][:, 0]
    return np.log(np.maximum(left, 1e-300))


def shared_curves(conditions: Conditions, dag: Dag, adjusted: np.ndarray) -> np.ndarray:
    """Whether the row's node needs the square of the column's variable, since that explains one of its links away.

    The squares are the last columns of `conditions`.
    """
    variables, size = len(dag), adjusted.shape[1]
    essential = essential_graph(dag, conditions.targeted)  # the pilot's other directions are arbitrary
    needed, below = np.zeros_like(dag), ancestry(essential & ~essential.T) | np.eye(variables, dtype=bool)
    for node in np.flatnonzero(dag.any(axis=0)).tolist():
        scatter, degrees = within_conditions(conditions, node)
        thirds = np.flatnonzero(~below[node])  # a descendant's square may well predict the node, and means nothing
        # A row for each third variable: the node's regressors and that variable, without and with its square.
        linear = adjusted[node] | np.eye(variables, size, dtype=bool)[thirds]
        linear[:, :variables] |= dag[:, node]
        curved = linear | np.eye(variables, size, size - variables, dtype=bool)[thirds]
        if (degrees := degrees - curved.sum(axis=1).max()) < FEWEST_DEGREES:
            continue
        straight, bent = (_log_residuals(scatter, node, regressors) for regressors in (linear, curved))
        matters = degrees * (straight - bent) > BEYOND_DOUBT
        for parent in parents_of(dag, node) if matters.any() else ():
            others = np.arange(size) != parent
            link_before = degrees * (_log_residuals(scatter, node, linear & others) - straight)
            link_after = degrees * (_log_residuals(scatter, node, curved & others) - bent)
            explains = matters & ~below[parent, thirds] & (link_after < np.minimum(NEGLIGIBLE, link_before / 4))
            if explains.any():
                needed[[node, parent], thirds[np.argmin(np.where(explains, bent, np.inf))]] = True
    return needed
