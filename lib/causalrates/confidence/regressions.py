"""Each node's regressions on the rows that leave it alone: a DAG's coefficients, and t-tests of its missing edges.

The tests are exact whatever the interventions do to other nodes, and need few rows however many variables there are.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from causalrates.confidence.scatters import Fits, Scatter, regress, scatter_of
from causalrates.data.statistics import Statistics
from causalrates.graphs.dags import Dag, ancestry, parents_of
from causalrates.numerics.regression import COLLINEAR


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) adjusted p-values. A missing one stays missing, and does not count.

    >>> holm(np.array([0.01, np.nan, 0.04, 0.03])).round(2).tolist()
    [0.03, nan, 0.06, 0.06]
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1.0)
    return adjusted


def f_test(smaller: Fits, larger: Fits) -> tuple[np.ndarray, np.ndarray]:
    """F and its p-value for nested regressions. Both are missing where there is nothing to compare."""
    from scipy.special import fdtrc

    compared = smaller.degrees - larger.degrees
    with np.errstate(divide="ignore", invalid="ignore"):
        statistics = np.maximum(smaller.left / larger.left - 1, 0.0) * larger.degrees / compared
    statistics = np.where((compared > 0) & (larger.degrees > 0), statistics, np.nan)
    return statistics, fdtrc(compared, larger.degrees, statistics)


def pooled_scatters(statistics: Statistics, means: str) -> list[Scatter]:
    """For each node, of the conditions that leave it alone."""
    patterns, pattern_of = np.unique(~statistics.targets.T, axis=0, return_inverse=True)
    scatters = [scatter_of(statistics.conditions, pattern, means) for pattern in patterns]
    return [scatters[index] for index in pattern_of]


def _partial_scatters(scatter: Scatter, causes: np.ndarray, effect: int, given: np.ndarray) -> np.ndarray:
    """For each cause and boolean row of `given`, what those leave of the cause and the effect.

    Returns four rows: the cause's squares, the products, the effect's squares, and the degrees of freedom.
    """
    sizes = given.sum(axis=1)
    most, is_regressor = sizes.max(), np.arange(sizes.max()) < sizes[:, None]  # the shorter lists are padded
    index = np.column_stack([np.zeros(is_regressor.shape, dtype=int), causes, np.full(len(causes), effect)])
    index[:, :most][is_regressor] = np.nonzero(given)[1]
    work = scatter.matrix[index[:, :, None], index[:, None, :]]
    floors, degrees = COLLINEAR * np.einsum("kii->ki", work), np.full(len(causes), scatter.degrees)
    for step in range(most):
        counts = is_regressor[:, step] & (work[:, 0, 0] > floors[:, step])
        slopes = work[:, 1:, 0] / np.where(counts, work[:, 0, 0], np.inf)[:, None]
        work, degrees = work[:, 1:, 1:] - slopes[:, :, None] * work[:, None, 0, 1:], degrees - counts
    estimable = (work[:, 0, 0] > floors[:, -2]) & (work[:, 1, 1] > floors[:, -1]) & (degrees >= 2)
    return np.where(estimable, [work[:, 0, 0], work[:, 0, 1], work[:, 1, 1], degrees], np.nan)


def _t_tests(pooled: list[Scatter], pairs: np.ndarray, given: Callable[[np.ndarray, int], np.ndarray]) -> pd.DataFrame:
    """For each (cause, effect): the cause's coefficient beside other variables, or NaN if it has none.

    `given` takes some causes and their effect, and returns those variables as a boolean row for each cause.
    """
    from scipy.special import stdtr

    partial = np.empty((4, len(pairs)))
    for effect, own in pd.Series(pairs[:, 1]).groupby(pairs[:, 1]).indices.items():
        causes = pairs[own, 0]
        partial[:, own] = _partial_scatters(pooled[effect], causes, effect, given(causes, effect))
    of_cause, products, of_effect, degrees = partial
    slopes, degrees = products / of_cause, degrees - 1
    left = np.maximum(of_effect - slopes * products, COLLINEAR * of_effect)
    errors = np.sqrt(left / degrees / of_cause)
    p_values = 2 * stdtr(degrees, -abs(slopes / errors))
    return pd.DataFrame(
        {
            "coefficient": slopes,
            "std_error": errors,
            "partial_correlation": products / np.sqrt(of_cause) / np.sqrt(of_effect),
            "df": degrees,
            "gain": np.array([scatter.rows for scatter in pooled])[pairs[:, 1]] * np.log(of_effect / left),
            "p_value": p_values,
            "adjusted_p_value": holm(p_values),
        }
    )


def _strongest_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["p_value", "gain"], ascending=[True, False], ignore_index=True)


def independences(statistics: Statistics, pooled: list[Scatter], dag: Dag) -> pd.DataFrame:
    """Shipley's (2000) basis: each pair that is not joined is independent given the parents of both."""
    names, above = np.array(statistics.names, dtype=object), ancestry(dag)
    pairs = np.argwhere(np.triu(~(dag | dag.T), 1))
    a, b = pairs.T
    # The one that is regressed must not be an ancestor of the other. If neither is, it is the one with more rows.
    rows = np.array([scatter.rows for scatter in pooled])
    has_priority = (rows[a] > rows[b]) | (rows[a] == rows[b]) & (names[a] > names[b]).astype(bool)
    turned = above[b, a] | ~above[a, b] & has_priority
    pairs[turned] = pairs[turned, ::-1]
    parents = [set(parents_of(dag, node)) for node in range(len(dag))]
    given = [", ".join(names[node] for node in sorted(parents[a] | parents[b])) for a, b in pairs.tolist()]
    labels = pd.DataFrame({"a": names[pairs[:, 0]], "b": names[pairs[:, 1]], "given": given})
    table = _strongest_first(labels.join(_t_tests(pooled, pairs, lambda causes, effect: dag.T[causes] | dag.T[effect])))
    return table.drop(columns=["coefficient", "std_error", "gain"])


