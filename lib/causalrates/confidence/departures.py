"""Where one condition departs from the others: in a node's slopes or intercept, or in what an intervention does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from causalrates.confidence.regressions import f_test
from causalrates.confidence.scatters import Fits, Scatter, regress, scatter_of
from causalrates.data.statistics import Statistics
from causalrates.graphs.dags import Dag
from causalrates.numerics.regression import residuals

FEWEST_DEGREES = 10  # from which a condition has a noise variance of its own


class DepartureTest(NamedTuple):
    """One test at one place. `strength` orders those whose p-values underflow."""

    p_value: float
    strength: float
    node: int
    other: int | None = None
    condition: int | None = None
    against: int | None = None  # the other condition, if there are just two
    larger: bool = True  # of a noise variance


def contrasts(conditions: Sequence[int], targets: np.ndarray) -> list[tuple[int, int | None]]:
    """The position of each condition to compare with the rest, and the rest if that is one condition.

    Two conditions make one comparison, which is put down to the one with more targets, or else to the later.
    """
    if len(conditions) != 2:
        return [(place, None) for place in range(len(conditions))]
    place = int(targets[conditions[1]].sum() >= targets[conditions[0]].sum())
    return [(place, int(conditions[1 - place]))]


def _last_on_the_rest(matrices: np.ndarray, degrees: np.ndarray) -> Fits:
    size = matrices.shape[-1]
    (left,), (ranks,) = residuals(matrices, np.array([size - 1]), (np.arange(size) < size - 1)[None])
    return Fits(np.where(degrees > ranks, np.maximum(left, 0.0), 0.0), np.maximum(degrees - ranks, 0.0))


def slope_checks(statistics: Statistics, within: list[Scatter], dag: Dag) -> Iterator[DepartureTest]:
    """Each condition's slopes against those of the rest. Unequal noise is allowed for, as in Welch's test."""
    from scipy.special import fdtrc

    for node in np.flatnonzero(dag.any(axis=0)).tolist():
        family = np.ix_(*[np.append(np.flatnonzero(dag[:, node]), node)] * 2)
        alone = np.flatnonzero(~statistics.targets[:, node]).tolist()
        used = [index for index in alone if within[index].matrix[node, node]]
        if len(used) < 2:
            continue
        matrices = np.array([within[index].matrix[family] for index in used])
        degrees = np.array([within[index].degrees for index in used])
        rests, total = matrices.sum(axis=0) - matrices, np.full(len(used), degrees.sum())
        own, rest = _last_on_the_rest(matrices, degrees), _last_on_the_rest(rests, total - degrees)
        # A small condition borrows the noise of the rest, and a small rest that of the condition.
        fewest = np.minimum(own.degrees, rest.degrees)
        apart = (fewest >= FEWEST_DEGREES) & (own.left > 0) & (rest.left > 0)
        weights = np.ones(len(used))
        weights[apart] = (rest.left * own.degrees)[apart] / (own.left * rest.degrees)[apart]
        common = _last_on_the_rest(weights[:, None, None] * matrices + rests, total)
        separate = Fits(weights * own.left + rest.left, own.degrees + rest.degrees)
        ratios, p_values = f_test(common, separate)
        p_values[apart] = fdtrc(common.degrees - separate.degrees, fewest, ratios)[apart]
        for place, against in contrasts(used, statistics.targets):
            yield DepartureTest(p_values[place], ratios[place], node, None, int(used[place]), against)


def intercept_checks(statistics: Statistics, pooled: list[Scatter], dag: Dag) -> Iterator[DepartureTest]:
    """An intercept for each condition against the fewer of `pooled`, put down to the condition that is furthest off."""
    conditions, covariates = statistics.conditions, np.ones(len(statistics.covariates), dtype=bool)
    for node in range(len(dag)):
        used = np.flatnonzero(~statistics.targets[:, node])
        own_intercepts = regress(scatter_of(conditions, used, "per-condition"), node, dag.T[[node]])
        (ratio,), (p_value,) = f_test(regress(pooled[node], node, dag.T[[node]]), own_intercepts)
        if np.isnan(p_value):
            continue
        regressors, scatter = np.append(dag[:, node], covariates), conditions.scatters[used].sum(axis=0)
        slopes = np.linalg.lstsq(scatter[np.ix_(regressors, regressors)], scatter[regressors, node])[0]
        intercepts = conditions.means[used, node] - conditions.means[used][:, regressors] @ slopes
        rows = conditions.rows[used]
        distances = abs(intercepts - np.average(intercepts, weights=rows)) * np.sqrt(rows)
        place, against = max(contrasts(used.tolist(), statistics.targets), key=lambda each: distances[each[0]])
        yield DepartureTest(p_value, ratio, node, None, int(used[place]), against)


def cut_checks(statistics: Statistics, within: list[Scatter], dag: Dag) -> Iterator[DepartureTest]:
    """Whether a target still follows the parents that were not set with it, as a hard intervention rules out."""
    for index, node in np.argwhere(statistics.targets).tolist():
        also_set = statistics.targets[index] & (np.arange(len(dag)) != node)
        fits = regress(within[index], node, np.array([also_set, also_set | dag[:, node]]))
        (ratio,), (p_value,) = f_test(*(Fits(fits.left[[row]], fits.degrees[[row]]) for row in (0, 1)))
        yield DepartureTest(p_value, ratio, node, condition=index)