def additions(statistics: Statistics, pooled: list[Scatter], dag: Dag) -> pd.DataFrame:
    """Each edge that would close no cycle, with its `gain` in twice the log likelihood; the most needed first."""
    names = np.array(statistics.names, dtype=object)
    pairs = np.argwhere(~(dag | ancestry(dag).T | np.eye(len(dag), dtype=bool)))
    labels = pd.DataFrame({"cause": names[pairs[:, 0]], "effect": names[pairs[:, 1]]})
    return _strongest_first(labels.join(_t_tests(pooled, pairs, lambda causes, effect: dag.T[[effect] * len(causes)])))


def coefficients(statistics: Statistics, pooled: list[Scatter], dag: Dag, level: float) -> pd.DataFrame:
    """Least squares for each edge, with t intervals. What the rows cannot estimate is missing."""
    from scipy.special import stdtrit

    names, pairs = np.array(statistics.names, dtype=object), np.argwhere(dag.T)[:, ::-1]
    tests = _t_tests(pooled, pairs, lambda causes, effect: dag[:, effect] & (np.arange(len(dag)) != causes[:, None]))
    slopes, margins = tests["coefficient"], tests["std_error"] * stdtrit(tests["df"], (1 + level) / 2)
    totals = np.array([scatter.matrix.diagonal() for scatter in pooled])  # each node's, on the rows of each
    of_cause, of_effect = totals[pairs[:, 1], pairs[:, 0]], pd.Series(totals[pairs[:, 1], pairs[:, 1]])
    left = pd.Series([regress(pooled[effect], effect, dag.T[[effect]]).left[0] for effect in pairs[:, 1]], dtype=float)
    return pd.DataFrame(
        {
            "cause": names[pairs[:, 0]],
            "effect": names[pairs[:, 1]],
            "coefficient": slopes,
            "std_error": tests["std_error"],
            "lower": slopes - margins,
            "upper": slopes + margins,
            "p_value": tests["p_value"],
            "standardised": slopes * np.sqrt(of_cause / of_effect),
            "r_squared": 1 - left / of_effect,
        }
    )
